package fix

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/manifest"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/upgrade"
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
	// note says why to is not the version that a scan advises.
	note string
}

// solver finds the least invasive moves for one state of a project. It changes
// nothing, and is safe for concurrent use.
type solver struct {
	*state
	overrides []manifest.Override
	registry  *manager.Registry
	known     func(name string) ([]advisories.Advisory, error)
	// tooNew holds the versions that the manager's minimum release age has refused.
	tooNew map[manager.PackageID]bool

	allowMajor, allowOverrides bool
}

// solve aims at the version that clears the most, and settles for less where
// that cannot be had. If nothing can, the error says what stops the best.
func (s *solver) solve(ctx context.Context, n need) (plan, error) {
	known, err := s.known(n.Name)
	if err != nil {
		return plan{}, err
	}
	target, _ := upgrade.Target(n.Version, known)
	left := func(version string) int { return leftAt(n, target, version, known) }
	if n.floor == n.Version && (target == "" || left(target) == len(n.advisories)) {
		return plan{}, noFix()
	}
	candidates, err := s.candidates(ctx, n.PackageID, n.floor, target, known)
	if err != nil {
		return plan{}, err
	}

	var obstacle error
	if target != "" && !slices.ContainsFunc(candidates, func(v string) bool { return left(v) <= left(target) }) {
		obstacle = unpublished(manager.PackageID{Name: n.Name, Version: target})
	}
	for most := range len(n.advisories) {
		good := slices.DeleteFunc(slices.Clone(candidates), func(v string) bool { return left(v) > most })
		if !slices.ContainsFunc(good, func(v string) bool { return left(v) == most }) {
			continue
		}
		p := plan{}
		var skipped *refusal.Refusal
		if p.to, skipped, err = s.firstUsable(ctx, n.Name, good, nil); p.to != "" {
			p.moves, err = s.moveAll(ctx, n.PackageID, p.to, good, trail{n.PackageID, map[goal]error{}})
		} else if err == nil {
			err, skipped = skipped, nil
		}
		if skipped == nil && most == left(target) && isBelow(target, p.to) {
			skipped = unpublished(manager.PackageID{Name: n.Name, Version: target})
		}
		switch {
		case err == nil && skipped != nil:
			p.note = skipped.Reason
			return p, nil
		case err == nil:
			return p, nil
		case obstacle == nil && skipped != nil:
			r := refusal.Of(err)
			obstacle = &refusal.Refusal{Code: r.Code, Reason: skipped.Reason + " " + r.Reason, Next: r.Next}
		case obstacle == nil:
			obstacle = err
		}
	}
	if obstacle == nil {
		obstacle = noFix()
	}
	return plan{}, obstacle
}

// leftAt counts the need's advisories that a version does not clear. To be past
// an advisory's range is not enough: it must also be at or past a named fix.
func leftAt(n need, target, version string, known []advisories.Advisory) (left int) {
	for i := range known {
		a := &known[i]
		if !slices.Contains(n.advisories, a.ID) {
			continue
		}
		fix := a.FixedIn(n.Version)
		if fix == "" {
			fix = target
		}
		if a.Affects(version) || n.floor == n.Version && (fix == "" || isBelow(version, fix)) {
			left++
		}
	}
	return left
}

func isBelow(version, other string) bool {
	v, ok := semver.ParseLoose(version)
	w, otherOK := semver.ParseBound(other)
	return ok && otherOK && v.Compare(w) < 0
}

func noFix() *refusal.Refusal {
	return refusal.New(refusal.NoFix, "Replace the package, or ignore the finding in .fscan.yaml with a reason.", "No fixed version is known.")
}

func unpublished(id manager.PackageID) *refusal.Refusal {
	return refusal.New(refusal.Unpublished, "Run fscan fix again when the registry has it.", "%s is not published in the project's registry.", id)
}

// candidates lists the published versions above floor that bring no new advisory,
// lowest first. The only prerelease among them can be the target.
func (s *solver) candidates(ctx context.Context, id manager.PackageID, floor, target string, known []advisories.Advisory) ([]string, error) {
	published, err := s.registry.Versions(ctx, id.Name)
	if err != nil {
		return nil, err
	}
	published = slices.DeleteFunc(slices.Clone(published), func(v semver.Version) bool { return v.Prerelease != "" })
	if v, ok := semver.Parse(target); ok && v.Prerelease != "" {
		if found, _ := s.registry.Release(ctx, manager.PackageID{Name: id.Name, Version: target}); found != nil {
			published = append(published, v)
			slices.SortFunc(published, semver.Version.Compare)
		}
	}
	var candidates []string
	for _, v := range published {
		if version := v.String(); isBelow(floor, version) && version != id.Version && upgrade.Obstacle(id.Version, version, known) == nil {
			candidates = append(candidates, version)
		}
	}
	return candidates, nil
}

// firstUsable returns the lowest of versions that fits and is neither deprecated
// nor too new, or "". It also says why it passed over the first that it did.
func (s *solver) firstUsable(ctx context.Context, name string, versions []string, fits func(*manager.Release) bool) (version string, skipped *refusal.Refusal, err error) {
	// A question costs a run of the manager, so a long search goes on by halving.
	const oneByOne = 5
	check := func(version string) (bool, error) {
		id := manager.PackageID{Name: name, Version: version}
		r, err := s.registry.Release(ctx, id)
		var why *refusal.Refusal
		switch {
		case err != nil:
			return false, err
		case r == nil:
			why = unpublished(id)
		case fits != nil && !fits(r):
			return false, nil
		case r.Deprecated.Value != "":
			why = refusal.New(refusal.Deprecated, "Upgrade by hand if you accept that, or replace the package.", "%s is deprecated: %q.", id, firstSentence(r.Deprecated.Value))
		case s.tooNew[id]:
			why = tooNew(id.String())
		}
		if skipped == nil {
			skipped = why
		}
		return why == nil, nil
	}
	for asked := 0; len(versions) > 0 && asked < oneByOne; versions = versions[1:] {
		if !s.registry.IsKnown(manager.PackageID{Name: name, Version: versions[0]}) {
			asked++
		}
		if ok, err := check(versions[0]); err != nil {
			return "", skipped, err
		} else if ok {
			return versions[0], skipped, nil
		}
	}
	for len(versions) > 0 {
		middle := len(versions) / 2
		ok, err := check(versions[middle])
		switch {
		case err != nil:
			return "", skipped, err
		case ok:
			version, versions = versions[middle], versions[:middle]
		default:
			versions = versions[middle+1:]
		}
	}
	return version, skipped, nil
}

func firstSentence(s string) string {
	s, _, _ = strings.Cut(s, ". ")
	return fmt.Sprintf("%.120s", strings.TrimSuffix(s, "."))
}

func tooNew(what string) *refusal.Refusal {
	return refusal.New(refusal.TooNew, "Run fscan fix again when it is old enough, or exempt it in the package manager's settings.",
		"%s is held back by the project's minimum release age.", what)
}
