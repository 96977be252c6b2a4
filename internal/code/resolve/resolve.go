// Package resolve says what an import names, by the rules of Node, TypeScript and Deno.
// It reads manifests, settings and listings of folders, and no more of a module than tells its language.
package resolve

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/spec"
)

// Target is what an import names: a file, a package, or neither if it could not be resolved.
type Target struct {
	// Path is the file's name in the file system.
	Path string
	// Package is the real name; Declared differs from it for an alias.
	Package, Declared string
	// Subpath is what follows the package's name, without a slash or an extension.
	Subpath string
	// IsLastResort is set if the name is taken for a package only because nothing else explains it.
	IsLastResort bool
}

// Resolver resolves imports in one file system, and remembers what it read. It is not safe for concurrent use.
type Resolver struct {
	// Locked holds the names in the lockfile, if there is one. It is set before the first question.
	Locked map[string]bool
	// IsKnown reports whether the caller has a module of that name already. Such a name wins over others for the same file.
	IsKnown func(name string) bool

	fsys       fs.FS
	listings   map[string]listing
	packages   map[string]*Package
	configs    map[string]*tsconfig
	workspaces map[string]*Package
	scripts    map[string]bool
	realNames  map[string]string
}

// New returns a resolver that has read nothing yet.
func New(fsys fs.FS) *Resolver {
	return &Resolver{
		IsKnown: func(string) bool { return false },
		fsys:    fsys, listings: map[string]listing{}, packages: map[string]*Package{},
		configs: map[string]*tsconfig{}, workspaces: map[string]*Package{}, scripts: map[string]bool{},
		realNames: map[string]string{},
	}
}

var nodeModules = []string{
	"assert", "async_hooks", "buffer", "child_process", "cluster", "crypto", "dns", "events", "fs", "http", "http2", "https", "module",
	"net", "os", "path", "perf_hooks", "process", "querystring", "readline", "stream", "timers", "tls", "url", "util", "vm",
	"worker_threads", "zlib",
}

// Resolve finds what specifier means in the file from. Node's own modules are named "node:NAME".
func (r *Resolver) Resolve(from, specifier string) Target {
	specifier, _, _ = strings.Cut(specifier, "?")
	dir := path.Dir(from)
	owner := r.Owner(dir)
	if IsPath(specifier) {
		return r.pathTarget(owner, path.Join(dir, specifier))
	}
	if target, ok := r.mapped(from, specifier); ok {
		return target
	}
	switch {
	case specifier == "" || specifier[0] == '/':
		return Target{}
	case strings.HasPrefix(specifier, "node:") || strings.HasPrefix(specifier, "npm:"):
		return packageTarget(owner, specifier)
	}
	config := r.config(dir)
	for _, name := range substitute(config.paths, specifier, func(targets []string) []string { return targets }) {
		// A pattern such as "*": ["node_modules/*"] changes nothing.
		if target := r.pathTarget(owner, name); target != (Target{}) && target.Declared != specifier {
			return target
		}
	}
	for p := owner; p != nil; p = p.Parent {
		for _, name := range substitute(p.manifest.Imports, specifier, targetsOf) {
			if !strings.HasPrefix(name, ".") {
				return packageTarget(p, name)
			}
			if file := r.LedTo(p, p.Dir, name); file != "" {
				return Target{Path: file}
			}
		}
	}
	name, subpath := splitSpecifier(specifier)
	if local := r.localPackage(owner, name); local != nil {
		return Target{Path: r.entryPoint(local, subpath)}
	}
	target := packageTarget(owner, specifier)
	if slices.Contains(nodeModules, name) || owner.Sees(name) {
		return target
	}
	if file := r.ownModule(dir, specifier); file != "" {
		return Target{Path: file}
	}
	if file := r.aliased(owner, config, specifier); file != "" {
		return Target{Path: file}
	}
	target.IsLastResort = true
	return target
}

// aliased resolves a name that is no dependency: by baseUrl, or else by the usual meaning of "@/" and "~/".
func (r *Resolver) aliased(owner *Package, config *tsconfig, specifier string) string {
	var candidates []string
	if config.baseURL != "" {
		candidates = append(candidates, path.Join(config.baseURL, specifier))
	}
	if alias, rest, _ := strings.Cut(specifier, "/"); alias == "@" || alias == "~" {
		for _, root := range []string{"src", ".", "app"} {
			candidates = append(candidates, path.Join(owner.Dir, root, rest))
		}
	}
	for _, candidate := range candidates {
		if file := r.FileAt(candidate); file != "" {
			return file
		}
	}
	return ""
}

