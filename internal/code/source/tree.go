// Package source finds a project's source files, searches their text, and links
// their imports. It parses no JavaScript: its searches say which files are worth that.
package source

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/files/textfile"
)

// Limits on what is read. A file past one has a Problem and no Text.
const (
	MaxSearchedSize = 16 << 20
	MaxTotalSize    = 192 << 20
	// MaxReferences bounds the imports, paths and words of commands that are resolved, and maxImports those of one file.
	MaxReferences = 500_000
	maxImports    = 20_000
)

var tooMuchSource = fmt.Sprintf("is past the limit of %d MB of source", MaxTotalSize>>20)

var tooManyReferences = fmt.Sprintf("is past the limit of %d imports in a file, or %d imports and words of commands in all",
	maxImports, MaxReferences)

// File is one source or JSON file.
type File struct {
	// Path is its name in the file system.
	Path string
	Text []byte
	// Problem says why there is no Text, to follow the file's name in a sentence.
	Problem string
	// SearchedOnly says why a file that has Text is only searched, and never parsed: it is minified, or in another language.
	SearchedOnly string
	// Owner is the nearest package.json at or above the file.
	Owner *resolve.Package
	// Test is set when the name marks a test, and only tests import the file.
	Test    bool
	Imports []Import
	// LoadsByName is set when the file may import something whose name it computes.
	LoadsByName bool

	importers []*File
	// isEntry is set when a manifest gives the file as a main file, a command or an export.
	isEntry bool
	// injects is nil until InjectsNames is asked.
	injects *bool
	// loadsFolders is set when it may load every file of a folder that it names.
	loadsFolders bool
	// guessedAt is set when an import that could not be resolved may mean this file.
	guessedAt bool
	// isInstalled is set in a package that the app loads, and isImportedByOthers where that starts.
	isInstalled, isImportedByOthers bool
}

func (f *File) refuse(problem string) {
	f.Problem = problem
	f.Text = nil
	f.Imports = nil
	f.SearchedOnly = ""
	f.LoadsByName = false
}

// Extension returns that of the file's name, in lower case.
func (f *File) Extension() string { return strings.ToLower(path.Ext(f.Path)) }

// PathInPackage returns the file's path from its owner's folder.
func (f *File) PathInPackage() string { return strings.TrimPrefix(f.Path, f.Owner.Dir+"/") }

// InjectsNames reports whether the file sets up a bundler to import names for other files.
func (f *File) InjectsNames() bool {
	if f.injects == nil {
		signs := []string{"ProvidePlugin", "auto-import", "AutoImport", "autoImport", "unimport", "plugin-inject"}
		injects := strings.Contains(f.Path, "nuxt.config.") ||
			slices.ContainsFunc(signs, func(sign string) bool { return bytes.Contains(f.Text, []byte(sign)) })
		f.injects = &injects
	}
	return *f.injects
}

// Importers returns the files whose text seems to import f.
func (f *File) Importers() []*File { return f.importers }

// Tree is the source of one project. It is not safe for concurrent use.
type Tree struct {
	// Files holds the source under the folders that were opened, and all that it imports.
	Files []*File
	// Loaders are those with LoadsByName.
	Loaders []*File
	// Commands are the lines that may start a program or set its environment.
	Commands []Command
	Resolver *resolve.Resolver
	// AlsoHoldsCommands, if set before Read, accepts further files whose lines are Commands.
	AlsoHoldsCommands func(name string) bool

	// follows is set by ReadLoaded.
	follows   func(name string) bool
	fsys      fs.FS
	byPath    map[string]*File
	byStem    map[string][]*File
	byPackage map[string][]*File
	mentions  map[string][]*File
	searches  map[string][]*File
	leads     map[*resolve.Package][]*File
	// programs holds the names of the scripts that run each of a package's files.
	programs  map[*resolve.Package]map[*File][]string
	published map[*resolve.Package]map[*File]bool
	// unsearchable holds the files whose text does not tell what they import.
	unsearchable []*File
	// skipped holds the parents of the folders that the walk left out, by the folder's name and its owner.
	skipped map[string]map[*resolve.Package][]string
	// wanted are the folders that are still to be walked.
	wanted     []string
	references int
	// isRead is set once Files is complete. A file that is found later is read by Load.
	isRead bool
	size   int64
}

