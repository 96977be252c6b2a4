// Package matcher finds the packages of a dependency graph that advisories
// affect, and how each got in. It does no I/O.
package matcher

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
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
	// Paths holds up to three of the shortest ways in, production ones first. Each
	// is a root's name, then name@version for every step. The middle of a path of
	// over 100 steps is replaced by "…". A package that nothing needs has none.
	Paths [][]string
}

// Match checks each registry package of g against the advisories that known holds
// under its name. Results are sorted by name and version.
//
// Names are compared whole and with their case. Versions are compared in plain
// SemVer order, so a prerelease inside an affected interval is affected.
func Match(g *lockfile.Graph, known map[string][]advisories.Advisory) []Result {
	var results []Result
	for _, p := range distinct(g, len(known), func(p *lockfile.Package) bool { return len(known[p.Name]) > 0 }) {
		if !p.Checkable() {
			continue
		}
		result := Result{Package: p}
		for _, a := range known[p.Name] {
			if a.Affects(p.Version) {
				result.Affected = append(result.Affected, a)
			} else if a.Undecided(p.Version) {
				result.Undecided = append(result.Undecided, a)
			}
		}
		if len(result.Affected)+len(result.Undecided) > 0 {
			// A graph's strings may be slices of the whole file, which a result outlives.
			result.Name, result.Version = strings.Clone(p.Name), strings.Clone(p.Version)
			results = append(results, result)
		}
	}
	if len(results) > 0 {
		slices.SortFunc(results, func(a, b Result) int { return comparePackages(a.Package, b.Package) })
		addPaths(g, results)
		addWorkspaces(g, results)
	}
	return results
}
