package fix

import (
	"context"
	"errors"
	"slices"

	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// try meets the needs together, which costs the fewest runs of the manager. If that
// fails it goes on without those that caused it, so that they do not sink the others.
func (s *session) try(ctx context.Context, needs []need) {
	needs = slices.DeleteFunc(slices.Clone(needs), func(n need) bool { return !s.current.has(n.PackageID) || s.failed[n.PackageID] })
	if len(needs) == 0 || ctx.Err() != nil {
		return
	}
	s.options.progress("Trying %s in a temporary copy", plaintext.Count(len(needs), "upgrade"))
	a := &attempt{session: s, needs: needs, state: s.current, plans: map[manager.PackageID]plan{}}
	err := a.runAndCheck(ctx)
	failed, isTraced := errors.AsType[blame](err)
	broken, isMisfit := errors.AsType[misfits](err)
	failure, failsVerify := errors.AsType[*verifyFailure](err)
	switch {
	case err == nil:
		a.keep()
	case isMisfit:
		var rest []need
		for _, n := range needs {
			if broken[n.PackageID] == nil {
				rest = append(rest, n)
			} else {
				a.ruleOut(ctx, n, broken[n.PackageID], a.wouldBreak(n, broken[n.PackageID]))
			}
		}
		s.try(ctx, rest)
	case failsVerify && len(needs) == 1:
		s.options.progress("Leaving out %s: %v", needs[0], err)
		a.giveUp(needs, err)
	case failsVerify:
		rest, suspects := a.divideForVerify(failure.output)
		s.try(ctx, rest)
		s.try(ctx, suspects)
	case isTraced:
		told := map[string]bool{}
		var rest []need
		for _, n := range needs {
			switch why := failed[n.PackageID]; {
			case why == nil:
				rest = append(rest, n)
			case refusal.Is(why, refusal.WouldBreak):
				a.ruleOut(ctx, n, a.leadingMoves(n), refusal.Of(why))
			default:
				if !told[why.Error()] {
					s.options.progress("Leaving out %s: %v", n, why)
				}
				told[why.Error()] = true
				a.giveUp([]need{n}, why)
			}
		}
		s.try(ctx, rest)
	case manager.IsUnreachable(err):
		a.giveUp(needs, manager.Unreachable(err))
	case refusal.Is(err, refusal.ManagerMissing):
		a.giveUp(needs, err)
	case s.failedAlone[err.Error()] > 1 && a.suspects(err) == nil:
		a.giveUp(needs, err) // Unrelated needs failed in the same words, so the cause is the project's.
	case len(needs) > 1:
		s.options.progress("That did not work as a whole: %v", err)
		rest, suspects := a.divide(err)
		s.try(ctx, rest)
		s.try(ctx, suspects)
	case manager.IsTooNew(err):
		s.noteTooNew(a, err)
	default:
		s.failedAlone[err.Error()]++
		a.giveUp(needs, err)
	}
}

// runAndCheck goes from the cheapest test of an attempt to the dearest.
func (a *attempt) runAndCheck(ctx context.Context) error {
	if err := a.run(ctx); err != nil {
		return err
	}
	if err := a.checkFit(ctx); err != nil {
		return err
	}
	return a.verify(ctx, a.state)
}

// keep makes the attempt's result the session's.
func (a *attempt) keep() {
	for _, n := range a.needs {
		step := a.step(n)
		step.Result = a.withUnmet(n, a.fitOf(n))
		a.steps = append(a.steps, step)
		// A lower version may have findings left, for which the same versions are ruled out.
		if out, ok := a.unfit[n.PackageID]; ok && step.To != "" {
			a.unfit[n.at(step.To)] = out
		}
	}
	a.current, a.taken = a.state, append(a.taken, a.moves...)
}

func (a *attempt) giveUp(needs []need, err error) {
	for _, n := range needs {
		a.refusals[n.PackageID], a.failed[n.PackageID] = err, true
		p := a.plans[n.PackageID]
		movedParent := slices.ContainsFunc(p.moves, func(m manager.Move) bool { return m.From != n.PackageID })
		if movedParent && p.to != "" && !a.allowOverrides && !refusal.Is(err, refusal.Registry) {
			a.mustForce[n.PackageID] = true
		}
	}
}

// noteTooNew rules out the version that the age gate refused, so that the next
// pass tries a later one: a fix on another line may well be older.
func (s *session) noteTooNew(a *attempt, err error) {
	for _, m := range a.moves {
		id := manager.PackageID{Name: m.From.Name, Version: m.To}
		if !manager.Mentions(err, id.Name) || !manager.Mentions(err, id.Version) || s.tooNew[id] {
			continue
		}
		s.tooNew[id] = true
		var refused []manager.PackageID
		for other := range s.tooNew {
			if other.Name == id.Name {
				refused = append(refused, other)
			}
		}
		if len(refused) >= maxTooNew {
			a.giveUp(a.needs, tooNew(slices.MinFunc(refused, compareIDs).String()))
		}
		return
	}
	a.giveUp(a.needs, tooNewDependency(err))
}

func tooNewDependency(err error) error {
	why := tooNew("A package that it needs")
	why.Reason += " " + err.Error()
	return why
}
