package facts

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// WriteReview writes Changes and Cleared as the section of the Markdown format that
// tells them, for a document such as a pull request's body. It takes under 16 KB,
// and writes nothing if both are empty.
func (r *Report) WriteReview(w io.Writer) error {
	m := &markdownReport{report: r}
	m.review()
	_, err := io.WriteString(w, m.String())
	return err
}

// review tells what a change does to the packages, flagged ones first.
func (m *markdownReport) review() {
	const mostFlagged = 20
	v := newReview(m.report)
	if v.isEmpty() {
		return
	}
	m.WriteString("### Dependency changes\n\n" + v.summary() + "\n\n")
	m.table([]string{"Flagged", "Change", "Why", "Where"}, mapped(v.flagged, func(c Change) []string {
		why := shortMarkdown(strings.Join(c.flagNotes(), " "))
		if c.Blocking {
			why = "**Blocks.** " + why
		}
		where := shortCode(location(c.Lockfile, c.Line))
		return []string{"⚠️ " + shortCode(c.Name), shortMarkdown(c.what() + " " + c.origin()), why, where}
	}), mostFlagged, "flagged change")

	if len(v.changes) <= wholeChanges {
		m.list(m.changeLines(v.groups), wholeChanges*2, markdownListSize)
	} else {
		m.list(mapped(v.groups, func(g changeGroup) string { return m.changeGroupLine(g, g.effect()) }), foldedGroups, markdownListSize/2)
		m.openDetails("Each change", false)
		m.list(m.changeLines(v.groups), math.MaxInt, markdownListSize*3/2)
		m.WriteString("</details>\n\n")
	}
	m.cleared()
}

// list writes up to most lines in size bytes, and counts the rest.
func (m *markdownReport) list(lines []string, most, size int) {
	if left := m.writeLines(lines, most, size); left > 0 {
		fmt.Fprintf(m, "- and %s more\n", plaintext.Number(left))
	}
	m.WriteString("\n")
}

func (m *markdownReport) changeLines(groups []changeGroup) []string {
	var lines []string
	for _, g := range groups {
		lines = append(lines, m.changeGroupLine(g, ""))
		for _, c := range g.changes {
			lines = append(lines, "  - "+shortCode(c.Name)+" "+shortMarkdown(c.what()))
		}
	}
	return lines
}

func (m *markdownReport) changeGroupLine(g changeGroup, effect string) string {
	name, what := g.title()
	line := "- " + strings.TrimSpace(shortCode(name)+" "+shortMarkdown(what))
	if len(m.report.Lockfiles) > 1 {
		line += " in " + shortCode(g.lockfile)
	}
	if effect != "" {
		line += ", " + effect
	}
	return line
}

func (m *markdownReport) cleared() {
	entries := m.report.entriesOf(m.report.Cleared, kindConfirmed)
	if len(entries) == 0 {
		return
	}
	m.openDetails(m.report.clearedSentence(), len(entries) <= markdownOpenFindings/2)
	m.list(mapped(entries, func(e entry) string {
		a := &e.Advisory
		return fmt.Sprintf("- %s %s %s: %s", severityMark(a.Severity), shortCode(e.Package.nameAtVersion()),
			markdownLink(clip(a.ID, markdownMaxText), a.URL), shortMarkdown(a.headline()))
	}), math.MaxInt, markdownListSize*3/4)
	m.WriteString("</details>\n\n")
}
