package fix

import (
	"context"
	"slices"

	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/lockfile"
)

// bystanders returns the moves that hold other packages to a version while the manager works.
func (a *attempt) bystanders(ctx context.Context, moves []manager.Move) (held []manager.Move, err error) {
	if mover, ok := a.manager.(manager.NameMover); !ok || !mover.MovesWholeNames() {
		held = a.underNewParents(moves)
	} else if held, err = a.namesakes(ctx, moves); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(mergeMoves(held), func(m manager.Move) bool {
		return slices.ContainsFunc(moves, func(other manager.Move) bool { return other.Edge() == m.Edge() })
	}), nil
}

// namesakes holds every dependency on a moved name where it is.
func (a *attempt) namesakes(ctx context.Context, moves []manager.Move) (held []manager.Move, err error) {
	solver, names := a.solver(a.state), manager.Aliases(moves, func(m manager.Move) bool { return m.Declared == nil })
	for _, d := range slices.Concat(a.state.dependents...) {
		// npm wants an overridden declaration to stay as it is written.
		if !slices.Contains(names, d.Name) || (d.Direct && len(solver.holders.OverridesOn(d)) > 0) {
			continue
		}
		stay, err := solver.stay(ctx, d)
		if err != nil {
			return nil, err
		}
		held = append(held, stay...)
	}
	return held, nil
}

// underNewParents repeats moves for the versions that their parents are moving to. A new
// parent would keep the old child, or take the highest, and that would cost another round.
func (a *attempt) underNewParents(moves []manager.Move) (more []manager.Move) {
	overrides := a.solver(a.state).settings.Overrides
	targets := map[manager.PackageID]string{}
	for _, n := range a.needs {
		targets[n.PackageID] = a.plans[n.PackageID].to
	}
	for _, m := range moves {
		if targets[m.From] == "" || isBelow(targets[m.From], m.To) {
			targets[m.From] = m.To
		}
	}
	for _, m := range moves {
		parent := manager.PackageID{Name: m.From.Name, Version: m.To}
		release := a.registry.Cached(parent)
		if release == nil || !a.state.has(m.From) {
			continue
		}
		for _, d := range a.state.graph.Packages[a.state.copies[m.From][0]].Dependencies {
			child := a.state.idAt(d.To)
			asked, isPeer, _ := release.Request(d.Name)
			request := spec.Parse(asked)
			// What the new parent asks for may be overridden, or another package by now.
			isPlain := !isPeer && request.Package(d.Name) == child.Name && len(overrides[d.Name]) == 0
			if admits, _ := request.Admits(targets[child]); admits && isPlain {
				more = append(more, manager.Move{
					From: child, To: targets[child], Alias: d.Name, Spec: asked, NewSpec: asked, Parent: parent, Exact: true,
				})
			}
		}
	}
	return more
}

// stay returns the moves that hold an edge at its version, each with the range that it has without overrides.
func (s *solver) stay(ctx context.Context, d lockfile.Dependent) ([]manager.Move, error) {
	id := s.idAt(d.To)
	if !s.has(id) || s.graph.Packages[d.To].Bundled || !d.Direct && s.isInjected(d.From) {
		return nil, nil
	}
	if !d.Direct {
		m, err := s.edgeMove(ctx, d, id.Version)
		return []manager.Move{m}, err
	}
	var moves []manager.Move
	for _, declared := range s.declarations(s.graph.Packages[d.From].Dir, d.Name) {
		moves = append(moves, manager.Move{
			From: id, To: id.Version, Alias: d.Name, Declared: &declared, Spec: declared.Value, NewSpec: declared.Value, Exact: true,
		})
	}
	return moves, nil
}
