// Package matcher finds the packages of a dependency graph that advisories
// affect, and how each got in. It does no I/O.
package matcher

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/reach"
	"github.com/fscan-dev/fscan/lockfile"
)

// Result is one package that advisories affect, or may affect.
type Result struct {
	Package
	// Affected holds the advisories whose ranges contain the package's version.
	Affected []advisories.Advisory
	// Undecided holds those that may contain it, in a range that could not be read.
	Undecided []advisories.Advisory
	// Workspaces names every root that reaches the package, sorted.
	Workspaces []string
	// Via names every direct dependency that leads to the package, sorted. One that
	// a root declares lists itself too.
	Via []string
	// Paths holds up to three of the shortest ways in, production ones first. Each
	// is a root's name, then name@version for every step. The middle of a path of
	// over 100 steps is replaced by "…". A package that nothing needs has none.
	Paths [][]string
}

// Names returns, once each, the names whose advisories Match needs for g.
func Names(g *lockfile.Graph) []string {
	names, seen := make([]string, 0, len(g.Packages)), make(map[string]bool, len(g.Packages))
	for i := range g.Packages {
		for id := range published(&g.Packages[i]) {
			if !seen[id.name] {
				seen[id.name] = true
				names = append(names, id.name)
			}
		}
	}
	return names
}

// Match checks each registry package of g against the advisories that known holds
// under its name, and so too each package that a download address names. Results
// are sorted by name and version.
//
// Names are compared whole and with their case. Versions are compared in plain
// SemVer order, so a prerelease inside an affected interval is affected.
func Match(g *lockfile.Graph, known map[string][]advisories.Advisory) []Result {
	set := newPackageSet(g, len(known))
	for i := range g.Packages {
		for id, byAddress := range published(&g.Packages[i]) {
			if len(known[id.name]) > 0 {
				set.add(i, id, byAddress)
			}
		}
	}
	var results []Result
	for _, p := range set.packages {
		if result, matches := check(p, known[p.Name]); matches {
			results = append(results, result)
		}
	}
	if len(results) == 0 {
		return nil
	}
	slices.SortFunc(results, func(a, b Result) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), semver.Order(a.Version, b.Version))
	})
	addOrigins(g, results)
	return results
}

func check(p Package, known []advisories.Advisory) (result Result, matches bool) {
	if !p.Checkable() {
		return Result{}, false
	}
	for _, a := range known {
		if a.Affects(p.Version) {
			result.Affected = append(result.Affected, a)
		} else if a.Undecided(p.Version) {
			result.Undecided = append(result.Undecided, a)
		}
	}
	// A graph's strings may be slices of the whole file, which a result outlives.
	p.Name, p.Version = strings.Clone(p.Name), strings.Clone(p.Version)
	result.Package = p
	return result, len(result.Affected)+len(result.Undecided) > 0
}

// addOrigins says how each result got in.
func addOrigins(g *lockfile.Graph, results []Result) {
	targets := make([][]int, len(results))
	for i := range results {
		targets[i] = results[i].Entries
	}
	finder, workspaces, via := newPathFinder(g), reach.Workspaces(g, targets), reach.DirectDependencies(g, targets)
	for i := range results {
		r := &results[i]
		r.Paths, r.Workspaces, r.Via = finder.pathsTo(r.Package), workspaces[i], via[i]
	}
}
