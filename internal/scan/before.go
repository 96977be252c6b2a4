package scan

import (
	"slices"

	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/report"
)

// findingsBefore is what today's advisories find in the ref.
type findingsBefore map[flaw][]match

// flaw is an advisory on a package, whatever the version.
type flaw struct{ name, id string }

func (m match) flaw() flaw { return flaw{m.Package.Name, m.Advisory.ID} }

// matchBefore matches the ref's graphs that stood in the place of in.
func (s *Scanner) matchBefore(in *input, graphs []*lockfile.Graph) (findingsBefore, error) {
	before := findingsBefore{}
	for _, old := range graphs {
		v := s.view(in, old)
		if v.chosen == nil {
			continue
		}
		found, err := s.match(in, v)
		if err != nil {
			return nil, err
		}
		for m := range found.all() {
			if !m.undecided {
				before[m.flaw()] = append(before[m.flaw()], m)
			}
		}
	}
	return before, nil
}

// has reports whether the ref had m. It did not if m has since reached production, or
// has escaped an ignore by a further workspace or dependency.
func (b findingsBefore) has(m match) bool {
	const dev = string(lockfile.Dev)
	return slices.ContainsFunc(b[m.flaw()], func(old match) bool {
		nowShips := old.Package.Scope == dev && m.Package.Scope != dev
		hasNewWay := func() bool { return !isSubset(m.Workspaces, old.Workspaces) || !isSubset(m.Via, old.Via) }
		escaped := old.isExcused() && !m.isExcused() && hasNewWay()
		return !nowShips && !escaped
	})
}

// clearedBy returns the findings that the ref reported and now does not have at all.
func (b findingsBefore) clearedBy(in *input, now matches) []report.Finding {
	remaining := map[flaw]bool{}
	for m := range now.all() {
		remaining[m.flaw()] = true
	}
	var cleared []report.Finding
	for flaw, list := range b {
		for _, old := range list {
			wasReported := !old.isExcused() && !old.advisory.Unconfirmed && !in.policy.Omits(old.Finding)
			if wasReported && !remaining[flaw] {
				f := *old.Finding
				f.Line = 0 // It was one of the ref's file.
				cleared = append(cleared, f)
			}
		}
	}
	return cleared
}

func isSubset(some, all []string) bool {
	set := setOf(all)
	return !slices.ContainsFunc(some, func(item string) bool { return !set[item] })
}
