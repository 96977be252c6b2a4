package fix

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/report"
)

// attempt is one try at some needs, which is kept whole or not at all.
type attempt struct {
	*session
	needs []need
	state *state
	// plans holds all that was done for each need, and moves all that was done.
	plans map[manager.PackageID]plan
	moves []manager.Move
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
		if round > 0 && slices.EqualFunc(moves, last, func(m, n manager.Move) bool { return m.Edge() == n.Edge() && m.To == n.To }) {
			if err := a.update(ctx, moves); err != nil {
				return err
			}
			break
		}
		if err := a.apply(ctx, moves); err != nil {
			return err
		}
		last = moves
	}
	for _, n := range a.needs {
		if a.state.has(n.PackageID) {
			return refusal.New(refusal.NotMoved, "Run fscan why "+plaintext.ShellWord(n.String())+" to see what needs it, and upgrade by hand.",
				"The package manager kept %s although it was asked for %s.", n.PackageID, a.plans[n.PackageID].to)
		}
	}
	for _, m := range a.moves {
		if to := majorTaken(a.current.graph, a.state.graph, m.From); to != "" && !a.options.Major {
			return refusal.New(refusal.NeedsMajor, "Pass --major.", "The package manager takes %s from %s to %s, a major upgrade, although %s would do.",
				m.From.Name, m.From.Version, to, m.To)
		}
	}
	return verify(a.current, a.state, a.moves)
}

func (a *attempt) apply(ctx context.Context, moves []manager.Move) error {
	a.moves = append(a.moves, moves...)
	f, err := a.edit(moves)
	if err != nil {
		return err
	}
	text, err := a.manager.Lock(ctx, f, moves)
	if err != nil {
		return err
	}
	return a.advance(ctx, f.With(a.box.Lockfile, text))
}

// update falls back on the manager's own command for moves that had no effect.
func (a *attempt) update(ctx context.Context, moves []manager.Move) error {
	byName, ok := a.manager.(manager.Updater)
	names := aliasesOf(moves)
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
	return checkFormat(a.current.graph, next.graph)
}

// checkFormat refuses a lockfile that the project's own manager may not read.
func checkFormat(before, after *lockfile.Graph) error {
	major := func(g *lockfile.Graph) string { return strings.SplitN(g.Version, ".", 2)[0] }
	if before.Format == after.Format && (major(before) == major(after) || before.Format == lockfile.Bun) {
		return nil
	}
	return refusal.New(refusal.ManagerMissing, "Put the version that the project uses first on PATH, or convert the lockfile first with an install.",
		"The package manager on PATH would convert the lockfile from format %s to %s.", before.Version, after.Version)
}

// plan returns the moves for the needs that are still there, and for vulnerable
// versions that the attempt itself has brought in.
func (a *attempt) plan(ctx context.Context) ([]manager.Move, error) {
	gone, brought := versionsOnlyIn(a.current, a.state), newFindings(a.current, a.state)
	var needs []need
	for _, n := range a.state.needs() {
		isOwn := slices.ContainsFunc(a.needs, func(own need) bool { return own.PackageID == n.PackageID })
		isNew := slices.ContainsFunc(brought, func(f report.Finding) bool { return idOf(&f) == n.PackageID })
		for _, version := range gone[n.Name] {
			if isNew && isBelow(version, n.Version) {
				n.floor = version
			}
		}
		if isOwn || isNew {
			needs = append(needs, n)
		}
	}
	var moves []manager.Move
	for i, outcome := range a.solveAll(ctx, a.state, needs, false) {
		id := needs[i].PackageID
		if outcome.err != nil && a.current.has(id) {
			return nil, outcome.err
		}
		if earlier, ok := a.plans[id]; ok {
			earlier.moves = append(earlier.moves, outcome.moves...)
			a.plans[id] = earlier
		} else {
			a.plans[id] = outcome.plan
		}
		moves = append(moves, outcome.moves...)
	}
	return mergeMoves(moves), ctx.Err()
}

// mergeMoves keeps, of the moves that change one thing, the one that goes highest.
func mergeMoves(moves []manager.Move) []manager.Move {
	var merged []manager.Move
	index := map[string]int{}
	for _, m := range moves {
		if i, ok := index[m.Edge()]; !ok {
			index[m.Edge()] = len(merged)
			merged = append(merged, m)
		} else if isBelow(merged[i].To, m.To) {
			merged[i] = m
		}
	}
	return merged
}

func aliasesOf(moves []manager.Move) []string {
	var names []string
	for _, m := range moves {
		if manager.IsPlainName(m.Alias) && !slices.Contains(names, m.Alias) {
			names = append(names, m.Alias)
		}
	}
	return names
}

// edit makes the changes to manifests that are to stay.
func (a *attempt) edit(moves []manager.Move) (edit.Files, error) {
	f := maps.Clone(a.state.files)
	for _, m := range moves {
		entry, ok, err := a.entryFor(m)
		if ok && err == nil {
			err = f.Set(entry)
		}
		if err != nil {
			return nil, err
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

// divide separates the needs that a failure points at from the rest. With no
// such hint it halves them.
func (a *attempt) divide(err error) (rest, suspects []need) {
	culprits := map[manager.PackageID]bool{}
	for _, f := range newFindings(a.current, a.state) {
		culprits[idOf(&f)] = true
	}
	for _, n := range a.needs {
		suspect := refusal.Is(err, refusal.NotMoved) && a.state.has(n.PackageID)
		for _, m := range a.plans[n.PackageID].moves {
			suspect = suspect || manager.Mentions(err, m.From.Name+"@") || refusal.Is(err, refusal.NewFinding) && a.brings(m, culprits)
		}
		if suspect {
			suspects = append(suspects, n)
		} else {
			rest = append(rest, n)
		}
	}
	if len(rest) == 0 || len(suspects) == 0 {
		return a.needs[:len(a.needs)/2], a.needs[len(a.needs)/2:]
	}
	return rest, suspects
}

// brings reports whether the version that a move leads to depends on any of packages.
func (a *attempt) brings(m manager.Move, packages map[manager.PackageID]bool) bool {
	g := a.state.graph
	i := slices.IndexFunc(g.Packages, func(p lockfile.Package) bool { return p.Name == m.From.Name && p.Version == m.To })
	return i >= 0 && slices.ContainsFunc(reach(g, []int{i}), func(id manager.PackageID) bool { return packages[id] })
}
