package report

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
	// markdownListSize bounds each list of problems, warnings or policy changes.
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

// markdownPart is one folded list of packages.
type markdownPart struct {
	title  string
	groups []packageGroup
	open   bool
}

func writeMarkdown(w io.Writer, r *Report, o Options) error {
	m := &markdownReport{report: r}
	v := newVerdict(r)
	icon := map[string]string{"Failed": "❌", "Incomplete": "⚠️", "Passed": "✅", "Clean": "✅"}[v.outcome]
	fmt.Fprintf(m, "## %s fscan\n\n**%s:** %s\n\n", icon, v.outcome, v.sentence())

	m.alert("CAUTION", "**The scan is incomplete**, so findings may be missing.", markdownNotices(r.Problems))
	m.alert("WARNING", "**"+plaintext.Count(len(r.Warnings), "warning")+"**", markdownNotices(r.Warnings))
	changes := make([]string, len(r.Policy.Changes))
	for i, change := range r.Policy.Changes {
		changes[i] = shortMarkdown(change)
	}
	m.alert("IMPORTANT", "**This change alters the policy.** The scan used the policy of "+shortCode(r.Policy.Since)+".", changes)

	old, fresh := partition(r.Findings, isPreexisting)
	freshGroups := r.byPackage(fresh)
	m.table(freshGroups)

	freshTitle := plaintext.Count(len(fresh), "finding")
	if r.Policy.Since != "" && !slices.ContainsFunc(fresh, func(f Finding) bool { return f.Existing }) {
		freshTitle = plaintext.Count(len(fresh), "new finding")
	}
	parts := slices.DeleteFunc([]markdownPart{
		{freshTitle, freshGroups, len(fresh) <= markdownOpenFindings},
		{
			plaintext.Count(len(r.EarlyWarnings), "early warning") + ", confirmed by no other source",
			r.groups(kindEarlyWarning), len(r.EarlyWarnings) <= markdownOpenFindings,
		},
		{plaintext.Count(len(old), "existing finding") + ", not blocking this change", r.byPackage(old), false},
		{plaintext.Count(len(r.Ignored), "ignored finding"), r.groups(kindIgnored), false},
	}, func(p markdownPart) bool { return len(p.groups) == 0 })
	for i, part := range parts {
		m.part(part, markdownMaxSize-markdownReserve*(len(parts)-1-i))
	}

	fmt.Fprintf(m, "<sub>%s Scanned %s; fails on %s.</sub>\n",
		shortMarkdown(r.dataAge(o.Now)), plaintext.Count(len(r.Lockfiles), "lockfile"), shortMarkdown(r.Policy.describe()))
	_, err := io.WriteString(w, m.String())
	return err
}

func shortMarkdown(s string) string { return markdown.Text(clip(s, markdownMaxText)) }
func shortCode(s string) string     { return markdown.Code(clip(s, markdownMaxText)) }

func markdownNotices(notices []Notice) []string {
	items := make([]string, len(notices))
	for i, n := range notices {
		items[i] = shortMarkdown(n.Message)
		if n.Path != "" {
			items[i] = shortCode(n.location()) + ": " + items[i]
		}
	}
	return items
}

func (m *markdownReport) alert(kind, heading string, items []string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(m, "> [!%s]\n> %s\n", kind, heading)
	limit := m.Len() + markdownListSize
	for i, item := range items {
		if i > 0 && (i == markdownTableRows || m.Len()+len(item) > limit) {
			fmt.Fprintf(m, "> - and %s more; `--format json` has them all\n", plaintext.Number(len(items)-i))
			break
		}
		m.WriteString("> - " + item + "\n")
	}
	m.WriteString("\n")
}

func severityMark(severity string) string {
	return cmp.Or(map[string]string{"critical": "🔴", "high": "🟠", "medium": "🟡", "low": "🔵"}[severity], "⚪")
}

