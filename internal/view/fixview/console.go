package fixview

import (
	"strings"

	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/fix"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

// WriteConsole writes the result for a terminal.
func WriteConsole(w *terminal.Writer, r *fix.Result) error {
	console{w}.write(r)
	return w.Flush()
}

type console struct{ *terminal.Writer }

func (c console) text(indent int, text string, style ...color.Attribute) {
	c.Line(indent, indent+2, terminal.Words(text, style...))
}

func (c console) write(r *fix.Result) {
	if len(r.Fixed) > 0 {
		heading := "Fixed"
		if r.DryRun {
			heading = "Would fix"
		}
		c.text(0, heading, color.Bold, color.FgGreen)
		for _, g := range fixedGroups(r) {
			to, how := g.outcome(r)
			c.text(2, g.pkg.Name+" "+g.pkg.Version+" → "+to+g.where(r), color.Bold)
			c.advisories(g)
			for _, line := range how {
				c.text(4, line)
			}
		}
		c.Blank()
	}
	if r.DryRun {
		for _, file := range r.Files {
			c.diff(file.Diff)
		}
	}
	if len(r.Remaining) > 0 {
		c.text(0, "Left", color.Bold, color.FgRed)
	}
	for _, same := range leftGroups(r) {
		for _, g := range same {
			c.text(2, g.pkg.Name+" "+g.pkg.Version+g.where(r), color.Bold)
			c.advisories(g)
		}
		why := "Why: "
		if len(same) > 1 {
			why = "Why, for these " + plaintext.Number(len(same)) + ": "
		}
		c.text(4, why+same[0].refusal.Reason)
		c.text(4, "Next: "+same[0].refusal.Next, color.FgCyan)
		c.Blank()
	}

	var names []string
	for _, file := range r.Files {
		names = append(names, file.Path)
	}
	switch {
	case r.Written:
		c.text(0, "Changed "+strings.Join(names, ", ")+". Run your install to update node_modules.")
	case r.DryRun && len(names) > 0:
		c.text(0, "Dry run: nothing was changed.")
	case len(r.Remaining) > 0:
		c.text(0, "Nothing was changed.")
	}
	c.text(0, verdict(r), color.Bold)
}

func (c console) advisories(g group) {
	const shown = 4
	var names []string
	for _, a := range g.advisories[:min(shown, len(g.advisories))] {
		names = append(names, a.ID+" ("+a.Severity+")")
	}
	if more := len(g.advisories) - shown; more > 0 {
		names = append(names, "and "+plaintext.Number(more)+" more")
	}
	c.text(4, strings.Join(names, ", "), color.Faint)
}

func (c console) diff(text string) {
	for line := range strings.Lines(text) {
		switch {
		case strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "--- "):
			c.Verbatim(line, color.Bold)
		case strings.HasPrefix(line, "+"):
			c.Verbatim(line, color.FgGreen)
		case strings.HasPrefix(line, "-"):
			c.Verbatim(line, color.FgRed)
		default:
			c.Verbatim(line)
		}
	}
	c.Blank()
}
