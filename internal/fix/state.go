package fix

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/report"
)

// state is one version of a project's files, with what a scan makes of it.
type state struct {
	files    files
	graph    *lockfile.Graph
	findings []report.Finding
	problems []report.Notice
	// installed holds every registry package of the graph.
	installed map[packageID]bool
}

func idOf(f *report.Finding) packageID { return packageID{f.Package.Name, f.Package.Version} }

func installedIn(g *lockfile.Graph) map[packageID]bool {
	installed := make(map[packageID]bool, len(g.Packages))
	for i := range g.Packages {
		if p := &g.Packages[i]; p.Source == lockfile.Registry {
			installed[packageID{p.Name, p.Version}] = true
		}
	}
	return installed
}

// needs groups the findings by installed version, direct dependencies first.
// A version that is malware is no need: it is never changed.
func (s *state) needs() []need {
	var needs []need
	index, malware := map[packageID]int{}, map[packageID]bool{}
	for _, direct := range []bool{true, false} {
		for i := range s.findings {
			f := &s.findings[i]
			if f.Package.Direct != direct {
				continue
			}
			id := idOf(f)
			if _, ok := index[id]; !ok {
				index[id] = len(needs)
				needs = append(needs, need{packageID: id, floor: id.version})
			}
			needs[index[id]].advisories = append(needs[index[id]].advisories, f.Advisory.ID)
			malware[id] = malware[id] || f.Advisory.Malware
		}
	}
	return slices.DeleteFunc(needs, func(n need) bool { return malware[n.packageID] })
}

// flaw is a finding without its version: one that moves along with an upgrade
// is neither fixed nor new.
type flaw struct{ name, advisory string }

func flawOf(f *report.Finding) flaw { return flaw{f.Package.Name, f.Advisory.ID} }

func countFlaws(findings []report.Finding) map[flaw]int {
	counts := map[flaw]int{}
	for i := range findings {
		counts[flawOf(&findings[i])]++
	}
	return counts
}

// newFindings returns the findings of after that before did not have.
func newFindings(before, after *state) []report.Finding {
	had, has := countFlaws(before.findings), countFlaws(after.findings)
	return slices.DeleteFunc(slices.Clone(after.findings), func(f report.Finding) bool {
		if f.Advisory.Malware {
			return before.installed[idOf(&f)]
		}
		return has[flawOf(&f)] <= had[flawOf(&f)] || before.installed[idOf(&f)] && had[flawOf(&f)] > 0
	})
}

// verify checks that after is before with fewer findings and no harm done.
func verify(before, after *state, moves []move) error {
	if found := newFindings(before, after); len(found) > 0 {
		return refuse(codeNewFinding, "Upgrade by hand if that is the lesser risk.",
			"The upgrade would bring in %s, which is affected by %s.", idOf(&found[0]), found[0].Advisory.ID)
	}
	if len(after.problems) > len(before.problems) {
		i := max(0, slices.IndexFunc(after.problems, func(n report.Notice) bool { return !slices.Contains(before.problems, n) }))
		return refuse(codeNewFinding, "Upgrade by hand.", "The result could not be scanned in full: %s.", after.problems[i].Message)
	}
	for _, f := range before.findings {
		if f.Advisory.Malware && !after.installed[idOf(&f)] {
			return refuse(codeMalware, "Deal with the malware first.", "The upgrade would change %s, which is malware and needs more than an upgrade.", idOf(&f))
		}
	}
	if id, ok := unrelatedChange(before, after, moves); ok {
		return refuse(codeUnrelated, "Run the package manager's install to bring the lockfile up to date, then fscan fix again; or upgrade by hand.",
			"The package manager would also change %s, which has nothing to do with it.", id)
	}
	if len(after.findings) >= len(before.findings) {
		return refuse(codeNotMoved, "Upgrade by hand.", "The upgrade cleared no finding.")
	}
	return nil
}

// unrelatedChange returns a package in use that went although it was neither
// moved nor needed by one that was.
func unrelatedChange(before, after *state, moves []move) (packageID, bool) {
	g := before.graph
	var moved []int
	for i := range g.Packages {
		id := packageID{g.Packages[i].Name, g.Packages[i].Version}
		if slices.ContainsFunc(moves, func(m move) bool { return m.from == id }) {
			moved = append(moved, i)
		}
	}
	related := map[packageID]bool{}
	for _, id := range reach(g, moved) {
		related[id] = true
	}
	for _, id := range reach(g, g.Roots) {
		if before.installed[id] && !after.installed[id] && !related[id] {
			return id, true
		}
	}
	return packageID{}, false
}

// majorTaken returns a version of another major line that an unchanged dependent
// of id got in its place, or "". A manager does that with a tag such as "latest".
func majorTaken(before, after *lockfile.Graph, id packageID) string {
	type edge struct{ dir, name, version, alias string }
	edgesTo := func(g *lockfile.Graph) map[edge][]string {
		versions := map[edge][]string{}
		for i := range g.Packages {
			from := &g.Packages[i]
			for _, d := range from.Dependencies {
				if to := &g.Packages[d.To]; to.Name == id.name {
					e := edge{from.Dir, from.Name, from.Version, d.Name}
					versions[e] = append(versions[e], to.Version)
				}
			}
		}
		return versions
	}
	var taken []string
	has := edgesTo(after)
	for e, had := range edgesTo(before) {
		for _, version := range has[e] {
			if slices.Contains(had, id.version) && !slices.ContainsFunc(had, func(old string) bool { return !upgrade.IsMajor(old, version) }) {
				taken = append(taken, version)
			}
		}
	}
	if len(taken) == 0 {
		return ""
	}
	return slices.Min(taken)
}

// reach lists the packages at and below starts, nearest first.
func reach(g *lockfile.Graph, starts []int) []packageID {
	var found []packageID
	seen := make([]bool, len(g.Packages))
	for queue := slices.Clone(starts); len(queue) > 0; queue = queue[1:] {
		if p := &g.Packages[queue[0]]; !seen[queue[0]] {
			seen[queue[0]] = true
			found = append(found, packageID{p.Name, p.Version})
			for _, d := range p.Dependencies {
				queue = append(queue, d.To)
			}
		}
	}
	return found
}

// versionsOnlyIn lists, by name, the versions that a has and b lacks, lowest first.
func versionsOnlyIn(a, b *state) map[string][]string {
	only := map[string][]string{}
	for _, id := range slices.SortedFunc(maps.Keys(a.installed), compareIDs) {
		if !b.installed[id] {
			only[id.name] = append(only[id.name], id.version)
		}
	}
	return only
}

func compareIDs(a, b packageID) int {
	switch {
	case a.name != b.name:
		return strings.Compare(a.name, b.name)
	case isBelow(a.version, b.version):
		return -1
	case isBelow(b.version, a.version):
		return 1
	}
	return cmp.Compare(a.version, b.version)
}