// Sees reports whether the package, or one above it, has a dependency by that name.
func (p *Package) Sees(name string) bool {
	for ; p != nil; p = p.Parent {
		if _, ok := p.Dependencies[name]; ok {
			return true
		}
	}
	return false
}

func splitSpecifier(specifier string) (name, subpath string) {
	name, subpath, _ = strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") && name != "@" {
		second, rest, _ := strings.Cut(subpath, "/")
		return name + "/" + second, rest
	}
	return name, subpath
}

func packageTarget(from *Package, specifier string) Target {
	specifier, isRealName := strings.CutPrefix(specifier, "npm:")
	declared, subpath := splitSpecifier(strings.TrimPrefix(specifier, "/"))
	declared, _ = spec.SplitName(declared)
	name := declared
	if !isRealName {
		name = from.realName(declared)
	}
	if slices.Contains(nodeModules, name) {
		name = "node:" + name
	}
	return Target{Package: name, Declared: declared, Subpath: TrimExtension(subpath)}
}

func (r *Resolver) pathTarget(from *Package, name string) Target {
	var file string
	if !r.isInstalled(from, name) {
		file = r.fileOrPackageAt(name)
	}
	if i := strings.LastIndex(name, "node_modules/"); i >= 0 && file == "" {
		return packageTarget(from, name[i+len("node_modules/"):])
	}
	return Target{Path: file}
}

func (r *Resolver) fileOrPackageAt(name string) string {
	file := r.FileAt(name)
	if fs.ValidPath(name) && r.Entry(name) != nil && r.hasManifest(name) {
		// Node goes by a folder's manifest before its index file.
		if main := r.entryPoint(r.Owner(name), ""); main != "" && (file == "" || Within(file, name)) {
			return main
		}
	}
	return file
}

// FileAt returns the file that an import of the path name loads, or "".
func (r *Resolver) FileAt(name string) string {
	if !fs.ValidPath(name) {
		return ""
	}
	if r.IsKnown(name) {
		return name
	}
	if name != "." && !r.hasEntryStarting(TrimExtension(name)) {
		return ""
	}
	isFile := func(candidate string) bool {
		entry := r.Entry(candidate)
		return entry != nil && !entry.IsDir()
	}
	if isFile(name) && !isNeverSource(name) && (IsSource(name) || path.Ext(name) == ".json" || r.IsScript(name)) {
		return r.throughLinks(name)
	}
	// TypeScript imports a.ts as "a.js"; Svelte imports a.svelte.ts as "a.svelte".
	for _, base := range []string{name, TrimExtension(name), path.Join(name, "index")} {
		for _, extension := range extensions {
			if isFile(base + extension) {
				return r.throughLinks(base + extension)
			}
		}
		if isFile(base + ".json") {
			return base + ".json"
		}
	}
	return ""
}

// throughLinks gives the name under which a file in a linked folder is known, so that it is one module.
func (r *Resolver) throughLinks(name string) string {
	if r.IsKnown(name) {
		return name
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if entry := r.Entry(dir); entry == nil || entry.Type()&fs.ModeSymlink == 0 {
			continue
		}
		if target, err := fs.ReadLink(r.fsys, dir); err == nil {
			if known := path.Join(path.Dir(dir), target, name[len(dir):]); r.IsKnown(known) {
				return known
			}
		}
	}
	return name
}

func (r *Resolver) entryPoint(p *Package, subpath string) string {
	m := p.manifest
	subpaths := valuesIn(m.Exports)
	candidates := append(substitute(subpaths, "./"+subpath, targetsOf), subpath, path.Join("src", subpath))
	if subpath == "" {
		exported := m.Exports
		if main, ok := subpaths["."]; ok {
			exported = main
		}
		candidates = append(targetsOf(exported), m.Source, m.Main, m.Module, "index", "src/index")
	}
	for _, candidate := range candidates {
		if candidate == "" {
			continue
		}
		if file := r.FileOrItsSource(p, candidate); file != "" {
			return file
		}
	}
	return ""
}
