package usage

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/usage/match"
	"github.com/fscan-dev/fscan/internal/usage/rules"
)

// maxEvidence is the most lines that one verdict shows.
const maxEvidence = 10

const noSource = "No source files were found."

// judge answers one batch of queries.
type judge struct {
	*Project
	ctx context.Context
	// solvers holds the one that looks at tests, under true, and the one that does not.
	solvers map[bool]*values.Solver
	memory  match.Memory
}

func (j *judge) verdict(query Query) (usage facts.Usage) {
	// No source may fail a scan. A solver that stopped halfway cannot be trusted again.
	defer func() {
		if cause := recover(); cause != nil {
			usage, j.solvers = unknown(fmt.Sprintf("The analysis stopped on an internal error (%v).", cause)), map[bool]*values.Solver{}
		}
	}()
	scopes := j.scopes(query)
	rule := j.rules.Find(query.Package, query.IDs)
	switch {
	case query.Malware:
		usage = unknown("Malware can do harm when it is installed, whether or not any code uses it.")
	case rule == nil:
		usage = unknown("No rule says when this advisory applies.")
	case rule.Kind == rules.Other:
		usage = unknown("Source code cannot show whether this trigger is met.")
	case j.isEmpty:
		usage = unknown(noSource)
	case len(scopes) == 0:
		usage = unknown("The lockfile does not say which workspace needs this package.")
	default:
		usage = j.apply(rule, scopes)
	}
	if rule != nil && !query.Malware {
		usage.Trigger, usage.Workaround = rule.Trigger, rule.Workaround
	}
	if usage.Status == facts.UsageUnknown {
		for _, s := range scopes {
			if len(usage.Evidence) < maxEvidence && !s.hoisted {
				usage.Evidence = addEvidence(usage.Evidence, s.imports(s.directDependencies()))
			}
		}
	}
	if j.graph == nil && usage.Status == facts.NotInUse {
		usage.Reason += " Other packages that depend on it are left out."
	}
	return usage
}

func unknown(reason string, marks ...match.Mark) facts.Usage {
	return verdictOf(facts.UsageUnknown, reason, marks)
}

func addEvidence(evidence []facts.Evidence, marks []match.Mark) []facts.Evidence {
	if evidence == nil {
		evidence = []facts.Evidence{}
	}
	for _, mark := range marks {
		if len(evidence) == maxEvidence {
			break
		}
		line := mark.Line()
		if !slices.ContainsFunc(evidence, func(e facts.Evidence) bool { return e.Path == mark.Path && e.Line == line }) {
			evidence = append(evidence, facts.Evidence{Path: mark.Path, Line: line, Detail: mark.What})
		}
	}
	return evidence
}

// scopes returns the workspaces that reach the finding. One that reaches no version of the package
// is among them too if another does reach it: hoisting lets it import what it does not declare.
func (j *judge) scopes(query Query) []*scope {
	var reaching, hoisted []*scope
	for _, w := range j.workspaces {
		s := &scope{workspace: w, project: j.Project, query: query, separate: map[*resolve.Package]bool{}}
		switch {
		case !w.judged:
		case j.graph == nil || len(s.copies()) > 0:
			reaching = append(reaching, s)
		case len(s.entries(query.Package)) == 0:
			s.hoisted = true
			hoisted = append(hoisted, s)
		}
	}
	if len(reaching) == 0 {
		return nil
	}
	return append(reaching, hoisted...)
}

// tally gathers the outcomes of a finding's workspaces.
type tally struct {
	hits, hitsInTests [][]match.Mark
	doubts, misses    []match.Mark
	// obstacles are reasons for doubt that have no line.
	obstacles []string
	exhausted bool
}

// apply judges each workspace by itself. One hit is enough for in-use, and one doubt for unknown.
func (j *judge) apply(rule *rules.Rule, scopes []*scope) facts.Usage {
	name := scopes[0].query.Package
	condition := j.rules.Trigger(rule, name)
	named := j.namedBy(condition, name)
	var t tally
	for _, s := range scopes {
		s.named, s.concerned = named, map[*source.File]bool{}
		if !s.hoisted || s.importsUndeclared(named.packages) || s.hasScriptRunning() {
			j.count(&t, s, rule, condition)
		}
	}
	if t.exhausted {
		t.obstacles = []string{fmt.Sprintf("Following values took more than the limit of %d million steps.", values.MaxSteps/1_000_000)}
	}
	if len(t.doubts) > 0 && !t.exhausted {
		t.obstacles = []string{t.doubts[0].Reason}
	}
	hasSource := func(s *scope) bool { return slices.ContainsFunc(j.program.Tree.Files, s.includes) }
	isDeclared := func(s *scope) bool { return s.Declares(name) || slices.ContainsFunc(named.dependents, s.Declares) }
	switch {
	case len(t.hits) > 0:
		return verdictOf(facts.InUse, "The code meets the trigger.", slices.Concat(t.hits...))
	case len(t.hitsInTests) > 0 && len(t.obstacles) > 0:
		return verdictOf(facts.InUse, "A test meets the trigger, and other code may. "+t.obstacles[0], slices.Concat(t.hitsInTests...))
	case len(t.hitsInTests) > 0:
		usage := verdictOf(facts.InUse, "Only tests were found to meet the trigger.", slices.Concat(t.hitsInTests...))
		usage.TestsOnly = true
		return usage
	case len(t.obstacles) > 0:
		return unknown(t.obstacles[0], t.doubts...)
	case !slices.ContainsFunc(scopes, hasSource):
		return unknown(noSource)
	case j.graph == nil && len(t.misses) == 0 && !slices.ContainsFunc(scopes, isDeclared):
		return unknown("The code neither declares nor imports " + name + ", and other packages that depend on it are left out.")
	case !named.concernsPackage:
		return unknown("The rule's condition never names " + name + "; check its spelling.")
	case !rule.Firm:
		return unknown("No line was found to meet the trigger, but the advisory is too vague to rule the flaw out.", t.misses...)
	case len(t.misses) == 0:
		return verdictOf(facts.NotInUse, "The code does not use "+name+".", nil)
	}
	return verdictOf(facts.NotInUse, "Every use of "+name+" was understood, and none meets the trigger.", testsLast(t.misses))
}