// New returns a tree that has read nothing yet.
func New(fsys fs.FS) *Tree {
	t := &Tree{
		Resolver: resolve.New(fsys), fsys: fsys,
		byPath: map[string]*File{}, byStem: map[string][]*File{}, byPackage: map[string][]*File{},
		mentions: map[string][]*File{}, searches: map[string][]*File{}, skipped: map[string]map[*resolve.Package][]string{},
		leads: map[*resolve.Package][]*File{}, programs: map[*resolve.Package]map[*File][]string{}, published: map[*resolve.Package]map[*File]bool{},
	}
	t.Resolver.IsKnown = func(name string) bool { return t.byPath[name] != nil }
	return t
}

// Read reads the source under dirs, and what it imports from elsewhere.
func (t *Tree) Read(ctx context.Context, dirs []string) error {
	walked := map[string]bool{}
	t.wanted = slices.Clone(dirs)
	t.walkWanted(ctx, dirs, walked)
	// Resolving the imports of one batch can add files outside dirs, which come in a later one.
	for done := 0; done < len(t.Files); {
		batch := t.admitBatch(t.Files[done:])
		done += len(batch)
		if err := readAll(ctx, t.fsys, batch); err != nil {
			return err
		}
		for _, file := range batch {
			t.link(file)
		}
		t.walkWanted(ctx, dirs, walked)
	}
	t.isRead = true
	slices.SortFunc(t.Files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	t.markTests()
	return ctx.Err()
}

// add returns the file of that name, which is then part of the tree. For the empty name it returns nil.
func (t *Tree) add(name string) *File {
	file := t.byPath[name]
	if file != nil || name == "" {
		return file
	}
	file = &File{Path: name, Owner: t.Resolver.Owner(path.Dir(name))}
	t.byPath[name] = file
	t.addUnreadSettings(file.Owner)
	if !file.IsJSON() && !t.isRead {
		t.Files = append(t.Files, file)
		t.byStem[stem(name)] = append(t.byStem[stem(name)], file)
	}
	return file
}

// IsJSON reports whether the file is data. Such a file is not in Tree.Files: Load reads it.
func (f *File) IsJSON() bool { return path.Ext(f.Path) == ".json" }

// Load reads a file that Read has not.
func (t *Tree) Load(file *File) {
	if file.Text == nil && file.Problem == "" && t.admit(file) {
		readFile(t.fsys, file)
	}
}

// admitBatch returns as many of files as are read at once, which bounds the imports that are not yet counted.
func (t *Tree) admitBatch(files []*File) []*File {
	const batchSize = 4 << 20
	start := t.size
	for i, file := range files {
		if file.Problem == "" && t.admit(file) && t.size-start > batchSize {
			return files[:i+1]
		}
	}
	return files
}

func readAll(ctx context.Context, fsys fs.FS, files []*File) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for chunk := range slices.Chunk(files, 32) {
		group.Go(func() error {
			for _, file := range chunk {
				if file.Problem == "" && ctx.Err() == nil {
					readFile(fsys, file)
					file.search()
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

func (f *File) search() {
	f.Imports, f.LoadsByName = findImports(f.Text)
	if f.SearchedOnly = whySearchedOnly(f); f.SearchedOnly != "" {
		f.LoadsByName = false
	}
	f.loadsFolders = f.LoadsByName || bytes.Contains(f.Text, []byte("autoload"))
}

// admit counts a file against the limits, and reports whether it may be read.
func (t *Tree) admit(file *File) bool {
	info, err := fs.Stat(t.fsys, file.Path)
	switch {
	case err != nil:
		file.Problem = unreadable(err)
	case info.Size() > MaxSearchedSize:
		file.Problem = fmt.Sprintf("is larger than %d MB", MaxSearchedSize>>20)
	case t.references > MaxReferences && !t.isRead:
		file.Problem = tooManyReferences
	case t.size+info.Size() > MaxTotalSize:
		file.Problem = tooMuchSource
	default:
		t.size += info.Size()
	}
	return file.Problem == ""
}

func readFile(fsys fs.FS, file *File) {
	text, err := textfile.Read(fsys, file.Path)
	if err != nil {
		file.Problem = unreadable(err)
		return
	}
	file.Text = spellOut(text)
}

func unreadable(err error) string { return fmt.Sprintf("cannot be read (%v)", textfile.Cause(err)) }

func (t *Tree) link(file *File) {
	t.references += len(file.Imports)
	if len(file.Imports) > maxImports || t.references > MaxReferences {
		file.refuse(tooManyReferences)
	}
	if t.follows == nil {
		t.followPaths(file)
	}
	if file.LoadsByName {
		t.Loaders = append(t.Loaders, file)
	}
	if file.LoadsByName || file.Problem != "" {
		t.unsearchable = append(t.unsearchable, file)
	}
	for i := range file.Imports {
		imported := &file.Imports[i]
		imported.Target = t.Resolve(file, imported.Specifier)
		if target := imported.Target.File; target != nil && target != file {
			target.importers = appendOnce(target.importers, file)
		}
		if name := imported.Target.Package; name != "" {
			t.byPackage[name] = appendOnce(t.byPackage[name], file)
		}
	}
}

func appendOnce(files []*File, file *File) []*File {
	if len(files) > 0 && files[len(files)-1] == file {
		return files
	}
	return append(files, file)
}

// markTests trusts a name only until ordinary source imports the file.
func (t *Tree) markTests() {
	var ordinary []*File
	for _, file := range t.Files {
		if file.Test = namedAsTest(file) && !t.isStarted(file); !file.Test {
			ordinary = append(ordinary, file)
		}
	}
	for len(ordinary) > 0 {
		file := ordinary[0]
		ordinary = ordinary[1:]
		for _, imported := range file.Imports {
			if target := imported.Target.File; target != nil && target.Test {
				target.Test = false
				ordinary = append(ordinary, target)
			}
		}
	}
}

func namedAsTest(file *File) bool {
	parts := strings.Split(file.PathInPackage(), "/")
	folders, words := parts[:len(parts)-1], strings.Split(parts[len(parts)-1], ".")
	if len(words) > 2 && slices.Contains([]string{"test", "spec", "e2e-spec", "e2e", "cy"}, words[len(words)-2]) {
		return true
	}
	// Deeper down, a folder called "test" may be a route.
	if len(folders) > 0 && slices.Contains([]string{"test", "tests", "spec", "e2e", "cypress"}, folders[0]) {
		return true
	}
	return slices.Contains(folders, "__tests__") || slices.Contains(folders, "__mocks__")
}

// OpenToOthers reports whether code that is not in the tree may import the file.
func (t *Tree) OpenToOthers(file *File) bool {
	if file.guessedAt || file.isImportedByOthers || t.isPublished(file) {
		return true
	}
	importedByApp := slices.ContainsFunc(file.importers, func(importer *File) bool { return !importer.Test || file.Test })
	return !importedByApp && !t.isRun(file)
}

// isPublished reports whether the file is an entry point of a library.
func (t *Tree) isPublished(file *File) bool {
	p := file.Owner
	if t.published[p] == nil {
		t.published[p] = map[*File]bool{}
		for _, entry := range p.Published() {
			if entry != "" {
				t.published[p][t.add(t.Resolver.FileOrItsSource(p, entry))] = true
			}
		}
	}
	return t.published[p][file]
}

// stem is a file's name without folder and extension; an index file has its folder's.
func stem(name string) string {
	base := path.Base(resolve.TrimExtension(name))
	if base == "index" {
		return path.Base(path.Dir(name))
	}
	return base
}
