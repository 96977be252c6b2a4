package review

import (
	"slices"

	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/lockfile"
)

// isDowngrade reports whether e, a version that the ref did not have, takes the place
// of a higher one. An old version that a new dependent brings beside the others does not.
func (c *comparison) isDowngrade(d *difference, e entry) bool {
	switch {
	case !e.isPublished() || len(d.before) == 0:
		return false
	case len(d.before) == 1 && len(d.after) == 1:
		return d.before[0].isPublished() && isBelow(e.version(), d.before[0].version())
	}
	if d.lowestBefore == nil {
		d.lowestBefore = c.answers(d.before, isBelow)
		d.highestAfter = c.answers(d.after, func(a, b string) bool { return isBelow(b, a) })
	}
	return slices.ContainsFunc(c.dependentsOf(e), func(edge lockfile.Dependent) bool {
		// A peer takes whatever version its own dependent has.
		r := requestOf(e.graph, edge)
		return edge.Kind != lockfile.Peer && isBelow(d.highestAfter[r], d.lowestBefore[r])
	})
}

// request is who asks for a package and under which name, in words that outlive an upgrade.
type request struct{ dependent, alias string }

func requestOf(g *lockfile.Graph, edge lockfile.Dependent) request {
	if edge.Direct {
		return request{"./" + g.Packages[edge.From].Dir, edge.Name}
	}
	return request{g.Packages[edge.From].Name, edge.Name}
}

// answers returns the version of entries that each request has. Where the copies of a
// dependent differ, it is the one that beats the others.
func (c *comparison) answers(entries []entry, beats func(a, b string) bool) map[request]string {
	answers := map[request]string{}
	for _, e := range entries {
		for _, edge := range c.dependentsOf(e) {
			r := requestOf(e.graph, edge)
			if other, seen := answers[r]; !seen || beats(e.version(), other) {
				answers[r] = e.version()
			}
		}
	}
	return answers
}

func (c *comparison) dependentsOf(e entry) []lockfile.Dependent {
	if c.dependents[e.graph] == nil {
		c.dependents[e.graph] = e.graph.Dependents()
	}
	return c.dependents[e.graph][e.index]
}

func isBelow(a, b string) bool {
	v, vOK := semver.ParseLoose(a)
	w, wOK := semver.ParseLoose(b)
	return vOK && wOK && v.Compare(w) < 0
}
