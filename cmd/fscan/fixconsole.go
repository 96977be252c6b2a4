package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/fix"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// fixConsole writes the result of fscan fix for a terminal.
type fixConsole struct {
	w     io.Writer
	color bool
	width int
}

func (c *fixConsole) write(r *fix.Result) {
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
		fmt.Fprintln(c.w)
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
		fmt.Fprintln(c.w)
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
	c.text(0, fixVerdict(r), color.Bold)
}

func (c *fixConsole) advisories(g fixGroup) {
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

// text writes inert text, wrapped where the window's width is known.
func (c *fixConsole) text(indent int, text string, style ...color.Attribute) {
	width := min(c.width, 100)
	line, margin := "", strings.Repeat(" ", indent)
	for word := range strings.FieldsSeq(plaintext.Line(text)) {
		if line != "" && c.width > 0 && len(margin)+utf8.RuneCountInString(line+word) >= width {
			c.paint(margin+strings.TrimSuffix(line, " "), style...)
			line, margin = "", strings.Repeat(" ", indent+2)
		}
		line += word + " "
	}
	c.paint(margin+strings.TrimSuffix(line, " "), style...)
}

func (c *fixConsole) diff(text string) {
	for _, line := range inertLines(text) {
		switch {
		case strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "--- "):
			c.paint(line, color.Bold)
		case strings.HasPrefix(line, "+"):
			c.paint(line, color.FgGreen)
		case strings.HasPrefix(line, "-"):
			c.paint(line, color.FgRed)
		default:
			c.paint(line)
		}
	}
	fmt.Fprintln(c.w)
}

// inertLines splits a diff into lines that are safe to print and keep their tabs.
func inertLines(text string) []string {
	lines := slices.Collect(strings.Lines(text))
	for i, line := range lines {
		parts := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for j := range parts {
			parts[j] = plaintext.Line(parts[j])
		}
		lines[i] = strings.Join(parts, "\t")
	}
	return lines
}

func (c *fixConsole) paint(line string, style ...color.Attribute) {
	if c.color && len(style) > 0 {
		painter := color.New(style...)
		painter.EnableColor()
		line = painter.Sprint(line)
	}
	fmt.Fprintln(c.w, line)
}
