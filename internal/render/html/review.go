package html

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
)

// review shows what a change does to the lockfiles. However large the change, what
// is not folded fits one screen.
func (p *htmlPage) review() {
	const fewFlagged, fewRows, smallChange = 3, 9, 10
	v := render.NewReview(p.report)
	if v.IsEmpty() {
		return
	}
	w := &p.htmlWriter
	p.write(`<section id="review"><h2>Changes since %s <span class="muted">%s</span></h2>`, render.ShortRef(p.report.Policy.Since), v.Summary())
	if len(v.Changes) > 0 {
		p.write(`<div class="card flush">`)
		writeFolded(w, v.Flagged, fewFlagged, "flagged change", listOf(w, "rows flagged caution", p.flaggedChange))
		// A flagged change takes two lines.
		fewCauses := fewRows - 2*min(len(v.Flagged), fewFlagged)
		writeFolded(w, v.Groups, fewCauses, "cause", func(groups []render.ChangeGroup) {
			for _, g := range groups {
				p.changeGroup(g, len(v.Changes) <= smallChange)
			}
		})
		p.write("</div>")
	}
	p.clearedFindings()
	p.write("</section>\n")
}

func (p *htmlPage) flaggedChange(c facts.Change) {
	p.write(`<span class="name">%s</span> <span class="versions">%s</span> %s %s`, c.Name, render.ChangeVersions(c), render.ChangeVerb(c), render.ChangeOrigin(c))
	p.changeTags(c)
	p.write(`<p class="muted"><b>%s</b> <span class="path">%s</span></p>`, strings.Join(render.FlagNotes(c), " "), facts.Location(c.Lockfile, c.Line))
}

// changeGroup is a line for the cause, which opens to what it brought along.
func (p *htmlPage) changeGroup(g render.ChangeGroup, open bool) {
	if len(g.Changes) == 0 {
		p.write("\n" + `<p class="cause alone">`)
		p.cause(g)
		p.write("</p>")
		return
	}
	p.write("\n")
	p.startFold("cause", open)
	p.write("<summary>")
	p.cause(g)
	p.write("</summary>")
	listOf(&p.htmlWriter, "rows changes", func(c facts.Change) {
		p.write(`<span class="kind muted">%s</span> <span class="name">%s</span> `, render.ChangeVerb(c), c.Name)
		p.write(`<span class="versions">%s</span>`, render.ChangeVersions(c))
		p.changeTags(c)
	})(g.Changes)
	p.write("</details>")
}

func (p *htmlPage) cause(g render.ChangeGroup) {
	name, what := g.Title()
	if name != "" {
		p.write(`<span class="name">%s</span> `, name)
	}
	p.write("%s", what)
	if g.Direct != nil {
		p.changeTags(*g.Direct)
	}
	p.write(` <span class="muted">%s</span>`, g.Effect())
	p.tag(slices.ContainsFunc(g.Changes, facts.IsFlagged), "caution", "brings flags")
	p.tag(slices.ContainsFunc(g.Changes, p.bringsFinding), "danger", "brings findings")
	if len(p.report.Lockfiles) > 1 {
		p.write(` <span class="muted path">%s</span>`, g.Lockfile)
	}
}

func (p *htmlPage) changeTags(c facts.Change) {
	for _, flag := range c.Flags {
		p.tag(true, "caution", string(flag))
	}
	p.tag(c.Blocking, "danger", "blocking")
	if found := p.newFindings(c); len(found) > 0 {
		p.tag(true, render.WorstOf(found), "new finding: "+render.WorstOf(found))
	}
	p.tag(c.Scope == "dev", "plain", "dev")
}

// newFindings lists the findings on the changed package that the ref did not have.
func (p *htmlPage) newFindings(c facts.Change) []facts.Finding {
	var found []facts.Finding
	for _, version := range c.To {
		_, fresh := lists.Partition(p.cardOf[facts.PackageKey{c.Lockfile, c.Name, version}].Findings, func(f facts.Finding) bool { return f.Existing })
		found = append(found, fresh...)
	}
	return found
}

func (p *htmlPage) bringsFinding(c facts.Change) bool { return len(p.newFindings(c)) > 0 }

func (p *htmlPage) clearedFindings() {
	const few = 3
	r := p.report
	if len(r.Cleared) == 0 {
		return
	}
	p.startFold("cleared card flush", len(r.Cleared) <= few && len(r.Changes) <= few)
	p.write("<summary>%s</summary>", render.ClearedSentence(r))
	listOf(&p.htmlWriter, "rows", func(f *facts.Finding) {
		p.worstBadge(render.WorstOf([]facts.Finding{*f}))
		p.write(`<span class="name">%s</span> <span class="versions">%s</span> `, f.Package.Name, f.Package.Version)
		p.write(`%s <span class="muted">`, render.AdvisoryHeadline(f.Advisory))
		p.link(f.Advisory.ID, f.Advisory.URL)
		if len(r.Lockfiles) > 1 {
			p.write(` · <span class="path">%s</span>`, f.Lockfile)
		}
		p.write("</span>")
	})(facts.SortedBy(r.Cleared, facts.CompareUrgency))
	p.write("</details>")
}
