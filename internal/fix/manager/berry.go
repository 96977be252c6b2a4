package manager

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
)

// berry is Yarn 2 and newer.
type berry struct{ *tool }

func openBerry(ctx context.Context, t *tool, f edit.Files) (Manager, error) {
	if what := codeInBerryLock(f[t.box.Lockfile]); what != "" {
		return nil, RunsProjectCode("Yarn", what)
	}
	for file := range f {
		isUnlocked := func(entry edit.Field) bool { return isUnlockedCode(entry, f[t.box.Lockfile]) }
		if path.Base(file) == project.FileName && slices.ContainsFunc(f.Fields(file), isUnlocked) {
			return nil, RunsProjectCode("Yarn", "a git or exec: dependency that the lockfile lacks")
		}
	}
	t.env.force("YARN_IGNORE_PATH", "1")
	t.env.force("YARN_ENABLE_IMMUTABLE_INSTALLS", "false")
	t.env.force("YARN_ENABLE_IMMUTABLE_CACHE", "false")
	t.env.force("YARN_ENABLE_SCRIPTS", "false")
	t.env.force("YARN_ENABLE_TELEMETRY", "0")
	if level := berryCompression(f[t.box.Lockfile]); level != "" {
		t.env.force("YARN_COMPRESSION_LEVEL", level)
	}
	// The copy that a project ships is its own code, so it has to be one on PATH.
	return berry{t}, t.find(ctx, "Yarn 3 or newer (as from corepack enable)", func() bool { return t.atLeast(3, 0) })
}

// isUnlockedCode reports whether a manifest asks for something that Yarn may have to
// build, being neither a registry package nor a folder, and that is not locked yet.
func isUnlockedCode(entry edit.Field, lock []byte) bool {
	sections := []string{"dependencies", "devDependencies", "optionalDependencies", "resolutions"}
	if len(entry.Path) < 2 || !slices.Contains(sections, entry.Path[0]) {
		return false
	}
	protocol, _, _ := strings.Cut(entry.Value, ":")
	harmless := slices.Contains([]string{"npm", "jsr", "workspace", "catalog", "patch", "file", "link", "portal"}, protocol)
	return !harmless && strings.ContainsAny(entry.Value, ":/") && !bytes.Contains(lock, []byte(entry.Value))
}

// codeInBerryLock names an entry that Yarn builds by running it, even with scripts off.
func codeInBerryLock(text []byte) string {
	for _, block := range parseYarnLock(text) {
		resolution := block.value("resolution")
		switch {
		case strings.Contains(resolution, "@exec:"):
			return "an exec: dependency"
		case strings.Contains(resolution, "#commit=") && block.value("checksum") == "":
			return "a git dependency that it must pack"
		}
	}
	return ""
}

func (b berry) View(ctx context.Context, name, version string) ([]Release, error) {
	return viewOne(ctx, b.tool, name, version, "npm", "info", "--json")
}

// ViewMany names many packages to one command. It answers each on a line, in their order, among warnings.
func (b berry) ViewMany(ctx context.Context, questions []PackageID) map[PackageID][]Release {
	const perRun = 150 // Windows bounds a command line.
	answers := map[PackageID][]Release{}
	for some := range slices.Chunk(questions, perRun) {
		args := []string{"npm", "info", "--json", "--"}
		for _, q := range some {
			args = append(args, strings.TrimSuffix(q.String(), "@"))
		}
		out, _ := b.run(ctx, queryTimeout, args...)
		var releases []Release
		for line := range bytes.Lines(out) {
			if one, _ := decodeReleases(line); len(one) == 1 && one[0].Version != "" {
				releases = append(releases, one[0])
			}
		}
		for i := 0; len(releases) == len(some) && i < len(some); i++ {
			answers[some[i]] = releases[i : i+1]
		}
	}
	return answers
}

func (b berry) Resolve(ctx context.Context, f edit.Files) ([]byte, error) {
	return b.runOn(ctx, f, "install", "--mode=update-lockfile")
}

func (b berry) Lock(ctx context.Context, f edit.Files, moves []Move) ([]byte, error) {
	descriptor := func(m Move) string { return m.Alias + "@npm:" + strings.TrimPrefix(m.NewSpec, "npm:") }
	return lockThroughAliases(f, b.box.Lockfile, moves, descriptor, func(f edit.Files) ([]byte, error) {
		// Yarn derives its built-in patches, as of typescript, from the moved entry.
		blocks := slices.DeleteFunc(parseYarnLock(f[b.box.Lockfile]), func(block yarnBlock) bool {
			resolution := block.value("resolution")
			return strings.Contains(resolution, "builtin<compat/") && slices.ContainsFunc(moves, func(m Move) bool {
				return strings.HasPrefix(resolution, m.From.Name+"@patch:"+m.From.Name+"@npm%3A"+m.From.Version+"#")
			})
		})
		return b.Resolve(ctx, f.With(b.box.Lockfile, formatYarnLock(blocks)))
	})
}

func (b berry) Override(_ edit.Files, g *lockfile.Graph, m Move) (edit.Field, error) {
	parent := m.Parent.Name
	if !hasOneVersion(g, parent) {
		parent += "@npm:" + m.Parent.Version
	}
	return m.inManifest("resolutions", parent+"/"+m.Alias), nil
}
