package fix

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/fit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/scan"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/internal/upgrade"
)

const (
	// maxPasses bounds how often the findings left are planned for anew.
	maxPasses = 12
	// maxRounds bounds the runs of the manager in one attempt. A second is needed
	// when a moved parent keeps its old child, or takes a vulnerable new one.
	maxRounds = 6
	// maxTooNew bounds the versions of a package that are tried against the age gate.
	maxTooNew = 3
	// progressEvery is how often a long look-up says how far it is.
	progressEvery = 5 * time.Second
)

// session fixes one lockfile, in a sandbox.
type session struct {
	options  *Options
	project  scan.Project
	box      *manager.Sandbox
	manager  manager.Manager
	registry *manager.Registry
	ties     upgrade.Ties
	// node is the version of Node.js that the project runs on, or "". nodePin has no Text if that is the one on PATH.
	node     string
	nodePin  project.NodePin
	contents *contents

	start, current *state
	// untouched is what an install makes of start.
	untouched *state
	overrides []OverrideVerdict
	// blindSpot says why the scan may not have seen every advisory, if that is so.
	blindSpot string
	steps     []Step
	taken     []manager.Move
	// refusals says why each need that is left could not be met.
	refusals map[manager.PackageID]error
	// failed holds the needs that were tried, and are not tried again.
	failed         map[manager.PackageID]bool
	tooNew         map[manager.PackageID]bool
	allowOverrides bool
	// unfit holds, by need, the versions that break a line, and fits the comparisons that found no break.
	unfit map[manager.PackageID]ruledOut
	fits  map[string]fit.Result
	// before is the project as it was, once a comparison has asked for it.
	before     *installedView
	verifier   verifier
	verifyRuns int
	// mustForce holds the needs for which the upgrade of a parent has failed.
	mustForce map[manager.PackageID]bool
	// failedAlone counts the needs that failed by themselves, by the manager's words.
	failedAlone map[string]int
}

func newSession(ctx context.Context, options *Options, project scan.Project, box *manager.Sandbox) (*session, error) {
	s := &session{
		options: options, project: project, box: box, refusals: map[manager.PackageID]error{}, failedAlone: map[string]int{},
		failed: map[manager.PackageID]bool{}, tooNew: map[manager.PackageID]bool{}, mustForce: map[manager.PackageID]bool{},
		unfit: map[manager.PackageID]ruledOut{}, fits: map[string]fit.Result{},
	}
	s.ties = readTies(project)
	f, err := box.Start()
	if err != nil {
		return nil, err
	}
	s.start, err = s.judge(ctx, f)
	s.current = s.start
	return s, err
}

// hasWork reports whether the manager is needed at all.
func (s *session) hasWork() bool {
	return len(s.openNeeds()) > 0 || s.options.PruneOverrides && len(s.current.prunable()) > 0
}

// run leaves the best state that it can prove in current.
func (s *session) run(ctx context.Context) error {
	s.findNode(ctx)
	s.contents = newContents(s.ownFolder(), s.manager)
	if err := s.checkUntouched(ctx); err != nil {
		return err
	}
	converter, converts := s.manager.(manager.Converter)
	if err := checkFormat(s.start.graph, s.untouched.graph); err != nil && !converts {
		return err
	}
	if err := s.verifyUntouched(ctx); err != nil {
		return err
	}
	tidies := onlyTidies(s.start, s.untouched)
	if converts || tidies {
		s.startFromUntouched()
	}
	first := s.current
	if err := s.takeSteps(ctx); err != nil {
		return err
	}
	s.explainMisfits()
	if s.options.PruneOverrides {
		if err := s.pruneVerified(ctx); err != nil {
			return err
		}
	}
	if s.current == first && len(s.steps) == 0 {
		s.current = s.start
		return nil
	}
	if !converts {
		return nil
	}
	text, err := converter.Restore(ctx, s.current.files)
	if err != nil {
		return err
	}
	if s.current, err = s.judge(ctx, s.current.files.With(s.box.Lockfile, text)); err != nil {
		return err
	}
	// What the conversion itself dropped is no step's doing.
	for _, h := range harms(s.start, s.current, s.taken) {
		if !tidies || h.Code != refusal.Unrelated || s.untouched.has(h.subject) {
			return h.Refusal
		}
	}
	return s.verify(ctx, s.current)
}

