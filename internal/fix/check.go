package fix

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/fix/fit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/upgrade"
)

// WithinRanges is the reason of a step that is unchecked since every importer already allows its version.
const WithinRanges = "it stays within the ranges that its importers declare"

func withinRanges() fit.Result { return fit.Result{Verdict: fit.Unchecked, Reason: WithinRanges} }

// departure is a move that takes a package outside what an importer declared, with its fit.
type departure struct {
	move   manager.Move
	change fit.Change
	fit.Result
}

func changedFrom(c fit.Change) manager.PackageID {
	return manager.PackageID{Name: c.Name, Version: c.From}
}

func keyOf(c fit.Change) string { return fmt.Sprint(c) }

// isDeparture also counts a major upgrade under a range such as "*", which vouches for nothing.
func isDeparture(m manager.Move) bool {
	return m.Forced || m.Declared != nil && (m.NewSpec != m.Spec || upgrade.IsMajor(m.From.Version, m.To))
}

// wholeMoves joins the moves that an edge made in several rounds into one, from the version that it had at first.
func wholeMoves(moves []manager.Move) []manager.Move {
	whole := mergeMoves(moves)
	for i := range whole {
		last := &whole[i]
		for _, m := range moves {
			if m.Edge() != last.Edge() {
				continue
			}
			last.Forced = last.Forced || m.Forced
			if isBelow(m.From.Version, last.From.Version) {
				last.From, last.Spec = m.From, m.Spec
			}
		}
	}
	return whole
}

// checkFit compares the uses of what the attempt takes outside a declared range. Unless breaks
// are allowed, it returns the needs that cause one as misfits.
func (a *attempt) checkFit(ctx context.Context) error {
	var unknown []fit.Change
	for _, m := range wholeMoves(a.moves) {
		if !isDeparture(m) {
			continue
		}
		change, isUsed := a.changeOf(ctx, m)
		if !isUsed {
			continue
		}
		a.departures = append(a.departures, departure{move: m, change: change})
		_, isKnown := a.fits[keyOf(change)]
		if !isKnown && !slices.ContainsFunc(unknown, func(other fit.Change) bool { return keyOf(other) == keyOf(change) }) {
			unknown = append(unknown, change)
		}
	}
	results := a.compare(ctx, unknown)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for i := range a.departures {
		d, key := &a.departures[i], keyOf(a.departures[i].change)
		if result, isNew := results[key]; !isNew {
			d.Result = a.fits[key]
		} else if d.Result = result; result.Verdict != fit.Breaks {
			// When another step breaks, this one is tried again, and needs no second install.
			a.fits[key] = result
		}
	}
	if a.options.AllowBreaking {
		return nil
	}
	return a.misfits()
}

// changeOf says what a move came to, and who is affected. isUsed is false if the package went altogether.
func (a *attempt) changeOf(ctx context.Context, m manager.Move) (c fit.Change, isUsed bool) {
	to := manager.PackageID{Name: m.From.Name, Version: m.To}
	if !a.state.has(to) {
		to.Version = cmp.Or(successor(a.current, a.state, m.From), m.To)
	}
	c = fit.Change{Name: to.Name, From: m.From.Version, To: to.Version}
	solver := a.solver(a.state)
	for _, d := range a.state.edgesTo(to) {
		if d.Direct {
			c.ByProject = c.ByProject || !m.Forced
			continue
		}
		// Without an override every dependent's range holds, and pnpm's would cost a question.
		if !m.Forced && d.Extension == "" && len(solver.holders.OverridesOn(d)) == 0 {
			continue
		}
		edge, _ := solver.edgeMove(ctx, d, to.Version) // A range that is not known admits nothing.
		if admits, _ := spec.Parse(edge.Spec).Admits(to.Version); !admits || edge.Spec == "" || d.Extension != "" {
			c.Forced = append(c.Forced, edge.Parent.Name)
		}
	}
	if m.Forced {
		c.Forced = append(c.Forced, m.Parent.Name)
	}
	slices.Sort(c.Forced)
	c.Forced = slices.Compact(c.Forced)
	return c, a.state.has(to) && (c.ByProject || len(c.Forced) > 0)
}

