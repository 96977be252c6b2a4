package source

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/textfile"
)

// extensions are those of source files, in the order in which an import tries them.
var extensions = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".vue", ".svelte", ".astro"}

// toolFolders hold what package managers and frameworks wrote, never the project's code.
var toolFolders = []string{
	"node_modules", "bower_components", ".git", ".hg", ".yarn", ".pnpm-store", ".next", ".nuxt", ".output", ".svelte-kit", ".astro",
	".angular", ".turbo", ".cache", ".parcel-cache", ".vercel", ".netlify", ".serverless", ".wrangler", ".docusaurus", ".nyc_output", ".venv",
}

// outputFolders are skipped only where the project says that they are generated.
var outputFolders = []string{"dist", "build", "out", "lib", "coverage", "storybook-static"}

func (t *Tree) list(dir string) ([]fs.DirEntry, error) {
	if entries, ok := t.listings[dir]; ok {
		return entries, nil
	}
	entries, err := fs.ReadDir(t.fsys, dir)
	if err == nil {
		t.listings[dir] = entries
	}
	return entries, err
}

// entry returns what a folder's listing says of name, or nil.
func (t *Tree) entry(name string) fs.DirEntry {
	entries, err := t.list(path.Dir(name))
	if err != nil {
		return nil
	}
	i, found := slices.BinarySearchFunc(entries, path.Base(name), func(e fs.DirEntry, base string) int { return strings.Compare(e.Name(), base) })
	if !found {
		return nil
	}
	return entries[i]
}

func (t *Tree) walk(ctx context.Context, dir string, roots []string, walked map[string]bool) {
	if walked[dir] || ctx.Err() != nil {
		return
	}
	walked[dir] = true
	entries, err := t.list(dir)
	if err != nil {
		t.addUnread(dir, unreadable(err))
		return
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case slices.Contains(toolFolders, entry.Name()):
		case entry.IsDir():
			if slices.Contains(roots, name) || !t.isGenerated(name) {
				t.walk(ctx, name, roots, walked)
			}
		case isSource(entry.Name()):
			t.add(name)
		case holdsCommands(entry.Name()):
			t.readCommands(name)
		case entry.Type()&fs.ModeSymlink != 0:
			if t.leavesFor(name, roots) {
				t.addUnread(name, "is a link to a folder outside the project")
			}
		case path.Ext(name) == "" && path.Base(dir) == "bin" && t.isNodeScript(name):
			t.add(name)
		}
	}
}

// addUnread stands a file in for a folder whose source is not known.
func (t *Tree) addUnread(dir, problem string) {
	file := t.add(dir)
	file.Problem, file.Owner = problem, t.Owner(dir)
}

func isSource(name string) bool {
	declarations := strings.HasSuffix(name, ".d.ts") || strings.HasSuffix(name, ".d.mts") || strings.HasSuffix(name, ".d.cts")
	return slices.Contains(extensions, path.Ext(name)) && !declarations && !strings.HasPrefix(name, ".pnp.")
}

func (t *Tree) isNodeScript(name string) bool {
	firstLine, _, _ := strings.Cut(t.smallText(name), "\n")
	return strings.HasPrefix(firstLine, "#!") && strings.Contains(firstLine, "node")
}

// smallText returns the content of a settings file, or "" if it cannot be had.
func (t *Tree) smallText(name string) string {
	if t.entry(name) == nil {
		return ""
	}
	if info, err := fs.Stat(t.fsys, name); err != nil || info.Size() > 1<<20 {
		return ""
	}
	text, _ := textfile.Read(t.fsys, name)
	return string(text)
}

// leavesFor reports whether a link leads to a folder that is under none of roots.
func (t *Tree) leavesFor(link string, roots []string) bool {
	if info, err := fs.Stat(t.fsys, link); err != nil || !info.IsDir() {
		return false
	}
	target, err := fs.ReadLink(t.fsys, link)
	if err != nil || path.IsAbs(target) {
		return true
	}
	target = path.Join(path.Dir(link), target)
	return !fs.ValidPath(target) || !slices.ContainsFunc(roots, func(root string) bool { return Within(target, root) })
}

// Within reports whether name is dir or lies under it.
func Within(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// isGenerated reports whether dir is the build output of a "src" folder beside it.
func (t *Tree) isGenerated(dir string) bool {
	base, parent := path.Base(dir), path.Dir(dir)
	if !slices.Contains(outputFolders, base) || t.Owner(parent).Dir != parent {
		return false
	}
	if base != "coverage" && t.entry(path.Join(parent, "src")) == nil {
		return false
	}
	if t.config(parent).outDir == dir {
		return true
	}
	for folder := range t.upwards(parent) {
		for line := range strings.Lines(t.smallText(path.Join(folder, ".gitignore"))) {
			pattern := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(line), "**/"), "/")
			if pattern == base || path.Join(folder, pattern) == dir {
				return true
			}
		}
	}
	return false
}

// upwards yields dir and the folders above it, as far as the root of its repository.
func (t *Tree) upwards(dir string) func(func(string) bool) {
	return func(yield func(string) bool) {
		for yield(dir) && dir != "." && t.entry(path.Join(dir, ".git")) == nil {
			dir = path.Dir(dir)
		}
	}
}