// startFromUntouched makes an install's result the base of all proofs. A need that it drops is met.
func (s *session) startFromUntouched() {
	for _, n := range s.openNeeds() {
		if !s.untouched.has(n.PackageID) {
			to := successor(s.start, s.untouched, n.PackageID)
			step := Step{Lockfile: s.project.Path, Name: n.Name, From: n.Version, To: to, Method: InRange, Result: withinRanges()}
			s.steps = append(s.steps, step)
		}
	}
	s.current = s.untouched
}

// checkUntouched resolves the project as it is. If that fails, so would every step.
func (s *session) checkUntouched(ctx context.Context) error {
	s.options.progress("Checking that %s resolves %s as it is", s.start.manager.Program, s.project.Path)
	text, err := s.manager.Resolve(ctx, s.start.files)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case refusal.Is(err, refusal.ManagerMissing):
		return err
	case manager.IsUnreachable(err):
		return manager.Unreachable(err)
	case manager.IsUnauthorized(err):
		return manager.Unauthorized(err)
	case manager.IsTooNew(err):
		return tooNewDependency(err)
	case err != nil:
		return refusal.New(refusal.ManagerFailed, "Mend the install, then run fscan fix again.",
			"The project does not install as it is, before any upgrade: %v", err)
	}
	s.untouched, err = s.judge(ctx, s.start.files.With(s.box.Lockfile, text))
	return err
}

// openNeeds returns the needs that are worth a try.
func (s *session) openNeeds() []need {
	solver := s.solver(s.current)
	return slices.DeleteFunc(s.current.needs(), func(n need) bool {
		return !s.options.selects(n.Name) || s.failed[n.PackageID] || solver.isHopeless(n)
	})
}

// takeSteps takes every step that can be proven. Overrides come last, for what the
// upgrades of parents have not cleared.
func (s *session) takeSteps(ctx context.Context) error {
	for pass := range maxPasses {
		needs := s.openNeeds()
		if pass == 0 && len(needs) > 0 {
			s.options.progress("Asking the registry about %s", plaintext.Count(len(needs), "package"))
		}
		var feasible []need
		for i, outcome := range s.solveAll(ctx, s.current, needs) {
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
			s.try(ctx, feasible)
		case s.options.Overrides && !s.allowOverrides:
			s.allowOverrides = true
			// An override may also clear the finding that an upgrade would have brought.
			maps.DeleteFunc(s.failed, func(id manager.PackageID, _ bool) bool {
				return s.mustForce[id] || refusal.Is(s.refusals[id], refusal.NewFinding)
			})
		default:
			return nil
		}
	}
	return ctx.Err()
}

// judge reads the project with the files f, and matches it under the scan's own policy.
func (s *session) judge(ctx context.Context, f edit.Files) (*state, error) {
	g, r, err := s.project.Rescan(ctx, s.box.Changed(f))
	if err != nil {
		return nil, fmt.Errorf("the new lockfile cannot be scanned: %w", err)
	}
	judged := newState(f, g)
	judged.findings, judged.problems, judged.advisoriesOf = r.Findings, r.Problems, s.project.Advisories
	judged.latestOf = func(name string) string { return s.latestOf(ctx, name) }
	return judged, nil
}

type outcome struct {
	plan
	err error
}

func (s *session) solver(at *state) *solver {
	settings := upgrade.ReadSettings(at.manager, at.files.FS(), ".")
	return &solver{
		state: at, settings: settings, holders: upgrade.NewHolders(at.manager, settings, at.graph, at.dependents), ties: s.ties,
		registry: s.registry, known: s.project.Advisories, tooNew: s.tooNew,
		allowMajor: s.options.Major, allowOverrides: s.allowOverrides, mustForce: s.mustForce,
		allowBreaking: s.options.AllowBreaking, contents: s.contents, lockfile: s.project.Path, node: s.node, nodePin: s.nodePin,
	}
}

// solveAll plans the needs side by side. The registry bounds the runs of the manager.
func (s *session) solveAll(ctx context.Context, at *state, needs []need) []outcome {
	solver, outcomes := s.solver(at), make([]outcome, len(needs))
	done := make(chan struct{})
	for i := range needs {
		go func() {
			own := *solver
			own.unfit = s.unfit[needs[i].PackageID].versions
			outcomes[i].plan, outcomes[i].err = own.solve(ctx, needs[i])
			done <- struct{}{}
		}()
	}
	ticker := time.NewTicker(progressEvery)
	defer ticker.Stop()
	for finished := 0; finished < len(needs); {
		select {
		case <-done:
			finished++
		case <-ticker.C:
			s.options.progress("Looked up %d of %d", finished, len(needs))
		}
	}
	return outcomes
}
