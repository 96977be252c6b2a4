package render

import (
	"slices"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render/advice"
)

// Kind says which list of the report a finding is in.
type Kind int

const (
	Confirmed Kind = iota
	EarlyWarning
	Ignored
)

func (k Kind) Noun() string {
	return [...]string{"finding", "early warning", "ignored finding"}[k]
}

// Entry is a finding together with what the rest of the report says of it.
type Entry struct {
	*facts.Finding
	Kind    Kind
	Upgrade *facts.Upgrade
	// Alone is set on a package that was asked about by name, and so has no file or dependents.
	Alone bool
}

// Clears reports whether moving to UpgradeTo removes this finding.
func (e Entry) Clears() bool {
	if e.Upgrade != nil {
		return !slices.Contains(e.Upgrade.Remaining, e.Advisory.ID)
	}
	return e.Kind != EarlyWarning && e.UpgradeTo != "" && facts.HasFix(*e.Finding)
}

// Worst is WorstOf this finding alone.
func (e Entry) Worst() string { return WorstOf([]facts.Finding{*e.Finding}) }

// Group is the findings of one version of one package in one lockfile.
type Group struct {
	// The first finding is the most urgent. All share its Lockfile, Line, Package,
	// UpgradeTo, Workspaces and Paths.
	Findings []facts.Finding
	Kind     Kind
	// Upgrade is nil when there is no version to move to.
	Upgrade *facts.Upgrade
	Alone   bool
}

// EntriesOfKinds lists the findings of the given kinds, each kind in the order of urgency.
func EntriesOfKinds(r *facts.Report, kinds ...Kind) []Entry {
	var entries []Entry
	for _, kind := range kinds {
		findings := [...][]facts.Finding{r.Findings, r.EarlyWarnings, r.Ignored}[kind]
		entries = append(entries, entriesOf(r, findings, kind)...)
	}
	return entries
}

// entriesOf sorts findings, since a report that other code built may be in any order.
// Only confirmed findings steer upgrades, so the others are given none.
func entriesOf(r *facts.Report, findings []facts.Finding, kind Kind) []Entry {
	upgrades := map[facts.PackageKey]*facts.Upgrade{}
	if kind == Confirmed {
		for i, u := range r.Upgrades {
			upgrades[facts.PackageKey{Lockfile: u.Lockfile, Name: u.Name, Version: u.From}] = &r.Upgrades[i]
		}
	}
	lockfiles := r.LockfilesByPath()
	return lists.Map(facts.SortedBy(findings, facts.CompareUrgency), func(f *facts.Finding) Entry {
		return Entry{f, kind, upgrades[f.PackageKey()], lockfiles[f.Lockfile].IsOnePackage()}
	})
}

// GroupsOfKind groups the findings of one kind, in the order of each package's most urgent one.
func GroupsOfKind(r *facts.Report, kind Kind) []Group {
	return groupEntries(EntriesOfKinds(r, kind))
}

// ByPackage groups some of the confirmed findings.
func ByPackage(r *facts.Report, findings []facts.Finding) []Group {
	return groupEntries(entriesOf(r, findings, Confirmed))
}

func groupEntries(entries []Entry) []Group {
	return lists.Map(lists.GroupBy(entries, Entry.PackageKey), func(same []Entry) Group {
		return Group{lists.Map(same, func(e Entry) facts.Finding { return *e.Finding }), same[0].Kind, same[0].Upgrade, same[0].Alone}
	})
}

func (g Group) Entries() []Entry {
	entries := make([]Entry, len(g.Findings))
	for i := range g.Findings {
		entries[i] = Entry{&g.Findings[i], g.Kind, g.Upgrade, g.Alone}
	}
	return entries
}

// Main returns the finding whose remedy speaks for the package: malware, or else
// the first that the upgrade clears.
func (g Group) Main() Entry {
	entries := g.Entries()
	if i := slices.IndexFunc(g.Findings, facts.IsMalware); i >= 0 {
		return entries[i]
	}
	return entries[max(slices.IndexFunc(entries, Entry.Clears), 0)]
}

func (g Group) Blocks() bool { return slices.ContainsFunc(g.Findings, facts.IsBlocking) }

func (g Group) WorstSeverity() string { return worstSeverity(g.Findings) }

// Cleared counts the findings that running the group's commands removes.
func (g Group) Cleared() int {
	if len(g.Upgrade.CommandLines()) == 0 {
		return 0
	}
	return lists.Count(g.Entries(), Entry.Clears)
}

// Target returns the version to move to, if there is one.
func (g Group) Target() string {
	if g.Upgrade != nil {
		return g.Upgrade.To
	}
	return g.Findings[0].UpgradeTo
}

// TradeNote names what the upgrade brings. It is empty for one that is no trade.
func (g Group) TradeNote() string {
	if g.Upgrade == nil || len(g.Upgrade.Brings) == 0 {
		return ""
	}
	return advice.Words(facts.Advice{Code: facts.AdviceTrade, To: g.Upgrade.To, Brings: g.Upgrade.Brings})
}

// NoTarget says in a few words why there is no version to move to. It is empty
// for a package that is only in the history, where there is nothing to move.
func (g Group) NoTarget() string {
	switch {
	case g.Findings[0].Advisory.Malware:
		return "malware: remove it"
	case len(g.Findings[0].Periods) > 0 && g.Upgrade == nil:
		return ""
	case slices.ContainsFunc(g.Findings, func(f facts.Finding) bool { return facts.HasFix(f) || f.Obstacle != nil }):
		return "no safe version known"
	}
	return "no fix known"
}

func (g Group) Tier() facts.Tier { return g.Findings[0].Tier() }

// ObstacleBeyond is the finding's obstacle, unless the remedy already told is its own.
func (e Entry) ObstacleBeyond(told string) string {
	if e.Remedy() == told && !e.Clears() {
		return ""
	}
	return e.ObstacleNote()
}

// PickBlockingFirst chooses up to limit groups for a format that cannot show them
// all, so that what fails the scan is never what is left out. It keeps their order.
func PickBlockingFirst(groups []Group, limit int) (picked, others []Group) {
	return lists.Favouring(groups, limit, Group.Blocks)
}
