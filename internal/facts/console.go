package facts

import (
	"cmp"
	"io"
	"math"
	"slices"

	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

// console writes the report for people.
type console struct {
	*terminal.Writer
	report    *Report
	lockfiles map[string]Lockfile
	verbose   bool
	// folded is set when there are too many findings to show them all.
	folded bool
}

func writeConsole(w io.Writer, r *Report, options Options) error {
	c := &console{
		Writer: terminal.NewWriter(w, terminal.Fit(options.Width), options.Color),
		report: r, lockfiles: r.lockfilesByPath(), verbose: options.Verbose,
	}
	manyProjects := r.hasManyProjects()
	if manyProjects {
		c.writeProjects()
	}
	// A change that brings no finding is best told by what it does.
	if count(r.Findings, isPreexisting) == len(r.Findings) && !slices.ContainsFunc(r.Findings, isMalware) {
		c.writeReview()
		c.writeFindings(manyProjects)
	} else {
		c.writeFindings(manyProjects)
		c.writeReview()
	}
	c.writeEarlyWarnings()
	c.writeIgnored()
	if policies := r.policySentences(); len(policies) > 1 {
		c.writeList("The lockfiles have different policies", color.Bold, policies)
	}
	c.writeList("Policy changes, which apply once they are in "+shortRef(r.Policy.Since), color.FgYellow, r.Policy.Changes)
	warnings := foldNotices(r.Warnings)
	if c.verbose {
		warnings = unfoldedNotices(r.Warnings)
	}
	c.writeNotices("Warnings", color.FgYellow, warnings)
	c.writeNotices("Problems, which make this scan incomplete", color.FgRed, unfoldedNotices(r.Problems))

	c.Blank()
	c.writeCaveats()
	c.writeVerdict(options.Width)
	c.Line(0, 0, faint(r.dataAge(options.Now)))
	return c.Flush()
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

// writeCaveats says what the scan cannot show.
func (c *console) writeCaveats() {
	unchecked, _ := partition(c.report.Lockfiles, func(l Lockfile) bool { return l.unchecked() > 0 })
	sboms := count(unchecked, Lockfile.isSBOM)
	if sboms < len(unchecked) {
		c.Line(0, 0, faint("Folder, git, tarball, bundled and JSR entries are not checked; fscan list shows them."))
	}
	if sboms > 0 {
		c.Line(0, 0, faint("Components that are not from an npm registry are not checked."))
	}
	if c.report.onlyUnusedBlocks() {
		c.Line(0, 0, faint("Only findings that are not in use block; --ignore-not-in-use lets those through."))
	}
	if c.report.Selection.History {
		c.Line(0, 0, terminal.Words(historyCaveat))
	}
}

// writeVerdict keeps the verdict on one line, for those who grep a log for it,
// unless a window would break it in the middle of a word.
func (c *console) writeVerdict(window int) {
	defer func(width int) { c.Width = width }(c.Width)
	if c.Width = window; window > 0 {
		c.Width = max(window, terminal.MinWidth)
	}
	v := newVerdict(c.report)
	hue := map[string]color.Attribute{"Failed": color.FgRed, "Incomplete": color.FgYellow}[v.outcome]
	spans := []terminal.Span{terminal.Unit(v.outcome+":", color.Bold, cmp.Or(hue, color.FgGreen))}
	for _, clause := range v.clauses() {
		// A number should not be parted from its noun.
		if terminal.Columns(clause) < terminal.MinWidth-2 {
			spans = append(spans, terminal.Unit(clause))
		} else {
			spans = append(spans, terminal.Words(clause))
		}
	}
	c.Line(0, 2, spans...)
}

func (c *console) writeEarlyWarnings() {
	groups := c.report.groups(kindEarlyWarning)
	if len(groups) == 0 {
		return
	}
	c.writeHeading("Early warnings", "(unreviewed; no second source confirms them yet)")
	for _, g := range groups {
		f := &g.findings[0]
		c.Blank()
		c.Line(2, detailColumn, terminal.Unit(f.Package.Name, color.Bold), terminal.Unit(f.Package.Version), c.place(f))
		c.writePaths(f)
		c.writeAdvisories(g)
	}
}

func (c *console) writeIgnored() {
	c.writeList("Ignored", color.Bold, mapped(c.report.entries(kindIgnored), func(e entry) string {
		line := e.Advisory.ID + " (" + e.Advisory.Severity + ") in " + e.Package.nameAtVersion()
		if len(c.report.Lockfiles) > 1 {
			line += " of " + e.Lockfile
		}
		if e.Until != "" {
			line += ", until " + e.Until
		}
		return line + ": " + e.Reason
	}))
}

// longestList is how many ignored findings, warnings or problems show without --verbose.
const longestList = 20

func (c *console) writeList(title string, hue color.Attribute, lines []string) {
	groups := mapped(lines, func(line string) noticeGroup { return noticeGroup{notices: []Notice{{Message: line}}} })
	c.writeNotices(title, hue, groups)
}

func (c *console) writeNotices(title string, hue color.Attribute, groups []noticeGroup) {
	if len(groups) == 0 {
		return
	}
	c.Blank()
	c.Line(0, 2, terminal.Words(title, color.Bold, hue))
	shown, more := firstFew(groups, c.limit(longestList))
	for _, g := range shown {
		spans := []terminal.Span{terminal.Unit("-"), terminal.Words(g.summary().String())}
		if len(g.notices) > 1 {
			spans = append(spans, faint("(--verbose lists them)"))
		}
		c.Line(2, 4, spans...)
	}
	c.writeMore(2, more, "line")

	// One setting serves the whole list, also what is not shown of it.
	all := newNoticeGroup(slices.Concat(mapped(groups, func(g noticeGroup) []Notice { return g.notices })...))
	if setting := all.excludeSetting(); len(setting) > 0 {
		c.Line(2, 2, terminal.Words(excludeAdvice))
		c.Line(4, 6, mapped(setting, func(word string) terminal.Span { return terminal.Unit(word, color.FgCyan) })...)
	}
}
