package facts

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/text/markdown"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Sizes in bytes. GitHub refuses a comment of over 65,536 characters; the rest
// is left for the lines that close each part and for a bot's own header.
const (
	markdownMaxSize = 60_000
	// markdownListSize bounds each list or table above the findings.
	markdownListSize = 4_000
	// markdownReserve is kept from the findings for each later part.
	markdownReserve = 4_000
	markdownMaxText = 400
)

const (
	// markdownOpenFindings is the most findings shown without a click.
	markdownOpenFindings = 10
	markdownTableRows    = 10
	// markdownPackageFindings keeps one package from taking all the room.
	markdownPackageFindings = 30
)

type markdownReport struct {
	strings.Builder
	report *Report
}

func writeMarkdown(w io.Writer, r *Report, o Options) error {
	m := &markdownReport{report: r}
	m.verdict()
	m.alert("CAUTION", "**The scan is incomplete**, so findings may be missing.", mapped(unfoldedNotices(r.Problems), markdownNotice))
	if r.hasManyProjects() {
		m.projects()
	} else {
		_, fresh := partition(r.Findings, isPreexisting)
		m.packageTable(r.byPackage(fresh))
	}
	m.review()
	m.alert("WARNING", "**"+plaintext.Count(len(r.Warnings), "warning")+"**", mapped(foldNotices(r.Warnings), markdownNotice))
	heading := "**This change alters the policy.** The scan used the policy of " + shortCode(shortRef(r.Policy.Since)) + "."
	m.alert("IMPORTANT", heading, mapped(r.Policy.Changes, shortMarkdown))
	policies := mapped(r.policySentences(), shortMarkdown)
	if len(policies) > 1 {
		m.alert("NOTE", "**The lockfiles have different policies.**", policies)
		policies = nil
	}
	m.findings()

	scanned := "lockfile"
	if count(r.Lockfiles, Lockfile.isLockfile) < len(r.Lockfiles) {
		scanned = "input"
	}
	footer := []string{shortMarkdown(r.dataAge(o.Now)), "Scanned " + plaintext.Count(len(r.Lockfiles), scanned) + "."}
	m.WriteString("<sub>" + strings.Join(append(footer, policies...), " ") + "</sub>\n")
	_, err := io.WriteString(w, m.String())
	return err
}

func shortMarkdown(s string) string { return markdown.Text(clip(s, markdownMaxText)) }
func shortCode(s string) string     { return markdown.Code(clip(s, markdownMaxText)) }

// markdownMessage is shortMarkdown for one of fscan's own messages, which put
// commands between backticks.
func markdownMessage(message string) string {
	var b strings.Builder
	for i, part := range splitCode(clip(message, 2*markdownMaxText)) {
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

func (m *markdownReport) verdict() {
	v := newVerdict(m.report)
	v.limits = mapped(v.limits, shortMarkdown)
	icon := map[string]string{"Failed": "❌", "Incomplete": "⚠️", "Passed": "✅", "Clean": "✅"}[v.outcome]
	fmt.Fprintf(m, "## %s fscan\n\n**%s:** %s\n\n", icon, v.outcome, v.sentence())
	if m.report.Selection.History {
		m.WriteString(historyCaveat + "\n\n")
	}
}

func markdownNotice(g noticeGroup) string {
	n := g.summary()
	item := markdownMessage(n.Message)
	if n.Path != "" {
		item = shortCode(n.location()) + ": " + item
	}
	if len(g.excludes) == 0 {
		return item
	}
	const named = 20
	entries := someOf(mapped(g.excludes, shortCode), named)
	if len(entries) > markdownListSize/2 {
		entries = "the entries that the console's report gives."
	}
	return asSentence(item) + " To skip fixtures and templates, add to `exclude` in `.fscan.yaml`: " + entries
}

// writeLines writes up to most lines, while they fit in size bytes. It returns how
// many it left out.
func (m *markdownReport) writeLines(lines []string, most, size int) (left int) {
	limit := m.Len() + size
	for i, line := range lines {
		if i == most || m.Len()+len(line) > limit {
			return len(lines) - i
		}
		m.WriteString(line + "\n")
	}
	return 0
}

func (m *markdownReport) alert(kind, heading string, items []string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(m, "> [!%s]\n> %s\n", kind, heading)
	lines := mapped(items, func(item string) string { return "> - " + item })
	// The first always shows, however long escaping makes it.
	if left := m.writeLines(lines, markdownTableRows, max(markdownListSize, len(lines[0]))); left > 0 {
		fmt.Fprintf(m, "> - and %s more; `--format json` has them all\n", plaintext.Number(left))
	}
	m.WriteString("\n")
}

// table writes up to most rows, and then says how many of the nouns it shows.
func (m *markdownReport) table(header []string, rows [][]string, most int, noun string) {
	if len(rows) == 0 {
		return
	}
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	m.WriteString(line(header) + "\n" + line(slices.Repeat([]string{"---"}, len(header))) + "\n")
	if left := m.writeLines(mapped(rows, line), most, markdownListSize); left > 0 {
		fmt.Fprintf(m, "\nThese are the first %d of %s.\n", len(rows)-left, plaintext.Count(len(rows), noun))
	}
	m.WriteString("\n")
}

// severityMark takes a severity, or a word of worstOf.
func severityMark(word string) string {
	marks := map[string]string{"malware": "🔴", "exploited": "🔴", "critical": "🔴", "high": "🟠", "medium": "🟡", "low": "🔵"}
	return cmp.Or(marks[word], "⚪")
}

// projects opens a scan of many lockfiles: those that need attention, worst first,
// then each affected package with the lockfiles that have it.
func (m *markdownReport) projects() {
	const mostRows, namedLockfiles = 25, 6
	all := m.report.projects()
	pressing, _ := partition(all, projectRow.needsAttention)
	if len(pressing) == 0 {
		return
	}
	m.WriteString("**Projects:** " + projectCounts(all) + ".\n\n")
	m.table([]string{"Project", "Worst", "Result"}, mapped(pressing, func(p projectRow) []string {
		return []string{shortCode(p.Path), severityMark(p.worst()) + " " + markdown.Text(p.worst()), p.summary()}
	}), mostRows, "project")
	m.table([]string{"Package", "Worst", "In"}, mapped(m.report.badPackages(), func(p badPackage) []string {
		worst, lockfiles := worstOf(p.findings), someOf(mapped(p.lockfiles, shortCode), namedLockfiles)
		return []string{shortCode(p.findings[0].Package.nameAtVersion()), severityMark(worst) + " " + markdown.Text(worst), lockfiles}
	}), mostRows, "package")
}
