package notices

import (
	"fmt"
	"slices"

	"github.com/fscan-dev/fscan/internal/account"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// This file alone decides whether a scan may be called complete. It may if no step met a
// problem, every item of every input is accounted for, and something was checked or there
// was nothing to check.

// Account is what became of the items of one input.
type Account struct {
	Path string
	// Item is what the ledger counts, such as "entry" or "git ref".
	Item   string
	Ledger account.Ledger
	// HasCheckable is set if advisories can describe any of its packages, even one that options leave out.
	HasCheckable bool
	// Idle says why the input has none, unless it shows that the project needs none.
	Idle string
}

// ProblemsOfReading returns, in order, what keeps a list of the packages from being complete.
func (n List) ProblemsOfReading() []facts.Notice {
	n.Problems = slices.Clone(n.Problems)
	for _, a := range n.Accounts {
		if count := a.Ledger.Unaccounted(); count != 0 {
			n.Problem(facts.UnaccountedInput, a.Path, 0, fmt.Sprintf(
				"%s of %s went unchecked, in a part that fscan does not know; write the file again with its own tool, or upgrade fscan",
				plaintext.Number(count), plaintext.Count(a.Ledger.Seen, a.Item)))
		}
	}
	return Ordered(n.Problems)
}

// ProblemsOfScan returns the same for a scan, which must also have checked something.
func (n List) ProblemsOfScan() []facts.Notice {
	n.Problems = n.ProblemsOfReading()
	if len(n.Problems) > 0 || slices.ContainsFunc(n.Accounts, func(a Account) bool { return a.HasCheckable }) {
		return n.Problems
	}
	for _, a := range n.Accounts {
		if a.Idle != "" {
			n.Problem(facts.NothingChecked, a.Path, 0, "nothing was checked, since "+a.Idle)
		}
	}
	return Ordered(n.Problems)
}
