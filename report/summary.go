package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/severity"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Blocking counts the findings and early warnings that fail the scan.
func (r *Report) Blocking() int {
	return count(r.Findings, isBlocking) + count(r.EarlyWarnings, isBlocking)
}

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

// outcome names the result in a word: Failed, Incomplete, Passed or Clean.
func (r *Report) outcome() string {
	switch {
	case r.Blocking() > 0:
		return "Failed"
	case !r.Complete:
		return "Incomplete"
	case len(r.Findings)+len(r.Ignored)+len(r.EarlyWarnings)+len(r.Warnings) > 0:
		return "Passed"
	}
	return "Clean"
}

// verdict sums up a scan. It holds no outside text, so it needs no escaping.
type verdict struct {
	outcome string
	// summary counts the findings, and details whatever else there is to count.
	summary string
	details []string
}

func newVerdict(r *Report) verdict {
	packages, notChecked := 0, 0
	for _, l := range r.Lockfiles {
		packages += l.Packages
		notChecked += l.NotChecked
	}
	v, total := verdict{outcome: r.outcome()}, plaintext.Count(packages, "package")
	switch {
	case len(r.Findings) > 0:
		v.summary = countBySeverity(r.Findings, "finding") + " in " + plaintext.Number(len(r.groups(kindConfirmed))) + " of " + total
		if blocking := r.Blocking(); blocking != len(r.Findings) {
			v.details = append(v.details, plaintext.Number(blocking)+" blocking")
		}
	case !r.Complete:
		v.summary = "no findings in the " + total + " checked, but some may be missing"
	default:
		v.summary = "no findings in " + total
	}
	add := func(n int, text string) {
		if n > 0 {
			v.details = append(v.details, text)
		}
	}
	existing := count(r.Findings, func(f Finding) bool { return f.Existing })
	add(existing, plaintext.Number(existing)+" not new")
	add(len(r.Ignored), plaintext.Number(len(r.Ignored))+" ignored")
	add(len(r.EarlyWarnings), plaintext.Count(len(r.EarlyWarnings), "early warning"))
	add(notChecked, plaintext.Number(notChecked)+" not checked")
	add(len(r.Warnings), plaintext.Count(len(r.Warnings), "warning"))
	if v.outcome == "Incomplete" {
		add(len(r.Problems), plaintext.Count(len(r.Problems), "problem"))
	} else {
		add(len(r.Problems), "incomplete, with "+plaintext.Count(len(r.Problems), "problem"))
	}
	return v
}

// sentence is what follows the outcome.
func (v verdict) sentence() string {
	return strings.Join(append([]string{v.summary}, v.details...), "; ") + "."
}

func (v verdict) String() string { return v.outcome + ": " + v.sentence() }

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

// location returns "path:line", "path", or nothing, as far as the notice has them.
func (n Notice) location() string {
	if n.Line > 0 {
		return fmt.Sprintf("%s:%d", n.Path, n.Line)
	}
	return n.Path
}

// String returns the notice's place and message.
func (n Notice) String() string {
	if n.Path == "" {
		return n.Message
	}
	return n.location() + ": " + n.Message
}
