package facts

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Each finding on the page lists its traits, such as "confirmed high blocking". The
// filters choose by traits, and every count names the traits that it counts, so the
// script can count again without knowing what they mean:
//
//	data-count="high blocking"  the number of findings shown that have both
//	data-packages="cleared"     the number of packages with such a finding
//	data-noun="upgrade"         follows either number
//	data-if, data-unless        the element shows only with, or without, such a finding
//	data-bar                    a bar as long as their number

// traitsOf lists all that the filters and counts can ask about a finding.
func (p *htmlPage) traitsOf(e entry) []string {
	traits := []string{e.Advisory.Severity}
	add := func(applies bool, trait string) {
		if applies {
			traits = append(traits, trait)
		}
	}
	add(e.kind == kindConfirmed, "confirmed")
	add(e.kind == kindEarlyWarning, "early")
	add(e.kind == kindIgnored, "ignored")

	add(e.Package.Scope == "prod", "prod")
	add(e.Package.Scope == "dev", "dev")
	add(e.Package.Scope != "dev", "not-dev")

	add(e.Blocking, "blocking")
	add(p.report.Policy.Since != "" && !e.Existing && e.kind != kindIgnored, "new")
	add(e.Existing, "existing")
	add(e.Advisory.Malware, "malware")
	add(e.Advisory.Exploited, "exploited")
	add(e.Advisory.Malware || e.Advisory.Exploited, "attack")

	add(e.Obstacle != nil, "unsafe-fix")
	add(e.Obstacle == nil && e.FixedIn != "", "fixable")
	add(e.Obstacle == nil && e.FixedIn == "", "unfixed")
	cleared := len(e.upgrade.commands()) > 0 && e.clears()
	add(cleared, "cleared")
	add(!cleared && e.kind == kindConfirmed, "left")

	add(e.usageStatus() == InUse, "in-use")
	add(e.usageStatus() == NotInUse, "not-in-use")
	add(e.usageStatus() != InUse && e.usageStatus() != NotInUse, "use-unknown")
	add(len(e.Refs) > 0, "still-there")
	add(len(e.Refs) == 0 && len(e.Periods) > 0, "gone")
	return traits
}

// traitLists holds the traits of some findings, one list for each.
type traitLists [][]string

// having counts the findings that have every one of the traits, which spaces part.
func (t traitLists) having(traits string) int {
	wanted := strings.Fields(traits)
	return count(t, func(has []string) bool {
		return !slices.ContainsFunc(wanted, func(trait string) bool { return !slices.Contains(has, trait) })
	})
}

// packageCard is a package's findings, as the page shows and counts them.
type packageCard struct {
	packageGroup
	id     string
	traits traitLists
}

func (p *htmlPage) makeCards() {
	p.cardOf = map[packageKey]packageCard{}
	for _, kind := range []findingKind{kindConfirmed, kindEarlyWarning, kindIgnored} {
		for _, g := range p.report.groups(kind) {
			card := packageCard{g, "package-" + strconv.Itoa(len(p.cards)), mapped(g.entries(), p.traitsOf)}
			p.cards = append(p.cards, card)
			if kind == kindConfirmed {
				p.cardOf[g.findings[0].packageKey()] = card
			}
		}
	}
}

func traitsOfCards(cards []packageCard) traitLists {
	return slices.Concat(mapped(cards, func(c packageCard) traitLists { return c.traits })...)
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
