package lockfile

import "slices"

func (g *Graph) doubtAll() {
	for i := range g.Packages {
		g.Packages[i].Scope = Unknown
	}
}

// assignScopes sets every scope from the paths that lead to the package. One
// that is already Unknown never becomes Dev, nor does anything it needs.
func (g *Graph) assignScopes() {
	if slices.ContainsFunc(g.Gaps, func(gap Gap) bool { return !gap.Stale }) {
		// The lost entries may have been the production path to anything.
		g.doubtAll()
	}
	prod := make([]bool, len(g.Packages))
	g.reach(prod, g.Roots, func(_ int, d Dependency) bool { return d.Kind != Development && d.Kind != Undeclared })
	start := slices.Clone(g.Roots)
	for i := range g.Packages {
		if g.Packages[i].Scope == Unknown {
			start = append(start, i)
		}
	}
	maybe := make([]bool, len(g.Packages))
	g.reach(maybe, start, func(_ int, d Dependency) bool { return d.Kind != Development })
	for i := range g.Packages {
		switch {
		case prod[i]:
			g.Packages[i].Scope = Prod
		case maybe[i]:
			g.Packages[i].Scope = Unknown
		default:
			g.Packages[i].Scope = Dev
		}
	}
}

// Only returns the part of the graph that the given roots reach; they index
// g.Packages, as the elements of g.Roots do. Another workspace is entered for
// all but its development dependencies. Scopes are worked out afresh, the
// result's Roots are the given ones in order, and g is not changed.
func (g *Graph) Only(roots []int) *Graph {
	chosen := make([]bool, len(g.Packages))
	for _, root := range roots {
		chosen[root] = true
	}
	follow := func(from int, d Dependency) bool {
		return chosen[from] || g.PassesOn(from, d)
	}
	kept := make([]bool, len(g.Packages))
	g.reach(kept, roots, follow)

	part := *g
	part.Packages, part.Roots = nil, nil
	part.Gaps, part.MinorGaps = slices.Clone(g.Gaps), slices.Clone(g.MinorGaps)
	index := make([]int, len(g.Packages))
	for i, p := range g.Packages {
		if kept[i] {
			index[i] = len(part.Packages)
			part.Packages = append(part.Packages, p)
		}
	}
	for i, p := range g.Packages {
		if !kept[i] {
			continue
		}
		var dependencies []Dependency
		for _, d := range p.Dependencies {
			if follow(i, d) {
				d.To = index[d.To]
				dependencies = append(dependencies, d)
			}
		}
		part.Packages[index[i]].Dependencies = dependencies
	}
	for _, root := range roots {
		if chosen[root] {
			chosen[root] = false
			part.Roots = append(part.Roots, index[root])
		}
	}
	part.assignScopes()
	return &part
}
