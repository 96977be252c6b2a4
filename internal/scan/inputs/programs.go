package inputs

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/internal/files/paths"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/scan/since"
	"github.com/fscan-dev/fscan/lockfile"
)

// ProgramPin is a line that names a version of Node.js or of a package manager. Its File is as a report gives it.
type ProgramPin struct {
	project.ToolPin
	IsDevelopment bool
	// owner is the workspace whose folder holds the file, or else the project.
	owner workspace
}

// Kind says which of the two the pin is about.
func (p ProgramPin) Kind() facts.Pin {
	if p.Package == record.NodePackage {
		return facts.PinnedRuntime
	}
	return facts.PinnedManager
}

// workspace is a root of a graph, or a folder that has no lockfile.
type workspace struct{ dir, name, version string }

func workspacesOf(g *lockfile.Graph) []workspace {
	return lists.Map(g.Roots, func(root int) workspace {
		p := &g.Packages[root]
		return workspace{strings.Clone(p.Dir), strings.Clone(p.Name), strings.Clone(p.Version)}
	})
}

// programs is the pins of one project.
type programs struct {
	// base has what the inputs of its pins share.
	base Input
	// dir is the absolute folder of root.
	dir  string
	root workspace
	pins []ProgramPin
	// before is what Options.Since had pinned.
	before []ProgramPin
	// excludedBy lists the globs that kept a pin out.
	excludedBy []string
}

// findPins returns the pins that hold in some workspaces of the project in dir: each one's own, or else
// those of the nearest folder above, where version managers and Corepack look. A Dockerfile holds only in its folder.
func findPins(files fs.FS, dir string, root workspace, chosen []workspace) []ProgramPin {
	var found []ProgramPin
	owners := map[string]workspace{}
	folders := []string{dir}
	for _, w := range chosen {
		owners[path.Join(dir, w.dir)] = w
		folders = append(folders, path.Join(dir, w.dir))
	}
	add := func(pin project.ToolPin, isDevelopment bool) {
		found = append(found, ProgramPin{pin, isDevelopment, cmp.Or(owners[path.Dir(pin.File)], root)})
	}
	addNode := func(pins []project.NodePin) bool {
		for _, pin := range pins {
			add(project.ToolPin{Package: record.NodePackage, NodePin: pin}, false)
		}
		return len(pins) > 0
	}
	climb(folders[1:], func(folder string) bool { return addNode(project.VersionManagerPins(files, folder)) })
	for _, folder := range lists.Distinct(folders) {
		addNode(project.ImagePins(files, folder))
	}
	climb(folders[1:], func(folder string) bool {
		pins := project.ToolPins(files, folder)
		for _, pin := range pins {
			if pin.Exact != "" {
				add(pin, true)
			}
		}
		return len(pins) > 0
	})
	return found
}

// climb visits each folder, and those above it until one has what is sought. It visits none twice.
func climb(folders []string, has func(folder string) bool) {
	visited := map[string]bool{}
	for _, folder := range folders {
		for ; !visited[folder]; folder = path.Dir(folder) {
			visited[folder] = true
			if has(folder) {
				break
			}
		}
	}
}

// programsOfLockfile returns the pins of the project that in locks, or nil if it has none.
func (s *Selection) programsOfLockfile(in *Input) *programs {
	if _, isManaged := project.ManagerOf(in.Whole.Format); !isManaged || in.IsLoose || in.Chosen == nil {
		return nil
	}
	return s.programsOf(in, workspacesOf(in.Whole)[0], workspacesOf(in.Chosen))
}

// lockedManager returns the pin beside in whose version pnpm has locked for itself, and that nothing depends on. p may be nil.
func (p *programs) lockedManager(in *Input) project.ToolPin {
	if p == nil {
		return project.ToolPin{}
	}
	manifest := in.selection.options.Relative(filepath.Join(p.dir, project.FileName))
	i := slices.IndexFunc(p.pins, func(pin ProgramPin) bool { return pin.Package == "pnpm" && pin.File == manifest })
	if i < 0 {
		return project.ToolPin{}
	}
	pin, g := p.pins[i].ToolPin, in.Whole
	declared := project.ReadFile(in.Files, path.Join(path.Dir(in.Name), project.FileName)).Document.Get("devDependencies")
	for from := range g.Packages {
		for _, edge := range g.Packages[from].Dependencies {
			isPNPMsOwn := from == g.Roots[0] && edge.Kind == lockfile.Development && !declared.Get(edge.Name).Exists()
			if g.Packages[edge.To].Name == pin.Package && !isPNPMsOwn {
				return project.ToolPin{}
			}
		}
	}
	return pin
}

// programsOfFolder returns the pins of a folder that the user named, which may have no lockfile of its own.
func (s *Selection) programsOfFolder(t *target) *programs {
	hasOwn := slices.ContainsFunc(t.found.Lockfiles, func(name string) bool { return path.Dir(name) == "." })
	if t.isFile || t.isLoose || hasOwn || s.options.Installed || len(s.options.Workspaces) > 0 {
		return nil
	}
	root := workspace{dir: "."}
	if m, err := project.Read(s.options.Folder(t.dir, nil), project.FileName); err == nil {
		root.name, root.version = m.Name, m.Version
	}
	return s.programsOf(s.newInput(t, project.FileName), root, []workspace{root})
}

