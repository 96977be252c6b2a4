package render

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/severity"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Due is the deadlines of a report, the soonest first.
type Due []facts.Deadline

// DueLine is one deadline in words, or the count of those that a list has no room for.
type DueLine struct {
	// When is a day, or "later". What holds outside text, with the least needed last.
	When, What string
}

// Lines words the deadlines in no more lines than limit.
func (d Due) Lines(limit int) []DueLine {
	shown, more := lists.FirstFew(d, limit-1)
	lines := lists.Map(shown, describeDeadline)
	if more > 0 {
		lines = append(lines, describeLater(d[len(shown):]))
	}
	return lines
}

// namedInDueLine is how many packages or owners a line names.
const namedInDueLine = 2

func describeLater(later Due) DueLine {
	findings := 0
	var owners []string
	for _, d := range later {
		findings += d.Findings
		if d.Owner != "" {
			owners = append(owners, d.Owner)
		}
	}
	what := plaintext.Count(findings, "more finding") + ", the last on " + later[len(later)-1].Date
	if len(owners) > 0 {
		what += "; owners include " + SomeOf(lists.Distinct(owners), namedInDueLine)
	}
	return DueLine{"later", what}
}

func describeDeadline(d facts.Deadline) DueLine {
	what := plaintext.Count(d.Findings, "finding") + " in grace"
	if d.Kind == facts.IgnoreEnds {
		what = plaintext.Count(d.Findings, "ignored finding")
	}
	if d.Owner != "" {
		what += ", owned by " + d.Owner
	}
	rating := d.Severity
	if d.Findings > 1 {
		rating = "worst " + rating
	}
	return DueLine{d.Date, what + " (" + rating + "): " + SomeOf(d.Packages, namedInDueLine)}
}

// BacklogLabels say when a finding that is not ignored is due, and whose it is.
func BacklogLabels(f *facts.Finding) []string {
	var labels []string
	switch {
	case facts.IsWaiting(*f):
		labels = append(labels, "due "+f.Due)
	case facts.IsOverdue(*f):
		labels = append(labels, "was due "+f.Due)
	}
	if f.Owner != "" && f.Reason == "" {
		labels = append(labels, "owner "+f.Owner)
	}
	return labels
}

// DueNote says in a sentence what grace does for f, if anything.
func DueNote(f *facts.Finding) string {
	switch {
	case facts.IsWaiting(*f):
		return "It is due on " + f.Due + ", and blocks after that day."
	case facts.IsOverdue(*f):
		return "It was due on " + f.Due + "."
	}
	return ""
}

// graceClause counts, for the verdict, the findings that wait.
func graceClause(r *facts.Report) string {
	waiting, _ := lists.Partition(slices.Concat(r.Findings, r.EarlyWarnings), facts.IsWaiting)
	if len(waiting) == 0 {
		return ""
	}
	first := slices.Min(lists.Map(waiting, func(f facts.Finding) string { return f.Due }))
	if len(waiting) == 1 {
		return "1 due on " + first
	}
	return plaintext.Number(len(waiting)) + " due from " + first
}

// describeGrace is the policy's sentence on it.
func describeGrace(p facts.Policy) string {
	var lengths []string
	for _, level := range severity.WorstFirst {
		if p.Grace[level] != "" {
			lengths = append(lengths, level+" "+p.Grace[level])
		}
	}
	never := "malware or known exploitation"
	if p.Since != "" {
		never = "malware, known exploitation or what is new"
	}
	return "A grace counts from the advisory's publication (" + strings.Join(lengths, ", ") + "), but not for " + never + "."
}

// DescribeAcceptance says what --accept did to one policy file.
func DescribeAcceptance(file string, added, renewed int, until string) string {
	var done []string
	if added > 0 {
		done = append(done, "added "+plaintext.Count(added, "ignore"))
	}
	if renewed > 0 {
		done = append(done, "renewed "+plaintext.Count(renewed, "expired ignore"))
	}
	return strings.Join(done, " and ") + " in " + file + ", until " + until
}

// AcceptanceNotes say what --accept left, and what it took that should not wait. before is the scan that it went by.
func AcceptanceNotes(before *facts.Report, wrote bool) []string {
	blocking, _ := lists.Partition(slices.Concat(before.Findings, before.EarlyWarnings), facts.IsBlocking)
	malware, accepted := lists.Partition(blocking, facts.IsMalware)
	var notes []string
	add := func(findings []facts.Finding, words string) {
		const named = 3
		if names := lists.Map(findings, func(f facts.Finding) string { return f.Package.NameAtVersion() }); len(names) > 0 {
			notes = append(notes, words+SomeOf(lists.Distinct(names), named))
		}
	}
	if !wrote {
		notes = append(notes, "nothing to accept, so no file was changed")
	}
	exploited, _ := lists.Partition(accepted, facts.IsExploited)
	add(exploited, "accepted although known to be exploited, so upgrade first: ")
	add(malware, "malware is never accepted, and still blocks: ")
	return notes
}
