package source

import (
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/resolve"
)

// Target is what an import names, with the tree's file for its Path.
type Target struct {
	resolve.Target
	File *File
}

// Resolve finds what specifier means in the file from.
func (t *Tree) Resolve(from *File, specifier string) Target {
	if t.follows != nil {
		return t.resolveLoaded(from, specifier)
	}
	target := t.Resolver.Resolve(from.Path, specifier)
	if target.IsLastResort {
		if file := t.guess(from, specifier); file != nil {
			target = resolve.Target{Path: file.Path}
		}
	}
	return Target{target, t.add(target.Path)}
}

// FileAt returns the file that an import of the path name loads, or nil.
func (t *Tree) FileAt(name string) *File { return t.add(t.Resolver.FileAt(name)) }

// guess takes specifier for a bundler's alias, such as "$lib/a/b", if just one file's path ends like it.
func (t *Tree) guess(from *File, specifier string) *File {
	specifier, _, _ = strings.Cut(specifier, "?")
	alias, rest, hasRest := strings.Cut(specifier, "/")
	bare := strings.TrimLeft(alias, "@~$#")
	if !hasRest && bare == alias {
		return nil
	}
	// Without its first part the name may also be a package's, which is not taken for a file.
	ending := moduleName(path.Join(bare, rest))
	namesakes := t.byStem[path.Base(ending)]
	var fitting []*File
	for _, file := range namesakes {
		if file.Owner == from.Owner && strings.HasSuffix(moduleName(file.Path), ending) {
			fitting = append(fitting, file)
		}
	}
	if len(fitting) == 1 && fitting[0] != from && !isScopedPackage(specifier, fitting[0]) {
		return fitting[0]
	}
	for _, file := range namesakes {
		file.guessedAt = true
	}
	return nil
}

// moduleName gives "/a/b" for both a/b.js and a/b/index.js.
func moduleName(name string) string {
	return "/" + strings.TrimSuffix(resolve.TrimExtension(name), "/index")
}

// isScopedPackage reports whether a file such as acme/cors.js itself imports "@acme/cors".
func isScopedPackage(specifier string, file *File) bool {
	return slices.ContainsFunc(file.Imports, func(i Import) bool { return i.Specifier == specifier })
}
