package facts

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/severity"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// severityCounts returns, for instance, "2 high, 1 low".
func severityCounts(findings []Finding) string {
	var parts []string
	for _, level := range severity.WorstFirst {
		if n := count(findings, func(f Finding) bool { return f.Advisory.Severity == level }); n > 0 {
			parts = append(parts, plaintext.Number(n)+" "+level)
		}
	}
	return strings.Join(parts, ", ")
}

// countBySeverity returns, for instance, "3 findings (2 high, 1 low)".
func countBySeverity(findings []Finding, noun string) string {
	return plaintext.Count(len(findings), noun) + " (" + severityCounts(findings) + ")"
}

func worstSeverity(findings []Finding) string {
	return slices.MinFunc(mapped(findings, func(f Finding) string { return f.Advisory.Severity }), severity.Compare)
}

// worstOf sums up findings in a word: "malware", "exploited", or the worst severity.
func worstOf(findings []Finding) string {
	switch {
	case slices.ContainsFunc(findings, isMalware):
		return "malware"
	case slices.ContainsFunc(findings, isExploited):
		return "exploited"
	}
	return worstSeverity(findings)
}

// knowsExploited reports whether the data can show that no finding is exploited.
func (r *Report) knowsExploited() bool {
	return slices.ContainsFunc(r.Database.Sources, func(s Source) bool { return s.Name == "kev" && !s.UpdatedAt.IsZero() })
}

// dataAge is the sentence that says how old the advisory data is.
func (r *Report) dataAge(now time.Time) string {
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
	if r.Database.AsOf != "" {
		sentence += "; published by " + r.Database.AsOf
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
