package fix

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/fix/fit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// brokenBonds lists the bonds that are not met, and were not so before.
func (s *solver) brokenBonds(ctx context.Context, before *solver) ([]bond, error) {
	onlyUnmet := func(bonds []bond) []bond { return slices.DeleteFunc(bonds, bond.isMet) }
	broken := onlyUnmet(s.peerBonds(func(manager.PackageID, peer) bool { return true }))

	oldPlugins := before.pluginBonds(func(bond) bool { return true })
	plugins, err := s.contents.withDemands(ctx, s.pluginBonds(func(b bond) bool {
		return !slices.ContainsFunc(oldPlugins, func(old bond) bool {
			return old.sameAs(b) && !upgrade.IsMajor(old.host.Version, b.host.Version) &&
				!s.mayDemandAnother(old.dependent, b.dependent.Version, b.host.Version)
		})
	}))
	if err != nil {
		return nil, err
	}
	broken = append(broken, onlyUnmet(plugins)...)

	isNamed := func(id manager.PackageID) bool {
		return slices.ContainsFunc(broken, func(b bond) bool { return b.dependent.Name == id.Name })
	}
	named := slices.DeleteFunc(slices.Collect(maps.Keys(before.copies)), func(id manager.PackageID) bool { return !isNamed(id) })
	if err := before.learnPeers(ctx, named); err != nil {
		return nil, err
	}
	old, err := s.contents.withDemands(ctx, slices.DeleteFunc(oldPlugins, func(b bond) bool { return !slices.ContainsFunc(broken, b.sameAs) }))
	old = onlyUnmet(append(old, before.peerBonds(func(id manager.PackageID, _ peer) bool { return isNamed(id) })...))
	return slices.DeleteFunc(broken, func(b bond) bool { return slices.ContainsFunc(old, b.sameAs) }), err
}

// unmetDemand is a peer, a plugin or an engine that an attempt has left unmet.
type unmetDemand struct {
	harm
	// mend holds the moves that would meet it, if there are any.
	mend plan
	// isDoubt is set where it may not hold for the project. That is told, and stops no step.
	isDoubt bool
}

// findUnmet looks at what the manager made of the moves, since no plan foresees all that it brings in.
func (a *attempt) findUnmet(ctx context.Context) error {
	before, after := a.solver(a.current), a.solver(a.state)
	broken, err := after.brokenBonds(ctx, before)
	if err != nil {
		return err
	}
	a.unmet = nil
	for _, b := range broken {
		found := unmetDemand{harm: harm{Refusal: after.wouldBreak(b, b), subject: b.dependent}}
		if a.current.has(b.dependent) {
			found.subject = b.host
		}
		f := after.newFamily(nil)
		if err := f.mend(ctx, b); err != nil {
			found.Refusal = refusal.Of(err)
		} else if err := f.complete(ctx); err != nil {
			found.Refusal = because(found.Reason, err)
		} else {
			found.mend = plan{moves: f.moves, family: f.members}
		}
		a.unmet = append(a.unmet, found)
	}
	a.unmet = append(a.unmet, a.unmetEngines(ctx, before, after)...)
	return ctx.Err()
}

// unmetEngines looks at the new packages side by side, so that their questions share runs of the manager.
func (a *attempt) unmetEngines(ctx context.Context, before, after *solver) []unmetDemand {
	after.learnEngines(ctx, before)
	arrivals := slices.DeleteFunc(slices.SortedFunc(maps.Keys(a.state.copies), compareIDs), a.current.has)
	found := make([]unmetDemand, len(arrivals))
	var group sync.WaitGroup
	for i, id := range arrivals {
		group.Go(func() {
			if why := after.checkArrival(ctx, before, id); why != nil {
				// The node on PATH is only a guess at the project's, but Yarn 1 would refuse to install under it.
				isDoubt := a.nodePin.Text == "" && a.state.graph.Format != lockfile.Yarn && !a.state.isDeclared(id)
				found[i] = unmetDemand{harm{Refusal: why, subject: id}, plan{moves: after.moveToOlder(ctx, before, id, a.moves)}, isDoubt}
			}
		})
	}
	group.Wait()
	return slices.DeleteFunc(found, func(d unmetDemand) bool { return d.Refusal == nil })
}

// mendUnmet returns the moves that meet what is unmet, and files them under the needs that caused those.
func (a *attempt) mendUnmet() (moves []manager.Move) {
	for _, found := range a.unmet {
		a.noteFollowUps(found.subject, found.mend)
		moves = append(moves, found.mend.moves...)
	}
	return moves
}

// isAllowed reports whether a step may be kept in spite of it.
func (a *attempt) isAllowed(found unmetDemand) bool {
	return found.isDoubt || a.options.AllowBreaking && found.Code == refusal.WouldBreak
}

// causesOf returns the needs that brought a package in. Where that cannot be told it is the first: all must be told of somewhere.
func (a *attempt) causesOf(brought manager.PackageID) []need {
	if causes := a.culprits(brought); len(causes) > 0 {
		return causes
	}
	return a.needs[:1]
}

// leadingMoves returns the upgrades that a need asked for, without those that only follow.
func (a *attempt) leadingMoves(n need) (leading []departure) {
	for _, m := range mergeMoves(a.plans[n.PackageID].moves) {
		if !slices.Contains(a.plans[n.PackageID].family, m.From) {
			leading = append(leading, departure{move: m, change: fit.Change{Name: m.From.Name}})
		}
	}
	return leading
}

// withUnmet adds to a step's fit the demands that its need leaves unmet.
func (a *attempt) withUnmet(n need, result fit.Result) fit.Result {
	for _, found := range a.unmet {
		switch {
		case !hasNeed(a.causesOf(found.subject), n.PackageID):
		case !found.isDoubt:
			result.Verdict, result.Reason, result.Breaks = fit.Breaks, "", withBreaks(result.Breaks, found.Breaks)
		case result.Verdict == fit.Checked || result.Reason == WithinRanges:
			result.Verdict, result.Reason = fit.Unchecked, strings.TrimSuffix(found.Reason, ".")
		default:
			result.Reason = strings.TrimPrefix(result.Reason+"; "+strings.TrimSuffix(found.Reason, "."), "; ")
		}
	}
	return result
}
