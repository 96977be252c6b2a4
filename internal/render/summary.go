package render

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/severity"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// SeverityCounts returns, for instance, "2 high, 1 low".
func SeverityCounts(findings []facts.Finding) string {
	var parts []string
	for _, level := range severity.WorstFirst {
		if n := lists.Count(findings, func(f facts.Finding) bool { return f.Advisory.Severity == level }); n > 0 {
			parts = append(parts, plaintext.Number(n)+" "+level)
		}
	}
	return strings.Join(parts, ", ")
}

// CountBySeverity returns, for instance, "3 findings (2 high, 1 low)".
func CountBySeverity(findings []facts.Finding, noun string) string {
	return plaintext.Count(len(findings), noun) + " (" + SeverityCounts(findings) + ")"
}

func worstSeverity(findings []facts.Finding) string {
	return slices.MinFunc(lists.Map(findings, func(f facts.Finding) string { return f.Advisory.Severity }), severity.Compare)
}

// WorstOf sums up findings in a word: "malware", "exploited", or the worst severity.
func WorstOf(findings []facts.Finding) string {
	switch {
	case slices.ContainsFunc(findings, facts.IsMalware):
		return "malware"
	case slices.ContainsFunc(findings, facts.IsExploited):
		return "exploited"
	}
	return worstSeverity(findings)
}

// DataAge is the sentence that says how old the advisory data is.
func DataAge(r *facts.Report, now time.Time) string {
	var ages []string
	names := map[string][]string{}
	for _, s := range r.Database.Sources {
		var age string
		switch {
		case s.UpdatedAt.IsZero():
			age = "never synced"
		case s.Name == "builtin" || now.IsZero():
			age = "of " + s.UpdatedAt.UTC().Format(time.DateOnly)
		default:
			age = ageOf(s.UpdatedAt, now)
		}
		if s.Stale && !s.UpdatedAt.IsZero() {
			age += " (stale)"
		}
		if names[age] == nil {
			ages = append(ages, age)
		}
		names[age] = append(names[age], s.Name)
	}
	for i, age := range ages {
		ages[i] = strings.Join(names[age], ", ") + " " + age
	}
	sentence := "Advisories: " + cmp.Or(strings.Join(ages, "; "), "none")
	if len(r.Database.Sources) == 1 && r.Database.Sources[0].Name == "builtin" {
		sentence += " alone, which covers only Fastify and its plugins"
	}
	return sentence + "."
}

func ageOf(then, now time.Time) string {
	switch age := now.Sub(then); {
	case age < -24*time.Hour:
		return "dated " + then.UTC().Format(time.DateOnly)
	case age < time.Hour:
		return "under an hour old"
	default:
		return plaintext.Duration(age) + " old"
	}
}
