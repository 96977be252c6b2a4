// Package match decides whether the code of one workspace meets the condition of a rule.
package match

import (
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/code/resolve"
	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/usage/fastify"
	"github.com/fscan-dev/fscan/internal/usage/rules"
	"github.com/fscan-dev/fscan/internal/usage/verdict"
)

// Scope is the part of a tree that is looked at.
type Scope interface {
	// Has reports whether the file is part of the workspace's program.
	Has(file *source.File) bool
	// Runs reports whether the commands of a package are the workspace's.
	Runs(owner *resolve.Package) bool
	// UsesPackage reports whether the workspace itself declares, imports or runs the finding's package.
	UsesPackage() bool
	// IsOtherCopy reports whether a file's import gives another version of the package than the finding's.
	IsOtherCopy(from *source.File, target source.Target) bool
	// UsesOtherCopy reports the same of a dependent.
	UsesOtherCopy(dependent string) bool
}

// Mark is a line of the project, and what it does.
type Mark struct {
	Path string
	// Line is worked out only when it is shown, since that may take a source map.
	Line func() int
	// What reads on from the place.
	What string
	// Reason is set for a doubt.
	Reason verdict.Reason
	InTest bool
	// Way holds the lines that lead from the project to one in an installed package.
	Way []Mark
	// OwnInput is set for a miss that reaches the flaw, but only with what the developer wrote.
	OwnInput bool
}

// Outcome is the answer for a condition.
type Outcome struct {
	Truth values.Truth
	// Hits meet the condition, Doubts may, and Misses were understood and do not.
	// Each hit starts with the line that decides it.
	Hits           [][]Mark
	Doubts, Misses []Mark
}

func (o *Outcome) add(other Outcome) {
	o.Truth = max(o.Truth, other.Truth)
	o.Hits = append(o.Hits, other.Hits...)
	o.Doubts = append(o.Doubts, other.Doubts...)
	o.Misses = append(o.Misses, other.Misses...)
}

func (o *Outcome) doubt(mark Mark, reason verdict.Reason) {
	mark.Reason = reason
	o.add(Outcome{Truth: values.Maybe, Doubts: []Mark{mark}})
}

// weaken turns hits into doubts.
func (o *Outcome) weaken(reason verdict.Reason) {
	hits := o.Hits
	o.Hits = nil
	o.Truth = min(o.Truth, values.Maybe)
	for _, hit := range hits {
		o.doubt(hit[0], reason)
	}
}

// asOwnInput turns hits into misses that say so, since they must not end the search for a line that takes outside input.
// With a hit, the doubts could only be more of the same.
func (o *Outcome) asOwnInput() Outcome {
	if o.Truth != values.Yes {
		return *o
	}
	marks := slices.Concat(o.Hits...)
	for i := range marks {
		marks[i].OwnInput = true
	}
	return Outcome{Misses: marks}
}

// Matcher holds conditions against one workspace.
type Matcher struct {
	Solver   *values.Solver
	Rules    *rules.Set
	Packages map[string]rules.Package
	Scope    Scope
	Memory   *Memory
	// IsGroup is set if Scope is several workspaces. The outcome then has all that any of them could have,
	// so what one has does not make up for what another may lack.
	IsGroup bool
	// Dependents look at the installed packages whose code counts with the workspace's. Each has Installed set.
	Dependents []*Matcher
	Installed  *Code

	lateWrites map[*rules.Test][]values.Value
	// isSample is set while only a few files are tried, and leftOut once that has skipped one.
	isSample, leftOut bool
}

// Memory holds what one Matcher learns of a program's text, for the next.
type Memory struct {
	routeCalls map[*source.File]fastify.RouteCalls
	commands   map[commandSearch][]source.Command
}

type commandSearch struct {
	tree    *source.Tree
	pattern *rules.Pattern
}

// commandsMatching searches once, since every workspace and finding of a monorepo asks the same.
func (m *Memory) commandsMatching(tree *source.Tree, pattern *rules.Pattern) []source.Command {
	search := commandSearch{tree, pattern}
	found, ok := m.commands[search]
	if !ok {
		for _, command := range tree.Commands {
			if pattern.FindString(command.Text) != "" {
				found = append(found, command)
			}
		}
		if m.commands == nil {
			m.commands = map[commandSearch][]source.Command{}
		}
		m.commands[search] = found
	}
	return found
}

// sampleSize is how many of the files that a search finds are tried before the rest.
const sampleSize = 16

