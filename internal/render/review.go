package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Review is Report.Changes, arranged for a person to read in place of the lockfile's diff.
type Review struct {
	Changes []facts.Change
	// Leading is the changes that bring malware or are flagged, the most pressing first.
	Leading []facts.Change
	// Malware counts those that bring malware, which no format folds away.
	Malware int
	// Groups holds every change once, flagged ones too.
	Groups []ChangeGroup
	// Cleared has the findings that the change removes, and clearedNote counts them.
	Cleared     []Group
	ClearedNote string
}

// wholeChanges is the most changes that a review gives a line each.
const wholeChanges = 10

// ChangeGroup is what one direct dependency of one lockfile caused.
type ChangeGroup struct {
	Lockfile string
	// Via is empty for changes that no direct dependency leads to.
	Via string
	// Direct is the change to that dependency itself, if it has one.
	Direct *facts.Change
	// Changes are the others: leading ones, then added, removed, raised and lowered.
	Changes []facts.Change
	// BringsFindings is set if one of them, or Direct, brings a finding that the ref did not have.
	BringsFindings bool
	mostPressing   facts.Change
}

// cause names a direct dependency of a lockfile.
type cause struct{ lockfile, name string }

func NewReview(r *facts.Report) Review {
	v := Review{Changes: r.Changes, Cleared: ByPackage(r, r.Cleared), ClearedNote: clearedSentence(r)}
	v.Leading, _ = splitLeading(r.Changes)
	v.Malware = lists.Count(v.Leading, func(c facts.Change) bool { return c.Malware })

	changedDirectly := map[cause]bool{}
	for _, c := range r.Changes {
		if c.Direct {
			changedDirectly[cause{c.Lockfile, c.Name}] = true
		}
	}
	causeOf := func(c facts.Change) cause { return causeOfChange(c, changedDirectly) }
	bringsFindings := findingsTest(r.Findings)
	for _, changes := range lists.GroupBy(r.Changes, causeOf) {
		brings := slices.ContainsFunc(changes, bringsFindings)
		g := newChangeGroup(causeOf(changes[0]), changes)
		g.BringsFindings = brings
		v.Groups = append(v.Groups, g)
	}
	slices.SortStableFunc(v.Groups, func(a, b ChangeGroup) int {
		return cmp.Or(
			facts.CompareChanges(a.mostPressing, b.mostPressing),
			facts.TrueFirst(a.BringsFindings, b.BringsFindings),
			facts.TrueFirst(a.Direct != nil, b.Direct != nil),
			cmp.Compare(len(b.Changes), len(a.Changes)),
		)
	})
	return v
}

// findingsTest returns the test of whether a change brings one of the findings that are new.
func findingsTest(findings []facts.Finding) func(facts.Change) bool {
	hasNew := map[facts.PackageKey]bool{}
	for i := range findings {
		if !findings[i].Existing {
			hasNew[findings[i].PackageKey()] = true
		}
	}
	return func(c facts.Change) bool {
		return slices.ContainsFunc(c.To, func(version string) bool {
			return hasNew[facts.PackageKey{Lockfile: c.Lockfile, Name: c.Name, Version: version}]
		})
	}
}

// splitLeading returns, in order, the changes that ask for a person's eye, and then the others.
func splitLeading(changes []facts.Change) (leading, others []facts.Change) {
	leading, others = lists.Partition(changes, func(c facts.Change) bool { return c.Malware || facts.IsFlagged(c) })
	slices.SortStableFunc(leading, facts.CompareChanges)
	return leading, others
}

// causeOfChange picks, of the direct dependencies that lead to c, one that changed too.
func causeOfChange(c facts.Change, changedDirectly map[cause]bool) cause {
	switch {
	case c.Direct:
		return cause{c.Lockfile, c.Name}
	case len(c.Via) == 0:
		return cause{lockfile: c.Lockfile}
	}
	changed := slices.IndexFunc(c.Via, func(name string) bool { return changedDirectly[cause{c.Lockfile, name}] })
	return cause{c.Lockfile, c.Via[max(changed, 0)]}
}

