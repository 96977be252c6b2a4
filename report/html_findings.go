package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/severity"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// htmlOpenFindings is the most findings that a list shows without a click.
const htmlOpenFindings = 20

func (p *htmlPage) findings(confirmed []packageGroup) {
	r := p.report
	if len(r.Findings)+len(r.EarlyWarnings)+len(r.Ignored) == 0 {
		return
	}
	p.write(`<section id="findings"><h2>Findings</h2>` + "\n")
	p.filters()
	id := 0
	list := func(heading string, groups []packageGroup, s findingKind, open bool) {
		if len(groups) == 0 {
			return
		}
		p.write(`<div class="list">`)
		if heading != "" {
			p.write("<h3>%s</h3>", heading)
		}
		for _, g := range groups {
			p.packageCard(id, g, s, open)
			id++
		}
		p.write("</div>\n")
	}
	list("", confirmed, kindConfirmed, len(r.Findings) <= htmlOpenFindings)
	list("Early warnings, confirmed by no other source", r.groups(kindEarlyWarning), kindEarlyWarning, len(r.EarlyWarnings) <= htmlOpenFindings)
	list("Ignored", r.groups(kindIgnored), kindIgnored, len(r.Ignored) <= htmlOpenFindings)
	p.write(`<p id="nothing" class="card muted" hidden>No finding matches these filters.</p></section>` + "\n")
}

// filters are hidden until the script shows them; without it the page is still whole.
func (p *htmlPage) filters() {
	r := p.report
	all := slices.Concat(r.Findings, r.EarlyWarnings, r.Ignored)
	p.write(`<form id="filters" class="card" role="search" autocomplete="off" hidden>
<label class="search">Search<input name="search" type="search" placeholder="Package, advisory, CVE or path"></label>
<label>Scope<select name="scope"><option value="">Any</option><option value="prod">Production</option><option value="dev">Development</option></select></label>
<label>Status<select name="status"><option value="">Any</option>`)
	present := map[string]bool{}
	for _, e := range r.entries(kindConfirmed, kindEarlyWarning, kindIgnored) {
		for _, status := range p.statuses(e) {
			present[status] = true
		}
	}
	for _, option := range [][2]string{
		{"blocking", "Blocking"}, {"new", "New"}, {"existing", "Existing"}, {"fixable", "Has a fix"}, {"unfixed", "No fix known"},
		{"malware", "Malware"}, {"exploited", "Known to be exploited"}, {"early", "Early warning"}, {"ignored", "Ignored"},
	} {
		if present[option[0]] {
			p.write(`<option value="%s">%s</option>`, option[0], option[1])
		}
	}
	p.write("</select></label>\n")
	if len(r.Lockfiles) > 1 {
		p.write(`<label>Lockfile<select name="lockfile"><option value="">Any</option>`)
		for _, l := range r.Lockfiles {
			p.write(`<option value="%s">%s</option>`, l.Path, l.Path)
		}
		p.write("</select></label>\n")
	}
	p.write(`<div class="row"><fieldset><legend>Severity</legend>`)
	for _, level := range severity.WorstFirst {
		if slices.ContainsFunc(all, func(f Finding) bool { return f.Advisory.Severity == level }) {
			p.write(`<label class="choice %s"><input type="checkbox" name="severity" value="%s" checked>%s</label>`, level, level, level)
		}
	}
	p.write(`</fieldset><output id="shown" class="muted"></output><button type="reset">Reset</button><button id="expand" type="button">Expand all</button></div></form>` + "\n")
}

// statuses lists the values of the status filter that e matches.
func (p *htmlPage) statuses(e entry) []string {
	var statuses []string
	add := func(applies bool, status string) {
		if applies {
			statuses = append(statuses, status)
		}
	}
	add(e.Blocking, "blocking")
	add(p.report.Policy.Since != "" && !e.Existing && e.kind != kindIgnored, "new")
	add(e.Existing, "existing")
	add(e.FixedIn != "", "fixable")
	add(e.FixedIn == "", "unfixed")
	add(e.Advisory.Malware, "malware")
	add(e.Advisory.Exploited, "exploited")
	add(e.kind == kindEarlyWarning, "early")
	add(e.kind == kindIgnored, "ignored")
	return statuses
}

