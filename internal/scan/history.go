package scan

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	"golang.org/x/sync/errgroup"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/scan/history"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
)

// judgeHistories searches the repository of each target. One that cannot be searched is
// a problem, and does not stop the others.
func (s *Scanner) judgeHistories(ctx context.Context) ([]*verdict, notices, error) {
	var n notices
	var searches []*historySearch
	var shared sync.Mutex
	for _, t := range s.targets {
		folders := s.repositoriesOf(ctx, t, &n)
		for _, folder := range folders {
			searches = append(searches, &historySearch{
				Scanner: s, shared: &shared, target: t, folder: folder, mayLackLockfile: onlyHoldsClones(t, folder, folders),
			})
		}
	}
	progress := s.newProgress("Searching history", len(searches))
	defer progress.close()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers())
	for i, h := range searches {
		group.Go(func() error {
			defer progress.set(i, 1, 1)
			return h.run(ctx, func(done, total int) { progress.set(i, done, total) })
		})
	}
	if err := group.Wait(); err != nil {
		return nil, notices{}, err
	}
	n.include(s.notices)
	var verdicts []*verdict
	taken, anyPartial := map[string]bool{}, false
	for _, h := range searches {
		// Overlapping paths name a lockfile twice; the first one's policy holds.
		own := slices.DeleteFunc(h.verdicts, func(v *verdict) bool { return taken[v.input.path] })
		for _, v := range own {
			taken[v.input.path] = true
		}
		verdicts = append(verdicts, own...)
		n.include(h.found)
		anyPartial = anyPartial || h.isPartial
	}
	if len(verdicts) == 0 && len(n.problems) > 0 && !anyPartial {
		return nil, n, failure(n.problems)
	}
	slices.SortStableFunc(verdicts, func(a, b *verdict) int { return strings.Compare(a.input.path, b.input.path) })
	return verdicts, n, nil
}

// repositoriesOf returns the folders of t to search: the repositories that it holds, and itself if it is in one.
func (s *Scanner) repositoriesOf(ctx context.Context, t *target, n *notices) []string {
	if t.isFile {
		return []string{"."}
	}
	found := discover.FindRepositories(cancellable{ctx, os.DirFS(t.dir)}, t.excludes)
	if len(found.Folders) == 0 {
		return []string{"."}
	}
	if _, isInClone := gitref.Root(resolved(t.dir)); isInClone && !slices.Contains(found.Folders, ".") {
		found.Folders, found.Outside = slices.Insert(found.Folders, 0, "."), nil
	}
	for _, name := range found.Outside {
		n.problem(facts.NoRepository, s.pathIn(t, name), 0, "is in no git repository, so it has no history to search; "+
			"scan it without --history, or skip it with --exclude")
	}
	for _, unreadable := range found.Unreadable {
		n.unreadableFolder(s.pathIn(t, unreadable.Path), unreadable.Err)
	}
	return found.Folders
}

// onlyHoldsClones reports whether a folder has other repositories below it and is no project itself, like a home folder under git.
func onlyHoldsClones(t *target, folder string, all []string) bool {
	isBelow := func(other string) bool {
		return other != folder && (folder == "." || strings.HasPrefix(other, folder+"/"))
	}
	_, err := os.Stat(filepath.Join(t.dir, folder, project.FileName))
	return err != nil && slices.ContainsFunc(all, isBelow)
}

// excludes reports whether the target's policy leaves out a path, and notes each glob that does for the report.
func (t *target) excludes(name string) bool {
	globs := t.policy.Exclude()
	i := slices.IndexFunc(globs, func(glob string) bool { return discover.Skips([]string{glob}, name) })
	if i >= 0 && !slices.Contains(t.found.Excluded, globs[i]) {
		t.found.Excluded = append(t.found.Excluded, globs[i])
	}
	return i >= 0
}

// historySearch is the search of one repository.
type historySearch struct {
	*Scanner
	// shared guards what all searches write to: their targets, and the policies that were read.
	shared *sync.Mutex
	target *target
	// folder is relative to the target's.
	folder string
	// mayLackLockfile is set for a submodule, and for a repository that only holds others.
	mayLackLockfile bool
	// submodules are those that are checked out, by their folders below this one.
	submodules []string
	verdicts   []*verdict
	found      notices
	// isPartial is set if the repository could be searched, but not in full.
	isPartial bool
	// fatal is a fault of the database, which no other repository would escape.
	fatal error
}

func (h *historySearch) run(ctx context.Context, progress func(done, total int)) error {
	t := h.target
	result, err := history.Search(ctx, filepath.Join(t.dir, h.folder), history.Options{
		From: h.options.HistoryFrom, WorstScope: t.policy.Summary().OmitDev, Progress: progress,
		Skip: h.skips, SearchesSubmodule: h.takesSubmodule, Match: h.affected, Judge: h.judgeVersion,
	})
	folder := h.pathIn(t, h.folder) + "/"
	switch {
	case h.fatal != nil:
		return h.fatal
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		h.found.problem(facts.UnreadableHistory, folder, 0, err.Error())
	case result.Lockfiles == 0 && len(result.Problems) == 0 && !h.mayLackLockfile && !h.options.AllowNoLockfiles:
		h.found.problem(facts.NoLockfile, folder, 0, "no commit has a lockfile here or below, so its history cannot tell what was installed; "+
			"name the folder that has it, try --installed, or pass --allow-no-lockfiles")
	}
	h.found.accounts = append(h.found.accounts, inputAccount{path: folder, item: "git ref", ledger: result.Refs})
	h.isPartial = len(result.Problems) > 0
	place := func(notices []facts.Notice) []facts.Notice {
		for i, notice := range notices {
			if notices[i].Path = path.Join(folder, notice.Path); notice.Path == "." {
				notices[i].Path = folder
			}
			if notice.Code == facts.UnlockedHistory {
				offerExclude(t, path.Join(h.folder, notice.Path), notices[i:i+1])
			}
		}
		return notices
	}
	h.found.include(notices{warnings: place(result.Warnings), problems: place(result.Problems)})
	return h.searchSubmodules(ctx)
}

