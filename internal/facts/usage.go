package facts

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// usageStatus is empty when no source was read.
func (f *Finding) usageStatus() UsageStatus {
	if f.Usage == nil {
		return ""
	}
	return f.Usage.Status
}

func (f *Finding) usedOnlyInTests() bool { return f.usageStatus() == InUse && f.Usage.TestsOnly }

// decidingLine returns the line that meets the trigger, if the flaw is in use.
func (f *Finding) decidingLine() (Evidence, bool) {
	if f.usageStatus() != InUse || len(f.Usage.Evidence) == 0 {
		return Evidence{}, false
	}
	return f.Usage.Evidence[0], true
}

func (e Evidence) location() string { return location(e.Path, e.Line) }

// describe returns, for instance, "src/cors.ts:20 sets hook: 'onSend'".
func (e Evidence) describe() string { return strings.TrimSpace(e.location() + " " + e.Detail) }

// label names the status for people.
func (u *Usage) label() string {
	switch {
	case u.Status == InUse && u.TestsOnly:
		return "In use, only in tests"
	case u.Status == InUse:
		return "In use"
	case u.Status == NotInUse:
		return "Not in use"
	}
	return "Use unknown"
}

// explanation follows the label: the deciding line and the workaround for a flaw
// in use, and otherwise the reason, with the place to look if that is unknown.
func (u *Usage) explanation() string {
	const places = 2
	var sentences []string
	switch {
	case u.Status == InUse && len(u.Evidence) > 0 && u.Evidence[0].Detail != "":
		sentences = []string{u.Evidence[0].describe(), u.stopgap()}
	case u.Status == InUse && len(u.Evidence) > 0:
		sentences = []string{u.Evidence[0].location(), u.Trigger, u.stopgap()}
	case u.Status == InUse:
		sentences = []string{u.Reason, u.stopgap()}
	case u.Status == NotInUse || len(u.Evidence) == 0:
		sentences = []string{u.Reason}
	default:
		sentences = []string{u.Reason, "Look at " + someOf(mapped(u.Evidence, Evidence.location), places)}
	}
	return joinSentences(sentences...)
}

// stopgap words the workaround, which is an order, so that it does not read as the fix.
func (u *Usage) stopgap() string {
	first, size := utf8.DecodeRuneInString(u.Workaround)
	if u.Workaround == "" || strings.HasPrefix(u.Workaround, "Until ") {
		return u.Workaround
	}
	return "Until you upgrade, " + string(unicode.ToLower(first)) + u.Workaround[size:]
}

// onlyUnusedBlocks reports whether ignoring what is not in use would let the scan through.
func (r *Report) onlyUnusedBlocks() bool {
	unused := count(r.Findings, func(f Finding) bool { return f.Blocking && f.usageStatus() == NotInUse })
	return unused > 0 && unused == r.Blocking()
}

// usageNote returns, for instance, "In use: src/cors.ts:20 sets hook: 'onSend'."
// It is empty when no source was read.
func (f *Finding) usageNote() string {
	if f.Usage == nil {
		return ""
	}
	if explanation := f.Usage.explanation(); explanation != "" {
		return f.Usage.label() + ": " + explanation
	}
	return f.Usage.label() + "."
}

// hasUsageToTell is false where a list of findings would only repeat that the
// advisory has no rule.
func (f *Finding) hasUsageToTell() bool {
	return f.Usage != nil && (f.Usage.Status != UsageUnknown || f.Usage.Trigger != "")
}

// usageCounts returns "2 in use, 3 not in use, 7 of unknown use", or nothing if no
// source was read.
func usageCounts(findings []Finding) string {
	counts := map[UsageStatus]int{}
	for i := range findings {
		counts[findings[i].usageStatus()]++
	}
	if counts[""] == len(findings) {
		return ""
	}
	return fmt.Sprintf("%s in use, %s not in use, %s of unknown use",
		plaintext.Number(counts[InUse]), plaintext.Number(counts[NotInUse]), plaintext.Number(counts[UsageUnknown]+counts[""]))
}

// mostFindingsVia names the direct dependency that brings the most findings, its
// own included. It is empty where that says nothing new or none stands out, and
// beside findings that are not today's concern: those of a ref, or of the history.
func (r *Report) mostFindingsVia() string {
	const mostTied = 3
	if r.Selection.History || slices.ContainsFunc(r.Findings, isPreexisting) {
		return ""
	}
	counts, packages := map[string]int{}, map[string]bool{}
	for i := range r.Findings {
		f := &r.Findings[i]
		packages[f.Package.Name] = true
		for _, name := range f.Via {
			counts[name]++
		}
		if f.Package.Direct && !slices.Contains(f.Via, f.Package.Name) {
			counts[f.Package.Name]++
		}
	}
	if len(counts) == 0 || len(packages) < 2 {
		return ""
	}
	most := slices.Max(slices.Collect(maps.Values(counts)))
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n < most })
	if most < 2 || len(counts) > mostTied {
		return ""
	}
	names, share := someOf(slices.Sorted(maps.Keys(counts)), mostTied), plaintext.Number(most)+" of "+plaintext.Number(len(r.Findings))
	if len(counts) > 1 {
		return "The direct dependencies " + names + " bring the most findings: " + share + " each."
	}
	return "The direct dependency " + names + " brings the most findings: " + share + "."
}
