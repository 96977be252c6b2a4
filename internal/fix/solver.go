package fix

import (
	"cmp"
	"context"
	"slices"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// need is an installed version that should go.
type need struct {
	manager.PackageID
	// advisories are the ids of its findings.
	advisories []string
	// floor is the version that a replacement must exceed. It is below the installed
	// one when that has only just arrived, as the highest in some range.
	floor string
}

// plan is the way to meet one need.
type plan struct {
	to    string
	moves []manager.Move
	// followUps clear the findings that moves brought in.
	followUps []manager.Move
	// family names the packages that move only to keep a bond.
	family []manager.PackageID
	// note says why to is not the version that a scan advises.
	note string
}

// solver finds the least invasive moves for one state of a project. It changes
// nothing, and is safe for concurrent use.
type solver struct {
	*state
	settings upgrade.Settings
	holders  *upgrade.Holders
	ties     upgrade.Ties
	registry *manager.Registry
	known    func(name string) ([]advisories.Advisory, error)
	// tooNew holds the versions that the manager's minimum release age has refused.
	tooNew map[manager.PackageID]bool
	// unfit holds the versions to pass over, each with the error to give if no other serves.
	unfit map[manager.PackageID]error

	contents *contents
	// lockfile is its path in the report. node and nodePin are the session's.
	lockfile, node string
	nodePin        project.NodePin

	allowMajor, allowOverrides, allowBreaking bool
	// mayBreak is set once no plan is found that keeps every bond and engine, if breaking is allowed.
	mayBreak bool
	// mustForce holds the packages whose parents are not to be upgraded again.
	mustForce map[manager.PackageID]bool
	// inRangeOnly forbids every change to a manifest.
	inRangeOnly bool
}

// solve plans for a need. It breaks something only as a last resort, even where that is allowed.
func (s *solver) solve(ctx context.Context, n need) (plan, error) {
	p, err := s.clearMost(ctx, n)
	if !s.allowBreaking || !refusal.Is(err, refusal.WouldBreak) {
		return p, err
	}
	breaking := *s
	breaking.mayBreak = true
	return breaking.clearMost(ctx, n)
}

// clearMost aims at the version that clears the most, and settles for less where
// that cannot be had. If nothing can, the error says what stops the best.
func (s *solver) clearMost(ctx context.Context, n need) (plan, error) {
	if !s.has(n.PackageID) {
		return plan{}, refusal.New(refusal.Unsupported, "Change that address, or lock again.", "Only a download address names %s.", n)
	}
	known, err := s.known(n.Name)
	if err != nil {
		return plan{}, err
	}
	target, _ := upgrade.Target(n.Version, known)
	if !n.hasFix(target, known) {
		return s.escape(ctx, n, known)
	}
	if target != "" {
		// Most needs take no other question.
		if _, err := s.registry.Release(ctx, n.at(target)); err != nil {
			return plan{}, err
		}
	}
	candidates, err := s.candidates(ctx, n.PackageID, n.floor, target, known)
	if err != nil {
		return plan{}, err
	}
	left := map[string]int{}
	for _, version := range slices.Concat(candidates, []string{target}) {
		left[version] = leftAt(n, target, version, known)
	}

	var obstacle error
	if target != "" && !slices.ContainsFunc(candidates, func(v string) bool { return left[v] <= left[target] }) {
		obstacle = unpublished(n.at(target))
	}
	for most := range len(n.advisories) {
		good := slices.DeleteFunc(slices.Clone(candidates), func(v string) bool { return left[v] > most })
		if !slices.ContainsFunc(good, func(v string) bool { return left[v] == most }) {
			continue
		}
		expected := ""
		if most == left[target] {
			expected = target
		}
		makePlan := func(s *solver) (plan, error) { return s.planFor(ctx, n, good, expected) }
		p, err := s.withFamily(ctx, makePlan)
		if err != nil && s.allowOverrides && !s.mustForce[n.PackageID] && !refusal.Is(err, refusal.Registry) {
			// It may be a parent whose family cannot follow.
			forcing := *s
			forcing.mustForce = map[manager.PackageID]bool{n.PackageID: true}
			if forced, err := forcing.withFamily(ctx, makePlan); err == nil {
				return forced, nil
			}
		}
		if err == nil {
			return p, nil
		}
		obstacle = cmp.Or(obstacle, err)
	}
	if refusal.Is(obstacle, refusal.Unpublished) || refusal.Is(obstacle, refusal.Deprecated) {
		if p, err := s.escape(ctx, n, known); err == nil || refusal.Is(err, refusal.Registry) {
			return p, err
		}
	}
	return plan{}, cmp.Or[error](obstacle, noFix())
}

// planFor moves a need to the lowest usable version among good. It says why, if that is not the expected one.
func (s *solver) planFor(ctx context.Context, n need, good []string, expected string) (plan, error) {
	to, skipped, err := s.firstUsable(ctx, n.PackageID, good, nil)
	if err != nil {
		return plan{}, err
	}
	if to == "" {
		return plan{}, skipped
	}
	if skipped == nil && isBelow(expected, to) {
		skipped = unpublished(n.at(expected))
	}
	p := plan{to: to}
	if skipped != nil {
		p.note = skipped.Reason
	}
	if p.moves, err = s.moveAll(ctx, n.PackageID, to, good, newTrail(n)); err != nil && skipped != nil {
		err = because(skipped.Reason, err)
	}
	return p, err
}

func (n need) at(version string) manager.PackageID {
	return manager.PackageID{Name: n.Name, Version: version}
}

// hasFix reports whether there is a version to aim at.
func (n need) hasFix(target string, known []advisories.Advisory) bool {
	return n.floor != n.Version || target != "" && leftAt(n, target, target, known) < len(n.advisories)
}

// ends reports whether one of the need's advisories spares the latest versions.
func (n need) ends(known []advisories.Advisory) bool {
	return slices.ContainsFunc(known, func(a advisories.Advisory) bool {
		isOpen := slices.ContainsFunc(a.Ranges, func(r advisories.Range) bool { return r.To == "" })
		return slices.Contains(n.advisories, a.ID) && !isOpen
	})
}

// isHopeless reports, without asking the registry, that nothing can be done for a need.
func (s *solver) isHopeless(n need) bool {
	known, err := s.known(n.Name)
	if target, _ := upgrade.Target(n.Version, known); err != nil || n.hasFix(target, known) {
		return false
	}
	return slices.ContainsFunc(s.edgesTo(n.PackageID), func(d lockfile.Dependent) bool {
		_, isExact := semver.Parse(spec.Parse(d.Spec).Range)
		return d.Direct && (isExact || !n.ends(known))
	})
}

// escape does for a need with no fix to be had what the manager's own update could: within
// the declared ranges, it takes a published version past the advisory's last, or
// parents that do without the package.
func (s *solver) escape(ctx context.Context, n need, known []advisories.Advisory) (p plan, err error) {
	within := *s
	within.inRangeOnly, within.allowMajor, within.allowOverrides = true, false, false
	var good []string
	if n.ends(known) {
		if good, err = s.candidates(ctx, n.PackageID, n.floor, "", known); err != nil {
			return plan{}, err
		}
		good = slices.DeleteFunc(good, func(version string) bool {
			isCleared := func(a advisories.Advisory) bool { return slices.Contains(n.advisories, a.ID) && !a.Affects(version) }
			return !slices.ContainsFunc(known, isCleared)
		})
		if p.to, _, err = s.firstUsable(ctx, n.PackageID, good, nil); err != nil {
			return plan{}, err
		}
	}
	p, err = within.withFamily(ctx, func(s *solver) (plan, error) {
		moves, err := s.moveAll(ctx, n.PackageID, p.to, good, newTrail(n))
		return plan{to: p.to, moves: moves}, err
	})
	if refusal.Is(err, refusal.Registry) {
		return plan{}, err
	} else if err != nil {
		return plan{}, noFix()
	}
	if p.to != "" {
		p.note = "No advisory names " + p.to + " as the fix, but it is past the versions that are listed as affected."
	}
	return p, nil
}

// leftAt counts the need's advisories that a version does not clear, and those that it brings.
// To be past an advisory's range is not enough: it must also be at or past a named fix.
func leftAt(n need, target, version string, known []advisories.Advisory) (left int) {
	for i := range known {
		a := &known[i]
		if !slices.Contains(n.advisories, a.ID) {
			continue
		}
		fix := cmp.Or(a.FixedIn(n.Version), target)
		if a.Affects(version) || n.floor == n.Version && (fix == "" || isBelow(version, fix)) {
			left++
		}
	}
	return left + len(upgrade.Brings(n.Version, version, known))
}

func noFix() *refusal.Refusal {
	return refusal.New(refusal.NoFix, "Replace the package, or ignore the finding in .fscan.yaml with a reason.",
		"No fixed version is known.")
}