func newChangeGroup(of cause, changes []facts.Change) ChangeGroup {
	g := ChangeGroup{Lockfile: of.lockfile, Via: of.name, mostPressing: slices.MinFunc(changes, facts.CompareChanges)}
	if i := slices.IndexFunc(changes, func(c facts.Change) bool { return c.Direct }); i >= 0 {
		direct := changes[i]
		g.Direct, changes = &direct, slices.Delete(changes, i, i+1)
	}
	leading, others := splitLeading(changes)
	g.Changes = slices.Concat(leading, slices.Concat(byVerb(others)...))
	return g
}

func (v Review) IsEmpty() bool { return len(v.Changes) == 0 && len(v.Cleared) == 0 }

// IsSmall reports whether there is room to give each change a line.
func (v Review) IsSmall() bool { return len(v.Changes) <= wholeChanges }

// Summary returns, for instance, "3 packages changed: 2 added, 1 raised; 1 flagged."
func (v Review) Summary() string {
	if len(v.Changes) == 0 {
		return "No package changed."
	}
	summary := plaintext.Count(len(v.Changes), "package") + " changed: " + verbCounts(v.Changes)
	if v.Malware > 0 {
		summary += "; " + plaintext.Number(v.Malware) + " malware"
	}
	if flagged := lists.Count(v.Leading, facts.IsFlagged); flagged > 0 {
		summary += "; " + plaintext.Number(flagged) + " flagged"
	}
	return summary + "."
}

// clearedSentence counts the findings that the change removes, if any.
func clearedSentence(r *facts.Report) string {
	if len(r.Cleared) == 0 {
		return ""
	}
	return "This clears " + CountBySeverity(r.Cleared, "finding") + "."
}

// What says what happened to the group's cause itself. It follows Via.
func (g ChangeGroup) What() string {
	switch {
	case g.Direct != nil:
		return DescribeChange(*g.Direct)
	case g.Via == "":
		return "Under no direct dependency"
	}
	return "unchanged"
}

// BringsFlags reports whether a change that the cause brought along is flagged.
func (g ChangeGroup) BringsFlags() bool { return slices.ContainsFunc(g.Changes, facts.IsFlagged) }

// BringsMalware reports whether the cause, or what it brought along, is malware.
func (g ChangeGroup) BringsMalware() bool { return g.mostPressing.Malware }

// Effect returns, for instance, "with 12 added, 3 raised", or nothing.
func (g ChangeGroup) Effect() string {
	if len(g.Changes) == 0 {
		return ""
	}
	return "with " + verbCounts(g.Changes)
}

// changeVerbs is the order in which kinds of change are told.
var changeVerbs = [...]string{"added", "removed", "raised", "lowered", "altered"}

// ChangeVerb says what kind of change c is. "altered" keeps the versions, and changes
// their source or what they need.
func ChangeVerb(c facts.Change) string {
	gone, come := c.Moved()
	switch {
	case len(gone)+len(come) == 0:
		return "altered"
	case len(gone) == 0:
		return "added"
	case len(come) == 0:
		return "removed"
	case slices.Contains(c.Flags, facts.Downgrade), semver.Order(slices.MaxFunc(come, semver.Order), slices.MaxFunc(gone, semver.Order)) < 0:
		return "lowered"
	}
	return "raised"
}

// byVerb returns the changes of each of changeVerbs.
func byVerb(changes []facts.Change) [][]facts.Change {
	kinds := make([][]facts.Change, len(changeVerbs))
	for _, c := range changes {
		i := slices.Index(changeVerbs[:], ChangeVerb(c))
		kinds[i] = append(kinds[i], c)
	}
	return kinds
}

// verbCounts returns, for instance, "2 added, 1 raised".
func verbCounts(changes []facts.Change) string {
	var parts []string
	for i, kind := range byVerb(changes) {
		if len(kind) > 0 {
			parts = append(parts, plaintext.Number(len(kind))+" "+changeVerbs[i])
		}
	}
	return strings.Join(parts, ", ")
}

// ChangeVersions returns "1.0.0 → 1.1.0", or the one side that an addition or a removal has.
func ChangeVersions(c facts.Change) string {
	const named = 4
	gone, come := c.Moved()
	from, to := SomeOf(gone, named), SomeOf(come, named)
	if from == "" || to == "" {
		return cmp.Or(from, to, SomeOf(c.To, named))
	}
	return from + " → " + to
}

// DescribeChange follows the package's name, as in "4.2.1 added".
func DescribeChange(c facts.Change) string {
	return strings.TrimSpace(ChangeVersions(c) + " " + ChangeVerb(c))
}