func (h *historySearch) takesSubmodule(name string) bool {
	dir := filepath.Join(resolved(filepath.Join(h.target.dir, h.folder)), name)
	// A link is not followed, since it could lead back to this repository.
	if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil || resolved(dir) != dir {
		return false
	}
	h.submodules = append(h.submodules, name)
	return true
}

func (h *historySearch) searchSubmodules(ctx context.Context) error {
	for _, name := range h.submodules {
		inner := &historySearch{Scanner: h.Scanner, shared: h.shared, target: h.target, folder: path.Join(h.folder, name), mayLackLockfile: true}
		if err := inner.run(ctx, nil); err != nil {
			return err
		}
		h.verdicts = append(h.verdicts, inner.verdicts...)
		h.found.include(inner.found)
		h.isPartial = h.isPartial || inner.isPartial
	}
	return nil
}

func (h *historySearch) skips(name string) bool {
	if h.target.isFile {
		return name != h.target.found.Lockfiles[0] && name != project.FileName
	}
	h.shared.Lock()
	defer h.shared.Unlock()
	return h.target.excludes(path.Join(h.folder, name))
}

// affected returns the packages of g that a wanted advisory affects, or may affect.
func (h *historySearch) affected(g *lockfile.Graph) ([]matcher.Result, error) {
	var known map[string][]advisories.Advisory
	known, _, h.fatal = h.advisories.of(g)
	for name, list := range known {
		if known[name] = h.options.wanted(list); len(known[name]) == 0 {
			delete(known, name)
		}
	}
	return matcher.Match(g, known), h.fatal
}

// input returns a lockfile of the history, under today's policy.
func (h *historySearch) input(name string) *input {
	h.shared.Lock()
	defer h.shared.Unlock()
	in := h.newInput(h.target, path.Join(h.folder, name))
	if p, err := h.policyOfInput(in); err != nil {
		h.found.unreadablePolicy(in.path, err)
	} else {
		in.policy = p
	}
	return in
}

// judgeVersion judges one version of a lockfile, and keeps what that version stands for.
func (h *historySearch) judgeVersion(version history.Version) error {
	held := map[string]history.Held{}
	for _, p := range version.Held {
		held[p.Name+"@"+p.Version] = p
	}
	var result *verdict
	if result, h.fatal = h.judge(h.input(version.Path), fstest.MapFS{}, view{whole: version.Graph, chosen: version.Graph}); h.fatal != nil {
		return h.fatal
	}
	for _, list := range []*[]facts.Finding{&result.findings, &result.ignored, &result.earlyWarnings} {
		var kept []facts.Finding
		for _, f := range *list {
			if p, ok := held[f.Package.Name+"@"+f.Package.Version]; ok {
				kept = append(kept, withHistory(f, p))
			}
		}
		*list = kept
	}
	// What to run depends on today's manifests, which a plain scan reads.
	result.upgrades = slices.DeleteFunc(result.upgrades, func(u facts.Upgrade) bool { return !held[u.Name+"@"+u.From].AtHead })
	for i, u := range result.upgrades {
		result.upgrades[i] = facts.Upgrade{
			Lockfile: u.Lockfile, Name: u.Name, From: u.From, To: u.To, Major: u.Major, Remaining: u.Remaining,
			Note: fmt.Sprintf("A scan of %s without --history gives the command.", u.Lockfile),
		}
	}
	// Several versions may have the same problem, each on a line of its own.
	for i := range result.problems {
		result.problems[i].Line = 0
	}
	if version.Latest {
		result.accounts = append(result.accounts, h.options.accountFor(result.input.path, version.Graph))
	} else {
		result.lockfile, result.warnings = nil, nil
	}
	h.verdicts = append(h.verdicts, result)
	return nil
}

// withHistory adds the periods to a finding. A project that has moved on gets no
// version to move to, which could be older than the one that it has now.
func withHistory(f facts.Finding, held history.Held) facts.Finding {
	f.Periods, f.Refs = held.Periods, held.Refs
	isOpen := slices.ContainsFunc(held.Periods, func(p facts.Period) bool { return p.RemovedIn == "" })
	if endsUnreadable := isOpen && len(held.Refs) == 0; held.AtHead || endsUnreadable {
		return f
	}
	var advice []string
	if f.Advisory.Malware {
		advice = append(advice, "This version is malware. Isolate the machines that installed it, then rotate their secrets.")
	}
	if len(held.Refs) > 0 {
		advice = append(advice, "Do not install from the branches and tags that still have it.")
	}
	f.UpgradeTo, f.Obstacle, f.Advice = "", nil, strings.Join(advice, " ")
	if f.Advice == "" {
		f.Advice = "This lockfile no longer has this version."
	}
	return f
}
