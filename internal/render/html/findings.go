package html

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/severity"
)

// fewFindings is the most findings that a list shows without a click.
const fewFindings = 20

// findings writes the filters, and all that follows them.
func (p *htmlPage) findings() {
	if len(p.cards) == 0 {
		return
	}
	confirmed, others := lists.Partition(p.cards, func(c packageCard) bool { return c.Kind == render.Confirmed })
	early, ignored := lists.Partition(others, func(c packageCard) bool { return c.Kind == render.EarlyWarning })
	existing, fresh := lists.Partition(confirmed, func(c packageCard) bool { return c.Findings[0].Tier() == facts.TierPreexisting })
	notInUse, pressing := lists.Partition(fresh, func(c packageCard) bool {
		// A card whose new findings are not in use may still hold an old one that is.
		return c.Findings[0].Tier() == facts.TierNotInUse && c.traits.having("not-in-use") == len(c.Findings)
	})

	p.write(`<section id="findings"><h2>Findings</h2>` + "\n")
	p.filters()
	p.overview(confirmed)
	p.plan(confirmed)
	p.cardList("Packages", pressing)
	p.notInUse(notInUse)
	p.cardList("Already in "+render.ShortRef(p.report.Policy.Since), existing)
	p.cardList("Early warnings, confirmed by no other source", early)
	p.cardList("Ignored", ignored)
	// A search for a package moves cards here.
	p.write(`<div id="through" class="list" hidden><h3>Reached through <span class="names"></span></h3><div class="cards"></div></div>`)
	p.write(`<p id="nothing" class="card muted" hidden>No finding matches these filters.</p></section>` + "\n")
}

func (p *htmlPage) cardList(heading string, cards []packageCard) {
	if len(cards) > 0 {
		p.write(`<div class="list"><h3>%s</h3>`, heading)
		p.packageCards(cards)
		p.write("</div>\n")
	}
}

// notInUse folds the packages that have no other kind of finding.
func (p *htmlPage) notInUse(cards []packageCard) {
	if len(cards) == 0 {
		return
	}
	findings := traitsOfCards(cards)
	p.write(`<details class="list" id="not-in-use"><summary>Not in use: `)
	p.counter(findings, "", "finding")
	p.write(" ")
	p.severityBadges(findings)
	p.blockingTags(findings)
	p.write("</summary>")
	p.packageCards(cards)
	p.write("</details>\n")
}

func (p *htmlPage) packageCards(cards []packageCard) {
	open := len(traitsOfCards(cards)) <= fewFindings
	p.write(`<div class="cards">`)
	for _, c := range cards {
		p.packageCard(c, open)
	}
	p.write("</div>")
}

func (p *htmlPage) packageCard(c packageCard, open bool) {
	main := c.Main()
	p.write("\n"+`<details class="package card flush" id="%s" data-package="%s" data-via="%s" data-lockfile="%s"`,
		c.id, main.Package.NameAtVersion(), strings.Join(main.Via, " "), main.Lockfile)
	p.flag("open", open)
	p.write(`><summary><span class="title"><span class="name">%s</span> `, main.Package.Name)
	p.versions(c)
	if len(p.report.Lockfiles) > 1 {
		p.write(` <span class="muted path">%s</span>`, main.Lockfile)
	}
	p.write("</span>")
	p.badges(c)

	p.write(`</summary><div class="about"><div>`)
	if c.Kind == render.Ignored {
		p.paragraph("muted", "Policy ignores these findings.")
	} else {
		p.paragraph("", main.Remedy())
	}
	p.upgrade(c.Upgrade)
	p.write("</div>")
	p.origin(main.Finding)
	p.write(`</div><ul class="advisories">`)
	for i, e := range c.Entries() {
		p.finding(e, c.traits[i], main.Remedy())
	}
	p.write("</ul></details>")
}

// versions follows a package's name: where it is, and where it goes or why it stays.
func (p *htmlPage) versions(c packageCard) {
	main := c.Main()
	p.write(`<span class="versions">%s`, main.Package.Version)
	hasTarget := c.Kind == render.Confirmed && main.Clears()
	if hasTarget {
		p.write(" → <b>%s</b>", main.UpgradeTo)
	}
	p.write("</span>")
	if c.Kind == render.Confirmed && !hasTarget && !main.Advisory.Malware {
		p.write(` <span class="muted">%s</span>`, c.NoTarget())
	}
	p.tag(c.Upgrade != nil && c.Upgrade.Major, "caution", "major")
	p.tag(main.Package.Scope == "dev", "plain", "dev")
}

// badges says how bad a package's findings are, and whether they block.
func (p *htmlPage) badges(c packageCard) {
	p.write(` <span class="counts">`)
	p.tagIf(c.traits, "malware", "danger", "malware")
	p.tagIf(c.traits, "exploited", "danger", "exploited")
	p.tagIf(c.traits, "in-use", "in-use", "in use")
	p.tag(c.traits.having("not-in-use") == len(c.Findings), "not-in-use", "not in use")
	p.tag(c.traits.having("existing") == len(c.Findings), "plain", "already in "+render.ShortRef(p.report.Policy.Since))
	p.tag(c.Kind == render.EarlyWarning, "plain", "early warning")
	p.tag(c.Kind == render.Ignored, "plain", "ignored")
	p.severityBadges(c.traits)
	p.blockingTags(c.traits)
	p.write("</span>")
}

