// Package loads follows imports through node_modules, and says which installed packages a program can load.
// It searches text and keeps none of it. It may find too much; what it cannot follow is a Doubt.
package loads

import (
	"slices"
)

// Place is a line of a file, by its name in the file system. Line is 0 where the file as a whole is meant.
type Place struct {
	Path string
	Line int
}

// Request is something that the project asks of its install.
type Request struct {
	// From is where it asks. Packages are looked for from that file's folder upwards.
	From Place
	// Specifier is what it imports, such as "lodash/fp". With Command it is the package that has the command, and may be empty.
	Specifier string
	// Command is the name of a command that it runs. If the package has none of that name, all its commands count.
	Command string
	// IsUnsure is set if the project only may ask for it.
	IsUnsure bool
}

// Program is where following starts.
type Program struct {
	Requests []Request
	// Named are the project's strings and settings that may name a package. They count once a package loads by name.
	Named []Request
	// IsBundled is set if a bundler may resolve the imports in Node's place.
	IsBundled bool
}

// How says what ties a file to what it loads.
type How int

const (
	// Imported is an import or a require of a fixed name.
	Imported How = iota
	// Run is a command.
	Run
	// Named is a string that has the package's name, and may be handed to something that loads it.
	Named
	// Computed is a line that loads or starts something whose name the text does not show.
	Computed
)

// Edge leads from a line to a file that it loads.
type Edge struct {
	From Place
	// Importer is the package that holds From. It is nil for a Request.
	Importer *Package
	// Specifier is the name as it is written, or for a Computed edge the package's.
	Specifier string
	How       How
	// To is the file's real name. It is empty if the package has no file to load.
	To string
	// Sure is set if fixed imports and commands alone lead here from a Request, in whatever branch or function they stand.
	Sure bool

	// before is the edge that led to From.
	before *Edge
}

// Way returns the edges from a Request up to this one.
func (e *Edge) Way() []*Edge {
	var way []*Edge
	for ; e != nil; e = e.before {
		way = append(way, e)
	}
	slices.Reverse(way)
	return way
}

// Package is an installed folder that is loaded, or may be.
type Package struct {
	// Dir is its real name, with links followed. A workspace that is reached through its link is a Package too.
	Dir string
	// Name and Version are those of its manifest.
	Name, Version string
	// Entry is the edge that first led into it: a sure one, if there is any.
	Entry *Edge
	// Importers are all the edges that lead into it from outside.
	Importers []*Edge
	// Files has the edge that led to each of its files that is loaded, or may be.
	Files map[string]*Edge

	// needs says of each dependency and peer whether an install must have it.
	needs map[string]bool
	// opened is how much of the unknown has been allowed for.
	opened reach
}

// Sure reports whether fixed imports and commands alone lead to the package.
func (p *Package) Sure() bool { return p.Entry.Sure }

// Needs reports whether the package has a dependency or a peer by that name, even an optional one.
func (p *Package) Needs(name string) bool {
	_, isDeclared := p.needs[name]
	return isDeclared
}

// DoubtKind says why something was not followed.
type DoubtKind int

const (
	// Absent is a package that is not installed, or whose link cannot be followed. Nothing is known of what it would load.
	Absent DoubtKind = iota
	// Unreadable is a package with a file or a manifest that cannot be had. All that it declares counts as may-load.
	Unreadable
	// Computes is a package that loads by name. All that it could load counts as may-load.
	Computes
)

// Doubt is a place where following ended, or went on by guessing.
type Doubt struct {
	Kind DoubtKind
	// Name is the package in doubt. An absent one has the name by which it was asked for.
	Name string
	// Package holds At. It is nil if a Request asks for an absent package.
	Package *Package
	At      Place
	// Reason follows the package's name in a sentence.
	Reason string
}

// Result is what a Program can load. Its order depends only on the files.
type Result struct {
	// Packages are in the order in which they were reached, the sure ones first.
	Packages []*Package
	Doubts   []Doubt
	// Missing are absent packages that an install may rightly lack: optional ones, and those that nobody declares.
	// Another platform's install may have them.
	Missing []Doubt

	byDir map[string]*Package
}

// At returns the package in a real folder, or nil if it is not loaded.
func (r *Result) At(dir string) *Package { return r.byDir[dir] }

// Copies returns the loaded packages of that name and version.
func (r *Result) Copies(name, version string) []*Package {
	return slices.DeleteFunc(slices.Clone(r.Packages), func(p *Package) bool { return p.Name != name || p.Version != version })
}
