package main

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/report"
)

// fixGroup is one version of a package with the findings that share an outcome.
type fixGroup struct {
	lockfile   string
	pkg        report.Package
	advisories []report.Advisory
	// refusal is empty for findings that were fixed.
	refusal fix.Refusal
}

func addToGroups(groups []fixGroup, f report.Finding, refusal fix.Refusal) []fixGroup {
	i := slices.IndexFunc(groups, func(g fixGroup) bool {
		return g.lockfile == f.Lockfile && g.pkg == f.Package && g.refusal == refusal
	})
	if i < 0 {
		i, groups = len(groups), append(groups, fixGroup{lockfile: f.Lockfile, pkg: f.Package, refusal: refusal})
	}
	groups[i].advisories = append(groups[i].advisories, f.Advisory)
	return groups
}

func fixedGroups(r *fix.Result) (groups []fixGroup) {
	for _, f := range r.Fixed {
		groups = addToGroups(groups, f, fix.Refusal{})
	}
	return groups
}

// leftGroups puts together the packages that are left for the very same reason,
// so that a registry that is down is told of once.
func leftGroups(r *fix.Result) (byReason [][]fixGroup) {
	var groups []fixGroup
	for _, left := range r.Remaining {
		groups = addToGroups(groups, left.Finding, left.Refusal)
	}
	for _, g := range groups {
		if i := slices.IndexFunc(byReason, func(same []fixGroup) bool { return same[0].refusal == g.refusal }); i >= 0 {
			byReason[i] = append(byReason[i], g)
		} else {
			byReason = append(byReason, []fixGroup{g})
		}
	}
	return byReason
}

// where names the lockfile if the scan had several.
func (g fixGroup) where(r *fix.Result) string {
	if len(r.Scan.Lockfiles) > 1 {
		return " in " + g.lockfile
	}
	return ""
}

// outcome says what became of a fixed group: its new version, and how it got there.
func (g fixGroup) outcome(r *fix.Result) (to string, how []string) {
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
	for _, edit := range step.Edits {
		place := edit.File + ": " + strings.Join(edit.Path, " › ")
		if edit.From == "" {
			how = append(how, place+" is added, as "+edit.To)
		} else {
			how = append(how, place+" "+edit.From+" → "+edit.To)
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

// fixVerdict is the closing sentence. It never calls an incomplete scan clean.
func fixVerdict(r *fix.Result) string {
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
