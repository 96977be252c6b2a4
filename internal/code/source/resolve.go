package source

import (
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/spec"
)

// Target is what an import names: a file of the project, a package, or neither if
// it could not be resolved.
type Target struct {
	File *File
	// Package is the real name; Declared differs from it for an alias.
	Package, Declared string
	// Subpath is what follows the package's name, without a slash or an extension.
	Subpath string
}

var nodeModules = []string{
	"assert", "async_hooks", "buffer", "child_process", "cluster", "crypto", "dns", "events", "fs", "http", "http2", "https", "module",
	"net", "os", "path", "perf_hooks", "process", "querystring", "readline", "stream", "timers", "tls", "url", "util", "vm",
	"worker_threads", "zlib",
}

// Resolve finds what specifier means in the file from. Node's own modules are named "node:NAME".
func (t *Tree) Resolve(from *File, specifier string) Target {
	specifier, _, _ = strings.Cut(specifier, "?")
	dir := path.Dir(from.Path)
	if specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../") {
		return t.pathTarget(from.Owner, path.Join(dir, specifier))
	}
	if target, ok := t.mapped(from, specifier); ok {
		return target
	}
	switch {
	case specifier == "" || specifier[0] == '/':
		return Target{}
	case strings.HasPrefix(specifier, "node:") || strings.HasPrefix(specifier, "npm:"):
		return packageTarget(from.Owner, specifier)
	}
	config := t.config(dir)
	for _, name := range substitute(config.paths, specifier, func(targets []string) []string { return targets }) {
		// A pattern such as "*": ["node_modules/*"] changes nothing.
		if target := t.pathTarget(from.Owner, name); target != (Target{}) && target.Declared != specifier {
			return target
		}
	}
	for p := from.Owner; p != nil; p = p.Parent {
		for _, name := range substitute(p.manifest.Imports, specifier, targetsOf) {
			if !strings.HasPrefix(name, ".") {
				return packageTarget(p, name)
			}
			if file := t.ledTo(p, p.Dir, name); file != nil {
				return Target{File: file}
			}
		}
	}
	name, subpath := splitSpecifier(specifier)
	if local := t.localPackage(from.Owner, name); local != nil {
		return Target{File: t.entryPoint(local, subpath)}
	}
	if !slices.Contains(nodeModules, name) && !declaredFor(from.Owner, name) {
		if file := t.ownModule(from, specifier); file != nil {
			return Target{File: file}
		}
		if file := t.aliased(from, config, specifier); file != nil {
			return Target{File: file}
		}
	}
	return packageTarget(from.Owner, specifier)
}

func declaredFor(p *Package, name string) bool {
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
	return Target{Package: name, Declared: declared, Subpath: trimExtension(subpath)}
}

func (t *Tree) pathTarget(from *Package, name string) Target {
	var file *File
	if !t.isInstalled(from, name) {
		file = t.fileOrPackageAt(name)
	}
	if i := strings.LastIndex(name, "node_modules/"); i >= 0 && file == nil {
		return packageTarget(from, name[i+len("node_modules/"):])
	}
	return Target{File: file}
}

func (t *Tree) fileOrPackageAt(name string) *File {
	file := t.FileAt(name)
	if fs.ValidPath(name) && t.entry(name) != nil && t.hasManifest(name) {
		// Node goes by a folder's manifest before its index file.
		if main := t.entryPoint(t.Owner(name), ""); main != nil && (file == nil || Within(file.Path, name)) {
			return main
		}
	}
	return file
}

