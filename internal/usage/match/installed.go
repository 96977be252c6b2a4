package match

import (
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/usage/rules"
	"github.com/fscan-dev/fscan/internal/usage/verdict"
)

// decideInDependents adds what the installed dependents do to the workspace's outcome, so that the
// halves of a trigger may be in different packages. Commands and files of settings are the project's alone.
func (m *Matcher) decideInDependents(c *rules.Condition, tests []*rules.Test, outcome *Outcome) {
	if c.Command != nil || c.File != nil {
		return
	}
	for _, dependent := range m.Dependents {
		outcome.add(dependent.decideSites(c, tests))
	}
}

// confirm keeps a hit in an installed package only if the app is shown to reach it. Otherwise it is the place to look.
func (t *trial) confirm(outcome *Outcome, decider values.Value) {
	if t.Installed == nil || outcome.Truth != values.Yes {
		return
	}
	// What the package is given is not followed into it.
	isPlain := decider.Node == nil || (decider.Node.Op != syntax.Param && !decider.Node.IsGuarded)
	if isPlain && (t.condition.Use == nil || isPutToWork(t.site.node)) {
		if way := t.Installed.wayTo(t.site.node, 0); way != nil {
			outcome.Hits[0][0].Way = way
			return
		}
	}
	outcome.weaken(verdict.DependentMayMeet.About(t.Installed.Name))
}

// isPutToWork reports whether n or a member of it is called. Compiled code mentions all that it imports.
func isPutToWork(n *syntax.Node) bool {
	return slices.ContainsFunc(n.Users, func(edge syntax.Edge) bool {
		user := edge.User
		isCall := user.Op == syntax.Call && user.Is(syntax.Written) && !user.IsGuarded
		return edge.Index == 0 && (isCall || user.Op == syntax.Register || (user.Op == syntax.Member && isPutToWork(user)))
	})
}

// doubtStray raises a doubt if an object of the package called name left an installed one: any code may use it then.
func (m *Matcher) doubtStray(trail values.Trail, name string, outcome *Outcome) {
	if m.Installed != nil && trail.Stray != nil {
		outcome.doubt(m.mark(trail.Stray, "hands on an object of "+name), verdict.ObjectMayReturn.About(name))
	}
}

// doubtWrites raises a doubt where an installed package sets one of names on what may be an object that the project handed on.
func (m *Matcher) doubtWrites(names []string, owner string, outcome *Outcome) {
	for _, name := range names {
		for _, module := range m.parse(m.Solver.Program.Tree.Mentioning(name), outcome) {
			for _, store := range module.Stores[name] {
				if m.Solver.IsUnknown(store.In[0]) {
					outcome.doubt(m.mark(store, "sets "+name), verdict.ObjectMayReturn.About(owner))
				}
			}
		}
	}
}

// doubtImport raises a doubt for the imports by which packages, unlike projects, get round the exports that a rule names.
func (m *Matcher) doubtImport(n *syntax.Node, target source.Target, wanted []rules.Export, outcome *Outcome) {
	if m.Installed == nil || target.Subpath == "package" || target.Subpath == "package.json" {
		return
	}
	isNamed := func(export rules.Export) bool {
		return len(export.Steps) > 0 && slices.Contains(strings.Split(fold(export.Steps[0]), "|"), fold(path.Base(target.Subpath)))
	}
	isInner := strings.Contains(target.Subpath, "/") && m.Packages[target.Package].Whole == nil
	switch {
	case len(n.Users) == 0:
		outcome.doubt(m.mark(n, "loads "+target.Package+" for its effect"), verdict.EffectOnLoad.About(target.Package))
	case isInner && !slices.ContainsFunc(wanted, isNamed):
		outcome.doubt(m.mark(n, "imports an inner file of "+target.Package), verdict.UseNotFollowed.About(target.Package))
	}
}

// Patches returns a doubt for each line by which a package changes a prototype of Node or of the language.
// Its code then runs for callers that never imported it.
func (c *Code) Patches() []Mark {
	var outcome Outcome
	isBuiltIn := func(v values.Value) bool {
		return strings.HasPrefix(v.Package, "node:") && strings.HasSuffix(v.Text, ".prototype")
	}
	for _, module := range c.Solver.Modules(c.Solver.Program.Tree.Containing(".prototype")) {
		var writes []*syntax.Node
		for _, stores := range module.Stores {
			writes = append(writes, stores...)
		}
		writes = slices.DeleteFunc(append(writes, module.Merges...), func(write *syntax.Node) bool {
			// Functions hold too many writes to ask about each, and may run on load all the same.
			return write.Within != nil && write.In[0].Text != "prototype"
		})
		slices.SortFunc(writes, syntax.Compare)
		for _, write := range writes {
			if slices.ContainsFunc(c.Solver.Of(write.In[0]), isBuiltIn) {
				outcome.doubt(c.mark(write, "changes a built-in prototype"), verdict.EffectOnLoad.About(c.Name))
			}
		}
	}
	return outcome.Doubts
}
