package html

import (
	"cmp"
	"slices"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// projects is the table of what was scanned. Among many, those with nothing to tell are folded.
func (p *htmlPage) projects() {
	const few = 12
	rows := render.ProjectRows(p.report)
	if len(rows) == 0 {
		return
	}
	p.write(`<section id="projects"><h2>Projects`)
	shown, quiet := rows, []render.Project(nil)
	if len(rows) > render.FewProjects {
		p.write(` <span class="muted">%s. Worst first.</span>`, render.ProjectCounts(rows))
		shown, quiet = lists.Partition(rows, render.Project.NeedsAttention)
	}
	p.write(`</h2><div class="card flush">`)
	writeFolded(&p.htmlWriter, shown, few, "project", p.projectTable)
	if len(quiet) > 0 {
		p.startFold("more", len(shown) == 0 && len(quiet) <= few)
		p.write("<summary>%s with no findings</summary>", plaintext.Count(len(quiet), "project"))
		p.projectTable(quiet)
		p.write("</details>")
	}
	p.write("</div>")
	if slices.ContainsFunc(rows, func(row render.Project) bool { return row.Unchecked() > 0 }) {
		p.write(`<p class="muted">What does not come from an npm registry is not checked: advisories cannot describe it.</p>`)
	}
	p.write("</section>\n")
}

func (p *htmlPage) projectTable(rows []render.Project) {
	if len(rows) == 0 {
		return
	}
	p.write(`<table><thead><tr><th>Project</th><th>Result</th><th class="number">Format</th>`)
	p.write(`<th class="number">Packages</th><th class="number">Not checked</th></tr></thead><tbody>`)
	for _, row := range rows {
		p.write("\n<tr><td>")
		p.projectName(row)
		p.write("</td><td>")
		p.projectResult(row)
		if row.Format == "" {
			p.write("</td><td></td><td></td><td></td></tr>")
			continue
		}
		p.write(`</td><td class="number" data-label="Format">%s</td>`, row.Format)
		p.write(`<td class="number" data-label="Packages">%s</td>`, plaintext.Number(row.Packages))
		p.write(`<td class="number" data-label="Not checked">%s</td></tr>`, plaintext.Number(row.Unchecked()))
	}
	p.write("</tbody></table>")
}

func (p *htmlPage) projectName(row render.Project) {
	name := cmp.Or(row.Project, row.Path)
	if len(row.Findings) > 0 {
		p.write(`<a class="name path" href="#%s" data-lockfile="%s">%s</a>`, p.cardOf[row.Findings[0].PackageKey()].id, row.Path, name)
	} else {
		p.write(`<span class="name path">%s</span>`, name)
	}
	if name != row.Path {
		p.write(` <span class="muted path">%s</span>`, row.Path)
	}
}

func (p *htmlPage) projectResult(row render.Project) {
	if row.NeedsAttention() {
		p.worstBadge(row.Worst())
	}
	p.write("%s", row.Summary())
	if row.Unread {
		p.paragraph("muted", row.Problems[0].Message)
	}
	if p.policiesDiffer && !row.Unread {
		p.paragraph("muted", render.DescribePolicy(p.report.PolicyOf(row.Lockfile)))
	}
}

// worstBadge shows a word of worstOf or projectRow.worst, which is also its tone.
func (p *htmlPage) worstBadge(worst string) {
	p.write(`<span class="badge %s">%s</span> `, worst, worst)
}

// badPackages lists each affected package with the projects that have it.
func (p *htmlPage) badPackages() {
	const few = 8
	packages := p.view.AffectedPackages
	if len(packages) == 0 {
		return
	}
	p.write(`<section id="spread"><h2>Affected packages <span class="muted">With the projects that have them.</span></h2>`)
	p.write(`<div class="card flush">`)
	writeFolded(&p.htmlWriter, packages, few, "package", listOf(&p.htmlWriter, "rows spread", p.badPackage))
	p.write("</div></section>\n")
}

func (p *htmlPage) badPackage(bad render.AffectedPackage) {
	const few = 6
	first := bad.Findings[0]
	p.write(`<div><span class="name">%s</span> <span class="versions">%s</span> `, first.Package.Name, first.Package.Version)
	p.worstBadge(render.WorstOf(bad.Findings))
	ids := lists.Map(bad.Findings, func(f facts.Finding) string { return f.Advisory.ID })
	p.write(`<p class="muted prose">%s</p></div><div>`, render.SomeOf(ids, 1))
	writeFolded(&p.htmlWriter, bad.Lockfiles, few, "project", listOf(&p.htmlWriter, "holders", func(lockfile string) {
		card := p.cardOf[facts.PackageKey{lockfile, first.Package.Name, first.Package.Version}]
		p.write(`<a class="path" href="#%s">%s</a>`, card.id, lockfile)
		if state := render.Presence(card.Findings); state != "" {
			p.write(` <span class="muted">%s</span>`, state)
		}
	}))
	p.write("</div>")
}

// sources says what the scan was checked against.
func (p *htmlPage) sources() {
	if len(p.report.Database.Sources) == 0 {
		return
	}
	p.write(`<section><h2>Advisory data</h2><div class="card flush"><table>
<thead><tr><th>Source</th><th>Updated (UTC)</th><th class="number">Advisories</th></tr></thead><tbody>`)
	for _, s := range p.report.Database.Sources {
		updated := "never synced"
		if !s.UpdatedAt.IsZero() {
			updated = s.UpdatedAt.UTC().Format("2006-01-02 15:04")
		}
		p.write("\n"+`<tr><td class="name">%s</td><td>%s`, s.Name, updated)
		p.tag(s.Stale, "caution", "stale")
		if s.Error != "" {
			p.paragraph("muted", "Last refresh failed: "+s.Error)
		}
		p.write(`</td><td class="number" data-label="Advisories">%s</td></tr>`, plaintext.Number(s.Advisories))
	}
	p.write("</tbody></table></div></section>\n")
}
