package render

import (
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

const HistoryCaveat = "A lockfile shows what could have been installed, not who installed it."

// NamedPeriods is how many periods and refs of a package a bounded format names.
const NamedPeriods = 5

// DescribePeriod says when a period began and ended, and in which commits.
func DescribePeriod(p facts.Period) string {
	moment := func(at time.Time, commit string) string {
		return at.UTC().Format("2006-01-02 15:04") + " UTC (" + ShortRef(commit) + ")"
	}
	if p.RemovedIn == "" {
		return "Locked since " + moment(p.AddedAt, p.AddedIn) + "."
	}
	text := "Locked from " + moment(p.AddedAt, p.AddedIn) + " to " + moment(p.RemovedAt, p.RemovedIn)
	// A committer's clock can run backwards.
	if length := p.RemovedAt.Sub(p.AddedAt); length >= time.Minute {
		text += ", " + plaintext.Duration(length)
	}
	return text + "."
}

// HistoryNotes says when the lockfile held the package, and which refs still do.
// It names at most limit of each, and is empty outside a scan of history.
func HistoryNotes(f *facts.Finding, limit int) []string {
	if len(f.Periods) == 0 {
		return nil
	}
	periods := fewPeriods(f.Periods, limit)
	notes := lists.Map(periods, DescribePeriod)
	for i := 1; i < len(periods); i++ {
		// A second "Locked since" with the same start would seem to contradict the first.
		if periods[i].RemovedIn == "" && periods[i].AddedIn == periods[i-1].AddedIn {
			notes[i] = "A branch or tag that split off in that time never got the fix."
		}
	}
	if more := len(f.Periods) - len(periods); more > 0 {
		notes = append(notes, "And "+plaintext.Count(more, "other period")+".")
	}
	if len(f.Refs) == 0 {
		return append(notes, "No branch or tag has it now.")
	}
	return append(notes, "Still in "+SomeOf(f.Refs, limit)+".")
}

// fewPeriods keeps those that have not ended before any other, and keeps their order.
func fewPeriods(periods []facts.Period, limit int) []facts.Period {
	isOpen := func(p facts.Period) bool { return p.RemovedIn == "" }
	few, _ := lists.Favouring(periods, lists.Shown(len(periods), limit), isOpen)
	return few
}

// Presence says in a few words whether any of the findings outlasts the history.
// It is empty outside a scan of history.
func Presence(findings []facts.Finding) string {
	var last time.Time
	isInRef := false
	for i := range findings {
		isInRef = isInRef || len(findings[i].Refs) > 0
		for _, p := range findings[i].Periods {
			if p.RemovedIn == "" && len(findings[i].Refs) > 0 {
				return "still there"
			}
			if p.RemovedAt.After(last) {
				last = p.RemovedAt
			}
		}
	}
	switch day := last.UTC().Format(time.DateOnly); {
	case last.IsZero():
		return ""
	case isInRef:
		return "removed " + day + ", but in an older branch or tag"
	default:
		return "gone since " + day
	}
}