// FileAt returns the file that an import of the path name loads, or nil.
func (t *Tree) FileAt(name string) *File {
	if !fs.ValidPath(name) {
		return nil
	}
	if known := t.byPath[name]; known != nil {
		return known
	}
	if name != "." && !t.hasEntryStarting(trimExtension(name)) {
		return nil
	}
	isFile := func(candidate string) bool {
		entry := t.entry(candidate)
		return entry != nil && !entry.IsDir()
	}
	if isFile(name) && !isNeverSource(name) && (isSource(name) || path.Ext(name) == ".json" || t.isScript(name)) {
		return t.add(t.throughLinks(name))
	}
	// TypeScript imports a.ts as "a.js"; Svelte imports a.svelte.ts as "a.svelte".
	for _, base := range []string{name, trimExtension(name), path.Join(name, "index")} {
		for _, extension := range extensions {
			if isFile(base + extension) {
				return t.add(t.throughLinks(base + extension))
			}
		}
		if isFile(base + ".json") {
			return t.add(base + ".json")
		}
	}
	return nil
}

// throughLinks gives the name under which a file in a linked folder was walked, so that it is one module.
func (t *Tree) throughLinks(name string) string {
	if t.byPath[name] != nil {
		return name
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if entry := t.entry(dir); entry == nil || entry.Type()&fs.ModeSymlink == 0 {
			continue
		}
		if target, err := fs.ReadLink(t.fsys, dir); err == nil {
			if walked := path.Join(path.Dir(dir), target, name[len(dir):]); t.byPath[walked] != nil {
				return walked
			}
		}
	}
	return name
}

// fileOrItsSource resolves a path in a package, and prefers the source of build output.
func (t *Tree) fileOrItsSource(p *Package, name string) *File {
	name = path.Clean(name)
	candidates := []string{name}
	if first, rest, ok := strings.Cut(name, "/"); ok && slices.Contains(outputFolders, first) {
		rest = strings.TrimPrefix(strings.TrimPrefix(rest, "esm/"), "cjs/")
		if t.entry(path.Join(p.Dir, first)) == nil || t.isGenerated(path.Join(p.Dir, first)) {
			candidates = []string{path.Join("src", rest), rest}
		}
	}
	for _, candidate := range candidates {
		if file := t.FileAt(path.Join(p.Dir, candidate)); file != nil {
			return file
		}
	}
	return nil
}

func (t *Tree) entryPoint(p *Package, subpath string) *File {
	m := p.manifest
	var subpaths map[string]json.RawMessage
	_ = json.Unmarshal(m.Exports, &subpaths)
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
		if file := t.fileOrItsSource(p, candidate); file != nil {
			return file
		}
	}
	return nil
}

// aliased resolves a name that is no dependency: by baseUrl, or else as a bundler's
// alias such as "@/a/b" or "$lib/a/b", if just one file's path ends like it.
func (t *Tree) aliased(from *File, config *tsconfig, specifier string) *File {
	if config.baseURL != "" {
		if file := t.FileAt(path.Join(config.baseURL, specifier)); file != nil {
			return file
		}
	}
	alias, rest, hasRest := strings.Cut(specifier, "/")
	if alias == "@" || alias == "~" {
		for _, root := range []string{"src", ".", "app"} {
			if file := t.FileAt(path.Join(from.Owner.Dir, root, rest)); file != nil {
				return file
			}
		}
	}
	bare := strings.TrimLeft(alias, "@~$#")
	if !hasRest && bare == alias {
		return nil
	}
	// Without its first part the name may also be a package's, which is not taken for a file.
	ending := "/" + strings.TrimSuffix(trimExtension(path.Join(bare, rest)), "/index")
	var fitting []*File
	for _, file := range t.byStem[path.Base(ending)] {
		if file.Owner == from.Owner && strings.HasSuffix("/"+strings.TrimSuffix(trimExtension(file.Path), "/index"), ending) {
			fitting = append(fitting, file)
		}
	}
	if len(fitting) == 1 && fitting[0] != from && !isScopedPackage(specifier, fitting[0]) {
		return fitting[0]
	}
	for _, file := range t.byStem[path.Base(ending)] {
		file.guessedAt = true
	}
	return nil
}

// isScopedPackage reports whether a file such as fastify/cors.js itself imports "@fastify/cors".
func isScopedPackage(specifier string, file *File) bool {
	return slices.ContainsFunc(file.Imports, func(i Import) bool { return i.Specifier == specifier })
}
