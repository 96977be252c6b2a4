package usage

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/lockfile"
)

// workspace is a package of the project.
type workspace struct {
	*resolve.Package
	// node indexes the lockfile's packages; it is -1 without a lockfile's entry.
	node int
	// judged is unset for one that is only a dependency of those that were asked about.
	judged bool
	// siblings are the workspaces that it depends on.
	siblings []*workspace
	// own holds its files and the packages that they belong to.
	own      []*source.File
	packages map[*resolve.Package]bool
	commands []source.Command
	// enclosing holds its folder and those above it.
	enclosing map[string]bool
	// lacksSource is set if it has no files, and no other workspace in it or among its dependencies.
	lacksSource bool
	// members is set for one that stands for several.
	members []*workspace

	files map[*source.File]bool
	// nodes holds its node, or those of its members.
	nodes      map[int]bool
	dependents map[int][]int
}

func newWorkspace(pkg *resolve.Package) *workspace {
	w := &workspace{Package: pkg, node: -1, packages: map[*resolve.Package]bool{pkg: true}, enclosing: map[string]bool{}}
	for dir := pkg.Dir; !w.enclosing[dir]; dir = path.Dir(dir) {
		w.enclosing[dir] = true
	}
	return w
}

// topFolders returns folders that hold all the workspaces.
func (p *Project) topFolders() []string {
	if p.graph == nil {
		return []string{p.dir}
	}
	dirs := []string{path.Dir(p.graph.Path)}
	for _, root := range p.graph.Roots {
		if dir := path.Join(dirs[0], p.graph.Packages[root].Dir); strings.HasPrefix(p.graph.Packages[root].Dir, "..") {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func (p *Project) findWorkspaces(tree *source.Tree) {
	var all []*workspace
	p.byPackage = map[*resolve.Package]*workspace{}
	add := func(pkg *resolve.Package) *workspace {
		if p.byPackage[pkg] == nil {
			p.byPackage[pkg] = newWorkspace(pkg)
			all = append(all, p.byPackage[pkg])
		}
		return p.byPackage[pkg]
	}
	if p.graph == nil {
		for _, member := range tree.Resolver.Workspaces(p.dir) {
			add(member).judged = resolve.Within(member.Dir, p.dir)
		}
	} else {
		base := path.Dir(p.graph.Path)
		for _, member := range tree.Resolver.Workspaces(base) {
			add(member)
		}
		isRoot := map[int]bool{}
		for _, root := range p.graph.Roots {
			isRoot[root] = true
		}
		for i, entry := range p.graph.Packages {
			if entry.Dir != "" && (isRoot[i] || entry.Source == lockfile.Workspace) {
				w := add(tree.Resolver.AddWorkspace(path.Join(base, entry.Dir)))
				w.node = i
				w.judged = w.judged || isRoot[i]
			}
		}
	}
	for i := 0; i < len(all); i++ {
		for _, sibling := range tree.Resolver.Siblings(all[i].Package) {
			w := add(sibling)
			all[i].siblings = append(all[i].siblings, w)
		}
	}
	p.workspaces = all
}

// withSiblings returns the workspaces and those that they depend on, however indirectly.
func withSiblings(workspaces ...*workspace) []*workspace {
	var family []*workspace
	seen := map[*workspace]bool{}
	for pending := slices.Clone(workspaces); len(pending) > 0; pending = pending[1:] {
		if w := pending[0]; !seen[w] {
			seen[w] = true
			family = append(family, w)
			pending = append(pending, w.siblings...)
		}
	}
	return family
}

func foldersOf(workspaces []*workspace) []string {
	judged := slices.DeleteFunc(slices.Clone(workspaces), func(w *workspace) bool { return !w.judged })
	dirs := lists.Map(withSiblings(judged...), func(w *workspace) string { return w.Dir })
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

func markThoseLackingSource(workspaces []*workspace) {
	hasWorkspaceInside := map[string]bool{}
	for _, w := range workspaces {
		for dir := range w.enclosing {
			hasWorkspaceInside[dir] = hasWorkspaceInside[dir] || dir != w.Dir
		}
	}
	for _, w := range workspaces {
		w.lacksSource = len(w.own) == 0 && len(w.siblings) == 0 && !hasWorkspaceInside[w.Dir]
	}
}

// assignFiles gives each file to the nearest workspace above it.
func (p *Project) assignFiles(tree *source.Tree) {
	nearest := func(owner *resolve.Package) *workspace {
		for pkg := owner; pkg != nil; pkg = pkg.Parent {
			if w := p.byPackage[pkg]; w != nil {
				w.packages[owner] = true
				return w
			}
		}
		return nil
	}
	for _, file := range tree.Files {
		if w := nearest(file.Owner); w != nil {
			w.own = append(w.own, file)
		}
	}
	for _, command := range tree.Commands {
		if w := nearest(command.Owner); w != nil {
			w.commands = append(w.commands, command)
		}
	}
	// A file that a workspace leads to is its own, unless another is judged for it.
	for _, w := range p.workspaces {
		for _, owner := range slices.Collect(maps.Keys(w.packages)) {
			for _, file := range tree.Leads(owner) {
				if other := nearest(file.Owner); other == nil || (other != w && !other.judged) {
					w.own = append(w.own, file)
				}
			}
		}
	}
}

// Has reports whether file is the workspace's, a sibling's that it depends on, or imported by those.
func (w *workspace) Has(file *source.File) bool {
	if w.files == nil {
		w.files = map[*source.File]bool{}
		var pending []*source.File
		for _, member := range withSiblings(w) {
			for _, own := range member.own {
				if member == w || !own.Test {
					pending = append(pending, own)
				}
			}
		}
		for ; len(pending) > 0; pending = pending[1:] {
			if next := pending[0]; next != nil && !w.files[next] {
				w.files[next] = true
				for _, imported := range next.Imports {
					pending = append(pending, imported.Target.File)
				}
			}
		}
	}
	return w.files[file]
}
