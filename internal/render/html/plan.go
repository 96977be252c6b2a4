package html

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
)

// plan has a row for each package: its commands, or why it has none.
func (p *htmlPage) plan(confirmed []packageCard) {
	const few = 8
	// What only the past holds needs no upgrade.
	steps, _ := lists.Partition(confirmed, func(c packageCard) bool { return c.Upgrade != nil || c.traits.having("gone") == 0 })
	if lists.Count(steps, func(c packageCard) bool { return c.Upgrade != nil || c.Main().Advisory.Malware }) == 0 {
		return
	}
	p.write(`<section id="plan"><h3>Upgrade plan `)
	p.write(`<span class="muted">Most urgent first. Run each command in its lockfile's folder.</span></h3><div class="card flush">`)
	writeFolded(&p.htmlWriter, steps, few, "step", func(cards []packageCard) {
		p.write(`<ol class="rows plan">`)
		for _, c := range cards {
			p.planRow(c)
		}
		p.write("</ol>")
	})
	p.write("</div></section>\n")
}

func (p *htmlPage) planRow(c packageCard) {
	main := c.Main()
	p.write("\n"+`<li id="step-%s"><div><a class="name" href="#%s">%s</a> `, c.id, c.id, main.Package.Name)
	p.versions(c)
	p.badges(c)
	if c.Cleared() > 0 {
		p.write(`<p class="muted">Clears `)
		p.counter(c.traits, "cleared", "")
		p.write(" of ")
		p.counter(c.traits, "", "finding")
		p.write("</p>")
	}
	if len(p.report.Lockfiles) > 1 {
		p.write(`<p class="muted path">%s</p>`, main.Lockfile)
	}
	p.write("</div><div>")
	told := ""
	if main.Advisory.Malware || c.Cleared() == 0 {
		told = main.Remedy()
	}
	p.paragraph("", told)
	p.upgrade(c.Upgrade)
	for _, why := range lists.Distinct(lists.Map(c.Entries(), func(e render.Entry) string { return e.ObstacleBeyond(told) })) {
		p.paragraph("muted", why)
	}
	if worst := &c.Findings[0]; worst.UsageStatus() == facts.InUse {
		p.write(`<p class="muted prose" data-if="in-use">%s</p>`, render.UsageNote(worst))
	}
	p.write("</div></li>")
}

// upgrade shows an upgrade's commands, and what else there is to know of it.
func (p *htmlPage) upgrade(u *facts.Upgrade) {
	if u == nil {
		return
	}
	for _, command := range u.CommandLines() {
		p.command(command)
	}
	p.paragraph("muted", u.Note)
	if len(u.Remaining) > 0 {
		p.paragraph("muted", "Still affected by "+strings.Join(u.Remaining, ", ")+".")
	}
}
