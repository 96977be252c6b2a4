// Package fixview writes the result of fscan fix for people.
package fixview

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/fix"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// group is one version of a package with the findings that share an outcome.
type group struct {
	lockfile   string
	pkg        facts.Package
	advisories []facts.Advisory
	// inUse holds the findings whose trigger the project's code meets.
	inUse []facts.Finding
	// refusal is empty for findings that were fixed.
	refusal refusal.Refusal
}

func addToGroups(groups []group, f facts.Finding, why refusal.Refusal) []group {
	i := slices.IndexFunc(groups, func(g group) bool {
		return g.lockfile == f.Lockfile && g.pkg == f.Package && g.refusal.Equal(why)
	})
	if i < 0 {
		i, groups = len(groups), append(groups, group{lockfile: f.Lockfile, pkg: f.Package, refusal: why})
	}
	groups[i].advisories = append(groups[i].advisories, f.Advisory)
	if f.UsageTier() == facts.TierInUse {
		groups[i].inUse = append(groups[i].inUse, f)
	}
	return groups
}

// fixedGroups puts what is in use first.
func fixedGroups(r *fix.Result) (groups []group) {
	for _, f := range r.Fixed {
		groups = addToGroups(groups, f, refusal.Refusal{})
	}
	slices.SortStableFunc(groups, func(a, b group) int { return min(len(b.inUse), 1) - min(len(a.inUse), 1) })
	return groups
}

