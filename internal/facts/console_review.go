package facts

import (
	"strings"

	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

// Without --verbose these keep the review of any change within one screen.
const (
	// wholeChanges is the most changes that are each given a line.
	wholeChanges = 10
	// A longer review shows this many flagged changes, and groups where none is flagged.
	foldedFlagged = 4
	foldedGroups  = 6
)

// writeReview tells what a change does to the packages, flagged ones first.
func (c *console) writeReview() {
	v := newReview(c.report)
	if v.isEmpty() {
		return
	}
	c.writeHeading("Since "+shortRef(c.report.Policy.Since)+":", v.summary())
	isWhole := c.verbose || len(v.changes) <= wholeChanges
	flagged, groups := v.flagged, v.groups
	if !isWhole {
		// A flagged change takes two lines, and one group always shows.
		flagged = flagged[:min(len(flagged), foldedFlagged)]
		groups = groups[:min(len(groups), max(foldedGroups-2*len(flagged), 1))]
	}
	for _, change := range flagged {
		c.writeFlagged(change)
	}
	c.writeMore(2, len(v.flagged)-len(flagged), "flagged change")
	for _, g := range groups {
		c.writeChangeGroup(g, isWhole)
	}
	switch more := len(v.groups) - len(groups); {
	case more > 0:
		c.Line(2, 4, faint("and those under "+plaintext.Count(more, "more direct dependency")+"; --verbose lists every change"))
	case !isWhole:
		c.Line(2, 4, faint("--verbose lists every change"))
	}
	c.writeCleared()
}

func (c *console) writeFlagged(change Change) {
	mark := terminal.Unit("! flagged", color.Bold, color.FgYellow)
	if change.Blocking {
		mark = terminal.Unit("! blocking", color.Bold, color.FgRed)
	}
	c.Line(2, 4, mark, terminal.Unit(change.Name, color.Bold), terminal.Words(change.what()+" "+change.origin()))
	notes := strings.Join(change.flagNotes(), " ")
	c.Line(4, 4, terminal.Words(notes, color.FgYellow), terminal.Unit("· "+location(change.Lockfile, change.Line), color.Faint))
}

func (c *console) writeChangeGroup(g changeGroup, isWhole bool) {
	name, what := g.title()
	if !isWhole && g.effect() != "" {
		what += ", " + g.effect()
	}
	spans := []terminal.Span{terminal.Unit(name, color.Bold), terminal.Words(what)}
	if len(c.report.Lockfiles) > 1 {
		spans = append(spans, terminal.Unit("· "+g.lockfile, color.Faint))
	}
	c.Line(2, 4, spans...)
	if !isWhole {
		return
	}
	for _, change := range g.changes {
		verb := terminal.Pad(change.verb(), len("lowered"))
		c.Line(4, 6, terminal.Unit(verb, color.Faint), terminal.Words(change.Name+" "+change.versions()))
	}
}

func (c *console) writeCleared() {
	groups := c.report.byPackage(c.report.Cleared)
	if len(groups) == 0 {
		return
	}
	if !c.verbose {
		names := distinct(mapped(groups, func(g packageGroup) string { return g.findings[0].Package.Name }))
		c.Line(2, 4, terminal.Words("This clears "+countBySeverity(c.report.Cleared, "finding")+" in "+someOf(names, 3)+".", color.FgGreen))
		return
	}
	c.Line(2, 4, terminal.Words(c.report.clearedSentence(), color.FgGreen))
	for _, g := range groups {
		for _, e := range g.entries() {
			text := e.Package.nameAtVersion() + ": " + e.Advisory.headline()
			c.Line(detailColumn, c.advisoryColumn(), severityLabel(e.Advisory.Severity), terminal.Words(text), faint(e.Advisory.ID))
		}
	}
}
