package fix

import (
	"cmp"
	"maps"
	"slices"

	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/internal/upgrade"
)

// blame is the failure of an attempt that is traced to some of its needs, each with
// its reason. The others can be tried again without them.
type blame map[manager.PackageID]error

func (blame) Error() string { return "some upgrades failed their proof" }

// prove checks the result of an attempt. It returns a blame wherever it can tell the cause.
func (a *attempt) prove() error {
	failed := blame{}
	var untraced error
	note := func(culprits []need, err error) {
		if len(culprits) == 0 {
			untraced = cmp.Or(untraced, err)
		}
		for _, n := range culprits {
			failed[n.PackageID] = cmp.Or(failed[n.PackageID], err)
		}
	}
	for _, n := range a.needs {
		if a.state.has(n.PackageID) {
			note([]need{n}, a.whyKept(n))
		}
	}
	for _, m := range a.moves {
		if err := a.checkMajor(m); err != nil {
			note(a.needsWith(func(other manager.Move) bool { return other.From == m.From }), err)
		}
	}
	// The manager also moves packages that no plan names, below those that it does.
	for _, id := range slices.SortedFunc(maps.Keys(a.current.copies), compareIDs) {
		if len(a.ties[id.Name]) == 0 || a.state.has(id) {
			continue
		}
		if err := checkTies(a.ties, id, successor(a.current, a.state, id)); err != nil {
			note(a.culprits(id), err)
		}
	}
	for _, h := range harms(a.current, a.state, a.moves) {
		note(a.culprits(h.subject), h.Refusal)
	}
	for _, found := range a.unmet {
		if !a.isAllowed(found) {
			note(a.culprits(found.subject), found.Refusal)
		}
	}
	switch {
	case len(failed) > 0:
		return failed
	case untraced == nil && len(a.state.findings) >= len(a.current.findings):
		return refusal.New(refusal.NotMoved, "Upgrade by hand.", "The upgrade cleared no finding.")
	}
	return untraced
}

func (a *attempt) whyKept(n need) error {
	for _, d := range a.state.edgesTo(n.PackageID) {
		if !d.Direct && a.state.graph.Packages[d.To].Bundled {
			return bundled(n.PackageID, a.state.bundlerOf(d))
		}
	}
	return refusal.New(refusal.NotMoved, "Run fscan why "+plaintext.ShellWord(n.String())+" to see what needs it, and upgrade by hand.",
		"The package manager kept %s although it was asked for %s.", n.PackageID, cmp.Or(a.plans[n.PackageID].to, "a tree without it"))
}

// checkMajor refuses a major upgrade that was the manager's own choice.
func (a *attempt) checkMajor(m manager.Move) error {
	planned := slices.ContainsFunc(a.moves, func(other manager.Move) bool {
		return other.From == m.From && upgrade.IsMajor(m.From.Version, other.To)
	})
	if a.options.Major || planned {
		return nil
	}
	if to := majorTaken(a.current.graph, a.state.graph, m.From); to != "" {
		return refusal.New(refusal.NeedsMajor, "Pass --major.",
			"The package manager takes %s from %s to %s, a major upgrade, although %s would do.", m.From.Name, m.From.Version, to, m.To)
	}
	return nil
}

// culprits returns the needs whose moves made a package arrive or go.
func (a *attempt) culprits(subject manager.PackageID) []need {
	arrived := a.state.has(subject)
	if a.untouched.has(subject) == arrived && a.current.has(subject) != arrived {
		return a.needs // The manager does that whatever it is asked.
	}
	if !arrived {
		return a.nearestMovers(a.current, a.state, subject, func(id manager.PackageID, _ string) []need {
			return a.needsWith(func(m manager.Move) bool { return m.From == id })
		})
	}
	return a.nearestMovers(a.state, a.current, subject, func(id manager.PackageID, child string) []need {
		// Of the needs that move one package, those that take it highest decide its version.
		highest := ""
		for _, n := range a.needs {
			for _, m := range a.plans[n.PackageID].moves {
				if m.From.Name == id.Name && !isBelow(id.Version, m.To) && (highest == "" || isBelow(highest, m.To)) {
					highest = m.To
				}
			}
		}
		return a.needsWith(func(m manager.Move) bool {
			return m.From.Name == id.Name && (m.To == highest || isBelow(m.To, highest) && a.asksAlike(id, m.To, child))
		})
	})
}

