package fix

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fscan-dev/fscan/lockfile"
)

// berry is Yarn 2 and newer.
type berry struct{ *tool }

func openBerry(ctx context.Context, t *tool, f files) (manager, error) {
	for file, text := range t.box.settings {
		if filepath.Base(file) == berrySettings && mayListPlugins(text) {
			return nil, runsProjectCode("Yarn", "the plugins in .yarnrc.yml")
		}
	}
	if what := codeInBerryLock(f[t.box.lockfile]); what != "" {
		return nil, runsProjectCode("Yarn", what)
	}
	for file := range f {
		isUnlocked := func(entry field) bool { return isUnlockedCode(entry, f[t.box.lockfile]) }
		if path.Base(file) == manifestName && slices.ContainsFunc(f.fields(file), isUnlocked) {
			return nil, runsProjectCode("Yarn", "a git or exec: dependency that the lockfile lacks")
		}
	}
	t.env.force("YARN_IGNORE_PATH", "1")
	t.env.force("YARN_ENABLE_IMMUTABLE_INSTALLS", "false")
	t.env.force("YARN_ENABLE_IMMUTABLE_CACHE", "false")
	t.env.force("YARN_ENABLE_SCRIPTS", "false")
	t.env.force("YARN_ENABLE_TELEMETRY", "0")
	// The copy that a project ships is its own code, so it has to be one on PATH.
	return berry{t}, t.find(ctx, f, "Yarn 3 or newer (as from corepack enable)", func() bool { return t.atLeast(3, 0) })
}

// mayListPlugins errs towards yes: Yarn reads files that are not quite YAML.
func mayListPlugins(text []byte) bool {
	var settings struct {
		Plugins []yaml.Node `yaml:"plugins"`
	}
	if err := yaml.Unmarshal(text, &settings); err != nil {
		return strings.Contains(unescape(string(text)), "plugins")
	}
	return len(settings.Plugins) > 0
}

// isUnlockedCode reports whether a manifest asks for something that Yarn may have to
// build, being neither a registry package nor a folder, and that is not locked yet.
func isUnlockedCode(entry field, lock []byte) bool {
	if len(entry.path) < 2 || !slices.Contains([]string{"dependencies", "devDependencies", "optionalDependencies", "resolutions"}, entry.path[0]) {
		return false
	}
	protocol, _, _ := strings.Cut(entry.value, ":")
	harmless := slices.Contains([]string{"npm", "jsr", "workspace", "catalog", "patch", "file", "link", "portal"}, protocol)
	return !harmless && strings.ContainsAny(entry.value, ":/") && !bytes.Contains(lock, []byte(entry.value))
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

func (b berry) view(ctx context.Context, name, version string) ([]release, error) {
	return viewOne(ctx, b.tool, name, version, "npm", "info", "--json")
}

func (b berry) lock(ctx context.Context, f files, moves []move) ([]byte, error) {
	descriptor := func(m move) string { return m.alias + "@npm:" + strings.TrimPrefix(m.newSpec, "npm:") }
	return lockThroughAliases(f, b.box.lockfile, moves, descriptor, func(f files) ([]byte, error) {
		// Yarn derives its built-in patches, as of typescript, from the moved entry.
		blocks := slices.DeleteFunc(parseYarnLock(f[b.box.lockfile]), func(block yarnBlock) bool {
			resolution := block.value("resolution")
			return strings.Contains(resolution, "builtin<compat/") && slices.ContainsFunc(moves, func(m move) bool {
				return strings.HasPrefix(resolution, m.from.name+"@patch:"+m.from.name+"@npm%3A"+m.from.version+"#")
			})
		})
		return b.resolve(ctx, withFile(f, b.box.lockfile, formatYarnLock(blocks)), "install", "--mode=update-lockfile")
	})
}

func (b berry) override(_ files, g *lockfile.Graph, m move) (field, error) {
	parent := m.parent.name
	if !hasOneVersion(g, parent) {
		parent += "@npm:" + m.parent.version
	}
	return field{manifestName, []string{"resolutions", parent + "/" + m.alias}, m.exactSpec()}, nil
}
