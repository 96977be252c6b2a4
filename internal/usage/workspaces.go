package usage

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/source"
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

	files      map[*source.File]bool
	dependents map[int][]int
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

func (p *Project) findWorkspaces(tree *source.Tree) []*workspace {
	var all []*workspace
	byPackage := map[*resolve.Package]*workspace{}
	add := func(pkg *resolve.Package) *workspace {
		if byPackage[pkg] == nil {
			byPackage[pkg] = &workspace{Package: pkg, node: -1, packages: map[*resolve.Package]bool{pkg: true}}
			all = append(all, byPackage[pkg])
		}
		return byPackage[pkg]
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
		for i, entry := range p.graph.Packages {
			isRoot := slices.Contains(p.graph.Roots, i)
			if entry.Dir != "" && (isRoot || entry.Source == lockfile.Workspace) {
				w := add(tree.Resolver.AddWorkspace(path.Join(base, entry.Dir)))
				w.node, w.judged = i, w.judged || isRoot
			}
		}
	}
	for i := 0; i < len(all); i++ {
		for _, sibling := range tree.Resolver.Siblings(all[i].Package) {
			w := add(sibling)
			all[i].siblings = append(all[i].siblings, w)
		}
	}
	return all
}

// family returns w and the workspaces that it depends on, however indirectly.
func (w *workspace) family() []*workspace {
	family := []*workspace{w}
	seen := map[*workspace]bool{w: true}
	for i := 0; i < len(family); i++ {
		for _, sibling := range family[i].siblings {
			if !seen[sibling] {
				seen[sibling] = true
				family = append(family, sibling)
			}
		}
	}
	return family
}

func foldersOf(workspaces []*workspace) []string {
	var dirs []string
	for _, w := range workspaces {
		if w.judged {
			for _, member := range w.family() {
				dirs = append(dirs, member.Dir)
			}
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// assignFiles gives each file to the nearest workspace above it.
func assignFiles(tree *source.Tree, workspaces []*workspace) {
	byPackage := map[*resolve.Package]*workspace{}
	for _, w := range workspaces {
		byPackage[w.Package] = w
	}
	nearest := func(owner *resolve.Package) *workspace {
		for pkg := owner; pkg != nil; pkg = pkg.Parent {
			if w := byPackage[pkg]; w != nil {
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
	for _, w := range workspaces {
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
		for _, member := range w.family() {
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

// scope is a workspace, as far as it concerns one finding.
type scope struct {
	*workspace
	project *Project
	query   Query
	// hoisted is set if the lockfile gives the workspace no version of the package.
	hoisted   bool
	withTests bool
	named     names
	concerned map[*source.File]bool
	// separate caches which packages inside the workspace install the finding's package for themselves.
	separate map[*resolve.Package]bool
}

// Has implements match.Scope.
func (s *scope) Has(file *source.File) bool {
	return (s.withTests || !file.Test) && s.includes(file) && (file.SearchedOnly == "" || s.mayConcern(file))
}

// mayConcern reports whether a file that is not parsed imports one of the rule's packages, or spells one
// of its rarer words. Vendored bundles hold every common one, so those count only in a file that the project imports.
func (s *scope) mayConcern(file *source.File) bool {
	const shortestRareWord = 10
	concerns, ok := s.concerned[file]
	if !ok {
		isOfRule := func(i source.Import) bool { return slices.Contains(s.named.packages, i.Target.Package) }
		isRareAndSpelled := func(word string) bool {
			isRare := len(word) >= shortestRareWord && word != strings.ToLower(word)
			return isRare && bytes.Contains(file.Text, []byte(word))
		}
		concerns = slices.ContainsFunc(file.Imports, isOfRule) || slices.ContainsFunc(s.named.words, isRareAndSpelled)
		if !concerns && len(file.Importers()) > 0 {
			concerns = slices.ContainsFunc(s.named.members, func(member string) bool {
				return bytes.Contains(file.Text, []byte("."+member+"("))
			})
		}
		s.concerned[file] = concerns
	}
	return concerns
}

// includes leaves out a project inside the workspace that has its own lockfile and its own copy of the package.
func (s *scope) includes(file *source.File) bool {
	return s.workspace.Has(file) && !s.isSeparate(file.Owner)
}

func (s *scope) isSeparate(owner *resolve.Package) bool {
	if owner == s.Package || !s.packages[owner] {
		return false
	}
	separate, ok := s.separate[owner]
	if !ok {
		separate = owner.Locked && owner.Declares(s.query.Package) || s.isSeparate(owner.Parent)
		s.separate[owner] = separate
	}
	return separate
}

// Runs implements match.Scope. A command at the root, such as a Dockerfile's, may start any workspace.
func (s *scope) Runs(owner *resolve.Package) bool {
	return s.packages[owner] && !s.isSeparate(owner) || resolve.Within(s.Dir, owner.Dir)
}

// UsesPackage implements match.Scope.
func (s *scope) UsesPackage() bool {
	return s.Declares(s.query.Package) || len(s.imports([]string{s.query.Package})) > 0 || s.hasScriptRunning()
}

// IsOtherCopy implements match.Scope.
func (s *scope) IsOtherCopy(from *source.File, target source.Target) bool {
	graph := s.project.graph
	if graph == nil {
		return false
	}
	if target.Package != s.query.Package {
		return s.isSeparateKin(target.Package)
	}
	for owner := from.Owner; owner != nil; owner = owner.Parent {
		i := slices.IndexFunc(s.project.workspaces, func(w *workspace) bool { return w.Package == owner && w.node >= 0 })
		if i < 0 {
			continue
		}
		isDeclared, isThis := false, false
		for _, dependency := range graph.Packages[s.project.workspaces[i].node].Dependencies {
			if dependency.Name == target.Declared {
				isDeclared, isThis = true, isThis || s.query.is(graph.Packages[dependency.To])
			}
		}
		if isDeclared {
			return !isThis
		}
	}
	return false
}
