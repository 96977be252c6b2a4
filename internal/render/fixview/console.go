package fixview

import (
	"strings"

	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/fix"
	"github.com/fscan-dev/fscan/internal/lists"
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
	c.answer(r)
	c.fixed(r)
	c.linesToChange(r)
	c.overrides(tense(r, "Overrides removed", "Overrides to remove"), overrides(r, true))
	c.overrides("Overrides kept", overrides(r, false))
	c.left(r)
	showsDiff := r.DryRun && len(r.Files) > 0
	for i := 0; showsDiff && i < len(r.Files); i++ {
		c.diff(r.Files[i].Diff)
	}
	// By now the answer may have scrolled away.
	const screenful = 8
	if showsDiff || len(r.Fixed)+len(r.Remaining)+len(r.Overrides) > screenful {
		c.Blank()
		c.text(0, verdict(r), color.Bold)
	}
}

func (c console) answer(r *fix.Result) {
	c.text(0, verdict(r), color.Bold)
	names := lists.Map(r.Files, func(file fix.File) string { return file.Path })
	switch {
	case r.Written:
		c.text(0, total(r))
		c.text(0, "Changed "+strings.Join(names, ", ")+". Run your install to update node_modules.")
	case len(names) > 0:
		c.text(0, total(r))
		c.text(0, "Dry run: nothing was changed.")
	case len(r.Remaining) > 0:
		c.text(0, "Nothing was changed.")
	}
	if passed := verified(r, plaintext.ShellWord); passed != "" {
		c.text(0, passed)
	}
	for _, problem := range untold(r) {
		c.text(0, "Not worked on: "+problem.Lockfile+". "+problem.Reason+" "+problem.Next, color.FgRed)
	}
}

func (c console) fixed(r *fix.Result) {
	if len(r.Fixed) > 0 {
		c.Blank()
		c.text(0, tense(r, "Fixed", "Would fix"), color.Bold, color.FgGreen)
	}
	fits := toldFits{}
	for _, g := range fixedGroups(r) {
		to, how := g.outcome(r, fits)
		c.text(2, g.pkg.Name+" "+g.pkg.Version+" → "+to+g.where(r), color.Bold)
		c.advisories(g)
		for _, line := range how {
			c.text(4, line)
		}
	}
}

func (c console) linesToChange(r *fix.Result) {
	for i, line := range linesToChange(r) {
		if i == 0 {
			c.Blank()
			c.text(0, "Lines to change", color.Bold, color.FgYellow)
		}
		c.text(2, placeOf(line.Break)+" "+line.Reason+" ("+line.upgrade+").")
	}
}

func (c console) overrides(heading string, verdicts []fix.OverrideVerdict) {
	if len(verdicts) > 0 {
		c.Blank()
		c.text(0, heading, color.Bold)
	}
	for _, o := range verdicts {
		c.text(2, describeOverride(o))
		if o.Reason != "" {
			c.text(4, o.Reason, color.Faint)
		}
	}
}

func (c console) left(r *fix.Result) {
	for i, same := range leftGroups(r) {
		c.Blank()
		if i == 0 {
			c.text(0, "Left", color.Bold, color.FgRed)
		}
		for _, g := range same {
			c.text(2, g.pkg.Name+" "+g.pkg.Version+g.where(r), color.Bold)
			c.advisories(g)
		}
		why := "Why: "
		if len(same) > 1 {
			why = "Why, for these " + plaintext.Number(len(same)) + ": "
		}
		c.text(4, why+same[0].refusal.Reason)
		for _, line := range furtherBreaks(same[0].refusal.Breaks) {
			c.text(6, line)
		}
		c.text(4, "Next: "+same[0].refusal.Next, color.FgCyan)
	}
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
	for _, f := range g.inUse {
		c.text(4, "In use: "+f.Advisory.ID+" "+evidence(f))
	}
}

func (c console) diff(text string) {
	c.Blank()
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
}
