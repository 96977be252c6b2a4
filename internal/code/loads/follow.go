package loads

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// maxFiles bounds the files that are read. A package with one past it is Unreadable.
const maxFiles = 200_000

// certainty says how a file was reached.
type certainty int

const (
	sure certainty = iota
	possible
	// guessed is a file that counts only because its package may load any of its own.
	guessed
)

type file struct {
	name      string
	owner     *Package
	via       *Edge
	certainty certainty
	// contents is nil until the file is read.
	contents *contents
	err      error
}

type follower struct {
	fsys     fs.FS
	resolver *resolve.Resolver
	program  Program
	result   *Result
	files    map[string]*file
	// waiting holds the files to follow, by their certainty.
	waiting [guessed + 1][]*file
	// later holds the steps that are not sure, until all that is sure is known.
	later        []func()
	filesRead    int
	followsNamed bool
	seenEdges    map[edgeKey]bool
	seenDoubts   map[doubtKey]bool
}

type edgeKey struct {
	from Place
	into *Package
	to   string
}

type doubtKey struct {
	list   *[]Doubt
	kind   DoubtKind
	name   string
	folder string
}

// Follow finds what program can load from the install in fsys. Only the end of ctx makes it fail.
func Follow(ctx context.Context, fsys fs.FS, program Program) (*Result, error) {
	f := &follower{
		fsys: fsys, resolver: resolve.New(fsys), program: program, result: &Result{byDir: map[string]*Package{}},
		files: map[string]*file{}, seenEdges: map[edgeKey]bool{}, seenDoubts: map[doubtKey]bool{},
	}
	for _, request := range program.Requests {
		f.request(request)
	}
	for ctx.Err() == nil {
		next := slices.IndexFunc(f.waiting[:], func(files []*file) bool { return len(files) > 0 })
		switch {
		case next != int(sure) && len(f.later) > 0:
			steps := f.later
			f.later = nil
			for _, step := range steps {
				step()
			}
		case next >= 0:
			batch := f.waiting[next]
			f.waiting[next] = nil
			f.followAll(ctx, batch)
		default:
			return f.result, nil
		}
	}
	return nil, ctx.Err()
}

func (f *follower) request(request Request) {
	edge := Edge{From: request.From, Specifier: request.Specifier, Sure: !request.IsUnsure}
	if request.Command != "" {
		f.run(edge, request.Command)
		return
	}
	// A compiler may turn the project's import into a require.
	f.load(edge, resolve.Conditions{})
}

// run follows a command. pnpm's .bin holds shell scripts, so the project's dependencies are asked too.
func (f *follower) run(edge Edge, command string) {
	edge.How = Run
	dir := path.Dir(edge.From.Path)
	if edge.Specifier != "" {
		if folder := f.installed(edge, edge.Specifier); folder != "" {
			files := f.resolver.LoadCommands(folder, command)
			if files == nil {
				files = f.resolver.LoadCommands(folder, "")
			}
			f.enterAll(edge, folder, files)
		}
		return
	}
	edge.Specifier = command
	for p := f.resolver.Owner(dir); p != nil; p = p.Parent {
		for _, name := range sortedKeys(p.Dependencies) {
			if folder, _ := f.resolver.InstalledAt(p.Dir, name); folder != "" {
				if files := f.resolver.LoadCommands(folder, command); files != nil {
					f.enterAll(edge, folder, files)
					return
				}
			}
		}
	}
	if linked, _ := f.resolver.InstalledAt(dir, ".bin/"+command); linked != "" && path.Base(path.Dir(linked)) != ".bin" {
		f.enterAll(edge, f.resolver.FolderOf(linked), []string{linked})
	}
}

