package facts

import (
	"path"
	"slices"

	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

const (
	// A report within both of these is shown whole.
	wholePackages = 12
	wholeFindings = 45
	// A folded report shows this many packages in full, and advisories of each.
	foldedPackages   = 7
	foldedAdvisories = 2
)

// writeFindings writes the packages in the order of urgency, under a heading for
// each tier. A long report shows the first few in full, gives a line to each other
// that must not be missed, and counts the rest. named is set if a list of the
// affected packages stands above, which makes those lines needless.
func (c *console) writeFindings(named bool) {
	groups := c.report.groups(kindConfirmed)
	isLong := len(groups) > wholePackages || len(c.report.Findings) > wholeFindings
	hasLongReview := len(c.report.Changes) > wholeChanges
	c.folded = !c.verbose && (isLong || hasLongReview)
	if folder := c.onlyFolder(); folder != "" && len(groups) > 0 {
		c.Blank()
		spans := []terminal.Span{terminal.Words("Affected packages in"), terminal.Unit(c.report.Lockfiles[0].Path, color.Bold)}
		if c.hasCommands() {
			spans = append(spans, terminal.Unit("(run the commands in that folder)", color.Faint))
		}
		c.Line(0, 2, spans...)
	}
	inFull := groups
	if c.folded {
		inFull = pickInFull(groups)
	}
	if c.folded && !named {
		c.writeStartHere(inFull)
	}
	isInFull := map[packageKey]bool{}
	for _, g := range inFull {
		isInFull[g.findings[0].packageKey()] = true
	}
	shown, hidden := partition(groups, func(g packageGroup) bool {
		return isInFull[g.findings[0].packageKey()] || !named && g.mustBeNamed()
	})
	for i, section := range groupBy(shown, packageGroup.tier) {
		c.writeTierHeading(section[0].tier(), i == 0)
		afterBrief := false
		for _, g := range section {
			isBrief := !isInFull[g.findings[0].packageKey()]
			if !isBrief || !afterBrief {
				c.Blank()
			}
			if afterBrief = isBrief; isBrief {
				c.writeBrief(g)
			} else {
				c.writePackage(g)
			}
		}
	}
	c.writeNotShown(hidden)
	c.writeNextSteps()
}

// onlyFolder returns the folder of a scan's only lockfile, unless it is the working
// directory. It is said once, and not again for each package.
func (c *console) onlyFolder() string {
	if lockfiles := c.report.Lockfiles; len(lockfiles) == 1 && !lockfiles[0].isOnePackage() && path.Dir(lockfiles[0].Path) != "." {
		return path.Dir(lockfiles[0].Path)
	}
	return ""
}

func (c *console) hasCommands() bool {
	return slices.ContainsFunc(c.report.Upgrades, func(u Upgrade) bool { return len(u.commands()) > 0 })
}

func (g packageGroup) tier() tier { return g.findings[0].tier() }

// mustBeNamed is true of malware, and of new flaws that are exploited, in use, or
// critical in production without being known not to be in use.
func (g packageGroup) mustBeNamed() bool {
	return slices.ContainsFunc(g.findings, func(f Finding) bool {
		criticalInProduction := f.Advisory.Severity == "critical" && f.Package.Scope != "dev"
		return f.tier() <= tierInUse || f.tier() == tierUnknownUse && criticalInProduction
	})
}

// pickInFull chooses what a long report shows in full: all malware that fits a
// whole report, then the most urgent packages. Beside a change's review or its new
// findings, what the ref had is only counted.
func pickInFull(groups []packageGroup) []packageGroup {
	malware, others := partition(groups, func(g packageGroup) bool { return g.tier() == tierMalware })
	malware = malware[:min(len(malware), wholePackages)]
	others = slices.DeleteFunc(others, func(g packageGroup) bool { return g.tier() == tierPreexisting })
	picked, _ := pickBlockingFirst(others, max(foldedPackages-len(malware), 0))
	return slices.Concat(malware, picked)
}

func (c *console) writeTierHeading(t tier, isFirst bool) {
	switch t {
	case tierMalware:
		c.writeHeading("Malware", "")
	case tierExploited:
		c.writeHeading("Known to be exploited", "")
	case tierInUse:
		c.writeHeading("In use", "(the code meets the advisory's trigger)")
	case tierNotInUse:
		c.writeHeading("Not in use", "(no use of the package meets the advisory's trigger)")
	case tierPreexisting:
		c.writeHeading("Already in "+shortRef(c.report.Policy.Since), "(not blocking)")
	case tierUnknownUse:
		title := "Other findings"
		if isFirst {
			title = "Findings"
		}
		c.writeHeading(title, "")
	}
}

func (c *console) writeStartHere(inFull []packageGroup) {
	upgrades, cleared := 0, 0
	for _, g := range inFull {
		if n := g.cleared(); n > 0 {
			upgrades, cleared = upgrades+1, cleared+n
		}
	}
	if upgrades == 0 || c.report.Policy.Since != "" {
		return
	}
	subject := "the " + plaintext.Number(upgrades) + " most urgent upgrades clear"
	if upgrades == 1 {
		subject = "the most urgent upgrade clears"
	}
	share := plaintext.Number(cleared) + " of " + plaintext.Count(len(c.report.Findings), "finding")
	c.Blank()
	c.Line(0, 0, terminal.Unit("Start here:", color.Bold), terminal.Words(subject+" "+share+"."))
}

// writeBrief gives a package one line.
func (c *console) writeBrief(g packageGroup) {
	worst := g.worstSeverity()
	spans := slices.Concat([]terminal.Span{severityLabel(worst)}, c.packageTitle(g))
	spans = append(spans, terminal.Unit("· "+plaintext.Count(len(g.findings), "finding")), c.place(&g.findings[0]))
	if line, inUse := g.findings[0].decidingLine(); inUse {
		spans = append(spans, terminal.Unit("· in use at "+line.location()))
	}
	c.Line(2, 2+severityWidth+1, spans...)
}

// writeNotShown counts the packages that were left out, and names the critical ones.
func (c *console) writeNotShown(hidden []packageGroup) {
	if len(hidden) == 0 {
		return
	}
	c.writeHeading("Not shown", "(--verbose shows every finding)")
	const malware, production, development, notInUse = "Malware", "Production", "Development", "Not in use"
	preexisting := "Already in " + shortRef(c.report.Policy.Since)
	sections := map[string][]packageGroup{}
	for _, g := range hidden {
		section := production
		switch {
		case g.tier() == tierMalware:
			section = malware
		case g.tier() == tierPreexisting:
			section = preexisting
		case g.tier() == tierNotInUse:
			section = notInUse
		case g.findings[0].Package.Scope == "dev":
			section = development
		}
		sections[section] = append(sections[section], g)
	}
	for _, section := range []string{malware, production, development, notInUse, preexisting} {
		if groups := sections[section]; len(groups) > 0 {
			c.writeTotal(section, groups)
		}
	}
}

func (c *console) writeTotal(section string, groups []packageGroup) {
	const named = 12
	var findings []Finding
	var critical []string
	for _, g := range groups {
		findings = append(findings, g.findings...)
		if g.worstSeverity() == "critical" && g.tier() != tierPreexisting {
			critical = append(critical, g.findings[0].Package.Name)
		}
	}
	total := section + ": " + countBySeverity(findings, "finding") + " in " + plaintext.Count(len(groups), "package")
	if blocking := count(findings, isBlocking); blocking < len(findings) {
		total += "; " + plaintext.Number(blocking) + " blocking"
	}
	c.Line(2, 4, terminal.Words(total+"."))
	if len(critical) > 0 {
		c.Line(4, 6, terminal.Unit("Critical:", severityStyle("critical")...), terminal.Words(someOf(distinct(critical), named)))
	}
}

func (c *console) writeNextSteps() {
	var steps []string
	if via := c.report.mostFindingsVia(); via != "" {
		steps = append(steps, via)
	}
	if c.folded && c.hasCommands() && c.report.Policy.Since == "" {
		steps = append(steps, "Run fscan fix to apply the upgrades.")
	}
	if len(steps) > 0 {
		c.Blank()
	}
	for _, step := range steps {
		c.Line(0, 0, terminal.Words(step))
	}
}
