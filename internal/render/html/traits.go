package html

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/severity"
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
func (p *page) traitsOf(e render.Entry) []string {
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
	add(p.Since != "" && !e.Existing && e.Kind != render.Ignored, "new")
	add(e.Existing, "existing")
	add(e.Advisory.Malware, "malware")
	add(e.Advisory.Exploited, "exploited")
	add(e.Advisory.Malware || e.Advisory.Exploited, "attack")

	add(e.Obstacle != nil, "unsafe-fix")
	add(e.Obstacle == nil && e.HasFix(), "fixable")
	add(e.Obstacle == nil && !e.HasFix(), "unfixed")
	cleared := len(e.Upgrade.CommandLines()) > 0 && e.Clears()
	add(cleared, "cleared")
	add(!cleared && e.Kind == render.Confirmed, "left")

	add(true, usageTrait(e.Finding))
	add(e.Ships(), "ships")
	add(len(e.Refs) > 0, "still-there")
	add(facts.IsGone(*e.Finding), "gone")
	return traits
}

func usageTrait(f *facts.Finding) string {
	return map[facts.Tier]string{
		facts.TierInUse: "in-use", facts.TierUnknownUse: "use-unknown", facts.TierOwnInput: "own-input",
		facts.TierTools: "tools", facts.TierNotInUse: "not-in-use",
	}[f.UsageTier()]
}

// traitLists holds the traits of some findings, one list for each.
type traitLists [][]string

// Having counts the findings that have every one of the traits, which spaces part.
func (t traitLists) Having(traits string) int {
	wanted := strings.Fields(traits)
	return lists.Count(t, func(has []string) bool {
		return !slices.ContainsFunc(wanted, func(trait string) bool { return !slices.Contains(has, trait) })
	})
}

// All reports whether every finding has the traits.
func (t traitLists) All(traits string) bool { return t.Having(traits) == len(t) }

func traitsOfCards(cards []card) traitLists {
	return slices.Concat(lists.Map(cards, func(c card) traitLists { return c.Traits })...)
}

// counter is a number that the script counts again. Noun may be empty.
type counter struct {
	Traits, Noun string
	N            int
}

func (t traitLists) Counter(traits, noun string) counter {
	return counter{traits, noun, t.Having(traits)}
}

// BarWidth is the length of a bar of the chart, beside that of the commonest severity.
func (t traitLists) BarWidth(traits string) string {
	longest := max(slices.Max(lists.Map(severity.WorstFirst[:], t.Having)), 1)
	return percentage(100 * float64(t.Having(traits)) / float64(longest))
}
