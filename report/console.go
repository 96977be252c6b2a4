package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// console writes the report for people.
type console struct {
	textWriter
	report  *Report
	verbose bool
	// folded is set when there is too much to show it all.
	folded bool
}

func writeConsole(w io.Writer, r *Report, options Options) error {
	width := max(min(cmp.Or(options.Width, maxConsoleWidth), maxConsoleWidth), minConsoleWidth)
	c := &console{textWriter: textWriter{out: bufio.NewWriter(w), width: width, color: options.Color}, report: r, verbose: options.Verbose}
	c.writeFindings()
	c.writeEarlyWarnings()
	c.writeIgnored()
	if changes := r.Policy.Changes; len(changes) > 0 {
		c.writeList("Policy changes, which apply once they are in "+r.Policy.Since, color.FgYellow, changes)
	}
	c.writeNotices("Warnings", color.FgYellow, r.Warnings)
	c.writeNotices("Problems, which make this scan incomplete", color.FgRed, r.Problems)

	c.blank()
	if slices.ContainsFunc(r.Lockfiles, func(l Lockfile) bool { return l.NotChecked > 0 }) {
		c.line(0, 0, words("Workspace, folder, git, tarball and JSR entries are not checked; fscan list shows them.", color.Faint))
	}
	outcome, rest, _ := strings.Cut(r.verdict(), " ")
	hue := map[string]color.Attribute{"Failed": color.FgRed, "Incomplete": color.FgYellow}[r.outcome()]
	// The verdict stays on one line, for those who grep a log for it, unless a window
	// would break it in the middle of a word.
	c.width = math.MaxInt
	if options.Width > 0 {
		c.width = max(options.Width, minConsoleWidth)
	}
	c.line(0, 2, unit(outcome, color.Bold, cmp.Or(hue, color.FgGreen)), words(rest))
	c.width = width
	c.line(0, 0, words(r.dataAge(options.Now), color.Faint))
	return c.out.Flush()
}

func (c *console) writeFindings() {
	groups := c.report.byPackage(c.report.Findings)
	shown, hidden := groups, []packageGroup(nil)
	if c.folded = !c.verbose && tooMany(groups); c.folded {
		shown, hidden = lead(groups)
		c.writeLead(shown)
	}
	c.writeGroups(shown)
	c.writeFolded(hidden)
}

// writeGroups lists packages by lockfile, production before development.
func (c *console) writeGroups(groups []packageGroup) {
	slices.SortStableFunc(groups, func(a, b packageGroup) int {
		f, g := &a.findings[0], &b.findings[0]
		return cmp.Or(strings.Compare(f.Lockfile, g.Lockfile), cmp.Compare(scopeRank(f), scopeRank(g)))
	})
	var previous Finding
	for _, group := range groups {
		f := group.findings[0]
		if f.Lockfile != previous.Lockfile || f.Package.Scope != previous.Package.Scope {
			c.writeSection(&f, f.Lockfile != previous.Lockfile)
		}
		c.writePackage(group)
		previous = f
	}
}

func scopeRank(f *Finding) int {
	return slices.Index([]string{"prod", "unknown", "dev"}, f.Package.Scope)
}

func (c *console) writeSection(f *Finding, newLockfile bool) {
	title := map[string]string{"prod": "Production", "dev": "Development"}[f.Package.Scope]
	spans := []span{unit(cmp.Or(title, "Production or development"), color.Bold, color.Underline), unit("in " + f.Lockfile)}
	if dir := path.Dir(f.Lockfile); newLockfile && dir != "." {
		spans = append(spans, unit("(run the commands in that folder)", color.Faint))
	}
	c.blank()
	c.line(0, 2, spans...)
}

func (c *console) writeEarlyWarnings() {
	groups := c.report.byPackage(c.report.EarlyWarnings)
	if len(groups) == 0 {
		return
	}
	c.blank()
	c.line(0, 2, unit("Early warnings", color.Bold, color.Underline), words("(unreviewed; no second source confirms them yet)", color.Faint))
	for _, group := range groups {
		f := &group.findings[0]
		c.blank()
		c.line(2, 4, unit(f.Package.Name, color.Bold), unit(f.Package.Version), unit(fmt.Sprintf("in %s:%d", f.Lockfile, f.Line), color.Faint))
		c.writePaths(f)
		c.writeAdvisories(group)
	}
}

func (c *console) writeIgnored() {
	var lines []string
	for _, f := range c.report.Ignored {
		line := fmt.Sprintf("%s (%s) in %s@%s", f.Advisory.ID, f.Advisory.Severity, f.Package.Name, f.Package.Version)
		if len(c.report.Lockfiles) > 1 {
			line += " of " + f.Lockfile
		}
		if f.Until != "" {
			line += ", until " + f.Until
		}
		lines = append(lines, line+": "+f.Reason)
	}
	c.writeList("Ignored", color.Bold, c.capped(lines))
}

func (c *console) writeNotices(title string, hue color.Attribute, notices []Notice) {
	lines := make([]string, len(notices))
	for i, notice := range notices {
		lines[i] = notice.String()
	}
	c.writeList(title, hue, c.capped(lines))
}

func (c *console) capped(lines []string) []string {
	const limit = 20
	if c.verbose || len(lines) <= limit+1 {
		return lines
	}
	return append(lines[:limit], "and "+plaintext.Number(len(lines)-limit)+" more, which --verbose shows")
}

func (c *console) writeList(title string, hue color.Attribute, lines []string) {
	if len(lines) == 0 {
		return
	}
	c.blank()
	c.line(0, 2, words(title, color.Bold, hue))
	for _, line := range lines {
		c.line(2, 4, unit("-"), words(line))
	}
}
