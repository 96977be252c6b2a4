package facts

import "slices"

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
	// alone is set on a package that was asked about by name, and so has no file or dependents.
	alone bool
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
	alone   bool
}

// entries lists the findings of the given kinds, each kind in the order of urgency.
func (r *Report) entries(kinds ...findingKind) []entry {
	var entries []entry
	for _, kind := range kinds {
		entries = append(entries, r.entriesOf(r.findingsOf(kind), kind)...)
	}
	return entries
}

func (r *Report) findingsOf(kind findingKind) []Finding {
	return [...][]Finding{r.Findings, r.EarlyWarnings, r.Ignored}[kind]
}

// entriesOf sorts findings, since a report that other code built may be in any order.
// Only confirmed findings steer upgrades, so the others are given none.
func (r *Report) entriesOf(findings []Finding, kind findingKind) []entry {
	upgrades := map[packageKey]*Upgrade{}
	if kind == kindConfirmed {
		for i, u := range r.Upgrades {
			upgrades[packageKey{u.Lockfile, u.Name, u.From}] = &r.Upgrades[i]
		}
	}
	lockfiles := r.lockfilesByPath()
	return mapped(sortedBy(findings, compareUrgency), func(f *Finding) entry {
		return entry{f, kind, upgrades[f.packageKey()], lockfiles[f.Lockfile].isOnePackage()}
	})
}

type packageKey struct{ lockfile, name, version string }

func (f *Finding) packageKey() packageKey {
	return packageKey{f.Lockfile, f.Package.Name, f.Package.Version}
}

// groups groups the findings of one kind, in the order of each package's most urgent one.
func (r *Report) groups(kind findingKind) []packageGroup {
	return groupEntries(r.entries(kind))
}

// byPackage groups some of the confirmed findings.
func (r *Report) byPackage(findings []Finding) []packageGroup {
	return groupEntries(r.entriesOf(findings, kindConfirmed))
}

func groupEntries(entries []entry) []packageGroup {
	return mapped(groupBy(entries, entry.packageKey), func(same []entry) packageGroup {
		return packageGroup{mapped(same, func(e entry) Finding { return *e.Finding }), same[0].kind, same[0].upgrade, same[0].alone}
	})
}

func (g packageGroup) entries() []entry {
	entries := make([]entry, len(g.findings))
	for i := range g.findings {
		entries[i] = entry{&g.findings[i], g.kind, g.upgrade, g.alone}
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

func (g packageGroup) worstSeverity() string { return worstSeverity(g.findings) }

// cleared counts the findings that running the group's commands removes.
func (g packageGroup) cleared() int {
	if len(g.upgrade.commands()) == 0 {
		return 0
	}
	return count(g.entries(), entry.clears)
}

// target returns the version to move to, if there is one.
func (g packageGroup) target() string {
	if g.upgrade != nil {
		return g.upgrade.To
	}
	return g.findings[0].UpgradeTo
}

// noTarget says in a few words why there is no version to move to. It is empty
// for a package that is only in the history, where there is nothing to move.
func (g packageGroup) noTarget() string {
	switch {
	case g.findings[0].Advisory.Malware:
		return "malware: remove it"
	case len(g.findings[0].Periods) > 0 && g.upgrade == nil:
		return ""
	case slices.ContainsFunc(g.findings, func(f Finding) bool { return f.FixedIn != "" || f.Obstacle != nil }):
		return "no safe version known"
	}
	return "no fix known"
}

// commands returns the upgrade's commands, each to be run by itself. u may be nil.
func (u *Upgrade) commands() []string {
	switch {
	case u == nil:
		return nil
	case len(u.Commands) == 0 && u.Command != "":
		return []string{u.Command}
	}
	return u.Commands
}

func isBlocking(f Finding) bool  { return f.Blocking }
func isExploited(f Finding) bool { return f.Advisory.Exploited }
func isMalware(f Finding) bool   { return f.Advisory.Malware }

// isPreexisting reports whether f passes and the ref of Policy.Since had it too.
func isPreexisting(f Finding) bool { return f.Existing && !f.Blocking }
