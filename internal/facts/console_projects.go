package facts

import (
	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/text/terminal"
)

// writeProjects opens a scan of many lockfiles: those that need attention, worst
// first, then each affected package with the lockfiles that have it.
func (c *console) writeProjects() {
	const mostRows, mostPackages, namedLockfiles, worstWidth = 15, 10, 4, len("incomplete")
	rows := c.report.projects()
	pressing := count(rows, projectRow.needsAttention)
	if pressing == 0 && !c.verbose {
		return
	}
	c.writeHeading("Projects:", projectCounts(rows))
	// No limit hides malware.
	hit := count(rows, func(p projectRow) bool { return p.worst() == "malware" })
	shown, more := firstFew(rows[:pressing], max(mostRows, hit))
	if c.verbose {
		shown, more = rows, 0
	}
	pathWidth := 0
	for _, row := range shown {
		pathWidth = min(max(pathWidth, terminal.Columns(row.Path)), c.Width/2)
	}
	writeRow := func(worst string, spans ...terminal.Span) {
		label := terminal.Unit(terminal.Pad(worst, worstWidth), severityStyle(worst)...)
		c.Line(2, 2+worstWidth+3, append([]terminal.Span{label}, spans...)...)
	}
	for _, row := range shown {
		writeRow(row.worst(), terminal.Unit(terminal.Pad(row.Path, pathWidth+1), color.Bold), terminal.Words(row.summary()))
	}
	c.writeMore(2, more, "project")

	packages := c.report.badPackages()
	if len(packages) == 0 {
		return
	}
	c.writeHeading("Affected packages", "")
	malware := count(packages, func(p badPackage) bool { return worstOf(p.findings) == "malware" })
	packages, more = firstFew(packages, c.limit(max(mostPackages, malware)))
	for _, p := range packages {
		worst, lockfiles := worstOf(p.findings), p.lockfiles
		named := c.limit(namedLockfiles)
		if worst == "malware" {
			named = len(lockfiles)
		}
		writeRow(worst, terminal.Unit(p.findings[0].Package.nameAtVersion(), color.Bold), terminal.Words("in "+someOf(lockfiles, named)))
	}
	c.writeMore(2, more, "package")
}
