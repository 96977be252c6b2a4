package facts

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"io"
	"strings"
	"time"
)

var (
	//go:embed html.css
	htmlStyle string

	//go:embed html_page.js
	pageScript string
	//go:embed html_search.js
	searchScript string
	//go:embed html_folds.js
	foldsScript string
	//go:embed html_filters.js
	filtersScript string
	//go:embed html_address.js
	addressScript string

	htmlScript = pageScript + searchScript + foldsScript + filtersScript + addressScript
)

// htmlPage writes a report as one page. What is above the filters always tells of
// the whole scan; the findings, their counts and their plan follow the filters.
type htmlPage struct {
	htmlWriter
	report *Report
	// cards has the confirmed packages, then the early warnings, then the ignored.
	cards []packageCard
	// cardOf has the confirmed ones alone.
	cardOf         map[packageKey]packageCard
	policiesDiffer bool
}

func writeHTML(w io.Writer, r *Report, o Options) error {
	// A browser hashes inline code after it has turned CRLF into LF.
	style, script := strings.ReplaceAll(htmlStyle, "\r\n", "\n"), strings.ReplaceAll(htmlScript, "\r\n", "\n")
	p := &htmlPage{report: r, policiesDiffer: len(r.policySentences()) > 1}
	p.makeCards()

	p.head(style, script)
	p.header(o.Now)
	p.write("<main>\n")
	// With nothing found, the table has less to tell than the problems have.
	projectsFirst := r.hasManyProjects() && (len(r.Findings) > 0 || r.Complete)
	if projectsFirst {
		p.projects()
		p.badPackages()
	}
	p.problems()
	p.policyChanges()
	p.review()
	p.timeline(o.Now)
	p.warnings()
	p.findings()
	if !projectsFirst {
		p.projects()
	}
	p.sources()
	p.write("</main>\n<footer>Written by fscan %s", o.toolVersion())
	if !o.Now.IsZero() {
		p.write(" on %s", o.Now.UTC().Format(time.DateOnly))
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
	title := "fscan: " + p.report.outcome()
	if project := p.report.title(); project != "" {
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
	v := newVerdict(r)
	p.write(`<header>
<div class="masthead"><h1>fscan <span class="path">%s</span></h1><button id="theme" type="button" hidden>Theme</button></div>
`, r.title())
	p.write(`<p class="verdict"><strong class="outcome %s">%s</strong> <span>%s</span></p>`,
		strings.ToLower(v.outcome), v.outcome, capitalized(v.summary))
	if len(v.limits) > 0 {
		p.write(`<p class="limits">%s.</p>`, capitalized(strings.Join(v.limits, "; ")))
	}
	if len(v.details) > 0 {
		p.write(`<p class="details">%s</p>`, capitalized(strings.Join(v.details, " · ")))
	}
	if p.policiesDiffer {
		p.write(`<p class="muted">The projects differ in what fails the scan. Their table gives each one's policy.</p>`)
	} else {
		p.write(`<p class="muted">%s</p>`, r.policySentences()[0])
	}
	p.write(`<p class="muted">%s</p><p id="printed-filter" class="notice policy" hidden></p></header>`+"\n", r.dataAge(now))
}

func capitalized(ascii string) string { return strings.ToUpper(ascii[:1]) + ascii[1:] }
