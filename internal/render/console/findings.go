package console

import (
	"path"
	"slices"

	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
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
	groups := c.view.Findings
	hasLongReview := !c.view.Review.IsSmall()
	c.folded = !c.verbose && (c.isLong() || hasLongReview)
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
	isInFull := lists.Set(lists.Map(inFull, func(g render.Group) facts.PackageKey { return g.Findings[0].PackageKey() }))
	shown, hidden := lists.Partition(groups, func(g render.Group) bool {
		return isInFull[g.Findings[0].PackageKey()] || !named && mustBeNamed(g)
	})
	for i, section := range lists.GroupBy(shown, render.Group.Tier) {
		c.writeTierHeading(section[0].Tier(), i == 0)
		afterBrief := false
		for _, g := range section {
			isBrief := !isInFull[g.Findings[0].PackageKey()]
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
}

func (c *console) isLong() bool {
	return len(c.view.Findings) > wholePackages || len(c.report.Findings) > wholeFindings
}

// onlyFolder returns the folder of a scan's only lockfile, unless it is the working
// directory. It is said once, and not again for each package.
func (c *console) onlyFolder() string {
	if lockfiles := c.report.Lockfiles; len(lockfiles) == 1 && !lockfiles[0].IsOnePackage() && path.Dir(lockfiles[0].Path) != "." {
		return path.Dir(lockfiles[0].Path)
	}
	return ""
}

func (c *console) hasCommands() bool {
	return slices.ContainsFunc(c.report.Upgrades, func(u facts.Upgrade) bool { return len(u.CommandLines()) > 0 })
}

// mustBeNamed is true of malware, and of new flaws that are exploited, in use, or
// critical in production and of unknown use.
func mustBeNamed(g render.Group) bool {
	return slices.ContainsFunc(g.Findings, func(f facts.Finding) bool {
		criticalInProduction := f.Advisory.Severity == "critical" && f.MayShip()
		return f.Tier() <= facts.TierInUse || f.Tier() == facts.TierUnknownUse && criticalInProduction
	})
}

// pickInFull chooses what a long report shows in full: all malware that fits a
// whole report, then the most urgent packages. Beside a change's review or its new
// findings, what the ref had is only counted. So is what only tools load or is not in
// use, if something more pressing blocks.
func pickInFull(groups []render.Group) []render.Group {
	malware, others := lists.Partition(groups, func(g render.Group) bool { return g.Tier() == facts.TierMalware })
	malware = malware[:min(len(malware), wholePackages)]
	others = slices.DeleteFunc(others, func(g render.Group) bool { return g.Tier() == facts.TierPreexisting })
	isPressing := func(g render.Group) bool { return g.Tier() < facts.TierTools }
	if pressing, _ := lists.Partition(others, isPressing); slices.ContainsFunc(pressing, render.Group.Blocks) {
		others = pressing
	}
	picked, _ := render.PickBlockingFirst(others, max(foldedPackages-len(malware), 0))
	return slices.Concat(malware, picked)
}

func (c *console) writeTierHeading(t facts.Tier, isFirst bool) {
	switch t {
	case facts.TierMalware:
		c.writeHeading("Malware", "")
	case facts.TierExploited:
		c.writeHeading("Known to be exploited", "")
	case facts.TierInUse:
		c.writeHeading("In use", "(the code meets the advisory's trigger)")
	case facts.TierOwnInput:
		c.writeHeading("Reached only with your own input", "(such as your routes or schemas)")
	case facts.TierTools:
		c.writeHeading("Loaded only by tools", "(builds, tests, linters, scripts or installs, and not the app)")
	case facts.TierNotInUse:
		c.writeHeading("Not in use", "(no use of the package meets the advisory's trigger)")
	case facts.TierPreexisting:
		c.writeHeading("Already in "+c.view.Since, "(not blocking)")
	case facts.TierUnknownUse:
		title := "Other findings"
		if isFirst {
			title = "Findings"
		}
		c.writeHeading(title, "")
	}
}

// writeBrief gives a package one line.
func (c *console) writeBrief(g render.Group) {
	worst := g.WorstSeverity()
	spans := slices.Concat([]terminal.Span{severityLabel(worst)}, c.packageTitle(g))
	spans = append(spans, terminal.Unit("· "+plaintext.Count(len(g.Findings), "finding")), c.place(&g.Findings[0]))
	if line, inUse := g.Findings[0].DecidingLine(); inUse {
		spans = append(spans, terminal.Unit("· in use at "+line.Location()))
	}
	c.Line(2, 2+severityWidth+1, spans...)
}

// writeNotShown counts the packages that were left out, and names the critical ones.
func (c *console) writeNotShown(hidden []render.Group) {
	if len(hidden) == 0 {
		return
	}
	c.writeHeading("Not shown", "(--verbose shows every finding)")
	const (
		malware     = "Malware"
		production  = "Production"
		development = "Development"
		ownInput    = "Reached only with your own input"
		tools       = "Loaded only by tools"
		notInUse    = "Not in use"
	)
	preexisting := "Already in " + c.view.Since
	sections := map[string][]render.Group{}
	for _, g := range hidden {
		section := production
		switch {
		case g.Tier() == facts.TierMalware:
			section = malware
		case g.Tier() == facts.TierPreexisting:
			section = preexisting
		case g.Tier() == facts.TierNotInUse:
			section = notInUse
		case g.Tier() == facts.TierTools:
			section = tools
		case g.Tier() == facts.TierOwnInput:
			section = ownInput
		case !g.Findings[0].MayShip():
			section = development
		}
		sections[section] = append(sections[section], g)
	}
	for _, section := range []string{malware, production, development, ownInput, tools, notInUse, preexisting} {
		if groups := sections[section]; len(groups) > 0 {
			c.writeTotal(section, groups)
		}
	}
	if via := c.view.MostFindingsVia; via != "" {
		c.Line(2, 4, terminal.Words(via))
	}
}

func (c *console) writeTotal(section string, groups []render.Group) {
	const named = 12
	findings := render.FindingsIn(groups)
	var critical []string
	for _, g := range groups {
		if g.WorstSeverity() == "critical" && g.Tier() != facts.TierPreexisting {
			critical = append(critical, g.Findings[0].Package.Name)
		}
	}
	total := section + ": " + render.CountBySeverity(findings, "finding") + " in " + plaintext.Count(len(groups), "package")
	if blocking := lists.Count(findings, facts.IsBlocking); blocking < len(findings) {
		total += "; " + plaintext.Number(blocking) + " blocking"
	}
	c.Line(2, 4, terminal.Words(total+"."))
	if len(critical) > 0 {
		c.Line(4, 6, terminal.Unit("Critical:", severityStyle("critical")...), terminal.Words(render.SomeOf(lists.Distinct(critical), named)))
	}
}
