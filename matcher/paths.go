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

func (r route) compare(other route) int {
	if r.development != other.development {
		if r.development {
			return 1
		}
		return -1
	}
	return cmp.Compare(r.depth, other.depth)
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
	queue := append(make([]int, 0, len(g.Packages)), g.Roots...)
	for _, development := range []bool{false, true} {
		for next := 0; next < len(queue); next++ {
			from := queue[next]
			for _, d := range g.Packages[from].Dependencies {
				if !routes[d.To].reached && (development || d.Kind != lockfile.Development) {
					routes[d.To] = routes[from].follow(from, d)
					queue = append(queue, d.To)
				}
			}
		}
	}
	return routes
}

// addPaths gives each result the best route through each of its nearest
// dependents, which takes time linear in the graph however many paths it has.
func addPaths(g *lockfile.Graph, results []Result) {
	routes := bestRoutes(g)
	resultOf := make([]int, len(g.Packages)) // One more than the index; 0 for none.
	for i, result := range results {
		for _, entry := range result.Entries {
			resultOf[entry] = i + 1
		}
	}
	arrivals := make([][]route, len(results))
	for from := range g.Packages {
		for _, d := range g.Packages[from].Dependencies {
			if i := resultOf[d.To] - 1; i >= 0 && routes[from].reached {
				arrivals[i] = append(arrivals[i], routes[from].follow(from, d))
			}
		}
	}
	for i := range results {
		result := &results[i]
		slices.SortStableFunc(arrivals[i], route.compare)
		for _, arrival := range arrivals[i] {
			path := spell(g, routes, arrival, result.Name+"@"+result.Version)
			last := len(path) - 1
			loops := slices.Contains(path[1:last], path[last]) && len(result.Paths) > 0
			if loops || slices.ContainsFunc(result.Paths, func(p []string) bool { return slices.Equal(p, path) }) {
				continue
			}
			if result.Paths = append(result.Paths, path); len(result.Paths) == maxPaths {
				break
			}
		}
	}
}

func spell(g *lockfile.Graph, routes []route, arrival route, target string) []string {
	label := func(i int) string {
		if p := &g.Packages[i]; p.Version != "" {
			return p.Name + "@" + p.Version
		}
		return strings.Clone(g.Packages[i].Name)
	}
	path := append(make([]string, 0, min(arrival.depth, maxSteps)+1), target)
	for at := arrival.parent; at != arrival.root; at = routes[at].parent {
		if arrival.depth > maxSteps && len(path) == maxSteps-2 {
			path = append(path, "…", label(arrival.first))
			break
		}
		path = append(path, label(at))
	}
	path = append(path, strings.Clone(g.Packages[arrival.root].Name))
	slices.Reverse(path)
	return path
}
