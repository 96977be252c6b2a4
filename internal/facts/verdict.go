package facts

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Blocking counts the findings, early warnings and flagged changes that fail the scan.
func (r *Report) Blocking() int {
	return r.blockingFindings() + r.blockingChanges()
}

func (r *Report) blockingFindings() int {
	return count(r.Findings, isBlocking) + count(r.EarlyWarnings, isBlocking)
}

func (r *Report) blockingChanges() int {
	return count(r.Changes, func(c Change) bool { return c.Blocking })
}

// MissingInputs counts the problems by which a lockfile or a source of advisories
// went unread. With none, Findings is whole for all that is locked, even if the
// scan is incomplete, so a service may close the alerts that it lacks.
func (r *Report) MissingInputs() int {
	despiteReadingAll := []NoticeCode{UnreadableRange, AddressMismatch, ContentChanged}
	return count(r.Problems, func(n Notice) bool { return !slices.Contains(despiteReadingAll, n.Code) })
}

// outcome names the result in a word: Failed, Incomplete, Passed or Clean.
func (r *Report) outcome() string {
	toMention := len(r.Findings) + len(r.Ignored) + len(r.EarlyWarnings) + len(r.Warnings) + count(r.Changes, isFlagged)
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

// verdict sums up a scan.
type verdict struct {
	outcome string
	// summary counts the findings, and details whatever else there is to count.
	summary string
	details []string
	// limits say what narrowed the scan. They alone hold outside text.
	limits []string
}

func newVerdict(r *Report) verdict {
	packages, notChecked := 0, 0
	for _, l := range r.Lockfiles {
		packages += l.Packages
		notChecked += l.unchecked()
	}
	v, total := verdict{outcome: r.outcome(), limits: r.limits()}, plaintext.Count(packages, "package")
	switch {
	case len(r.Findings) > 0 && r.Selection.History:
		// The total counts each lockfile's latest version, which need not have them.
		v.summary = countBySeverity(r.Findings, "finding") + " in " + plaintext.Count(r.affectedPackages(), "package")
	case len(r.Findings) > 0:
		v.summary = countBySeverity(r.Findings, "finding") + " in " + plaintext.Number(r.affectedPackages()) + " of " + total
	case !r.Complete:
		v.summary = "no findings in the " + total + " checked, but some may be missing"
	default:
		v.summary = "no findings in " + total
	}
	add := func(applies bool, text string) {
		if applies {
			v.details = append(v.details, text)
		}
	}
	addNumber := func(n int, words string) { add(n > 0, plaintext.Number(n)+" "+words) }
	addCount := func(n int, noun string) { add(n > 0, plaintext.Count(n, noun)) }

	addNumber(count(r.Findings, isMalware), "malware")
	addNumber(count(r.Findings, isExploited), "known to be exploited")
	usage := usageCounts(r.Findings)
	add(usage != "", usage)
	switch blocking := r.blockingFindings(); {
	case len(r.Findings) == 0 || blocking == len(r.Findings):
	case r.blockingChanges() > 0:
		add(true, plaintext.Count(blocking, "blocking finding"))
	default:
		add(true, plaintext.Number(blocking)+" blocking")
	}
	addNumber(count(r.Findings, func(f Finding) bool { return f.Existing }), "not new")
	addCount(r.blockingChanges(), "blocking change")
	addCount(count(r.Changes, func(c Change) bool { return isFlagged(c) && !c.Blocking }), "flagged change")
	addNumber(len(r.Ignored), "ignored")
	addCount(len(r.EarlyWarnings), "early warning")
	addNumber(notChecked, "not checked")
	addCount(len(r.Warnings), "warning")
	if v.outcome == "Incomplete" {
		addCount(len(r.Problems), "problem")
	} else {
		add(len(r.Problems) > 0, "incomplete, with "+plaintext.Count(len(r.Problems), "problem"))
	}
	return v
}

func (r *Report) affectedPackages() int {
	seen := map[packageKey]bool{}
	for i := range r.Findings {
		seen[r.Findings[i].packageKey()] = true
	}
	return len(seen)
}

// clauses are the parts of the sentence, each with the mark that ends it.
func (v verdict) clauses() []string {
	clauses := slices.Concat([]string{v.summary}, v.details, v.limits)
	last := len(clauses) - 1
	for i := range last {
		clauses[i] += ";"
	}
	clauses[last] += "."
	return clauses
}

// sentence is what follows the outcome.
func (v verdict) sentence() string { return strings.Join(v.clauses(), " ") }

// String returns the verdict as one inert line.
func (v verdict) String() string { return plaintext.Line(v.outcome + ": " + v.sentence()) }

// limits lists what narrowed the scan, since a verdict holds only within it.
func (r *Report) limits() []string {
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
	add(s.Installed, "as installed in node_modules")
	add(len(s.Only) > 0, "looking only for "+someOf(s.Only, named))
	add(len(s.Workspaces) == 1, "only workspace "+someOf(s.Workspaces, named))
	add(len(s.Workspaces) > 1, "only workspaces "+someOf(s.Workspaces, named))
	add(len(s.Exclude) > 0, "excluding "+someOf(s.Exclude, named))

	omitting := count(r.Lockfiles, func(l Lockfile) bool { return r.policyOf(l).OmitDev })
	add(omitting > 0 && omitting == len(r.Lockfiles), "development packages left out")
	add(omitting > 0 && omitting < len(r.Lockfiles), "development packages left out of "+plaintext.Count(omitting, "lockfile"))
	add(s.NoUsage, "usage not checked")
	return limits
}
