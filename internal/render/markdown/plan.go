package markdown

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/markdown"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// plan opens the report with what must not be missed, and then the steps.
func (m *document) plan() {
	plan := m.view.Plan
	// A change that brings nothing has nothing to plan.
	if m.view.ReviewLeads {
		return
	}
	m.table([]string{"Urgent", "Package", "At", "Way out"}, lists.Map(plan.Urgent, urgentRow), tableRows, "urgent package")

	// Every step has to show, for the counts to add up, so major upgrades fold until they fit.
	var rows []string
	for majors := render.MostMajors; majors >= 0; majors-- {
		rows = lists.Map(plan.FewSteps(majors), stepRow)
		if len(strings.Join(rows, "")) <= listSize {
			break
		}
	}
	m.WriteString("| Findings | Plan | Packages | Command |\n| ---: | --- | --- | --- |\n" + strings.Join(rows, "") + "\n")
	if note := render.JoinSentences(plan.Where, m.view.MostFindingsVia); note != "" {
		m.WriteString(ShortText(note) + "\n\n")
	}
}

func urgentRow(u render.Urgent) []string {
	why := severityMark(render.WorstOf(u.Findings)) + " **" + u.Why + "**"
	if u.Tier() != facts.TierMalware {
		why += ", " + markdown.Text(u.WorstSeverity())
	}
	place := ""
	if u.Place != "" {
		place = shortCode(u.Place)
	}
	return []string{why, shortCode(u.Findings[0].Package.NameAtVersion()), place, ShortText(u.Way)}
}

func stepRow(step render.Step) string {
	const named, longestName = 4, 80
	what := markdown.Text(render.Clip(step.Title, 2*longestName))
	if stakes := step.Stakes(); stakes != "" {
		what += " (" + stakes + ")"
	}
	names := lists.Distinct(lists.Map(step.Groups, func(g render.Group) string { return g.Findings[0].Package.Name }))
	if step.Kind == render.StepPin {
		names = step.Names // They say what to edit, as no command does.
	}
	packages := render.SomeOf(lists.Map(names, func(name string) string { return markdown.Code(render.Clip(name, longestName)) }), named)
	command := ""
	if step.Command != "" {
		command = markdown.Code(step.Command)
	}
	count := severityMark(render.WorstOf(render.FindingsIn(step.Groups))) + " " + plaintext.Number(step.Count())
	return "| " + strings.Join([]string{count, what, packages, command}, " | ") + " |\n"
}
