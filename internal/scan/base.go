package scan

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// base is a repository as it was at the ref that a change is compared with.
// Names are relative to its top folder.
type base struct {
	root string
	tree *gitref.Tree
	// files holds every name. By folder, beside lists the lockfiles in it, and
	// lockfiles those at any depth.
	files             map[string]bool
	beside, lockfiles map[string][]string
	// scanned holds the lockfiles that the same scan, run on the ref, would have read.
	scanned map[string]bool
	// vanished holds the lockfiles that the working tree no longer has.
	vanished func() *vanishedLockfiles
	hosts    func() []string
	// committed is the working tree, as far as it is part of the change.
	committed fs.FS
}

func (s *Selection) baseOf(ctx context.Context, dir string) (*base, error) {
	if s.options.Since == "" {
		return nil, nil
	}
	root, ok := gitref.Root(resolved(dir))
	if !ok {
		return nil, fmt.Errorf("--since needs a git repository, and %s is not in one; clone the project, or scan without --since",
			s.options.relative(dir))
	}
	if b := s.bases[root]; b != nil {
		return b, nil
	}
	tree, err := gitref.Open(ctx, root, s.options.Since)
	if err != nil {
		return nil, fmt.Errorf("--since: %w", err)
	}
	b := &base{
		root: root, tree: tree, files: setOf(tree.Files()),
		beside: map[string][]string{}, lockfiles: map[string][]string{}, scanned: map[string]bool{},
	}
	for _, name := range tree.Files() {
		if discover.IsLockfile(path.Base(name)) && !strings.Contains("/"+name, "/node_modules/") {
			b.beside[path.Dir(name)] = append(b.beside[path.Dir(name)], name)
			for _, dir := range foldersAbove(name) {
				b.lockfiles[filepath.ToSlash(dir)] = append(b.lockfiles[filepath.ToSlash(dir)], name)
			}
		}
	}
	b.vanished, b.hosts, b.committed = sync.OnceValue(b.readVanished), sync.OnceValue(b.readHosts), newCommittedFiles(ctx, b, s.options.folder(b.root, nil))
	s.bases[root] = b
	return b, nil
}

// nameOf returns the path in the repository of a file in the working tree. Only
// the links that lead to the repository are followed: those inside it belong to
// the change, which must not use them to choose its own policy.
func (b *base) nameOf(file string) (string, bool) {
	for _, dir := range slices.Backward(foldersAbove(file)) {
		if prefix, ok := within(b.root, resolved(dir)); ok {
			rest, _ := within(dir, file)
			return path.Join(prefix, rest), true
		}
	}
	return "", false
}

// addTarget notes the ref's lockfiles in t, and adds to what was found there those
// that a change has hidden, behind .gitignore or a link to a folder. One that is gone
// leaves its manifest, which is reported unless another lockfile covers it.
func (b *base) addTarget(t *target) {
	found := setOf(slices.Concat(t.found.Lockfiles, t.found.Manifests))
	add := func(list *[]string, name string) (exists bool) {
		if found[name] {
			return true
		}
		if _, err := fs.Stat(os.DirFS(t.dir), name); err != nil {
			return false
		}
		if actual, _ := within(resolved(t.dir), resolvedFolder(filepath.Join(t.dir, name))); !found[actual] {
			*list, found[name] = append(*list, name), true
		}
		return true
	}
	for _, inRepository := range b.lockfiles[t.inRepository] {
		name, _ := within(t.inRepository, inRepository)
		if discover.Skips(t.policy.Exclude(), name) {
			continue
		}
		b.scanned[inRepository] = true
		// Discovery knows when bun's binary lockfile counts.
		if t.isFile || path.Base(name) == project.BunBinaryLockfile || add(&t.found.Lockfiles, name) {
			continue
		}
		if file := path.Join(path.Dir(name), project.FileName); !discover.Skips(t.policy.Exclude(), file) {
			add(&t.found.Manifests, file)
		}
	}
}

// counts reports whether one of the ref's lockfiles can be the origin of one in t.
// What the scan would have passed over was never accepted. But where t itself is new,
// it may have come from anywhere.
func (b *base) counts(name string, t *target) bool {
	return b.scanned[name] || t.isFile || len(b.lockfiles[t.inRepository]) == 0
}

func setOf(list []string) map[string]bool {
	set := make(map[string]bool, len(list))
	for _, item := range list {
		set[item] = true
	}
	return set
}
