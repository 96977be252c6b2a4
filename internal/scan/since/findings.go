package since

import (
	"maps"
	"slices"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/lockfile"
)

// Findings is what today's advisories find in the ref.
type Findings map[facts.Flaw][]oldFinding

type oldFinding struct {
	*facts.Finding
	wasReported bool
}

// Add notes a finding of the ref, and whether a scan of the ref would have reported it.
func (before Findings) Add(f *facts.Finding, wasReported bool) {
	before[f.Flaw()] = append(before[f.Flaw()], oldFinding{f, wasReported})
}

// Has reports whether the ref had f. It did not if f has since reached production, has
// escaped an ignore by a further workspace or dependency, or has lost the usage evidence by which p excused it.
func (before Findings) Has(f *facts.Finding, p policy.Policy) bool {
	return slices.ContainsFunc(before[f.Flaw()], func(old oldFinding) bool {
		nowShips := ReachesProduction(old.Package.Scope, f.Package.Scope)
		hasNewWay := func() bool { return !isSubset(f.Workspaces, old.Workspaces) || !isSubset(f.Via, old.Via) }
		lostItsIgnore := old.Reason != "" && f.Reason == ""
		escaped := lostItsIgnore && hasNewWay()
		nowUsed := p.ExcusesByUsage(old.Finding) && !p.ExcusesByUsage(f)
		return !nowShips && !escaped && !nowUsed
	})
}

// ReachesProduction reports whether a package's change of scope takes it out of development.
func ReachesProduction(from, to string) bool {
	return from == string(lockfile.Dev) && to != string(lockfile.Dev)
}

// Lacks reports whether the ref had f's advisory on no version of the package.
func (before Findings) Lacks(f *facts.Finding) bool { return len(before[f.Flaw()]) == 0 }

// Scopes returns the scope of each package that had a finding, by name and version.
func (before Findings) Scopes() map[string]map[string]string {
	scopes := map[string]map[string]string{}
	for key, list := range before {
		if scopes[key.Name] == nil {
			scopes[key.Name] = map[string]string{}
		}
		for _, old := range list {
			scopes[key.Name][old.Package.Version] = old.Package.Scope
		}
	}
	return scopes
}

// Cleared returns the findings that the ref reported, and that now does not have at all.
func (before Findings) Cleared(now []*facts.Finding) []facts.Finding {
	gone := maps.Clone(before)
	for _, f := range now {
		delete(gone, f.Flaw())
	}
	var cleared []facts.Finding
	for _, list := range gone {
		for _, old := range list {
			if old.wasReported {
				f := *old.Finding
				f.Line, f.Usage = 0, nil // They point into the ref's files.
				cleared = append(cleared, f)
			}
		}
	}
	return cleared
}

// NeedsUsage reports whether Has depends on the ref's usage evidence for f.
func NeedsUsage(f *facts.Finding, p policy.Policy) bool {
	return p.HeedsUsage() && f.Usage != nil && !p.ExcusesByUsage(f)
}

func isSubset(some, all []string) bool {
	set := lists.Set(all)
	return !slices.ContainsFunc(some, func(item string) bool { return !set[item] })
}
