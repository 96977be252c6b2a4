package html

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

func (p *htmlPage) problems() {
	p.noticeBox("problem", "The scan is incomplete, so findings may be missing", "problem", render.UnfoldedNotices(p.report.Problems))
}

func (p *htmlPage) policyChanges() {
	policy := p.report.Policy
	changes := lists.Map(policy.Changes, func(change string) facts.Notice { return facts.Notice{Message: change} })
	heading := "This change alters the policy. The scan used the policy of " + render.ShortRef(policy.Since)
	p.noticeBox("policy", heading, "change", render.UnfoldedNotices(changes))
}

func (p *htmlPage) warnings() {
	p.noticeBox("warning", plaintext.Count(len(p.report.Warnings), "warning"), "line", render.FoldNotices(p.report.Warnings))
}

// noticeBox lists a few groups, and folds the rest under noun.
func (p *htmlPage) noticeBox(tone, heading, noun string, groups []render.NoticeGroup) {
	const few = 5
	if len(groups) == 0 {
		return
	}
	p.write(`<section class="notice %s"><h2>%s</h2>`, tone, heading)
	writeFolded(&p.htmlWriter, groups, few, noun, listOf(&p.htmlWriter, "notices", p.noticeGroup))
	p.write("</section>\n")
}

func (p *htmlPage) noticeGroup(g render.NoticeGroup) {
	p.notice(g.Summary())
	if len(g.Excludes) > 0 {
		p.paragraph("", render.ExcludeAdvice)
		p.command(strings.Join(g.ExcludeSetting(), " "))
	}
	if len(g.Notices) > 1 {
		p.startFold("more", false)
		p.write("<summary>All %s</summary>", plaintext.Number(len(g.Notices)))
		listOf(&p.htmlWriter, "notices", p.notice)(g.Notices)
		p.write("</details>")
	}
}

func (p *htmlPage) notice(n facts.Notice) {
	if n.Path != "" {
		p.write(`<code class="path">%s</code> `, n.Location())
	}
	p.write(`<span class="prose">`)
	p.prose(n.Message)
	p.write("</span>")
}