func (p *htmlPage) packageCard(id int, g packageGroup, s findingKind, open bool) {
	main := g.main()
	p.write("\n"+`<details class="package card flush" id="package-%s" data-scope="%s" data-lockfile="%s"`, strconv.Itoa(id), main.Package.Scope, main.Lockfile)
	if open {
		p.write(" open")
	}
	p.write(`><summary><span class="title"><span class="name">%s</span> `, main.Package.Name)
	p.versions(main)
	p.tag(slices.ContainsFunc(g.findings, func(f Finding) bool { return f.Advisory.Exploited }), "danger", "exploited")
	if len(p.report.Lockfiles) > 1 {
		p.write(` <span class="muted">%s</span>`, main.Lockfile)
	}
	p.write(`</span><span class="counts">`)
	for _, level := range severity.WorstFirst {
		if n := count(g.findings, func(f Finding) bool { return f.Advisory.Severity == level }); n > 0 {
			p.write(`<span class="badge %s">%s %s</span> `, level, plaintext.Number(n), level)
		}
	}
	p.write(`</span></summary><div class="about"><div>`)
	if s != kindIgnored {
		p.write("<p>%s</p>", main.remedy())
	} else {
		p.write(`<p class="muted">Policy ignores these findings.</p>`)
	}
	p.step(g.upgrade)
	p.write(`</div><div class="origin"><p class="muted">A %s in %s</p>`, main.role(), Notice{Path: main.Lockfile, Line: main.Line}.location())
	for _, steps := range main.Paths {
		p.write(`<ol class="chain" aria-label="Dependency path">`)
		for _, step := range steps {
			p.write("<li>%s</li> ", step)
		}
		p.write("</ol>")
	}
	if len(main.Workspaces) > 1 {
		p.write(`<p class="muted">Reached by %s</p>`, strings.Join(main.Workspaces, ", "))
	}
	p.write(`</div></div><ul class="advisories">`)
	for i := range g.findings {
		p.advisory(entry{&g.findings[i], s, g.upgrade})
	}
	p.write("</ul></details>")
}

func (p *htmlPage) advisory(e entry) {
	a := e.Advisory
	p.write("\n"+`<li class="finding" data-severity="%s" data-status="%s"><span class="badge %s">%s</span><div><p>%s`,
		a.Severity, strings.Join(p.statuses(e), " "), a.Severity, strings.TrimSuffix(a.rating(), " severity"), a.headline())
	p.tag(a.Malware, "danger", "malware")
	p.tag(a.Exploited, "danger", "known to be exploited")
	p.tag(a.NotInOSV, "caution", "not yet in OSV")
	p.tag(e.Existing, "plain", "already in "+p.report.Policy.Since)
	p.tag(!e.Blocking && !e.Existing && e.kind == kindConfirmed && p.report.Policy.FailOn != "none", "plain", "not blocking")
	p.write(`</p><p class="muted">`)
	p.link(a.ID, a.URL)
	for _, alias := range a.Aliases {
		p.write(" · ")
		p.link(alias, advisoryPage(alias))
	}
	facts := slices.Concat(a.CWEs, Advisory{EPSS: a.EPSS}.signals())
	if a.Published != "" {
		facts = append(facts, "published "+a.Published)
	}
	if fix := e.fixNote(); fix != "" {
		facts = append(facts, fix)
	}
	for _, fact := range facts {
		p.write(" · %s", fact)
	}
	p.write("</p>")
	if e.kind == kindIgnored {
		p.write(`<p class="reason">%s</p>`, e.ignoreNote())
	}
	p.write("</div></li>")
}

func (p *htmlPage) link(text, address string) {
	if target := linkTarget(address); target != "" {
		p.write(`<a href="%s" rel="noreferrer">%s</a>`, target, text)
	} else {
		p.write("%s", text)
	}
}
