package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/severity"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

var (
	//go:embed html.css
	htmlStyle string
	//go:embed html.js
	htmlScript string
)

// htmlPlanRows is how many upgrades show before the rest are folded.
const htmlPlanRows = 8

type htmlPage struct {
	out    strings.Builder
	report *Report
}

// write appends markup, with each %s replaced by the next text, escaped. All
// untrusted text goes through here; markup is always a constant.
func (p *htmlPage) write(markup constant, texts ...string) {
	rest := string(markup)
	for _, text := range texts {
		before, after, _ := strings.Cut(rest, "%s")
		p.out.WriteString(before)
		p.out.WriteString(html.EscapeString(plaintext.Line(text)))
		rest = after
	}
	p.out.WriteString(rest)
}

// constant takes a string literal, but no string variable, without a conversion.
type constant string

func writeHTML(w io.Writer, r *Report, o Options) error {
	// A browser hashes inline code after it has turned CRLF into LF.
	style, script := strings.ReplaceAll(htmlStyle, "\r\n", "\n"), strings.ReplaceAll(htmlScript, "\r\n", "\n")
	p := &htmlPage{report: r}
	fmt.Fprintf(&p.out, `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>fscan: %s</title>
<style>%s</style>
</head>
<body>
`, cspHash(style), cspHash(script), r.outcome(), style)

	groups := r.groups(kindConfirmed)
	p.header(o.Now)
	p.write("<main>\n")
	p.notices()
	p.overview(groups)
	p.plan(groups)
	p.findings(groups)
	p.coverage()
	p.write("</main>\n<footer>Written by fscan %s", o.toolVersion())
	if !o.Now.IsZero() {
		p.write(" on %s", o.Now.UTC().Format(time.DateOnly))
	}
	fmt.Fprintf(&p.out, ".</footer>\n<script type=\"module\">%s</script>\n</body>\n</html>\n", script)
	_, err := io.WriteString(w, p.out.String())
	return err
}

