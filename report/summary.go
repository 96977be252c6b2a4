package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// severities lists the severities, worst first.
var severities = [...]string{"critical", "high", "medium", "low", "unknown"}

// packageGroup is the findings of one version of one package in one lockfile.
type packageGroup struct {
	// The first finding is the most urgent, and speaks for the package: all share
	// its Lockfile, Line, Package, UpgradeTo, Workspaces and Paths.
	findings []Finding
	// upgrade is nil when there is no version to move to.
	upgrade *Upgrade
}

// byPackage groups findings, in the order of each package's most urgent one.
func (r *Report) byPackage(findings []Finding) []packageGroup {
	type key struct{ lockfile, name, version string }
	upgrades := make(map[key]*Upgrade, len(r.Upgrades))
	for i, u := range r.Upgrades {
		upgrades[key{u.Lockfile, u.Name, u.From}] = &r.Upgrades[i]
	}
	var groups []packageGroup
	index := map[key]int{}
	for _, f := range findings {
		k := key{f.Lockfile, f.Package.Name, f.Package.Version}
		i, seen := index[k]
		if !seen {
			i = len(groups)
			index[k] = i
			groups = append(groups, packageGroup{upgrade: upgrades[k]})
		}
		groups[i].findings = append(groups[i].findings, f)
	}
	return groups
}

// cleared counts the findings that the group's upgrade removes.
func (g packageGroup) cleared() int {
	if g.upgrade == nil {
		return 0
	}
	return count(g.findings, func(f Finding) bool { return !slices.Contains(g.upgrade.Remaining, f.Advisory.ID) })
}

func count(findings []Finding, test func(Finding) bool) int {
	n := 0
	for _, f := range findings {
		if test(f) {
			n++
		}
	}
	return n
}

// Blocking counts the findings and early warnings that fail the scan.
func (r *Report) Blocking() int {
	blocks := func(f Finding) bool { return f.Blocking }
	return count(r.Findings, blocks) + count(r.EarlyWarnings, blocks)
}

// severityCounts returns, for instance, "2 high, 1 low".
func severityCounts(findings []Finding) string {
	var parts []string
	for _, severity := range severities {
		if n := count(findings, func(f Finding) bool { return f.Advisory.Severity == severity }); n > 0 {
			parts = append(parts, plaintext.Number(n)+" "+severity)
		}
	}
	return strings.Join(parts, ", ")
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

// verdict is the one line that sums up the scan. It starts with the outcome, and
// holds no outside text, so it needs no escaping.
func (r *Report) verdict() string {
	packages, notChecked := 0, 0
	for _, l := range r.Lockfiles {
		packages += l.Packages
		notChecked += l.NotChecked
	}
	total := plaintext.Count(packages, "package")
	var parts []string
	switch n := len(r.Findings); {
	case n > 0:
		parts = append(parts, fmt.Sprintf("%s (%s) in %s of %s", plaintext.Count(n, "finding"),
			severityCounts(r.Findings), plaintext.Number(len(r.byPackage(r.Findings))), total))
		if blocking := r.Blocking(); blocking != n {
			parts = append(parts, plaintext.Number(blocking)+" blocking")
		}
	case !r.Complete:
		parts = append(parts, "no findings in the "+total+" checked, but some may be missing")
	default:
		parts = append(parts, "no findings in "+total)
	}
	add := func(n int, text string) {
		if n > 0 {
			parts = append(parts, text)
		}
	}
	existing := count(r.Findings, func(f Finding) bool { return f.Existing })
	add(existing, plaintext.Number(existing)+" not new")
	add(len(r.Ignored), plaintext.Number(len(r.Ignored))+" ignored")
	add(len(r.EarlyWarnings), plaintext.Count(len(r.EarlyWarnings), "early warning"))
	add(notChecked, plaintext.Number(notChecked)+" not checked")
	add(len(r.Warnings), plaintext.Count(len(r.Warnings), "warning"))
	if r.outcome() == "Incomplete" {
		add(len(r.Problems), plaintext.Count(len(r.Problems), "problem"))
	} else {
		add(len(r.Problems), "incomplete, with "+plaintext.Count(len(r.Problems), "problem"))
	}
	return r.outcome() + ": " + strings.Join(parts, "; ") + "."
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
