package fix

import (
	"context"
	"maps"
	"slices"
	"strings"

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
	plans map[packageID]plan
	moves []move
}

func (a *attempt) run(ctx context.Context) error {
	var last []move
	for round := range maxRounds {
		moves, err := a.plan(ctx)
		if err != nil {
			return err
		}
		// With no moves at all, the first round still drops what nothing depends on.
		if round > 0 && len(moves) == 0 {
			break
		}
		if round > 0 && slices.EqualFunc(moves, last, func(m, n move) bool { return m.edge() == n.edge() && m.to == n.to }) {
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
		if a.state.installed[n.packageID] {
			return refuse(codeNotMoved, "Run fscan why "+plaintext.ShellWord(n.String())+" to see what needs it, and upgrade by hand.",
				"The package manager kept %s although it was asked for %s.", n.packageID, a.plans[n.packageID].to)
		}
	}
	for _, m := range a.moves {
		if to := majorTaken(a.current.graph, a.state.graph, m.from); to != "" && !a.options.Major {
			return refuse(codeNeedsMajor, "Pass --major.", "The package manager takes %s from %s to %s, a major upgrade, although %s would do.",
				m.from.name, m.from.version, to, m.to)
		}
	}
	return verify(a.current, a.state, a.moves)
}

func (a *attempt) apply(ctx context.Context, moves []move) error {
	a.moves = append(a.moves, moves...)
	f, err := a.edit(moves)
	if err != nil {
		return err
	}
	text, err := a.manager.lock(ctx, f, moves)
	if err != nil {
		return err
	}
	return a.advance(withFile(f, a.box.lockfile, text))
}

// update falls back on the manager's own command for moves that had no effect.
func (a *attempt) update(ctx context.Context, moves []move) error {
	manager, ok := a.manager.(updater)
	names := aliasesOf(moves)
	if !ok || len(names) == 0 {
		return nil
	}
	text, err := manager.update(ctx, a.state.files, names)
	if err != nil {
		return err
	}
	return a.advance(withFile(a.state.files, a.box.lockfile, text))
}

func (a *attempt) advance(f files) error {
	next, err := a.judge(f)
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
	return refuse(codeManagerMissing, "Put the version that the project uses first on PATH, or convert the lockfile first with an install.",
		"The package manager on PATH would convert the lockfile from format %s to %s.", before.Version, after.Version)
}

// plan returns the moves for the needs that are still there, and for vulnerable
// versions that the attempt itself has brought in.
func (a *attempt) plan(ctx context.Context) ([]move, error) {
	gone, brought := versionsOnlyIn(a.current, a.state), newFindings(a.current, a.state)
	var needs []need
	for _, n := range a.state.needs() {
		isOwn := slices.ContainsFunc(a.needs, func(own need) bool { return own.packageID == n.packageID })
		isNew := slices.ContainsFunc(brought, func(f report.Finding) bool { return idOf(&f) == n.packageID })
		for _, version := range gone[n.name] {
			if isNew && isBelow(version, n.version) {
				n.floor = version
			}
		}
		if isOwn || isNew {
			needs = append(needs, n)
		}
	}
	var moves []move
	for i, outcome := range a.solveAll(ctx, a.state, needs, false) {
		id := needs[i].packageID
		if outcome.err != nil && a.current.installed[id] {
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
func mergeMoves(moves []move) []move {
	var merged []move
	index := map[string]int{}
	for _, m := range moves {
		if i, ok := index[m.edge()]; !ok {
			index[m.edge()] = len(merged)
			merged = append(merged, m)
		} else if isBelow(merged[i].to, m.to) {
			merged[i] = m
		}
	}
	return merged
}

func aliasesOf(moves []move) []string {
	var names []string
	for _, m := range moves {
		if isPlainName(m.alias) && !slices.Contains(names, m.alias) {
			names = append(names, m.alias)
		}
	}
	return names
}

// edit makes the changes to manifests that are to stay.
func (a *attempt) edit(moves []move) (files, error) {
	f := maps.Clone(a.state.files)
	for _, m := range moves {
		entry, ok, err := a.entryFor(m)
		if ok && err == nil {
			err = f.set(entry)
		}
		if err != nil {
			return nil, err
		}
	}
	return f, nil
}

// entryFor returns what a move writes for good, if anything.
func (a *attempt) entryFor(m move) (entry field, ok bool, err error) {
	switch {
	case m.forced:
		entry, err = a.manager.override(a.current.files, a.current.graph, m)
		return entry, true, err
	case m.declared != nil && m.newSpec != m.spec:
		return field{m.declared.file, m.declared.path, m.newSpec}, true, nil
	}
	return field{}, false, nil
}

// divide separates the needs that a failure points at from the rest. With no
// such hint it halves them.
func (a *attempt) divide(err error) (rest, suspects []need) {
	culprits := map[packageID]bool{}
	for _, f := range newFindings(a.current, a.state) {
		culprits[idOf(&f)] = true
	}
	for _, n := range a.needs {
		suspect := hasCode(err, codeNotMoved) && a.state.installed[n.packageID]
		for _, m := range a.plans[n.packageID].moves {
			suspect = suspect || mentions(err, m.from.name+"@") || hasCode(err, codeNewFinding) && a.brings(m, culprits)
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
func (a *attempt) brings(m move, packages map[packageID]bool) bool {
	g := a.state.graph
	i := slices.IndexFunc(g.Packages, func(p lockfile.Package) bool { return p.Name == m.from.name && p.Version == m.to })
	return i >= 0 && slices.ContainsFunc(reach(g, []int{i}), func(id packageID) bool { return packages[id] })
}
