package fix

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// attempt is one try at some needs, which is kept whole or not at all.
type attempt struct {
	*session
	needs []need
	state *state
	// plans holds all that was done for each need, and moves all that was done.
	plans map[manager.PackageID]plan
	moves []manager.Move
	// departures are the moves that leave a declared range, once their fit is known.
	departures []departure
	// unmet holds the demands that state newly fails.
	unmet []unmetDemand
}

func (a *attempt) run(ctx context.Context) error {
	var last []manager.Move
	for round := range maxRounds {
		moves, err := a.plan(ctx)
		if err != nil {
			return err
		}
		// With no moves at all, the first round still drops what nothing depends on.
		if round > 0 && len(moves) == 0 {
			break
		}
		hadNoEffect := slices.EqualFunc(moves, last, func(m, n manager.Move) bool { return m.Edge() == n.Edge() && m.To == n.To })
		if round > 0 && hadNoEffect {
			if err := a.update(ctx, moves); err != nil {
				return err
			}
			break
		}
		if round > 0 {
			a.options.progress("Moving %s that the upgrades kept or brought in", plaintext.Count(len(moves), "package"))
		}
		if err := a.apply(ctx, moves); err != nil {
			return err
		}
		last = moves
	}
	return a.prove()
}

func (a *attempt) apply(ctx context.Context, moves []manager.Move) error {
	a.moves = append(a.moves, moves...)
	f, err := a.edit(moves)
	if err != nil {
		return err
	}
	held, err := a.bystanders(ctx, moves)
	if err != nil {
		return err
	}
	text, err := a.manager.Lock(ctx, f, slices.Concat(moves, held))
	if err != nil {
		return err
	}
	return a.advance(ctx, f.With(a.box.Lockfile, text))
}

// update falls back on the manager's own command for moves that had no effect.
func (a *attempt) update(ctx context.Context, moves []manager.Move) error {
	byName, ok := a.manager.(manager.Updater)
	names := manager.Aliases(moves, func(manager.Move) bool { return true })
	if !ok || len(names) == 0 {
		return nil
	}
	text, err := byName.Update(ctx, a.state.files, names)
	if err != nil {
		return err
	}
	return a.advance(ctx, a.state.files.With(a.box.Lockfile, text))
}

func (a *attempt) advance(ctx context.Context, f edit.Files) error {
	next, err := a.judge(ctx, f)
	if err != nil {
		return err
	}
	a.state = next
	if err := checkFormat(a.current.graph, next.graph); err != nil {
		return err
	}
	return a.findUnmet(ctx)
}

// plan returns the moves for the needs that are still there, and for vulnerable
// versions that the attempt itself has brought in.
func (a *attempt) plan(ctx context.Context) ([]manager.Move, error) {
	gone, brought := versionsOnlyIn(a.current, a.state), newFindings(a.current, a.state)
	var needs []need
	for _, n := range a.state.needs() {
		isNew := slices.ContainsFunc(brought, func(f facts.Finding) bool { return idOf(&f) == n.PackageID })
		for _, version := range gone[n.Name] {
			if isNew && isBelow(version, n.Version) {
				n.floor = version
			}
		}
		if a.isOwn(n.PackageID) || isNew {
			needs = append(needs, n)
		}
	}
	moves := a.mendUnmet()
	failed := blame{}
	outcomes := a.solveAll(ctx, a.state, needs)
	if len(a.plans) == 0 {
		deferOverrides(outcomes)
	}
	for i, outcome := range outcomes {
		id := needs[i].PackageID
		if outcome.err != nil && a.isOwn(id) {
			failed[id] = outcome.err
		}
		if !a.isOwn(id) {
			a.noteFollowUps(id, outcome.plan)
		}
		if earlier, ok := a.plans[id]; ok {
			earlier.moves = append(earlier.moves, outcome.moves...)
			earlier.family = append(earlier.family, outcome.family...)
			a.plans[id] = earlier
		} else {
			a.plans[id] = outcome.plan
		}
		moves = append(moves, outcome.moves...)
	}
	if len(failed) > 0 {
		return nil, failed
	}
	return mergeMoves(moves), ctx.Err()
}

// deferOverrides leaves for the next round each override under a parent that moves too. Its new version may need none.
func deferOverrides(outcomes []outcome) {
	isMoving := map[manager.PackageID]bool{}
	for _, outcome := range outcomes {
		for _, m := range outcome.moves {
			isMoving[m.From] = true
		}
	}
	for i := range outcomes {
		outcomes[i].moves = slices.DeleteFunc(outcomes[i].moves, func(m manager.Move) bool { return m.Forced && !m.Peer && isMoving[m.Parent] })
	}
}

// noteFollowUps files the moves for a package that was brought in under the needs that brought it.
func (a *attempt) noteFollowUps(brought manager.PackageID, more plan) {
	for _, n := range a.causesOf(brought) {
		p := a.plans[n.PackageID]
		p.followUps, p.family = append(p.followUps, more.moves...), append(p.family, more.family...)
		a.plans[n.PackageID] = p
	}
}

func (a *attempt) isOwn(id manager.PackageID) bool { return hasNeed(a.needs, id) }

func hasNeed(needs []need, id manager.PackageID) bool {
	return slices.ContainsFunc(needs, func(n need) bool { return n.PackageID == id })
}

// mergeMoves keeps, of the moves that change one thing, the one that goes highest.
func mergeMoves(moves []manager.Move) []manager.Move {
	var merged []manager.Move
	index := map[string]int{}
	for _, m := range moves {
		if i, ok := index[m.Edge()]; !ok {
			index[m.Edge()] = len(merged)
			merged = append(merged, m)
		} else if isBelow(merged[i].To, m.To) || merged[i].To == m.To && m.Forced && m.Peer {
			merged[i] = m
		}
	}
	return merged
}

// edit makes the changes to manifests that are to stay.
func (a *attempt) edit(moves []manager.Move) (edit.Files, error) {
	f := maps.Clone(a.state.files)
	for _, m := range moves {
		entry, ok, err := a.entryFor(m)
		if ok && err == nil {
			err = cmp.Or(a.box.CheckOwn(entry.File, entry.Path), f.Set(entry))
		}
		if err != nil {
			return nil, a.blameFor(func(other manager.Move) bool { return other.Edge() == m.Edge() }, err)
		}
	}
	return f, nil
}

// entryFor returns what a move writes for good, if anything.
func (a *attempt) entryFor(m manager.Move) (entry edit.Field, ok bool, err error) {
	switch {
	case m.Forced:
		entry, err = a.manager.Override(a.current.files, a.current.graph, m)
		return entry, true, err
	case m.Declared != nil && m.NewSpec != m.Spec:
		return edit.Field{File: m.Declared.File, Path: m.Declared.Path, Value: m.NewSpec}, true, nil
	}
	return edit.Field{}, false, nil
}
