package history

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/account"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/lockfile"
)

// none stands for no commit.
const none = -1

// commitGraph lists each commit after its parents.
type commitGraph struct {
	commits  []gitref.Commit
	hasChild []bool
	tips     []tip
	head     int
	// refs says what became of each ref.
	refs account.Ledger
}

type tip struct {
	gitref.Ref
	commit int
}

func newCommitGraph(commits []gitref.Commit, refs []gitref.Ref) commitGraph {
	g := commitGraph{commits: commits, hasChild: make([]bool, len(commits)), head: none}
	index := make(map[string]int, len(commits))
	for i, c := range commits {
		index[c.ID] = i
		for _, parent := range c.Parents {
			g.hasChild[parent] = true
		}
	}
	g.refs.Seen = len(refs)
	for _, ref := range refs {
		commit, isCommit := index[ref.Commit]
		if !isCommit {
			g.refs.LeaveOut("not-a-commit")
			continue
		}
		g.refs.Checked++
		if ref.Name == gitref.Head {
			g.head = commit
		} else if !ref.IsAlias {
			g.tips = append(g.tips, tip{ref, commit})
		}
	}
	// HEAD is worth naming only when it is detached from every branch.
	if g.head != none && !slices.ContainsFunc(g.tips, func(t tip) bool { return t.commit == g.head && t.IsBranch }) {
		g.tips = append(g.tips, tip{gitref.Ref{Name: gitref.Head, IsBranch: true}, g.head})
	}
	return g
}

// later returns the later of two commits, either of which may be none.
func (g *commitGraph) later(a, b int) int {
	if a == none || b == none {
		return max(a, b)
	}
	if cmp.Or(g.commits[a].Time.Compare(g.commits[b].Time), cmp.Compare(a, b)) > 0 {
		return a
	}
	return b
}

// periods turns the commits that have something into the times when it was there.
//
// A period starts at a commit that has it while no parent does. It ends at the last commit that
// drops it from a line of descent, so a fix counts once it is merged. If some line still has it
// at its tip, there is a period without an end as well. Below, capitals have it:
//
//	a - B - C - - e    gives B to e, as C had it until the fix d was merged,
//	    |\       /     and B with no end, for the branch F.
//	    | d - - -
//	    F
//
// A period that ended before from is left out, unless a branch still points into it.
func (g *commitGraph) periods(has []bool, from time.Time) []facts.Period {
	// Each commit passes on to its parents how its descendants end.
	type outcome struct {
		end                  int
		isOpen, isBranchHead bool
	}
	outcomes := make([]outcome, len(g.commits))
	for i := range outcomes {
		outcomes[i] = outcome{end: none, isOpen: !g.hasChild[i]}
	}
	for _, t := range g.tips {
		outcomes[t.commit].isBranchHead = outcomes[t.commit].isBranchHead || t.IsBranch
	}
	var periods []facts.Period
	for i, c := range slices.Backward(g.commits) {
		own := outcome{end: i}
		isStart := has[i]
		if has[i] {
			own = outcomes[i]
		}
		for _, parent := range c.Parents {
			if o := &outcomes[parent]; has[parent] {
				*o = outcome{g.later(o.end, own.end), o.isOpen || own.isOpen, o.isBranchHead || own.isBranchHead}
				isStart = false
			}
		}
		if !isStart {
			continue
		}
		if own.isOpen {
			periods = append(periods, facts.Period{AddedIn: c.ID, AddedAt: c.Time})
		}
		if own.end == none {
			continue
		}
		if end := g.commits[own.end]; !end.Time.Before(from) || (own.isBranchHead && !own.isOpen) {
			periods = append(periods, facts.Period{AddedIn: c.ID, AddedAt: c.Time, RemovedIn: end.ID, RemovedAt: end.Time})
		}
	}
	slices.Reverse(periods)
	slices.SortStableFunc(periods, func(a, b facts.Period) int { return a.AddedAt.Compare(b.AddedAt) })
	return periods
}

// representatives yields, by commit, the versions that stand for a lockfile's history:
// its latest, and one for each package that it ever held.
func (s *search) representatives(name string, timeline []*version) iter.Seq2[int, Version] {
	chosen := map[int]Version{}
	if latest := s.best(timeline, func(v *version) int { return rank(v.hasGraph) }); latest != none {
		chosen[latest] = Version{Latest: true}
	}
	for _, r := range releasesIn(timeline) {
		held := s.follow(r, timeline)
		if len(held.Periods) == 0 {
			continue
		}
		commit := s.best(timeline, func(v *version) int {
			scope, holds := v.affected[r]
			return rank(holds) + rank(holds && s.WorstScope && scope != lockfile.Dev)
		})
		v := chosen[commit]
		v.Held = append(v.Held, held)
		chosen[commit] = v
	}
	return func(yield func(int, Version) bool) {
		for _, commit := range slices.Sorted(maps.Keys(chosen)) {
			v := chosen[commit]
			v.Path, v.Commit = name, s.commits[commit].ID
			if !yield(commit, v) {
				return
			}
		}
	}
}

func rank(is bool) int {
	if is {
		return 1
	}
	return 0
}

// best returns a commit whose version has the highest score above zero: HEAD if that is one, or else the newest.
func (s *search) best(timeline []*version, score func(*version) int) int {
	best, highest := none, 1
	for commit, v := range timeline {
		if v == nil {
			continue
		}
		switch points := score(v); {
		case points > highest, points == highest && commit == s.head:
			best, highest = commit, points
		case points == highest && (best == none || best != s.head):
			best = s.later(best, commit)
		}
	}
	return best
}

func releasesIn(timeline []*version) []release {
	all := map[release]lockfile.Scope{}
	for commit, v := range timeline {
		if v != nil && (commit == 0 || v != timeline[commit-1]) {
			maps.Copy(all, v.affected)
		}
	}
	return slices.SortedFunc(maps.Keys(all), func(a, b release) int {
		return cmp.Or(strings.Compare(a.name, b.name), strings.Compare(a.version, b.version))
	})
}

// follow traces one package through one lockfile. A version that cannot be read
// does not show the package to be gone, so a period runs on through it.
func (s *search) follow(r release, timeline []*version) Held {
	has := make([]bool, len(timeline))
	for commit, v := range timeline {
		runsOn := v.isFaulty() && slices.ContainsFunc(s.commits[commit].Parents, func(parent int) bool { return has[parent] })
		has[commit] = v.holds(r) || runsOn
	}
	held := Held{Name: r.name, Version: r.version, Periods: s.periods(has, s.From), Refs: []string{}}
	held.AtHead = s.head != none && timeline[s.head].holds(r)
	for _, t := range s.tips {
		if timeline[t.commit].holds(r) {
			held.Refs = append(held.Refs, t.Name)
		}
	}
	return held
}
