package facts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/text/markdown"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// packageTable lists the packages to act on first.
func (m *markdownReport) packageTable(groups []packageGroup) {
	first, others := pickBlockingFirst(groups, markdownTableRows)
	header := []string{"Package", "Installed", "Move to", "Findings", "Blocks"}
	m.table(header, mapped(slices.Concat(first, others), m.packageRow), markdownTableRows, "package")
	if via := m.report.mostFindingsVia(); via != "" {
		m.WriteString(shortMarkdown(via) + "\n\n")
	}
}

func (m *markdownReport) packageRow(g packageGroup) []string {
	f := &g.findings[0]
	name := shortCode(f.Package.Name)
	if f.Package.Scope == "dev" {
		name += " (dev)"
	}
	if len(m.report.Lockfiles) > 1 {
		name += " in " + shortCode(f.Lockfile)
	}
	findings := severityMark(g.worstSeverity()) + " " + severityCounts(g.findings)
	findings += map[tier]string{tierExploited: "; **exploited**", tierInUse: "; **in use**", tierNotInUse: "; not in use"}[g.tier()]
	blocks := "no"
	if g.blocks() {
		blocks = "**yes**"
	}
	return []string{name, shortMarkdown(f.Package.Version), markdownTarget(g), findings, blocks}
}

func markdownTarget(g packageGroup) string {
	main := g.main()
	target := "**" + shortMarkdown(main.UpgradeTo) + "**"
	switch {
	case main.Advisory.Malware && main.clears():
		return target + " (malware)"
	case main.Advisory.Malware:
		return "**" + g.noTarget() + "**"
	case !main.clears():
		return g.noTarget()
	}
	if g.upgrade != nil && g.upgrade.Major {
		target += " (major)"
	}
	if cleared := count(g.entries(), entry.clears); cleared < len(g.findings) {
		target += fmt.Sprintf(" (clears %d of %d)", cleared, len(g.findings))
	}
	return target
}

// markdownPart is one folded list of packages.
type markdownPart struct {
	title  string
	groups []packageGroup
	open   bool
}

// findings writes every package in full, as far as there is room.
func (m *markdownReport) findings() {
	r := m.report
	old, fresh := partition(r.Findings, func(f Finding) bool { return f.tier() == tierPreexisting })
	notInUse, fresh := partition(fresh, func(f Finding) bool { return f.tier() == tierNotInUse })
	noun := "finding"
	if r.Policy.Since != "" && !slices.ContainsFunc(fresh, func(f Finding) bool { return f.Existing }) {
		noun = "new finding"
	}
	early := plaintext.Count(len(r.EarlyWarnings), "early warning") + ", confirmed by no other source"
	parts := slices.DeleteFunc([]markdownPart{
		{plaintext.Count(len(fresh), noun), r.byPackage(fresh), len(fresh) <= markdownOpenFindings},
		{plaintext.Count(len(notInUse), "finding") + " not in use", r.byPackage(notInUse), false},
		{early, r.groups(kindEarlyWarning), len(r.EarlyWarnings) <= markdownOpenFindings},
		{plaintext.Count(len(old), "existing finding") + ", not blocking this change", r.byPackage(old), false},
		{plaintext.Count(len(r.Ignored), "ignored finding"), r.groups(kindIgnored), false},
	}, func(p markdownPart) bool { return len(p.groups) == 0 })
	for i, part := range parts {
		m.part(part, markdownMaxSize-markdownReserve*(len(parts)-1-i))
	}
}

func (m *markdownReport) openDetails(title string, open bool) {
	attribute := ""
	if open {
		attribute = " open"
	}
	fmt.Fprintf(m, "<details%s><summary><b>%s</b></summary>\n\n", attribute, title)
}

// part writes packages until the report would be longer than limit.
func (m *markdownReport) part(p markdownPart, limit int) {
	m.openDetails(p.title, p.open)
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
	sentences := mapped(main.historyNotes(namedPeriods), shortMarkdown)
	if !g.alone {
		sentences = slices.Insert(sentences, 0, markdownOrigin(main))
	}
	if g.kind != kindIgnored {
		// A command is never cut: half of one could do harm.
		sentences = append(sentences, main.solution(markup{markdownMessage, markdown.Code}, main.Lockfile))
	}
	fmt.Fprintf(&b, "#### %s\n\n%s\n\n", shortCode(main.Package.nameAtVersion()), strings.Join(sentences, " "))
	entries, more := firstFew(g.entries(), markdownPackageFindings)
	for _, e := range entries {
		details := e.details(m.report.Policy.Since)
		if !e.Blocking && g.blocks() {
			details = append(details, "not blocking")
		}
		a := &e.Advisory
		fmt.Fprintf(&b, "- %s **%s** %s: %s <sub>%s</sub>", severityMark(a.Severity), markdown.Text(a.rating()),
			markdownLink(clip(a.ID, markdownMaxText), a.URL), shortMarkdown(a.headline()), shortMarkdown(strings.Join(details, " · ")))
		for _, note := range e.notes(main) {
			b.WriteString("<br>" + markdownMessage(note))
		}
		b.WriteString("\n")
	}
	if more > 0 {
		fmt.Fprintf(&b, "- and %s more\n", plaintext.Number(more))
	}
	return b.String() + "\n"
}

// markdownOrigin says where a package is locked, and what brings it in.
func markdownOrigin(e entry) string {
	origin := "A " + e.role() + " in " + shortCode(e.location())
	if len(e.Paths) > 0 && len(e.Paths[0]) > 2 {
		origin += ", through " + shortCode(dependencyChain(e.Paths[0]))
	}
	return origin + "."
}
