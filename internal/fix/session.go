package fix

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/scan"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

const (
	// maxPasses bounds how often the findings left are planned for anew.
	maxPasses = 12
	// maxRounds bounds the runs of the manager in one attempt. A second is needed
	// when a moved parent keeps its old child, or takes a vulnerable new one.
	maxRounds = 4
	// maxTooNew bounds the versions of a package that are tried against the age gate.
	maxTooNew = 3
	// parallelQueries is how many runs of the manager ask the registry at once.
	parallelQueries = 4
	progressEvery   = 10
)

// session fixes one lockfile, in a sandbox.
type session struct {
	options  *Options
	project  scan.Project
	box      *manager.Sandbox
	manager  manager.Manager
	registry *manager.Registry

	start, current *state
	steps          []Step
	taken          []manager.Move
	// refusals says why each need that is left could not be met.
	refusals map[manager.PackageID]error
	// failed holds the needs that were tried alone, and are not tried again.
	failed         map[manager.PackageID]bool
	tooNew         map[manager.PackageID]bool
	allowOverrides bool
}

// run leaves the best state that it can prove in current.
func (s *session) run(ctx context.Context) error {
	c, ok := s.manager.(manager.Converter)
	if !ok {
		return s.takeSteps(ctx)
	}
	if err := s.convert(ctx, c.ToWorkingForm); err != nil {
		return err
	}
	if err := s.takeSteps(ctx); err != nil || len(s.steps) == 0 {
		s.current = s.start
		return err
	}
	if err := s.convert(ctx, c.ToStoredForm); err != nil {
		return err
	}
	return verify(s.start, s.current, s.taken)
}

func (s *session) convert(ctx context.Context, form func(context.Context, edit.Files) ([]byte, error)) error {
	text, err := form(ctx, s.current.files)
	if manager.IsUnreachable(err) {
		return manager.Unreachable(err)
	} else if err != nil {
		return err
	}
	s.current, err = s.judge(ctx, s.current.files.With(s.box.Lockfile, text))
	return err
}

// takeSteps takes every step that can be proven. Overrides come last, for what the
// upgrades of parents have not cleared.
func (s *session) takeSteps(ctx context.Context) error {
	for pass := range maxPasses {
		needs := slices.DeleteFunc(s.current.needs(), func(n need) bool { return !s.options.selects(n.Name) || s.failed[n.PackageID] })
		var feasible []need
		for i, outcome := range s.solveAll(ctx, s.current, needs, pass == 0) {
			if outcome.err != nil {
				s.refusals[needs[i].PackageID] = outcome.err
			} else {
				feasible = append(feasible, needs[i])
			}
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case len(feasible) > 0:
			s.options.progress("Trying %s in a temporary copy", plaintext.Count(len(feasible), "upgrade"))
			s.try(ctx, feasible)
		case s.options.Overrides && !s.allowOverrides:
			s.allowOverrides = true
		default:
			return nil
		}
	}
	return ctx.Err()
}

// judge reads the project with the files f, and matches it under the scan's own policy.
func (s *session) judge(ctx context.Context, f edit.Files) (*state, error) {
	g, r, err := s.project.Judge(ctx, s.box.Changed(f))
	if err != nil {
		return nil, fmt.Errorf("the new lockfile cannot be scanned: %w", err)
	}
	judged := newState(f, g)
	judged.findings, judged.problems = r.Findings, r.Problems
	return judged, nil
}

type outcome struct {
	plan
	err error
}

func (s *session) solveAll(ctx context.Context, at *state, needs []need, announce bool) []outcome {
	solver := &solver{
		state: at, overrides: at.manager.ReadOverrides(at.files.FS(), "."),
		registry: s.registry, known: s.project.Advisories, tooNew: s.tooNew,
		allowMajor: s.options.Major, allowOverrides: s.allowOverrides,
	}
	outcomes := make([]outcome, len(needs))
	slots := make(chan struct{}, parallelQueries)
	var group sync.WaitGroup
	for i := range needs {
		slots <- struct{}{}
		if announce && i > 0 && i%progressEvery == 0 {
			s.options.progress("Looked up %d of %d packages", i, len(needs))
		}
		group.Go(func() {
			outcomes[i].plan, outcomes[i].err = solver.solve(ctx, needs[i])
			<-slots
		})
	}
	group.Wait()
	return outcomes
}

// try meets the needs together, which costs the fewest runs of the manager. If
// that fails it divides them, so that one bad step does not sink the others.
func (s *session) try(ctx context.Context, needs []need) {
	needs = slices.DeleteFunc(slices.Clone(needs), func(n need) bool { return !s.current.has(n.PackageID) })
	if len(needs) == 0 || ctx.Err() != nil {
		return
	}
	a := &attempt{session: s, needs: needs, state: s.current, plans: map[manager.PackageID]plan{}}
	err := a.run(ctx)
	switch {
	case err == nil:
		for _, n := range needs {
			s.steps = append(s.steps, a.step(n))
		}
		s.current, s.taken = a.state, append(s.taken, a.moves...)
	case manager.IsUnreachable(err):
		s.giveUp(needs, manager.Unreachable(err))
	case refusal.Is(err, refusal.ManagerMissing):
		s.giveUp(needs, err)
	case len(needs) > 1:
		rest, suspects := a.divide(err)
		s.options.progress("That did not work as a whole; trying %d and %d apart", len(rest), len(suspects))
		s.try(ctx, rest)
		s.try(ctx, suspects)
	case manager.IsTooNew(err):
		s.noteTooNew(a, err)
	default:
		s.giveUp(needs, err)
	}
}

func (s *session) giveUp(needs []need, err error) {
	for _, n := range needs {
		s.refusals[n.PackageID], s.failed[n.PackageID] = err, true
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
			s.giveUp(a.needs, tooNew(slices.MinFunc(refused, compareIDs).String()))
		}
		return
	}
	why := tooNew("A package that it needs")
	why.Reason += " " + err.Error()
	s.giveUp(a.needs, why)
}
