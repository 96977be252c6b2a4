// Package fixview writes the result of fscan fix for people.
package fixview

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/report"
)

// group is one version of a package with the findings that share an outcome.
type group struct {
	lockfile   string
	pkg        report.Package
	advisories []report.Advisory
	// refusal is empty for findings that were fixed.
	refusal refusal.Refusal
}

func addToGroups(groups []group, f report.Finding, why refusal.Refusal) []group {
	i := slices.IndexFunc(groups, func(g group) bool {
		return g.lockfile == f.Lockfile && g.pkg == f.Package && g.refusal == why
	})
	if i < 0 {
		i, groups = len(groups), append(groups, group{lockfile: f.Lockfile, pkg: f.Package, refusal: why})
	}
	groups[i].advisories = append(groups[i].advisories, f.Advisory)
	return groups
}

func fixedGroups(r *fix.Result) (groups []group) {
	for _, f := range r.Fixed {
		groups = addToGroups(groups, f, refusal.Refusal{})
	}
	return groups
}

// leftGroups puts together the packages that are left for the very same reason,
// so that a registry that is down is told of once.
func leftGroups(r *fix.Result) (byReason [][]group) {
	var groups []group
	for _, left := range r.Remaining {
		groups = addToGroups(groups, left.Finding, left.Refusal)
	}
	for _, g := range groups {
		if i := slices.IndexFunc(byReason, func(same []group) bool { return same[0].refusal == g.refusal }); i >= 0 {
			byReason[i] = append(byReason[i], g)
		} else {
			byReason = append(byReason, []group{g})
		}
	}
	return byReason
}

// where names the lockfile if the scan had several.
func (g group) where(r *fix.Result) string {
	if len(r.Scan.Lockfiles) > 1 {
		return " in " + g.lockfile
	}
	return ""
}

// outcome says what became of a fixed group: its new version, and how it got there.
func (g group) outcome(r *fix.Result) (to string, how []string) {
	to, stepped := g.pkg.Version, false
	// Steps can follow one another, as when an override finishes what an upgrade began.
	for _, step := range r.Steps {
		if step.Lockfile == g.lockfile && step.Name == g.pkg.Name && step.From == to {
			to, how, stepped = step.To, append(how, describeStep(step)...), true
		}
	}
	if !stepped {
		to, how = "", []string{"Came with another upgrade."}
		for _, change := range r.Changes {
			if change.Lockfile == g.lockfile && change.Name == g.pkg.Name {
				to = strings.Join(change.To, ", ")
			}
		}
	}
	if to == "" {
		to = "removed"
	}
	return to, how
}

func describeStep(step fix.Step) []string {
	var how []string
	if step.Method == fix.InRange && step.To == "" {
		how = append(how, "Nothing needs this copy any more.")
	} else if step.Method == fix.InRange {
		how = append(how, "Within its declared ranges: only the lockfile changes.")
	}
	for _, parent := range step.Parents {
		how = append(how, "Through "+parent.Name+" "+parent.From+" → "+parent.To+".")
	}
	for _, change := range step.Edits {
		place := change.File + ": " + strings.Join(change.Path, " › ")
		if change.From == "" {
			how = append(how, place+" is added, as "+change.To)
		} else {
			how = append(how, place+" "+change.From+" → "+change.To)
		}
	}
	if step.Major {
		how = append(how, "This is a major upgrade: read the release notes.")
	}
	if step.Note != "" {
		how = append(how, step.Note)
	}
	return how
}

// verdict is the closing sentence. It never calls an incomplete scan clean.
func verdict(r *fix.Result) string {
	fixed, left := len(r.Fixed), len(r.Remaining)
	verdict := "Fixed "
	if r.DryRun {
		verdict = "Would fix "
	}
	switch {
	case fixed+left == 0 && r.Scan.Complete:
		return "No findings, so nothing to fix."
	case fixed+left == 0:
		verdict = "Nothing to fix in what could be checked."
	case left == 0:
		verdict += plaintext.Count(fixed, "finding") + "; none left."
	default:
		verdict += plaintext.Number(fixed) + " of " + plaintext.Count(fixed+left, "finding") + "; " +
			plaintext.Number(left) + " left, " + plaintext.Number(r.Scan.Blocking()) + " blocking."
	}
	if !r.Scan.Complete {
		verdict += " The scan is incomplete, so there may be more."
	}
	return verdict
}
