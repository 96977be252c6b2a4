package scan

import (
	"context"
	"slices"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/lockfile"
)

// findingsBefore is what today's advisories find in the ref.
type findingsBefore map[flaw][]match

// flaw is an advisory on a package, whatever the version.
type flaw struct{ name, id string }

func (m match) flaw() flaw { return flaw{m.Package.Name, m.Advisory.ID} }

// matchBefore matches the ref's graphs that stood in the place of in, which now has found.
func (s *Scanner) matchBefore(ctx context.Context, in *input, graphs []*lockfile.Graph, now matches) (findingsBefore, error) {
	usageDecides := false
	for m := range now.all() {
		usageDecides = usageDecides || in.policy.Summary().IgnoreNotInUse && m.Usage != nil && !m.isNotInUse()
	}
	before := findingsBefore{}
	for _, old := range graphs {
		v := s.view(in, old)
		if v.chosen == nil {
			continue
		}
		found, err := s.match(in, v)
		if b := in.target.base; err == nil && usageDecides {
			err = s.addUsage(ctx, in, b.root, b.tree, v.chosen, found)
		}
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

// has reports whether the ref had m. It did not if m has since reached production, has
// escaped an ignore by a further workspace or dependency, or is no longer known to be unused.
func (b findingsBefore) has(m match) bool {
	const dev = string(lockfile.Dev)
	return slices.ContainsFunc(b[m.flaw()], func(old match) bool {
		nowShips := old.Package.Scope == dev && m.Package.Scope != dev
		hasNewWay := func() bool { return !isSubset(m.Workspaces, old.Workspaces) || !isSubset(m.Via, old.Via) }
		escaped := old.isExcused() && !m.isExcused() && hasNewWay()
		nowUsed := old.isNotInUse() && !m.isNotInUse()
		return !nowShips && !escaped && !nowUsed
	})
}

// clearedBy returns the findings that the ref reported and now does not have at all.
func (b findingsBefore) clearedBy(in *input, now matches) []facts.Finding {
	remaining := map[flaw]bool{}
	for m := range now.all() {
		remaining[m.flaw()] = true
	}
	var cleared []facts.Finding
	for flaw, list := range b {
		for _, old := range list {
			wasReported := !old.isExcused() && !old.advisory.Unconfirmed && !in.policy.Omits(old.Finding)
			if wasReported && !remaining[flaw] {
				f := *old.Finding
				f.Line, f.Usage = 0, nil // They point into the ref's files.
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
