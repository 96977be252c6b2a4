package manager

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/lockfile"
)

type npm struct {
	*tool
	// lockfileVersion is kept, where npm would convert to its own.
	lockfileVersion string
	// hasLinks is set for a project with workspaces or linked folders.
	hasLinks bool
	style    []string
}

func openNPM(ctx context.Context, t *tool, g *lockfile.Graph, f edit.Files) (Manager, error) {
	ignoresLockfile := func() bool { return t.box.Lockfile == "npm-shrinkwrap.json" && t.atLeast(12, 0) }
	err := t.find(ctx, "npm 8.3 or newer", func() bool { return t.atLeast(8, 3) && !ignoresLockfile() })
	if err != nil && ignoresLockfile() {
		return nil, refusal.New(refusal.ManagerMissing, "Rename it to package-lock.json, or put npm 11 on PATH, and run fscan fix again.",
			"npm %s no longer reads %s.", t.version, t.box.Lockfile)
	} else if err != nil {
		return nil, err
	}
	style := npmStyle(g, f[t.box.Lockfile])
	hasLinks := slices.ContainsFunc(g.Packages, func(p lockfile.Package) bool { return p.Dir != "" && p.Dir != "." })
	if g.Version == "1" {
		return oldNPM{npm{t, "3", hasLinks, style}}, nil
	}
	return npm{t, g.Version, hasLinks, style}, nil
}

// npmBeside returns an npm that can ask the registry in another manager's project, or nil if none is on PATH.
func npmBeside(t *tool) *tool {
	programs := findPrograms("npm", t.env)
	if len(programs) == 0 {
		return nil
	}
	viewer := &tool{name: "npm", path: programs[0], env: maps.Clone(t.env), box: t.box}
	// Corepack and npm would refuse a project that names another manager as packageManager or in devEngines.
	viewer.env.force("npm_config_force", "true")
	viewer.env.force("COREPACK_ENABLE_STRICT", "0")
	return viewer
}

func (n npm) View(ctx context.Context, name, version string) ([]Release, error) {
	return viewLikeNPM(ctx, n.tool, name, version)
}

// viewLikeNPM describes every release at once, unless it is asked for a prerelease.
func viewLikeNPM(ctx context.Context, t *tool, name, version string, flags ...string) ([]Release, error) {
	if !strings.Contains(version, "-") {
		version = "x"
	}
	args := append(append([]string{"view", "--json"}, flags...), "--", name+"@"+version,
		"name", "version", "deprecated", "dependencies", "optionalDependencies", "peerDependencies",
		"peerDependenciesMeta", "devDependencies", "engines")
	out, err := t.run(ctx, queryTimeout, args...)
	if err != nil {
		return nil, err
	}
	return decodeReleases(out)
}

func (n npm) command(ctx context.Context, f edit.Files, verb string, names ...string) ([]byte, error) {
	args := []string{verb, "--package-lock-only", "--package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-online"}
	args = append(args, n.style...)
	if version := n.lockfileVersion; version == "1" || version == "2" || version == "3" {
		args = append(args, "--lockfile-version="+version)
	}
	return n.runOn(ctx, f, append(append(args, "--"), names...)...)
}

func (n npm) Resolve(ctx context.Context, f edit.Files) ([]byte, error) {
	return n.command(ctx, f, "install")
}

// MovesWholeNames is so where Lock has to use npm update: an install does not check
// the ranges of the packages that only a workspace needs.
func (n npm) MovesWholeNames() bool { return n.hasLinks }

