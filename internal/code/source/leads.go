package source

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The walk leaves out tools' folders, build output and files with other extensions. What the
// manifest, a command or other source leads to is source all the same, and is found here.

// Leads returns the files that the package's manifest and commands name.
func (p *Package) Leads() []*File { return p.leads }

func (t *Tree) followManifest(p *Package) {
	m := p.manifest
	entries := slices.Concat([]string{m.Main, m.Module, m.Source}, targetsOf(m.Exports), targetsOf(m.Bin), targetsOf(m.Browser))
	for _, entry := range entries {
		if entry == "" {
			continue
		}
		if folder, _, isPattern := strings.Cut(entry, "*"); isPattern {
			t.wantFolder(path.Join(p.Dir, folder))
		} else if file := t.ledTo(p, p.Dir, entry); file != nil {
			file.isEntry = true
			p.addLead(file)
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
			c.Owner.addLead(t.ledTo(c.Owner, dir, word))
		}
		if previous == "cd" {
			dirs = []string{c.Owner.Dir, path.Join(dirs[len(dirs)-1], word)}
		}
		previous = word
	}
}

func (t *Tree) withoutOuterFolders(p *Package, name string) string {
	parts := strings.Split(name, "/")
	first := slices.IndexFunc(parts, func(part string) bool { return part != "" && t.entry(path.Join(p.Dir, part)) != nil })
	return path.Join(parts[max(first, 0):]...)
}

func (p *Package) addLead(file *File) {
	if file != nil && !file.IsJSON() {
		p.leads = appendOnce(p.leads, file)
	}
}

// ledTo returns the file at a path from dir, or the source that it is built from.
func (t *Tree) ledTo(p *Package, dir, name string) *File {
	const longestPath = 1024
	whole := path.Join(dir, name)
	if len(name) > longestPath || !fs.ValidPath(whole) || t.isInstalled(p, whole) || t.isGenerated(whole) {
		return nil
	}
	if dir == p.Dir {
		if file := t.fileOrItsSource(p, name); file != nil {
			return file
		}
	}
	return t.FileAt(whole)
}

// wantFolder has Read walk a folder, unless it is installed or built from source that is read anyway.
func (t *Tree) wantFolder(dir string) {
	entry := t.entry(dir)
	if entry == nil || !entry.IsDir() || slices.Contains(strings.Split(dir, "/"), "node_modules") {
		return
	}
	for folder := range t.upwards(dir) {
		if t.isGenerated(folder) {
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
	for _, folder := range sortedKeys(t.skipped) {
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
func (t *Tree) followPath(from *File, parents map[*Package][]string, name string) {
	for _, parent := range parents[from.Owner] {
		from.Owner.addLead(t.ledTo(from.Owner, parent, name))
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
		t.skipped[base] = map[*Package][]string{}
	}
	owner := t.Owner(parent)
	t.skipped[base][owner] = append(t.skipped[base][owner], parent)
}

// isInstalled reports whether a path lies in a package that a package manager put there.
// Projects also keep modules of their own in a node_modules, to import them by a short name.
func (t *Tree) isInstalled(from *Package, name string) bool {
	i := strings.LastIndex("/"+name, "/node_modules/")
	if i < 0 {
		return false
	}
	dir := path.Clean(name[:i])
	module, _ := splitSpecifier(name[i+len("node_modules/"):])
	if strings.HasPrefix(module, ".") || declaredFor(from, module) || t.Locked[module] {
		return true
	}
	// Without a lockfile, only its place and its manifest tell.
	return t.Locked == nil && t.hasManifest(dir) && t.hasManifest(path.Join(dir, "node_modules", module))
}

// ownModule returns the project's own file that Node finds for a bare specifier in a node_modules, or nil.
func (t *Tree) ownModule(from *File, specifier string) *File {
	for dir := range t.upwards(path.Dir(from.Path)) {
		if t.entry(path.Join(dir, "node_modules")) == nil {
			continue
		}
		name := path.Join(dir, "node_modules", specifier)
		if t.isInstalled(from.Owner, name) {
			return nil
		}
		if file := t.fileOrPackageAt(name); file != nil {
			return file
		}
	}
	return nil
}

var (
	javaScriptRunner = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`node|\b(?:bun|deno|tsx|zx|npx)\b`) })
	moduleSyntax     = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)\brequire\s*\(|\bmodule\.exports\b|\bimport\(|^\s*import\s*["']|` +
			`^\s*(?:import|export|\}).*\bfrom\s*["']|^export (?:default|const|function|class|async) `)
	})
)

// isScript reports whether a file whose name does not say so holds JavaScript. Node runs a file of any name.
func (t *Tree) isScript(name string) bool {
	isScript, ok := t.scripts[name]
	if !ok {
		start := t.startOf(name)
		if firstLine, _, _ := bytes.Cut(start, []byte("\n")); bytes.HasPrefix(start, []byte("#!")) {
			isScript = javaScriptRunner().Match(firstLine)
		} else {
			isScript = !bytes.Contains(start, []byte{0}) && moduleSyntax().Match(start)
		}
		t.scripts[name] = isScript
	}
	return isScript
}

func (t *Tree) isShellScript(name string) bool {
	firstLine, _, _ := bytes.Cut(t.startOf(name), []byte("\n"))
	return bytes.HasPrefix(firstLine, []byte("#!")) && bytes.Contains(firstLine, []byte("sh"))
}

// startOf returns enough of a file to tell its language.
func (t *Tree) startOf(name string) []byte {
	const enough = 32 << 10
	if info, err := fs.Stat(t.fsys, name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := t.fsys.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, enough))
	return bytes.TrimPrefix(start, []byte("\ufeff"))
}