// asksAlike reports whether another version of a package has the same range for a dependency, and so would bring the same.
func (a *attempt) asksAlike(id manager.PackageID, version, dependency string) bool {
	one, other := a.registry.Cached(id), a.registry.Cached(manager.PackageID{Name: id.Name, Version: version})
	if one == nil || other == nil {
		return false
	}
	wants := one.Regular.Value[dependency]
	return wants != "" && wants == other.Regular.Value[dependency]
}

// nearestMovers walks up from a package, through those that only one state has, to
// the first that some needs move. movers is also told by which dependency the walk came up.
func (a *attempt) nearestMovers(
	in, other *state, start manager.PackageID, movers func(id manager.PackageID, child string) []need,
) (found []need) {
	seen, cameBy := map[manager.PackageID]bool{}, map[manager.PackageID]string{}
	for queue := []manager.PackageID{start}; len(queue) > 0; queue = queue[1:] {
		id := queue[0]
		if seen[id] || other.has(id) {
			continue
		}
		seen[id] = true
		if needs := movers(id, cameBy[id]); len(needs) > 0 {
			found = append(found, needs...)
			continue
		}
		for _, d := range in.edgesTo(id) {
			queue, cameBy[in.idAt(d.From)] = append(queue, in.idAt(d.From)), d.Name
		}
	}
	return found
}

func (a *attempt) needsWith(match func(manager.Move) bool) []need {
	return slices.DeleteFunc(slices.Clone(a.needs), func(n need) bool { return !slices.ContainsFunc(a.plans[n.PackageID].moves, match) })
}

// blameFor lays an error on the needs that have a matching move, if any has.
func (a *attempt) blameFor(match func(manager.Move) bool, err error) error {
	failed := blame{}
	for _, n := range a.needsWith(match) {
		failed[n.PackageID] = err
	}
	if len(failed) == 0 {
		return err
	}
	return failed
}

// divide separates the needs that a manager's error names from the rest. It halves
// them only if the error names all or none.
func (a *attempt) divide(err error) (rest, suspects []need) {
	if suspects = a.suspects(err); suspects == nil {
		return a.needs[:len(a.needs)/2], a.needs[len(a.needs)/2:]
	}
	return a.needsWithout(suspects), suspects
}

// suspects returns the needs that an error names, by the surest sign that tells some from the others.
func (a *attempt) suspects(err error) []need {
	for _, isNamed := range []func(manager.Move) bool{
		func(m manager.Move) bool {
			return manager.Mentions(err, m.From.Name+"@"+m.To, m.From.Name+"@npm:"+m.To)
		},
		func(m manager.Move) bool { return manager.Mentions(err, m.From.Name) && manager.Mentions(err, m.To) },
		func(m manager.Move) bool { return manager.Mentions(err, m.From.Name+"@") },
		a.needsWhatIsNamed(err),
	} {
		if named := a.needsWith(isNamed); len(named) > 0 && len(named) < len(a.needs) {
			return named
		}
	}
	return nil
}

// needsWhatIsNamed matches a move whose version needs a package that an error names:
// of a dependency that cannot be found, most managers name only that.
func (a *attempt) needsWhatIsNamed(err error) func(manager.Move) bool {
	return func(m manager.Move) bool {
		release := a.registry.Cached(manager.PackageID{Name: m.From.Name, Version: m.To})
		if release == nil {
			return false
		}
		for name := range release.Regular.Value {
			if manager.Mentions(err, " "+name+"@", "/"+name+" ", "/"+name+":", `"`+name+`"`) {
				return true
			}
		}
		return false
	}
}