func cspHash(code string) string {
	sum := sha256.Sum256([]byte(code))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func (p *htmlPage) header(now time.Time) {
	r := p.report
	v, asides := newVerdict(r), ""
	if len(v.details) > 0 {
		asides = capitalized(strings.Join(v.details, " · ")) + ". "
	}
	p.write(`<header>
<div class="masthead"><h1>fscan <span>dependency report</span></h1><button id="theme" type="button" hidden>Theme</button></div>
<p class="verdict"><strong class="outcome %s">%s</strong> <span>%s</span></p>
<p class="muted">%sFails on %s. %s</p>
</header>
`, strings.ToLower(v.outcome), v.outcome, capitalized(v.summary), asides, r.Policy.describe(), r.dataAge(now))
}

func capitalized(ascii string) string { return strings.ToUpper(ascii[:1]) + ascii[1:] }

func (p *htmlPage) notices() {
	r := p.report
	list := func(kind, heading string, notices []Notice) {
		if len(notices) == 0 {
			return
		}
		p.write(`<section class="notice %s"><h2>%s</h2><ul tabindex="0">`, kind, heading)
		for _, n := range notices {
			p.write("\n<li>")
			if n.Path != "" {
				p.write("<code>%s</code> ", n.location())
			}
			p.write("%s</li>", n.Message)
		}
		p.write("</ul></section>\n")
	}
	list("problem", "The scan is incomplete, so findings may be missing", r.Problems)
	list("warning", plaintext.Count(len(r.Warnings), "warning"), r.Warnings)
	changes := make([]Notice, len(r.Policy.Changes))
	for i, change := range r.Policy.Changes {
		changes[i].Message = change
	}
	list("policy", "This change alters the policy. The scan used the policy of "+r.Policy.Since, changes)
}

func (p *htmlPage) overview(groups []packageGroup) {
	r := p.report
	if len(r.Findings) == 0 {
		return
	}
	p.write(`<div class="overview"><section class="card"><h2>Findings by severity</h2><dl class="chart">`)
	var all, development [len(severity.WorstFirst)]int
	for i, level := range severity.WorstFirst {
		all[i] = count(r.Findings, func(f Finding) bool { return f.Advisory.Severity == level })
		development[i] = count(r.Findings, func(f Finding) bool { return f.Advisory.Severity == level && f.Package.Scope == "dev" })
	}
	width := func(n int) string { return fmt.Sprintf("%.2f%%", 100*float64(n)/float64(max(slices.Max(all[:]), 1))) }
	for i, level := range severity.WorstFirst {
		if level == "unknown" && all[i] == 0 {
			continue
		}
		p.write("\n"+`<div class="%s"><dt>%s</dt><dd><svg role="img" aria-label="%s for development only"><rect class="development" width="%s"/><rect width="%s"/></svg><b>%s</b></dd></div>`,
			level, level, plaintext.Number(development[i]), width(all[i]), width(all[i]-development[i]), plaintext.Number(all[i]))
	}
	p.write("</dl>")
	if slices.Max(development[:]) > 0 {
		p.write(`<p class="muted">The fainter part of a bar is for development only.</p>`)
	}
	p.write("</section>\n<dl class=\"tiles\">")

	cleared, upgrades := 0, 0
	for _, g := range groups {
		if g.upgrade != nil {
			cleared += g.cleared()
			upgrades++
		}
	}
	tile := func(n int, label string) {
		p.write(`<div class="card"><dt>%s</dt><dd>%s</dd></div>`, label, plaintext.Number(n))
	}
	tile(r.Blocking(), "blocking")
	tile(count(r.Findings, func(f Finding) bool { return f.Advisory.Malware || f.Advisory.Exploited }), "malware or exploited")
	tile(cleared, "cleared by "+plaintext.Count(upgrades, "upgrade"))
	tile(len(r.Findings)-cleared, "with no upgrade")
	p.write("</dl></div>\n")
}

// plan lists each upgrade, and each malicious package to remove.
func (p *htmlPage) plan(groups []packageGroup) {
	var planned []int
	for i, g := range groups {
		if g.upgrade != nil || g.main().Advisory.Malware {
			planned = append(planned, i)
		}
	}
	if len(planned) == 0 {
		return
	}
	p.write(`<section id="plan"><h2>Upgrade plan <span class="muted">Most urgent first. Run each command in its lockfile's folder.</span></h2>
<div class="card flush"><ol class="plan">`)
	for row, i := range planned {
		if row == htmlPlanRows {
			p.write(`</ol><details><summary>%s</summary><ol class="plan" start="%s">`, plaintext.Count(len(planned)-row, "more step"), strconv.Itoa(row+1))
		}
		p.planRow(i, groups[i])
	}
	p.write("</ol>")
	if len(planned) > htmlPlanRows {
		p.write("</details>")
	}
	p.write("</div></section>\n")
}

func (p *htmlPage) planRow(id int, g packageGroup) {
	main := g.main()
	p.write("\n"+`<li><div><a class="name" href="#package-%s">%s</a> `, strconv.Itoa(id), main.Package.Name)
	p.versions(main)
	effect := plaintext.Count(len(g.findings), "finding")
	if g.upgrade != nil {
		effect = "Clears " + plaintext.Number(g.cleared()) + " of " + effect
	}
	if len(p.report.Lockfiles) > 1 {
		effect += " in " + main.Lockfile
	}
	p.write(`<p class="muted">%s</p></div><div>`, effect)
	if main.Advisory.Malware {
		p.write("<p>%s</p>", main.remedy())
	}
	p.step(g.upgrade)
	p.write("</div></li>")
}

// versions follows a package's name: where it is, where it goes, and what it is.
func (p *htmlPage) versions(main entry) {
	p.write(`<span class="versions">%s`, main.Package.Version)
	if main.kind == kindConfirmed && main.clears() {
		p.write(" → <b>%s</b>", main.UpgradeTo)
	}
	p.write("</span>")
	p.tag(main.Advisory.Malware, "danger", "malware")
	p.tag(main.upgrade != nil && main.upgrade.Major, "caution", "major")
	p.tag(main.Package.Scope == "dev", "plain", "dev")
}

func (p *htmlPage) tag(applies bool, kind, text string) {
	if applies {
		p.write(` <span class="tag %s">%s</span>`, kind, text)
	}
}

// step shows an upgrade's command, and what else there is to know of it.
func (p *htmlPage) step(u *Upgrade) {
	if u == nil {
		return
	}
	if u.Command != "" {
		p.write(`<div class="command"><code>%s</code></div>`, u.Command)
	}
	if u.Note != "" {
		p.write(`<p class="muted">%s</p>`, u.Note)
	}
	if len(u.Remaining) > 0 {
		p.write(`<p class="muted">Still affected by %s.</p>`, strings.Join(u.Remaining, ", "))
	}
}

// coverage says what was scanned, and against what.
func (p *htmlPage) coverage() {
	r := p.report
	p.write(`<div class="coverage"><section><h2>Lockfiles</h2><div class="card flush"><table>
<thead><tr><th>Path</th><th>Format</th><th class="number">Packages</th><th class="number">Not checked</th></tr></thead><tbody>`)
	for _, l := range r.Lockfiles {
		p.write("\n"+`<tr><td class="path">%s</td><td>%s</td><td class="number">%s</td><td class="number">%s</td></tr>`,
			l.Path, l.Format, plaintext.Number(l.Packages), plaintext.Number(l.NotChecked))
	}
	p.write(`</tbody></table></div><p class="muted">Packages from git, a tarball or a folder are not checked: advisories cannot describe them.</p></section>
<section><h2>Advisory data</h2><div class="card flush"><table>
<thead><tr><th>Source</th><th class="number">Advisories</th><th>Updated (UTC)</th></tr></thead><tbody>`)
	for _, s := range r.Database.Sources {
		updated := "never"
		if !s.UpdatedAt.IsZero() {
			updated = s.UpdatedAt.UTC().Format("2006-01-02 15:04")
		}
		p.write("\n"+`<tr><td>%s</td><td class="number">%s</td><td class="path">%s`, s.Name, plaintext.Number(s.Advisories), updated)
		p.tag(s.Stale, "caution", "stale")
		if s.Error != "" {
			p.write(`<p class="muted">Last refresh failed: %s</p>`, s.Error)
		}
		p.write("</td></tr>")
	}
	p.write(`</tbody></table></div></section></div>` + "\n")
}
