package fix

import (
	"cmp"
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/fix/fit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/upgrade"
)

// netSteps tells steps from the project as it was to the project as it ends, whatever lay between:
// one step for a package that moved in several passes, and each edit and member of a family once.
func netSteps(start, end *state, steps []Step) (net []Step) {
	for _, step := range steps {
		own := netUpgrade(start, end, Upgrade{step.Name, step.From, step.To})
		step.From, step.To = own.From, own.To
		if i := slices.IndexFunc(net, func(other Step) bool { return other.Name == step.Name && other.From == step.From }); i >= 0 {
			net[i] = joinSteps(net[i], step)
		} else {
			net = append(net, step)
		}
	}
	toldMembers, toldEdits := map[Upgrade]bool{}, map[string]bool{}
	ownEdits := make([][]Edit, len(net))
	for i, step := range net {
		step.Edits = slices.DeleteFunc(slices.Clone(step.Edits), func(change Edit) bool { return !slices.Contains(change.Path, step.Name) })
		ownEdits[i] = netEdits(start, end, &step, toldEdits)
	}
	// What else several steps share goes to the one that needed no parent.
	for _, hasParents := range []bool{false, true} {
		for i := range net {
			step := &net[i]
			if (len(step.Parents) > 0) != hasParents {
				continue
			}
			own := Upgrade{step.Name, step.From, step.To}
			toldMembers[own] = true
			step.Parents = netUpgrades(start, end, step.Parents, map[Upgrade]bool{own: true})
			step.Family = slices.DeleteFunc(netUpgrades(start, end, step.Family, toldMembers), func(member Upgrade) bool {
				return slices.Contains(step.Parents, member)
			})
			step.Edits = append(ownEdits[i], netEdits(start, end, step, toldEdits)...)
			isMajor := func(u Upgrade) bool { return upgrade.IsMajor(u.From, u.To) }
			step.Major = step.Major || slices.ContainsFunc(slices.Concat(step.Parents, step.Family), isMajor)
		}
	}
	return net
}

// joinSteps makes one step of two that moved a package in turn.
func joinSteps(first, second Step) Step {
	joined := second
	joined.Method, joined.Major = moreInvasive(first.Method, second.Method), first.Major || second.Major
	joined.Parents = slices.Concat(first.Parents, second.Parents)
	joined.Family = slices.Concat(first.Family, second.Family)
	joined.Edits = slices.Concat(first.Edits, second.Edits)
	joined.Brings = slices.Concat(first.Brings, second.Brings)
	joined.Breaks = slices.Concat(first.Breaks, second.Breaks)
	if gravity(first.Result) > gravity(second.Result) {
		joined.Verdict, joined.Reason = first.Verdict, first.Reason
	}
	return joined
}

// gravity orders fits, so that the worst is told. A move within the declared ranges adds nothing to what a comparison found.
func gravity(result fit.Result) int {
	if result.Reason == WithinRanges {
		return -1
	}
	return slices.Index([]fit.Verdict{fit.Checked, fit.Unchecked, fit.Breaks}, result.Verdict)
}

// netUpgrade replaces a version that was only passed through by the one before it, or after it.
func netUpgrade(start, end *state, u Upgrade) Upgrade {
	from := manager.PackageID{Name: u.Name, Version: u.From}
	if !start.has(from) {
		for _, version := range versionsOnlyIn(start, end)[u.Name] {
			if isBelow(version, u.From) {
				from.Version = version
			}
		}
	}
	if u.From = from.Version; u.To == "" || end.has(manager.PackageID{Name: u.Name, Version: u.To}) {
		return u
	}
	later := slices.DeleteFunc(versionsOnlyIn(end, start)[u.Name], func(version string) bool { return isBelow(version, u.To) })
	u.To = cmp.Or(successor(start, end, from), cmp.Or(later...))
	return u
}

// netUpgrades returns the net form of the upgrades that are not told yet, and adds them to told.
func netUpgrades(start, end *state, upgrades []Upgrade, told map[Upgrade]bool) (net []Upgrade) {
	for _, u := range upgrades {
		if u = netUpgrade(start, end, u); !told[u] && u.From != u.To {
			told[u] = true
			net = append(net, u)
		}
	}
	return net
}

// netEdits returns a step's edits that are not told yet, with the values that the files had and end with.
func netEdits(start, end *state, step *Step, told map[string]bool) (net []Edit) {
	for _, change := range step.Edits {
		for file := range end.files {
			if path.Join(path.Dir(step.Lockfile), file) != change.File {
				continue
			}
			was, _ := start.files.Get(file, change.Path...)
			is, remains := end.files.Get(file, change.Path...)
			if place := (manager.Move{Declared: &is}).Edge(); remains && was.Value != is.Value && !told[place] {
				told[place] = true
				net = append(net, Edit{File: change.File, Path: change.Path, From: was.Value, To: is.Value})
			}
		}
	}
	return net
}