// Match decides a condition. One hit settles it, so a few files are tried first: a package that
// is used everywhere then costs little.
func (m *Matcher) Match(c *rules.Condition) Outcome {
	sample := *m
	sample.lateWrites = nil
	sample.isSample = true
	sample.leftOut = false
	if outcome := sample.decide(c, nil); outcome.Truth == values.Yes || !sample.leftOut {
		return outcome
	}
	m.leftOut = true
	if m.isSample {
		return Outcome{}
	}
	return m.decide(c, nil)
}

// decide answers for c, where each place that it finds must also pass the tests of the conditions above it.
func (m *Matcher) decide(c *rules.Condition, tests []*rules.Test) Outcome {
	// A condition on one wrapper says nothing of a copy that the wrapper does not use.
	if len(c.Through) == 1 && m.Scope.UsesOtherCopy(c.Through[0]) {
		return Outcome{}
	}
	gate := Outcome{Truth: values.Yes}
	if c.If != nil {
		if gate = m.Match(c.If); gate.Truth == values.No {
			return Outcome{}
		}
	}
	var unsure verdict.Reason
	if (c.Use != nil || c.Property != nil) && len(tests) > 0 {
		// A mere use shows no options, so the tests of a rule that shares this condition cannot clear it.
		unsure.Code = verdict.OptionsNotFollowed
		tests = nil
	}
	if c.Unsure != "" {
		unsure = verdict.Reason{Code: verdict.RuleIsUnsure, Detail: c.Unsure}
	}
	if c.Where != nil {
		tests = append(slices.Clip(tests), c.Where)
	}
	var outcome Outcome
	switch {
	case c.All != nil:
		outcome = m.decideAll(c.All, tests)
	case c.Any != nil || c.Way != "":
		for _, alternative := range slices.Concat(c.Any, m.Rules.Way(c.Way)) {
			outcome.add(m.decide(alternative, tests))
		}
	default:
		outcome = m.decideSites(c, tests)
		m.decideInDependents(c, tests, &outcome)
	}
	if c.Says != "" {
		for _, hit := range outcome.Hits {
			hit[0].What = c.Says
		}
	}
	if unsure.Code != verdict.None {
		outcome.weaken(unsure)
	}
	if gate.Truth == values.Maybe {
		outcome.weaken(gate.Doubts[0].Reason)
	}
	if c.OwnInput {
		return outcome.asOwnInput()
	}
	return outcome
}

// decideAll gives the hits of the first condition, each followed by a hit of every other.
func (m *Matcher) decideAll(conditions []*rules.Condition, tests []*rules.Test) Outcome {
	all := Outcome{Truth: values.Yes}
	var misses []Mark
	for i, c := range conditions {
		outcome := m.decide(c, tests)
		tests = nil
		if outcome.Truth == values.No {
			return Outcome{Misses: append(outcome.Misses, misses...)}
		}
		for _, hit := range outcome.Hits {
			misses = append(misses, hit[0])
		}
		all.Truth = min(all.Truth, outcome.Truth)
		if outcome.Truth == values.Maybe {
			all.Doubts = append(all.Doubts, outcome.Doubts...)
		} else if i == 0 {
			all.Hits = outcome.Hits
		} else {
			for j := range all.Hits {
				all.Hits[j] = append(all.Hits[j], outcome.Hits[0]...)
			}
		}
	}
	if all.Truth != values.Yes {
		all.Hits = nil
	}
	return all
}

// site is a place that a condition selects: a call, a registration, a use.
type site struct {
	node *syntax.Node
	// what says what happens there, as in "registers @fastify/cors".
	what string
	// arguments are those of a call. A nil one is not known, like all that follow it.
	arguments []*syntax.Node
	// unsure is the reason why the site may not be what the condition means.
	unsure verdict.Reason
	// mixedUp is the reason why its arguments may be meant for something else.
	mixedUp verdict.Reason
	// farFetched is set where only a certain match is worth a doubt.
	farFetched bool
	// isRuledOut, if set, is asked only of a site that matches, since it costs more.
	isRuledOut func() bool
}

func callSite(call *syntax.Node, what string) site {
	arguments := call.In[1:]
	if call.Is(syntax.Rest) {
		arguments = append(slices.Clone(arguments[:call.Index]), nil)
	}
	return site{node: call, what: what, arguments: arguments}
}

