package matcher

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/lockfile"
)

// addWorkspaces names the roots that reach each result, 64 roots to a pass.
func addWorkspaces(g *lockfile.Graph, results []Result) {
	for roots := range slices.Chunk(g.Roots, 64) {
		reachedBy := spread(g, roots)
		names := make([]string, len(roots))
		for bit, root := range roots {
			names[bit] = strings.Clone(g.Packages[root].Name)
		}
		for i := range results {
			var mask uint64
			for _, entry := range results[i].Entries {
				mask |= reachedBy[entry]
			}
			for ; mask != 0; mask &= mask - 1 {
				results[i].Workspaces = append(results[i].Workspaces, names[bits.TrailingZeros64(mask)])
			}
		}
	}
	for i := range results {
		results[i].Workspaces = sortedUnique(results[i].Workspaces)
	}
}

// spread returns, for each entry, one bit for each of roots that reaches it. A
// workspace that uses another does not get the other's development dependencies.
func spread(g *lockfile.Graph, roots []int) []uint64 {
	reachedBy := make([]uint64, len(g.Packages))
	queued := make([]bool, len(g.Packages))
	var queue []int
	reach := func(to int, mask uint64) {
		if mask&^reachedBy[to] == 0 {
			return
		}
		reachedBy[to] |= mask
		if !queued[to] {
			queued[to] = true
			queue = append(queue, to)
		}
	}
	for bit, root := range roots {
		for _, d := range g.Packages[root].Dependencies {
			reach(d.To, 1<<bit)
		}
	}
	for len(queue) > 0 {
		from := queue[0]
		queue, queued[from] = queue[1:], false
		p := &g.Packages[from]
		for _, d := range p.Dependencies {
			if d.Kind != lockfile.Development || p.Source != lockfile.Workspace {
				reach(d.To, reachedBy[from])
			}
		}
	}
	return reachedBy
}
