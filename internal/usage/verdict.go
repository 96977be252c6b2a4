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

// judge answers one batch of queries.
type judge struct {
	*Project
	ctx    context.Context
	solver *values.Solver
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
			usage.Evidence = addEvidence(usage.Evidence, s.imports(s.directDependencies()))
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
	var hits [][]match.Mark
	var doubts, misses []match.Mark
	var obstacles []string
	for _, s := range scopes {
		if s.hoisted && !s.importsUndeclared(named.packages) {
			continue
		}
		outcome := j.outcome(s, condition)
		if j.solver.Exhausted() {
			j.solver = nil
			return unknown(fmt.Sprintf("Following the values took more than the limit of %d million steps.", values.MaxSteps/1_000_000))
		}
		hits, misses = append(hits, outcome.Hits...), slices.Concat(misses, outcome.Misses, s.imports(named.packages))
		if outcome.Truth != values.Yes {
			doubts = slices.Concat(doubts, outcome.Doubts, s.indirectUses(rule, named))
			obstacles = append(obstacles, s.obstacles(named.dependents)...)
		}
	}
	hasSource := func(s *scope) bool { return slices.ContainsFunc(j.program.Tree.Files, s.Has) }
	isKnown := func(s *scope) bool { return slices.ContainsFunc(append(named.dependents, name), s.Declares) }
	switch {
	case len(hits) > 0:
		return inUse(hits)
	case len(doubts) > 0:
		return unknown(doubts[0].Reason, doubts...)
	case len(obstacles) > 0:
		return unknown(obstacles[0])
	case !slices.ContainsFunc(scopes, hasSource):
		return unknown("No source files were found.")
	case j.graph == nil && len(misses) == 0 && !slices.ContainsFunc(scopes, isKnown):
		return unknown("The code neither declares nor imports " + name + ", and other packages that depend on it are left out.")
	case !rule.Firm:
		return unknown("No line was found to meet the trigger, but the advisory is too vague to rule the flaw out.", misses...)
	case len(misses) == 0:
		return report.Usage{Status: report.NotInUse, Reason: "The code does not use " + name + ".", Evidence: []report.Evidence{}}
	}
	reason := "Every use of " + name + " was understood, and none meets the trigger."
	return report.Usage{Status: report.NotInUse, Reason: reason, Evidence: addEvidence(nil, testsLast(misses))}
}

func (j *judge) outcome(s *scope, condition *rules.Condition) match.Outcome {
	for {
		isFresh := j.solver == nil
		if isFresh {
			j.solver = values.NewSolver(j.ctx, j.program)
		}
		matcher := match.Matcher{Program: j.program, Solver: j.solver, Rules: j.rules, Packages: j.packages, Scope: s}
		if outcome := matcher.Judge(condition); isFresh || !j.solver.Exhausted() {
			return outcome
		}
		// Earlier questions used up the steps, which must not count against this one.
		j.solver = nil
	}
}

func inUse(hits [][]match.Mark) report.Usage {
	usage := report.Usage{Status: report.InUse, Reason: "The code meets the trigger."}
	if outsideTests := slices.DeleteFunc(slices.Clone(hits), match.InTests); len(outsideTests) > 0 {
		hits = outsideTests
	} else {
		usage.Reason, usage.TestsOnly = "Only tests were found to meet the trigger.", true
	}
	usage.Evidence = addEvidence(nil, slices.Concat(hits...))
	return usage
}

func testsLast(marks []match.Mark) []match.Mark {
	inTest := func(mark match.Mark) bool { return mark.InTest }
	return append(slices.DeleteFunc(slices.Clone(marks), inTest), slices.DeleteFunc(marks, func(m match.Mark) bool { return !inTest(m) })...)
}

// names are what a condition speaks of.
type names struct {
	// packages are those whose imports it follows, and dependents those that it accounts for.
	packages, dependents []string
	// readsCommands is set if it looks at the project's commands.
	readsCommands bool
}

func (j *judge) namedBy(condition *rules.Condition, name string) names {
	named := names{packages: []string{name}, readsCommands: j.packages[name].Command}
	for c := range j.rules.Conditions(condition) {
		named.dependents = append(named.dependents, c.Through...)
		named.readsCommands = named.readsCommands || c.Command != nil
		for _, text := range slices.Concat(c.Use, c.Call, c.Assign, c.Plugin) {
			if export, _ := rules.ParseExport(text); !slices.Contains(named.packages, export.Package) {
				named.packages = append(named.packages, export.Package)
			}
		}
	}
	return named
}

// obstacles gives the reasons, other than its code, why a workspace cannot be cleared.
func (s *scope) obstacles(modelled []string) []string {
	const shown = 3
	dependents := s.unmodelled(modelled)
	if len(dependents) == 0 {
		if len(s.own) == 0 && len(s.siblings) == 0 && !s.hasWorkspacesInside() && s.project.graph != nil {
			return []string{"No source files were found."}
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
