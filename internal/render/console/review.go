package console

import (
	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

// Without --verbose these keep the review of any change within one screen.
const (
	// A longer review shows this many flagged changes, and groups where none is flagged.
	foldedFlagged = 4
	foldedGroups  = 6
)

// writeReview tells what a change does to the packages, malware and flagged ones first.
func (c *console) writeReview() {
	v := c.view.Review
	if v.IsEmpty() {
		return
	}
	c.writeHeading("Since "+c.view.Since+":", v.Summary())
	isWhole := c.verbose || v.IsSmall()
	flagged, groups := v.Leading, v.Groups
	if !isWhole {
		// A flagged change takes two lines, and one group always shows.
		flagged = flagged[:min(len(flagged), max(foldedFlagged, v.Malware))]
		groups = groups[:min(len(groups), max(foldedGroups-2*len(flagged), 1))]
	}
	for _, change := range flagged {
		c.writeFlagged(change)
	}
	c.writeMore(2, len(v.Leading)-len(flagged), "flagged change")
	for _, g := range groups {
		c.writeChangeGroup(g, isWhole)
	}
	switch more := len(v.Groups) - len(groups); {
	case more > 0:
		c.Line(2, 4, faint("and those under "+plaintext.Count(more, "more direct dependency")+"; --verbose lists every change"))
	case !isWhole:
		c.Line(2, 4, faint("--verbose lists every change"))
	}
	c.writeCleared()
}

func (c *console) writeFlagged(change facts.Change) {
	mark := terminal.Unit("! flagged", color.Bold, color.FgYellow)
	switch {
	case change.Malware:
		mark = terminal.Unit("! malware", color.Bold, color.FgRed)
	case change.Blocking:
		mark = terminal.Unit("! blocking", color.Bold, color.FgRed)
	}
	line := render.NewLeadLine(change, c.view.Now)
	c.Line(2, 4, mark, terminal.Unit(line.Name, color.Bold), terminal.Words(line.What+":"), terminal.Words(line.Why, color.FgYellow),
		terminal.Unit("· "+facts.Location(change.Lockfile, change.Line), color.Faint))
}

func (c *console) writeChangeGroup(g render.ChangeGroup, isWhole bool) {
	what := g.What()
	if !isWhole && g.Effect() != "" {
		what += ", " + g.Effect()
	}
	spans := []terminal.Span{terminal.Unit(g.Via, color.Bold), terminal.Words(what)}
	if len(c.report.Lockfiles) > 1 {
		spans = append(spans, terminal.Unit("· "+g.Lockfile, color.Faint))
	}
	c.Line(2, 4, spans...)
	if !isWhole {
		return
	}
	for _, change := range g.Changes {
		verb := terminal.Pad(render.ChangeVerb(change), len("lowered"))
		c.Line(4, 6, terminal.Unit(verb, color.Faint), terminal.Words(change.Name+" "+render.ChangeVersions(change)))
	}
}

func (c *console) writeCleared() {
	groups := c.view.Review.Cleared
	if len(groups) == 0 {
		return
	}
	if !c.verbose {
		names := lists.Distinct(lists.Map(groups, func(g render.Group) string { return g.Findings[0].Package.Name }))
		c.Line(2, 4, terminal.Words("This clears "+render.CountBySeverity(c.report.Cleared, "finding")+" in "+render.SomeOf(names, 3)+".", color.FgGreen))
		return
	}
	c.Line(2, 4, terminal.Words(c.view.Review.ClearedNote, color.FgGreen))
	for _, g := range groups {
		for _, e := range g.Entries() {
			text := e.Package.NameAtVersion() + ": " + render.AdvisoryHeadline(e.Advisory)
			c.Line(detailColumn, c.advisoryColumn(), severityLabel(e.Advisory.Severity), terminal.Words(text), faint(e.Advisory.ID))
		}
	}
}
