package markdown

import (
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
)

// due says what falls due next, and whose it is.
func (m *document) due() {
	const most = 5
	m.alert("NOTE", "**Due next**", lists.Map(m.view.Due.Lines(most), func(line render.DueLine) string {
		return ShortText(line.When + ": " + line.What)
	}))
}
