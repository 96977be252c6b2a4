// Package matcher finds the packages of a dependency graph that advisories
// affect, and how each got in. It does no I/O.
package matcher

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/js/semver"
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
	for _, p := range distinct(g, len(known), func(entry *lockfile.Package) bool { return len(known[entry.Name]) > 0 }) {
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
	finder, workspaces := newPathFinder(g), workspacesReaching(g, targets)
	for i := range results {
		results[i].Paths, results[i].Workspaces = finder.pathsTo(results[i].Package), workspaces[i]
	}
}
