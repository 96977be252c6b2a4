package scan

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/internal/scan/history"
	"github.com/fscan-dev/fscan/internal/scan/inputs"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
)

// matches is what the advisories and the ignores say of one graph.
type matches struct {
	packages []matchedPackage
	// uncertainIgnores are about advisories that this scan leaves out.
	uncertainIgnores []*policy.Ignore
	warnings         []facts.Notice
}

func (found matches) all() iter.Seq[match] {
	return func(yield func(match) bool) {
		for _, p := range found.packages {
			for _, m := range p.matches {
				if !yield(m) {
					return
				}
			}
		}
	}
}

func (found matches) findings() []*facts.Finding {
	var list []*facts.Finding
	for m := range found.all() {
		list = append(list, m.Finding)
	}
	return list
}

// matchedPackage is one version of a package that some advisory affects, or may affect.
type matchedPackage struct {
	name, version string
	// known holds the package's advisories, for any version.
	known   []advisories.Advisory
	matches []match
	// held is its history, if the input is the past version that stands for it.
	held    *history.Held
	upgrade *facts.Upgrade
}

// match is a finding whose advice and place in the report are still open.
type match struct {
	*facts.Finding
	advisory advisories.Advisory
	// undecided is set when the advisory's range cannot be read.
	undecided bool
	excuse    policy.Excuse
}

func (m match) isExcused() bool { return m.excuse.Reason != "" }

// dropOutdatedExcuses undoes each VEX statement that an earlier scan made from code which now meets the trigger.
func (found matches) dropOutdatedExcuses() {
	for _, p := range found.packages {
		for i := range p.matches {
			if m := &p.matches[i]; m.excuse.ByUsage && m.UsageStatus() == facts.InUse {
				m.excuse.Reason, m.Reason, m.State, m.Justification = "", "", "", ""
			}
		}
	}
}

// match finds the affected packages among those that the scan chooses of a graph,
// which may be that of in or of its predecessor.
func (s *Scanner) match(in *inputs.Input, whole, chosen *lockfile.Graph) (matches, error) {
	if chosen == nil {
		return matches{}, nil
	}
	known, leftOut, err := s.advisoriesFor(in, chosen)
	if err != nil {
		return matches{}, err
	}
	var found matches
	owner := projectOf(whole)
	owner.WorkDir = s.options.Dir
	owner.Product = s.productOf(in, whole)
	for _, a := range leftOut {
		found.uncertainIgnores = append(found.uncertainIgnores, in.Policy.IgnoresOf(a.Package, Describe(a, s.advisories.sources))...)
	}
	for _, result := range matcher.Match(chosen, known) {
		p := matchedPackage{name: result.Name, version: result.Version, known: known[result.Name]}
		described := asPinned(describePackage(result.Package), in.Pin())
		for i, a := range slices.Concat(result.Affected, result.Undecided) {
			if !s.options.wants(a) || (in.OnlyMalware && !a.Malware) {
				continue
			}
			f := &facts.Finding{
				Lockfile: in.Path, Line: result.Line, Package: described, Product: owner.Product,
				Workspaces: result.Workspaces, Via: result.Via, Paths: result.Paths,
				Advisory: Describe(a, s.advisories.sources), FixedIn: a.FixedIn(result.Version),
			}
			own := *f
			own.Advisory.Aliases = ownAliases(a)
			excuse := in.Policy.Excuse(&own, owner, s.advisories.now)
			found.noteSharedIDs(in, f, a, owner)
			found.warnings = append(found.warnings, s.strayRulesOf(in, a)...)
			f.Reason, f.Until, f.State, f.Justification = excuse.Reason, excuse.Until, excuse.State, excuse.Justification
			f.Owner = excuse.Owner
			p.matches = append(p.matches, match{Finding: f, advisory: a, undecided: i >= len(result.Affected), excuse: excuse})
		}
		if p.matches != nil {
			found.packages = append(found.packages, p)
		}
	}
	return found, nil
}

// ownAliases leaves out those that may be about another advisory, which neither an ignore
// nor a usage rule must go by.
func ownAliases(a advisories.Advisory) []string {
	return slices.DeleteFunc(slices.Clone(a.Aliases), func(id string) bool { return a.SharedAliases[id] != nil })
}

// noteSharedIDs warns of an ignore by an id that could be about several advisories.
func (found *matches) noteSharedIDs(in *inputs.Input, f *facts.Finding, a advisories.Advisory, owner policy.Project) {
	for id, candidates := range a.SharedAliases {
		if len(candidates) > 1 && in.Policy.Names(id, f, owner) {
			found.uncertainIgnores = append(found.uncertainIgnores, in.Policy.IgnoresOf(a.Package, facts.Advisory{ID: id})...)
			found.warnings = append(found.warnings, facts.Notice{Code: facts.AmbiguousIgnore, Path: in.Path, Message: fmt.Sprintf(
				"%s is listed by several advisories of %s, so ignoring it covers none of them; use one of: %s",
				id, a.Package, strings.Join(candidates, ", "))})
		}
	}
}

func projectOf(g *lockfile.Graph) policy.Project {
	owner := policy.Project{Name: g.Packages[g.Roots[0]].Name, Workspaces: map[string]string{}, Versions: map[string]string{}}
	for _, root := range g.Roots {
		owner.Workspaces[g.Packages[root].Dir] = g.Packages[root].Name
		owner.Versions[g.Packages[root].Name] = g.Packages[root].Version
	}
	return owner
}
