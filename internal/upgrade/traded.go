package upgrade

import (
	"slices"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/lockfile"
)

// TradedFrom returns the versions that a change gave up for name@version, if that is a trade: every
// copy of it takes the place of another, and each that lacked one of its advisories is gone, within the [Rule].
// latest is the registry's latest release, or "" if nobody asked.
func TradedFrom(
	before []*lockfile.Graph, after *lockfile.Graph, name, version, latest string, known []advisories.Advisory,
) (from []string) {
	now := usesOf(after, name)
	var earlier []use
	for _, g := range before {
		earlier = append(earlier, usesOf(g, name)...)
	}
	replacedBy := map[int][]string{}
	for _, u := range now {
		if u.version == version {
			replacedBy[u.index] = append(replacedBy[u.index], u.predecessors(earlier, now)...)
		}
	}
	var replaced []string
	for _, versions := range replacedBy {
		if len(versions) == 0 {
			return nil
		}
		replaced = append(replaced, versions...)
	}
	for _, old := range slices.Compact(slices.Sorted(slices.Values(replaced))) {
		rule := RuleUpTo(latest, old, known)
		if rule.isSafe(version) {
			continue
		}
		// While the old version stays, nothing is cleared.
		if !rule.isTrade(version) || slices.ContainsFunc(now, func(u use) bool { return u.version == old }) {
			return nil
		}
		from = append(from, old)
	}
	return from
}

// use is a copy of a package, and one that needs it.
type use struct {
	index   int
	version string
	// by is zero for a copy that nothing leads to, as in a flat SBOM.
	by user
}

// user is a package by name and version, or a workspace by its folder, with its name for the dependency.
type user struct{ name, version, alias string }

func usesOf(g *lockfile.Graph, name string) (uses []use) {
	isCopy := func(i int) bool { return g.Packages[i].Name == name && g.Packages[i].Source == lockfile.Registry }
	isUsed := map[int]bool{}
	for i := range g.Packages {
		from := &g.Packages[i]
		for _, d := range from.Dependencies {
			if !isCopy(d.To) {
				continue
			}
			by := user{from.Name, from.Version, d.Name}
			if slices.Contains(g.Roots, i) {
				by = user{name: "./" + from.Dir, alias: d.Name}
			}
			uses, isUsed[d.To] = append(uses, use{d.To, g.Packages[d.To].Version, by}), true
		}
	}
	for i := range g.Packages {
		if isCopy(i) && !isUsed[i] {
			uses = append(uses, use{index: i, version: g.Packages[i].Version})
		}
	}
	return uses
}

// predecessors lists the versions that the same user had, or else the versions of that user which are gone.
func (u use) predecessors(earlier, now []use) []string {
	var same, upgraded []string
	for _, old := range earlier {
		switch {
		case old.by.name != u.by.name || old.by.alias != u.by.alias:
		case old.by == u.by:
			if old.version == u.version || !slices.ContainsFunc(now, func(n use) bool { return n.by == old.by && n.version == old.version }) {
				same = append(same, old.version)
			}
		case !slices.ContainsFunc(now, func(n use) bool { return n.by == old.by }):
			upgraded = append(upgraded, old.version)
		}
	}
	if len(same) > 0 {
		return same
	}
	return upgraded
}
