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
	// Entries indexes the graph's Packages.
	Entries []int
}

// Checkable reports whether advisories can describe p: it comes from a registry
// and its version is a version.
func (p Package) Checkable() bool {
	_, isVersion := semver.ParseLoose(p.Version)
	return isVersion && p.Source == lockfile.Registry
}

// Packages returns the distinct packages of g, apart from the project itself, in
// the order of their first entries.
func Packages(g *lockfile.Graph) []Package {
	return distinct(g, len(g.Packages), func(entry *lockfile.Package) bool {
		return entry.Source != lockfile.Workspace || entry.Dir != "."
	})
}

// distinct groups the entries that keep accepts by name, version and source.
func distinct(g *lockfile.Graph, expected int, keep func(*lockfile.Package) bool) []Package {
	direct := make([]bool, len(g.Packages))
	for _, root := range g.Roots {
		for _, d := range g.Packages[root].Dependencies {
			direct[d.To] = true
		}
	}
	type key struct {
		name, version string
		source        lockfile.Source
	}
	index := make(map[key]int, expected)
	packages := make([]Package, 0, expected)
	for i := range g.Packages {
		entry := &g.Packages[i]
		if !keep(entry) {
			continue
		}
		k := key{entry.Name, entry.Version, entry.Source}
		at, seen := index[k]
		if !seen {
			at, index[k] = len(packages), len(packages)
			packages = append(packages, Package{Name: k.name, Version: k.version, Source: k.source, Scope: entry.Scope})
		}
		packages[at].add(i, entry, direct[i])
	}
	return packages
}

func (p *Package) add(index int, entry *lockfile.Package, direct bool) {
	p.Entries = append(p.Entries, index)
	p.Direct = p.Direct || direct
	if p.Scope == lockfile.Dev || entry.Scope == lockfile.Prod {
		p.Scope = entry.Scope
	}
	if entry.Line > 0 && (p.Line == 0 || entry.Line < p.Line) {
		p.Line = entry.Line
	}
}
