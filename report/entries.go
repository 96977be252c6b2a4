package report

import (
	"cmp"
	"slices"

	"github.com/fscan-dev/fscan/internal/severity"
)

// findingKind says which list of the report a finding is in.
type findingKind int

const (
	kindConfirmed findingKind = iota
	kindEarlyWarning
	kindIgnored
)

func (k findingKind) noun() string {
	return [...]string{"finding", "early warning", "ignored finding"}[k]
}

// entry is a finding together with what the rest of the report says of it.
type entry struct {
	*Finding
	kind    findingKind
	upgrade *Upgrade
}

// clears reports whether moving to UpgradeTo removes this finding.
func (e entry) clears() bool {
	if e.upgrade != nil {
		return !slices.Contains(e.upgrade.Remaining, e.Advisory.ID)
	}
	return e.kind != kindEarlyWarning && e.UpgradeTo != "" && e.FixedIn != ""
}

// packageGroup is the findings of one version of one package in one lockfile.
type packageGroup struct {
	// The first finding is the most urgent. All share its Lockfile, Line, Package,
	// UpgradeTo, Workspaces and Paths.
	findings []Finding
	kind     findingKind
	// upgrade is nil when there is no version to move to.
	upgrade *Upgrade
}

// entries lists the findings of the given kinds, package by package.
func (r *Report) entries(kinds ...findingKind) []entry {
	var entries []entry
	for _, kind := range kinds {
		for _, g := range r.groups(kind) {
			entries = append(entries, g.entries()...)
		}
	}
	return entries
}

// groups groups the findings of one kind. Only confirmed findings steer upgrades,
// so the others are given none.
func (r *Report) groups(kind findingKind) []packageGroup {
	switch kind {
	case kindEarlyWarning:
		return groupByPackage(r.EarlyWarnings, kind, nil)
	case kindIgnored:
		return groupByPackage(r.Ignored, kind, nil)
	}
	return r.byPackage(r.Findings)
}

// byPackage groups some of the confirmed findings.
func (r *Report) byPackage(findings []Finding) []packageGroup {
	return groupByPackage(findings, kindConfirmed, r.Upgrades)
}

// groupByPackage returns the groups in the order of each package's first finding.
func groupByPackage(findings []Finding, kind findingKind, upgrades []Upgrade) []packageGroup {
	type key struct{ lockfile, name, version string }
	upgradeOf := make(map[key]*Upgrade, len(upgrades))
	for i, u := range upgrades {
		upgradeOf[key{u.Lockfile, u.Name, u.From}] = &upgrades[i]
	}
	var groups []packageGroup
	index := map[key]int{}
	for _, f := range findings {
		k := key{f.Lockfile, f.Package.Name, f.Package.Version}
		i, seen := index[k]
		if !seen {
			i = len(groups)
			index[k] = i
			groups = append(groups, packageGroup{kind: kind, upgrade: upgradeOf[k]})
		}
		groups[i].findings = append(groups[i].findings, f)
	}
	return groups
}

func (g packageGroup) entries() []entry {
	entries := make([]entry, len(g.findings))
	for i := range g.findings {
		entries[i] = entry{&g.findings[i], g.kind, g.upgrade}
	}
	return entries
}

// main returns the finding whose remedy speaks for the package: malware, or else
// the first that the upgrade clears.
func (g packageGroup) main() entry {
	entries := g.entries()
	if i := slices.IndexFunc(g.findings, isMalware); i >= 0 {
		return entries[i]
	}
	return entries[max(slices.IndexFunc(entries, entry.clears), 0)]
}

func (g packageGroup) blocks() bool { return slices.ContainsFunc(g.findings, isBlocking) }

// cleared counts the findings that the group's upgrade removes.
func (g packageGroup) cleared() int {
	if g.upgrade == nil {
		return 0
	}
	return count(g.entries(), entry.clears)
}

// commands returns the upgrade's commands, each to be run by itself.
func (u *Upgrade) commands() []string {
	if len(u.Commands) == 0 && u.Command != "" {
		return []string{u.Command}
	}
	return u.Commands
}

func isBlocking(f Finding) bool { return f.Blocking }
func isMalware(f Finding) bool  { return f.Advisory.Malware }

// isPreexisting reports whether f passes and the ref of Policy.Since had it too.
func isPreexisting(f Finding) bool { return f.Existing && !f.Blocking }

func count[T any](items []T, test func(T) bool) int {
	n := 0
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

// partition returns the items that pass the test, and the others.
func partition[T any](items []T, test func(T) bool) (passing, others []T) {
	for _, item := range items {
		if test(item) {
			passing = append(passing, item)
		} else {
			others = append(others, item)
		}
	}
	return passing, others
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// compareGravity orders findings for the formats that cannot show them all.
func compareGravity(a, b *Finding) int {
	return cmp.Or(
		trueFirst(a.Blocking, b.Blocking),
		trueFirst(a.Advisory.Malware, b.Advisory.Malware),
		trueFirst(a.Advisory.Exploited, b.Advisory.Exploited),
		severity.Compare(a.Advisory.Severity, b.Advisory.Severity),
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
