package review

import (
	"fmt"
	"slices"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
)

// Mismatches returns a problem for each entry whose address names another package
// or version than its label. file is the lockfile's path in the report.
func Mismatches(g *lockfile.Graph, file string) []facts.Notice {
	var problems []facts.Notice
	for i := range g.Packages {
		if p := &g.Packages[i]; matcher.Mislabelled(p) {
			problems = append(problems, facts.Notice{Code: facts.AddressMismatch, Path: file, Line: p.Line, Message: fmt.Sprintf(
				"the entry for %s downloads %s, so it would install something else than it says; %s",
				label(p.Name, p.Version), label(p.Download.Name, p.Download.Version), lockAgain)})
		}
	}
	return problems
}

const lockAgain = "remove the entry and lock again with your package manager"

func hashChanged(file string, e entry) facts.Notice {
	return facts.Notice{Code: facts.ContentChanged, Path: file, Line: e.Line, Message: fmt.Sprintf(
		"%s has another hash than before, so the same version would install other content; %s", label(e.name(), e.version()), lockAgain)}
}

func hostChanged(file string, e entry, host string) facts.Notice {
	remedy := lockAgain + ", or list the host under registries in .fscan.yaml in an earlier change"
	if host == localFile {
		remedy = lockAgain
	}
	return facts.Notice{Code: facts.ContentChanged, Path: file, Line: e.Line, Message: fmt.Sprintf(
		"%s now comes from %.200s, which the project did not use before, and no hash shows that it is the same package; %s",
		label(e.name(), e.version()), host, remedy)}
}

func label(name, version string) string {
	if version == "" {
		return fmt.Sprintf("%.214s", name)
	}
	return fmt.Sprintf("%.214s@%.100s", name, version)
}

// withoutRepeats keeps the first of the problems that copies of one package share.
func withoutRepeats(problems []facts.Notice) []facts.Notice {
	return lists.DistinctBy(problems, func(p facts.Notice) string { return p.Message })
}

// Unlocked returns the requests that a change leaves unanswered, for the package
// manager to answer as it likes, and the rest of after.Gaps: those that were there
// before, or are no such request. The graphs must come from [lockfile.ReadStrictly].
func Unlocked(before []*lockfile.Graph, after *lockfile.Graph) (opened, rest []lockfile.Gap) {
	had := map[gapIdentity]bool{}
	for _, g := range before {
		for _, gap := range slices.Concat(g.Gaps, g.MinorGaps) {
			had[inRepository(gap)], had[inProject(gap)] = true, true
		}
	}
	mayStay := func(gap lockfile.Gap) bool {
		fetchesNothing := !gap.Stale || gap.Answered
		return fetchesNothing || had[inRepository(gap)] || had[inProject(gap)]
	}
	opened = slices.DeleteFunc(slices.Concat(after.Gaps, after.MinorGaps), mayStay)
	rest = slices.DeleteFunc(slices.Clone(after.Gaps), func(gap lockfile.Gap) bool { return !mayStay(gap) })
	return opened, rest
}

// gapIdentity is the same for one gap in two commits. A gap has two, since a project
// may move in the repository, and a folder may stay put and become a workspace.
type gapIdentity struct{ file, workspace, name, spec string }

func inRepository(gap lockfile.Gap) gapIdentity { return gapIdentity{gap.Path, "", gap.Name, gap.Spec} }
func inProject(gap lockfile.Gap) gapIdentity {
	return gapIdentity{"", gap.Workspace, gap.Name, gap.Spec}
}
