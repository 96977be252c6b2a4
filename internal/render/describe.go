package render

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// DependencyRole returns, for instance, "direct production dependency". An input without a
// graph, such as a flat SBOM, cannot tell direct from transitive.
func DependencyRole(f *facts.Finding) string {
	var role string
	switch {
	case f.Package.Pin == facts.PinnedRuntime:
		return "pinned runtime"
	case f.Package.Pin == facts.PinnedManager:
		return "pinned package manager"
	case f.Package.Direct:
		role = "direct"
	case len(f.Paths) > 0:
		role = "transitive"
	}
	role = strings.Join(strings.Fields(role+" "+ScopeName(f.Package)+" dependency"), " ")
	if f.Ships() {
		return role + " that ships"
	}
	return role
}

// ScopeName is empty where the scope is unknown.
func ScopeName(p facts.Package) string {
	return map[string]string{"prod": "production", "dev": "development"}[p.Scope]
}

// AdvisoryHeadline is the advisory's summary as one line, or its id where it has none.
func AdvisoryHeadline(a facts.Advisory) string {
	return cmp.Or(strings.TrimSpace(plaintext.Line(a.Summary)), plaintext.Line(a.ID))
}

// AdvisoryRating returns, for instance, "high 7.5".
func AdvisoryRating(a facts.Advisory) string {
	switch {
	case a.Score > 0:
		return fmt.Sprintf("%s %.1f", a.Severity, a.Score)
	case a.Severity == "unknown":
		return "unknown severity"
	}
	return a.Severity
}

// AdvisorySignals lists what is known of an advisory beyond its severity.
func AdvisorySignals(a facts.Advisory) []string {
	var signals []string
	if a.Malware {
		signals = append(signals, "malware")
	}
	if a.Exploited {
		signals = append(signals, "known to be exploited")
	}
	switch {
	case a.EPSS >= 0.001:
		signals = append(signals, fmt.Sprintf("EPSS %.1f%%", a.EPSS*100))
	case a.EPSS > 0:
		signals = append(signals, "EPSS under 0.1%")
	}
	if a.NotInOSV {
		signals = append(signals, "not yet in OSV")
	}
	return signals
}

// AdvisoryPage returns the public page of a GHSA, CVE, EUVD or MAL id, or "".
func AdvisoryPage(id string) string {
	if PercentEncode(id, "-") != id {
		return ""
	}
	return record.Page(id)
}

// Remedy says what to do about a finding, without the command. A scan gives every
// finding its Advice; a report built by other code may not.
func (e Entry) Remedy() string {
	switch name := e.Package.Name; {
	case e.Advice != "":
		return e.Advice
	case e.Kind == EarlyWarning:
		return "No other source confirms this early warning."
	case e.Advisory.Malware:
		// A lesser word on malware could do harm, so only the report's own is given.
		return ""
	case e.Clears():
		return "Upgrade " + name + " to " + e.UpgradeTo + "."
	case e.Obstacle != nil:
		return e.ObstacleNote()
	case e.FixedIn != "":
		return "This is fixed in " + name + " " + e.FixedIn + "."
	}
	return "No fix is known."
}

// Markup renders text and code for one kind of destination.
type Markup struct{ Text, Code func(string) string }

func PlainMarkup() Markup { return Markup{plaintext.Line, plaintext.Line} }

// Solution is the remedy with the command that applies it. lockfile is the
// lockfile's path as the reader knows it.
func (e Entry) Solution(m Markup, lockfile string) string {
	solution := m.Text(e.Remedy())
	if e.Upgrade == nil || !e.Clears() {
		return solution
	}
	// The advice on a pin names its line already.
	if e.Upgrade.Note != "" && e.Package.Pin == "" {
		solution += " " + m.Text(AsSentence(e.Upgrade.Note))
	}
	if commands := e.Upgrade.CommandLines(); len(commands) > 0 {
		solution += " " + runPhrase(m, strings.Join(commands, " && "), lockfile)
	}
	return solution
}

func runPhrase(m Markup, command, lockfile string) string {
	if folder := path.Dir(lockfile); folder != "." {
		return "Run in " + m.Code(folder) + ": " + m.Code(command)
	}
	return "Run: " + m.Code(command)
}

