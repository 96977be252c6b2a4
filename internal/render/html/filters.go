package html

import (
	"index/suffixarray"
	"slices"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/severity"
)

// filterOption is one choice of a filter: the findings with that trait.
type filterOption struct{ trait, label string }

// filters are hidden until the script shows them; without it the page is still whole.
func (p *htmlPage) filters() {
	all := traitsOfCards(p.cards)
	p.write(`<form id="filters" class="card" role="search" autocomplete="off" data-few="%s" data-names="%s" hidden>`,
		strconv.Itoa(fewFindings), strings.Join(p.namesWithinText(), " "))
	p.write("\n" + `<label class="search">Search<input name="search" type="search" placeholder="Package, advisory, CVE or path"></label>`)

	scopes := []filterOption{{"prod", "Production"}, {"dev", "Development"}}
	if all.having("not-dev") > all.having("prod") {
		scopes = slices.Insert(scopes, 1, filterOption{"not-dev", "Production or unknown"})
	}
	p.filter("scope", "Scope", all, scopes)
	p.filter("status", "Status", all, []filterOption{
		{"blocking", "Blocking"}, {"new", "New"}, {"existing", "Existing"},
		{"fixable", "Has a fix"}, {"unsafe-fix", "Its fix is not safe"}, {"unfixed", "No fix known"},
		{"malware", "Malware"}, {"exploited", "Known to be exploited"}, {"still-there", "Still in a branch or tag"},
		{"early", "Early warning"}, {"ignored", "Ignored"},
	})
	if p.hasUsage() {
		p.filter("usage", "Usage", all, []filterOption{{"in-use", "In use"}, {"use-unknown", "Use unknown"}, {"not-in-use", "Not in use"}})
	}
	p.lockfileFilter()

	p.write(`<p id="exact" class="muted" hidden></p><div class="row"><fieldset><legend>Severity</legend>`)
	for _, level := range severity.WorstFirst {
		if all.having(level) > 0 {
			p.write(`<label class="choice %s"><input type="checkbox" name="severity" value="%s" checked>%s</label>`, level, level, level)
		}
	}
	p.write(`</fieldset><output id="shown" class="muted"></output>`)
	p.write(`<button type="reset">Reset</button><button id="expand" type="button">Expand all</button></div></form>` + "\n")
}

// filter offers the options that some finding has.
func (p *htmlPage) filter(name, label string, findings traitLists, options []filterOption) {
	p.write("\n"+`<label>%s<select name="%s"><option value="">Any</option>`, label, name)
	for _, option := range options {
		if findings.having(option.trait) > 0 {
			p.write(`<option value="%s">%s</option>`, option.trait, option.label)
		}
	}
	p.write("</select></label>")
}

func (p *htmlPage) lockfileFilter() {
	if len(p.report.Lockfiles) < 2 {
		return
	}
	p.write("\n" + `<label>Lockfile<select name="lockfile"><option value="">Any</option>`)
	lockfiles := lists.Map(p.cards, func(c packageCard) string { return c.Findings[0].Lockfile })
	slices.Sort(lockfiles)
	for _, lockfile := range slices.Compact(lockfiles) {
		p.write(`<option value="%s">%s</option>`, lockfile, lockfile)
	}
	p.write("</select></label>")
}

// namesWithinText lists the scanned packages that a search for text would find by
// accident, as "express" in "Regular Expression". The script matches them exactly.
func (p *htmlPage) namesWithinText() []string {
	var texts, names []string
	for _, c := range p.cards {
		texts = append(texts, slices.Concat(c.Findings[0].Paths...)...)
		for _, f := range c.Findings {
			texts = append(texts, f.Package.Name, f.Advisory.Summary, render.UsageNote(&f))
		}
	}
	index := suffixarray.New([]byte(strings.ToLower(strings.Join(lists.Distinct(texts), "\n"))))
	for _, l := range p.report.Lockfiles {
		for _, c := range l.Components {
			if c.Source == "registry" && len(index.Lookup([]byte(strings.ToLower(c.Name)), 1)) > 0 {
				names = append(names, c.Name)
			}
		}
	}
	return lists.Distinct(names)
}
