// Package reach works out which parts of a dependency graph lead to which others,
// for many of each at once.
package reach

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/lockfile"
)

// Origins maps a name, such as a workspace's, to the entries that it starts from.
type Origins map[string][]int

// Names returns, for each target, the sorted names of the origins that lead to it
// along the edges that follow accepts. A target is a list of entries of g.
func (origins Origins) Names(g *lockfile.Graph, targets [][]int, follow func(from int, d lockfile.Dependency) bool) [][]string {
	var names []string
	var starts [][]int
	for name := range origins {
		names = append(names, strings.Clone(name)) // A graph's strings may be slices of the whole file.
	}
	slices.Sort(names)
	for _, name := range names {
		starts = append(starts, origins[name])
	}

	// The search costs a pass for every 64 starts, so it starts from the smaller side.
	backwards := len(targets) < len(starts)
	edges := make([][]int, len(g.Packages))
	for from := range g.Packages {
		for _, d := range g.Packages[from].Dependencies {
			switch {
			case !follow(from, d):
			case backwards:
				edges[d.To] = append(edges[d.To], from)
			default:
				edges[from] = append(edges[from], d.To)
			}
		}
	}
	found := make([][]string, len(targets))
	if backwards {
		connect(edges, targets, starts, func(target, origin int) { found[target] = append(found[target], names[origin]) })
	} else {
		connect(edges, starts, targets, func(origin, target int) { found[target] = append(found[target], names[origin]) })
	}
	for i := range found {
		slices.Sort(found[i])
	}
	return found
}

// connect calls link once for each start and end that a path joins. A pass gives 64
// starts a bit each, and costs only as much as the part of the graph that they reach.
func connect(edges, starts, ends [][]int, link func(start, end int)) {
	endsAt := make([][]int, len(edges))
	for end, nodes := range ends {
		for _, node := range nodes {
			endsAt[node] = append(endsAt[node], end)
		}
	}
	reachedBy, queued := make([]uint64, len(edges)), make([]bool, len(edges))
	for first := 0; first < len(starts); first += 64 {
		reachedEnds := map[int]uint64{}
		for _, node := range spread(edges, starts[first:min(first+64, len(starts))], reachedBy, queued) {
			for _, end := range endsAt[node] {
				reachedEnds[end] |= reachedBy[node]
			}
			reachedBy[node] = 0
		}
		for end, mask := range reachedEnds {
			for ; mask != 0; mask &= mask - 1 {
				link(first+bits.TrailingZeros64(mask), end)
			}
		}
	}
}

// spread returns the nodes that starts reach, and sets in reachedBy a bit for each
// start that reaches each.
func spread(edges, starts [][]int, reachedBy []uint64, queued []bool) (reached []int) {
	var queue []int
	passOn := func(mask uint64, nodes []int) {
		for _, node := range nodes {
			if reachedBy[node] == 0 {
				reached = append(reached, node)
			}
			if hasNews := mask&^reachedBy[node] != 0; hasNews && !queued[node] {
				queued[node] = true
				queue = append(queue, node)
			}
			reachedBy[node] |= mask
		}
	}
	for bit, nodes := range starts {
		passOn(1<<bit, nodes)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		queued[from] = false
		passOn(reachedBy[from], edges[from])
	}
	return reached
}
