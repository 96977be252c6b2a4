package scan

import (
	"fmt"
	"slices"

	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
	"github.com/fscan-dev/fscan/report"
)

// debt is the findings of the ref, by package name and advisory id, whatever the version.
type debt map[[2]string][]oldFinding

type oldFinding struct {
	// shipped is set if the package could reach production.
	shipped    bool
	ignored    bool
	workspaces []string
}

// has reports whether the ref had f. A finding that the ref ignored, and that has
// escaped the ignore by reaching a further workspace, is new.
func (d debt) has(f *report.Finding, ignored bool) bool {
	return slices.ContainsFunc(d[[2]string{f.Package.Name, f.Advisory.ID}], func(old oldFinding) bool {
		escaped := old.ignored && !ignored &&
			slices.ContainsFunc(f.Workspaces, func(name string) bool { return !slices.Contains(old.workspaces, name) })
		return !escaped && (old.shipped || f.Package.Scope == string(lockfile.Dev))
	})
}

// debtOf matches what the ref had in place of g against today's advisories.
func (s *scanner) debtOf(j *job, g *lockfile.Graph, n *notices) (debt, error) {
	if j.target.base == nil {
		return nil, nil
	}
	graphs, err := s.predecessors(j, g)
	if err != nil {
		n.warn("unreadable-base", j.path, 0, fmt.Sprintf("the lockfile in %s cannot be read, so its findings count as new: %v", s.scope.Since, err))
	}
	d := debt{}
	for _, old := range graphs {
		roots := rootsOf(old)
		if old, _ = s.narrow(j, old); old == nil {
			continue
		}
		known, err := s.advisoriesFor(old)
		if err != nil {
			return nil, err
		}
		for _, result := range matcher.Match(old, known) {
			for _, a := range result.Affected {
				f := s.finding(report.Finding{Package: describePackage(result.Package), Workspaces: result.Workspaces}, a)
				key := [2]string{result.Name, a.ID}
				d[key] = append(d[key], oldFinding{result.Scope != lockfile.Dev, j.policy.Covers(*f, roots, s.options.Now), result.Workspaces})
			}
		}
	}
	return d, nil
}
