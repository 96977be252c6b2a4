package usage

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/usage/match"
	"github.com/fscan-dev/fscan/internal/usage/rules"
	"github.com/fscan-dev/fscan/internal/usage/source"
	"github.com/fscan-dev/fscan/internal/usage/values"
	"github.com/fscan-dev/fscan/report"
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

func (j *judge) verdict(query Query) report.Usage {
	scopes := j.scopes(query)
	rule := j.rules.Find(query.Package, query.IDs)
	var usage report.Usage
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
	if usage.Status == report.UsageUnknown {
		for _, s := range scopes {
			if len(usage.Evidence) < maxEvidence && !s.hoisted {
				usage.Evidence = addEvidence(usage.Evidence, s.imports(s.directDependencies()))
			}
		}
	}
	if j.graph == nil && usage.Status == report.NotInUse {
		usage.Reason += " Other packages that depend on it are left out."
	}
	return usage
}

func unknown(reason string, marks ...match.Mark) report.Usage {
	return report.Usage{Status: report.UsageUnknown, Reason: reason, Evidence: addEvidence(nil, marks)}
}

func addEvidence(evidence []report.Evidence, marks []match.Mark) []report.Evidence {
	if evidence == nil {
		evidence = []report.Evidence{}
	}
	for _, mark := range marks {
		if len(evidence) == maxEvidence {
			break
		}
		line := mark.Line()
		if !slices.ContainsFunc(evidence, func(e report.Evidence) bool { return e.Path == mark.Path && e.Line == line }) {
			evidence = append(evidence, report.Evidence{Path: mark.Path, Line: line, Detail: mark.What})
		}
	}
	return evidence
}

// scopes returns the workspaces that reach the finding. One that reaches no version of the package
// is among them too if another does reach it: hoisting lets it import what it does not declare.
func (j *judge) scopes(query Query) []*scope {
	var reaching, hoisted []*scope
	for _, w := range j.workspaces {
		s := &scope{workspace: w, project: j.Project, query: query, separate: map[*source.Package]bool{}}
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

// apply judges each workspace by itself. One hit is enough for in-use, and one doubt for unknown.
func (j *judge) apply(rule *rules.Rule, scopes []*scope) report.Usage {
	name := scopes[0].query.Package
	condition := j.rules.Trigger(rule, name)
	named := j.namedBy(condition, name)
	var hits, inTests [][]match.Mark
	var doubts, misses []match.Mark
	var obstacles []string
	for _, s := range scopes {
		s.named, s.foreign = named, map[*source.File]bool{}
		if s.hoisted && !s.importsUndeclared(named.packages) {
			continue
		}
		if s.isOnlyNested(named.dependents) {
			obstacles = append(obstacles, s.obstacles(named.dependents)...)
			continue
		}
		outcome, finished := j.outcome(s, condition)
		if finished && outcome.Truth != values.Yes && s.testsMayMeet(named.words) {
			s.withTests = true
			var withTests match.Outcome
			if withTests, finished = j.outcome(s, condition); withTests.Truth == values.Yes {
				inTests = append(inTests, withTests.Hits...)
			} else if outcome.Truth == values.No {
				outcome = withTests
			}
		}
		if !finished {
			return unknown(fmt.Sprintf("Following the values took more than the limit of %d million steps.", values.MaxSteps/1_000_000))
		}
		hits, misses = append(hits, outcome.Hits...), slices.Concat(misses, outcome.Misses, s.imports(named.packages))
		if outcome.Truth != values.Yes {
			doubts = slices.Concat(doubts, outcome.Doubts, s.indirectUses(rule, named))
			obstacles = append(obstacles, s.obstacles(named.dependents)...)
		}
	}
	hasSource := func(s *scope) bool { return slices.ContainsFunc(j.program.Tree.Files, s.includes) }
	isKnown := func(s *scope) bool { return slices.ContainsFunc(append(named.dependents, name), s.Declares) }
	switch {
	case len(hits) > 0:
		return report.Usage{Status: report.InUse, Reason: "The code meets the trigger.", Evidence: addEvidence(nil, slices.Concat(hits...))}
	case len(inTests) > 0:
		usage := report.Usage{Status: report.InUse, Evidence: addEvidence(nil, slices.Concat(inTests...))}
		usage.Reason, usage.TestsOnly = "Only tests were found to meet the trigger.", true
		if len(doubts) > 0 {
			obstacles = []string{doubts[0].Reason}
		}
		if len(obstacles) > 0 {
			usage.Reason, usage.TestsOnly = "A test meets the trigger, and other code may. "+obstacles[0], false
		}
		return usage
	case len(doubts) > 0:
		return unknown(doubts[0].Reason, doubts...)
	case len(obstacles) > 0:
		return unknown(obstacles[0])
	case !slices.ContainsFunc(scopes, hasSource):
		return unknown(noSource)
	case j.graph == nil && len(misses) == 0 && !slices.ContainsFunc(scopes, isKnown):
		return unknown("The code neither declares nor imports " + name + ", and other packages that depend on it are left out.")
	case !named.concernsPackage:
		return unknown("The rule's condition never names " + name + "; check its spelling.")
	case !rule.Firm:
		return unknown("No line was found to meet the trigger, but the advisory is too vague to rule the flaw out.", misses...)
	case len(misses) == 0:
		return report.Usage{Status: report.NotInUse, Reason: "The code does not use " + name + ".", Evidence: []report.Evidence{}}
	}
	reason := "Every use of " + name + " was understood, and none meets the trigger."
	return report.Usage{Status: report.NotInUse, Reason: reason, Evidence: addEvidence(nil, testsLast(misses))}
}

// outcome is not finished if the solver has run out of steps. It is not replaced, so that they bound the whole scan.
func (j *judge) outcome(s *scope, condition *rules.Condition) (outcome match.Outcome, finished bool) {
	solver := j.solvers[s.withTests]
	if solver == nil {
		solver = values.NewSolver(j.ctx, j.program, s.withTests)
		j.solvers[s.withTests] = solver
	}
	if !solver.Exhausted() {
		matcher := match.Matcher{Program: j.program, Solver: solver, Rules: j.rules, Packages: j.packages, Scope: s, Memory: &j.memory}
		outcome = matcher.Judge(condition)
	}
	return outcome, !solver.Exhausted()
}

// testsMayMeet reports whether a test names something that the trigger does. Tests are often
// most of a project, so they are parsed only then.
func (s *scope) testsMayMeet(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.ContainsFunc(s.project.program.Tree.Containing(word), func(file *source.File) bool { return file.Test && s.includes(file) })
	})
}

