package history

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// This file says which dates a search knows nothing of.

func (s *search) problem(code facts.NoticeCode, name, format string, args ...any) {
	s.result.Problems = append(s.result.Problems, facts.Notice{Code: code, Path: name, Message: fmt.Sprintf(format, args...)})
}

// noteMissingCommits tells of what a shallow, single-branch or partial clone left out.
func (s *search) noteMissingCommits() {
	boundary := none
	isUnlisted := make([]bool, len(s.commits))
	for i, c := range s.commits {
		if c.Shallow {
			boundary = s.later(boundary, i)
		}
		isUnlisted[i] = !s.diffs[i].Known
	}
	if boundary != none && !s.commits[boundary].Time.Before(s.From) {
		s.problem(facts.ShallowHistory, ".",
			"this is a shallow clone, so its history before %s is unknown; fetch it with: git fetch --unshallow",
			day(s.commits[boundary].Time))
	}
	for _, remote := range s.repository.NarrowRemotes {
		s.problem(facts.UnfetchedBranches, ".", "this clone fetches only some branches of %s, so what the others held at any date is unknown; "+
			"fetch them with: git remote set-branches %[2]s '*' && git fetch %[2]s", remote, plaintext.ShellWord(remote))
	}
	if periods := s.periods(isUnlisted, s.From); len(periods) > 0 {
		s.problem(facts.PartialHistory, ".", "git does not have the files of the commits %s, so what they held is unknown; %s", dates(periods),
			refetch)
	}
}

const refetch = "in a partial clone, fetch them with: git fetch --refetch --no-filter"

// noteUnreadable tells of the versions of a lockfile that cannot be read, in one problem.
func (s *search) noteUnreadable(name string, timeline []*version) {
	isUnreadable := make([]bool, len(timeline))
	for commit, v := range timeline {
		isUnreadable[commit] = v.isFaulty() && v != unlisted
	}
	if path.Base(name) == project.BunBinaryLockfile {
		// Bun installs from its text lockfile where there are both.
		for commit, text := range s.timeline(s.changes[strings.TrimSuffix(name, "b")]) {
			isUnreadable[commit] = isUnreadable[commit] && text == nil
		}
	}
	if !slices.Contains(isUnreadable, true) {
		return
	}
	periods := s.periods(isUnreadable, s.From)
	if len(periods) == 0 {
		return
	}
	last := periods[len(periods)-1].AddedIn
	cause := timeline[s.indexOf(last)].fault
	if !strings.Contains(cause, "; ") {
		cause += "; look at that version with git show, or leave those dates out with --history-from"
	}
	s.problem(facts.UnreadableHistory, name, "what it held is unknown %s; in commit %.10s: %s", dates(periods), last, cause)
}

func (g *commitGraph) indexOf(id string) int {
	for i, c := range g.commits {
		if c.ID == id {
			return i
		}
	}
	return none
}

// noteSubmodules tells of those whose own history nobody searches.
func (s *search) noteSubmodules() {
	for _, name := range slices.Sorted(maps.Keys(s.submodules)) {
		isThere := make([]bool, len(s.commits))
		for commit, v := range s.timeline(s.submodules[name]) {
			isThere[commit] = v == unread
		}
		periods := s.periods(isThere, s.From)
		if len(periods) == 0 || s.skips(name) {
			continue
		}
		if s.SearchesSubmodule == nil || !s.SearchesSubmodule(name) {
			s.problem(facts.SubmoduleHistory, name, "this submodule is not checked out, so what it held is unknown %s; "+
				"run git submodule update --init, or search a clone of it and skip it here with --exclude", dates(periods))
		}
	}
}

// noteUnlocked tells of the times when a manifest had dependencies and no lockfile.
func (s *search) noteUnlocked(name string, isUnlocked []bool, isProject bool) {
	if !slices.Contains(isUnlocked, true) {
		return
	}
	periods := s.periods(isUnlocked, s.From)
	if len(periods) == 0 {
		return
	}
	notice := facts.Notice{Code: facts.UnlockedHistory, Path: name, Message: fmt.Sprintf(
		"no lockfile in the searched folder covers it %s, so apart from its exact pins, what was installed then is unknown; "+
			"look on the machines with --installed, or leave out earlier dates with --history-from", dates(periods))}
	if isProject {
		s.result.Problems = append(s.result.Problems, notice)
	} else {
		s.result.Warnings = append(s.result.Warnings, notice)
	}
}

func day(t time.Time) string { return t.Format(time.DateOnly) }

// dates words the days that periods cover, joining those that overlap.
func dates(periods []facts.Period) string {
	const stillOpen = "~" // sorts after any date
	var spans [][2]string
	for _, p := range periods {
		first, last := day(p.AddedAt), stillOpen
		if p.RemovedIn != "" {
			last = max(first, day(p.RemovedAt))
		}
		if n := len(spans) - 1; n >= 0 && first <= spans[n][1] {
			spans[n][1] = max(spans[n][1], last)
		} else {
			spans = append(spans, [2]string{first, last})
		}
	}
	words := make([]string, len(spans))
	for i, span := range spans {
		switch first, last := span[0], span[1]; last {
		case stillOpen:
			words[i] = "from " + first + " on"
		case first:
			words[i] = "on " + first
		default:
			words[i] = "from " + first + " to " + last
		}
	}
	const maxListed = 8
	if earlier := len(words) - maxListed; earlier > 1 {
		words = append([]string{fmt.Sprintf("at %d times from %s to %s", earlier, spans[0][0], spans[earlier-1][1])}, words[earlier:]...)
	}
	return strings.Join(words, ", ")
}
