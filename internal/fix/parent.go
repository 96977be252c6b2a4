package fix

import (
	"cmp"
	"context"
	"slices"

	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// edgeMove returns the move of one package's dependency, with the range that it asks for.
func (s *solver) edgeMove(ctx context.Context, d lockfile.Dependent, to string) (manager.Move, error) {
	m := manager.Move{
		From: s.idAt(d.To), To: to, Alias: d.Name, Spec: d.Spec, Parent: s.idAt(d.From), Peer: d.Kind == lockfile.Peer, Exact: true,
	}
	// pnpm records no ranges below the project's own.
	if m.Spec == "" && s.has(m.Parent) && s.graph.Format == lockfile.PNPM {
		parent, err := s.registry.Release(ctx, m.Parent)
		if err != nil {
			return m, err
		}
		if parent != nil {
			m.Spec, m.Peer, _ = parent.Request(d.Name)
		}
	}
	m.NewSpec = m.Spec
	return m, nil
}

// moveUnderParent moves a transitive dependency: within its parent's range, else
// by moving the parent, else by an override.
func (s *solver) moveUnderParent(
	ctx context.Context, d lockfile.Dependent, id manager.PackageID, to string, good []string, t trail,
) ([]manager.Move, error) {
	m, err := s.edgeMove(ctx, d, to)
	if err != nil {
		return nil, err
	}
	request := spec.Parse(m.Spec)
	_, isRange := request.Admits(id.Version)
	isHidden := m.Spec == "" && s.graph.Format == lockfile.PNPM
	if admits, _ := request.Admits(to); admits {
		return []manager.Move{m}, nil // Even a new major version: the parent vouches for it.
	}
	if to != "" && !isRange && !isHidden {
		return []manager.Move{m}, s.checkLine(id, to) // A tag or an empty range admits anything.
	}

	isVulnerable := id == t.vulnerable
	canForce := isVulnerable && s.allowOverrides && s.checkLine(id, to) == nil
	if !canForce || !s.mustForce[id] {
		moves, err := s.moveParent(ctx, m, good, t)
		if err == nil || !isVulnerable || refusal.Is(err, refusal.Registry) || ctx.Err() != nil {
			return moves, err
		}
		if !canForce {
			return nil, s.explainPin(m, refusal.Of(err))
		}
	}
	m.Forced, m.Exact = true, false
	return []manager.Move{m}, nil
}

func (s *solver) explainPin(m manager.Move, cause *refusal.Refusal) error {
	code, force := cause.Code, " to force "+m.From.Name+"@"+m.To+"."
	next := "Pass --overrides" + force
	switch isMajor := s.checkLine(m.From, m.To) != nil; {
	case code == refusal.NeedsMajor && isMajor:
		next = "Pass --major."
	case code == refusal.NeedsMajor:
		next = "Pass --major, or --overrides" + force
	case isMajor:
		next = "Pass --overrides --major" + force
	}
	if s.allowOverrides {
		code = refusal.NeedsMajor
	}
	asks := m.Parent.String() + " asks for " + m.Alias + " " + spec.Parse(m.Spec).Range
	if m.Spec == "" || m.Parent.Version == "" {
		asks = m.Parent.Name + " needs " + m.Alias
	}
	if cause.Code == refusal.WouldBreak {
		return because(asks+".", cause)
	}
	return refusal.New(code, next, "%s. %s", asks, cause.Reason)
}

// laterVersions lists the safe versions above a parent.
func (s *solver) laterVersions(ctx context.Context, parent manager.PackageID) ([]string, error) {
	if !s.has(parent) {
		return nil, refusal.New(refusal.NeedsOverride, "", "%s does not come from a registry, so fscan cannot upgrade it.", parent.Name)
	}
	known, err := s.known(parent.Name)
	if err != nil {
		return nil, err
	}
	if upgrade.IsMalware(parent.Version, known) {
		return nil, isMalware(parent)
	}
	return s.candidates(ctx, parent, parent.Version, "", known)
}

func isMalware(id manager.PackageID) *refusal.Refusal {
	return refusal.New(refusal.Malware, "Deal with that first.", "%s is malware, which fscan never changes.", id)
}

// moveParent moves a parent to its lowest version that admits one of good, or
// that does without the package.
func (s *solver) moveParent(ctx context.Context, child manager.Move, good []string, t trail) ([]manager.Move, error) {
	parent := child.Parent
	candidates, err := s.laterVersions(ctx, parent)
	if err != nil {
		return nil, err
	}
	admitsGood := map[string]bool{}
	to, skipped, err := s.firstUsable(ctx, parent, candidates, func(r *manager.Release) bool {
		spec, _, needed := r.Request(child.Alias)
		if _, seen := admitsGood[spec]; !seen {
			admitsGood[spec] = highestAdmitted(spec, good) != "" || s.pinsGoodPrerelease(child.From.Name, spec, good)
		}
		return !needed || admitsGood[spec]
	})
	if err != nil {
		return nil, err
	}
	var later []string
	if to != "" {
		later = candidates[slices.Index(candidates, to):]
	}
	moves, err := s.moveAll(ctx, parent, to, later, t)
	if to == "" && refusal.Is(err, refusal.NeedsOverride) {
		return nil, cmp.Or(skipped, refusal.New(refusal.NeedsOverride, "", "No later version of %s admits a safe one.", parent.Name))
	}
	return moves, err
}

// pinsGoodPrerelease reports whether a spec names a prerelease that is as good as the first of good.
// fscan takes no prerelease on its own, but a parent may: @octokit/rest 20 pins 11.4.4-cjs.2 of a plugin.
func (s *solver) pinsGoodPrerelease(name, request string, good []string) bool {
	v, isExact := semver.Parse(spec.Parse(request).Range)
	if !isExact || v.Prerelease == "" || len(good) == 0 || isBelow(v.String(), good[0]) {
		return false
	}
	known, err := s.known(name)
	return err == nil && upgrade.Obstacle(good[0], v.String(), known) == nil
}

// highestAdmitted returns the last of versions that a spec allows, or "".
func highestAdmitted(request string, versions []string) string {
	allowed, isRange := semver.ParseRange(spec.Parse(request).Range)
	for _, version := range slices.Backward(versions) {
		if v, _ := semver.ParseLoose(version); isRange && allowed.Allows(v) {
			return version
		}
	}
	return ""
}

// moveBundler takes the package that bundles id as high as its ranges allow. No registry
// says which versions a package bundles, so only the proof can tell whether that helps.
func (s *solver) moveBundler(ctx context.Context, id, bundler manager.PackageID, t trail) ([]manager.Move, error) {
	later, err := s.laterVersions(ctx, bundler)
	if refusal.Is(err, refusal.Registry) {
		return nil, err
	}
	later = sameLine(later, bundler.Version)
	for _, d := range s.edgesTo(bundler) {
		later = later[:slices.Index(later, highestAdmitted(d.Spec, later))+1]
	}
	if err == nil && len(later) > 0 {
		within := *s
		within.inRangeOnly = true
		if moves, err := within.moveAll(ctx, bundler, later[len(later)-1], later[len(later)-1:], t); err == nil || refusal.Is(err, refusal.Registry) {
			return moves, err
		}
	}
	return nil, bundled(id, bundler)
}

func (s *state) bundlerOf(d lockfile.Dependent) manager.PackageID {
	return s.idAt(upgrade.Bundler(s.graph, s.dependents, d.From))
}

func bundled(id, bundler manager.PackageID) error {
	return refusal.New(refusal.Bundled, "Upgrade "+bundler.Name+" to a version that bundles a fixed copy.",
		"%s is bundled inside %s, and cannot move by itself.", id, bundler)
}
