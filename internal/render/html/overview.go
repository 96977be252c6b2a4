package html

import (
	"slices"

	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/severity"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// overview counts the confirmed findings that the filters let through.
func (p *htmlPage) overview(confirmed []packageCard) {
	if len(confirmed) == 0 {
		return
	}
	findings := traitsOfCards(confirmed)
	p.write(`<div class="overview">`)
	p.chart(findings)
	p.tiles(confirmed)
	if p.hasUsage() {
		p.usageCounts(findings)
	}
	p.paragraph("whole-scan", render.MostFindingsVia(p.report))
	p.write("</div>\n")
}

func (p *htmlPage) chart(findings traitLists) {
	longest := max(slices.Max(lists.Map(severity.WorstFirst[:], findings.having)), 1)
	bar := func(class, traits string) {
		width := percentage(100 * float64(findings.having(traits)) / float64(longest))
		p.write(`<rect class="%s" data-bar="%s" width="%s"/>`, class, traits, width)
	}
	p.write(`<div class="card"><h3>By severity</h3><dl class="chart">`)
	for _, level := range severity.WorstFirst {
		if level == "unknown" && findings.having(level) == 0 {
			continue
		}
		traits := "confirmed " + level
		p.write("\n"+`<div class="%s"><dt>%s</dt><dd><svg aria-hidden="true">`, level, level)
		bar("development", traits)
		bar("others", traits+" not-dev")
		p.write("</svg><b>")
		p.counter(findings, traits, "")
		p.write("</b></dd></div>")
	}
	p.write("</dl>")
	if findings.having("dev") > 0 {
		p.write(`<p class="muted" data-if="confirmed dev">The fainter parts are for development only: `)
		p.counter(findings, "confirmed dev", "finding")
		p.write(".</p>")
	}
	p.write("</div>\n")
}

func (p *htmlPage) tiles(confirmed []packageCard) {
	all := traitsOfCards(p.cards)
	p.write(`<div class="tiles">`)
	p.tile(all, "blocking", "blocking", "")
	p.attackTile(all)
	if p.report.Selection.History {
		p.tile(all, "confirmed still-there", "still in a branch or tag", "")
		p.tile(all, "confirmed gone", "only in the past", "")
	} else {
		upgrades := lists.Count(confirmed, func(c packageCard) bool { return c.Cleared() > 0 })
		p.write(`<div class="card"><b>`)
		p.counter(all, "cleared", "")
		p.write(`</b> <span>cleared by <span data-packages="cleared" data-noun="upgrade">%s</span></span></div>`,
			plaintext.Count(upgrades, "upgrade"))
		p.tile(all, "left", "that no command clears", "")
	}
	p.write("</div>\n")
}

func (p *htmlPage) tile(findings traitLists, traits, label, caveat string) {
	p.write(`<div class="card"><b>`)
	p.counter(findings, traits, "")
	p.write("</b> <span>%s <small>%s</small></span></div>", label, caveat)
}

// attackTile claims a zero only where the scan had the data to find more.
func (p *htmlPage) attackTile(findings traitLists) {
	switch malware, exploited := p.report.KnowsMalware(), p.report.KnowsExploited(); {
	case len(p.report.Selection.Only) > 0 && findings.having("confirmed attack") == 0:
		p.write(`<div class="card"><b>?</b> <span>The scan did not look for all malware and exploited flaws.</span></div>`)
	case malware && exploited:
		p.tile(findings, "confirmed attack", "malware or exploited", "")
	case malware:
		p.tile(findings, "confirmed malware", "malware", "Exploitation is unknown: kev was never synced.")
	case findings.having("confirmed malware") > 0:
		p.tile(findings, "confirmed malware", "malware", "More may be missing: osv was never synced.")
	case exploited:
		p.tile(findings, "confirmed exploited", "exploited", "Malware is unknown: osv was never synced.")
	default:
		p.write(`<div class="card"><b>?</b> <span>Malware and exploitation are unknown without osv and kev.</span></div>`)
	}
}

func (p *htmlPage) hasUsage() bool { return render.UsageCounts(p.report.Findings) != "" }

func (p *htmlPage) usageCounts(findings traitLists) {
	p.write(`<div class="card usage-counts"><h3>In this code</h3>`)
	for _, status := range []filterOption{{"in-use", "in use"}, {"use-unknown", "of unknown use"}, {"not-in-use", "not in use"}} {
		p.write(`<p class="%s"><b>`, status.trait)
		p.counter(findings, "confirmed "+status.trait, "")
		p.write("</b> %s</p>", status.label)
	}
	p.write("</div>")
}
