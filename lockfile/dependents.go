package lockfile

import "slices"

// Dependent is an edge of the graph together with where it starts.
type Dependent struct {
	// Dependency is the graph's own.
	*Dependency
	// From indexes Graph.Packages.
	From int
	// Direct is set when From is the project or one of its workspaces.
	Direct bool
}

// Dependents returns, for each element of g.Packages, the edges that lead to
// it, in the order of their From. Each call builds the index anew.
func (g *Graph) Dependents() [][]Dependent {
	isRoot := make([]bool, len(g.Packages))
	for _, root := range g.Roots {
		isRoot[root] = true
	}
	counts := make([]int, len(g.Packages))
	for _, p := range g.Packages {
		for _, d := range p.Dependencies {
			counts[d.To]++
		}
	}
	dependents := make([][]Dependent, len(g.Packages))
	for i, count := range counts {
		dependents[i] = slices.Grow(dependents[i], count)
	}
	for from, p := range g.Packages {
		// A linked workspace stays direct in a graph narrowed to other roots.
		direct := isRoot[from] || p.Source == Workspace && p.Dir != ""
		for i, d := range p.Dependencies {
			dependents[d.To] = append(dependents[d.To], Dependent{&p.Dependencies[i], from, direct})
		}
	}
	return dependents
}
