package inputs

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/internal/files/paths"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/scan/history"
	"github.com/fscan-dev/fscan/internal/scan/notices"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
)

// Matcher returns the packages of a graph that are looked for.
type Matcher func(*lockfile.Graph) ([]matcher.Result, error)

// EachPast is Each for the repositories' histories. It visits the few versions that stand
// for each file's, and returns the results by path. A repository that cannot be searched
// is a problem, and does not stop the others.
func EachPast[T any](ctx context.Context, s *Selection, match Matcher, visit func(*Input) (T, error)) ([]T, notices.List, error) {
	var found notices.List
	var searches []*historySearch
	var shared sync.Mutex
	for _, t := range s.targets {
		folders := s.repositoriesOf(ctx, t, &found)
		for _, folder := range folders {
			searches = append(searches, &historySearch{
				selection: s, shared: &shared, target: t, match: match,
				folder: folder, mayLackLockfile: onlyHoldsClones(t, folder, folders),
			})
		}
	}
	results := make([]map[string][]T, len(searches))
	err := s.options.sideBySide(ctx, "Searching history", len(searches), func(ctx context.Context, i int, tell func(done, total int)) error {
		results[i] = map[string][]T{}
		searches[i].visit = func(in *Input) error {
			result, err := visit(in)
			results[i][in.Path] = append(results[i][in.Path], result)
			return err
		}
		return searches[i].run(ctx, tell)
	})
	if err != nil {
		return nil, found, err
	}
	found.Include(s.found)
	// Overlapping paths name a lockfile twice; the first one's policy holds.
	byPath := map[string][]T{}
	for i, h := range slices.Backward(searches) {
		maps.Copy(byPath, results[i])
		found.Include(h.found)
	}
	anyPartial := slices.ContainsFunc(searches, func(h *historySearch) bool { return h.isPartial })
	if len(byPath) == 0 && len(found.Problems) > 0 && !anyPartial {
		return nil, found, notices.Failure(found.Problems)
	}
	var all []T
	for _, name := range slices.Sorted(maps.Keys(byPath)) {
		all = append(all, byPath[name]...)
	}
	return all, found, nil
}

// repositoriesOf returns the folders of t to search: the repositories that it holds, and itself if it is in one.
func (s *Selection) repositoriesOf(ctx context.Context, t *target, n *notices.List) []string {
	if t.isFile {
		return []string{"."}
	}
	found := discover.FindRepositories(cancellable{ctx, os.DirFS(t.dir)}, t.excludes)
	if len(found.Folders) == 0 {
		return []string{"."}
	}
	if _, isInClone := gitref.Root(paths.Resolved(t.dir)); isInClone && !slices.Contains(found.Folders, ".") {
		found.Folders, found.Outside = slices.Insert(found.Folders, 0, "."), nil
	}
	for _, name := range found.Outside {
		n.Problem(facts.NoRepository, s.pathIn(t, name), 0, "is in no git repository, so it has no history to search; "+
			"scan it without --history, or skip it with --exclude")
	}
	for _, unreadable := range found.Unreadable {
		n.UnreadableFolder(s.pathIn(t, unreadable.Path), unreadable.Err)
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
	selection *Selection
	// shared guards what all searches write to: their targets, and the policies that were read.
	shared *sync.Mutex
	target *target
	match  Matcher
	visit  func(*Input) error
	// folder is relative to the target's.
	folder string
	// mayLackLockfile is set for a submodule, and for a repository that only holds others.
	mayLackLockfile bool
	// submodules are those that are checked out, by their folders below this one.
	submodules []string
	found      notices.List
	// isPartial is set if the repository could be searched, but not in full.
	isPartial bool
	// fatal is a fault of the database, which no other repository would escape.
	fatal error
}

func (h *historySearch) reportedFolder() string { return h.selection.pathIn(h.target, h.folder) + "/" }

func (h *historySearch) run(ctx context.Context, progress func(done, total int)) error {
	t := h.target
	result, err := history.Search(ctx, filepath.Join(t.dir, h.folder), history.Options{
		From: h.selection.options.HistoryFrom, WorstScope: t.policy.Summary().OmitDev, Progress: progress,
		Skip: h.skips, SearchesSubmodule: h.takesSubmodule, Match: h.affected, Visit: h.visitVersion,
	})
	folder := h.reportedFolder()
	switch {
	case h.fatal != nil:
		return h.fatal
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		h.found.Problem(facts.UnreadableHistory, folder, 0, err.Error())
	case result.Lockfiles == 0 && len(result.Problems) == 0 && !h.mayLackLockfile && !h.selection.options.AllowNoLockfiles:
		h.found.Problem(facts.NoLockfile, folder, 0, "no commit has a lockfile here or below, so its history cannot tell what was installed; "+
			"name the folder that has it, try --installed, or pass --allow-no-lockfiles")
	}
	h.found.Accounts = append(h.found.Accounts, notices.Account{Path: folder, Item: "git ref", Ledger: result.Refs})
	h.isPartial = len(result.Problems) > 0
	place := func(list []facts.Notice) []facts.Notice {
		for i, notice := range list {
			list[i].Path = path.Join(folder, notice.Path)
			if notice.Path == "." {
				list[i].Path = folder
			}
			if notice.Code == facts.UnlockedHistory {
				offerExclude(t, path.Join(h.folder, notice.Path), list[i:i+1])
			}
		}
		return list
	}
	h.found.Include(notices.List{Warnings: place(result.Warnings), Problems: place(result.Problems)})
	return h.searchSubmodules(ctx)
}

func (h *historySearch) takesSubmodule(name string) bool {
	dir := filepath.Join(paths.Resolved(filepath.Join(h.target.dir, h.folder)), name)
	// A link is not followed, since it could lead back to this repository.
	if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil || paths.Resolved(dir) != dir {
		return false
	}
	h.submodules = append(h.submodules, name)
	return true
}

func (h *historySearch) searchSubmodules(ctx context.Context) error {
	for _, name := range h.submodules {
		inner := &historySearch{
			selection: h.selection, shared: h.shared, target: h.target, match: h.match, visit: h.visit,
			folder: path.Join(h.folder, name), mayLackLockfile: true,
		}
		if err := inner.run(ctx, nil); err != nil {
			return err
		}
		h.found.Include(inner.found)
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

func (h *historySearch) affected(g *lockfile.Graph) (results []matcher.Result, _ error) {
	results, h.fatal = h.match(g)
	return results, h.fatal
}

// visitVersion hands over one version of a file, under today's policy.
func (h *historySearch) visitVersion(version history.Version) error {
	s := h.selection
	in := s.newInput(h.target, path.Join(h.folder, version.Path))
	in.Kind = Past
	in.Version, in.Repository = &version, h.reportedFolder()
	in.Whole, in.Chosen = version.Graph, version.Graph
	h.shared.Lock()
	p, err := s.policyOfInput(in)
	h.shared.Unlock()
	if err != nil {
		h.found.UnreadablePolicy(in.Path, err)
	} else {
		in.Policy = p
	}
	if version.Latest {
		h.found.Accounts = append(h.found.Accounts, s.options.accountFor(in.Path, in.Whole))
	}
	h.fatal = h.visit(in)
	return h.fatal
}
