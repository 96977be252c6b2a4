// Package markdown lays out a report as a comment on a pull request.
package markdown

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/markdown"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Sizes in bytes. GitHub refuses a comment of over 65,536 characters; the rest
// is left for the lines that close each part and for a bot's own header.
const (
	maxSize = 60_000
	// listSize bounds each list or table above the findings.
	listSize = 4_000
	// reserve is kept from the findings for each later part.
	reserve = 4_000
	maxText = 400
)

const (
	// openFindings is the most findings shown without a click.
	openFindings = 10
	tableRows    = 10
	// packageFindings keeps one package from taking all the room.
	packageFindings = 30
)

type document struct {
	strings.Builder
	view   *render.View
	report *facts.Report
}

// Write lays out v so that it fits a comment on a pull request.
func Write(w io.Writer, v *render.View) error {
	r := v.Report
	m := &document{view: v, report: r}
	m.verdict()
	m.alert("CAUTION", "**The scan is incomplete**, so findings may be missing.", lists.Map(v.Problems, noticeItem))
	if v.ReviewComesFirst() {
		m.review()
		m.plan()
	} else {
		m.plan()
		m.review()
	}
	if v.ManyProjects {
		m.projects()
	}
	m.due()
	m.alert("WARNING", "**"+plaintext.Count(len(r.Warnings), "warning")+"**", lists.Map(v.Warnings, noticeItem))
	heading := "**This change alters the policy.** The scan used the policy of " + shortCode(v.Since) + "."
	m.alert("IMPORTANT", heading, lists.Map(r.Policy.Changes, ShortText))
	policies := lists.Map(v.Policies, ShortText)
	if len(policies) > 1 {
		m.alert("NOTE", "**The lockfiles have different policies.**", policies)
		policies = nil
	}
	m.findings()

	scanned := "lockfile"
	if lists.Count(r.Lockfiles, facts.Lockfile.IsLockfile) < len(r.Lockfiles) {
		scanned = "input"
	}
	footer := []string{ShortText(v.DataAge), "Scanned " + plaintext.Count(len(r.Lockfiles), scanned) + "."}
	m.WriteString("<sub>" + strings.Join(append(footer, policies...), " ") + "</sub>\n")
	_, err := io.WriteString(w, m.String())
	return err
}

func ShortText(s string) string { return markdown.Text(render.Clip(s, maxText)) }

func shortCode(s string) string { return markdown.Code(render.Clip(s, maxText)) }

// MessageText is shortMarkdown for one of fscan's own messages, which put
// commands between backticks.
func MessageText(message string) string {
	var b strings.Builder
	for i, part := range render.SplitCode(render.Clip(message, 2*maxText)) {
		escape := [...]func(string) string{markdown.Text, markdown.Code}[i%2]
		endsSentence := i%2 == 0 && strings.IndexAny(part, ".,;:)") == 0
		if escaped := escape(part); b.Len() > 0 && escaped != "" && !endsSentence {
			b.WriteString(" " + escaped)
		} else {
			b.WriteString(escaped)
		}
	}
	return b.String()
}

func (m *document) verdict() {
	v := m.view.Verdict
	v.Limits = lists.Map(v.Limits, ShortText)
	icon := map[string]string{"Failed": "❌", "Incomplete": "⚠️", "Passed": "✅", "Clean": "✅"}[v.Outcome]
	fmt.Fprintf(m, "## %s fscan\n\n**%s:** %s\n\n", icon, v.Outcome, v.Sentence())
	if m.report.Selection.History {
		m.WriteString(render.HistoryCaveat + "\n\n")
	}
}

func noticeItem(g render.NoticeGroup) string {
	n := g.Summary()
	item := MessageText(n.Message)
	if n.Path != "" {
		item = shortCode(n.Location()) + ": " + item
	}
	if len(g.Excludes) == 0 {
		return item
	}
	const named = 20
	entries := render.SomeOf(lists.Map(g.Excludes, shortCode), named)
	if len(entries) > listSize/2 {
		entries = "the entries that the console's report gives."
	}
	return render.AsSentence(item) + " To skip fixtures and templates, add to `exclude` in `.fscan.yaml`: " + entries
}

// writeLines writes up to most lines, while they fit in size bytes. It returns how
// many it left out.
func (m *document) writeLines(lines []string, most, size int) (left int) {
	limit := m.Len() + size
	for i, line := range lines {
		if i == most || m.Len()+len(line) > limit {
			return len(lines) - i
		}
		m.WriteString(line + "\n")
	}
	return 0
}

func (m *document) alert(kind, heading string, items []string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(m, "> [!%s]\n> %s\n", kind, heading)
	lines := lists.Map(items, func(item string) string { return "> - " + item })
	// The first always shows, however long escaping makes it.
	if left := m.writeLines(lines, tableRows, max(listSize, len(lines[0]))); left > 0 {
		fmt.Fprintf(m, "> - and %s more; `--format json` has them all\n", plaintext.Number(left))
	}
	m.WriteString("\n")
}

// table writes up to most rows, and then says how many of the nouns it shows.
func (m *document) table(header []string, rows [][]string, most int, noun string) {
	if len(rows) == 0 {
		return
	}
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	m.WriteString(line(header) + "\n" + line(slices.Repeat([]string{"---"}, len(header))) + "\n")
	if left := m.writeLines(lists.Map(rows, line), most, listSize); left > 0 {
		fmt.Fprintf(m, "\nThese are the first %d of %s.\n", len(rows)-left, plaintext.Count(len(rows), noun))
	}
	m.WriteString("\n")
}

// severityMark takes a severity, or a word of worstOf.
func severityMark(word string) string {
	marks := map[string]string{"malware": "🔴", "exploited": "🔴", "critical": "🔴", "high": "🟠", "medium": "🟡", "low": "🔵"}
	return cmp.Or(marks[word], "⚪")
}

// projects sums up a scan of many lockfiles: those that need attention, worst first,
// then each affected package with the lockfiles that have it.
func (m *document) projects() {
	const mostRows, namedLockfiles = 25, 6
	all := m.view.Projects
	pressing, _ := lists.Partition(all, render.Project.NeedsAttention)
	if len(pressing) == 0 {
		return
	}
	m.WriteString("**Projects:** " + render.ProjectCounts(all) + ".\n\n")
	m.table([]string{"Project", "Worst", "Result"}, lists.Map(pressing, func(p render.Project) []string {
		return []string{shortCode(p.Path), severityMark(p.Worst()) + " " + markdown.Text(p.Worst()), p.Summary()}
	}), mostRows, "project")
	m.table([]string{"Package", "Worst", "In"}, lists.Map(m.view.AffectedPackages, func(p render.AffectedPackage) []string {
		worst, lockfiles := render.WorstOf(p.Findings), render.SomeOf(lists.Map(p.Lockfiles, shortCode), namedLockfiles)
		return []string{shortCode(p.Findings[0].Package.NameAtVersion()), severityMark(worst) + " " + markdown.Text(worst), lockfiles}
	}), mostRows, "package")
}
