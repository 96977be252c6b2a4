package usage

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/lockfile"
)

func (q Query) is(entry lockfile.Package) bool {
	return entry.Name == q.Package && entry.Version == q.Version && !isOwn(entry)
}

func isOwn(entry lockfile.Package) bool { return entry.Source == lockfile.Workspace }

// dependentsIn returns, for each package that the workspace reaches, those that depend on it there.
func (w *workspace) dependentsIn(graph *lockfile.Graph) map[int][]int {
	if w.dependents != nil {
		return w.dependents
	}
	w.nodes = map[int]bool{}
	w.dependents = map[int][]int{}
	var pending []int
	for _, member := range append([]*workspace{w}, w.members...) {
		if member.node >= 0 {
			w.nodes[member.node] = true
			w.dependents[member.node] = nil
			pending = append(pending, member.node)
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		from := pending[0]
		for _, dependency := range graph.Packages[from].Dependencies {
			if dependency.Kind == lockfile.Development && !w.nodes[from] {
				continue
			}
			if _, seen := w.dependents[dependency.To]; !seen {
				pending = append(pending, dependency.To)
			}
			w.dependents[dependency.To] = append(w.dependents[dependency.To], from)
		}
	}
	return w.dependents
}

// edge is a dependency, seen from the package that it leads to.
type edge struct {
	from          int
	isDevelopment bool
}

func edgesInto(graph *lockfile.Graph) [][]edge {
	edges := make([][]edge, len(graph.Packages))
	for from, entry := range graph.Packages {
		for _, dependency := range entry.Dependencies {
			edges[dependency.To] = append(edges[dependency.To], edge{from, dependency.Kind == lockfile.Development})
		}
	}
	return edges
}

// reaching returns the entries that reach one of targets. Only the first step may be a development dependency.
func (p *Project) reaching(targets []int) map[int]bool {
	reaches, visited := map[int]bool{}, map[int]bool{}
	for pending := slices.Clone(targets); len(pending) > 0; pending = pending[1:] {
		if visited[pending[0]] {
			continue
		}
		visited[pending[0]] = true
		reaches[pending[0]] = true
		for _, e := range p.edgesInto[pending[0]] {
			reaches[e.from] = true
			if !e.isDevelopment {
				pending = append(pending, e.from)
			}
		}
	}
	return reaches
}

// entries returns the lockfile's entries called name that the workspace reaches.
func (s *scope) entries(name string) []int {
	var found []int
	for _, i := range s.project.entriesByName[name] {
		if _, reached := s.dependentsIn(s.project.graph)[i]; reached {
			found = append(found, i)
		}
	}
	return found
}

// copies returns the entries of the finding's version that the workspace reaches.
func (s *scope) copies() []int {
	return slices.DeleteFunc(s.entries(s.query.Package), func(i int) bool { return !s.query.is(s.project.graph.Packages[i]) })
}

// above walks up from the finding's copies, and goes on from each dependent for which enter returns true.
func (s *scope) above(enter func(dependent, of int) bool) {
	pending := s.copies()
	seen := map[int]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		for _, dependent := range s.dependents[pending[0]] {
			if enter(dependent, pending[0]) && !seen[dependent] {
				seen[dependent] = true
				pending = append(pending, dependent)
			}
		}
	}
}

// directDependencies returns the names of the project's own dependencies that lead to the finding.
func (s *scope) directDependencies() []string {
	names := map[string]bool{}
	if s.project.graph == nil {
		return []string{s.query.Package}
	}
	s.above(func(dependent, of int) bool {
		isDirect := s.nodes[dependent] || isOwn(s.project.graph.Packages[dependent])
		if isDirect {
			names[s.project.graph.Packages[of].Name] = true
		}
		return !isDirect
	})
	return slices.Sorted(maps.Keys(names))
}

// unmodelled returns the dependents whose use of the package no condition accounts for.
// Those of a modelled wrapper count too, since they can use the package through it.
func (s *scope) unmodelled(modelled []string) []int {
	if s.project.graph == nil {
		return nil
	}
	entries := s.project.graph.Packages
	found := map[int]bool{}
	s.above(func(dependent, of int) bool {
		name := entries[dependent].Name
		switch {
		case s.nodes[dependent] || isOwn(entries[dependent]) || s.project.isPassive(name, entries[of].Name):
		case slices.Contains(modelled, name):
			return true
		default:
			found[dependent] = true
		}
		return false
	})
	return slices.Sorted(maps.Keys(found))
}

// isPassive reports whether a dependent is known to meet no trigger of a package by itself.
func (p *Project) isPassive(dependent, of string) bool {
	return slices.ContainsFunc(p.packages[of].Passive, func(glob string) bool {
		matches, _ := path.Match(glob, dependent)
		return matches
	})
}

// namesOf returns the names of entries of the lockfile, in order and each once.
func (s *scope) namesOf(entries []int) []string {
	names := lists.Map(entries, func(i int) string { return s.project.graph.Packages[i].Name })
	slices.Sort(names)
	return slices.Compact(names)
}

// isOnlyNested reports whether the workspace's code uses another version, and only unmodelled dependents use the finding's.
func (s *scope) isOnlyNested(modelled []string) bool {
	if len(s.entries(s.query.Package)) == len(s.copies()) || len(s.unmodelled(modelled)) == 0 || !s.Declares(s.query.Package) {
		return false
	}
	isReached := false
	s.above(func(dependent, _ int) bool {
		entry := s.project.graph.Packages[dependent]
		isReached = isReached || s.nodes[dependent] || isOwn(entry)
		return slices.Contains(modelled, entry.Name)
	})
	return !isReached
}

// isKin reports whether two packages have the same functions, as lodash, lodash-es and lodash.get do.
func (p *Project) isKin(a, b string) bool {
	family := func(name string) string {
		for first, model := range p.packages {
			if slices.Contains(model.Also, name) || (model.Whole != nil && strings.HasPrefix(name, first+".")) {
				return first
			}
		}
		return name
	}
	return family(a) == family(b)
}

// isSeparateKin reports whether name has the same functions as the finding's package, from code of its own.
func (s *scope) isSeparateKin(name string) bool {
	entries := s.entries(name)
	return len(entries) > 0 && s.project.isKin(name, s.query.Package) && !slices.ContainsFunc(entries, func(i int) bool {
		return slices.ContainsFunc(s.project.graph.Packages[i].Dependencies, func(d lockfile.Dependency) bool {
			return s.query.is(s.project.graph.Packages[d.To])
		})
	})
}

// UsesOtherCopy implements match.Scope.
func (s *scope) UsesOtherCopy(dependent string) bool {
	if s.isGroup() {
		return false
	}
	usesOther := false
	for _, i := range s.entries(dependent) {
		for _, dependency := range s.project.graph.Packages[i].Dependencies {
			entry := s.project.graph.Packages[dependency.To]
			if s.query.is(entry) {
				return false
			}
			usesOther = usesOther || entry.Name == s.query.Package
		}
	}
	return usesOther
}
