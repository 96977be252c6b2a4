package matcher

import (
	"github.com/fscan-dev/fscan/internal/reach"
	"github.com/fscan-dev/fscan/lockfile"
)

// workspacesReaching names the roots that reach each target.
func workspacesReaching(g *lockfile.Graph, targets [][]int) [][]string {
	roots := reach.Origins{}
	for _, root := range g.Roots {
		p := &g.Packages[root]
		for _, d := range p.Dependencies {
			roots[p.Name] = append(roots[p.Name], d.To)
		}
	}
	// A workspace that uses another does not get the other's development dependencies.
	return roots.Names(g, targets, func(from int, d lockfile.Dependency) bool {
		return d.Kind != lockfile.Development || g.Packages[from].Source != lockfile.Workspace
	})
}
