package lockfile

import (
	"github.com/fscan-dev/fscan/internal/account"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// Format names a kind of lockfile.
type Format string

// The formats that can be read.
const (
	NPM   Format = "npm"
	PNPM  Format = "pnpm"
	Yarn  Format = "yarn"
	Berry Format = "yarn-berry"
	Yarn6 Format = "yarn-6"
	Bun   Format = "bun"
	Deno  Format = "deno"
)

// The formats of the inventories that no package manager locks.
const (
	Installed  Format = "installed"
	CycloneDX  Format = "cyclonedx"
	SPDX       Format = "spdx"
	OnePackage Format = "package"
)

// Source says how a package was requested, whatever host serves it.
type Source string

// Only Registry packages have a name and version that advisories describe.
const (
	Registry  Source = "registry"
	Git       Source = "git"
	Tarball   Source = "tarball"
	File      Source = "file"
	Workspace Source = "workspace"
	JSR       Source = "jsr"
	// Bundle is a package inside another's archive, whose version the lockfile does not give.
	Bundle Source = "bundled"
	// Other is a component of an SBOM that is not an npm package.
	Other Source = "other"
)

// Scope says whether a package ships with the project.
type Scope string

const (
	// Prod means that some production path reaches the package.
	Prod Scope = "prod"
	// Dev means that no production path does.
	Dev Scope = "dev"
	// Unknown means that the files cannot tell.
	Unknown Scope = "unknown"
)

// Kind is the section of a manifest that declares a dependency.
type Kind uint8

// Undeclared marks an edge from a root whose section the files do not give.
const (
	Regular Kind = iota
	Development
	Optional
	Peer
	Undeclared
)

// Graph is everything one lockfile locks.
type Graph struct {
	// Path is the lockfile's name in the file system it was read from.
	Path   string
	Format Format
	// Version is the format version as the file states it, such as "3" or "9.0".
	Version string
	// Packages has one element for each entry, so a name and version can repeat.
	Packages []Package
	// Roots indexes Packages: the project itself, then its workspaces.
	Roots []int
	// Account says what became of each entry of the file. One that is Checked is among Packages.
	Account account.Ledger
	// Gaps are signs that the lockfile does not tell the whole story.
	Gaps []Gap
	// MinorGaps, which only ReadStrictly looks for, are requests that an install
	// would resolve anew, of kinds that lockfiles in daily use have too.
	MinorGaps []Gap
	// Doubts, which only ReadStrictly looks for, are the parts that fscan cannot vouch for.
	Doubts []Doubt
	// Pins holds the exact versions that the project asks for and the lockfile lacks, which
	// the next install would fetch. There is a graph for each file that has some.
	Pins []*Graph
	// Product is the package URL of the project, if the file is an SBOM that fscan wrote.
	Product string
	// Rush is set for a lockfile that Rush maintains, where pnpm is never run directly.
	Rush bool
	// RecordsInstallScripts is set if this version of the format says which packages have one.
	RecordsInstallScripts bool
}

// Package is one entry of a lockfile, or one root.
type Package struct {
	// Name is the real name, never an alias. A root with no name has its Dir.
	Name string
	// Version is as written, without peer or patch suffixes. It is empty where a
	// file gives only an address, which may hold a credential.
	Version string
	Source  Source
	Scope   Scope
	// Line is where the entry starts, counted from 1; 0 for a root or folder that
	// only a manifest names.
	Line int
	// Dir is a root's folder, relative to the lockfile's; "." for the project.
	// A folder dependency has one too, if the lockfile locks what that folder needs.
	Dir string
	// Integrity is the entry's Subresource Integrity hash, if it has one.
	Integrity string
	// Hashes lists all that the entry records, the strongest first. A package
	// manager checks the strongest algorithm only, and takes any digest of it.
	Hashes   []Hash
	Download Download
	// License is what the entry states, in its own words. Only npm's lockfiles do.
	License string
	// NamedRegistry is the "work" of a package that pnpm locks as "work:1.0.0".
	NamedRegistry string
	// InstallScript is set if installing runs the package's own code; see Graph.RecordsInstallScripts.
	InstallScript bool
	// Bundled is set for a copy that ships inside another package's archive.
	Bundled bool
	// UnlinkedPeers names the peers that have no edge, as Yarn Berry does not record what provides them.
	UnlinkedPeers []string
	Dependencies  []Dependency
}

// Dependency is an edge of the graph.
type Dependency struct {
	// Name is the name as declared, which is the alias where there is one.
	Name string
	// Spec is the request as declared, such as "^1.2.0" or "npm:other@1".
	// It is empty where the format does not record it. An address is for display:
	// it lacks the user, the query and a download's folders, which may hold a token.
	Spec string
	Kind Kind
	// Extension is set for an edge that only the project's packageExtensions
	// add. It is that rule's key, such as "name@*".
	Extension string
	// To indexes Graph.Packages.
	To int
}

// Declared lists what a package.json asks for, each name once, as edges that lead nowhere yet.
func Declared(m *project.Manifest) []Dependency {
	var edges []Dependency
	for _, d := range declarations(m.Document) {
		edges = append(edges, d.edge(none))
	}
	return edges
}

// Gap is a declared dependency that the lockfile has no entry for, or a manifest
// that could not be compared with it.
type Gap struct {
	// Path and Line locate the declaration: in the lockfile, or in a manifest.
	Path string
	Line int
	// Stale is set when a manifest declares it, so the lockfile is out of date.
	// Otherwise a locked package needs it, and the lockfile is damaged.
	Stale   bool
	Message string
	// Answered is set on a Stale gap if an install would mend the lockfile and fetch nothing new.
	Answered bool
	// Workspace, Name and Spec say who asks for what. They stay the same from one
	// commit to the next, while lines move. Workspace is a root's Dir, or empty.
	Workspace, Name, Spec string
}