// table lists the packages to act on first.
func (m *markdownReport) table(groups []packageGroup) {
	if len(groups) == 0 {
		return
	}
	m.WriteString("| Package | Installed | Upgrade to | Findings | Blocks |\n| --- | --- | --- | --- | --- |\n")
	limit, shown := m.Len()+2*markdownListSize, 0
	for _, g := range groups[:min(len(groups), markdownTableRows)] {
		main := g.main()
		name := shortCode(main.Package.Name)
		if main.Package.Scope == "dev" {
			name += " (dev)"
		}
		if len(m.report.Lockfiles) > 1 {
			name += " in " + shortCode(main.Lockfile)
		}
		blocks := "no"
		if g.findings[0].Blocking {
			blocks = "**yes**"
		}
		row := fmt.Sprintf("| %s | %s | %s | %s %s | %s |\n", name, shortMarkdown(main.Package.Version),
			markdownTarget(g), severityMark(g.findings[0].Advisory.Severity), severityCounts(g.findings), blocks)
		if m.Len()+len(row) > limit {
			break
		}
		m.WriteString(row)
		shown++
	}
	if shown < len(groups) {
		fmt.Fprintf(m, "\nThese are the worst %d of %s.\n", shown, plaintext.Count(len(groups), "package"))
	}
	m.WriteString("\n")
}

func markdownTarget(g packageGroup) string {
	main := g.main()
	switch {
	case main.Advisory.Malware && main.clears():
		return "**" + shortMarkdown(main.UpgradeTo) + "** (malware)"
	case main.Advisory.Malware:
		return "**malware: remove it**"
	case !main.clears():
		return "no fix known"
	}
	target := "**" + shortMarkdown(main.UpgradeTo) + "**"
	if main.upgrade != nil && main.upgrade.Major {
		target += " (major)"
	}
	if cleared := g.cleared(); main.upgrade != nil && cleared < len(g.findings) {
		target += fmt.Sprintf(" (clears %d of %d)", cleared, len(g.findings))
	}
	return target
}

// part writes packages until the report would be longer than limit.
func (m *markdownReport) part(p markdownPart, limit int) {
	open := ""
	if p.open {
		open = " open"
	}
	fmt.Fprintf(m, "<details%s><summary><b>%s</b></summary>\n\n", open, p.title)
	for i, g := range p.groups {
		block := m.packageBlock(g)
		if m.Len()+len(block) > limit {
			left := 0
			for _, g := range p.groups[i:] {
				left += len(g.findings)
			}
			fmt.Fprintf(m, "**Not shown, to fit a comment: %s in %s.** `--format html` and `--format json` have them all.\n\n",
				plaintext.Count(left, g.kind.noun()), plaintext.Count(len(p.groups)-i, "package"))
			break
		}
		m.WriteString(block)
	}
	m.WriteString("</details>\n\n")
}

func (m *markdownReport) packageBlock(g packageGroup) string {
	var b strings.Builder
	main := g.main()
	fmt.Fprintf(&b, "#### %s\n\nA %s in %s", shortCode(main.Package.nameAtVersion()), main.role(),
		shortCode(Notice{Path: main.Lockfile, Line: main.Line}.location()))
	if len(main.Paths) > 0 && len(main.Paths[0]) > 2 {
		b.WriteString(", through " + shortCode(dependencyChain(main.Paths[0])))
	}
	b.WriteString(".")
	if g.kind != kindIgnored {
		// A command is never cut: half of one could do harm.
		b.WriteString(" " + main.solution(markup{shortMarkdown, markdown.Code}, main.Lockfile))
	}
	b.WriteString("\n\n")
	for i, e := range g.entries() {
		if i == markdownPackageFindings {
			fmt.Fprintf(&b, "- and %s more\n", plaintext.Number(len(g.findings)-i))
			break
		}
		details := e.details(m.report.Policy.Since)
		if g.findings[0].Blocking && !e.Blocking {
			details = append(details, "not blocking")
		}
		fmt.Fprintf(&b, "- %s **%s** %s: %s <sub>%s</sub>", severityMark(e.Advisory.Severity), markdown.Text(e.Advisory.rating()),
			markdownLink(clip(e.Advisory.ID, markdownMaxText), e.Advisory.URL), shortMarkdown(e.Advisory.headline()), shortMarkdown(strings.Join(details, " · ")))
		if g.kind == kindIgnored {
			b.WriteString("<br>" + shortMarkdown(e.ignoreNote()))
		}
		b.WriteString("\n")
	}
	b.WriteString("\n")
	return b.String()
}