func testsLast(marks []match.Mark) []match.Mark {
	inTest := func(mark match.Mark) bool { return mark.InTest }
	return append(slices.DeleteFunc(slices.Clone(marks), inTest), slices.DeleteFunc(marks, func(m match.Mark) bool { return !inTest(m) })...)
}

// names are what a condition speaks of.
type names struct {
	// packages are those whose imports it follows, and dependents those that it accounts for.
	packages, dependents []string
	// words has one that any code that meets it must spell.
	words []string
	// concernsPackage is unset if it follows only other packages, as after a slip of the pen.
	concernsPackage bool
	// readsCommands is set if it looks at the project's commands.
	readsCommands bool
}

func (j *judge) namedBy(condition *rules.Condition, name string) names {
	named := names{packages: []string{name}, words: match.Words(j.rules, condition), readsCommands: j.packages[name].Command}
	// A package that re-exports this one is followed as if it were this one.
	named.dependents = slices.Clone(j.packages[name].Also)
	for c := range j.rules.Conditions(condition) {
		named.dependents = append(named.dependents, c.Through...)
		named.readsCommands = named.readsCommands || c.Command != nil
		for _, text := range slices.Concat(c.Use, c.Call, c.Assign, c.Plugin) {
			export, _ := rules.ParseExport(text)
			if !slices.Contains(named.packages, export.Package) {
				named.packages = append(named.packages, export.Package)
			}
			isSame := export.Package == name || slices.Contains(j.packages[export.Package].Also, name) || strings.HasPrefix(name, export.Package+".")
			named.concernsPackage = named.concernsPackage || isSame
		}
		isByName := c.Method != nil || c.Property != nil || c.Route || c.Command != nil || c.File != nil
		named.concernsPackage = named.concernsPackage || isByName || c.Through != nil
	}
	return named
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
	return slices.ContainsFunc(s.project.workspaces, func(w *workspace) bool { return w != s.workspace && source.Within(w.Dir, s.Dir) })
}
