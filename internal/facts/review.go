package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// review is Report.Changes, arranged for a person to read in place of the lockfile's diff.
type review struct {
	changes []Change
	// flagged is the changes that ask for a person's eye, the most pressing first.
	flagged []Change
	// groups holds every change once, flagged ones too.
	groups     []changeGroup
	anyCleared bool
}

// changeGroup is what one direct dependency of one lockfile caused.
type changeGroup struct {
	lockfile string
	// via is empty for changes that no direct dependency leads to.
	via string
	// direct is the change to that dependency itself, if it has one.
	direct *Change
	// changes are the others: flagged ones, then added, removed, raised and lowered.
	changes []Change
	// flagRank is that of its most pressing change.
	flagRank int
}

// cause names a direct dependency of a lockfile.
type cause struct{ lockfile, name string }

func newReview(r *Report) review {
	v := review{changes: r.Changes, anyCleared: len(r.Cleared) > 0}
	v.flagged, _ = partition(r.Changes, isFlagged)
	slices.SortStableFunc(v.flagged, func(a, b Change) int {
		return cmp.Or(trueFirst(a.Blocking, b.Blocking), cmp.Compare(a.flagRank(), b.flagRank()))
	})

	changedDirectly := map[cause]bool{}
	for _, c := range r.Changes {
		if c.Direct {
			changedDirectly[cause{c.Lockfile, c.Name}] = true
		}
	}
	causeOf := func(c Change) cause { return c.cause(changedDirectly) }
	for _, changes := range groupBy(r.Changes, causeOf) {
		v.groups = append(v.groups, newChangeGroup(causeOf(changes[0]), changes))
	}
	slices.SortStableFunc(v.groups, func(a, b changeGroup) int {
		return cmp.Or(
			cmp.Compare(a.flagRank, b.flagRank),
			trueFirst(a.direct != nil, b.direct != nil),
			cmp.Compare(len(b.changes), len(a.changes)),
		)
	})
	return v
}

// cause picks, of the direct dependencies that lead to c, one that changed too.
func (c Change) cause(changedDirectly map[cause]bool) cause {
	switch {
	case c.Direct:
		return cause{c.Lockfile, c.Name}
	case len(c.Via) == 0:
		return cause{lockfile: c.Lockfile}
	}
	changed := slices.IndexFunc(c.Via, func(name string) bool { return changedDirectly[cause{c.Lockfile, name}] })
	return cause{c.Lockfile, c.Via[max(changed, 0)]}
}

func newChangeGroup(of cause, changes []Change) changeGroup {
	g := changeGroup{lockfile: of.lockfile, via: of.name, flagRank: slices.Min(mapped(changes, Change.flagRank))}
	if i := slices.IndexFunc(changes, func(c Change) bool { return c.Direct }); i >= 0 {
		direct := changes[i]
		g.direct, changes = &direct, slices.Delete(changes, i, i+1)
	}
	flagged, others := partition(changes, isFlagged)
	g.changes = slices.Concat(flagged, slices.Concat(byVerb(others)...))
	return g
}

func (v review) isEmpty() bool { return len(v.changes) == 0 && !v.anyCleared }

// summary returns, for instance, "3 packages changed: 2 added, 1 raised; 1 flagged."
func (v review) summary() string {
	if len(v.changes) == 0 {
		return "No package changed."
	}
	summary := plaintext.Count(len(v.changes), "package") + " changed: " + verbCounts(v.changes)
	if len(v.flagged) > 0 {
		summary += "; " + plaintext.Number(len(v.flagged)) + " flagged"
	}
	return summary + "."
}

// clearedSentence counts the findings that the change removes, if any.
func (r *Report) clearedSentence() string {
	if len(r.Cleared) == 0 {
		return ""
	}
	return "This clears " + countBySeverity(r.Cleared, "finding") + "."
}

// title returns the name of the group's cause, and what happened to the cause itself.
func (g changeGroup) title() (name, what string) {
	switch {
	case g.direct != nil:
		return g.via, g.direct.what()
	case g.via == "":
		return "", "Under no direct dependency"
	}
	return g.via, "unchanged"
}