func (s *Selection) programsOf(in *Input, root workspace, chosen []workspace) *programs {
	t, dir := in.target, filepath.Dir(in.File())
	top, isInRepository := gitref.Root(t.dir)
	if !isInRepository {
		top = t.dir
	}
	base := Input{Kind: Program, Root: top, PinnedBy: in.Path, Policy: in.Policy, selection: s, target: t}
	p := &programs{base: base, dir: dir, root: root}
	below, _ := paths.Within(top, dir)
	scanned, _ := paths.Within(top, t.dir)
	for _, pin := range findPins(s.options.Folder(top, nil), below, root, chosen) {
		if globs := excluding(in.Policy.Exclude(), scanned, pin.File); len(globs) > 0 {
			p.excludedBy = append(p.excludedBy, globs...)
			continue
		}
		pin.File = s.options.Relative(filepath.Join(top, pin.File))
		p.pins = append(p.pins, pin)
	}
	if len(p.pins)+len(p.excludedBy) == 0 {
		return nil
	}
	if t.ref != nil {
		p.before = pinsOfRef(in, chosen)
	}
	return p
}

// pinsOfRef returns what the ref had pinned in the project's place, and where the project has come from.
func pinsOfRef(in *Input, chosen []workspace) []ProgramPin {
	ref := in.target.ref
	name, _ := ref.NameOf(in.File())
	pins := findPins(ref.Files, path.Dir(name), workspace{}, chosen)
	if in.Ref != nil {
		for _, old := range in.Ref.Before {
			if part := in.Choose(old); part != nil {
				pins = append(pins, findPins(ref.Files, path.Dir(old.Path), workspace{}, workspacesOf(part))...)
			}
		}
	}
	manifest, _ := ref.NameOf(filepath.Join(in.target.dir, project.FileName))
	return slices.DeleteFunc(pins, func(pin ProgramPin) bool {
		return pin.Exact == "" || len(excluding(in.Policy.Exclude(), path.Dir(manifest), pin.File)) > 0
	})
}

// excluding returns the globs, which start from the folder scanned, that leave out a file.
func excluding(globs []string, scanned, file string) []string {
	name, _ := filepath.Rel(scanned, file) // Both start from one folder.
	matching, _ := lists.Partition(globs, func(glob string) bool { return discover.Skips([]string{glob}, filepath.ToSlash(name)) })
	return matching
}

// programInputs returns an input for each version of a program that a project pins. A pin that
// several projects share goes to the outermost.
func (s *Selection) programInputs(outlines []outline) []*Input {
	all := slices.Concat(lists.Map(outlines, func(o outline) *programs { return o.programs }), lists.Map(s.targets, s.programsOfFolder))
	all = slices.DeleteFunc(all, func(p *programs) bool { return p == nil })
	slices.SortStableFunc(all, func(a, b *programs) int { return cmp.Compare(len(a.dir), len(b.dir)) })
	var list []*Input
	taken := map[project.ToolPin]bool{}
	for _, p := range all {
		found := &p.base.target.found
		found.Excluded = lists.Distinct(append(found.Excluded, p.excludedBy...))
		own := slices.DeleteFunc(p.pins, func(pin ProgramPin) bool {
			isTaken := taken[pin.ToolPin]
			taken[pin.ToolPin] = true
			return isTaken
		})
		for _, pins := range lists.GroupBy(own, func(pin ProgramPin) string { return pin.Package + "@" + cmp.Or(pin.Exact, pin.Text) }) {
			list = append(list, p.input(pins))
		}
	}
	return list
}

// input stands at the first of pins, which all name one version.
func (p *programs) input(pins []ProgramPin) *Input {
	in, first := p.base, pins[0]
	in.Path, in.Programs = first.File, pins
	in.Name, _ = paths.Within(in.Root, in.selection.options.Absolute(first.File))
	if first.Exact == "" {
		return &in
	}
	in.Whole = p.graphOf(pins)
	in.Chosen = in.Whole
	if ref := in.target.ref; ref != nil {
		before, _ := lists.Partition(p.before, func(old ProgramPin) bool { return old.Package == first.Package })
		in.Ref = &since.Comparison{Base: ref.Base, Before: []*lockfile.Graph{p.graphOf(before)}}
		for _, old := range before {
			file := in.selection.options.Relative(filepath.Join(in.Root, old.File))
			if slices.ContainsFunc(pins, func(pin ProgramPin) bool { return pin.File == file }) {
				in.Replaced = append(in.Replaced, old.Exact)
			}
		}
	}
	return &in
}

// graphOf makes each exact pin a dependency of its owner.
func (p *programs) graphOf(pins []ProgramPin) *lockfile.Graph {
	g := &lockfile.Graph{Format: lockfile.Manifest}
	roots := map[string]int{".": g.AddRoot(".", p.root.name, p.root.version, 0)}
	versions := map[string]int{}
	for _, pin := range pins {
		dir := cmp.Or(pin.owner.dir, ".")
		if _, isKnown := roots[dir]; !isKnown {
			roots[dir] = g.AddRoot(dir, pin.owner.name, pin.owner.version, 0)
		}
		if _, isKnown := versions[pin.Exact]; !isKnown {
			versions[pin.Exact] = g.Add(lockfile.Package{Name: pin.Package, Version: pin.Exact, Source: lockfile.Registry, Line: pin.Line})
		}
		edge := lockfile.Dependency{Name: pin.Package, Spec: pin.Exact, To: versions[pin.Exact]}
		if pin.IsDevelopment {
			edge.Kind = lockfile.Development
		}
		if !slices.Contains(g.Packages[roots[dir]].Dependencies, edge) {
			g.Link(roots[dir], edge)
		}
	}
	g.Finish()
	return g
}

// Pin says which program an input of the kind Program is. It is empty for any other.
func (in *Input) Pin() facts.Pin {
	if in.Kind != Program {
		return ""
	}
	return in.Programs[0].Kind()
}
