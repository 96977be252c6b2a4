package loads

import (
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/files/doctree"
)

// reach is how much a file may load beyond the names that it shows. Each includes those before it.
type reach int

const (
	nothing reach = iota
	// ownFiles are those of its package.
	ownFiles
	// anyPackage is one that its package declares, or that the project names.
	anyPackage
	// anyCommand is a command of such a package.
	anyCommand
)

// asides are the folders at the top of a package that it does not load by a computed name.
var asides = []string{"test", "tests", "__tests__", "example", "examples", "benchmark", "benchmarks", "docs", "coverage"}

func needsOf(manifest doctree.Node) map[string]bool {
	needs := map[string]bool{}
	for peer := range manifest.Get("peerDependencies").All() {
		needs[peer.Key()] = true
	}
	for peer := range manifest.Get("peerDependenciesMeta").All() {
		needs[peer.Key()] = needs[peer.Key()] && !peer.Get("optional").True()
	}
	for dependency := range manifest.Get("dependencies").All() {
		needs[dependency.Key()] = true
	}
	for dependency := range manifest.Get("optionalDependencies").All() {
		needs[dependency.Key()] = false
	}
	return needs
}

// open lets the line at which edge starts load all that is within a reach of p.
func (f *follower) open(edge Edge, p *Package, wanted reach) {
	had := p.opened
	if wanted <= had {
		return
	}
	p.opened = wanted
	edge.Sure = false
	edge.How = Computed
	if had == nothing {
		edge.Specifier = p.Name
		f.guessFiles(edge, p, p.Dir)
	}
	if wanted == ownFiles {
		return
	}
	for _, name := range sortedKeys(p.needs) {
		edge.Specifier = name
		folder := f.installed(edge, name)
		if folder == "" {
			continue
		}
		files := f.resolver.LoadEntries(folder, resolve.Conditions{Bundler: f.program.IsBundled})
		if wanted == anyCommand {
			files = append(files, f.resolver.LoadCommands(folder, "")...)
		}
		f.enterAll(edge, folder, files)
	}
	f.loadNamed(edge)
}

func (f *follower) guessFiles(edge Edge, p *Package, dir string) {
	entries, err := f.resolver.List(dir)
	if err != nil {
		f.giveUp(edge, p, "has a folder that cannot be read")
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case entry.Name() == "node_modules" || (dir == p.Dir && slices.Contains(asides, entry.Name())):
		case entry.IsDir():
			f.guessFiles(edge, p, name)
		case entry.Type()&fs.ModeSymlink == 0 && resolve.IsSource(name) && !resolve.IsOtherLanguage(name):
			f.enter(edge, p.Dir, name)
		}
	}
}

// loadNamed follows the project's names: once from where they stand, and from each package that may get another copy.
func (f *follower) loadNamed(loader Edge) {
	for _, request := range f.program.Named {
		edge := Edge{From: request.From, Specifier: request.Specifier, How: Named}
		if !f.followsNamed {
			f.load(edge, resolve.Conditions{})
		}
		name := resolve.PackageIn(request.Specifier)
		theirs, _ := f.resolver.InstalledAt(path.Dir(loader.From.Path), name)
		if ours, _ := f.resolver.InstalledAt(path.Dir(request.From.Path), name); theirs != "" && theirs != ours {
			loader.Specifier = request.Specifier
			f.load(loader, resolve.Conditions{})
		}
	}
	f.followsNamed = true
}

// installed returns the folder of the package that edge gets by that name, or notes that it is absent.
func (f *follower) installed(edge Edge, name string) string {
	folder, isThere := f.resolver.InstalledAt(path.Dir(edge.From.Path), name)
	if folder == "" {
		f.absent(edge, name, isThere)
	}
	return folder
}

func (f *follower) absent(edge Edge, name string, isOutOfReach bool) {
	switch {
	case isOutOfReach:
		f.doubt(Absent, name, edge, "is a link that cannot be followed")
	case f.isNeeded(edge, name):
		f.doubt(Absent, name, edge, "is not installed")
	default:
		f.note(&f.result.Missing, Doubt{Absent, name, edge.Importer, edge.From, "is not installed"})
	}
}

func (f *follower) isNeeded(edge Edge, name string) bool {
	if edge.Importer != nil {
		return edge.Importer.needs[name]
	}
	owner := f.resolver.Owner(path.Dir(edge.From.Path))
	if isNeeded, isDeclared := needsOf(owner.Document)[name]; isDeclared {
		return isNeeded
	}
	return edge.How != Named || owner.Sees(name)
}

// giveUp allows for anything that the package could do.
func (f *follower) giveUp(edge Edge, p *Package, reason string) {
	f.doubt(Unreadable, p.Name, edge, reason)
	f.open(edge, p, anyCommand)
}

func (f *follower) doubt(kind DoubtKind, name string, edge Edge, reason string) {
	f.note(&f.result.Doubts, Doubt{kind, name, edge.Importer, edge.From, reason})
}

// note keeps the first doubt of a kind that a package, or a folder of the project, has about a name.
func (f *follower) note(list *[]Doubt, doubt Doubt) {
	key := doubtKey{list, doubt.Kind, doubt.Name, f.resolver.FolderOf(doubt.At.Path)}
	if !f.seenDoubts[key] {
		f.seenDoubts[key] = true
		*list = append(*list, doubt)
	}
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
