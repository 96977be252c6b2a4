// Package since knows a repository as it was at the ref of --since: which lockfiles stood
// in the place of today's, which are gone, and what a change does to their packages.
package since

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/internal/files/paths"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/lists"
)

// Base is a repository as it was at the ref that a change is compared with.
// Names are relative to its top folder.
type Base struct {
	Root string
	Tree *gitref.Tree
	// Files is Tree, for reading projects.
	Files *project.Files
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
	committed committedFiles
}

// Open reads ref in the repository at root, whose working tree is disk. The caller must close its Tree.
func Open(ctx context.Context, root, ref string, disk fs.FS) (*Base, error) {
	tree, err := gitref.Open(ctx, root, ref)
	if err != nil {
		return nil, fmt.Errorf("--since: %w", err)
	}
	b := &Base{
		Root: root, Tree: tree, Files: project.FilesOf(tree), files: lists.Set(tree.Files()),
		beside: map[string][]string{}, lockfiles: map[string][]string{}, scanned: map[string]bool{},
	}
	for _, name := range tree.Files() {
		if discover.IsLockfile(path.Base(name)) && !strings.Contains("/"+name, "/node_modules/") {
			b.beside[path.Dir(name)] = append(b.beside[path.Dir(name)], name)
			for _, dir := range paths.FoldersAbove(name) {
				b.lockfiles[filepath.ToSlash(dir)] = append(b.lockfiles[filepath.ToSlash(dir)], name)
			}
		}
	}
	b.vanished = sync.OnceValue(b.readVanished)
	b.hosts = sync.OnceValue(b.readHosts)
	b.committed = newCommittedFiles(ctx, b, disk)
	return b, nil
}

// NameOf returns the path in the repository of a file in the working tree. Only
// the links that lead to the repository are followed: those inside it belong to
// the change, which must not use them to choose its own policy.
func (b *Base) NameOf(file string) (string, bool) {
	for _, dir := range slices.Backward(paths.FoldersAbove(file)) {
		if prefix, ok := paths.Within(b.Root, paths.Resolved(dir)); ok {
			rest, _ := paths.Within(dir, file)
			return path.Join(prefix, rest), true
		}
	}
	return "", false
}
