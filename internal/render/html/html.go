// Package html lays out a report as one page that needs no other file.
package html

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/render"
)

var (
	//go:embed assets/page.css
	htmlStyle string

	//go:embed assets/page.js
	pageScript string
	//go:embed assets/search.js
	searchScript string
	//go:embed assets/folds.js
	foldsScript string
	//go:embed assets/filters.js
	filtersScript string
	//go:embed assets/address.js
	addressScript string

	htmlScript = pageScript + searchScript + foldsScript + filtersScript + addressScript
)

// htmlPage writes a report as one page. What is above the filters always tells of
// the whole scan; the findings, their counts and their plan follow the filters.
type htmlPage struct {
	htmlWriter
	view   *render.View
	report *facts.Report
	// cards has the confirmed packages, then the early warnings, then the ignored.
	cards []packageCard
	// cardOf has the confirmed ones alone.
	cardOf         map[facts.PackageKey]packageCard
	policiesDiffer bool
}

func Write(w io.Writer, v *render.View, version string) error {
	r := v.Report
	// A browser hashes inline code after it has turned CRLF into LF.
	style, script := strings.ReplaceAll(htmlStyle, "\r\n", "\n"), strings.ReplaceAll(htmlScript, "\r\n", "\n")
	p := &htmlPage{view: v, report: r, policiesDiffer: len(render.PolicySentences(r)) > 1}
	p.makeCards()

	p.head(style, script)
	p.header(v.Now)
	p.write("<main>\n")
	// With nothing found, the table has less to tell than the problems have.
	projectsFirst := v.ManyProjects && (len(r.Findings) > 0 || r.Complete)
	if projectsFirst {
		p.projects()
		p.badPackages()
	}
	p.problems()
	p.policyChanges()
	p.review()
	p.timeline(v.Now)
	p.warnings()
	p.findings()
	if !projectsFirst {
		p.projects()
	}
	p.sources()
	p.write("</main>\n<footer>Written by fscan %s", version)
	if !v.Now.IsZero() {
		p.write(" on %s", v.Now.UTC().Format(time.DateOnly))
	}
	fmt.Fprintf(&p.out, ".</footer>\n<script type=\"module\">%s</script>\n</body>\n</html>\n", script)
	_, err := io.WriteString(w, p.out.String())
	return err
}

func (p *htmlPage) head(style, script string) {
	policy := "default-src 'none'; style-src " + cspHash(style) + "; script-src " + cspHash(script) + "; base-uri 'none'; form-action 'none'"
	fmt.Fprintf(&p.out, `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="%s">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<style>%s</style>
`, policy, style)
	title := "fscan: " + render.OutcomeOf(p.report)
	if project := p.view.Title; project != "" {
		title = project + " · " + title
	}
	p.write("<title>%s</title>\n</head>\n<body>\n", title)
}

func cspHash(code string) string {
	sum := sha256.Sum256([]byte(code))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func (p *htmlPage) header(now time.Time) {
	r := p.report
	v := render.NewVerdict(r)
	p.write(`<header>
<div class="masthead"><h1>fscan <span class="path">%s</span></h1><button id="theme" type="button" hidden>Theme</button></div>
`, p.view.Title)
	p.write(`<p class="verdict"><strong class="outcome %s">%s</strong> <span>%s</span></p>`,
		strings.ToLower(v.Outcome), v.Outcome, capitalized(v.Summary))
	if len(v.Limits) > 0 {
		p.write(`<p class="limits">%s.</p>`, capitalized(strings.Join(v.Limits, "; ")))
	}
	if len(v.Details) > 0 {
		p.write(`<p class="details">%s</p>`, capitalized(strings.Join(v.Details, " · ")))
	}
	if p.policiesDiffer {
		p.write(`<p class="muted">The projects differ in what fails the scan. Their table gives each one's policy.</p>`)
	} else {
		p.write(`<p class="muted">%s</p>`, render.PolicySentences(r)[0])
	}
	p.write(`<p class="muted">%s</p><p id="printed-filter" class="notice policy" hidden></p></header>`+"\n", render.DataAge(r, now))
}

func capitalized(ascii string) string { return strings.ToUpper(ascii[:1]) + ascii[1:] }
