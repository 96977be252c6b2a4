package facts

import (
	"slices"
	"strings"
)

// review shows what a change does to the lockfiles. However large the change, what
// is not folded fits one screen.
func (p *htmlPage) review() {
	const fewFlagged, fewRows, smallChange = 3, 9, 10
	v := newReview(p.report)
	if v.isEmpty() {
		return
	}
	w := &p.htmlWriter
	p.write(`<section id="review"><h2>Changes since %s <span class="muted">%s</span></h2>`, shortRef(p.report.Policy.Since), v.summary())
	if len(v.changes) > 0 {
		p.write(`<div class="card flush">`)
		writeFolded(w, v.flagged, fewFlagged, "flagged change", listOf(w, "rows flagged caution", p.flaggedChange))
		// A flagged change takes two lines.
		fewCauses := fewRows - 2*min(len(v.flagged), fewFlagged)
		writeFolded(w, v.groups, fewCauses, "cause", func(groups []changeGroup) {
			for _, g := range groups {
				p.changeGroup(g, len(v.changes) <= smallChange)
			}
		})
		p.write("</div>")
	}
	p.clearedFindings()
	p.write("</section>\n")
}

func (p *htmlPage) flaggedChange(c Change) {
	p.write(`<span class="name">%s</span> <span class="versions">%s</span> %s %s`, c.Name, c.versions(), c.verb(), c.origin())
	p.changeTags(c)
	p.write(`<p class="muted"><b>%s</b> <span class="path">%s</span></p>`, strings.Join(c.flagNotes(), " "), location(c.Lockfile, c.Line))
}

// changeGroup is a line for the cause, which opens to what it brought along.
func (p *htmlPage) changeGroup(g changeGroup, open bool) {
	if len(g.changes) == 0 {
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
	listOf(&p.htmlWriter, "rows changes", func(c Change) {
		p.write(`<span class="kind muted">%s</span> <span class="name">%s</span> `, c.verb(), c.Name)
		p.write(`<span class="versions">%s</span>`, c.versions())
		p.changeTags(c)
	})(g.changes)
	p.write("</details>")
}

func (p *htmlPage) cause(g changeGroup) {
	name, what := g.title()
	if name != "" {
		p.write(`<span class="name">%s</span> `, name)
	}
	p.write("%s", what)
	if g.direct != nil {
		p.changeTags(*g.direct)
	}
	p.write(` <span class="muted">%s</span>`, g.effect())
	p.tag(slices.ContainsFunc(g.changes, isFlagged), "caution", "brings flags")
	p.tag(slices.ContainsFunc(g.changes, p.bringsFinding), "danger", "brings findings")
	if len(p.report.Lockfiles) > 1 {
		p.write(` <span class="muted path">%s</span>`, g.lockfile)
	}
}

func (p *htmlPage) changeTags(c Change) {
	for _, flag := range c.Flags {
		p.tag(true, "caution", string(flag))
	}
	p.tag(c.Blocking, "danger", "blocking")
	if found := p.newFindings(c); len(found) > 0 {
		p.tag(true, worstOf(found), "new finding: "+worstOf(found))
	}
	p.tag(c.Scope == "dev", "plain", "dev")
}

// newFindings lists the findings on the changed package that the ref did not have.
func (p *htmlPage) newFindings(c Change) []Finding {
	var found []Finding
	for _, version := range c.To {
		_, fresh := partition(p.cardOf[packageKey{c.Lockfile, c.Name, version}].findings, func(f Finding) bool { return f.Existing })
		found = append(found, fresh...)
	}
	return found
}

func (p *htmlPage) bringsFinding(c Change) bool { return len(p.newFindings(c)) > 0 }

func (p *htmlPage) clearedFindings() {
	const few = 3
	r := p.report
	if len(r.Cleared) == 0 {
		return
	}
	p.startFold("cleared card flush", len(r.Cleared) <= few && len(r.Changes) <= few)
	p.write("<summary>%s</summary>", r.clearedSentence())
	listOf(&p.htmlWriter, "rows", func(f *Finding) {
		p.worstBadge(worstOf([]Finding{*f}))
		p.write(`<span class="name">%s</span> <span class="versions">%s</span> `, f.Package.Name, f.Package.Version)
		p.write(`%s <span class="muted">`, f.Advisory.headline())
		p.link(f.Advisory.ID, f.Advisory.URL)
		if len(r.Lockfiles) > 1 {
			p.write(` · <span class="path">%s</span>`, f.Lockfile)
		}
		p.write("</span>")
	})(sortedBy(r.Cleared, compareUrgency))
	p.write("</details>")
}
