package render

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// DescribeEvidence returns, for instance, "src/cors.ts:20 sets hook: 'onSend'".
func DescribeEvidence(e facts.Evidence) string {
	return strings.TrimSpace(e.Location() + " " + e.Detail)
}

// UsageLabel names the status for people.
func UsageLabel(u *facts.Usage) string {
	switch {
	case u.Status == facts.InUse && u.TestsOnly:
		return "In use, only in tests"
	case u.Status == facts.InUse && u.OwnInput:
		return "Reached only with your own input"
	case u.Status == facts.InUse:
		return "In use"
	case u.Status == facts.NotInUse:
		return "Not in use"
	case u.LoadedBy == facts.LoadedByTools:
		return "Only tools load it"
	}
	return "Use unknown"
}

// UsageExplanation follows the label: the deciding line and the workaround for a flaw
// in use, and otherwise the reason, with the place to look if that is unknown.
func UsageExplanation(u *facts.Usage) string {
	const places = 2
	var sentences []string
	chain := chainIn(u)
	switch {
	case u.Status == facts.InUse && chain != nil:
		sentences = []string{describeChain(chain), stopgap(u)}
	case u.Status == facts.InUse && len(u.Evidence) > 0 && u.Evidence[0].Detail != "":
		sentences = []string{DescribeEvidence(u.Evidence[0]), stopgap(u)}
	case u.Status == facts.InUse && len(u.Evidence) > 0:
		sentences = []string{u.Evidence[0].Location(), u.Trigger, stopgap(u)}
	case u.Status == facts.InUse:
		sentences = []string{u.Reason, stopgap(u)}
	case u.Status == facts.NotInUse || len(u.Evidence) == 0:
		sentences = []string{u.Reason}
	case chain != nil:
		sentences = []string{u.Reason, "Follow " + describeChain(chain)}
	default:
		sentences = []string{u.Reason, "Look at " + SomeOf(lists.Map(u.Evidence, facts.Evidence.Location), places)}
	}
	return JoinSentences(sentences...)
}

// LoadingNote says who loads the package, where the label does not.
func LoadingNote(u *facts.Usage) string {
	switch {
	case u.Ships:
		return "The app imports this development dependency, so it ships."
	case u.LoadedBy == facts.LoadedByApp:
		return "The app can load this package."
	case u.LoadedBy == facts.LoadedByTools && u.Status != facts.UsageUnknown:
		return "Only tools load this package."
	case u.LoadedBy == facts.LoadedByUnknown:
		return JoinSentences("Who loads this package is unknown", u.LoadedReason)
	}
	return ""
}

// stopgap words the workaround, which is an order, so that it does not read as the fix.
func stopgap(u *facts.Usage) string {
	first, size := utf8.DecodeRuneInString(u.Workaround)
	if u.Workaround == "" || strings.HasPrefix(u.Workaround, "Until ") {
		return u.Workaround
	}
	return "Until you upgrade, " + string(unicode.ToLower(first)) + u.Workaround[size:]
}

// UsageNote returns, for instance, "In use: src/cors.ts:20 sets hook: 'onSend'."
// It is empty when no source was read.
func UsageNote(f *facts.Finding) string {
	if f.Usage == nil {
		return ""
	}
	if explanation := UsageExplanation(f.Usage); explanation != "" {
		return UsageLabel(f.Usage) + ": " + explanation
	}
	return UsageLabel(f.Usage) + "."
}

// HasUsageToTell is false where a list of findings would only repeat that the
// advisory has no rule.
func HasUsageToTell(f *facts.Finding) bool {
	return f.Usage != nil && (f.Usage.Status != facts.UsageUnknown || f.Usage.Trigger != "")
}

// UsageCounts returns "2 in use, 3 not in use, 9 loaded only by tools, 7 of unknown use",
// or nothing if no source was read. Each finding counts once.
func UsageCounts(findings []facts.Finding) string {
	if !slices.ContainsFunc(findings, func(f facts.Finding) bool { return f.Usage != nil }) {
		return ""
	}
	counts := map[facts.Tier]int{}
	for i := range findings {
		counts[findings[i].UsageTier()]++
	}
	var parts []string
	for _, part := range []struct {
		tier      facts.Tier
		words     string
		showsZero bool
	}{
		{facts.TierInUse, "in use", true},
		{facts.TierOwnInput, "reached only with your own input", false},
		{facts.TierNotInUse, "not in use", true},
		{facts.TierTools, "loaded only by tools", false},
		{facts.TierUnknownUse, "of unknown use", true},
	} {
		if counts[part.tier] > 0 || part.showsZero {
			parts = append(parts, plaintext.Number(counts[part.tier])+" "+part.words)
		}
	}
	return strings.Join(parts, ", ")
}

// MostFindingsVia names the direct dependency that brings the most findings, its
// own included. It is empty where that says nothing new or none stands out, and
// beside findings that are not today's concern: those of a ref, or of the history.
func MostFindingsVia(r *facts.Report) string {
	const mostTied = 3
	if r.Selection.History || slices.ContainsFunc(r.Findings, facts.IsPreexisting) {
		return ""
	}
	counts, packages := map[string]int{}, map[string]bool{}
	for i := range r.Findings {
		f := &r.Findings[i]
		if f.Package.Pin != "" {
			continue
		}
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
	names, share := SomeOf(slices.Sorted(maps.Keys(counts)), mostTied), plaintext.Number(most)+" of "+plaintext.Number(len(r.Findings))
	if len(counts) > 1 {
		return "The direct dependencies " + names + " bring the most findings: " + share + " each."
	}
	return "The direct dependency " + names + " brings the most findings: " + share + "."
}
