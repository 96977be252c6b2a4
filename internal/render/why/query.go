// Package why draws the ways in which a package gets into a project.
package why

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/lockfile"
)

// Query is a package's name or alias, and perhaps a version or range.
type Query struct {
	name, version string
}

// ParseQuery reads NAME or NAME@VERSION.
func ParseQuery(text string) Query {
	if at := strings.LastIndexByte(text, '@'); at > 0 {
		return Query{text[:at], text[at+1:]}
	}
	return Query{name: text}
}

// targets marks the entries of g that q asks for.
func (q Query) targets(g *lockfile.Graph) []bool {
	versions, isRange := semver.ParseRange(q.version)
	targets := make([]bool, len(g.Packages))
	consider := func(i int) {
		written := g.Packages[i].Version
		v, isVersion := semver.ParseLoose(written)
		targets[i] = q.version == "" || q.version == written || isRange && isVersion && versions.Allows(v)
	}
	for i := range g.Packages {
		if g.Packages[i].Name == q.name {
			consider(i)
		}
		for _, d := range g.Packages[i].Dependencies {
			if d.Name == q.name {
				consider(d.To)
			}
		}
	}
	return targets
}

// Find reports whether any graph has the package. If none has, it returns what the
// user may have meant: other versions, and the name in another case.
func (q Query) Find(graphs []*lockfile.Graph) (found bool, others []string) {
	for _, g := range graphs {
		if slices.Contains(q.targets(g), true) {
			return true, nil
		}
		for i := range g.Packages {
			if p := &g.Packages[i]; strings.EqualFold(p.Name, q.name) {
				others = append(others, p.Name+"@"+p.Version)
			}
		}
	}
	slices.Sort(others)
	return false, slices.Compact(others)
}
