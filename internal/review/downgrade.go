package review

import (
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
	return c.lowered()[e.index]
}

// request is who asks for what, in words that outlive an upgrade of either.
type request struct{ dependent, alias, name string }

func requestOf(g *lockfile.Graph, from *lockfile.Package, d lockfile.Dependency) request {
	r := request{from.Name, d.Name, g.Packages[d.To].Name}
	if from.Source == lockfile.Workspace {
		r.dependent = "./" + from.Dir
	}
	return r
}

// loweredEntries returns the entries of after that are below every version that one
// of their dependents had before.
func loweredEntries(before []*lockfile.Graph, after *lockfile.Graph) map[int]bool {
	lowest := map[request]string{}
	for _, g := range before {
		for i := range g.Packages {
			for _, d := range g.Packages[i].Dependencies {
				r, version := requestOf(g, &g.Packages[i], d), g.Packages[d.To].Version
				if other, seen := lowest[r]; !seen || isBelow(version, other) {
					lowest[r] = version
				}
			}
		}
	}
	lowered := map[int]bool{}
	for i := range after.Packages {
		for _, d := range after.Packages[i].Dependencies {
			// A peer takes whatever version its own dependent has.
			if d.Kind != lockfile.Peer && isBelow(after.Packages[d.To].Version, lowest[requestOf(after, &after.Packages[i], d)]) {
				lowered[d.To] = true
			}
		}
	}
	return lowered
}

func isBelow(a, b string) bool {
	if a == b {
		return false
	}
	v, vOK := semver.ParseLoose(a)
	w, wOK := semver.ParseLoose(b)
	return vOK && wOK && v.Compare(w) < 0
}
