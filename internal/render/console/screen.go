package console

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

// screenRows is the report's share of a window of 40. The rest is for the prompt and for standard error.
const screenRows = 37

// room says how many items of each list the last screen shows. It counts the others.
type room struct {
	urgent, majors, problems, changes int
	// commands is set if those for malware fit beside its rows. The findings above have them too.
	commands bool
	// notes is set if the deadlines and caveats fit. They stand just above the screen otherwise.
	notes bool
}

// writeReport ends with a screen that stands alone, and repeats nothing that is still in sight.
func (c *console) writeReport() {
	whole := func(c *console) {
		c.writeDetails(c.view.Problems)
		c.writeClosing(true)
	}
	wholeWithSteps := func(c *console) {
		c.writeDetails(c.view.Problems)
		c.writePlan(nil, room{majors: render.MostMajors})
		c.writeClosing(true)
	}
	// Steps sum up what a long report leaves out. Of a change, it leaves out what is not new.
	if c.isLong() && c.view.Since == "" {
		whole = wholeWithSteps
	}
	if c.fitsScreen(whole) {
		whole(c)
		return
	}
	r := c.shareScreen()
	c.writeDetails(c.problemsBeyond(r.problems))
	if !r.notes && len(c.view.Due)+len(c.view.Caveats) > 0 {
		c.Blank()
		c.writeNotes()
	}
	c.writeLastScreen(r)
}

// shareScreen gives every list a little room before it gives any list much.
func (c *console) shareScreen() room {
	var r room
	urgent, problems, changes := len(c.view.Plan.Urgent), len(c.view.Problems), c.report.BlockingChanges()
	malware := lists.Count(c.view.Plan.Urgent, func(u render.Urgent) bool { return u.Tier() == facts.TierMalware })
	fits := func() bool { return c.fitsScreen(func(c *console) { c.writeLastScreen(r) }) }
	grow := func(shown *int, most int) {
		for *shown < most {
			*shown++
			if !fits() {
				*shown--
				return
			}
		}
	}
	try := func(shown *bool) {
		*shown = true
		*shown = fits()
	}
	grow(&r.urgent, min(urgent, 1))
	grow(&r.problems, min(problems, 1))
	grow(&r.changes, min(changes, 1))
	try(&r.notes)
	grow(&r.urgent, malware)
	try(&r.commands)
	grow(&r.urgent, min(urgent, 6))
	grow(&r.problems, min(problems, 2))
	grow(&r.changes, min(changes, 4))
	grow(&r.majors, 3)
	grow(&r.urgent, urgent)
	grow(&r.problems, problems)
	grow(&r.changes, changes)
	grow(&r.majors, render.MostMajors)
	return r
}

func (c *console) writeLastScreen(r room) {
	c.writePlan(c.view.Plan.Urgent, r)
	c.writeOtherBlockers(r.changes)
	c.writeFirstProblems(r.problems)
	c.writeClosing(r.notes)
}

// fitsScreen tries a layout at full width, so that a report says the same in every window.
func (c *console) fitsScreen(write func(*console)) bool {
	var text strings.Builder
	trial := *c
	trial.Writer, trial.window = terminal.NewWriter(&text, terminal.MaxWidth, false), terminal.MaxWidth
	write(&trial)
	_ = trial.Flush() // A strings.Builder takes everything.
	rows := 0
	for line := range strings.Lines(text.String()) {
		// The window breaks a line that runs over, such as a long command.
		if rows += 1 + (terminal.Columns(strings.TrimSuffix(line, "\n"))-1)/terminal.MaxWidth; rows > screenRows {
			return false
		}
	}
	return true
}
