package lockfile

import (
	"slices"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// This file has the steps by which a reader builds a graph.

// Add appends a package. A reader sets Scope to Unknown on one that may be in
// production even if no path says so.
func (g *Graph) Add(p Package) int {
	g.Packages = append(g.Packages, p)
	return len(g.Packages) - 1
}

// AddRoot appends the project, or one of its workspaces.
func (g *Graph) AddRoot(dir, name, version string, line int) int {
	root := g.Add(Package{Name: name, Version: version, Source: Workspace, Dir: dir, Line: line})
	g.Roots = append(g.Roots, root)
	return root
}

// Link adds an edge.
func (g *Graph) Link(from int, d Dependency) {
	g.Packages[from].Dependencies = append(g.Packages[from].Dependencies, d)
}

// expect makes room for a package's edges, to save growing the list step by step.
func (g *Graph) expect(from, edges int) {
	g.Packages[from].Dependencies = slices.Grow(g.Packages[from].Dependencies, edges)
}

// needed tells which packages some edge leads to.
func (g *Graph) needed() []bool {
	needed := make([]bool, len(g.Packages))
	for i := range g.Packages {
		for _, d := range g.Packages[i].Dependencies {
			needed[d.To] = true
		}
	}
	return needed
}

// Adopt gives the project an edge to each package that nothing leads to and
// accept allows, for files that do not say what the project asked for.
func (g *Graph) Adopt(kind Kind, accept func(index int) (name, spec string, ok bool)) {
	needed := g.needed()
	reached := make([]bool, len(g.Packages))
	g.reach(reached, g.Roots, func(_ int, d Dependency) bool { return kind == Development || d.Kind != Development })
	// The second pass takes what only a cycle or a development path leads to.
	for _, takeNeeded := range []bool{false, true} {
		for i := range g.Packages {
			if reached[i] || (needed[i] && !takeNeeded) {
				continue
			}
			if name, spec, ok := accept(i); ok {
				g.Link(g.Roots[0], Dependency{Name: name, Spec: spec, Kind: kind, To: i})
				g.reach(reached, []int{i}, AnyEdge)
			}
		}
	}
}

// DoubtUnreached marks as Unknown the packages that no path leads to.
func (g *Graph) DoubtUnreached(except func(index int) bool) {
	reached := make([]bool, len(g.Packages))
	g.reach(reached, g.Roots, AnyEdge)
	for i := range g.Packages {
		if !reached[i] && (except == nil || !except(i)) {
			g.Packages[i].Scope = Unknown
		}
	}
}

// Finish names the roots that have no name, works out the scopes, and takes out
// of the requests what an address may hold of a credential.
func (g *Graph) Finish() {
	for _, root := range g.Roots {
		if p := &g.Packages[root]; p.Name == "" {
			p.Name = p.Dir
		}
	}
	g.assignScopes()
	for _, p := range g.Packages {
		for i, d := range p.Dependencies {
			p.Dependencies[i].Spec = plaintext.WithoutSecrets(d.Spec)
		}
	}
}
