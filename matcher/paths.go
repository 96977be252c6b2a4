package matcher

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/lockfile"
)

const (
	maxPaths = 3
	maxSteps = 100
)

// route is the best way to one entry: a production one if any, and the shortest.
type route struct {
	reached     bool
	development bool
	depth       int
	// parent is the step before; root and first are the route's first two entries.
	parent, root, first int
}

// compare puts production routes first, then short ones, then the lockfile's order.
func (r route) compare(other route) int {
	if r.development != other.development {
		if r.development {
			return 1
		}
		return -1
	}
	return cmp.Or(cmp.Compare(r.depth, other.depth), cmp.Compare(r.parent, other.parent))
}

// follow extends the route to entry from along one of its dependencies.
func (r route) follow(from int, d lockfile.Dependency) route {
	r.development = r.development || d.Kind == lockfile.Development
	r.depth++
	r.parent = from
	if r.depth == 1 {
		r.first = d.To
	}
	return r
}

// bestRoutes searches breadth first from all roots at once: along production
// edges, then along all of them.
func bestRoutes(g *lockfile.Graph) []route {
	routes := make([]route, len(g.Packages))
	for _, root := range g.Roots {
		routes[root] = route{reached: true, root: root}
	}
	reached := g.Roots
	for _, development := range []bool{false, true} {
		reached = g.Below(reached, func(from int, d lockfile.Dependency) bool {
			if d.Kind == lockfile.Development && !development {
				return false
			}
			routes[d.To] = routes[from].follow(from, d)
			return true
		})
	}
	return routes
}

// pathFinder finds ways in to packages, in time linear in the graph however many
// paths it has.
type pathFinder struct {
	*lockfile.Graph
	routes     []route
	dependents [][]lockfile.Dependent
}

func newPathFinder(g *lockfile.Graph) pathFinder { return pathFinder{g, bestRoutes(g), g.Dependents()} }

// pathsTo returns the best route through each of the nearest dependents of p.
func (f pathFinder) pathsTo(p Package) (paths [][]string) {
	var arrivals []route
	for _, entry := range p.Entries {
		for _, d := range f.dependents[entry] {
			if before := f.routes[d.From]; before.reached {
				arrivals = append(arrivals, before.follow(d.From, *d.Dependency))
			}
		}
	}
	slices.SortStableFunc(arrivals, route.compare)
	target := p.Name + "@" + p.Version
	for _, arrival := range arrivals {
		path := f.spell(arrival, target)
		loops := slices.Contains(path[1:len(path)-1], target)
		repeats := slices.ContainsFunc(paths, func(other []string) bool { return slices.Equal(other, path) })
		if len(paths) == 0 || (!loops && !repeats) {
			paths = append(paths, path)
		}
		if len(paths) == maxPaths {
			break
		}
	}
	return paths
}

// spell writes a route from its root to target, leaving out the middle of a long one.
func (f pathFinder) spell(arrival route, target string) []string {
	path := []string{target}
	for at := arrival.parent; at != arrival.root; at = f.routes[at].parent {
		if arrival.depth > maxSteps && len(path) == maxSteps-2 {
			path = append(path, "…", f.label(arrival.first))
			break
		}
		path = append(path, f.label(at))
	}
	path = append(path, strings.Clone(f.Packages[arrival.root].Name))
	slices.Reverse(path)
	return path
}

func (f pathFinder) label(entry int) string {
	if p := &f.Packages[entry]; p.Version != "" {
		return p.Name + "@" + p.Version
	}
	return strings.Clone(f.Packages[entry].Name)
}