// followAll reads files side by side, and then follows them in order.
func (f *follower) followAll(ctx context.Context, batch []*file) {
	var unread []*file
	for _, file := range batch {
		if file.contents != nil {
			continue
		}
		file.contents = &contents{}
		if f.filesRead++; f.filesRead > maxFiles {
			file.err = fmt.Errorf("it is past the limit of %d files", maxFiles)
		} else {
			unread = append(unread, file)
		}
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for chunk := range slices.Chunk(unread, 8) {
		group.Go(func() error {
			for _, file := range chunk {
				if ctx.Err() == nil {
					file.read(f.fsys)
				}
			}
			return nil
		})
	}
	_ = group.Wait() // Each file keeps its own error.
	for _, file := range batch {
		f.follow(file)
	}
}

func (file *file) read(fsys fs.FS) {
	switch path.Ext(file.name) {
	case ".json":
	case ".node":
		file.contents.allow(anyPackage, 0)
	default:
		var text []byte
		text, file.err = textfile.ReadUpTo(fsys, file.name, source.MaxSearchedSize)
		file.contents = search(text, file.owner.needs)
	}
}

func (f *follower) follow(file *file) {
	at := func(line int) Edge {
		return Edge{From: Place{file.name, line}, Importer: file.owner, Sure: file.certainty == sure, before: file.via}
	}
	if file.err != nil {
		f.giveUp(at(0), file.owner, fmt.Sprintf("has a file that cannot be read (%v)", textfile.Cause(file.err)))
	}
	for _, reference := range file.contents.references {
		// A package's tests and build scripts are among its guessed files.
		if file.certainty == guessed && f.isForDevelopment(file.owner, reference.specifier) {
			continue
		}
		edge := at(reference.line)
		edge.Specifier = reference.specifier
		edge.How = reference.how
		edge.Sure = edge.Sure && reference.how == Imported
		f.load(edge, reference.conditions)
	}
	if file.contents.reach > nothing {
		edge := at(file.contents.reachLine)
		f.doubt(Computes, file.owner.Name, edge, "loads or starts something by a name that it computes")
		f.open(edge, file.owner, file.contents.reach)
	}
}

func (f *follower) isForDevelopment(p *Package, specifier string) bool {
	name := resolve.PackageIn(specifier)
	_, isDeclared := p.needs[name]
	return !isDeclared && f.resolver.PackageAt(p.Dir).Document.Get("devDependencies").Get(name).Exists()
}

// load follows the specifier of an edge.
func (f *follower) load(edge Edge, conditions resolve.Conditions) {
	conditions.Bundler = f.program.IsBundled
	unsure := edge
	unsure.Sure = false
	for _, found := range f.resolver.Load(edge.From.Path, edge.Specifier, conditions) {
		for _, name := range found.Files {
			f.enter(edge, f.resolver.FolderOf(name), name)
		}
		for _, name := range found.Others {
			f.enter(unsure, f.resolver.FolderOf(name), name)
		}
		switch {
		case len(found.Files)+len(found.Others) > 0:
		case found.Dir != "":
			f.enterAll(edge, found.Dir, nil)
		case found.Name != "":
			f.absent(edge, found.Name, found.IsOutOfReach)
		case edge.Importer != nil && edge.How == Imported:
			// An install script may have been meant to make it.
			f.open(edge, edge.Importer, anyPackage)
		case edge.Importer == nil && installedName(edge.Specifier) != "":
			f.absent(edge, installedName(edge.Specifier), false)
		}
	}
}

// enterAll enters files of the package in folder. If there are none, any of it may be meant.
func (f *follower) enterAll(edge Edge, folder string, files []string) {
	for _, name := range files {
		f.enter(edge, f.resolver.FolderOf(name), name)
	}
	if len(files) == 0 {
		f.enter(edge, folder, "")
	}
}

// enter records that an edge leads to the file name of the package in folder.
func (f *follower) enter(edge Edge, folder, name string) {
	if edge.Sure {
		f.arrive(&edge, folder, name)
		return
	}
	f.later = append(f.later, func() { f.arrive(&edge, folder, name) })
}

func (f *follower) arrive(edge *Edge, folder, name string) {
	edge.To = name
	p := f.result.byDir[folder]
	if p == nil {
		p = f.addPackage(edge, folder)
	}
	if key := (edgeKey{edge.From, p, name}); p != edge.Importer && !f.seenEdges[key] {
		f.seenEdges[key] = true
		p.Importers = append(p.Importers, edge)
	}
	if name == "" {
		f.open(inManifest(p, edge), p, anyPackage)
		return
	}
	reached := possible
	if edge.Sure {
		reached = sure
	} else if from := f.files[edge.From.Path]; p == edge.Importer && (edge.How == Computed || (from != nil && from.certainty == guessed)) {
		reached = guessed
	}
	known := f.files[name]
	if known == nil {
		known = &file{name: name, owner: p}
		f.files[name] = known
	} else if known.certainty <= reached {
		return
	}
	known.via = edge
	known.certainty = reached
	p.Files[name] = edge
	f.waiting[reached] = append(f.waiting[reached], known)
}

// inManifest starts an edge that no line of the package's code stands for.
func inManifest(p *Package, before *Edge) Edge {
	return Edge{From: Place{Path: path.Join(p.Dir, project.FileName)}, Importer: p, before: before}
}

func (f *follower) addPackage(entry *Edge, folder string) *Package {
	manifest := f.resolver.PackageAt(folder).Document
	p := &Package{
		Dir: folder, Name: manifest.Get("name").Text(), Version: manifest.Get("version").Text(),
		Entry: entry, Files: map[string]*Edge{}, needs: needsOf(manifest),
	}
	f.result.byDir[folder] = p
	f.result.Packages = append(f.result.Packages, p)
	if name := installedName(folder); name != "" && !manifest.Exists() {
		// Without a manifest, what it depends on is as unknown as if it were absent.
		p.Name = name
		f.doubt(Absent, p.Name, *entry, "has no package.json that can be read")
	}
	if f.program.IsBundled {
		for replacement := range manifest.Get("browser").All() {
			edge := inManifest(p, entry)
			edge.How = Named
			if edge.Specifier = replacement.Text(); replacement.IsQuoted() {
				f.load(edge, resolve.Conditions{})
			}
		}
	}
	return p
}

// installedName returns the name of the installed package that a path leads into, or "".
func installedName(name string) string {
	i := strings.LastIndex(name, "node_modules/")
	if i < 0 {
		return ""
	}
	return resolve.PackageIn(name[i+len("node_modules/"):])
}
