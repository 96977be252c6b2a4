package console

import (
	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

// writeProjects opens a scan of many lockfiles: those that need attention, worst
// first, then each affected package with the lockfiles that have it.
func (c *console) writeProjects() {
	const mostRows, mostPackages, namedLockfiles, worstWidth = 15, 10, 4, len("incomplete")
	rows := c.view.Projects
	pressing := lists.Count(rows, render.Project.NeedsAttention)
	if pressing == 0 && !c.verbose {
		return
	}
	c.writeHeading("Projects:", render.ProjectCounts(rows))
	// No limit hides malware.
	hit := lists.Count(rows, func(p render.Project) bool { return p.Worst() == "malware" })
	shown, more := lists.FirstFew(rows[:pressing], max(mostRows, hit))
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
		writeRow(row.Worst(), terminal.Unit(terminal.Pad(row.Path, pathWidth+1), color.Bold), terminal.Words(row.Summary()))
	}
	c.writeMore(2, more, "project")

	packages := c.view.AffectedPackages
	if len(packages) == 0 {
		return
	}
	c.writeHeading("Affected packages", "")
	malware := lists.Count(packages, func(p render.AffectedPackage) bool { return render.WorstOf(p.Findings) == "malware" })
	packages, more = lists.FirstFew(packages, c.limit(max(mostPackages, malware)))
	for _, p := range packages {
		worst, lockfiles := render.WorstOf(p.Findings), p.Lockfiles
		named := c.limit(namedLockfiles)
		if worst == "malware" {
			named = len(lockfiles)
		}
		writeRow(worst, terminal.Unit(p.Findings[0].Package.NameAtVersion(), color.Bold), terminal.Words("in "+render.SomeOf(lockfiles, named)))
	}
	c.writeMore(2, more, "package")
}
