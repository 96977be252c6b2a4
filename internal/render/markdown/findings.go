package markdown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/markdown"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// part is one folded list of packages.
type part struct {
	title  string
	groups []render.Group
	open   bool
}

// findings writes every package in full, as far as there is room.
func (m *document) findings() {
	r := m.report
	old := m.view.Select(func(e render.Entry) bool { return e.Tier() == facts.TierPreexisting })
	notInUse := m.view.Select(func(e render.Entry) bool { return e.Tier() == facts.TierNotInUse })
	tools := m.view.Select(func(e render.Entry) bool { return e.Tier() == facts.TierTools })
	pressing := m.view.Select(func(e render.Entry) bool { return e.Tier() < facts.TierTools })
	fresh := render.FindingsIn(pressing)
	noun := "finding"
	if r.Policy.Since != "" && !slices.ContainsFunc(fresh, func(f facts.Finding) bool { return f.Existing }) {
		noun = "new finding"
	}
	early := plaintext.Count(len(r.EarlyWarnings), "early warning") + ", confirmed by no other source"
	parts := slices.DeleteFunc([]part{
		{plaintext.Count(len(fresh), noun), pressing, len(fresh) <= openFindings},
		{plaintext.Count(len(render.FindingsIn(tools)), "finding") + " loaded only by tools", tools, false},
		{plaintext.Count(len(render.FindingsIn(notInUse)), "finding") + " not in use", notInUse, false},
		{early, m.view.EarlyWarnings, len(r.EarlyWarnings) <= openFindings},
		{plaintext.Count(len(render.FindingsIn(old)), "existing finding") + ", not blocking this change", old, false},
		{plaintext.Count(len(r.Ignored), "ignored finding"), m.view.Ignored, false},
	}, func(p part) bool { return len(p.groups) == 0 })
	for i, part := range parts {
		m.part(part, maxSize-reserve*(len(parts)-1-i))
	}
}

func (m *document) openDetails(title string, open bool) {
	attribute := ""
	if open {
		attribute = " open"
	}
	fmt.Fprintf(m, "<details%s><summary><b>%s</b></summary>\n\n", attribute, title)
}

// part writes packages until the report would be longer than limit.
func (m *document) part(p part, limit int) {
	m.openDetails(p.title, p.open)
	for i, g := range p.groups {
		block := m.packageBlock(g)
		if m.Len()+len(block) > limit {
			left := len(render.FindingsIn(p.groups[i:]))
			fmt.Fprintf(m, "**Not shown, to fit a comment: %s in %s.** `--format html` and `--format json` have them all.\n\n",
				plaintext.Count(left, g.Kind.Noun()), plaintext.Count(len(p.groups)-i, "package"))
			break
		}
		m.WriteString(block)
	}
	m.WriteString("</details>\n\n")
}

func (m *document) packageBlock(g render.Group) string {
	var b strings.Builder
	main := g.Main()
	sentences := lists.Map(render.HistoryNotes(main.Finding, render.NamedPeriods), ShortText)
	if !g.Alone {
		sentences = slices.Insert(sentences, 0, originSentence(main))
	}
	if g.Kind != render.Ignored {
		// A command is never cut: half of one could do harm.
		sentences = append(sentences, main.Solution(render.Markup{Text: MessageText, Code: markdown.Code}, main.Lockfile))
	}
	fmt.Fprintf(&b, "#### %s\n\n%s\n\n", shortCode(main.Package.NameAtVersion()), strings.Join(sentences, " "))
	entries, more := lists.FirstFew(g.Entries(), packageFindings)
	for _, e := range entries {
		details := e.Details(m.report.Policy.Since)
		isNewFinding := g.Kind == render.Confirmed && !e.Existing
		if !e.Blocking && (g.Blocks() || isNewFinding && m.view.Verdict.Outcome == "Failed") {
			details = append(details, "not blocking")
		}
		a := &e.Advisory
		fmt.Fprintf(&b, "- %s **%s** %s: %s <sub>%s</sub>", severityMark(a.Severity), markdown.Text(render.AdvisoryRating(*a)),
			render.MarkdownLink(render.Clip(a.ID, maxText), a.URL), ShortText(render.AdvisoryHeadline(*a)), ShortText(strings.Join(details, " · ")))
		for _, note := range e.Notes(main) {
			b.WriteString("<br>" + MessageText(note))
		}
		b.WriteString("\n")
	}
	if more > 0 {
		fmt.Fprintf(&b, "- and %s more\n", plaintext.Number(more))
	}
	return b.String() + "\n"
}

// originSentence says where a package is locked, and what brings it in.
func originSentence(e render.Entry) string {
	origin := "A " + render.DependencyRole(e.Finding) + " in " + shortCode(e.Location())
	if len(e.Paths) > 0 && len(e.Paths[0]) > 2 {
		origin += ", through " + shortCode(render.DependencyChain(e.Paths[0]))
	}
	return origin + "."
}
