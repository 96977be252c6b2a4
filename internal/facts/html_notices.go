package facts

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

func (p *htmlPage) problems() {
	p.noticeBox("problem", "The scan is incomplete, so findings may be missing", "problem", unfoldedNotices(p.report.Problems))
}

func (p *htmlPage) policyChanges() {
	policy := p.report.Policy
	changes := mapped(policy.Changes, func(change string) Notice { return Notice{Message: change} })
	heading := "This change alters the policy. The scan used the policy of " + shortRef(policy.Since)
	p.noticeBox("policy", heading, "change", unfoldedNotices(changes))
}

func (p *htmlPage) warnings() {
	p.noticeBox("warning", plaintext.Count(len(p.report.Warnings), "warning"), "line", foldNotices(p.report.Warnings))
}

// noticeBox lists a few groups, and folds the rest under noun.
func (p *htmlPage) noticeBox(tone, heading, noun string, groups []noticeGroup) {
	const few = 5
	if len(groups) == 0 {
		return
	}
	p.write(`<section class="notice %s"><h2>%s</h2>`, tone, heading)
	writeFolded(&p.htmlWriter, groups, few, noun, listOf(&p.htmlWriter, "notices", p.noticeGroup))
	p.write("</section>\n")
}

func (p *htmlPage) noticeGroup(g noticeGroup) {
	p.notice(g.summary())
	if len(g.excludes) > 0 {
		p.paragraph("", excludeAdvice)
		p.command(strings.Join(g.excludeSetting(), " "))
	}
	if len(g.notices) > 1 {
		p.startFold("more", false)
		p.write("<summary>All %s</summary>", plaintext.Number(len(g.notices)))
		listOf(&p.htmlWriter, "notices", p.notice)(g.notices)
		p.write("</details>")
	}
}

func (p *htmlPage) notice(n Notice) {
	if n.Path != "" {
		p.write(`<code class="path">%s</code> `, n.location())
	}
	p.write(`<span class="prose">`)
	p.prose(n.Message)
	p.write("</span>")
}
