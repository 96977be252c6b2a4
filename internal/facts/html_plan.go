package facts

import (
	"strings"
)

// plan has a row for each package: its commands, or why it has none.
func (p *htmlPage) plan(confirmed []packageCard) {
	const few = 8
	// What only the past holds needs no upgrade.
	steps, _ := partition(confirmed, func(c packageCard) bool { return c.upgrade != nil || c.traits.having("gone") == 0 })
	if count(steps, func(c packageCard) bool { return c.upgrade != nil || c.main().Advisory.Malware }) == 0 {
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
	main := c.main()
	p.write("\n"+`<li id="step-%s"><div><a class="name" href="#%s">%s</a> `, c.id, c.id, main.Package.Name)
	p.versions(c)
	p.badges(c)
	if c.cleared() > 0 {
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
	if main.Advisory.Malware || c.cleared() == 0 {
		told = main.remedy()
	}
	p.paragraph("", told)
	p.upgrade(c.upgrade)
	for _, why := range distinct(mapped(c.entries(), func(e entry) string { return e.obstacleBeyond(told) })) {
		p.paragraph("muted", why)
	}
	if worst := &c.findings[0]; worst.usageStatus() == InUse {
		p.write(`<p class="muted prose" data-if="in-use">%s</p>`, worst.usageNote())
	}
	p.write("</div></li>")
}

// obstacleBeyond is the finding's obstacle, unless the remedy already told is its own.
func (e entry) obstacleBeyond(told string) string {
	if e.remedy() == told && !e.clears() {
		return ""
	}
	return e.obstacle()
}

// upgrade shows an upgrade's commands, and what else there is to know of it.
func (p *htmlPage) upgrade(u *Upgrade) {
	if u == nil {
		return
	}
	for _, command := range u.commands() {
		p.command(command)
	}
	p.paragraph("muted", u.Note)
	if len(u.Remaining) > 0 {
		p.paragraph("muted", "Still affected by "+strings.Join(u.Remaining, ", ")+".")
	}
}
