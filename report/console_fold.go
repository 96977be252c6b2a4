package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

const (
	// A report within both of these is shown whole.
	wholePackages = 12
	wholeFindings = 45
	// A folded report shows this many packages, and advisories of each.
	foldedPackages   = 7
	foldedAdvisories = 2
)

func tooMany(groups []packageGroup) bool {
	findings := 0
	for _, group := range groups {
		findings += len(group.findings)
	}
	return len(groups) > wholePackages || findings > wholeFindings
}

// isNew is false of a package that has only findings that the ref had.
func (g packageGroup) isNew() bool { return count(g.findings, isPreexisting) < len(g.findings) }

// alarming is true of malware, and of an exploited flaw that fails the scan.
func (g packageGroup) alarming() bool {
	return slices.ContainsFunc(g.findings, func(f Finding) bool { return f.Advisory.Malware || f.Advisory.Exploited && f.Blocking })
}

// pickShown picks what a long report shows: everything alarming, then the upgrades that
// clear the most, blocking and production ones first. Beside what a change brings,
// what the ref had is only counted.
func pickShown(groups []packageGroup) (shown, hidden []packageGroup) {
	type ranked struct {
		packageGroup
		alarming, blocks, ships bool
		cleared                 int
	}
	ranking := make([]ranked, len(groups))
	for i, g := range groups {
		ranking[i] = ranked{g, g.alarming(), g.blocks(), g.findings[0].Package.Scope != "dev", g.cleared()}
	}
	slices.SortStableFunc(ranking, func(a, b ranked) int {
		return cmp.Or(trueFirst(a.alarming, b.alarming), trueFirst(a.blocks, b.blocks), trueFirst(a.ships, b.ships), cmp.Compare(b.cleared, a.cleared))
	})
	anyNew := slices.ContainsFunc(groups, packageGroup.isNew)
	for _, r := range ranking {
		if r.alarming || len(shown) < foldedPackages && (r.isNew() || !anyNew) {
			shown = append(shown, r.packageGroup)
		} else {
			hidden = append(hidden, r.packageGroup)
		}
	}
	return shown, hidden
}

// writeStartHere is silent where the packages were picked for being new, not for what they clear.
func (c *console) writeStartHere(shown []packageGroup) {
	upgrades, cleared := 0, 0
	for _, group := range shown {
		if group.upgrade != nil {
			upgrades++
			cleared += group.cleared()
		}
	}
	if upgrades == 0 || slices.ContainsFunc(c.report.Findings, isPreexisting) && slices.ContainsFunc(shown, packageGroup.isNew) {
		return
	}
	subject := fmt.Sprintf("these %d upgrades clear", upgrades)
	if upgrades == 1 {
		subject = "this upgrade clears"
	}
	c.Line(0, 0, terminal.Unit("Start here:", color.Bold), terminal.Words(fmt.Sprintf("%s %s of %s.", subject, plaintext.Number(cleared), plaintext.Count(len(c.report.Findings), "finding"))))
}

// writeFolded counts what is not shown, and names the packages that matter most in it.
func (c *console) writeFolded(hidden []packageGroup) {
	if !c.folded {
		return
	}
	c.Blank()
	if len(hidden) > 0 {
		c.Line(0, 2, terminal.Unit("Not shown", color.Bold, color.Underline))
	}
	for _, section := range []string{"Production", "Development"} {
		var findings []Finding
		var critical []string
		packages := 0
		for _, group := range hidden {
			if f := group.findings[0]; (f.Package.Scope == "dev") == (section == "Development") {
				packages++
				findings = append(findings, group.findings...)
				isCritical := func(f Finding) bool { return f.Advisory.Severity == "critical" }
				if slices.ContainsFunc(group.findings, isCritical) {
					critical = append(critical, f.Package.Name)
				}
			}
		}
		if packages == 0 {
			continue
		}
		total := section + ": " + countBySeverity(findings, "finding") + " in " + plaintext.Count(packages, "package")
		if blocking := count(findings, isBlocking); blocking < len(findings) {
			total += "; " + plaintext.Number(blocking) + " blocking"
		}
		c.Line(2, 4, terminal.Words(total+"."))
		const few = 12
		slices.Sort(critical)
		if critical = slices.Compact(critical); len(critical) > few {
			critical = append(critical[:few], "and others")
		}
		if len(critical) > 0 {
			c.Line(4, 6, terminal.Unit("Critical:", severityStyle("critical")...), terminal.Words(strings.Join(critical, ", ")))
		}
	}
	c.Line(0, 0, terminal.Words("Run with --verbose to see every finding, or run fscan fix to apply the upgrades."))
}
