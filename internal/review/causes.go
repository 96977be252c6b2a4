package review

import (
	"slices"

	"github.com/fscan-dev/fscan/internal/reach"
	"github.com/fscan-dev/fscan/lockfile"
)

// causes names, for each difference, the direct dependencies behind it. Those are the
// ones that changed and lead to it through packages that changed. Failing any, as
// after a refresh within the ranges, they are all that lead to it.
func (c *comparison) causes(differences []*difference) [][]string {
	changed, all := make([][]string, len(differences)), make([][]string, len(differences))
	for _, g := range append([]*lockfile.Graph{c.After}, c.Before...) {
		targets, isChanged, origins := make([][]int, len(differences)), make([]bool, len(g.Packages)), reach.Origins{}
		for i, d := range differences {
			for _, e := range slices.Concat(d.added, d.dropped) {
				if e.graph != g {
					continue
				}
				targets[i], isChanged[e.index] = append(targets[i], e.index), true
				if e.direct {
					origins[d.name] = append(origins[d.name], e.index)
				}
			}
		}
		if slices.Contains(isChanged, true) {
			fillGaps(changed, origins.Names(g, targets, func(from int, _ lockfile.Dependency) bool { return isChanged[from] }))
			fillGaps(all, reach.DirectDependencies(g, unexplained(targets, changed)))
		}
	}
	fillGaps(changed, all)
	return changed
}

func unexplained(targets [][]int, causes [][]string) [][]int {
	for i := range targets {
		if len(causes[i]) > 0 {
			targets[i] = nil
		}
	}
	return targets
}

func fillGaps(lists, more [][]string) {
	for i := range lists {
		if len(lists[i]) == 0 {
			lists[i] = more[i]
		}
	}
}
