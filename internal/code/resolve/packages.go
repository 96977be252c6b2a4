package resolve

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/internal/lists"
)

// Package is a folder with a package.json or a deno.json.
type Package struct {
	Dir, Name string
	// Parent is the next package above, if any.
	Parent *Package
	// Locked is set when the folder has a lockfile, and so is installed by itself.
	Locked bool
	// Dependencies has the requests of every section, by the name that code imports.
	Dependencies map[string]string
	// Unread names an import map of its own that cannot be read, if there is one.
	Unread string
	// Document is the package.json, which is absent if it cannot be read.
	Document doctree.Node

	manifest  packageJSON
	tasks     map[string]string
	importMap []mappedImports
	// subpaths is nil until exported is asked.
	subpaths map[string]doctree.Node
}

type packageJSON struct {
	Name, Main, Module, Source string
	Private                    bool
	Scripts                    map[string]string
	Exports, Bin, Browser      doctree.Node
	Imports                    map[string]doctree.Node
}

var denoManifests = []string{"deno.json", "deno.jsonc"}

// IsManifest reports whether a file of that name makes its folder a Package.
func IsManifest(name string) bool {
	return name == project.FileName || slices.Contains(denoManifests, name)
}

func (r *Resolver) hasManifest(dir string) bool {
	exists := func(name string) bool { return r.Entry(path.Join(dir, name)) != nil }
	return exists(project.FileName) || slices.ContainsFunc(denoManifests, exists)
}

