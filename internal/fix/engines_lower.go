package fix

import (
	"context"
	"slices"

	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/upgrade"
)

// moveToOlder returns the moves that rid the project of a new package which its Node.js is too old for. A manager takes the
// highest version in a new range, and a lower one may run: of that package, or else of the nearest that brings it.
// It undoes none of the moves made, which the next round would only make again.
func (s *solver) moveToOlder(ctx context.Context, before *solver, id manager.PackageID, made []manager.Move) []manager.Move {
	seen := map[manager.PackageID]bool{}
	var search func(id manager.PackageID, helps func(*manager.Release) bool) []manager.Move
	search = func(id manager.PackageID, helps func(*manager.Release) bool) []manager.Move {
		if seen[id] || !s.has(id) || before.has(id) || s.isDeclared(id) {
			return nil
		}
		seen[id] = true
		fits := func(r *manager.Release) bool { return helps(r) && !s.failsNode(r.Engines.Value["node"]) }
		versions := s.versionsBelow(ctx, id, floorOf(id, versionsOnlyIn(before.state, s.state)[id.Name], made))
		moves := s.lower(ctx, id, versions, fits)
		if len(moves) > 0 {
			return moves
		}
		// A lower parent may admit a version that runs, which the next round then takes.
		older, _, _ := s.firstUsable(ctx, id, sameLine(versions, id.Version), fits)
		for _, d := range s.edgesTo(id) {
			if m, err := s.edgeMove(ctx, d, ""); err == nil && older != "" && !excludes(m.Spec, older) {
				continue // Another parent is in the way.
			}
			moves = append(moves, search(s.idAt(d.From), func(r *manager.Release) bool {
				request, _, isNeeded := r.Request(d.Name)
				return !isNeeded || excludes(request, id.Version) || older != "" && !excludes(request, older)
			})...)
		}
		return moves
	}
	return search(id, func(*manager.Release) bool { return true })
}

// floorOf returns how low a new package may go: to a version that it replaced, or that a move raised it to.
func floorOf(id manager.PackageID, replaced []string, made []manager.Move) string {
	floors := slices.Clone(replaced)
	for _, m := range made {
		if m.From.Name == id.Name && isBelow(m.From.Version, m.To) {
			floors = append(floors, m.To)
		}
	}
	floors = slices.DeleteFunc(floors, func(version string) bool { return isBelow(id.Version, version) })
	return slices.MaxFunc(append(floors, "0.0.0"), semver.Order)
}

// versionsBelow lists the versions from a package's own down to floor that have no further advisory, highest first.
// If the registry fails there are none, and the refusal stands.
func (s *solver) versionsBelow(ctx context.Context, id manager.PackageID, floor string) []string {
	known, err := s.known(id.Name)
	if err != nil {
		return nil
	}
	versions, _ := s.versionsAbove(ctx, manager.PackageID{Name: id.Name, Version: "0.0.0"})
	slices.Reverse(versions)
	return slices.DeleteFunc(versions, func(version string) bool {
		return !isBelow(version, id.Version) || isBelow(version, floor) || len(upgrade.Brings(id.Version, version, known)) > 0
	})
}

// lower moves a new package down to the first of versions that fits, and that every range allows.
func (s *solver) lower(
	ctx context.Context, id manager.PackageID, versions []string, fits func(*manager.Release) bool,
) (moves []manager.Move) {
	versions = slices.Clone(versions)
	for _, d := range s.edgesTo(id) {
		m, err := s.edgeMove(ctx, d, "")
		if err != nil {
			return nil
		}
		versions = slices.DeleteFunc(versions, func(version string) bool { return excludes(m.Spec, version) })
		moves = append(moves, m)
	}
	to, _, _ := s.firstUsable(ctx, id, versions, fits)
	if to == "" {
		return nil
	}
	for i := range moves {
		moves[i].To = to
	}
	return moves
}
