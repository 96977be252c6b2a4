package facts

import (
	"cmp"
	"slices"

	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/severity"
)

// Deadline is the findings whose grace, or whose ignore, ends on one day, and that have one owner.
type Deadline struct {
	// Date is the last day, as 2006-01-02.
	Date  string       `json:"date"`
	Kind  DeadlineKind `json:"kind"`
	Owner string       `json:"owner,omitempty"`
	// Findings counts them, and Severity is the worst.
	Findings int    `json:"findings"`
	Severity string `json:"severity"`
	// Packages names theirs, the worst first.
	Packages []string `json:"packages"`
}

// DeadlineKind says what ends at a deadline.
type DeadlineKind string

// The kinds of deadline.
const (
	GraceEnds  DeadlineKind = "grace"
	IgnoreEnds DeadlineKind = "ignore"
)

// IsWaiting reports whether f is within its grace.
func IsWaiting(f Finding) bool { return f.Due != "" && !f.Blocking }

// IsOverdue reports whether f blocks since its grace has ended.
func IsOverdue(f Finding) bool { return f.Due != "" && f.Blocking }

// Deadlines lists what is yet to fall due, the soonest first.
func Deadlines(r *Report) []Deadline {
	var pending []*Finding
	for _, findings := range [][]Finding{r.Findings, r.EarlyWarnings, r.Ignored} {
		for i := range findings {
			if f := &findings[i]; IsWaiting(*f) || f.Until != "" {
				pending = append(pending, f)
			}
		}
	}
	lastDay := func(f *Finding) string { return cmp.Or(f.Until, f.Due) }
	slices.SortStableFunc(pending, func(a, b *Finding) int {
		return cmp.Or(cmp.Compare(lastDay(a), lastDay(b)), severity.Compare(a.Advisory.Severity, b.Advisory.Severity))
	})
	var deadlines []Deadline
	for _, same := range lists.GroupBy(pending, func(f *Finding) [3]string { return [3]string{f.Due, f.Until, f.Owner} }) {
		worst := same[0]
		d := Deadline{Date: lastDay(worst), Kind: GraceEnds, Owner: worst.Owner, Findings: len(same), Severity: worst.Advisory.Severity}
		if worst.Until != "" {
			d.Kind = IgnoreEnds
		}
		d.Packages = lists.Distinct(lists.Map(same, func(f *Finding) string { return f.Package.Name }))
		deadlines = append(deadlines, d)
	}
	return deadlines
}
