package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

// The columns at which a package's details, and an advisory's text, start.
const (
	detailColumn   = 4
	advisoryColumn = detailColumn + len("critical ")
)

// writePackage writes what is installed, the target, the command, the way in, and
// the advisories.
func (c *console) writePackage(group packageGroup) {
	f, u := &group.findings[0], group.upgrade
	title := []terminal.Span{terminal.Unit(f.Package.Name, color.Bold), terminal.Unit(f.Package.Version)}
	switch {
	case u != nil:
		title = append(title, terminal.Unit("→"), terminal.Unit(u.To, color.Bold, color.FgGreen))
		if u.Major {
			title = append(title, terminal.Unit("(breaking)", color.FgYellow))
		}
	case f.Advisory.Malware:
		title = append(title, terminal.Unit("is malware", color.Bold, color.FgRed))
	default:
		title = append(title, terminal.Unit("has no known fix", color.FgYellow))
	}
	c.Blank()
	c.Line(2, detailColumn, append(title, terminal.Unit(fmt.Sprintf(" line %d", f.Line), color.Faint))...)
	if f.Advisory.Malware {
		c.Line(detailColumn, detailColumn, terminal.Words(f.Advice, color.FgRed))
	}
	if u != nil {
		c.writeCommands(u.commands())
	}
	if u != nil && u.Note != "" {
		c.Line(detailColumn, detailColumn, terminal.Words(u.Note))
	}
	c.writePaths(f)
	c.writeAdvisories(group)
}

// writeCommands gives each command its own line, never wrapped.
func (c *console) writeCommands(commands []string) {
	const few = 3
	for i, command := range commands {
		if i == few && len(commands) > few+1 && !c.verbose {
			c.Line(detailColumn, detailColumn, terminal.Words(fmt.Sprintf("and %d more commands, which --verbose shows", len(commands)-few), color.Faint))
			break
		}
		c.Line(detailColumn, detailColumn, terminal.Unit("$ "+command, color.FgCyan))
	}
}

func (c *console) writePaths(f *Finding) {
	if len(f.Paths) == 0 {
		c.Line(detailColumn, detailColumn, terminal.Words("nothing in the lockfile leads to it", color.Faint))
		return
	}
	paths := f.Paths
	if !c.verbose {
		paths = paths[:1]
	}
	for _, steps := range paths {
		spans := []terminal.Span{terminal.Unit("via", color.Faint)}
		for i, step := range steps {
			if i > 0 {
				step = "> " + step
			}
			spans = append(spans, terminal.Unit(step, color.Faint))
		}
		if len(paths) < len(f.Paths) {
			spans = append(spans, terminal.Unit("(and other paths)", color.Faint))
		}
		c.Line(detailColumn, detailColumn+len("via "), spans...)
	}
	if len(f.Workspaces) > 1 {
		const few = 4
		names := strings.Join(f.Workspaces, ", ")
		if !c.verbose && len(f.Workspaces) > few+1 {
			names = fmt.Sprintf("%s and %d more", strings.Join(f.Workspaces[:few], ", "), len(f.Workspaces)-few)
		}
		c.Line(detailColumn, detailColumn+len("via "), terminal.Words("in workspaces "+names, color.Faint))
	}
}

func (c *console) writeAdvisories(group packageGroup) {
	findings, rest := group.findings, []Finding(nil)
	if c.folded && len(findings) > foldedAdvisories+1 {
		// What fails the scan must not be what is folded away.
		findings = slices.Clone(findings)
		slices.SortStableFunc(findings, func(a, b Finding) int { return trueFirst(a.Blocking, b.Blocking) })
		findings, rest = findings[:foldedAdvisories], findings[foldedAdvisories:]
	}
	hanging := advisoryColumn
	if c.Width < 60 {
		hanging = detailColumn + 2
	}
	for i := range findings {
		f := &findings[i]
		a := &f.Advisory
		c.Line(detailColumn, hanging, terminal.Unit(fmt.Sprintf("%-8s", a.Severity), severityStyle(a.Severity)...), terminal.Words(cmp.Or(a.Summary, "(no summary)")))
		c.Line(hanging, hanging, c.facts(f, group.upgrade)...)
		if c.verbose && a.URL != "" {
			c.Line(hanging, hanging, terminal.Unit(a.URL, color.Faint))
		}
	}
	if len(rest) > 0 {
		c.Line(detailColumn, hanging, terminal.Words(fmt.Sprintf("and %s more (%s)", plaintext.Number(len(rest)), severityCounts(rest)), color.Faint))
	}
}

// facts returns an advisory's ids, and what sets this finding apart.
func (c *console) facts(f *Finding, u *Upgrade) []terminal.Span {
	a := &f.Advisory
	spans := []terminal.Span{terminal.Unit(a.ID, color.Faint)}
	for _, alias := range a.Aliases {
		if c.verbose || strings.HasPrefix(alias, "CVE-") || strings.HasPrefix(alias, "EUVD-") {
			spans = append(spans, terminal.Unit(alias, color.Faint))
		}
	}
	add := func(applies bool, text string, style ...color.Attribute) {
		if applies {
			spans = append(spans, terminal.Unit("· "+text, style...))
		}
	}
	stays := u != nil && slices.Contains(u.Remaining, a.ID)
	add(f.FixedIn != "", "fixed in "+f.FixedIn, color.Faint)
	add(stays && f.FixedIn == "", "no known fix, so it stays", color.FgYellow)
	add(stays && f.FixedIn != "", "stays after this upgrade", color.FgYellow)
	add(a.Exploited, "known to be exploited", color.Bold, color.FgRed)
	add(a.Score > 0 && c.verbose, fmt.Sprintf("CVSS %.1f", a.Score), color.Faint)
	add(a.EPSS > 0, fmt.Sprintf("EPSS %.2f%%", a.EPSS*100), color.Faint)
	add(a.NotInOSV, "not yet in OSV", color.FgMagenta)
	add(f.Existing, "already in "+shortRef(c.report.Policy.Since), color.Faint)
	add(!f.Existing && c.report.Policy.Since != "", "new", color.Bold)
	add(!f.Existing && !f.Blocking && c.report.Policy.FailOn != "none", "not blocking", color.Faint)
	return spans
}

func severityStyle(severity string) []color.Attribute {
	switch severity {
	case "critical":
		return []color.Attribute{color.Bold, color.FgRed}
	case "high":
		return []color.Attribute{color.FgRed}
	case "medium":
		return []color.Attribute{color.FgYellow}
	case "low":
		return []color.Attribute{color.FgBlue}
	}
	return []color.Attribute{color.FgMagenta}
}