func verdictOf(status facts.UsageStatus, reason string, marks []match.Mark) facts.Usage {
	return facts.Usage{Status: status, Reason: reason, Evidence: addEvidence(nil, marks)}
}

// count adds one workspace to the tally: first without its tests, then with them if they could matter.
func (j *judge) count(t *tally, s *scope, rule *rules.Rule, condition *rules.Condition) {
	if s.isOnlyNested(s.named.dependents) {
		t.obstacles = append(t.obstacles, s.obstacles(s.named.dependents)...)
		return
	}
	outcome, finished := j.outcome(s, condition)
	if finished && outcome.Truth == values.Yes {
		t.hits = append(t.hits, outcome.Hits...)
		return
	}
	if finished && len(t.hits) == 0 && s.testsMayMeet(s.named.words) {
		s.withTests = true
		var withTests match.Outcome
		if withTests, finished = j.outcome(s, condition); finished && withTests.Truth == values.Yes {
			t.hitsInTests = append(t.hitsInTests, withTests.Hits...)
		} else if outcome.Truth == values.No {
			outcome = withTests
		}
	}
	if !finished {
		t.exhausted = true
		return
	}
	t.misses = slices.Concat(t.misses, outcome.Misses, s.imports(s.named.packages))
	t.doubts = slices.Concat(t.doubts, outcome.Doubts, s.indirectUses(rule, s.named))
	t.obstacles = append(t.obstacles, s.obstacles(s.named.dependents)...)
}

// outcome is not finished if the solver has run out of steps. It is not replaced, so that they bound the whole scan.
func (j *judge) outcome(s *scope, condition *rules.Condition) (outcome match.Outcome, finished bool) {
	solver := j.solvers[s.withTests]
	if solver == nil {
		solver = values.NewSolver(j.ctx, j.program, s.withTests)
		j.solvers[s.withTests] = solver
	}
	if !solver.Exhausted() {
		matcher := match.Matcher{Solver: solver, Rules: j.rules, Packages: j.packages, Scope: s, Memory: &j.memory}
		outcome = matcher.Match(condition)
	}
	return outcome, !solver.Exhausted()
}

// testsMayMeet reports whether a test names something that the trigger does. Tests are often
// most of a project, so they are parsed only then.
func (s *scope) testsMayMeet(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.ContainsFunc(s.project.program.Tree.Containing(word), func(file *source.File) bool {
			return file.Test && s.includes(file)
		})
	})
}

func testsLast(marks []match.Mark) []match.Mark {
	inTest := func(mark match.Mark) bool { return mark.InTest }
	inApp := slices.DeleteFunc(slices.Clone(marks), inTest)
	return append(inApp, slices.DeleteFunc(marks, func(m match.Mark) bool { return !inTest(m) })...)
}

// obstacles gives the reasons, other than its code, why a workspace cannot be cleared.
func (s *scope) obstacles(modelled []string) []string {
	const shown = 3
	dependents := s.unmodelled(modelled)
	if len(dependents) == 0 {
		if len(s.own) == 0 && len(s.siblings) == 0 && !s.hasWorkspacesInside() && s.project.graph != nil {
			return []string{noSource}
		}
		return nil
	}
	list := strings.Join(dependents[:min(len(dependents), shown)], ", ")
	if len(dependents) > shown {
		list += fmt.Sprintf(" and %d more", len(dependents)-shown)
	}
	return []string{"No rule says how " + s.query.Package + " is used by " + list + "."}
}

func (s *scope) hasWorkspacesInside() bool {
	return slices.ContainsFunc(s.project.workspaces, func(w *workspace) bool { return w != s.workspace && resolve.Within(w.Dir, s.Dir) })
}
