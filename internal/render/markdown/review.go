package markdown

import (
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// WriteReview writes Changes and Cleared as the section of the Markdown format that
// tells them, for a document such as a pull request's body. It takes under 16 KB,
// and writes nothing if both are empty.
func WriteReview(w io.Writer, r *facts.Report) error {
	m := &document{view: render.NewView(r, time.Time{}), report: r}
	m.review()
	_, err := io.WriteString(w, m.String())
	return err
}

// review tells what a change does to the packages, malware and flagged ones first.
func (m *document) review() {
	const mostFlagged, mostGroups = 20, 6
	v := m.view.Review
	if v.IsEmpty() {
		return
	}
	m.WriteString("### Dependency changes\n\n" + v.Summary() + "\n\n")
	m.table([]string{"Look at this", "Where"}, lists.Map(v.Leading, m.leadingRow), mostFlagged, "change")

	if v.IsSmall() {
		m.list(m.changeLines(v.Groups), math.MaxInt, listSize)
	} else {
		m.list(lists.Map(v.Groups, func(g render.ChangeGroup) string { return m.changeGroupLine(g, g.Effect()) }), mostGroups, listSize/2)
		m.openDetails("Each change", false)
		m.list(m.changeLines(v.Groups), math.MaxInt, listSize*3/2)
		m.WriteString("</details>\n\n")
	}
	m.cleared()
}

func (m *document) leadingRow(c facts.Change) []string {
	mark := "⚠️ "
	switch {
	case c.Malware:
		mark = severityMark("malware") + " "
	case c.Blocking:
		mark = "⚠️ **Blocks:** "
	}
	line := render.NewLeadLine(c, m.view.Now)
	return []string{
		mark + shortCode(line.Name) + " " + ShortText(line.What+": "+line.Why),
		shortCode(facts.Location(c.Lockfile, c.Line)),
	}
}

// list writes up to most lines in size bytes, and counts the rest.
func (m *document) list(lines []string, most, size int) {
	if left := m.writeLines(lines, most, size); left > 0 {
		fmt.Fprintf(m, "- and %s more\n", plaintext.Number(left))
	}
	m.WriteString("\n")
}

func (m *document) changeLines(groups []render.ChangeGroup) []string {
	var lines []string
	for _, g := range groups {
		lines = append(lines, m.changeGroupLine(g, ""))
		for _, c := range g.Changes {
			lines = append(lines, "  - "+shortCode(c.Name)+" "+ShortText(render.DescribeChange(c)))
		}
	}
	return lines
}

func (m *document) changeGroupLine(g render.ChangeGroup, effect string) string {
	line := "- " + strings.TrimSpace(shortCode(g.Via)+" "+ShortText(g.What()))
	if len(m.report.Lockfiles) > 1 {
		line += " in " + shortCode(g.Lockfile)
	}
	if effect != "" {
		line += ", " + effect
	}
	return line
}

func (m *document) cleared() {
	entries := render.EntriesIn(m.view.Review.Cleared)
	if len(entries) == 0 {
		return
	}
	m.openDetails(m.view.Review.ClearedNote, len(entries) <= openFindings/2)
	m.list(lists.Map(entries, func(e render.Entry) string {
		a := &e.Advisory
		return fmt.Sprintf("- %s %s %s: %s", severityMark(a.Severity), shortCode(e.Package.NameAtVersion()),
			render.MarkdownLink(render.Clip(a.ID, maxText), a.URL), ShortText(render.AdvisoryHeadline(*a)))
	}), math.MaxInt, listSize*3/4)
	m.WriteString("</details>\n\n")
}
