package html

import (
	"html/template"
	"slices"
	"strconv"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
)

// page is the view, with what only a page needs: ids, traits and folds. What is above
// the filters tells of the whole scan; the findings and counts follow the filters.
type page struct {
	*render.View
	Version string
	// Cards has the three lists below it, in their order.
	Cards                                    []card
	ConfirmedCards, EarlyCards, IgnoredCards []card
	// ConfirmedCards are shown in these four lists.
	Pressing, Tools, NotInUse, Preexisting []card

	// cardOf has the confirmed ones alone.
	cardOf    map[facts.PackageKey]card
	names     nameIndex
	templates *template.Template
	folds     int
}

func newPage(v *render.View, version string) *page {
	p := &page{View: v, Version: version, cardOf: map[facts.PackageKey]card{}, names: newNameIndex(v.Report.Lockfiles)}
	p.ConfirmedCards = p.addCards(v.Findings)
	p.EarlyCards = p.addCards(v.EarlyWarnings)
	p.IgnoredCards = p.addCards(v.Ignored)
	for _, c := range p.ConfirmedCards {
		p.cardOf[c.First().PackageKey()] = c
		switch {
		case c.Tier() == facts.TierPreexisting:
			p.Preexisting = append(p.Preexisting, c)
		// A card whose new findings are not in use may still hold an old one that is.
		case c.Tier() == facts.TierNotInUse && c.Traits.All("not-in-use"):
			p.NotInUse = append(p.NotInUse, c)
		case c.Tier() == facts.TierTools && c.Traits.Having("tools")+c.Traits.Having("not-in-use") == len(c.Traits):
			p.Tools = append(p.Tools, c)
		default:
			p.Pressing = append(p.Pressing, c)
		}
	}
	return p
}

func (p *page) addCards(groups []render.Group) []card {
	return lists.Map(groups, func(g render.Group) card {
		c := card{Group: g, ID: "package-" + strconv.Itoa(len(p.Cards)), Traits: lists.Map(g.Entries(), p.traitsOf)}
		c.Aliases, c.Through = p.names.aliasesOf(c.First()), p.names.leadingTo(c.First())
		p.Cards = append(p.Cards, c)
		return c
	})
}

// CardOf returns the card of a confirmed finding.
func (p *page) CardOf(f facts.Finding) card { return p.cardOf[f.PackageKey()] }

// Holders are the cards of one package in each lockfile that has it.
func (p *page) Holders(affected render.AffectedPackage) []card {
	return lists.Map(affected.Lockfiles, func(lockfile string) card {
		key := affected.Findings[0].PackageKey()
		key.Lockfile = lockfile
		return p.cardOf[key]
	})
}

// AdvisoryIDs names a package's advisories in a few words.
func (p *page) AdvisoryIDs(affected render.AffectedPackage) string {
	return render.SomeOf(lists.Map(affected.Findings, func(f facts.Finding) string { return f.Advisory.ID }), 1)
}

func (p *page) ManyLockfiles() bool  { return len(p.Report.Lockfiles) > 1 }
func (p *page) PoliciesDiffer() bool { return len(p.Policies) > 1 }
func (p *page) HasUsage() bool       { return render.UsageCounts(p.Report.Findings) != "" }

func (p *page) AnyUnchecked() bool {
	return slices.ContainsFunc(p.Report.Lockfiles, func(l facts.Lockfile) bool { return l.Unchecked() > 0 })
}

// Upgrades counts the packages whose commands clear a finding.
func (p *page) Upgrades() int {
	return lists.Count(p.Findings, func(g render.Group) bool { return g.Cleared() > 0 })
}

// projectTables parts the projects. Among many, those with nothing to tell are Quiet.
type projectTables struct {
	IsLong       bool
	Shown, Quiet []render.Project
}

func (p *page) ProjectTables() projectTables {
	if len(p.Projects) <= render.FewProjects {
		return projectTables{Shown: p.Projects}
	}
	shown, quiet := lists.Partition(p.Projects, render.Project.NeedsAttention)
	return projectTables{true, shown, quiet}
}

// FewCauses is how many causes of a change fit one screen, below the flagged
// changes that show, which take two lines each.
func (p *page) FewCauses(fewFlagged int) int {
	const rows = 9
	return max(rows-2*min(len(p.Review.Leading), fewFlagged), p.Review.Malware)
}

// FewLeading is how many leading changes show outside the fold: a few, and all malware.
func (p *page) FewLeading(few int) int { return max(few, p.Review.Malware) }

func (p *page) LeadLine(c facts.Change) render.LeadLine { return render.NewLeadLine(c, p.Now) }

// NewFindings lists the findings on the changed packages that the ref did not have.
func (p *page) NewFindings(c facts.Change) []facts.Finding {
	var found []facts.Finding
	for _, version := range c.To {
		all := p.cardOf[facts.PackageKey{Lockfile: c.Lockfile, Name: c.Name, Version: version}].Findings
		_, fresh := lists.Partition(all, func(f facts.Finding) bool { return f.Existing })
		found = append(found, fresh...)
	}
	return found
}
