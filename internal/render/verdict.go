package render

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// outcomeOf names the result in a word: Failed, Incomplete, Passed or Clean.
func outcomeOf(r *facts.Report) string {
	toMention := len(r.Findings) + len(r.Ignored) + len(r.EarlyWarnings) + len(r.Warnings) + lists.Count(r.Changes, facts.IsFlagged)
	switch {
	case r.Blocking() > 0:
		return "Failed"
	case !r.Complete:
		return "Incomplete"
	case toMention > 0:
		return "Passed"
	}
	return "Clean"
}

// Verdict sums up a scan.
type Verdict struct {
	Outcome string
	// Summary counts the findings, and details whatever else there is to count.
	Summary string
	Details []string
	// Limits say what narrowed the scan. They alone hold outside text.
	Limits []string
}

func NewVerdict(r *facts.Report) Verdict {
	var packages, notChecked, notVerified int
	for _, l := range r.Lockfiles {
		packages += l.Packages
		notChecked += l.Unchecked()
		notVerified += l.NotVerified
	}
	v, total := Verdict{Outcome: outcomeOf(r), Limits: limitsOf(r)}, plaintext.Count(packages, "package")
	switch {
	case len(r.Findings) > 0 && r.Selection.History:
		// The total counts each lockfile's latest version, which need not have them.
		v.Summary = CountBySeverity(r.Findings, "finding") + " in " + plaintext.Count(countAffected(r.Findings), "package")
	case len(r.Findings) > 0:
		v.Summary = CountBySeverity(r.Findings, "finding") + " in " + whatIsAffected(r.Findings, total)
	case !r.Complete:
		v.Summary = "no findings in the " + total + " checked, but some may be missing"
	default:
		v.Summary = "no findings in " + total
	}
	add := func(applies bool, text string) {
		if applies {
			v.Details = append(v.Details, text)
		}
	}
	addNumber := func(n int, words string) { add(n > 0, plaintext.Number(n)+" "+words) }
	addCount := func(n int, noun string) { add(n > 0, plaintext.Count(n, noun)) }

	addNumber(lists.Count(r.Findings, facts.IsMalware), "malware")
	addNumber(lists.Count(r.Findings, facts.IsExploited), "known to be exploited")
	usage := UsageCounts(r.Findings)
	add(usage != "", usage)
	switch blocking := r.BlockingFindings(); {
	case len(r.Findings) == 0 || blocking == len(r.Findings):
	case r.BlockingChanges() > 0:
		add(true, plaintext.Count(blocking, "blocking finding"))
	default:
		add(true, plaintext.Number(blocking)+" blocking")
	}
	addNumber(lists.Count(r.Findings, facts.IsOverdue), "overdue")
	waiting := graceClause(r)
	add(waiting != "", waiting)
	addNumber(lists.Count(r.Findings, func(f facts.Finding) bool { return f.Existing }), "not new")
	addCount(r.BlockingChanges(), "blocking change")
	addCount(lists.Count(r.Changes, func(c facts.Change) bool { return facts.IsFlagged(c) && !c.Blocking }), "flagged change")
	addNumber(len(r.Ignored), "ignored")
	addCount(len(r.EarlyWarnings), "early warning")
	addNumber(notChecked, "not checked")
	add(notVerified > 0, plaintext.Count(notVerified, "new version")+" not verified by a registry")
	add(r.LeavesNodeUnchecked(), "Node.js not checked")
	add(slices.ContainsFunc(r.Warnings, func(n facts.Notice) bool { return n.Code == facts.EndOfLife }), "Node.js past its end of life")
	addCount(len(r.Warnings), "warning")
	if v.Outcome == "Incomplete" {
		addCount(len(r.Problems), "problem")
	} else {
		add(len(r.Problems) > 0, "incomplete, with "+plaintext.Count(len(r.Problems), "problem"))
	}
	return v
}

// whatIsAffected returns, for instance, "3 of 500 packages and Node.js". The total counts no pinned program.
func whatIsAffected(findings []facts.Finding, total string) string {
	locked, pinned := lists.Partition(findings, func(f facts.Finding) bool { return f.Package.Pin == "" })
	var parts []string
	if len(locked) > 0 {
		parts = append(parts, plaintext.Number(countAffected(locked))+" of "+total)
	}
	if slices.ContainsFunc(pinned, func(f facts.Finding) bool { return f.Package.Pin == facts.PinnedRuntime }) {
		parts = append(parts, "Node.js")
	}
	if slices.ContainsFunc(pinned, func(f facts.Finding) bool { return f.Package.Pin == facts.PinnedManager }) {
		parts = append(parts, "the package manager")
	}
	return strings.Replace(strings.Join(parts, " and "), " and ", ", ", max(len(parts)-2, 0))
}

func countAffected(findings []facts.Finding) int {
	seen := map[facts.PackageKey]bool{}
	for i := range findings {
		seen[findings[i].PackageKey()] = true
	}
	return len(seen)
}

// Clauses are the parts of the sentence, each with the mark that ends it.
func (v Verdict) Clauses() []string {
	clauses := slices.Concat([]string{v.Summary}, v.Details, v.Limits)
	last := len(clauses) - 1
	for i := range last {
		clauses[i] += ";"
	}
	clauses[last] += "."
	return clauses
}

// Brief is the outcome for a place with no room for the limits, such as a browser's tab.
func (v Verdict) Brief() string {
	switch isNarrowed := len(v.Limits) > 0; {
	case isNarrowed && v.Outcome == "Clean":
		return "Narrowed scan found nothing"
	case isNarrowed && v.Outcome == "Passed":
		return "Narrowed scan passed"
	}
	return v.Outcome
}

// Sentence is what follows the outcome.
func (v Verdict) Sentence() string { return strings.Join(v.Clauses(), " ") }

// String returns the verdict as one inert line.
func (v Verdict) String() string { return plaintext.Line(v.Outcome + ": " + v.Sentence()) }

// limitsOf lists what narrowed the scan, since a verdict holds only within it.
func limitsOf(r *facts.Report) []string {
	const named = 5
	var limits []string
	add := func(applies bool, text string) {
		if applies {
			limits = append(limits, text)
		}
	}
	s := r.Selection
	add(s.History && s.HistoryFrom == "", "across git history")
	add(s.History && s.HistoryFrom != "", "across git history from "+s.HistoryFrom)
	add(s.History, "uncommitted changes left out")
	add(s.Installed, "as installed in node_modules")
	add(len(s.Only) > 0, "looking only for "+SomeOf(s.Only, named))
	add(r.Database.AsOf != "", "only advisories published by "+r.Database.AsOf)
	add(len(s.Workspaces) == 1, "only workspace "+SomeOf(s.Workspaces, named))
	add(len(s.Workspaces) > 1, "only workspaces "+SomeOf(s.Workspaces, named))
	add(len(s.Exclude) > 0, "excluding "+SomeOf(s.Exclude, named))

	omitting := lists.Count(r.Lockfiles, func(l facts.Lockfile) bool { return r.PolicyOf(l).OmitDev })
	add(omitting > 0 && omitting == len(r.Lockfiles), "development packages left out")
	add(omitting > 0 && omitting < len(r.Lockfiles), "development packages left out of "+plaintext.Count(omitting, "lockfile"))
	add(s.NoUsage, "usage not checked")
	return limits
}