func (p *htmlPage) severityBadges(findings traitLists) {
	for _, level := range severity.WorstFirst {
		if findings.having(level) > 0 {
			p.write(` <span class="badge %s" data-if="%s">`, level, level)
			p.counter(findings, level, "")
			p.write(" %s</span>", level)
		}
	}
}

func (p *htmlPage) blockingTags(findings traitLists) {
	p.tagIf(findings, "blocking", "blocks", "blocking")
	p.tagUnless(findings, "blocking", "plain", "not blocking")
}

// origin says where the package is locked, and what leads to it.
func (p *htmlPage) origin(f *facts.Finding) {
	const fewNotes = 3
	p.write(`<div class="origin"><p class="muted">A %s in <span class="path">%s</span></p>`, render.DependencyRole(f), f.Location())
	for _, steps := range f.Paths {
		p.write(`<ol class="chain" aria-label="Dependency path">`)
		for _, step := range steps {
			p.write(`<li class="path">%s</li> `, step)
		}
		p.write("</ol>")
	}
	if len(f.Workspaces) > 1 {
		p.write(`<p class="muted prose">Reached by %s</p>`, strings.Join(f.Workspaces, ", "))
	}
	// The timeline names a few periods and refs. Here are all of them.
	writeFolded(&p.htmlWriter, render.HistoryNotes(f, len(f.Periods)+len(f.Refs)), fewNotes, "line", func(notes []string) {
		for _, note := range notes {
			p.write(`<p class="muted prose">%s</p>`, note)
		}
	})
	p.write("</div>")
}

// finding writes one advisory's row. told is the remedy that its card already gives.
func (p *htmlPage) finding(e render.Entry, traits []string, told string) {
	a := e.Advisory
	p.write("\n"+`<li class="finding" data-severity="%s" data-traits="%s" data-ids="%s">`,
		a.Severity, strings.Join(traits, " "), strings.Join(append([]string{a.ID}, a.Aliases...), " "))
	p.write(`<span class="badge %s">%s</span><div><p>`, a.Severity, strings.TrimSuffix(render.AdvisoryRating(a), " severity"))
	p.write("%s", render.AdvisoryHeadline(a))
	p.tag(a.Malware, "danger", "malware")
	p.tag(a.Exploited, "danger", "known to be exploited")
	p.tag(a.NotInOSV, "caution", "not yet in OSV")
	p.tag(e.Existing, "plain", "already in "+render.ShortRef(p.report.Policy.Since))
	p.tag(!e.Blocking && e.Kind == render.Confirmed, "plain", "not blocking")

	p.write(`</p><p class="muted">`)
	p.link(a.ID, a.URL)
	for _, alias := range a.Aliases {
		p.write(" · ")
		p.link(alias, render.AdvisoryPage(alias))
	}
	for _, fact := range sideFacts(e) {
		p.write(" · %s", fact)
	}
	p.write("</p>")
	p.paragraph("muted", e.ObstacleBeyond(told))
	if e.Kind == render.Ignored {
		p.write(`<p class="reason">%s</p>`, render.IgnoreNote(e.Finding))
	}
	p.usage(e.Usage)
	p.write("</div></li>")
}

func sideFacts(e render.Entry) []string {
	side := slices.Concat(e.Advisory.CWEs, render.AdvisorySignals(facts.Advisory{EPSS: e.Advisory.EPSS}))
	if e.Advisory.Published != "" {
		side = append(side, "published "+e.Advisory.Published)
	}
	if fix := render.FixNote(e.Finding); fix != "" {
		side = append(side, fix)
	}
	return side
}

// usage shows whether the flaw applies to the project's code, and the lines that show it.
func (p *htmlPage) usage(u *facts.Usage) {
	const fewLines = 2
	if u == nil {
		return
	}
	p.write(`<div class="usage %s"><p class="prose"><strong>%s.</strong> `, string(u.Status), render.UsageLabel(u))
	p.prose(render.AsSentence(u.Reason))
	p.write("</p>")
	if u.Trigger != "" {
		p.paragraph("", "Trigger: "+render.AsSentence(u.Trigger))
	}
	writeFolded(&p.htmlWriter, u.Evidence, fewLines, "line", listOf(&p.htmlWriter, "evidence", func(e facts.Evidence) {
		p.write(`<code class="path">%s</code> `, e.Location())
		p.prose(e.Detail)
	}))
	if u.Workaround != "" && u.Status != facts.NotInUse {
		p.paragraph("", "Workaround: "+render.AsSentence(u.Workaround))
	}
	p.write("</div>")
}
