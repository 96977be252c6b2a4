package fix

import (
	"context"
	"regexp"

	"github.com/fscan-dev/fscan/lockfile"
)

type bun struct{ *tool }

func openBun(ctx context.Context, t *tool, f files) (manager, error) {
	if regexp.MustCompile(`(?m)^[^#\n]*\bscanner["']?\s*=`).Match(t.box.settings[t.box.original("bunfig.toml")]) {
		return nil, runsProjectCode("bun", "the security scanner in bunfig.toml")
	}
	return bun{t}, t.find(ctx, f, "bun 1.3 or newer", func() bool { return t.atLeast(1, 3) })
}

// withoutFrozenLockfile drops the lines of a bunfig.toml that would stop bun writing the lockfile.
func withoutFrozenLockfile(text []byte) []byte {
	return regexp.MustCompile(`(?m)^[ \t]*(install\.)?(frozenLockfile|production|dryRun)[ \t]*=[ \t]*true\b.*$`).ReplaceAll(text, nil)
}

func (b bun) view(ctx context.Context, name, version string) ([]release, error) {
	return viewOne(ctx, b.tool, name, version, "info", "--json")
}

func (b bun) refresh(ctx context.Context, f files) ([]byte, error) {
	// Cached metadata can predate the fix.
	return b.resolve(ctx, f, "install", "--lockfile-only", "--ignore-scripts", "--no-cache")
}

// lock resolves with overrides. bun keeps the versions when they are taken away.
func (b bun) lock(ctx context.Context, f files, moves []move) ([]byte, error) {
	exact, differs, err := withExactDeclarations(f, moves)
	if err != nil {
		return nil, err
	}
	for _, m := range moves {
		if m.underParent() {
			differs = true
			if err := exact.set(b.entry(f, m)); err != nil {
				return nil, err
			}
		}
	}
	text, err := b.refresh(ctx, exact)
	if err != nil || !differs {
		return text, err
	}
	return b.refresh(ctx, withFile(f, b.box.lockfile, text))
}

func (b bun) update(ctx context.Context, f files, names []string) ([]byte, error) {
	if !b.hasNestedOverrides() {
		// An older bun takes a transitive name for a package to add.
		return f[b.box.lockfile], nil
	}
	// It may also edit package.json, which the refresh takes back out of the lockfile.
	text, err := b.resolve(ctx, f, append([]string{"update", "--lockfile-only", "--ignore-scripts", "--no-cache", "--"}, names...)...)
	if err != nil {
		return nil, err
	}
	return b.refresh(ctx, withFile(f, b.box.lockfile, text))
}

func (b bun) hasNestedOverrides() bool { return b.atLeast(1, 5) }

// entry forces every copy where bun can do no better. The check for unrelated
// changes then refuses the step if the project has other versions.
func (b bun) entry(f files, m move) field {
	// bun reads "resolutions" only when there are no "overrides".
	if len(f.fields(manifestName, "overrides")) == 0 && len(f.fields(manifestName, "resolutions")) > 0 {
		if b.hasNestedOverrides() {
			return field{manifestName, []string{"resolutions", m.parent.String() + "/" + m.alias}, m.exactSpec()}
		}
		return field{manifestName, []string{"resolutions", m.alias}, m.exactSpec()}
	}
	if b.hasNestedOverrides() {
		return field{manifestName, []string{"overrides", m.parent.String(), m.alias}, m.exactSpec()}
	}
	return field{manifestName, []string{"overrides", m.alias}, m.exactSpec()}
}

func (b bun) override(f files, g *lockfile.Graph, m move) (field, error) {
	if !b.hasNestedOverrides() && !hasOneVersion(g, m.from.name) {
		return field{}, refuse(codeUnsupported, "Upgrade bun to 1.5 or newer.", "bun %s can only override every copy of %s, and the project has other versions.", b.version, m.from.name)
	}
	return b.entry(f, m), nil
}
