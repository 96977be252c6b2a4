package console

import (
	"cmp"

	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

// writeClosing ends a report. Its notes may have gone above the last screen.
func (c *console) writeClosing(withNotes bool) {
	c.Blank()
	if withNotes {
		c.writeNotes()
	}
	if c.report.Selection.History {
		c.Line(0, 0, terminal.Words(render.HistoryCaveat))
	}
	c.writeVerdict()
	c.Line(0, 0, faint(c.view.DataAge))
}

// writeNotes says what falls due next, and what the scan cannot show.
func (c *console) writeNotes() {
	const dueRows = 3
	for _, line := range c.view.Due.Lines(dueRows) {
		when := "Due " + line.When + ":"
		c.Line(0, 2, terminal.Unit(when, color.Bold), terminal.Words(render.Clip(line.What, terminal.MaxWidth-len(when)-2)))
	}
	for _, caveat := range c.view.Caveats {
		c.Line(0, 0, faint(caveat))
	}
}

// writeVerdict keeps the verdict on one line, for those who grep a log for it,
// unless a window would break it in the middle of a word.
func (c *console) writeVerdict() {
	defer func(width int) { c.Width = width }(c.Width)
	if c.Width = c.window; c.window > 0 {
		c.Width = max(c.window, terminal.MinWidth)
	}
	v := c.view.Verdict
	v.Limits = lists.Map(v.Limits, func(limit string) string { return terminal.Shorten(limit, 2*longestName) })
	hue := map[string]color.Attribute{"Failed": color.FgRed, "Incomplete": color.FgYellow}[v.Outcome]
	spans := []terminal.Span{terminal.Unit(v.Outcome+":", color.Bold, cmp.Or(hue, color.FgGreen))}
	for _, clause := range v.Clauses() {
		// A number should not be parted from its noun.
		if terminal.Columns(clause) < terminal.MinWidth-2 {
			spans = append(spans, terminal.Unit(clause))
		} else {
			spans = append(spans, terminal.Words(clause))
		}
	}
	c.Line(0, 2, spans...)
}
