package source

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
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

	manifest  packageJSON
	tasks     map[string]string
	importMap []mappedImports
	leads     []*File
	programs  map[*File][]string
	published map[*File]bool
}

type packageJSON struct {
	Name, Main, Module, Source                                            string
	Private                                                               bool
	Scripts                                                               map[string]string
	Dependencies, DevDependencies, OptionalDependencies, PeerDependencies map[string]string
	Exports, Bin, Browser                                                 json.RawMessage
	Imports                                                               map[string]json.RawMessage
}

var denoManifests = []string{"deno.json", "deno.jsonc"}

// IsManifest reports whether a file of that name makes its folder a Package.
func IsManifest(name string) bool {
	return name == project.FileName || slices.Contains(denoManifests, name)
}

func (t *Tree) hasManifest(dir string) bool {
	exists := func(name string) bool { return t.entry(path.Join(dir, name)) != nil }
	return exists(project.FileName) || slices.ContainsFunc(denoManifests, exists)
}

var lockfiles = []string{"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "deno.lock"}

// Owner returns the nearest package at or above dir. Where there is none, it is an
// empty one at the root of the file system.
func (t *Tree) Owner(dir string) *Package {
	if known, ok := t.packages[dir]; ok {
		return known
	}
	var parent *Package
	if dir != "." {
		parent = t.Owner(path.Dir(dir))
	}
	owner := parent
	if t.hasManifest(dir) || parent == nil {
		owner = t.readPackage(dir, parent)
	}
	t.packages[dir] = owner
	return owner
}

func (t *Tree) readPackage(dir string, parent *Package) *Package {
	p := &Package{Dir: dir, Parent: parent, Dependencies: map[string]string{}}
	for _, name := range denoManifests {
		if t.entry(path.Join(dir, name)) != nil {
			t.readDeno(p, path.Join(dir, name))
			break
		}
	}
	t.decode(path.Join(dir, "package.json"), &p.manifest)
	m := &p.manifest
	p.Name = m.Name
	for _, section := range []map[string]string{m.PeerDependencies, m.DevDependencies, m.OptionalDependencies, m.Dependencies} {
		maps.Copy(p.Dependencies, section)
	}
	p.Locked = slices.ContainsFunc(lockfiles, func(name string) bool { return t.entry(path.Join(dir, name)) != nil })
	return p
}

// decode reads JSON with comments. What is missing or of another type is left unset:
// an import that then cannot be resolved gives an unknown value.
func (t *Tree) decode(name string, into any) {
	text := []byte(t.smallText(name))
	if !json.Valid(text) {
		text, _ = hujson.Standardize(text)
	}
	_ = json.Unmarshal(text, into)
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
func (t *Tree) AddWorkspace(dir string) *Package {
	p := t.Owner(dir)
	if p.Dir != dir {
		p = t.readPackage(dir, p)
		t.packages[dir] = p
	}
	if p.Name != "" {
		t.workspaces[p.Name] = p
	}
	return p
}

// Workspaces finds the project that dir is the root or a workspace of, and adds and
// returns its root and workspaces. A folder that is in no such project is returned alone.
func (t *Tree) Workspaces(dir string) []*Package {
	for root := range t.upwards(dir) {
		globs := project.WorkspaceGlobs(t.fsys, root).Plain()
		if len(globs) == 0 {
			continue
		}
		found, _ := globs.FindBy(t.fsys, root, "{package.json,deno.json,deno.jsonc}")
		dirs := []string{root}
		isIncluded := globs.Matcher()
		for _, member := range found {
			if isIncluded(member) {
				dirs = append(dirs, path.Join(root, member))
			}
		}
		if slices.Contains(dirs, dir) {
			var members []*Package
			for _, member := range slices.Compact(dirs) {
				members = append(members, t.AddWorkspace(member))
			}
			return members
		}
	}
	return []*Package{t.AddWorkspace(dir)}
}

// Siblings returns the workspaces that p depends on.
func (t *Tree) Siblings(p *Package) []*Package {
	var siblings []*Package
	for _, name := range sortedKeys(p.Dependencies) {
		if sibling := t.localPackage(p, name); sibling != nil {
			siblings = append(siblings, sibling)
		}
	}
	return siblings
}

// localPackage returns the workspace or folder that a dependency's name stands for, or nil.
func (t *Tree) localPackage(from *Package, name string) *Package {
	protocol, folder, _ := strings.Cut(from.Dependencies[name], ":")
	if protocol == "file" || protocol == "link" || protocol == "portal" {
		if dir := path.Join(from.Dir, folder); t.entry(path.Join(dir, "package.json")) != nil {
			return t.Owner(dir)
		}
	}
	if workspace := t.workspaces[name]; workspace != from || from.manifest.Exports != nil {
		return workspace
	}
	return nil
}

// isPublished reports whether the file is an entry point of a library.
func (t *Tree) isPublished(file *File) bool {
	p := file.Owner
	if p.published == nil {
		p.published = map[*File]bool{}
		m := p.manifest
		_, starts := m.Scripts["start"]
		if isLibrary := !m.Private && !starts; isLibrary {
			for _, entry := range append(targetsOf(m.Exports), m.Main, m.Module) {
				if entry != "" {
					p.published[t.fileOrItsSource(p, entry)] = true
				}
			}
		}
	}
	return p.published[file]
}

// targetsOf lists the paths in a value of "exports" or "imports", under any condition.
func targetsOf(raw json.RawMessage) []string {
	var (
		single     string
		list       []json.RawMessage
		conditions map[string]json.RawMessage
	)
	if json.Unmarshal(raw, &single) == nil {
		return []string{single}
	}
	if json.Unmarshal(raw, &conditions) == nil {
		for _, condition := range sortedKeys(conditions) {
			list = append(list, conditions[condition])
		}
	} else if json.Unmarshal(raw, &list) != nil {
		return nil
	}
	var targets []string
	for _, item := range list {
		targets = append(targets, targetsOf(item)...)
	}
	return targets
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
