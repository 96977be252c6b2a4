package usage

import (
	"cmp"
	"slices"

	"github.com/fscan-dev/fscan/internal/code/loads"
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
	// install is nil unless files were followed.
	install *loads.Result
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

// loadStrength is how much a way says of a package.
type loadStrength uint8

const (
	neverLoads loadStrength = iota
	mayBundle
	mayLoad
	loadsSurely
)

func (s *loadStep) strength() loadStrength {
	switch {
	case s == nil:
		return neverLoads
	case s.isSure():
		return loadsSurely
	case s.doubt.Code == verdict.MayBeBundled:
		return mayBundle
	}
	return mayLoad
}

func (s *loadStep) then(mark match.Mark) *loadStep {
	return &loadStep{Mark: mark, previous: s, doubt: s.doubt, isImported: s.isImported}
}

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
		if l.install, l.steps = a.followInstall(b.ctx); l.install == nil {
			l.steps = a.followPackages(a.roots)
		}
	}
	b.loaded = l
	return l
}

func (b *batch) appLoads(entry int) bool { return b.loading().steps[entry].isSure() }

func (b *batch) appMayLoad(entry int) bool {
	by, _ := b.loading().loadedBy(entry)
	return by != facts.LoadedByTools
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
// The ways that say most come first, so that another never hides one.
func (a *app) followPackages(roots []appRoot) []*loadStep {
	steps := make([]*loadStep, len(a.graph.Packages))
	for _, strength := range []loadStrength{loadsSurely, mayLoad, mayBundle} {
		var pending []int
		for _, root := range roots {
			if root.step.strength() == strength && steps[root.entry] == nil {
				steps[root.entry] = root.step
				pending = append(pending, root.entry)
			}
		}
		for ; len(pending) > 0; pending = pending[1:] {
			from := a.graph.Packages[pending[0]]
			for _, dependency := range from.Dependencies {
				to := a.graph.Packages[dependency.To].Name
				switch {
				case steps[dependency.To] != nil, a.hasSource[pending[0]], dependency.Kind == lockfile.Development:
				case onlyInstalls(from.Name, to), strength == mayBundle && staysInBuild(to):
				default:
					steps[dependency.To] = steps[pending[0]].then(markOnLine(a.graph.Path, max(from.Line, 1), from.Name+" depends on "+to))
					pending = append(pending, dependency.To)
				}
			}
		}
	}
	return steps
}

func markOnLine(name string, line int, what string) match.Mark {
	return match.Mark{Path: name, Line: func() int { return line }, What: what}
}

func stepAt(file *source.File, offset int, what string, doubt verdict.Reason) *loadStep {
	return &loadStep{Mark: markAt(file, offset, what, verdict.Reason{}), doubt: doubt}
}
