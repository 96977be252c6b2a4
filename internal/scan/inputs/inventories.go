package inputs

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/files/paths"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/inventory"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/lockfile"
)

// standardInput is the path that stands for Options.Stdin.
const standardInput = "-"

// addLoose adds what is in no folder: standard input, or the one package that name is.
// It reports whether name is either.
func (s *Selection) addLoose(name string) (bool, error) {
	read := func() (*lockfile.Graph, error) { return inventory.ForPackage(name) }
	if name == standardInput {
		if s.options.Stdin == nil {
			return true, errors.New("there is no standard input to read; name a file")
		}
		read = sync.OnceValues(func() (*lockfile.Graph, error) { return inventory.Parse(name, s.options.Stdin) })
	} else if g, err := read(); g == nil {
		return err != nil, err
	}
	if flag := s.options.needsFolder(); flag != "" {
		return true, errors.New(flag + " needs a folder, which " + name + " is not; name a project's folder, or drop " + flag)
	}
	t := &target{dir: s.options.Dir, isFile: true, isLoose: true, found: discover.Result{Lockfiles: []string{name}}}
	var err error
	t.policy, t.policyFile, err = s.Policies.ofFolder(t.dir, true, nil)
	s.targets = append(s.targets, t)
	s.inputs = append(s.inputs, &Input{
		IsLoose: true,
		target:  t, Root: t.dir, Name: name, Path: name, Policy: t.policy,
		selection: s, parse: func(fs.FS, string) (*lockfile.Graph, error) { return read() },
	})
	return true, err
}

// passesOver reports whether a path is left out with a notice: a stray file or a broken link, such as ~/src/* may name.
func (s *Selection) passesOver(name string, isFile bool, statErr error) bool {
	file := s.options.Absolute(name)
	_, linkErr := os.Lstat(file)
	switch {
	case statErr != nil && linkErr == nil && s.options.isSweep():
		s.found.UnreadableFolder(s.options.Relative(file), textfile.Cause(statErr))
	case isFile && !discover.IsLockfile(filepath.Base(file)) && (s.options.History || s.options.isSweep()):
		s.found.Warn(facts.SkippedFile, s.options.Relative(file), 0,
			"was skipped, since "+s.options.needsFolder()+" searches folders; to scan a file, drop the flag")
	default:
		return false
	}
	return true
}

// addInstalled adds the node_modules folders below t. They are read from the top of the
// disk, since their links may lead to a store anywhere on it.
func (s *Selection) addInstalled(ctx context.Context, t *target) {
	root := filepath.VolumeName(t.dir) + string(filepath.Separator)
	top, _ := paths.Within(root, t.dir)
	pathOf := func(name string) string { return s.options.Relative(filepath.Join(root, name)) }
	found := discover.FindInstalled(cancellable{ctx, os.DirFS(root)}, top, t.policy.Exclude())
	for _, unreadable := range found.Unreadable {
		s.found.UnreadableFolder(pathOf(unreadable.Path), unreadable.Err)
	}
	for _, loader := range found.PlugAndPlay {
		s.found.Problem(facts.PlugAndPlay, pathOf(loader), 0, "this project's packages are in Yarn's cache and not in node_modules, so they were "+
			"not checked; scan its lockfile, without --installed: fscan "+plaintext.ShellWord(path.Join(path.Dir(pathOf(loader)), "yarn.lock")))
	}
	t.found.Lockfiles, t.found.Excluded = found.Trees, found.Excluded
	t.hasPlugAndPlay = len(found.PlugAndPlay) > 0
	for _, name := range found.Trees {
		s.inputs = append(s.inputs, &Input{
			Root: root, Name: name, Path: pathOf(name), Policy: t.policy,
			target: t, selection: s, parse: inventory.ReadInstalled,
		})
	}
}
