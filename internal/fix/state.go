package fix

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/manifest"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/report"
)

// state is one version of a project's files, with what a scan makes of it.
type state struct {
	files    edit.Files
	graph    *lockfile.Graph
	findings []report.Finding
	problems []report.Notice
	manager  manifest.Manager
	// copies holds the indexes of each registry package in the graph.
	copies     map[manager.PackageID][]int
	dependents [][]lockfile.Dependent
}

func idOf(f *report.Finding) manager.PackageID {
	return manager.PackageID{Name: f.Package.Name, Version: f.Package.Version}
}

func newState(f edit.Files, g *lockfile.Graph) *state {
	s := &state{files: f, graph: g, copies: map[manager.PackageID][]int{}, dependents: g.Dependents()}
	s.manager, _ = manifest.ManagerOf(g.Format)
	for i := range g.Packages {
		if g.Packages[i].Source == lockfile.Registry {
			s.copies[s.idAt(i)] = append(s.copies[s.idAt(i)], i)
		}
	}
	return s
}

func (s *state) idAt(index int) manager.PackageID {
	return manager.PackageID{Name: s.graph.Packages[index].Name, Version: s.graph.Packages[index].Version}
}

func (s *state) has(id manager.PackageID) bool { return len(s.copies[id]) > 0 }

// edgesTo returns the edges that lead to any copy of a package.
func (s *state) edgesTo(id manager.PackageID) (edges []lockfile.Dependent) {
	for _, i := range s.copies[id] {
		edges = append(edges, s.dependents[i]...)
	}
	return edges
}

// needs groups the findings by installed version, direct dependencies first.
// A version that is malware is no need: it is never changed.
func (s *state) needs() []need {
	var needs []need
	index, malware := map[manager.PackageID]int{}, map[manager.PackageID]bool{}
	for _, direct := range []bool{true, false} {
		for i := range s.findings {
			f := &s.findings[i]
			if f.Package.Direct != direct {
				continue
			}
			id := idOf(f)
			if _, ok := index[id]; !ok {
				index[id] = len(needs)
				needs = append(needs, need{PackageID: id, floor: id.Version})
			}
			needs[index[id]].advisories = append(needs[index[id]].advisories, f.Advisory.ID)
			malware[id] = malware[id] || f.Advisory.Malware
		}
	}
	return slices.DeleteFunc(needs, func(n need) bool { return malware[n.PackageID] })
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
			return before.has(idOf(&f))
		}
		return has[flawOf(&f)] <= had[flawOf(&f)] || before.has(idOf(&f)) && had[flawOf(&f)] > 0
	})
}

// verify checks that after is before with fewer findings and no harm done.
func verify(before, after *state, moves []manager.Move) error {
	if found := newFindings(before, after); len(found) > 0 {
		return refusal.New(refusal.NewFinding, "Upgrade by hand if that is the lesser risk.",
			"The upgrade would bring in %s, which is affected by %s.", idOf(&found[0]), found[0].Advisory.ID)
	}
	if len(after.problems) > len(before.problems) {
		i := max(0, slices.IndexFunc(after.problems, func(n report.Notice) bool { return !slices.Contains(before.problems, n) }))
		return refusal.New(refusal.NewFinding, "Upgrade by hand.", "The result could not be scanned in full: %s.", after.problems[i].Message)
	}
	for _, f := range before.findings {
		if f.Advisory.Malware && !after.has(idOf(&f)) {
			return refusal.New(refusal.Malware, "Deal with the malware first.", "The upgrade would change %s, which is malware and needs more than an upgrade.", idOf(&f))
		}
	}
	if id, ok := unrelatedChange(before, after, moves); ok {
		return refusal.New(refusal.Unrelated, "Run the package manager's install to bring the lockfile up to date, then fscan fix again; or upgrade by hand.",
			"The package manager would also change %s, which has nothing to do with it.", id)
	}
	if len(after.findings) >= len(before.findings) {
		return refusal.New(refusal.NotMoved, "Upgrade by hand.", "The upgrade cleared no finding.")
	}
	return nil
}

// unrelatedChange returns a package in use that went although it was neither
// moved nor needed by one that was.
func unrelatedChange(before, after *state, moves []manager.Move) (manager.PackageID, bool) {
	g := before.graph
	var moved []int
	for i := range g.Packages {
		id := manager.PackageID{Name: g.Packages[i].Name, Version: g.Packages[i].Version}
		if slices.ContainsFunc(moves, func(m manager.Move) bool { return m.From == id }) {
			moved = append(moved, i)
		}
	}
	related := map[manager.PackageID]bool{}
	for _, id := range reach(g, moved) {
		related[id] = true
	}
	for _, id := range reach(g, g.Roots) {
		if before.has(id) && !after.has(id) && !related[id] {
			return id, true
		}
	}
	return manager.PackageID{}, false
}

// majorTaken returns a version of another major line that an unchanged dependent
// of id got in its place, or "". A manager does that with a tag such as "latest".
func majorTaken(before, after *lockfile.Graph, id manager.PackageID) string {
	type edge struct{ dir, name, version, alias string }
	edgesTo := func(g *lockfile.Graph) map[edge][]string {
		versions := map[edge][]string{}
		for i := range g.Packages {
			from := &g.Packages[i]
			for _, d := range from.Dependencies {
				if to := &g.Packages[d.To]; to.Name == id.Name {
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
			if slices.Contains(had, id.Version) && !slices.ContainsFunc(had, func(old string) bool { return !upgrade.IsMajor(old, version) }) {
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
func reach(g *lockfile.Graph, starts []int) []manager.PackageID {
	var found []manager.PackageID
	seen := make([]bool, len(g.Packages))
	for queue := slices.Clone(starts); len(queue) > 0; queue = queue[1:] {
		if p := &g.Packages[queue[0]]; !seen[queue[0]] {
			seen[queue[0]] = true
			found = append(found, manager.PackageID{Name: p.Name, Version: p.Version})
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
	for _, id := range slices.SortedFunc(maps.Keys(a.copies), compareIDs) {
		if !b.has(id) {
			only[id.Name] = append(only[id.Name], id.Version)
		}
	}
	return only
}

func compareIDs(a, b manager.PackageID) int {
	switch {
	case a.Name != b.Name:
		return strings.Compare(a.Name, b.Name)
	case isBelow(a.Version, b.Version):
		return -1
	case isBelow(b.Version, a.Version):
		return 1
	}
	return cmp.Compare(a.Version, b.Version)
}
