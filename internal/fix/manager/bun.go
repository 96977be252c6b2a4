package manager

import (
	"context"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
)

type bun struct{ *tool }

func openBun(ctx context.Context, t *tool) (Manager, error) {
	return bun{t}, t.find(ctx, "bun 1.3 or newer", func() bool { return t.atLeast(1, 3) })
}

func (b bun) View(ctx context.Context, name, version string) ([]Release, error) {
	return viewOne(ctx, b.tool, name, version, "info", "--json")
}

func (b bun) Resolve(ctx context.Context, f edit.Files) ([]byte, error) {
	// Cached metadata can predate the fix.
	return b.runOn(ctx, f, "install", "--lockfile-only", "--ignore-scripts", "--no-cache")
}

// Lock resolves with overrides. bun keeps the versions when they are taken away.
func (b bun) Lock(ctx context.Context, f edit.Files, moves []Move) ([]byte, error) {
	exact, differs, err := withExactDeclarations(f, moves)
	if err != nil {
		return nil, err
	}
	for _, m := range moves {
		if m.underParent() {
			differs = true
			if err := exact.Set(b.entry(f, m)); err != nil {
				return nil, err
			}
		}
	}
	text, err := b.Resolve(ctx, exact)
	if err != nil || !differs {
		return text, err
	}
	return b.Resolve(ctx, f.With(b.box.Lockfile, text))
}

func (b bun) Update(ctx context.Context, f edit.Files, names []string) ([]byte, error) {
	if !b.hasNestedOverrides() {
		// An older bun takes a transitive name for a package to add.
		return f[b.box.Lockfile], nil
	}
	// It may also edit package.json, which the refresh takes back out of the lockfile.
	text, err := b.runOn(ctx, f, append([]string{"update", "--lockfile-only", "--ignore-scripts", "--no-cache", "--"}, names...)...)
	if err != nil {
		return nil, err
	}
	return b.Resolve(ctx, f.With(b.box.Lockfile, text))
}

func (b bun) hasNestedOverrides() bool { return b.atLeast(1, 5) }

// entry forces every copy where bun can do no better. The check for unrelated
// changes then refuses the step if the project has other versions.
func (b bun) entry(f edit.Files, m Move) edit.Field {
	// bun reads "resolutions" only when there are no "overrides".
	if len(f.Fields(project.FileName, "overrides")) == 0 && len(f.Fields(project.FileName, "resolutions")) > 0 {
		if b.hasNestedOverrides() {
			return m.inManifest("resolutions", m.Parent.String()+"/"+m.Alias)
		}
		return m.inManifest("resolutions", m.Alias)
	}
	if b.hasNestedOverrides() {
		return m.inManifest("overrides", m.Parent.String(), m.Alias)
	}
	return m.inManifest("overrides", m.Alias)
}

func (b bun) Override(f edit.Files, g *lockfile.Graph, m Move) (edit.Field, error) {
	if !b.hasNestedOverrides() && !hasOneVersion(g, m.From.Name) {
		return edit.Field{}, refusal.New(refusal.Unsupported, "Upgrade bun to 1.5 or newer.",
			"bun %s can only override every copy of %s, and the project has other versions.", b.version, m.From.Name)
	}
	return b.entry(f, m), nil
}
