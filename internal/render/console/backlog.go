package console

import (
	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

// writeDue says what falls due next, in at most three rows of a full window.
func (c *console) writeDue() {
	const rows = 3
	for _, line := range c.view.Due.Lines(rows) {
		when := "Due " + line.When + ":"
		c.Line(0, 2, terminal.Unit(when, color.Bold), terminal.Words(render.Clip(line.What, terminal.MaxWidth-len(when)-2)))
	}
}
