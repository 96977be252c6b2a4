package history

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/internal/js/manifest"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/report"
)

// This file says which dates a search knows nothing of.

func (s *search) problem(code, name, format string, args ...any) {
	s.result.Problems = append(s.result.Problems, report.Notice{Code: code, Path: name, Message: fmt.Sprintf(format, args...)})
}

func (s *search) warn(code, name, format string, args ...any) {
	s.result.Warnings = append(s.result.Warnings, report.Notice{Code: code, Path: name, Message: fmt.Sprintf(format, args...)})
}

// noteMissingCommits tells of what a shallow, single-branch or partial clone left out.
func (s *search) noteMissingCommits() {
	boundary, isUnlisted := none, make([]bool, len(s.commits))
	for i, c := range s.commits {
		if c.Shallow {
			boundary = s.later(boundary, i)
		}
		isUnlisted[i] = !s.diffs[i].Known
	}
	if boundary != none && !s.commits[boundary].Time.Before(s.From) {
		s.problem("shallow-history", ".",
			"this is a shallow clone, so its history before %s is unknown; fetch it with: git fetch --unshallow",
			day(s.commits[boundary].Time))
	} else {
		for _, remote := range s.repository.NarrowRemotes {
			s.warn("unfetched-branches", ".", "this clone fetches only some branches of %s, so the others were not searched; "+
				"fetch them with: git remote set-branches %[2]s '*' && git fetch %[2]s", remote, plaintext.ShellWord(remote))
		}
	}
	if periods := s.periods(isUnlisted, s.From); len(periods) > 0 {
		s.problem("partial-history", ".", "git does not have the files of the commits %s, so what they held is unknown; %s", dates(periods),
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
	if path.Base(name) == manifest.BunBinaryLockfile {
		// Bun installs from its text lockfile where there are both.
		for commit, text := range s.timeline(strings.TrimSuffix(name, "b")) {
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
	s.problem("unreadable-history", name, "what it held is unknown %s; in commit %.10s: %s", dates(periods), last, cause)
}

func (g *commitGraph) indexOf(id string) int {
	for i, c := range g.commits {
		if c.ID == id {
			return i
		}
	}
	return none
}

func (s *search) noteSubmodules(names []string) {
	for _, name := range names {
		s.warn("submodule-history", name,
			"this is or was a submodule, whose history is its own and was not searched; name its folder, or a clone of it, to search it too")
	}
}

// notePullRequests tells of those that no branch reaches. CI installs them too, and a bot's upgrade is often closed unmerged.
func (s *search) notePullRequests(refs []gitref.Ref) {
	isSearched := make(map[string]bool, len(s.commits))
	for _, c := range s.commits {
		isSearched[c.ID] = true
	}
	missed := slices.DeleteFunc(slices.Clone(refs), func(ref gitref.Ref) bool { return !ref.IsPullRequest || isSearched[ref.Commit] })
	if len(missed) == 0 {
		return
	}
	kind, _, _ := strings.Cut(strings.TrimPrefix(missed[0].Name, "refs/"), "/")
	s.warn("pull-request-history", ".", "the search left out %s that no branch or tag reaches; "+
		"to search them too, run: git fetch . '+refs/%[2]s/*/head:refs/remotes/%[2]s/*'", plaintext.Count(len(missed), "pull request"), kind)
}

// noteDroppedLockfile tells of a project that goes on, in the commit that is checked out, without the lockfile that it once had.
func (s *search) noteDroppedLockfile(ctx context.Context, hasLockfile []bool) {
	if len(s.changes) == 0 || s.head == none || hasLockfile[s.head] {
		return
	}
	tree, err := s.repository.Tree(ctx, s.commits[s.head].ID)
	if err != nil {
		return // noteMissingCommits has told of it.
	}
	defer func() { _ = tree.Close() }()
	if _, err := fs.Stat(tree, s.repository.Prefix+manifest.FileName); err != nil {
		return
	}
	first := s.commits[s.head]
	for len(first.Parents) > 0 && !hasLockfile[first.Parents[0]] {
		first = s.commits[first.Parents[0]]
	}
	s.warn("unlocked-history", ".", "no lockfile has been committed since %s, so what was installed from then on is unknown; "+
		"look on the machines with --installed", day(first.Time))
}

func day(t time.Time) string { return t.Format(time.DateOnly) }

// dates words the days that periods cover, joining those that overlap.
func dates(periods []report.Period) string {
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
