package report

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

// console writes the report for people.
type console struct {
	*terminal.Writer
	report  *Report
	verbose bool
	// folded is set when there is too much to show it all.
	folded bool
}

func writeConsole(w io.Writer, r *Report, options Options) error {
	c := &console{Writer: terminal.NewWriter(w, terminal.Fit(options.Width), options.Color), report: r, verbose: options.Verbose}
	c.writeFindings()
	c.writeEarlyWarnings()
	c.writeIgnored()
	if changes := r.Policy.Changes; len(changes) > 0 {
		c.writeList("Policy changes, which apply once they are in "+r.Policy.Since, color.FgYellow, changes)
	}
	c.writeNotices("Warnings", color.FgYellow, r.Warnings)
	c.writeNotices("Problems, which make this scan incomplete", color.FgRed, r.Problems)

	c.Blank()
	if slices.ContainsFunc(r.Lockfiles, func(l Lockfile) bool { return l.NotChecked > 0 }) {
		c.Line(0, 0, terminal.Words("Workspace, folder, git, tarball and JSR entries are not checked; fscan list shows them.", color.Faint))
	}
	c.writeVerdict(options.Width)
	c.Line(0, 0, terminal.Words(r.dataAge(options.Now), color.Faint))
	return c.Flush()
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
	c.Line(0, 2, terminal.Unit(v.outcome+":", color.Bold, cmp.Or(hue, color.FgGreen)), terminal.Words(v.sentence()))
}

func (c *console) writeFindings() {
	groups := c.report.byPackage(c.report.Findings)
	shown, hidden := groups, []packageGroup(nil)
	if c.folded = !c.verbose && tooMany(groups); c.folded {
		shown, hidden = pickShown(groups)
		c.writeStartHere(shown)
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
	spans := []terminal.Span{terminal.Unit(cmp.Or(title, "Production or development"), color.Bold, color.Underline), terminal.Unit("in " + f.Lockfile)}
	if dir := path.Dir(f.Lockfile); newLockfile && dir != "." {
		spans = append(spans, terminal.Unit("(run the commands in that folder)", color.Faint))
	}
	c.Blank()
	c.Line(0, 2, spans...)
}

func (c *console) writeEarlyWarnings() {
	groups := c.report.groups(kindEarlyWarning)
	if len(groups) == 0 {
		return
	}
	c.Blank()
	c.Line(0, 2, terminal.Unit("Early warnings", color.Bold, color.Underline), terminal.Words("(unreviewed; no second source confirms them yet)", color.Faint))
	for _, group := range groups {
		f := &group.findings[0]
		c.Blank()
		c.Line(2, 4, terminal.Unit(f.Package.Name, color.Bold), terminal.Unit(f.Package.Version), terminal.Unit(fmt.Sprintf("in %s:%d", f.Lockfile, f.Line), color.Faint))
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
	c.Blank()
	c.Line(0, 2, terminal.Words(title, color.Bold, hue))
	for _, line := range lines {
		c.Line(2, 4, terminal.Unit("-"), terminal.Words(line))
	}
}
