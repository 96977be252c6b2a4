package console

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

// The most columns that outside text takes on the last screen, so that none crowds out the rest.
const (
	longestName    = 60
	longestPlace   = 76
	longestLine    = 88
	longestProblem = 400
)

// writePlan writes what must not be missed, and then the steps.
func (c *console) writePlan(urgent []render.Urgent, r room) {
	plan := c.view.Plan
	if len(plan.Steps) == 0 {
		return
	}
	c.writeHeading("Plan:", terminal.Shorten(plan.Where, longestLine))
	c.writeUrgent(urgent[:r.urgent], urgent[r.urgent:], r.commands)
	if len(urgent) > 0 {
		c.Blank()
	}
	countWidth := len(plaintext.Number(len(c.report.Findings)))
	for _, step := range plan.FewSteps(r.majors) {
		c.writeStep(step, countWidth)
	}
}

func (c *console) writeUrgent(shown, others []render.Urgent, withCommands bool) {
	whyWidth, nameWidth := 0, 0
	nameOf := func(u render.Urgent) string {
		return terminal.Shorten(u.Findings[0].Package.Name+" "+u.Findings[0].Package.Version, longestName)
	}
	for _, u := range shown {
		whyWidth = max(whyWidth, len(u.Why))
		nameWidth = min(max(nameWidth, terminal.Columns(nameOf(u))), c.Width/4)
	}
	for _, u := range shown {
		why := terminal.Unit(terminal.Pad(u.Why, whyWidth), color.Bold, color.FgRed)
		name := terminal.Unit(terminal.Pad(nameOf(u), nameWidth), color.Bold)
		place := terminal.Shorten(strings.TrimPrefix(u.Place, c.onlyFolder()+"/"), longestPlace)
		way := terminal.Unit("· "+terminal.Shorten(u.Way, longestName), color.Faint)
		c.Line(2, detailColumn, why, severityLabel(u.WorstSeverity()), name, terminal.Unit(place), way)
		// No step has the commands for malware. One that is too long for here stands above.
		needsCommands := withCommands && u.Tier() == facts.TierMalware && u.Upgrade != nil
		if needsCommands && terminal.Columns(u.Upgrade.Command+u.Upgrade.Lockfile) <= 2*longestLine {
			c.writeCommands(u.Upgrade)
		}
	}
	if len(others) > 0 {
		counts := lists.Map(lists.GroupBy(others, func(u render.Urgent) string { return u.Why }), func(same []render.Urgent) string {
			return plaintext.Number(len(same)) + " " + same[0].Why
		})
		more := plaintext.Count(len(others), "more package") + " (" + strings.Join(counts, ", ") + ")"
		c.Line(2, detailColumn, terminal.Words("and "+more+", "+c.whereElse(), color.FgRed))
	}
}

// whereElse says where to find what the last screen only counts.
func (c *console) whereElse() string {
	if c.verbose {
		return "shown above"
	}
	return "which --verbose shows"
}

func (c *console) writeStep(step render.Step, countWidth int) {
	column := 2 + countWidth + 2
	spans := []terminal.Span{
		terminal.Unit(fmt.Sprintf("%*s ", countWidth, plaintext.Number(step.Count())), color.Bold),
		terminal.Words(terminal.Shorten(step.Sentence(), longestLine)),
	}
	if stakes := step.Stakes(); stakes != "" {
		spans = append(spans, terminal.Words("("+stakes+")", color.FgYellow))
	}
	c.Line(2, column, spans...)
	if step.Command != "" {
		c.Line(column, column, terminal.Unit("$ "+step.Command, color.FgCyan))
	}
}

// writeOtherBlockers writes what fails the scan and is no finding.
func (c *console) writeOtherBlockers(mostChanges int) {
	changes, _ := lists.Partition(c.report.Changes, func(change facts.Change) bool { return change.Blocking })
	early, _ := lists.Partition(c.report.EarlyWarnings, facts.IsBlocking)
	if len(changes)+len(early) > 0 {
		c.Blank()
	}
	for _, change := range changes[:mostChanges] {
		line := terminal.Shorten(render.NewLeadLine(change, c.view.Now).String(), 2*longestLine)
		place := terminal.Shorten(facts.Location(change.Lockfile, change.Line), longestName)
		c.Line(2, 4, terminal.Unit("! blocking", color.Bold, color.FgRed), terminal.Words(line), terminal.Unit("· "+place, color.Faint))
	}
	if more := len(changes) - mostChanges; more > 0 {
		c.Line(2, 4, faint("and "+plaintext.Count(more, "more blocking change")+", "+c.whereElse()))
	}
	if len(early) > 0 {
		names := lists.Distinct(lists.Map(early, func(f facts.Finding) string { return f.Package.NameAtVersion() }))
		line := plaintext.Count(len(early), "early warning") + " in " + terminal.Shorten(render.SomeOf(names, 3), longestName)
		c.Line(2, 4, terminal.Unit("! blocking", color.Bold, color.FgRed), terminal.Words(line))
	}
}

func (c *console) writeFirstProblems(shown int) {
	problems := c.view.Problems
	if len(problems) == 0 {
		return
	}
	c.Blank()
	c.Line(0, 2, terminal.Words(problemsTitle, color.Bold, color.FgRed))
	for _, problem := range problems[:shown] {
		c.Line(2, 4, terminal.Unit("-"), terminal.Words(terminal.Shorten(problem.Summary().String(), longestProblem)))
	}
	if more := len(problems) - shown; more > 0 {
		c.Line(2, 4, faint("and "+plaintext.Count(more, "more problem")+", above"))
	}
}

// problemsBeyond returns the problems that the last screen does not tell in full.
func (c *console) problemsBeyond(shown int) (problems []render.NoticeGroup) {
	for i, problem := range c.view.Problems {
		if i >= shown || len(problem.Excludes) > 0 || terminal.Columns(problem.Summary().String()) > longestProblem {
			problems = append(problems, problem)
		}
	}
	return problems
}
