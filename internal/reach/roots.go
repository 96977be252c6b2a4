package reach

import "github.com/fscan-dev/fscan/lockfile"

// Workspaces names the roots that reach each target.
func Workspaces(g *lockfile.Graph, targets [][]int) [][]string {
	roots := Origins{}
	for _, root := range g.Roots {
		p := &g.Packages[root]
		for _, d := range p.Dependencies {
			roots[p.Name] = append(roots[p.Name], d.To)
		}
	}
	return roots.Names(g, targets, g.PassesOn)
}

// DirectDependencies names those that lead to each target. A workspace is never one
// of them: what it declares is direct too.
func DirectDependencies(g *lockfile.Graph, targets [][]int) [][]string {
	direct := Origins{}
	for _, p := range g.Packages {
		for _, d := range p.Dependencies {
			if to := &g.Packages[d.To]; p.Source == lockfile.Workspace && to.Source != lockfile.Workspace {
				direct[to.Name] = append(direct[to.Name], d.To)
			}
		}
	}
	return direct.Names(g, targets, func(from int, _ lockfile.Dependency) bool { return g.Packages[from].Source != lockfile.Workspace })
}
