package source

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/code/resolve"
)

// The walk leaves out tools' folders, build output and files with other extensions. What the
// manifest, a command or other source leads to is source all the same, and is found here.

// Leads returns the files that a package's manifest, commands and source name.
func (t *Tree) Leads(p *resolve.Package) []*File { return t.leads[p] }

// follow adds the file at a path from dir, if there is one, to the leads of p.
func (t *Tree) follow(p *resolve.Package, dir, name string) *File {
	file := t.add(t.Resolver.LedTo(p, dir, name))
	if file != nil && !file.IsJSON() {
		t.leads[p] = appendOnce(t.leads[p], file)
	}
	return file
}

func (t *Tree) followManifest(p *resolve.Package) {
	for _, entry := range p.Entries() {
		if entry == "" {
			continue
		}
		if folder, _, isPattern := strings.Cut(entry, "*"); isPattern {
			t.wantFolder(path.Join(p.Dir, folder))
		} else if file := t.follow(p, p.Dir, entry); file != nil {
			file.isEntry = true
		}
	}
}

func (t *Tree) followCommand(c Command) {
	dirs := slices.Compact([]string{c.Owner.Dir, path.Dir(c.Path)})
	previous := ""
	for _, word := range c.Words() {
		// A container or a variable puts other folders before the project's.
		if strings.HasPrefix(word, "/") || strings.HasPrefix(word, "$") {
			word = t.withoutOuterFolders(c.Owner, word)
		}
		for _, dir := range dirs {
			t.follow(c.Owner, dir, word)
		}
		if previous == "cd" {
			dirs = []string{c.Owner.Dir, path.Join(dirs[len(dirs)-1], word)}
		}
		previous = word
	}
}

func (t *Tree) withoutOuterFolders(p *resolve.Package, name string) string {
	parts := strings.Split(name, "/")
	first := slices.IndexFunc(parts, func(part string) bool { return part != "" && t.Resolver.Entry(path.Join(p.Dir, part)) != nil })
	return path.Join(parts[max(first, 0):]...)
}

// wantFolder has Read walk a folder, unless it is installed or built from source that is read anyway.
func (t *Tree) wantFolder(dir string) {
	entry := t.Resolver.Entry(dir)
	if entry == nil || !entry.IsDir() || slices.Contains(strings.Split(dir, "/"), "node_modules") {
		return
	}
	for folder := range t.Resolver.Upwards(dir) {
		if t.Resolver.IsGenerated(folder) {
			return
		}
	}
	t.wanted = append(t.wanted, dir)
}

func (t *Tree) walkWanted(ctx context.Context, roots []string, walked map[string]bool) {
	for ; len(t.wanted) > 0; t.wanted = t.wanted[1:] {
		t.walk(ctx, t.wanted[0], roots, walked)
	}
}

var quotedPath = sync.OnceValue(func() *regexp.Regexp {
	const part = `[\w@./-]+`
	return regexp.MustCompile(`^` + part + `(?:['"]\s*[,+]\s*['"]` + part + `)*`)
})

// followPaths finds the paths into skipped folders that a file spells, as for a worker or in path.join(__dirname, ".cache", "a.js").
func (t *Tree) followPaths(file *File) {
	const longestText = 300
	seen := map[string]bool{}
	for _, folder := range slices.Sorted(maps.Keys(t.skipped)) {
		for at := range WordsIn(file.Text, folder) {
			if at == 0 || !strings.ContainsRune("'\"`/", rune(file.Text[at-1])) {
				continue
			}
			spelled := string(quotedPath().Find(file.Text[at:min(at+longestText, len(file.Text))]))
			if seen[spelled] {
				continue
			}
			seen[spelled] = true
			if t.references++; t.references > MaxReferences {
				file.refuse(tooManyReferences)
				return
			}
			parts := strings.FieldsFunc(spelled, func(r rune) bool { return strings.ContainsRune("'\",+ \t\r\n", r) })
			t.followPath(file, t.skipped[folder], path.Join(parts...))
		}
	}
}

// followPath tries name in those of parents that are in the file's package, since what stands before it is not worked out.
func (t *Tree) followPath(from *File, parents map[*resolve.Package][]string, name string) {
	for _, parent := range parents[from.Owner] {
		t.follow(from.Owner, parent, name)
		if from.loadsFolders {
			t.wantFolder(path.Join(parent, name))
		}
	}
}

// skip notes a folder that the walk leaves out.
func (t *Tree) skip(dir string) {
	base, parent := path.Base(dir), path.Dir(dir)
	if base == ".git" {
		return
	}
	if t.skipped[base] == nil {
		t.skipped[base] = map[*resolve.Package][]string{}
	}
	owner := t.Resolver.Owner(parent)
	t.skipped[base][owner] = append(t.skipped[base][owner], parent)
}