var lockfiles = []string{"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "deno.lock"}

// Owner returns the nearest package at or above dir. Where there is none, it is an
// empty one at the root of the file system.
func (r *Resolver) Owner(dir string) *Package {
	if known, ok := r.packages[dir]; ok {
		return known
	}
	var parent *Package
	if dir != "." {
		parent = r.Owner(path.Dir(dir))
	}
	owner := parent
	if r.hasManifest(dir) || parent == nil {
		owner = r.readPackage(dir, parent)
	}
	r.packages[dir] = owner
	return owner
}

func (r *Resolver) readPackage(dir string, parent *Package) *Package {
	p := &Package{Dir: dir, Parent: parent, Dependencies: map[string]string{}}
	for _, name := range denoManifests {
		if r.Entry(path.Join(dir, name)) != nil {
			r.readDeno(p, path.Join(dir, name))
			break
		}
	}
	top := r.document(path.Join(dir, project.FileName))
	p.Document = top
	p.Name = cmp.Or(top.Get("name").Text(), p.manifest.Name)
	p.manifest = packageJSON{
		Main: top.Get("main").Text(), Module: top.Get("module").Text(), Source: top.Get("source").Text(),
		Private: top.Get("private").True(), Scripts: textsIn(top.Get("scripts")),
		Exports: cmp.Or(top.Get("exports"), p.manifest.Exports), Bin: top.Get("bin"), Browser: top.Get("browser"),
		Imports: valuesIn(top.Get("imports")),
	}
	for _, section := range []string{"peerDependencies", "devDependencies", "optionalDependencies", "dependencies"} {
		maps.Copy(p.Dependencies, textsIn(top.Get(section)))
	}
	p.Locked = slices.ContainsFunc(lockfiles, func(name string) bool { return r.Entry(path.Join(dir, name)) != nil })
	return p
}

// Declares reports whether the package asks for name, under that name or an alias.
func (p *Package) Declares(name string) bool {
	for declared := range p.Dependencies {
		if p.realName(declared) == name {
			return true
		}
	}
	return false
}

// realName sees through an alias such as "old-lodash": "npm:lodash@4".
func (p *Package) realName(declared string) string {
	for ; p != nil; p = p.Parent {
		if request, ok := p.Dependencies[declared]; ok {
			if name, _, isAlias := spec.Alias(request); isAlias {
				declared = name
			}
			break
		}
	}
	return declared
}

// AddWorkspace lets imports of the package in dir, by its name, reach its source.
func (r *Resolver) AddWorkspace(dir string) *Package {
	p := r.Owner(dir)
	if p.Dir != dir {
		p = r.readPackage(dir, p)
		r.packages[dir] = p
	}
	if p.Name != "" {
		r.workspaces[p.Name] = p
	}
	return p
}

// Workspaces finds the project that dir is the root or a workspace of, and adds and
// returns its root and workspaces. A folder that is in no such project is returned alone.
func (r *Resolver) Workspaces(dir string) []*Package {
	for root := range r.Upwards(dir) {
		globs := project.WorkspaceGlobs(r.fsys, root).Plain()
		if len(globs) == 0 {
			continue
		}
		found, _ := globs.FindBy(r.fsys, root, "{package.json,deno.json,deno.jsonc}")
		dirs := []string{root}
		isIncluded := globs.Matcher()
		for _, member := range found {
			if isIncluded(member) {
				dirs = append(dirs, path.Join(root, member))
			}
		}
		if slices.Contains(dirs, dir) {
			return lists.Map(slices.Compact(dirs), r.AddWorkspace)
		}
	}
	return []*Package{r.AddWorkspace(dir)}
}

// Siblings returns the workspaces that p depends on.
func (r *Resolver) Siblings(p *Package) []*Package {
	var siblings []*Package
	for _, name := range sortedKeys(p.Dependencies) {
		if sibling := r.localPackage(p, name); sibling != nil {
			siblings = append(siblings, sibling)
		}
	}
	return siblings
}

// localPackage returns the workspace or folder that a dependency's name stands for, or nil.
func (r *Resolver) localPackage(from *Package, name string) *Package {
	protocol, folder, _ := strings.Cut(from.Dependencies[name], ":")
	if protocol == "file" || protocol == "link" || protocol == "portal" {
		if dir := path.Join(from.Dir, folder); r.Entry(path.Join(dir, "package.json")) != nil {
			return r.Owner(dir)
		}
	}
	if workspace := r.workspaces[name]; workspace != from || from.manifest.Exports.Exists() {
		return workspace
	}
	return nil
}

// targetsOf lists the paths in a value of "exports" or "imports", under any condition.
func targetsOf(value doctree.Node) []string {
	if value.Kind() == doctree.Scalar && value.Text() != "null" && value.Text() != "false" {
		return []string{value.Text()}
	}
	// A list's items have no keys, and so keep their order.
	byKey := func(a, b doctree.Node) int { return strings.Compare(a.Key(), b.Key()) }
	var targets []string
	for _, item := range slices.SortedStableFunc(value.All(), byKey) {
		targets = append(targets, targetsOf(item)...)
	}
	return targets
}

// document returns a manifest or an import map, which is absent if it cannot be read.
func (r *Resolver) document(name string) doctree.Node {
	if r.Entry(name) == nil {
		return doctree.Node{}
	}
	return project.ReadFile(r.fsys, name).Document
}

func valuesIn(section doctree.Node) map[string]doctree.Node {
	values := map[string]doctree.Node{}
	for value := range section.All() {
		values[value.Key()] = value
	}
	return values
}

func textsIn(section doctree.Node) map[string]string {
	texts := map[string]string{}
	for value := range section.All() {
		texts[value.Key()] = value.Text()
	}
	return texts
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// Scripts returns those of the package.json.
func (p *Package) Scripts() map[string]string { return p.manifest.Scripts }

// Tasks returns those of the deno.json.
func (p *Package) Tasks() map[string]string { return p.tasks }

// Entries returns every path that the manifest gives as a main file, a command or an export. Some may be empty.
func (p *Package) Entries() []string {
	m := p.manifest
	return slices.Concat([]string{m.Main, m.Module, m.Source}, targetsOf(m.Exports), targetsOf(m.Bin), targetsOf(m.Browser))
}

// Published returns the entries that others import, if the package is a library. Some may be empty.
func (p *Package) Published() []string {
	m := p.manifest
	if _, starts := m.Scripts["start"]; starts || m.Private {
		return nil
	}
	return append(targetsOf(m.Exports), m.Main, m.Module)
}
