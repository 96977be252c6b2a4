package semver

import (
	"slices"
	"strings"
)

// Edges lists, lowest first, releases at which r may start or stop allowing. From each up to the
// next, it allows either every release or none.
func (r Range) Edges() []Version {
	edges := []Version{{}}
	for _, c := range slices.Concat(r.alternatives...) {
		v, ok := c.bound, c.bound != Version{}
		if !ok {
			v, ok = ParseBound(strings.TrimLeft(c.text, "<>=~^"))
		}
		if ok {
			edges = append(edges, v.release(), Version{Major: v.Major, Minor: v.Minor, Patch: v.Patch + 1},
				Version{Major: v.Major, Minor: v.Minor + 1}, Version{Major: v.Major + 1})
		}
	}
	slices.SortFunc(edges, Version.Compare)
	return slices.Compact(edges)
}
