package usage

import (
	"cmp"
	"slices"

	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/usage/match"
	"github.com/fscan-dev/fscan/internal/usage/verdict"
	"github.com/fscan-dev/fscan/lockfile"
)

// loading tells which of the lockfile's entries the app can load.
type loading struct {
	// steps has, for each entry, how the app comes to it. It is nil where the app cannot.
	steps []*loadStep
	// isInstalledFor marks the entries that some workspace leads to.
	isInstalledFor []bool
	// doubt bears on every entry, if it is set.
	doubt verdict.Reason
}

// loadStep is the last step of a way from the project to a package.
type loadStep struct {
	// Mark is empty for a doubt that no line shows.
	match.Mark
	previous *loadStep
	// doubt is set if some step of the way may not be taken.
	doubt verdict.Reason
	// isImported is set if the way starts with the app's code, and not with a command or a name.
	isImported bool
}

func (s *loadStep) isSure() bool { return s != nil && s.doubt.Code == verdict.None }

// way returns the steps from the project's line on. Of a long way, the middle is left out.
func (s *loadStep) way() []match.Mark {
	var marks []match.Mark
	for ; s != nil; s = s.previous {
		if s.Path != "" {
			marks = append(marks, s.Mark)
		}
	}
	slices.Reverse(marks)
	if extra := len(marks) - maxEvidence; extra > 0 {
		return slices.Delete(marks, maxEvidence/2, maxEvidence/2+extra)
	}
	return marks
}

// loading works out once, for all findings and workspaces, what the app loads. It needs a lockfile.
func (b *batch) loading() *loading {
	if b.loaded != nil {
		return b.loaded
	}
	l := &loading{steps: make([]*loadStep, len(b.graph.Packages)), isInstalledFor: b.graph.Reached(b.graph.Roots)}
	if b.isEmpty {
		l.doubt = verdict.Reason{Code: verdict.NoSource}
	} else {
		a := findApp(b.Project)
		l.doubt = a.doubt
		l.followPackages(a, a.roots)
	}
	b.loaded = l
	return l
}

// loadedBy says who loads one entry of the lockfile, and why that is unknown if it is.
func (l *loading) loadedBy(entry int) (facts.LoadedBy, verdict.Reason) {
	switch step := l.steps[entry]; {
	case step.isSure():
		return facts.LoadedByApp, verdict.Reason{}
	case l.doubt.Code != verdict.None:
		return facts.LoadedByUnknown, l.doubt
	case step != nil:
		return facts.LoadedByUnknown, step.doubt
	case !l.isInstalledFor[entry]:
		return facts.LoadedByUnknown, verdict.Reason{Code: verdict.NoWorkspace}
	}
	return facts.LoadedByTools, verdict.Reason{}
}

// addLoadedBy gives v the answer for the copy that is nearest to the app, and returns the way there.
func (b *batch) addLoadedBy(v *verdict.Verdict, query Query) []match.Mark {
	if b.graph == nil {
		return nil
	}
	l := b.loading()
	v.LoadedBy = facts.LoadedByUnknown
	v.LoadedReason = firstReason(l.doubt, verdict.Reason{Code: verdict.NoWorkspace})
	copies := slices.DeleteFunc(slices.Clone(b.entriesByName[query.Package]), func(i int) bool { return !query.is(b.graph.Packages[i]) })
	if len(copies) == 0 {
		return nil
	}
	distance := func(entry int) int {
		by, _ := l.loadedBy(entry)
		return slices.Index([]facts.LoadedBy{facts.LoadedByApp, facts.LoadedByUnknown, facts.LoadedByTools}, by)
	}
	nearest := slices.MinFunc(copies, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
	v.LoadedBy, v.LoadedReason = l.loadedBy(nearest)
	isProduction := func(entry int) bool { return b.graph.Packages[entry].Scope != lockfile.Dev }
	v.Ships = l.steps[nearest].isSure() && l.steps[nearest].isImported && !slices.ContainsFunc(copies, isProduction)
	way := l.steps[nearest].way()
	if len(way) > 0 && way[0].Path == b.graph.Path {
		// No line of the project starts it.
		return nil
	}
	return way
}

// firstReason returns first, or second if first is not set.
func firstReason(first, second verdict.Reason) verdict.Reason {
	if first.Code != verdict.None {
		return first
	}
	return second
}

// followPackages goes from roots through the lockfile, as if each package loaded all that it depends on.
// The ways that are sure come first, so that a doubt never hides one.
func (l *loading) followPackages(a *app, roots []appRoot) {
	for _, isSure := range []bool{true, false} {
		var pending []int
		reach := func(entry int, step *loadStep) {
			if known := l.steps[entry]; known == nil || (isSure && !known.isSure()) {
				l.steps[entry] = step
				pending = append(pending, entry)
			}
		}
		for _, root := range roots {
			if root.step.isSure() == isSure {
				reach(root.entry, root.step)
			}
		}
		for ; len(pending) > 0; pending = pending[1:] {
			from, step := a.graph.Packages[pending[0]], l.steps[pending[0]]
			for _, dependency := range from.Dependencies {
				to := a.graph.Packages[dependency.To]
				isLeftToBuild := step.doubt.Code == verdict.MayBeBundled && staysInBuild(to.Name)
				if a.hasSource[pending[0]] || dependency.Kind == lockfile.Development || isLeftToBuild || onlyInstalls(from.Name, to.Name) {
					continue
				}
				mark := markOnLine(a.graph.Path, max(from.Line, 1), from.Name+" depends on "+to.Name)
				reach(dependency.To, &loadStep{Mark: mark, previous: step, doubt: step.doubt, isImported: step.isImported})
			}
		}
	}
}

func markOnLine(name string, line int, what string) match.Mark {
	return match.Mark{Path: name, Line: func() int { return line }, What: what}
}

func stepAt(file *source.File, offset int, what string, doubt verdict.Reason) *loadStep {
	return &loadStep{Mark: markAt(file, offset, what, verdict.Reason{}), doubt: doubt}
}
