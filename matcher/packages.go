package matcher

import (
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/lockfile"
)

// Package is one version of one package, however many entries lock it.
type Package struct {
	Name    string
	Version string
	Source  lockfile.Source
	// Scope is Prod if any entry's is, and Dev only if every entry's is.
	Scope lockfile.Scope
	// Line is that of the first entry.
	Line int
	// Direct is set when the project or one of its workspaces declares the package.
	Direct bool
	// ByAddress is set when only a download address gives this name and version: that
	// of a tarball, or of an entry that is labelled as something else.
	ByAddress bool
	// Entries indexes the graph's Packages.
	Entries []int
}

// Checkable reports whether advisories can describe p: it comes from a registry,
// by its name or by its address, and its version is a version.
func (p Package) Checkable() bool {
	_, isVersion := semver.ParseLoose(p.Version)
	return isVersion && (p.Source == lockfile.Registry || p.ByAddress)
}

// Packages returns the distinct packages of g, apart from the project itself, in
// the order of their first entries. A mislabelled entry gives two: what its label
// says, and what its address names.
func Packages(g *lockfile.Graph) []Package {
	set := newPackageSet(g, len(g.Packages))
	for i := range g.Packages {
		if entry := &g.Packages[i]; entry.Source != lockfile.Workspace || entry.Dir != "." {
			for id, byAddress := range identities(entry) {
				set.add(i, id, byAddress)
			}
		}
	}
	return set.packages
}

// packageSet groups the entries of a graph by their identity.
type packageSet struct {
	graph    *lockfile.Graph
	direct   []bool
	index    map[identity]int
	packages []Package
}

func newPackageSet(g *lockfile.Graph, expected int) *packageSet {
	direct := make([]bool, len(g.Packages))
	for _, root := range g.Roots {
		for _, d := range g.Packages[root].Dependencies {
			direct[d.To] = true
		}
	}
	return &packageSet{g, direct, make(map[identity]int, expected), make([]Package, 0, expected)}
}

func (s *packageSet) add(index int, id identity, byAddress bool) {
	entry := &s.graph.Packages[index]
	at, seen := s.index[id]
	if !seen {
		at, s.index[id] = len(s.packages), len(s.packages)
		s.packages = append(s.packages, Package{Name: id.name, Version: id.version, Source: id.source, Scope: entry.Scope, ByAddress: true})
	}
	p := &s.packages[at]
	p.Entries = append(p.Entries, index)
	p.Direct = p.Direct || s.direct[index]
	p.ByAddress = p.ByAddress && byAddress
	if p.Scope == lockfile.Dev || entry.Scope == lockfile.Prod {
		p.Scope = entry.Scope
	}
	if entry.Line > 0 && (p.Line == 0 || entry.Line < p.Line) {
		p.Line = entry.Line
	}
}
