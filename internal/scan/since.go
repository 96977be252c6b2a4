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

	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/internal/js/manifest"
	"github.com/fscan-dev/fscan/lockfile"
)

// base is a repository as it was at the ref that findings are compared with.
type base struct {
	root      string
	tree      *gitref.Tree
	lockfiles []string
	// vanished holds the lockfiles that the working tree no longer has.
	vanished func() []*lockfile.Graph
}

func (s *Selection) baseOf(ctx context.Context, dir string) (*base, error) {
	if s.scope.Since == "" {
		return nil, nil
	}
	root, ok := gitref.Root(resolved(dir))
	if !ok {
		return nil, fmt.Errorf("--since needs a git repository, and %s is not in one; clone the project, or scan without --since", s.relative(dir))
	}
	if b := s.bases[root]; b != nil {
		return b, nil
	}
	tree, err := gitref.Open(ctx, root, s.scope.Since)
	if err != nil {
		return nil, fmt.Errorf("--since: %w", err)
	}
	b := &base{root: root, tree: tree}
	for _, name := range tree.Files() {
		if discover.IsLockfile(path.Base(name)) && !strings.Contains("/"+name, "/node_modules/") {
			b.lockfiles = append(b.lockfiles, name)
		}
	}
	b.vanished = sync.OnceValue(b.readVanished)
	s.bases[root] = b
	return b, nil
}

// nameOf returns the path in the repository of a file in the working tree. Only
// the links that lead to the repository are followed: those inside it belong to
// the change, which must not use them to choose its own policy.
func (b *base) nameOf(file string) (string, bool) {
	var folders []string
	for dir := filepath.Dir(file); !slices.Contains(folders, dir); dir = filepath.Dir(dir) {
		folders = append(folders, dir)
	}
	for _, dir := range slices.Backward(folders) {
		if prefix, ok := within(b.root, resolved(dir)); ok {
			rest, _ := within(dir, file)
			return path.Join(prefix, rest), true
		}
	}
	return "", false
}

// recall adds to what was found in a target the ref's projects that a change has
// hidden from discovery, behind .gitignore or a link to a folder. One whose
// lockfile is gone leaves its manifest, which gets a warning unless it is covered.
func (b *base) recall(t *target) {
	add := func(list *[]string, name string) bool {
		if slices.Contains(*list, name) {
			return true
		}
		file := filepath.Join(t.dir, name)
		if _, err := os.Stat(file); err != nil {
			return false
		}
		if actual, _ := within(resolved(t.dir), resolvedFolder(file)); !slices.Contains(*list, actual) {
			*list = append(*list, name)
		}
		return true
	}
	for _, name := range b.lockfiles {
		name, ok := within(t.inRepository, name)
		// Discovery knows when bun's binary lockfile counts.
		if !ok || path.Base(name) == "bun.lockb" || discover.Skips(t.policy.Exclude(), name) {
			continue
		}
		if file := path.Join(path.Dir(name), manifest.FileName); !add(&t.found.Lockfiles, name) && !discover.Skips(t.policy.Exclude(), file) {
			add(&t.found.Manifests, file)
		}
	}
}