// effect returns, for instance, "with 12 added, 3 raised", or nothing.
func (g changeGroup) effect() string {
	if len(g.changes) == 0 {
		return ""
	}
	return "with " + verbCounts(g.changes)
}

// changeVerbs is the order in which kinds of change are told.
var changeVerbs = [...]string{"added", "removed", "raised", "lowered", "altered"}

// moved returns the versions that only the ref has, and that only the change has.
func (c Change) moved() (gone, come []string) {
	_, gone = partition(c.From, func(version string) bool { return slices.Contains(c.To, version) })
	_, come = partition(c.To, func(version string) bool { return slices.Contains(c.From, version) })
	return gone, come
}

// verb says what kind of change c is. "altered" keeps the versions, and changes
// their source or what they need.
func (c Change) verb() string {
	gone, come := c.moved()
	switch {
	case len(gone)+len(come) == 0:
		return "altered"
	case len(gone) == 0:
		return "added"
	case len(come) == 0:
		return "removed"
	case slices.Contains(c.Flags, Downgrade), semver.Order(slices.MaxFunc(come, semver.Order), slices.MaxFunc(gone, semver.Order)) < 0:
		return "lowered"
	}
	return "raised"
}

// byVerb returns the changes of each of changeVerbs.
func byVerb(changes []Change) [][]Change {
	kinds := make([][]Change, len(changeVerbs))
	for _, c := range changes {
		i := slices.Index(changeVerbs[:], c.verb())
		kinds[i] = append(kinds[i], c)
	}
	return kinds
}

// verbCounts returns, for instance, "2 added, 1 raised".
func verbCounts(changes []Change) string {
	var parts []string
	for i, kind := range byVerb(changes) {
		if len(kind) > 0 {
			parts = append(parts, plaintext.Number(len(kind))+" "+changeVerbs[i])
		}
	}
	return strings.Join(parts, ", ")
}

// versions returns "1.0.0 → 1.1.0", or the one side that an addition or a removal has.
func (c Change) versions() string {
	const named = 4
	gone, come := c.moved()
	from, to := someOf(gone, named), someOf(come, named)
	if from == "" || to == "" {
		return cmp.Or(from, to, someOf(c.To, named))
	}
	return from + " → " + to
}

// what follows the package's name, as in "4.2.1 added".
func (c Change) what() string { return strings.TrimSpace(c.versions() + " " + c.verb()) }

// origin returns, for instance, "through axios".
func (c Change) origin() string {
	const named = 3
	switch {
	case c.Direct:
		return "as a direct dependency"
	case len(c.Via) > 0:
		return "through " + someOf(c.Via, named)
	}
	return ""
}

// headline returns, for instance, "plain-crypto-js 4.2.1 added through axios".
func (c Change) headline() string {
	return strings.TrimSpace(c.Name + " " + c.what() + " " + c.origin())
}

func isFlagged(c Change) bool { return len(c.Flags) > 0 }

// flagRank is lower for a change that more likely runs a stranger's code.
func (c Change) flagRank() int {
	pressing := []ChangeFlag{InstallScript, NewSource, NewHost, HashWeakened, GainedDependency, Downgrade}
	if i := slices.IndexFunc(pressing, func(flag ChangeFlag) bool { return slices.Contains(c.Flags, flag) }); i >= 0 {
		return i
	}
	return len(pressing)
}

// flagNotes explains each flag in a sentence.
func (c Change) flagNotes() []string { return mapped(c.Flags, c.flagNote) }

func (c Change) flagNote(flag ChangeFlag) string {
	const named = 3
	switch flag {
	case InstallScript:
		if len(c.From) > 0 {
			return "It now runs an install script."
		}
		return "It runs an install script."
	case NewSource:
		if c.Host != "" {
			return "It comes from git or a tarball at " + c.Host + ", not from a registry."
		}
		return "It comes from git or a tarball, not from a registry."
	case NewHost:
		return "It comes from " + cmp.Or(c.Host, "a host") + ", which the project did not use before."
	case HashWeakened:
		return "Its hash was weakened or removed."
	case GainedDependency:
		return "The same version now needs " + cmp.Or(someOf(c.Gained, named), "another package") + "."
	case Downgrade:
		return "It moves to a lower version."
	}
	return "It is flagged as " + string(flag) + "."
}
