package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// Conditions say who asks for a module. With neither Import nor Require, it may be either.
type Conditions struct {
	Import, Require bool
	// Bundler is set if one may resolve the request in Node's place.
	Bundler bool
}

// Found is what a request loads from the install. All its names are real ones.
type Found struct {
	// Name is that of the package that was asked for. It is empty for a path, and for a module of Node's own.
	Name string
	// Dir is that package's folder, or "" if it cannot be had.
	Dir string
	// IsOutOfReach is set if the package is a link that cannot be followed.
	IsOutOfReach bool
	// Files are what Node loads, and Others what it or a bundler loads under other settings.
	Files, Others []string
}

// IsPath reports whether a specifier is relative to the file that holds it.
func IsPath(specifier string) bool {
	return specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../")
}

// Load finds the files that specifier loads in the file from. Where Resolve stops at a package's name, it goes on
// into node_modules. A subpath import may stand for several packages, and a module of Node's own gives nothing.
func (r *Resolver) Load(from, specifier string, asked Conditions) []Found {
	specifier, _, _ = strings.Cut(specifier, "?")
	dir := path.Dir(from)
	switch {
	case IsPath(specifier):
		if strings.HasSuffix(specifier, "/") || path.Base(specifier) == "." || path.Base(specifier) == ".." {
			return []Found{r.loadFolder(path.Join(dir, specifier), asked)}
		}
		return []Found{r.loadPath(path.Join(dir, specifier), asked)}
	case strings.HasPrefix(specifier, "#"):
		return r.loadSubpathImport(r.Owner(dir), specifier, asked)
	}
	return r.loadPackage(dir, specifier, asked)
}

func (r *Resolver) loadSubpathImport(p *Package, specifier string, asked Conditions) []Found {
	var all []Found
	taken, others := asked.choose(p.manifest.Imports, specifier)
	for i, target := range slices.Concat(taken, others) {
		found := []Found{{Files: r.loadFile(path.Join(p.Dir, target))}}
		if !IsPath(target) {
			found = r.loadPackage(p.Dir, target, asked)
		}
		for _, one := range found {
			if i >= len(taken) {
				one.Others = append(one.Others, one.Files...)
				one.Files = nil
			}
			all = append(all, one)
		}
	}
	if len(taken)+len(others) == 0 {
		return []Found{{}}
	}
	return all
}

func (r *Resolver) loadPackage(dir, specifier string, asked Conditions) []Found {
	// A bundler puts a package of the same name in the place of a module of Node's.
	isNodes := slices.Contains(nodeModules, specifier)
	if specifier == "" || specifier[0] == '/' || strings.Contains(specifier, ":") || (isNodes && !asked.Bundler) {
		return nil
	}
	name, subpath := splitSpecifier(specifier)
	folder, isThere := r.InstalledAt(dir, name)
	if self := r.Owner(dir); self.Name == name && self.manifest.Exports.Exists() {
		folder = self.Dir
	}
	if folder == "" {
		if isNodes {
			return nil
		}
		return []Found{{Name: name, IsOutOfReach: isThere}}
	}
	found := r.loadFrom(folder, subpath, asked)
	found.Name = name
	found.Dir = folder
	if isNodes {
		found.Others = append(found.Others, found.Files...)
		found.Files = nil
	}
	return []Found{found}
}

// loadFrom resolves a subpath of the package in folder.
func (r *Resolver) loadFrom(folder, subpath string, asked Conditions) Found {
	var found Found
	taken, others := asked.choose(r.PackageAt(folder).exported(), strings.TrimSuffix("./"+subpath, "/"))
	for _, target := range taken {
		found.Files = append(found.Files, r.loadFile(path.Join(folder, target))...)
	}
	for _, target := range others {
		found.Others = append(found.Others, r.loadFile(path.Join(folder, target))...)
	}
	switch {
	case len(taken)+len(others) > 0:
		return found
	case subpath == "":
		return r.loadFolder(folder, asked)
	}
	// Node refuses what "exports" leaves out, but not every loader does.
	return r.loadPath(path.Join(folder, subpath), asked)
}

func (r *Resolver) loadPath(name string, asked Conditions) Found {
	if files := r.loadFile(name); files != nil {
		return Found{Files: files}
	}
	return r.loadFolder(name, asked)
}

func (r *Resolver) loadFolder(name string, asked Conditions) Found {
	dir := r.RealName(name)
	if dir == "" {
		return Found{}
	}
	m := r.PackageAt(dir).manifest
	entry := func(name string) []string {
		if name == "" {
			return nil
		}
		if files := r.loadFile(path.Join(dir, name)); files != nil {
			return files
		}
		return r.loadFile(path.Join(dir, name, "index"))
	}
	found := Found{Files: entry(m.Main)}
	if found.Files == nil {
		found.Files = entry("index")
	}
	if asked.Bundler {
		found.Others = slices.Concat(entry(m.Module), entry(m.Browser.Text()))
	}
	return found
}

// loadFile returns the one file that a path names, with or without its extension, or nil.
func (r *Resolver) loadFile(name string) []string {
	// Node's own come first. The others take a loader or a bundler.
	for _, extension := range slices.Concat([]string{"", ".js", ".json", ".node"}, extensions) {
		if file := r.RealName(name + extension); file != "" && file != "." && !r.Entry(file).IsDir() {
			return []string{file}
		}
	}
	return nil
}

// PackageAt returns the package whose manifest is in that very folder, or else an empty one.
func (r *Resolver) PackageAt(dir string) *Package {
	if r.Entry(path.Join(dir, project.FileName)) == nil {
		return &Package{Dir: dir}
	}
	return r.Owner(dir)
}

// exported returns "exports" by subpath, whichever short form it has.
func (p *Package) exported() map[string]doctree.Node {
	if p.subpaths == nil {
		p.subpaths = map[string]doctree.Node{}
		for value := range p.manifest.Exports.All() {
			if strings.HasPrefix(value.Key(), ".") {
				p.subpaths[value.Key()] = value
			}
		}
		if len(p.subpaths) == 0 {
			p.subpaths["."] = p.manifest.Exports
		}
	}
	return p.subpaths
}

// LoadEntries returns the files of the package in folder that can be asked for by a fixed name.
func (r *Resolver) LoadEntries(folder string, asked Conditions) []string {
	main := r.loadFrom(folder, "", asked)
	files := slices.Concat(main.Files, main.Others)
	for _, key := range sortedKeys(r.PackageAt(folder).exported()) {
		if subpath, ok := strings.CutPrefix(key, "./"); ok && !strings.Contains(key, "*") {
			found := r.loadFrom(folder, subpath, asked)
			files = slices.Concat(files, found.Files, found.Others)
		}
	}
	return files
}

// LoadCommands returns the files of the package in folder that a command of that name runs, or with "" any of its commands.
func (r *Resolver) LoadCommands(folder, command string) []string {
	p := r.PackageAt(folder)
	commands := textsIn(p.manifest.Bin)
	if only := p.manifest.Bin.Text(); only != "" {
		commands[path.Base(p.Name)] = only
	}
	var files []string
	for _, name := range sortedKeys(commands) {
		if command == "" || command == name {
			files = append(files, r.loadFile(path.Join(folder, commands[name]))...)
		}
	}
	return files
}
