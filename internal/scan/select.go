// Package scan is the pipeline: discover, parse, match, plan, apply policy.
//
// Select settles what is to be read, so that bad usage fails before any download.
// A Selection is then scanned, or only read.
package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/report"
)

// Scope says what to read, and under which policy.
type Scope struct {
	// Dir is the working directory, an absolute path.
	Dir string
	// Paths are folders and lockfiles; the default is Dir.
	Paths      []string
	Workspaces []string
	// Flags win over the policy files.
	Flags policy.Settings
	// Config replaces all policy found in the project.
	Config string
	// Since is the git ref to read policy from and compare findings with.
	Since            string
	AllowNoLockfiles bool
}

// Selection is the lockfiles of a Scope, each with its policy.
type Selection struct {
	scope   Scope
	targets []*target
	jobs    []*job
	// policies holds each policy file that was read, by absolute path.
	policies map[string]policy.Policy
	bases    map[string]*base
	changes  []string
	notices
}

// target is one path that the user named.
type target struct {
	// dir is the folder itself, or that of a named lockfile.
	dir    string
	isFile bool
	policy policy.Policy
	found  discover.Result
	// base is the ref of Scope.Since in the target's repository, and inRepository
	// the path of dir there.
	base         *base
	inRepository string
}

// job is one lockfile to read.
type job struct {
	target *target
	// name is relative to the target's folder; path to the working directory.
	name, path string
	policy     policy.Policy
	// replacement, if set, is scanned in place of the file.
	replacement *lockfile.Graph
}

func (j *job) file() string { return filepath.Join(j.target.dir, filepath.FromSlash(j.name)) }

// Select finds the lockfiles and reads the policy. The caller must Close the result.
func Select(ctx context.Context, scope Scope) (*Selection, error) {
	s := &Selection{scope: scope, policies: map[string]policy.Policy{}, bases: map[string]*base{}}
	if len(scope.Paths) == 0 {
		scope.Paths = []string{"."}
	}
	var err error
	for _, name := range scope.Paths {
		if err = s.add(ctx, name); err != nil {
			break
		}
	}
	if err == nil {
		err = s.checkTargets()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	// Overlapping paths name a lockfile twice; the first one's policy holds.
	slices.SortStableFunc(s.jobs, func(a, b *job) int { return strings.Compare(a.path, b.path) })
	s.jobs = slices.CompactFunc(s.jobs, func(a, b *job) bool { return a.path == b.path })
	return s, nil
}

// Close releases what reading a git ref holds.
func (s *Selection) Close() {
	for _, b := range s.bases {
		b.tree.Close()
	}
}

func (s *Selection) add(ctx context.Context, name string) error {
	file := s.absolute(name)
	info, err := os.Stat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s does not exist; name a project's folder or a lockfile", name)
	} else if err != nil {
		return fmt.Errorf("%s: %w; check the path and its permissions", name, textfile.Cause(err))
	}
	t := &target{dir: file, isFile: !info.IsDir()}
	if t.isFile {
		t.dir = filepath.Dir(file)
	}
	if t.base, err = s.baseOf(ctx, t.dir); err != nil {
		return err
	}
	if t.base != nil {
		name, _ := t.base.nameOf(filepath.Join(t.dir, policy.FileName))
		t.inRepository = path.Dir(name)
	}
	if t.policy, err = s.policyOf(t); err != nil {
		return err
	}
	if t.isFile {
		t.found.Lockfiles = []string{filepath.Base(file)}
	} else {
		t.found = s.discover(ctx, t)
		if t.base != nil {
			t.base.recall(t)
		}
	}
	s.targets = append(s.targets, t)
	for _, lockfile := range t.found.Lockfiles {
		j := &job{target: t, name: lockfile, path: s.pathIn(t, lockfile), policy: t.policy}
		if s.scope.Config == "" {
			theirs, _, err := s.load(t, filepath.Join(filepath.Dir(j.file()), policy.OSVScannerFile))
			if err != nil {
				return err
			}
			j.policy = j.policy.WithIgnoresOf(theirs)
		}
		s.jobs = append(s.jobs, j)
	}
	return nil
}

func (s *Selection) discover(ctx context.Context, t *target) discover.Result {
	found := discover.Find(os.DirFS(t.dir), discover.Options{
		Exclude: t.policy.Exclude(),
		Tracked: func() []string {
			if _, ok := gitref.Root(resolved(t.dir)); !ok {
				return nil
			}
			tracked, err := gitref.Tracked(ctx, t.dir)
			if err != nil {
				s.warn("git-unavailable", s.relative(t.dir), 0, fmt.Sprintf(
					"cannot tell whether git tracks any lockfile that .gitignore hides (%v); name such a lockfile to scan it", err))
			}
			return tracked
		},
	})
	for _, unreadable := range found.Unreadable {
		s.problem("unreadable-folder", s.pathIn(t, unreadable.Path), 0, fmt.Sprintf(
			"cannot be read: %v; grant access to it, or skip it with --exclude", unreadable.Err))
	}
	return found
}

// checkTargets refuses a scan of nothing, and notes each folder that has no lockfile.
func (s *Selection) checkTargets() error {
	var empty []report.Notice
	for _, t := range s.targets {
		if len(t.found.Lockfiles) == 0 && !s.scope.AllowNoLockfiles {
			empty = append(empty, s.noLockfile(t))
		}
	}
	s.problems = append(s.problems, empty...)
	if len(empty) == len(s.targets) {
		return failure(s.problems)
	}
	return nil
}

func (s *Selection) absolute(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(s.scope.Dir, name)
}

// relative returns the name that reports give to an absolute path.
func (s *Selection) relative(file string) string {
	name, _ := filepath.Rel(s.scope.Dir, file) // Fails across Windows drives.
	return filepath.ToSlash(cmp.Or(name, file))
}

func (s *Selection) pathIn(t *target, name string) string {
	return path.Join(s.relative(t.dir), name)
}