// compare returns the fit of each change by its key. It costs one install of the result.
func (a *attempt) compare(ctx context.Context, changes []fit.Change) map[string]fit.Result {
	if len(changes) == 0 {
		return nil
	}
	byKey := map[string]fit.Result{}
	if !a.isWorthAnInstall(ctx, changes) {
		for _, change := range changes {
			byKey[keyOf(change)] = fit.Result{Verdict: fit.Unchecked, Reason: fit.NotImported}
		}
		return byKey
	}
	before, after := a.viewBefore(ctx, changes), a.newView(ctx, a.state, "with the upgrades")
	defer func() { after.remove() }()
	var results []fit.Result
	_, err := after.install()
	if err == nil {
		results = fit.Compare(ctx, fit.Project{Before: before, After: after, Node: a.node}, changes)
	}
	for i, change := range changes {
		result := fit.Result{Verdict: fit.Unchecked}
		if view, isCopy := before.(*installedView); err != nil {
			result.Reason = fmt.Sprintf("the result could not be installed: %v", err)
		} else if isCopy && view.err != nil && results[i].Verdict != fit.Breaks {
			result.Reason = fmt.Sprintf("the project could not be installed as it was: %v", view.err)
		} else {
			result = results[i]
		}
		for j := range result.Breaks {
			result.Breaks[j].Path = path.Join(path.Dir(a.project.Path), result.Breaks[j].Path)
		}
		byKey[keyOf(change)] = result
	}
	return byKey
}

// isWorthAnInstall is false for minor upgrades of what no code imports, such as a pinned tool. There is no use to compare.
func (s *session) isWorthAnInstall(ctx context.Context, changes []fit.Change) bool {
	if slices.ContainsFunc(changes, func(c fit.Change) bool { return len(c.Forced) > 0 || upgrade.IsMajor(c.From, c.To) }) {
		return true
	}
	return fit.ImportsAny(ctx, s.ownFolder(), lists.Map(changes, func(c fit.Change) string { return c.Name }))
}

// movesOf returns all that was done for a need.
func (a *attempt) movesOf(n need) []manager.Move {
	return slices.Concat(a.plans[n.PackageID].moves, a.plans[n.PackageID].followUps)
}

// fitOf sums up the departures of a need: the worst verdict, with every break and reason.
func (a *attempt) fitOf(n need) fit.Result {
	var sum fit.Result
	var doubts []departure
	for _, d := range a.departures {
		if !slices.ContainsFunc(a.movesOf(n), func(m manager.Move) bool { return m.Edge() == d.move.Edge() }) {
			continue
		}
		sum.Verdict, sum.Breaks = fit.Checked, withBreaks(sum.Breaks, d.Breaks)
		if d.Verdict == fit.Unchecked {
			doubts = append(doubts, d)
		}
	}
	switch {
	case sum.Verdict == "":
		return withinRanges()
	case len(sum.Breaks) > 0:
		sum.Verdict = fit.Breaks
	case len(doubts) > 0:
		sum.Verdict = fit.Unchecked
	}
	sum.Reason = joinDoubts(doubts, n.Name)
	return sum
}

// joinDoubts gives each reason once, after the packages that it holds for, unless those are plain: the step's own, or one that it quotes.
func joinDoubts(doubts []departure, own string) string {
	var reasons []string
	namesFor := map[string][]string{}
	for _, d := range doubts {
		if namesFor[d.Reason] == nil {
			reasons = append(reasons, d.Reason)
		}
		namesFor[d.Reason] = append(namesFor[d.Reason], d.change.Name)
	}
	for i, reason := range reasons {
		names := lists.Distinct(namesFor[reason])
		if len(names) > 1 || names[0] != own && !strings.Contains(reason, "'"+names[0]) {
			reasons[i] = "for " + strings.Join(names, " and ") + ", " + reason
		}
	}
	return strings.Join(reasons, "; ")
}

func withBreaks(breaks, more []fit.Break) []fit.Break {
	for _, b := range more {
		if !slices.Contains(breaks, b) {
			breaks = append(breaks, b)
		}
	}
	return breaks
}