// leftGroups puts together the packages that are left for the very same reason,
// so that a registry that is down is told of once. Those that --package leaves out are only counted.
func leftGroups(r *fix.Result) (byReason [][]group) {
	var groups []group
	for _, left := range r.Remaining {
		if left.Code != refusal.NotSelected {
			groups = addToGroups(groups, left.Finding, left.Refusal)
		}
	}
	for _, g := range groups {
		if i := slices.IndexFunc(byReason, func(same []group) bool { return same[0].refusal.Equal(g.refusal) }); i >= 0 {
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

// isParentIn reports whether a step upgraded the group's package to move another.
func (g group) isParentIn(step fix.Step) bool {
	isOwn := func(p fix.Upgrade) bool { return p.Name == g.pkg.Name && p.From == g.pkg.Version }
	return slices.ContainsFunc(step.Parents, isOwn) || slices.ContainsFunc(step.Family, isOwn)
}

// outcome says what became of a fixed group: its new version, and how it got there.
func (g group) outcome(r *fix.Result, fits toldFits) (to string, how []string) {
	to, stepped := g.pkg.Version, false
	// Steps can follow one another, as when an override finishes what an upgrade began.
	for _, step := range r.Steps {
		if step.Lockfile == g.lockfile && step.Name == g.pkg.Name && step.From == to {
			to, how, stepped = step.To, slices.Concat(how, describeStep(step, g.arrived(r)), fits.describe(step)), true
		}
		for _, moved := range slices.Concat(step.Parents, step.Family) {
			if stepped && step.Lockfile == g.lockfile && moved.Name == g.pkg.Name && moved.From == to {
				to, how = moved.To, append(how, "Upgraded further for the sake of "+step.Name+".")
			}
		}
	}
	if !stepped {
		to, how = strings.Join(g.arrived(r), ", "), []string{"Came with another upgrade."}
		if i := slices.IndexFunc(r.Steps, g.isParentIn); i >= 0 && to != "" {
			how = []string{"Upgraded for the sake of " + r.Steps[i].Name + "."}
		}
	}
	if to == "" {
		to = "removed"
	}
	return to, how
}

// arrived lists the versions of the group's package that are new to the lockfile.
func (g group) arrived(r *fix.Result) []string {
	for _, change := range r.Changes {
		if change.Lockfile == g.lockfile && change.Name == g.pkg.Name {
			return onlyIn(change.To, change.From)
		}
	}
	return nil
}

func describeStep(step fix.Step, arrived []string) []string {
	var how []string
	switch {
	case step.Method != fix.InRange:
	case step.To == "":
		how = append(how, "Nothing needs this copy any more.")
	case !slices.Contains(arrived, step.To):
		how = append(how, "This copy is removed: what needed it now has "+step.To+".")
	default:
		how = append(how, "Within its declared ranges: only the lockfile changes.")
	}
	for _, parent := range step.Parents {
		how = append(how, "Through "+parent.Name+" "+parent.From+" → "+cmp.Or(parent.To, "removed")+".")
	}
	how = append(how, describeCompany(step)...)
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

// verdict is the answer. It never calls an incomplete scan clean.
func verdict(r *fix.Result) string {
	fixed, left, blocking, unselected := len(r.Fixed), 0, 0, 0
	for _, remaining := range r.Remaining {
		if remaining.Code == refusal.NotSelected {
			unselected++
		} else if left++; remaining.Finding.Blocking {
			blocking++
		}
	}
	verdict := tense(r, "Fixed ", "Would fix ")
	switch {
	case fixed+left+unselected == 0 && r.Scan.Complete:
		verdict = "No findings, so nothing to fix."
	case fixed+left+unselected == 0:
		verdict = "Nothing to fix in what could be checked."
	case fixed+left == 0:
		verdict = "No findings in the packages that --package names."
	case left == 0 && unselected > 0:
		verdict += plaintext.Count(fixed, "finding") + "; none left in the packages that --package names."
	case left == 0:
		verdict += plaintext.Count(fixed, "finding") + "; none left."
	default:
		verdict += plaintext.Number(fixed) + " of " + plaintext.Count(fixed+left, "finding") + "; " +
			plaintext.Number(left) + " left, " + plaintext.Number(blocking) + " blocking."
	}
	if lines := len(linesToChange(r)); lines > 0 {
		verdict += tense(r, " That breaks ", " That would break ") + plaintext.Count(lines, "line") + "."
	}
	if unselected > 0 {
		verdict += " Left alone: " + plaintext.Count(unselected, "finding") + " in other packages."
	}
	if len(r.Overrides) > 0 {
		verdict += tense(r, " Removed ", " Would remove ") + plaintext.Number(len(overrides(r, true))) + " of " +
			plaintext.Count(len(r.Overrides), "override") + "."
	}
	if !r.Scan.Complete {
		verdict += " The scan is incomplete, so there may be more."
	}
	return verdict
}

func tense(r *fix.Result, done, dryRun string) string {
	if r.DryRun {
		return dryRun
	}
	return done
}

// onlyIn returns the versions that others lacks.
func onlyIn(versions, others []string) []string {
	return slices.DeleteFunc(slices.Clone(versions), func(version string) bool { return slices.Contains(others, version) })
}

// total counts all that changes in the lockfiles, which may be far more than the steps.
func total(r *fix.Result) string {
	added, removed := 0, 0
	for _, change := range r.Changes {
		added += len(onlyIn(change.To, change.From))
		removed += len(onlyIn(change.From, change.To))
	}
	if added+removed == 0 {
		return "No locked version changes."
	}
	return "In all, that adds " + plaintext.Count(added, "package version") + " and removes " + plaintext.Number(removed) + "."
}

func overrides(r *fix.Result, removed bool) []fix.OverrideVerdict {
	return slices.DeleteFunc(slices.Clone(r.Overrides), func(o fix.OverrideVerdict) bool { return o.Removed != removed })
}

func describeOverride(o fix.OverrideVerdict) string {
	return o.File + ": " + strings.Join(o.Path, " › ") + " " + o.Spec
}

// untold returns the problems that no finding's reason tells of, as when only overrides were to be checked.
func untold(r *fix.Result) []fix.Problem {
	return slices.DeleteFunc(slices.Clone(r.Problems), func(p fix.Problem) bool {
		return slices.ContainsFunc(r.Remaining, func(left fix.Remaining) bool { return left.Reason == p.Reason })
	})
}

func evidence(f facts.Finding) string {
	if len(f.Usage.Evidence) == 0 {
		return ""
	}
	return f.Usage.Evidence[0].Path + ":" + strconv.Itoa(f.Usage.Evidence[0].Line)
}
