package fix

import (
	"context"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// trail is what one search up the graph has seen, so that it ends in cycles and
// visits a package that many paths lead to once.
type trail struct {
	// vulnerable is where the search began. Only that package may be overridden.
	vulnerable manager.PackageID
	outcomes   map[goal]error
}

type goal struct {
	from manager.PackageID
	to   string
}

// moveAll returns the moves after which nothing depends on id: each dependent gets
// version to, or is itself moved to a version that admits one of good. With no to,
// the package can only be left behind by dependents that no longer need it.
func (s *solver) moveAll(ctx context.Context, id manager.PackageID, to string, good []string, t trail) ([]manager.Move, error) {
	if err, seen := t.outcomes[goal{id, to}]; seen {
		return nil, err
	}
	t.outcomes[goal{id, to}] = nil
	moves, err := s.moveEach(ctx, id, to, good, t)
	t.outcomes[goal{id, to}] = err
	return moves, err
}

func (s *solver) moveEach(ctx context.Context, id manager.PackageID, to string, good []string, t trail) ([]manager.Move, error) {
	moves, err := s.raiseOverrides(id, to)
	if err != nil {
		return nil, err
	}
	overridden := len(moves) > 0
	for _, d := range s.edgesTo(id) {
		var more []manager.Move
		switch {
		case d.Direct:
			more, err = s.moveDeclared(d, id, to, overridden)
		case s.graph.Packages[d.To].Bundled:
			bundler := s.graph.Packages[upgrade.Bundler(s.graph, s.dependents, d.From)]
			err = refusal.New(refusal.Bundled, "Upgrade "+bundler.Name+" to a version that bundles a fixed copy.",
				"%s is bundled inside %s@%s, and cannot move by itself.", id, bundler.Name, bundler.Version)
		case !overridden:
			more, err = s.moveUnderParent(ctx, d, id, to, good, t)
		}
		if err != nil {
			return nil, err
		}
		moves = append(moves, more...)
	}
	return moves, nil
}

// raiseOverrides moves the project's own overrides that hold a package where it is.
func (s *solver) raiseOverrides(id manager.PackageID, to string) ([]manager.Move, error) {
	var moves []manager.Move
	for _, override := range s.overrides {
		request := upgrade.ParseRequest(override.Spec)
		if holds, _ := request.Admits(id.Version); !holds || request.Package(override.Name) != id.Name || to == "" {
			continue
		}
		if err := s.checkLine(id, to); err != nil {
			return nil, err
		}
		moves = append(moves, manager.Move{
			From: id, To: to, Alias: override.Name, Spec: override.Spec, NewSpec: request.Raise(to).String(),
			Declared: &edit.Field{File: override.File, Path: override.Keys, Value: override.Spec},
		})
	}
	return moves, nil
}

func (s *solver) checkLine(id manager.PackageID, to string) error {
	if s.allowMajor || !upgrade.IsMajor(id.Version, to) {
		return nil
	}
	return refusal.New(refusal.NeedsMajor, "Pass --major.", "It takes a major upgrade of %s, from %s to %s.", id.Name, id.Version, to)
}

// moveDeclared moves a direct dependency: within its range, else by raising the range.
// npm wants an overridden one to keep step with its override.
func (s *solver) moveDeclared(d lockfile.Dependent, id manager.PackageID, to string, overridden bool) ([]manager.Move, error) {
	if to == "" {
		return nil, refusal.New(refusal.NeedsOverride, "", "No later version of %s lifts that.", id.Name)
	}
	if err := s.checkLine(id, to); err != nil {
		return nil, err
	}
	places := s.declarations(s.graph.Packages[d.From].Dir, d.Name)
	if len(places) == 0 {
		return nil, refusal.New(refusal.Stale, "Run "+s.manager.Program+" install, then fscan fix again.",
			"The lockfile has %s as a direct dependency, and package.json does not.", d.Name)
	}
	var moves []manager.Move
	for _, declared := range places {
		request := upgrade.ParseRequest(declared.Value)
		m := manager.Move{From: id, To: to, Alias: d.Name, Declared: &declared, Spec: declared.Value, NewSpec: declared.Value, Exact: !overridden}
		admits, isRange := request.Admits(to)
		holds, _ := request.Admits(id.Version)
		switch {
		case strings.ContainsAny(request.Range, ":/"):
			return nil, refusal.New(refusal.Unsupported, "Upgrade it by hand.", "%s asks for %s as %q, which is not a range.", declared.File, d.Name, declared.Value)
		case overridden && !holds:
			continue
		case isRange && (!admits || overridden):
			m.NewSpec = request.Raise(to).String()
		}
		moves = append(moves, m)
	}
	return moves, nil
}

// moveUnderParent moves a transitive dependency: within its parent's range, else
// by moving the parent, else by an override.
func (s *solver) moveUnderParent(ctx context.Context, d lockfile.Dependent, id manager.PackageID, to string, good []string, t trail) ([]manager.Move, error) {
	from := &s.graph.Packages[d.From]
	m := manager.Move{From: id, To: to, Alias: d.Name, Spec: d.Spec, Parent: manager.PackageID{Name: from.Name, Version: from.Version}, Peer: d.Kind == lockfile.Peer, Exact: true}
	if m.Spec == "" && from.Source == lockfile.Registry && s.graph.Format == lockfile.PNPM {
		// pnpm records no ranges below the project's own.
		parent, err := s.registry.Release(ctx, m.Parent)
		if err != nil {
			return nil, err
		}
		if parent != nil {
			m.Spec, m.Peer, _ = parent.Request(d.Name)
		}
	}
	m.NewSpec = m.Spec
	request := upgrade.ParseRequest(m.Spec)
	// A tag or an empty range admits anything. A range that pnpm hides may not.
	admits, isRange := request.Admits(to)
	hidden := m.Spec == "" && s.graph.Format == lockfile.PNPM
	if to != "" && (admits || !isRange && !hidden) {
		return []manager.Move{m}, s.checkLine(id, to)
	}

	moves, err := s.moveParent(ctx, from, m, good, t)
	if err == nil || refusal.Is(err, refusal.Registry) || ctx.Err() != nil {
		return moves, err
	}
	if id != t.vulnerable {
		return nil, err
	}
	if s.allowOverrides && s.checkLine(id, to) == nil {
		m.Forced, m.Exact = true, false
		return []manager.Move{m}, nil
	}
	return nil, s.explainPin(m, refusal.Of(err))
}

func (s *solver) explainPin(m manager.Move, cause *refusal.Refusal) error {
	flags := "--overrides"
	if s.checkLine(m.From, m.To) != nil {
		flags += " --major"
	}
	next := "Pass " + flags + " to force " + m.From.Name + "@" + m.To + "."
	if cause.Code == refusal.NeedsMajor {
		next = "Pass --major."
		if flags == "--overrides" {
			next = "Pass --major, or --overrides to force " + m.From.Name + "@" + m.To + "."
		}
	}
	code := cause.Code
	if s.allowOverrides {
		code = refusal.NeedsMajor
	}
	return refusal.New(code, next, "%s asks for %s %s. %s", m.Parent, m.Alias, upgrade.ParseRequest(m.Spec).Range, cause.Reason)
}

// moveParent moves a parent to its lowest version that admits one of good, or
// that does without the package.
func (s *solver) moveParent(ctx context.Context, from *lockfile.Package, child manager.Move, good []string, t trail) ([]manager.Move, error) {
	parent := child.Parent
	if from.Source != lockfile.Registry {
		return nil, refusal.New(refusal.NeedsOverride, "", "%s does not come from a registry, so fscan cannot upgrade it.", parent.Name)
	}
	known, err := s.known(parent.Name)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(known, func(a advisories.Advisory) bool { return a.Malware && a.Affects(parent.Version) }) {
		return nil, refusal.New(refusal.Malware, "Deal with that first.", "%s is malware, which fscan never changes.", parent)
	}
	candidates, err := s.candidates(ctx, parent, parent.Version, "", known)
	if err != nil {
		return nil, err
	}
	to, skipped, err := s.firstUsable(ctx, parent.Name, candidates, func(r *manager.Release) bool {
		spec, _, needed := r.Request(child.Alias)
		request := upgrade.ParseRequest(spec)
		return !needed || slices.ContainsFunc(good, func(version string) bool {
			admits, _ := request.Admits(version)
			return admits
		})
	})
	if err != nil {
		return nil, err
	}
	var later []string
	if to != "" {
		later = candidates[slices.Index(candidates, to):]
	}
	moves, err := s.moveAll(ctx, parent, to, later, t)
	if err != nil && to == "" && refusal.Is(err, refusal.NeedsOverride) {
		if skipped != nil {
			return nil, skipped
		}
		return nil, refusal.New(refusal.NeedsOverride, "", "No later version of %s admits a safe one.", parent.Name)
	}
	return moves, err
}
