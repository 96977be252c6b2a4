package usage

import (
	"context"
	"fmt"
	"slices"

	"github.com/fscan-dev/fscan/internal/code/loads"
	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/usage/match"
	"github.com/fscan-dev/fscan/internal/usage/rules"
	"github.com/fscan-dev/fscan/internal/usage/verdict"
)

// maxEvidence is the most lines that one verdict shows.
const maxEvidence = 10

// batch answers the queries of one call of Judge.
type batch struct {
	*Project
	ctx context.Context
	// solvers holds the one that looks at tests, under true, and the one that does not.
	solvers map[bool]*values.Solver
	memory  match.Memory
	// installed holds the packages that have been read, and the project under nil.
	installed map[*loads.Package]*match.Code
}

func (b *batch) judge(query Query) (v verdict.Verdict) {
	// No source may fail a scan. A solver that stopped halfway cannot be trusted again.
	defer func() {
		if cause := recover(); cause != nil {
			v = unknown(verdict.Reason{Code: verdict.InternalError, Detail: fmt.Sprint(cause)})
			if b.graph != nil {
				v.LoadedBy = facts.LoadedByUnknown
				v.LoadedReason = v.Reasons[0]
			}
			clear(b.solvers)
			clear(b.installed)
		}
	}()
	if b.graph != nil {
		b.loading()
	}
	scopes := b.scopes(query)
	rule := b.rules.Find(query.Package, query.IDs)
	switch {
	case query.Malware:
		v = unknown(verdict.Reason{Code: verdict.Malware})
	case rule == nil:
		v = unknown(verdict.Reason{Code: verdict.NoRule})
	case rule.Kind == rules.Other:
		v = unknown(verdict.Reason{Code: verdict.NotInSource})
	case b.isEmpty:
		v = unknown(verdict.Reason{Code: verdict.NoSource})
	case len(scopes) == 0:
		v = unknown(verdict.Reason{Code: verdict.NoWorkspace})
	default:
		v = b.apply(rule, scopes)
	}
	if rule != nil && !query.Malware {
		v.Trigger, v.Workaround = rule.Trigger, rule.Workaround
	}
	way := b.addLoadedBy(&v, query)
	switch {
	case len(v.Evidence) == 0 && len(way) > 1:
		v.Evidence = chainOf(way)
	case v.Status == facts.UsageUnknown:
		v.Evidence = addEvidence(withImports(v.Evidence, scopes), way[:min(len(way), 1)])
	}
	if b.graph == nil && v.Status == facts.NotInUse {
		v.Reasons = append(v.Reasons, verdict.Reason{Code: verdict.DependentsLeftOut})
	}
	return v
}

// withImports adds the imports that lead to the finding, for as long as there is room.
func withImports(evidence []facts.Evidence, scopes []*scope) []facts.Evidence {
	extended := func(s *scope) []facts.Evidence {
		if len(evidence) == maxEvidence {
			return evidence
		}
		return addEvidence(slices.Clip(evidence), s.imports(s.directDependencies()))
	}
	reaching := slices.DeleteFunc(slices.Clone(scopes), func(s *scope) bool { return s.hoisted })
	addsLines := func(group *scope) bool { return len(extended(group)) > len(evidence) }
	visit(reaching, addsLines, func(s *scope) { evidence = extended(s) })
	return evidence
}

func verdictOf(status facts.UsageStatus, marks []match.Mark, reasons ...verdict.Reason) verdict.Verdict {
	return verdict.Verdict{Status: status, Reasons: reasons, Evidence: addEvidence(nil, marks)}
}

func unknown(reason verdict.Reason, marks ...match.Mark) verdict.Verdict {
	return verdictOf(facts.UsageUnknown, marks, reason)
}