func AsSentence(s string) string {
	if s == "" || strings.HasSuffix(s, ".") {
		return s
	}
	return s + "."
}

// JoinSentences ends each part with a full stop, and leaves out the empty ones.
func JoinSentences(parts ...string) string {
	return strings.Join(lists.Map(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), AsSentence), " ")
}

// DependencyChain returns "app → a@1.0.0 → b@2.0.0", without the middle of a long one.
func DependencyChain(steps []string) string {
	const ends = 5
	if len(steps) > 2*ends+1 {
		steps = slices.Concat(steps[:ends], []string{"…"}, steps[len(steps)-ends:])
	}
	return strings.Join(steps, " → ")
}

// IgnoreNote says why, and for how long, a finding is ignored.
func IgnoreNote(f *facts.Finding) string {
	note := "Ignored"
	if f.Until != "" {
		note += " until " + f.Until
	}
	if f.Owner != "" {
		note += " (owner " + f.Owner + ")"
	}
	if f.Reason != "" {
		note += ": " + f.Reason
	}
	return note
}

// TradedLabel marks a finding that a change brings as the price of clearing more and worse.
const TradedLabel = "brought by a trade"

// Details lists what follows an advisory's summary in a list of findings.
func (e Entry) Details(since string) []string {
	details := append(slices.Clone(e.Advisory.Aliases), AdvisorySignals(e.Advisory)...)
	if fix := e.FixNote(); fix != "" {
		details = append(details, fix)
	}
	if e.Existing {
		details = append(details, "already in "+ShortRef(since))
	}
	if e.Traded {
		details = append(details, TradedLabel)
	}
	return append(details, BacklogLabels(e.Finding)...)
}

// Notes lists the sentences that follow e in a list of a package's findings, whose
// remedy was told for main.
func (e Entry) Notes(main Entry) []string {
	var notes []string
	if HasUsageToTell(e.Finding) {
		notes = append(notes, UsageNote(e.Finding))
	}
	if obstacle := e.ObstacleNote(); obstacle != "" && e.Finding != main.Finding {
		notes = append(notes, obstacle)
	}
	if e.Kind == Ignored {
		notes = append(notes, IgnoreNote(e.Finding))
	}
	return notes
}

// Circumstances says, for a format that tells each finding by itself, whether the
// code meets the flaw and when the lockfile held it.
func (e Entry) Circumstances() []string {
	notes := HistoryNotes(e.Finding, NamedPeriods)
	if e.Traded {
		notes = append(notes, "It is "+TradedLabel+", which clears more and worse.")
	}
	if due := DueNote(e.Finding); due != "" {
		notes = append(notes, due)
	}
	if e.Usage != nil {
		notes = append(notes, UsageNote(e.Finding))
	}
	return notes
}

// HasFix is facts.HasFix, also for a report that was read from JSON.
func (e Entry) HasFix() bool { return facts.HasFix(*e.Finding) || e.Clears() }

// FixNote is empty for malware that no version fixes: it is removed, not awaited.
func (e Entry) FixNote() string {
	switch {
	case e.FixedIn != "":
		return "fixed in " + e.FixedIn
	case e.Advisory.Malware, e.Obstacle != nil:
		return ""
	case e.HasFix():
		return "does not affect " + e.UpgradeTo
	}
	return "no fix known"
}

// ObstacleNote says why the version that fixes e is not the target, where that is so.
func (e Entry) ObstacleNote() string {
	switch o := e.Obstacle; {
	case o != nil && o.Malware:
		return o.Version + " fixes " + e.Advisory.ID + ", but is malware (" + o.Advisory + ")."
	case o != nil:
		return o.Version + " fixes " + e.Advisory.ID + ", but has " + o.Advisory + " (" + o.Severity + "), which this version lacks."
	case e.Kind == Confirmed && e.FixedIn != "" && !e.Clears() && !e.Advisory.Malware && len(e.Periods) == 0:
		return e.Advice
	}
	return ""
}

// ShortRef shortens a commit's full id.
func ShortRef(ref string) string {
	if len(ref) >= 40 && strings.Trim(ref, "0123456789abcdef") == "" {
		return ref[:10]
	}
	return ref
}
