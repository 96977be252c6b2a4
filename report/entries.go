package report

import (
	"cmp"
	"slices"
)

// standing says which list of the report a finding is in.
type standing int

const (
	standingConfirmed standing = iota
	standingEarlyWarning
	standingIgnored
)

// entry is a finding together with what the rest of the report says of it.
type entry struct {
	*Finding
	standing standing
	upgrade  *Upgrade
}

// entries lists the findings of the given standings, each in the report's order.
func (r *Report) entries(standings ...standing) []entry {
	var entries []entry
	for _, s := range standings {
		for _, g := range r.groups(s) {
			for i := range g.findings {
				entries = append(entries, entry{&g.findings[i], s, g.upgrade})
			}
		}
	}
	return entries
}

// groups groups the findings of one standing. Only confirmed findings steer
// upgrades, so the others are given none.
func (r *Report) groups(s standing) []packageGroup {
	if s == standingConfirmed {
		return r.byPackage(r.Findings)
	}
	findings := r.EarlyWarnings
	if s == standingIgnored {
		findings = r.Ignored
	}
	return new(Report).byPackage(findings)
}

// severityRank is 0 for the worst severity. An unknown one could be anything,
// so it ranks above low.
func severityRank(severity string) int {
	switch severity {
	case "critical":
		return 0
	case "high":
		return 1
	case "medium":
		return 2
	case "low":
		return 4
	}
	return 3
}

// compareGravity orders findings for the formats that cannot show them all.
func compareGravity(a, b *Finding) int {
	return cmp.Or(
		trueFirst(a.Blocking, b.Blocking),
		trueFirst(a.Advisory.Malware, b.Advisory.Malware),
		trueFirst(a.Advisory.Exploited, b.Advisory.Exploited),
		cmp.Compare(severityRank(a.Advisory.Severity), severityRank(b.Advisory.Severity)),
	)
}

// gravestFirst sorts each group's findings, and the groups by their first.
func gravestFirst(groups []packageGroup) []packageGroup {
	for _, g := range groups {
		slices.SortStableFunc(g.findings, func(a, b Finding) int { return compareGravity(&a, &b) })
	}
	slices.SortStableFunc(groups, func(a, b packageGroup) int { return compareGravity(&a.findings[0], &b.findings[0]) })
	return groups
}

// clears reports whether moving to UpgradeTo removes this finding.
func (e entry) clears() bool {
	if e.upgrade != nil {
		return !slices.Contains(e.upgrade.Remaining, e.Advisory.ID)
	}
	return e.standing != standingEarlyWarning && e.UpgradeTo != "" && e.FixedIn != ""
}

func (s standing) noun() string {
	return [...]string{"finding", "early warning", "ignored finding"}[s]
}

// lead returns the finding whose remedy speaks for a group: malware, or else the
// first that the upgrade clears.
func (g packageGroup) lead(s standing) entry {
	for i := range g.findings {
		if g.findings[i].Advisory.Malware {
			return entry{&g.findings[i], s, g.upgrade}
		}
	}
	for i := range g.findings {
		if e := (entry{&g.findings[i], s, g.upgrade}); e.clears() {
			return e
		}
	}
	return entry{&g.findings[0], s, g.upgrade}
}

// isOldDebt reports whether f passes and the ref of Policy.Since had it too.
func isOldDebt(f Finding) bool { return f.Existing && !f.Blocking }

func oldDebt(findings []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !isOldDebt(f) })
}