func addEvidence(evidence []facts.Evidence, marks []match.Mark) []facts.Evidence {
	if evidence == nil {
		evidence = []facts.Evidence{}
	}
	for _, mark := range marks {
		// Only the first line has its way shown. A long one is cut short, so that the line at its end is shown.
		if len(evidence) == 0 && len(mark.Way) > 0 {
			way := mark.Way[:min(len(mark.Way), maxEvidence-1)]
			mark.Way = nil
			evidence = chainOf(append(slices.Clip(way), mark))
		}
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

// chainOf returns evidence in which each line leads to the next.
func chainOf(way []match.Mark) []facts.Evidence {
	chain := addEvidence(nil, way)
	for i := range chain {
		chain[i].Chained = i > 0
	}
	return chain
}

// tally gathers the outcomes of a finding's workspaces.
type tally struct {
	hits, hitsInTests [][]match.Mark
	doubts, misses    []match.Mark
	// obstacles are reasons for doubt that have no line.
	obstacles []verdict.Reason
	exhausted bool
	// tools are the dependents that were left out, since the app cannot load them.
	tools []string
}

// mayChangeWith reports whether other has a sort of outcome that t lacks, and that would bear on the verdict or its reason.
func (t *tally) mayChangeWith(other *tally) bool {
	// Where tests meet the trigger, the doubts about other tests are not known.
	mayDoubt := len(other.doubts) > 0 || len(other.hitsInTests) > 0
	switch {
	case len(other.hits) > 0:
		return true
	case len(other.hitsInTests) > 0 && len(t.hitsInTests) == 0:
		return true
	case len(t.doubts) > 0:
		return false
	case len(t.obstacles) > 0:
		return mayDoubt
	}
	addsOwnInput := len(other.ownInput()) > 0 && len(t.ownInput()) == 0
	return mayDoubt || addsOwnInput || len(other.obstacles) > 0 || (len(other.misses) > 0 && len(t.misses) == 0)
}

// ownInput returns the lines that reach the flaw with nothing but what the developer wrote.
func (t *tally) ownInput() []match.Mark {
	return slices.DeleteFunc(slices.Clone(t.misses), func(mark match.Mark) bool { return !mark.OwnInput })
}

// apply judges each workspace by itself. One hit is enough for in-use, and one doubt for unknown.
func (b *batch) apply(rule *rules.Rule, scopes []*scope) verdict.Verdict {
	name := scopes[0].query.Package
	condition := b.rules.Trigger(rule, name)
	named := b.namedBy(condition, name)
	var t tally
	for _, s := range scopes {
		s.named = named
	}
	mayMatter := func(group *scope) bool {
		if len(t.hits) > 0 || t.exhausted {
			return false
		}
		var together tally
		b.count(&together, group, rule, condition)
		t.exhausted = together.exhausted
		return t.mayChangeWith(&together)
	}
	visit(scopes, mayMatter, func(s *scope) {
		if !s.hoisted || s.importsUndeclared(named.packages) || s.hasScriptRunning() {
			b.count(&t, s, rule, condition)
		}
	})
	if t.exhausted {
		t.obstacles = []verdict.Reason{{Code: verdict.OutOfSteps, Limit: values.MaxSteps}}
	}
	if len(t.doubts) > 0 && !t.exhausted {
		t.obstacles = []verdict.Reason{t.doubts[0].Reason}
		t.doubts[0].Way = b.importsLeadingTo(t.doubts[0].Path)
	}
	hasSource := func(s *scope) bool { return slices.ContainsFunc(b.program.Tree.Files, s.includes) }
	isDeclared := func(s *scope) bool { return s.Declares(name) || slices.ContainsFunc(named.dependents, s.Declares) }
	switch {
	case len(t.hits) > 0:
		return verdictOf(facts.InUse, slices.Concat(t.hits...), verdict.Reason{Code: verdict.Met})
	case len(t.hitsInTests) > 0 && len(t.obstacles) > 0:
		v := verdictOf(facts.InUse, slices.Concat(t.hitsInTests...), verdict.Reason{Code: verdict.TestsMeet}, t.obstacles[0])
		v.SeenInTests = true
		return v
	case len(t.hitsInTests) > 0:
		v := verdictOf(facts.InUse, slices.Concat(t.hitsInTests...), verdict.Reason{Code: verdict.OnlyTestsMeet})
		v.TestsOnly = true
		return v
	case len(t.obstacles) > 0:
		return unknown(t.obstacles[0], t.doubts...)
	case !slices.ContainsFunc(scopes, hasSource):
		return unknown(verdict.Reason{Code: verdict.NoSource})
	case b.graph == nil && len(t.misses) == 0 && !slices.ContainsFunc(scopes, isDeclared):
		return unknown(verdict.NotDeclared.About(name))
	case !named.concernsPackage:
		return unknown(verdict.RuleOmitsPackage.About(name))
	case !rule.Firm:
		return unknown(verdict.Reason{Code: verdict.RuleIsVague}, t.misses...)
	case len(t.ownInput()) > 0:
		v := verdictOf(facts.InUse, testsLast(t.ownInput()), verdict.Reason{Code: verdict.Met})
		v.OwnInput = true
		return v
	case len(t.misses) == 0:
		return t.cleared(verdict.NotUsed.About(name))
	}
	return t.cleared(verdict.NoUseMeets.About(name))
}

// cleared gives not-in-use, and names the tools that this does not speak for.
func (t *tally) cleared(reason verdict.Reason) verdict.Verdict {
	v := verdictOf(facts.NotInUse, testsLast(t.misses), reason)
	if len(t.tools) > 0 {
		slices.Sort(t.tools)
		v.Reasons = append(v.Reasons, verdict.Reason{Code: verdict.ToolsLeftOut, Dependents: slices.Compact(t.tools)})
	}
	return v
}

// count adds one workspace to the tally: first without its tests, then with them if they could matter.
func (b *batch) count(t *tally, s *scope, rule *rules.Rule, condition *rules.Condition) {
	isNested := !s.isGroup() && s.isOnlyNested(s.named.dependents)
	outcome, finished := b.outcome(s, condition, nil)
	if finished && outcome.Truth == values.Yes {
		if isNested {
			// The hit is on another copy, and would hide what the dependents of this one do.
			t.obstacles = append(t.obstacles, s.obstacles(s.namesOf(s.unmodelled(s.named.dependents)))...)
		} else {
			t.hits = append(t.hits, outcome.Hits...)
		}
		return
	}
	// Installed code is read only where the workspace's own has not settled the finding.
	others := b.importersOf(s, rule, condition)
	if isNested && len(others.unread) > 0 {
		t.obstacles = append(t.obstacles, s.obstacles(others.unread)...)
		return
	}
	if finished && len(others.read) > 0 {
		if outcome, finished = b.outcome(s, condition, others.read); finished && outcome.Truth == values.Yes {
			t.hits = append(t.hits, outcome.Hits...)
			return
		}
	}
	if finished && !isNested && len(t.hits) == 0 && s.testsMayMeet(s.named.words) {
		s.withTests = true
		var withTests match.Outcome
		if withTests, finished = b.outcome(s, condition, others.read); finished && withTests.Truth == values.Yes {
			t.hitsInTests = append(t.hitsInTests, withTests.Hits...)
		} else if outcome.Truth == values.No {
			outcome = withTests
		}
	}
	if !finished {
		t.exhausted = true
		return
	}
	t.misses = append(t.misses, slices.Concat(outcome.Misses, s.imports(s.named.packages), others.imports)...)
	t.doubts = append(t.doubts, slices.Concat(outcome.Doubts, s.indirectUses(rule, s.named), others.doubts)...)
	t.obstacles = append(t.obstacles, s.obstacles(others.unread)...)
	t.tools = append(t.tools, others.tools...)
}

// outcome is not finished if the solver has run out of steps. It is not replaced, so that they bound the whole scan.
func (b *batch) outcome(s *scope, condition *rules.Condition, dependents []*match.Matcher) (outcome match.Outcome, finished bool) {
	solver := b.solvers[s.withTests]
	if solver == nil {
		solver = values.NewSolver(b.ctx, b.program, s.withTests)
		b.solvers[s.withTests] = solver
	}
	if !solver.Exhausted() {
		matcher := match.Matcher{Solver: solver, Rules: b.rules, Packages: b.packages, Scope: s, Memory: &b.memory, IsGroup: s.isGroup()}
		matcher.Dependents = dependents
		outcome = matcher.Match(condition)
	}
	gaveUp := func(dependent *match.Matcher) bool { return dependent.Solver.Exhausted() }
	return outcome, !solver.Exhausted() && !slices.ContainsFunc(dependents, gaveUp)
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
func (s *scope) obstacles(dependents []string) []verdict.Reason {
	if len(dependents) > 0 {
		return []verdict.Reason{{Code: verdict.UnmodelledDependents, Subject: s.query.Package, Dependents: dependents}}
	}
	if s.lacksSource && s.project.graph != nil {
		return []verdict.Reason{{Code: verdict.NoSource}}
	}
	return nil
}
