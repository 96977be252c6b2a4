package scan

import (
	"reflect"
	"slices"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/policy"
)

// assemble joins the verdicts into a report.
func (s *Scanner) assemble(verdicts []*verdict, n notices) *facts.Report {
	r := &facts.Report{SchemaVersion: facts.SchemaVersion, Policy: s.targets[0].policy.Summary(), Selection: s.describe()}
	r.Database = s.advisories.describeSources(&n)
	if s.options.Since != "" {
		r.Changes = []facts.Change{}
	}
	total := 0
	for _, v := range verdicts {
		total += len(v.findings)
	}
	r.Findings, r.Ignored, r.EarlyWarnings = make([]facts.Finding, 0, total), []facts.Finding{}, []facts.Finding{}
	var policies []facts.Policy
	for _, v := range verdicts {
		if v.lockfile != nil {
			r.Lockfiles, policies = append(r.Lockfiles, *v.lockfile), append(policies, v.input.policy.Summary())
		}
		r.Findings, r.Ignored = append(r.Findings, v.findings...), append(r.Ignored, v.ignored...)
		r.EarlyWarnings, r.Upgrades = append(r.EarlyWarnings, v.earlyWarnings...), append(r.Upgrades, v.upgrades...)
		r.Changes, r.Cleared = append(r.Changes, v.changes...), append(r.Cleared, v.cleared...)
		n.include(v.notices)
	}
	for _, findings := range [][]facts.Finding{r.Findings, r.Ignored, r.EarlyWarnings, r.Cleared} {
		facts.SortFindings(findings)
	}
	if slices.ContainsFunc(policies, func(p facts.Policy) bool { return !reflect.DeepEqual(p, r.Policy) }) {
		for i := range r.Lockfiles {
			r.Lockfiles[i].Policy = &policies[i]
		}
	}
	r.Policy.Since = s.options.Since
	r.Policy.Changes = slices.Compact(slices.Sorted(slices.Values(s.policyChanges)))
	r.Warnings, r.Problems = ordered(n.warnings), n.problemsOfScan()
	r.Complete = len(r.Problems) == 0
	return r
}

// describe says what narrowed the scan.
func (s *Selection) describe() facts.Selection {
	var excluded []string
	for _, t := range s.targets {
		excluded = append(excluded, t.found.Excluded...)
	}
	slices.Sort(excluded)
	selection := facts.Selection{
		Workspaces: s.options.Workspaces, Exclude: slices.Compact(excluded),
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
func (s *Scanner) ignoreWarnings(verdicts []*verdict, complete bool) []facts.Notice {
	// A lockfile that is named by itself may be under a policy that serves others too.
	borrowsPolicy := slices.ContainsFunc(s.targets, func(t *target) bool { return t.isLoose || t.isFile && t.dir != s.options.Dir })
	isNarrowed := len(s.options.Workspaces)+len(s.options.Only) > 0 || s.options.Installed || s.options.History
	tally := policy.Tally{
		Matched: map[*policy.Ignore][]string{}, Uncertain: map[*policy.Ignore]bool{},
		SawEverything: complete && !isNarrowed && !borrowsPolicy,
	}
	for _, v := range verdicts {
		for _, use := range v.matchedIgnores {
			tally.Matched[use.ignore] = append(tally.Matched[use.ignore], use.on)
		}
		for _, ignore := range v.uncertainIgnores {
			tally.Uncertain[ignore] = true
		}
	}
	var warnings []facts.Notice
	for _, file := range s.policies {
		warnings = append(warnings, file.inForce.Warnings(tally, file.editable, s.advisories.now)...)
	}
	return warnings
}
