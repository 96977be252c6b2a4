// Package history finds which affected packages the lockfiles of a git repository
// ever held, and when. It reads git's objects, and never the work tree.
//
// A search lists the commits, learns from their diffs which version of each lockfile
// each one has, reads every distinct version once, and then follows each affected
// package through the graph of commits to make its periods. Manifests are read the same
// way, for their pins and for the times when no lockfile covered them.
package history

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/account"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/internal/inventory"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
)

// Options say what to look for, and take what is found.
type Options struct {
	// From, if set, drops what was gone before that time.
	From time.Time
	// Skip, if set, leaves out the lockfile, manifest or submodule at a path.
	Skip func(path string) bool
	// SearchesSubmodule, if set, reports whether the caller will search the submodule at a path itself.
	SearchesSubmodule func(path string) bool
	// Match returns the affected packages of a graph. It must go by each entry alone,
	// since it is mostly given only the entries that are new in a version.
	Match func(*lockfile.Graph) ([]matcher.Result, error)
	// WorstScope makes Visit get a version that had the package in production, if one did.
	// It costs a full reading of every version with an affected package.
	WorstScope bool
	// Visit is called with the few versions that stand for a lockfile's whole history.
	Visit func(Version) error
	// Progress, if set, is told how much of the work is done.
	Progress func(done, total int)
}

// Version is a lockfile as one commit has it, or a manifest with pins that no lockfile had.
type Version struct {
	// Path is relative to the searched folder.
	Path   string
	Commit string
	Graph  *lockfile.Graph
	// Latest is set on one version of each path: HEAD's, or else the newest that can be read.
	Latest bool
	// Held lists the affected packages that this version stands for. The graph may have
	// others, which another version stands for or which Options.From drops.
	Held []Held
}

// Held is the history of one affected package in one lockfile.
type Held struct {
	Name, Version string
	Periods       []facts.Period
	// Refs names the refs whose tips have the package. It is never nil.
	Refs []string
	// AtHead is set if the commit that is checked out has it.
	AtHead bool
}

// Result says what a search could not see. Paths are relative to the searched folder.
type Result struct {
	Problems, Warnings []facts.Notice
	// Lockfiles counts the paths that ever had a lockfile.
	Lockfiles int
	// Refs says what became of each of the repository's refs.
	Refs account.Ledger
}

// search is the state of one call of Search.
type search struct {
	Options
	repository *gitref.Repository
	commitGraph
	diffs []gitref.Diff
	// changes holds, for each file's path, the version that each commit changed it to.
	changes map[string]map[int]*version
	// submodules is like changes, for the folders that were submodules.
	submodules map[string]map[int]*version
	// versions lists each distinct blob, newest first.
	versions []*version
	result   Result
}

// Search reads every version of every lockfile below dir, in every commit that HEAD or
// any ref reaches. dir may be a bare repository.
func Search(ctx context.Context, dir string, options Options) (Result, error) {
	s := &search{Options: options}
	if s.Progress == nil {
		s.Progress = func(int, int) {}
	}
	if err := s.listCommits(ctx, dir); err != nil {
		return Result{}, err
	}
	if err := s.listVersions(ctx); err != nil {
		return Result{}, err
	}
	if err := s.readVersions(ctx); err != nil {
		return Result{}, err
	}
	s.noteMissingCommits()
	s.noteSubmodules()
	if err := s.visitLockfiles(ctx); err != nil {
		return Result{}, err
	}
	err := s.visitManifests(ctx)
	return s.result, err
}

func (s *search) visitLockfiles(ctx context.Context) error {
	var counted []Version
	var blobs []string
	for _, name := range s.paths(discover.IsLockfile) {
		if s.skips(name) {
			continue
		}
		s.result.Lockfiles++
		timeline := s.timeline(s.changes[name])
		s.noteUnreadable(name, timeline)
		for commit, v := range s.representatives(name, timeline) {
			if len(v.Held) == 0 {
				counted = append(counted, v)
				blobs = append(blobs, timeline[commit].blob)
			} else if err := s.visitInProject(ctx, v); err != nil {
				return err
			}
		}
	}
	return s.visitAlone(ctx, counted, blobs)
}

// paths lists in order the files of one kind that any commit has.
func (s *search) paths(isKind func(base string) bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.changes)), func(name string) bool { return !isKind(path.Base(name)) })
}

