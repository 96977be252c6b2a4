package lockfile

import "slices"

// walk goes breadth first from start, and returns the packages in the order that it marks them.
// It does not go on to a package that is already marked. step offers a package's neighbours to visit.
func walk(marked []bool, start []int, step func(at int, visit func(next int))) []int {
	var order []int
	visit := func(next int) {
		marked[next] = true
		order = append(order, next)
	}
	for _, i := range start {
		visit(i)
	}
	for next := 0; next < len(order); next++ {
		step(order[next], visit)
	}
	return order
}

// reach is Below for a caller that keeps the marks.
func (g *Graph) reach(marked []bool, start []int, follow func(from int, d Dependency) bool) []int {
	return walk(marked, start, func(from int, visit func(int)) {
		for _, d := range g.Packages[from].Dependencies {
			if !marked[d.To] && follow(from, d) {
				visit(d.To)
			}
		}
	})
}

// Below returns start and the packages that it leads to, the nearest first.
// follow is asked about each edge to a package that has not been reached yet.
func (g *Graph) Below(start []int, follow func(from int, d Dependency) bool) []int {
	return g.reach(make([]bool, len(g.Packages)), start, follow)
}

// Above is [Graph.Below] against the direction of the edges. It takes the result of [Graph.Dependents].
func Above(dependents [][]Dependent, start []int, follow func(from int, d Dependency) bool) []int {
	marked := make([]bool, len(dependents))
	return walk(marked, start, func(to int, visit func(int)) {
		for _, d := range dependents[to] {
			if !marked[d.From] && follow(d.From, *d.Dependency) {
				visit(d.From)
			}
		}
	})
}

// AnyEdge follows every edge.
func AnyEdge(int, Dependency) bool { return true }

// PassesOn reports whether those who depend on a package get its dependency d too.
// They do not get a workspace's development dependencies.
func (g *Graph) PassesOn(from int, d Dependency) bool {
	return d.Kind != Development || g.Packages[from].Source != Workspace
}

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
		direct := isRoot[from] || (p.Source == Workspace && p.Dir != "")
		for i, d := range p.Dependencies {
			dependents[d.To] = append(dependents[d.To], Dependent{&p.Dependencies[i], from, direct})
		}
	}
	return dependents
}