// Lock narrows the ranges that the lockfile records for the parents, which makes
// npm replace exactly those copies, and then puts the ranges back.
func (n npm) Lock(ctx context.Context, f edit.Files, moves []Move) ([]byte, error) {
	name := n.box.Lockfile
	exact, differs, err := withExactDeclarations(f, moves)
	if err != nil {
		return nil, err
	}
	text, err := setRecordedRanges(f[name], moves, Move.exactSpec)
	if err != nil {
		return nil, err
	}
	verb, names := "install", []string(nil)
	isMoving := func(m Move) bool { return m.underParent() && m.To != m.From.Version }
	// Without a name, npm update would move everything.
	if moving := Aliases(moves, isMoving); n.hasLinks && len(moving) > 0 {
		verb, names = "update", moving
	}
	text, err = n.command(ctx, exact.With(name, text), verb, names...)
	if err != nil || !differs && !slices.ContainsFunc(moves, Move.underParent) {
		return text, err
	}
	if text, err = setRecordedRanges(text, moves, func(m Move) string { return m.Spec }); err != nil {
		return nil, err
	}
	return n.command(ctx, f.With(name, text), "install")
}

func (n npm) Update(ctx context.Context, f edit.Files, names []string) ([]byte, error) {
	text, err := n.command(ctx, f, "update", names...)
	if err != nil {
		return nil, err
	}
	return n.command(ctx, f.With(n.box.Lockfile, text), "install")
}

// oldNPM works on a lockfile of version 1 as version 3, which Resolve gives. The old form has no peers,
// and npm takes its ranges from the registry, not from the file.
type oldNPM struct{ npm }

// Resolve installs twice, since npm checks peers only once they are in the lockfile.
func (n oldNPM) Resolve(ctx context.Context, f edit.Files) ([]byte, error) {
	text, err := n.npm.Resolve(ctx, f)
	if err != nil {
		return nil, err
	}
	return n.npm.Resolve(ctx, f.With(n.box.Lockfile, text))
}

func (n oldNPM) Restore(ctx context.Context, f edit.Files) ([]byte, error) {
	return npm{tool: n.tool, lockfileVersion: "1", style: n.style}.command(ctx, f, "install")
}

// setRecordedRanges rewrites what each move's parent asks for in a package-lock.json.
func setRecordedRanges(text []byte, moves []Move, request func(Move) string) ([]byte, error) {
	root, err := doctree.ParseJSONWithSpans(text)
	if err != nil {
		return nil, err
	}
	byParent := map[PackageID][]Move{}
	for _, m := range moves {
		if m.underParent() {
			byParent[m.Parent] = append(byParent[m.Parent], m)
		}
	}
	var edited []byte
	copied := 0
	for entry := range root.Get("packages").All() {
		below := byParent[lockedID(entry)]
		for _, recorded := range recordedRanges(entry) {
			i := slices.IndexFunc(below, func(m Move) bool {
				return m.Alias == recorded.Key() && (recorded.Text() == m.Spec || recorded.Text() == m.exactSpec())
			})
			if i >= 0 {
				edited = append(edited, text[copied:recorded.Span().Start]...)
				edited = append(edited, edit.QuoteJSON(request(below[i]))...)
				copied = recorded.Span().End
			}
		}
	}
	return append(edited, text[copied:]...), nil
}

// recordedRanges lists what a lockfile's entry asks for, in the file's order.
func recordedRanges(entry doctree.Node) (ranges []doctree.Node) {
	for section := range entry.All() {
		switch section.Key() {
		case "dependencies", "optionalDependencies", "peerDependencies":
			ranges = slices.AppendSeq(ranges, section.All())
		}
	}
	return ranges
}

func lockedID(entry doctree.Node) PackageID {
	const folder = "node_modules/"
	name := entry.Key()
	if i := strings.LastIndex(name, folder); i >= 0 {
		name = name[i+len(folder):]
	}
	return PackageID{Name: cmp.Or(entry.Get("name").Text(), name), Version: entry.Get("version").Text()}
}

// Override reaches the parent's whole subtree, so it names the version too where
// the project has others.
func (n npm) Override(_ edit.Files, g *lockfile.Graph, m Move) (edit.Field, error) {
	child := m.Alias
	if !hasOneVersion(g, m.From.Name) {
		child += "@" + m.From.Version
	}
	return m.inManifest("overrides", m.Parent.Name, child), nil
}
