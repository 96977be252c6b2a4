package inputs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/internal/files/paths"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/internal/scan/notices"
	"github.com/fscan-dev/fscan/internal/scan/since"
)

// Selection is the lockfiles that some Options name, each with its policy.
type Selection struct {
	// NoLockfiles is the error of a selection that has none. Only a finding in a manifest's pins stands in its place.
	NoLockfiles error
	Policies    *Policies

	options Options
	targets []*target
	// inputs are not read yet.
	inputs []*Input
	// bases holds Options.Since in each repository, by its top folder.
	bases map[string]*since.Base
	found notices.List
}

// target is one path that the user named.
type target struct {
	// dir is the folder itself, or that of a named lockfile.
	dir string
	// A loose target is a file in no folder; its dir is the working directory.
	isFile, isLoose bool
	policy          policy.Policy
	// policyFile is the absolute path of the policy, if it has a file.
	policyFile string
	found      discover.Result
	// hasPlugAndPlay is set if a search for installed packages met such a project, and has said so.
	hasPlugAndPlay bool
	// ref is nil without Options.Since.
	ref *since.Folder
}

// Select finds the lockfiles and reads the policy. The caller must Close the result.
func Select(ctx context.Context, options Options) (*Selection, error) {
	s := &Selection{options: options, Policies: newPolicies(options), bases: map[string]*since.Base{}}
	for _, name := range options.Paths {
		if err := errors.Join(s.add(ctx, name), ctx.Err()); err != nil {
			s.Close()
			return nil, err
		}
	}
	s.found.Include(s.Policies.found)
	if !options.History || len(s.targets) == 0 {
		s.NoLockfiles = s.checkTargets()
	}
	// Overlapping paths name a lockfile twice; the first one's policy holds.
	slices.SortStableFunc(s.inputs, func(a, b *Input) int { return strings.Compare(a.Path, b.Path) })
	s.inputs = slices.CompactFunc(s.inputs, func(a, b *Input) bool { return a.Path == b.Path })
	s.noteUnusedPolicies()
	return s, nil
}

// Excluded lists the globs that left something out.
func (s *Selection) Excluded() []string {
	var globs []string
	for _, t := range s.targets {
		globs = append(globs, t.found.Excluded...)
	}
	slices.Sort(globs)
	return slices.Compact(globs)
}

// Close releases what reading a git ref holds.
func (s *Selection) Close() {
	for _, b := range s.bases {
		b.Tree.Close()
	}
}

func (s *Selection) add(ctx context.Context, name string) error {
	dir, isFile, err := paths.FolderOf(s.options.Absolute(name))
	if err != nil || name == standardInput {
		if isLoose, err := s.addLoose(name); isLoose {
			return err
		}
	}
	if s.passesOver(name, isFile, err) {
		return nil
	} else if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s does not exist; name a project's folder or a lockfile", name)
	} else if err != nil {
		return fmt.Errorf("%s: %w; check the path and its permissions", name, textfile.Cause(err))
	}
	t := &target{dir: dir, isFile: isFile}
	if t.ref, err = s.refOf(ctx, dir, isFile); err != nil {
		return err
	}
	if t.policy, t.policyFile, err = s.Policies.ofFolder(dir, isFile, t.ref); err != nil && s.options.isSweep() && s.options.Config == "" {
		s.found.UnreadablePolicy(s.options.Relative(dir)+"/", err)
		t.policy = policy.Policy{}.Overridden(s.options.Settings)
	} else if err != nil {
		return err
	}
	s.targets = append(s.targets, t)
	if isFile {
		t.found.Lockfiles = []string{filepath.Base(s.options.Absolute(name))}
	}
	switch {
	case s.options.History:
		return nil // Its lockfiles are found in the commits.
	case s.options.Installed && isFile:
		return fmt.Errorf("--installed searches folders, and %s is a file; name its folder, or drop --installed", name)
	case s.options.Installed:
		s.addInstalled(ctx, t)
		return nil
	case !isFile:
		t.found = s.discover(ctx, t)
	}
	if t.ref != nil {
		t.ref.AddHidden(&t.found, t.policy.Exclude())
	}
	for _, name := range t.found.Lockfiles {
		in := s.newInput(t, name)
		if in.Policy, err = s.policyOfInput(in); err != nil {
			return err
		}
		s.inputs = append(s.inputs, in)
	}
	return nil
}

// Repositories lists the top folders of those that Options.Since is read in.
func (s *Selection) Repositories() []string { return slices.Collect(maps.Keys(s.bases)) }

// refOf places a folder in the ref of Options.Since, if there is one.
func (s *Selection) refOf(ctx context.Context, dir string, isFile bool) (*since.Folder, error) {
	if s.options.Since == "" {
		return nil, nil
	}
	root, ok := gitref.Root(paths.Resolved(dir))
	if !ok {
		return nil, fmt.Errorf("--since needs a git repository, and %s is not in one; clone the project, or scan without --since",
			s.options.Relative(dir))
	}
	if s.bases[root] == nil {
		base, err := since.Open(ctx, root, s.options.Since, s.options.Folder(root, nil))
		if err != nil {
			return nil, err
		}
		s.bases[root] = base
	}
	return s.bases[root].Folder(dir, isFile), nil
}

func (s *Selection) discover(ctx context.Context, t *target) discover.Result {
	found := discover.Find(cancellable{ctx, s.options.Folder(t.dir, nil)}, discover.Options{
		Exclude: t.policy.Exclude(),
		Tracked: func() []string {
			if _, ok := gitref.Root(paths.Resolved(t.dir)); !ok {
				return nil
			}
			tracked, err := gitref.Tracked(ctx, t.dir)
			if err != nil {
				s.found.Warn(facts.GitUnavailable, s.options.Relative(t.dir), 0, fmt.Sprintf(
					"cannot tell whether git tracks any lockfile that .gitignore hides (%v); name such a lockfile to scan it", err))
			}
			return tracked
		},
	})
	for _, unreadable := range found.Unreadable {
		s.found.UnreadableFolder(s.pathIn(t, unreadable.Path), unreadable.Err)
	}
	return found
}

// checkTargets refuses a scan of nothing, and notes each folder that has no lockfile.
func (s *Selection) checkTargets() error {
	var empty []facts.Notice
	for _, t := range s.targets {
		if len(t.found.Lockfiles) == 0 && !t.hasPlugAndPlay && !s.options.AllowNoLockfiles && !s.needsNoLockfile(t) {
			empty = append(empty, s.noLockfile(t))
		}
	}
	s.found.Problems = append(s.found.Problems, empty...)
	if len(empty) == len(s.targets) {
		return cmp.Or(notices.Failure(s.found.Problems), notices.Failure(s.found.Warnings))
	}
	return nil
}

func (s *Selection) pathIn(t *target, name string) string {
	return path.Join(s.options.Relative(t.dir), name)
}

// pathOf returns the report's name for one that an input's graph or error gives.
func (s *Selection) pathOf(in *Input, name string) string {
	if name == in.Name {
		return in.Path
	}
	return s.options.Relative(filepath.Join(in.Root, name))
}
