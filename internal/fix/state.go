package fix

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/lockfile"
)

// state is one version of a project's files, with what a scan makes of it.
type state struct {
	files    edit.Files
	graph    *lockfile.Graph
	findings []facts.Finding
	problems []facts.Notice
	manager  project.Manager
	// advisoriesOf and latestOf look up a package, in a state that has been scanned.
	advisoriesOf func(name string) ([]advisories.Advisory, error)
	latestOf     func(name string) string
	// copies holds the indexes of each registry package in the graph.
	copies     map[manager.PackageID][]int
	dependents [][]lockfile.Dependent
	// entries returns the lockfile's entries by their lines.
	entries func() map[int]doctree.Node
}

func idOf(f *facts.Finding) manager.PackageID {
	return manager.PackageID{Name: f.Package.Name, Version: f.Package.Version}
}

func newState(f edit.Files, g *lockfile.Graph) *state {
	s := &state{files: f, graph: g, copies: map[manager.PackageID][]int{}, dependents: g.Dependents()}
	s.manager, _ = project.ManagerOf(g.Format)
	s.entries = sync.OnceValue(func() map[int]doctree.Node { return readEntries(f[path.Base(g.Path)], g.Format) })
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
	return cmp.Or(strings.Compare(a.Name, b.Name), semver.Order(a.Version, b.Version))
}

// reach returns the packages at and below those that start chooses.
func (s *state) reach(start func(index int) bool) map[manager.PackageID]bool {
	var chosen []int
	for i := range s.graph.Packages {
		if start(i) {
			chosen = append(chosen, i)
		}
	}
	found := map[manager.PackageID]bool{}
	for _, i := range s.graph.Below(chosen, lockfile.AnyEdge) {
		found[s.idAt(i)] = true
	}
	return found
}

func (s *state) isRoot(index int) bool { return slices.Contains(s.graph.Roots, index) }