func (m *Matcher) decideSites(c *rules.Condition, tests []*rules.Test) Outcome {
	var outcome Outcome
	var sites []site
	switch {
	case c.Command != nil:
		return m.commands(c, tests)
	case c.Route:
		sites = m.routes(tests, &outcome)
	case c.Method != nil || c.Property != nil:
		sites = m.members(c, &outcome)
	case c.File != nil:
		sites = m.files(c, &outcome)
	default:
		sites = m.exportSites(c, tests, &outcome)
	}
	sites = slices.DeleteFunc(sites, func(s site) bool { return !m.Scope.Has(s.node.Module.File) })
	slices.SortStableFunc(sites, func(a, b site) int { return syntax.Compare(a.node, b.node) })
	own := map[*syntax.Node]bool{}
	for _, s := range sites {
		own[s.node] = true
	}
	for _, s := range sites {
		outcome.add(m.decideSite(&trial{Matcher: m, condition: c, site: s, ownCalls: own}, tests))
	}
	if c.Route {
		// Routes are many, and a few make the point.
		outcome.Misses = outcome.Misses[:min(len(outcome.Misses), 2)]
	}
	return outcome
}

func (m *Matcher) mark(n *syntax.Node, what string) Mark {
	if m.Installed != nil {
		return m.Installed.mark(n, what)
	}
	file := n.Module.File
	return Mark{Path: file.Path, Line: func() int { return fastify.Place(m.Solver, n).Line() }, What: what, InTest: file.Test}
}

// parse returns the modules of those files that are in scope, and raises a doubt for each that cannot be had.
func (m *Matcher) parse(files []*source.File, outcome *Outcome) []*syntax.Module {
	files = slices.DeleteFunc(slices.Clone(files), func(file *source.File) bool { return !m.Scope.Has(file) })
	if m.isSample && len(files) > sampleSize {
		files, m.leftOut = files[:sampleSize], true
	}
	return slices.DeleteFunc(m.Solver.Modules(files), func(module *syntax.Module) bool {
		if module.Problem != "" {
			reason := verdict.Reason{Code: verdict.FileNotParsed, Subject: module.File.PathInPackage(), Detail: module.Problem}
			outcome.doubt(m.mark(module.Top, module.Problem), reason)
		}
		return module.Problem != ""
	})
}

func (m *Matcher) raise(doubts []values.Doubt, subject string, outcome *Outcome) {
	for _, doubt := range doubts {
		// Tests hand everything to assertions and mocks.
		module := doubt.Node.Module
		if m.Scope.Has(module.File) && (!module.File.Test || module.Problem != "" || doubt.IsComputed) {
			outcome.doubt(m.mark(doubt.Node, doubt.What), verdict.UseNotFollowed.About(subject))
		}
	}
}

func (m *Matcher) commands(c *rules.Condition, tests []*rules.Test) Outcome {
	var outcome Outcome
	for _, command := range m.Memory.commandsMatching(m.Solver.Program.Tree, c.Command) {
		if m.Scope.Runs(command.Owner) {
			mark := Mark{Path: command.Path, Line: func() int { return command.Line },
				What: "has a command or setting that bears on the trigger"}
			outcome.add(Outcome{Truth: values.Yes, Hits: [][]Mark{{mark}}})
		}
	}
	if len(tests) > 0 {
		outcome.weaken(verdict.Reason{Code: verdict.RunByCommand})
	}
	return outcome
}

func (m *Matcher) files(c *rules.Condition, outcome *Outcome) []site {
	named := slices.DeleteFunc(slices.Clone(m.Solver.Program.Tree.Files), func(file *source.File) bool {
		return !m.Scope.Has(file) || !slices.ContainsFunc(c.File, func(glob string) bool {
			matches, _ := path.Match(glob, file.PathInPackage())
			return matches
		})
	})
	var sites []site
	for _, module := range m.parse(named, outcome) {
		exported := module.Exported("default")
		options := syntax.At(exported).Literal(syntax.Undefined, "undefined")
		if exported.Op == syntax.Entry {
			options = exported.In[0]
		}
		sites = append(sites, site{node: exported, what: "exports the settings", arguments: []*syntax.Node{options}})
	}
	if (len(named) == 0 || m.IsGroup) && c.OrAbsent && m.Scope.UsesPackage() {
		if i := slices.IndexFunc(m.Solver.Program.Tree.Files, m.Scope.Has); i >= 0 {
			sites = append(sites, site{node: syntax.Placeholder(m.Solver.Program.Tree.Files[i]).Top, what: "is in a project with no " + c.File[0]})
		}
	}
	return sites
}
