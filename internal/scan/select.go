package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/inventory"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/lockfile"
)

// Selection is the lockfiles that some Options name, each with its policy.
type Selection struct {
	options Options
	targets []*target
	inputs  []*input
	// policies holds each policy file that was read, by absolute path.
	policies map[string]policyFile
	// bases holds Options.Since in each repository, by its top folder.
	bases         map[string]*base
	policyChanges []string
	// noLockfiles is the error of a selection that has none. Only a finding in a manifest's pins stands in its place.
	noLockfiles error
	notices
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
	// base is nil without Options.Since. inRepository is the path of dir there.
	base         *base
	inRepository string
}

// input is one lockfile to read.
type input struct {
	target *target
	// name is relative to the absolute folder root; path to the working directory.
	root, name, path string
	policy           policy.Policy
	parse            func(files fs.FS, name string) (*lockfile.Graph, error)
	// onlyMalware is set where no other advisory counts.
	onlyMalware bool
}

func (s *Selection) newInput(t *target, name string) *input {
	in := &input{target: t, root: t.dir, name: name, path: s.pathIn(t, name), policy: t.policy, parse: inventory.Read}
	if t.base != nil {
		in.parse = inventory.ReadStrictly
	}
	return in
}

func (in *input) file() string { return filepath.Join(in.root, filepath.FromSlash(in.name)) }

func (s *Selection) parse(in *input, changed Overlay) (*lockfile.Graph, error) {
	return in.parse(s.options.folder(in.root, changed), in.name)
}

// Select finds the lockfiles and reads the policy. The caller must Close the result.
func Select(ctx context.Context, options Options) (*Selection, error) {
	s, err := selectInputs(ctx, options)
	if err == nil && s.noLockfiles != nil {
		s.Close()
		return nil, s.noLockfiles
	}
	return s, err
}

func selectInputs(ctx context.Context, options Options) (*Selection, error) {
	options, err := options.settled()
	s := &Selection{options: options, policies: map[string]policyFile{}, bases: map[string]*base{}}
	for _, name := range options.Paths {
		if err == nil {
			err = errors.Join(s.add(ctx, name), ctx.Err())
		}
	}
	if err == nil && (!options.History || len(s.targets) == 0) {
		s.noLockfiles = s.checkTargets()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	// Overlapping paths name a lockfile twice; the first one's policy holds.
	slices.SortStableFunc(s.inputs, func(a, b *input) int { return strings.Compare(a.path, b.path) })
	s.inputs = slices.CompactFunc(s.inputs, func(a, b *input) bool { return a.path == b.path })
	s.noteUnusedPolicies()
	return s, nil
}

// Close releases what reading a git ref holds.
func (s *Selection) Close() {
	for _, b := range s.bases {
		b.tree.Close()
	}
}

func (s *Selection) add(ctx context.Context, name string) error {
	dir, isFile, err := folderOf(s.options.absolute(name))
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
	if t.base, err = s.baseOf(ctx, dir); err != nil {
		return err
	}
	if t.base != nil {
		name, _ := t.base.nameOf(filepath.Join(dir, policy.FileName))
		t.inRepository = path.Dir(name)
	}
	if t.policy, err = s.policyOf(t); err != nil && s.options.isSweep() && s.options.Config == "" {
		s.unreadablePolicy(s.options.relative(dir)+"/", err)
		t.policy = policy.Policy{}.Overridden(s.options.settings())
	} else if err != nil {
		return err
	}
	s.targets = append(s.targets, t)
	if isFile {
		t.found.Lockfiles = []string{filepath.Base(s.options.absolute(name))}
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
	if t.base != nil {
		t.base.addTarget(t)
	}
	for _, name := range t.found.Lockfiles {
		in := s.newInput(t, name)
		if in.policy, err = s.policyOfInput(in); err != nil {
			return err
		}
		s.inputs = append(s.inputs, in)
	}
	return nil
}

func (s *Selection) discover(ctx context.Context, t *target) discover.Result {
	found := discover.Find(cancellable{ctx, s.options.folder(t.dir, nil)}, discover.Options{
		Exclude: t.policy.Exclude(),
		Tracked: func() []string {
			if _, ok := gitref.Root(resolved(t.dir)); !ok {
				return nil
			}
			tracked, err := gitref.Tracked(ctx, t.dir)
			if err != nil {
				s.warn(facts.GitUnavailable, s.options.relative(t.dir), 0, fmt.Sprintf(
					"cannot tell whether git tracks any lockfile that .gitignore hides (%v); name such a lockfile to scan it", err))
			}
			return tracked
		},
	})
	for _, unreadable := range found.Unreadable {
		s.unreadableFolder(s.pathIn(t, unreadable.Path), unreadable.Err)
	}
	return found
}

func (n *notices) unreadableFolder(path string, cause error) {
	n.problem(facts.UnreadableFolder, path, 0, fmt.Sprintf("cannot be read: %v; grant access to it, or skip it with --exclude", cause))
}

// checkTargets refuses a scan of nothing, and notes each folder that has no lockfile.
func (s *Selection) checkTargets() error {
	var empty []facts.Notice
	for _, t := range s.targets {
		if len(t.found.Lockfiles) == 0 && !t.hasPlugAndPlay && !s.options.AllowNoLockfiles && !t.needsNoLockfile() {
			empty = append(empty, s.noLockfile(t))
		}
	}
	s.problems = append(s.problems, empty...)
	if len(empty) == len(s.targets) {
		return cmp.Or(failure(s.problems), failure(s.warnings))
	}
	return nil
}

func (s *Selection) pathIn(t *target, name string) string {
	return path.Join(s.options.relative(t.dir), name)
}

// pathOf returns the report's name for one that an input's graph or error gives.
func (s *Selection) pathOf(in *input, name string) string {
	if name == in.name {
		return in.path
	}
	return s.options.relative(filepath.Join(in.root, name))
}
