package html

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// traitsOf lists all that the filters and counts can ask about a finding.
func (p *htmlPage) traitsOf(e render.Entry) []string {
	traits := []string{e.Advisory.Severity}
	add := func(applies bool, trait string) {
		if applies {
			traits = append(traits, trait)
		}
	}
	add(e.Kind == render.Confirmed, "confirmed")
	add(e.Kind == render.EarlyWarning, "early")
	add(e.Kind == render.Ignored, "ignored")

	add(e.Package.Scope == "prod", "prod")
	add(e.Package.Scope == "dev", "dev")
	add(e.Package.Scope != "dev", "not-dev")

	add(e.Blocking, "blocking")
	add(p.report.Policy.Since != "" && !e.Existing && e.Kind != render.Ignored, "new")
	add(e.Existing, "existing")
	add(e.Advisory.Malware, "malware")
	add(e.Advisory.Exploited, "exploited")
	add(e.Advisory.Malware || e.Advisory.Exploited, "attack")

	add(e.Obstacle != nil, "unsafe-fix")
	add(e.Obstacle == nil && e.FixedIn != "", "fixable")
	add(e.Obstacle == nil && e.FixedIn == "", "unfixed")
	cleared := len(e.Upgrade.CommandLines()) > 0 && e.Clears()
	add(cleared, "cleared")
	add(!cleared && e.Kind == render.Confirmed, "left")

	add(e.UsageStatus() == facts.InUse, "in-use")
	add(e.UsageStatus() == facts.NotInUse, "not-in-use")
	add(e.UsageStatus() != facts.InUse && e.UsageStatus() != facts.NotInUse, "use-unknown")
	add(len(e.Refs) > 0, "still-there")
	add(len(e.Refs) == 0 && len(e.Periods) > 0, "gone")
	return traits
}

// traitLists holds the traits of some findings, one list for each.
type traitLists [][]string

// having counts the findings that have every one of the traits, which spaces part.
func (t traitLists) having(traits string) int {
	wanted := strings.Fields(traits)
	return lists.Count(t, func(has []string) bool {
		return !slices.ContainsFunc(wanted, func(trait string) bool { return !slices.Contains(has, trait) })
	})
}

// packageCard is a package's findings, as the page shows and counts them.
type packageCard struct {
	render.Group
	id     string
	traits traitLists
}

func (p *htmlPage) makeCards() {
	p.cardOf = map[facts.PackageKey]packageCard{}
	for _, kind := range []render.Kind{render.Confirmed, render.EarlyWarning, render.Ignored} {
		for _, g := range render.GroupsOfKind(p.report, kind) {
			card := packageCard{g, "package-" + strconv.Itoa(len(p.cards)), lists.Map(g.Entries(), p.traitsOf)}
			p.cards = append(p.cards, card)
			if kind == render.Confirmed {
				p.cardOf[g.Findings[0].PackageKey()] = card
			}
		}
	}
}

func traitsOfCards(cards []packageCard) traitLists {
	return slices.Concat(lists.Map(cards, func(c packageCard) traitLists { return c.traits })...)
}

// counter writes how many of the findings have the traits, and then the noun, if any.
func (w *htmlWriter) counter(findings traitLists, traits, noun string) {
	if n := findings.having(traits); noun == "" {
		w.write(`<span data-count="%s">%s</span>`, traits, plaintext.Number(n))
	} else {
		w.write(`<span data-count="%s" data-noun="%s">%s</span>`, traits, noun, plaintext.Count(n, noun))
	}
}

// tagIf writes a tag that shows while a finding with the trait does.
func (w *htmlWriter) tagIf(findings traitLists, trait, tone, text string) {
	if findings.having(trait) > 0 {
		w.write(` <span class="tag %s" data-if="%s">%s</span>`, tone, trait, text)
	}
}

// tagUnless writes a tag that shows while no finding with the trait does.
func (w *htmlWriter) tagUnless(findings traitLists, trait, tone, text string) {
	if n := findings.having(trait); n < len(findings) {
		w.write(` <span class="tag %s" data-unless="%s"`, tone, trait)
		w.flag("hidden", n > 0)
		w.write(">%s</span>", text)
	}
}
