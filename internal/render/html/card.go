package html

import (
	"slices"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
)

// card is a package's findings, as the page shows and counts them.
type card struct {
	render.Group
	ID     string
	Traits traitLists
	// Aliases are the package's other names, and Through are names of those that lead to it.
	Aliases, Through []string
}

// First is the most urgent finding.
func (c card) First() *facts.Finding { return &c.Findings[0] }

// History names a few periods and refs.
func (c card) History() []string {
	const named = 3
	return render.HistoryNotes(c.Main().Finding, named)
}

// WholeHistory names every one. It is empty if History does so already.
func (c card) WholeHistory() []string {
	f := c.Main().Finding
	if whole := render.HistoryNotes(f, len(f.Periods)+len(f.Refs)); !slices.Equal(whole, c.History()) {
		return whole
	}
	return nil
}

// row is one finding of a card.
type row struct {
	render.Entry
	Traits []string
	// Told is the remedy that the card already gives.
	Told string
}

func (c card) Rows() []row {
	told := c.Main().Remedy()
	rows := make([]row, len(c.Findings))
	for i, e := range c.Entries() {
		rows[i] = row{e, c.Traits[i], told}
	}
	return rows
}

// Particulars follow the advisory's ids.
func (r row) Particulars() []string {
	particulars := slices.Concat(r.Advisory.CWEs, render.AdvisorySignals(facts.Advisory{EPSS: r.Advisory.EPSS}))
	if r.Advisory.Published != "" {
		particulars = append(particulars, "published "+r.Advisory.Published)
	}
	if fix := r.FixNote(); fix != "" {
		particulars = append(particulars, fix)
	}
	return particulars
}

func (r row) IsConfirmed() bool { return r.Kind == render.Confirmed }
func (r row) IsIgnored() bool   { return r.Kind == render.Ignored }

// fewLines is how many lines of evidence show without a click: two, or a whole chain.
func fewLines(u *facts.Usage) int {
	return max(2, 1+lists.Count(u.Evidence, func(e facts.Evidence) bool { return e.Chained }))
}