func (s *search) listCommits(ctx context.Context, dir string) (err error) {
	if s.repository, err = gitref.OpenRepository(ctx, dir); err != nil {
		return err
	}
	refs, err := s.repository.Refs(ctx)
	if err != nil || len(refs) == 0 {
		return err
	}
	commits, err := s.repository.Commits(ctx, refs)
	s.commitGraph = newCommitGraph(commits, refs)
	s.result.Refs = s.refs
	return err
}

// listVersions finds each change to a file that is wanted, and the distinct blobs that they bring.
func (s *search) listVersions(ctx context.Context) (err error) {
	// Comparing commits counts as the first half of the work.
	s.diffs, err = s.repository.Diffs(ctx, s.commits, s.isWanted, func(done int) { s.Progress(done, 2*len(s.commits)) })
	if err != nil {
		return err
	}
	type content struct {
		blob   string
		isLink bool
		// base is part of it since a file's name says how to read it.
		base string
	}
	distinct := map[content]*version{}
	s.changes, s.submodules = map[string]map[int]*version{}, map[string]map[int]*version{}
	for commit, diff := range slices.Backward(s.diffs) {
		for _, change := range diff.Changes {
			name := strings.TrimPrefix(change.Path, s.repository.Prefix)
			key := content{change.Object, change.IsLink, path.Base(name)}
			changes := s.changes
			if change.IsSubmodule || change.WasSubmodule {
				changes = s.submodules
			}
			if changes[name] == nil {
				changes[name] = map[int]*version{}
			}
			switch {
			case change.Object == "", change.WasSubmodule && !change.IsSubmodule:
				changes[name][commit] = nil
			case change.IsSubmodule, discover.IsLockfile(key.base) && s.skips(name):
				changes[name][commit] = unread
			default:
				if distinct[key] == nil {
					distinct[key] = &version{blob: key.blob, isLink: key.isLink, path: name, commit: commit}
					s.versions = append(s.versions, distinct[key])
				}
				changes[name][commit] = distinct[key]
			}
		}
	}
	return nil
}

func (s *search) isWanted(change gitref.Change) bool {
	name, isBelow := strings.CutPrefix(change.Path, s.repository.Prefix)
	isSubmodule := change.IsSubmodule || change.WasSubmodule
	base := path.Base(name)
	isWantedKind := isSubmodule || discover.IsLockfile(base) || namesWorkspaces(base)
	return isBelow && isWantedKind && fs.ValidPath(name) && !discover.Skips(nil, name)
}

func (s *search) skips(name string) bool { return s.Skip != nil && s.Skip(name) }

// timeline returns the version of a file in each commit, which is nil where there is no such file.
func (s *search) timeline(changes map[int]*version) []*version {
	timeline := make([]*version, len(s.commits))
	for commit, diff := range s.diffs {
		v, isChanged := changes[commit]
		switch {
		case !diff.Known:
			v = unlisted
		case !isChanged && diff.Base != gitref.NoBase:
			v = timeline[diff.Base]
		}
		timeline[commit] = v
	}
	return timeline
}

// visitInProject reads a version with the manifests of its commit, which tell how each package got in.
func (s *search) visitInProject(ctx context.Context, v Version) (err error) {
	if v.Graph, err = s.readInProject(ctx, v.Commit, v.Path); err != nil {
		return err
	}
	return s.Visit(v)
}

func (s *search) readInProject(ctx context.Context, commit, name string) (g *lockfile.Graph, err error) {
	tree, err := s.repository.Tree(ctx, commit)
	if err != nil {
		return nil, err
	}
	// Git exits with an error when a partial clone lacks a manifest, which the graph can do without.
	defer func() { _ = tree.Close() }()
	folder, err := fs.Sub(tree, path.Clean(s.repository.Prefix))
	if err != nil {
		return nil, err
	}
	if path.Base(name) == project.FileName {
		return lockfile.ReadPins(folder, name)
	}
	return inventory.Read(folder, name)
}

// visitAlone passes on the versions that are only to be counted, for which their blobs are enough.
func (s *search) visitAlone(ctx context.Context, versions []Version, blobs []string) error {
	if len(versions) == 0 {
		return nil
	}
	return s.repository.Blobs(ctx, blobs, func(i int, content []byte, unreadable error) (err error) {
		v := versions[i]
		if v.Graph, err = readAlone(v.Path, content); err != nil {
			return errors.Join(unreadable, err)
		}
		return s.Visit(v)
	})
}
