// Package console lays out a report for a terminal.
package console

import (
	"io"
	"math"
	"slices"

	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

// console writes the report for people.
type console struct {
	*terminal.Writer
	view      *render.View
	report    *facts.Report
	lockfiles map[string]facts.Lockfile
	verbose   bool
	// window is its width, or 0 if unknown.
	window int
	// folded is set when there are too many findings to show them all.
	folded bool
}

// Options shape the text.
type Options struct {
	Color bool
	// Width is the window's, or 0 if unknown.
	Width   int
	Verbose bool
}

// Write lays out v for a terminal.
func Write(w io.Writer, v *render.View, options Options) error {
	r := v.Report
	c := &console{
		Writer:    terminal.NewWriter(w, terminal.Fit(options.Width), options.Color),
		view:      v,
		report:    r,
		lockfiles: r.LockfilesByPath(),
		verbose:   options.Verbose,
		window:    options.Width,
	}
	c.writeReport()
	return c.Flush()
}

const problemsTitle = "Problems, which make this scan incomplete"

// writeDetails writes all that stands above the plan.
func (c *console) writeDetails(problems []render.NoticeGroup) {
	v, r := c.view, c.report
	if v.ManyProjects {
		c.writeProjects()
	}
	if v.ReviewLeads {
		c.writeReview()
		c.writeFindings(v.ManyProjects)
	} else {
		c.writeFindings(v.ManyProjects)
		c.writeReview()
	}
	c.writeEarlyWarnings()
	c.writeIgnored()
	if len(v.Policies) > 1 {
		c.writeList("The lockfiles have different policies", color.Bold, v.Policies)
	}
	c.writeList("Policy changes, which apply once they are in "+v.Since, color.FgYellow, r.Policy.Changes)
	warnings := v.Warnings
	if c.verbose {
		warnings = render.UnfoldedNotices(r.Warnings)
	}
	c.writeNotices("Warnings", color.FgYellow, warnings)
	c.writeNotices(problemsTitle, color.FgRed, problems)
}

func faint(text string) terminal.Span { return terminal.Words(text, color.Faint) }

// writeHeading starts a section. aside follows the title, without its emphasis.
func (c *console) writeHeading(title, aside string) {
	c.Blank()
	c.Line(0, 2, terminal.Unit(title, color.Bold, color.Underline), terminal.Words(aside))
}

// limit returns n, or no limit with --verbose.
func (c *console) limit(n int) int {
	if c.verbose {
		return math.MaxInt
	}
	return n
}

// writeMore counts the items that a list left out, if any.
func (c *console) writeMore(indent, n int, noun string) {
	if n > 0 {
		c.Line(indent, indent+2, faint("and "+plaintext.Count(n, "more "+noun)+", which --verbose shows"))
	}
}

func (c *console) writeEarlyWarnings() {
	groups := c.view.EarlyWarnings
	if len(groups) == 0 {
		return
	}
	c.writeHeading("Early warnings", "(unreviewed; no second source confirms them yet)")
	for _, g := range groups {
		f := &g.Findings[0]
		c.Blank()
		c.Line(2, detailColumn, terminal.Unit(f.Package.Name, color.Bold), terminal.Unit(f.Package.Version), c.place(f))
		c.writePaths(f)
		c.writeAdvisories(g)
	}
}

func (c *console) writeIgnored() {
	c.writeList("Ignored", color.Bold, lists.Map(render.EntriesIn(c.view.Ignored), func(e render.Entry) string {
		line := e.Advisory.ID + " (" + e.Advisory.Severity + ") in " + e.Package.NameAtVersion()
		if len(c.report.Lockfiles) > 1 {
			line += " of " + e.Lockfile
		}
		if e.Until != "" {
			line += ", until " + e.Until
		}
		if e.Owner != "" {
			line += ", owner " + e.Owner
		}
		return line + ": " + e.Reason
	}))
}

// longestList is how many ignored findings, warnings or problems show without --verbose.
const longestList = 20

func (c *console) writeList(title string, hue color.Attribute, lines []string) {
	groups := lists.Map(lines, func(line string) render.NoticeGroup {
		return render.NoticeGroup{Notices: []facts.Notice{{Message: line}}}
	})
	c.writeNotices(title, hue, groups)
}

func (c *console) writeNotices(title string, hue color.Attribute, groups []render.NoticeGroup) {
	if len(groups) == 0 {
		return
	}
	c.Blank()
	c.Line(0, 2, terminal.Words(title, color.Bold, hue))
	shown, more := lists.FirstFew(groups, c.limit(longestList))
	for _, g := range shown {
		spans := []terminal.Span{terminal.Unit("-"), terminal.Words(g.Summary().String())}
		if len(g.Notices) > 1 {
			spans = append(spans, faint("(--verbose lists them)"))
		}
		c.Line(2, 4, spans...)
	}
	c.writeMore(2, more, "line")

	// One setting serves the whole list, also what is not shown of it.
	all := render.NewNoticeGroup(slices.Concat(lists.Map(groups, func(g render.NoticeGroup) []facts.Notice { return g.Notices })...))
	if setting := all.ExcludeSetting(); len(setting) > 0 {
		c.Line(2, 2, terminal.Words(render.ExcludeAdvice))
		c.Line(4, 6, lists.Map(setting, func(word string) terminal.Span { return terminal.Unit(word, color.FgCyan) })...)
	}
}
