package resolve

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// outputFolders are skipped only where the project says that they are generated.
var outputFolders = []string{"dist", "build", "out", "lib", "coverage", "storybook-static"}

// IsGenerated reports whether dir is the build output of a "src" folder beside it.
func (r *Resolver) IsGenerated(dir string) bool {
	base, parent := path.Base(dir), path.Dir(dir)
	if !slices.Contains(outputFolders, base) || r.Owner(parent).Dir != parent {
		return false
	}
	if base != "coverage" && r.Entry(path.Join(parent, "src")) == nil {
		return false
	}
	if r.config(parent).outDir == dir {
		return true
	}
	isIgnored := false
	for folder := range r.Upwards(parent) {
		for line := range strings.Lines(r.SmallText(path.Join(folder, ".gitignore"))) {
			if strings.HasPrefix(line, "!") && strings.Contains(line, base) {
				return false
			}
			pattern := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(line), "**/"), "/")
			isIgnored = isIgnored || pattern == base || path.Join(folder, pattern) == dir
		}
	}
	return isIgnored
}

// FileOrItsSource resolves a path in a package, and prefers the source of build output.
func (r *Resolver) FileOrItsSource(p *Package, name string) string {
	name = path.Clean(name)
	candidates := []string{name}
	if first, rest, ok := strings.Cut(name, "/"); ok && slices.Contains(outputFolders, first) {
		rest = strings.TrimPrefix(strings.TrimPrefix(rest, "esm/"), "cjs/")
		if r.Entry(path.Join(p.Dir, first)) == nil || r.IsGenerated(path.Join(p.Dir, first)) {
			candidates = []string{path.Join("src", rest), rest}
		}
	}
	for _, candidate := range candidates {
		if file := r.FileAt(path.Join(p.Dir, candidate)); file != "" {
			return file
		}
	}
	return ""
}

// LedTo returns the file at a path from dir, or the source that it is built from.
func (r *Resolver) LedTo(p *Package, dir, name string) string {
	const longestPath = 1024
	whole := path.Join(dir, name)
	if len(name) > longestPath || !fs.ValidPath(whole) || r.isInstalled(p, whole) || r.IsGenerated(whole) {
		return ""
	}
	if dir == p.Dir {
		if file := r.FileOrItsSource(p, name); file != "" {
			return file
		}
	}
	return r.FileAt(whole)
}
