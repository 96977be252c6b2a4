package scan

import (
	"fmt"
	"slices"

	"github.com/fscan-dev/fscan/internal/account"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
)

// This file alone decides whether a scan may be called complete. It may if no step met a
// problem, every item of every input is accounted for, and something was checked or there
// was nothing to check.

// inputAccount is what became of the items of one input.
type inputAccount struct {
	path string
	// item is what the ledger counts, such as "entry" or "git ref".
	item   string
	ledger account.Ledger
	// hasCheckable is set if advisories can describe any of its packages, even one that options leave out.
	hasCheckable bool
	// idle says why the input has none, unless it shows that the project needs none.
	idle string
}

// accountFor gives the account of a graph, which reports call path.
func (o Options) accountFor(path string, g *lockfile.Graph) inputAccount {
	a := inputAccount{path: path, item: "entry", ledger: g.Account}
	foreign := 0
	for i := range g.Packages {
		p := &g.Packages[i]
		if matcher.IsCheckable(p) {
			a.hasCheckable = true
			return a
		}
		if !isOwn(p) && p.Source != lockfile.Other {
			foreign++
		}
	}
	isOutdated := slices.ContainsFunc(g.Gaps, func(gap lockfile.Gap) bool { return !gap.Answered })
	isSBOM := g.Format == lockfile.CycloneDX || g.Format == lockfile.SPDX
	switch {
	case foreign > 0:
		a.idle = "none of its packages is a version from an npm registry; " +
			"look at them with fscan list, and pass --allow-incomplete if that is as it should be"
	case isOutdated:
		a.idle = "it has none of the packages that the project asks for; run the project's install, and scan again"
	case isSBOM && !o.AllowNoLockfiles:
		a.idle = "it lists no npm package; export it again from the JavaScript project, or pass --allow-no-lockfiles"
	}
	return a
}

// problemsOfReading returns, in order, what keeps a list of the packages from being complete.
func (n notices) problemsOfReading() []facts.Notice {
	n.problems = slices.Clone(n.problems)
	for _, a := range n.accounts {
		if count := a.ledger.Unaccounted(); count != 0 {
			n.problem(facts.UnaccountedInput, a.path, 0, fmt.Sprintf(
				"%s of %s went unchecked, in a part that fscan does not know; write the file again with its own tool, or upgrade fscan",
				plaintext.Number(count), plaintext.Count(a.ledger.Seen, a.item)))
		}
	}
	return ordered(n.problems)
}

// problemsOfScan returns the same for a scan, which must also have checked something.
func (n notices) problemsOfScan() []facts.Notice {
	n.problems = n.problemsOfReading()
	if len(n.problems) > 0 || slices.ContainsFunc(n.accounts, func(a inputAccount) bool { return a.hasCheckable }) {
		return n.problems
	}
	for _, a := range n.accounts {
		if a.idle != "" {
			n.problem(facts.NothingChecked, a.path, 0, "nothing was checked, since "+a.idle)
		}
	}
	return ordered(n.problems)
}
