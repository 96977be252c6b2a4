package scan

import (
	"reflect"
	"slices"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/internal/scan/notices"
)

// report joins the parts.
func (s *Scanner) report(parts []*part, n notices.List) *facts.Report {
	r := &facts.Report{SchemaVersion: facts.SchemaVersion, Policy: s.selection.FirstPolicy().Summary(), Selection: s.describe()}
	r.Database = s.advisories.describeSources(&n)
	if s.options.Since != "" {
		r.Changes = []facts.Change{}
	}
	total := 0
	for _, p := range parts {
		total += len(p.findings)
	}
	r.Findings = make([]facts.Finding, 0, total)
	r.Ignored, r.EarlyWarnings = []facts.Finding{}, []facts.Finding{}
	var policies []facts.Policy
	for _, p := range parts {
		if p.lockfile != nil {
			r.Lockfiles = append(r.Lockfiles, *p.lockfile)
			policies = append(policies, p.policy)
		}
		r.Findings = append(r.Findings, p.findings...)
		r.Ignored = append(r.Ignored, p.ignored...)
		r.EarlyWarnings = append(r.EarlyWarnings, p.earlyWarnings...)
		r.Upgrades = append(r.Upgrades, p.upgrades...)
		r.Changes = append(r.Changes, p.changes...)
		r.Cleared = append(r.Cleared, p.cleared...)
		n.Include(p.List)
	}
	r.Cleared = withoutStillPinned(r)
	for _, findings := range [][]facts.Finding{r.Findings, r.Ignored, r.EarlyWarnings, r.Cleared} {
		facts.SortFindings(findings)
	}
	r.Due = facts.Deadlines(r)
	markMalware(r.Changes, r.Findings)
	slices.SortStableFunc(r.Changes, facts.CompareChanges)
	if slices.ContainsFunc(policies, func(p facts.Policy) bool { return !reflect.DeepEqual(p, r.Policy) }) {
		for i := range r.Lockfiles {
			r.Lockfiles[i].Policy = &policies[i]
		}
	}
	r.Policy.Since = s.options.Since
	r.Policy.Changes = s.selection.Policies.Changes()
	if s.options.AllowUnverified {
		n.Lift(facts.UnverifiedChange)
	}
	r.Warnings = notices.Ordered(n.Warnings)
	r.Problems = n.ProblemsOfScan()
	r.Complete = len(r.Problems) == 0
	return r
}

// markMalware sets Malware on the changes that bring it.
func markMalware(changes []facts.Change, findings []facts.Finding) {
	brought := map[facts.PackageKey]bool{}
	for i := range findings {
		if facts.BringsMalware(findings[i]) {
			brought[findings[i].PackageKey()] = true
		}
	}
	for i := range changes {
		c := &changes[i]
		c.Malware = slices.ContainsFunc(c.To, func(version string) bool {
			return brought[facts.PackageKey{Lockfile: c.Lockfile, Name: c.Name, Version: version}]
		})
	}
}

// describe says what narrowed the scan.
func (s *Scanner) describe() facts.Selection {
	selection := facts.Selection{
		Workspaces: s.options.Workspaces, Exclude: s.selection.Excluded(),
		NoUsage: s.options.NoUsage, History: s.options.History, Installed: s.options.Installed,
	}
	if len(s.options.Only) > 0 {
		selection.Only = s.options.Only
	}
	if !s.options.HistoryFrom.IsZero() {
		selection.HistoryFrom = s.options.HistoryFrom.Format(time.DateOnly)
	}
	return selection
}

// ignoreWarnings tells of the ignores that have expired or are unused.
func (s *Scanner) ignoreWarnings(parts []*part, complete bool) []facts.Notice {
	isNarrowed := len(s.options.Workspaces)+len(s.options.Only) > 0 || s.options.Installed || s.options.History
	tally := policy.Tally{
		Matched: map[*policy.Ignore][]string{}, Missed: map[*policy.Ignore]bool{}, Uncertain: map[*policy.Ignore]bool{},
		SawEverything: complete && !isNarrowed && !s.selection.BorrowsPolicy(),
	}
	for _, p := range parts {
		for _, use := range p.matchedIgnores {
			tally.Matched[use.ignore] = append(tally.Matched[use.ignore], use.on)
			tally.Missed[use.ignore] = tally.Missed[use.ignore] || !use.isExcused
		}
		for _, ignore := range p.uncertainIgnores {
			tally.Uncertain[ignore] = true
		}
	}
	return s.selection.Policies.Warnings(tally, s.advisories.now)
}
