package scan

import (
	"fmt"
	"slices"

	"github.com/fscan-dev/fscan/lockfile"
)

// baseFindings is what today's advisories find in the ref.
type baseFindings map[flaw][]match

// flaw is an advisory on a package, whatever the version.
type flaw struct{ name, id string }

func (m match) flaw() flaw { return flaw{m.Package.Name, m.Advisory.ID} }

// has reports whether the ref had m. It did not if m has since reached production, or
// has escaped an ignore by reaching a further workspace.
func (b baseFindings) has(m match) bool {
	const dev = string(lockfile.Dev)
	return slices.ContainsFunc(b[m.flaw()], func(old match) bool {
		nowShips := old.Package.Scope == dev && m.Package.Scope != dev
		escaped := old.isExcused() && !m.isExcused() && !isSubset(m.Workspaces, old.Workspaces)
		return !nowShips && !escaped
	})
}

func isSubset(some, all []string) bool {
	set := setOf(all)
	return !slices.ContainsFunc(some, func(item string) bool { return !set[item] })
}

// baseFindingsOf matches what the ref had in place of g.
func (s *Scanner) baseFindingsOf(in *input, g *lockfile.Graph, n *notices) (baseFindings, error) {
	if in.target.base == nil {
		return nil, nil
	}
	graphs, err := in.target.base.predecessors(in, g)
	if err != nil {
		n.warn("unreadable-base", in.path, 0, fmt.Sprintf(
			"the lockfile in %s cannot be read, so its findings count as new: %v", s.options.Since, err))
	}
	before := baseFindings{}
	for _, old := range graphs {
		v := s.view(in, old)
		if v.chosen == nil {
			continue
		}
		found, err := s.match(in, v)
		if err != nil {
			return nil, err
		}
		for _, p := range found.packages {
			for _, m := range p.matches {
				if !m.undecided {
					before[m.flaw()] = append(before[m.flaw()], m)
				}
			}
		}
	}
	return before, nil
}
