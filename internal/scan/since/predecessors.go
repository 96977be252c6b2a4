package since

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fscan-dev/fscan/internal/files/paths"
	"github.com/fscan-dev/fscan/internal/inventory"
	"github.com/fscan-dev/fscan/lockfile"
)

// Comparison is what the ref had in the place of one lockfile.
type Comparison struct {
	Base   *Base
	Before []*lockfile.Graph
	// Err is set if some of that cannot be read.
	Err error
	// name is the lockfile's path in the repository.
	name string
}

// Lockfiles lists those that Before was read from.
func (c *Comparison) Lockfiles() []Lockfile {
	var list []Lockfile
	for _, old := range c.Before {
		list = append(list, Lockfile{c.Base, old.Path})
	}
	return list
}

// Compare calls read for the working tree's lockfile at an absolute path, and reads the
// ref's copy meanwhile. It returns nil if read does.
func (f *Folder) Compare(file string, read func() *lockfile.Graph) *Comparison {
	name, _ := f.NameOf(file)
	sameFile := sync.OnceValues(func() (*lockfile.Graph, error) { return inventory.ReadStrictly(f.Files, name) })
	if f.files[name] {
		go func() { _, _ = sameFile() }()
		defer func() { _, _ = sameFile() }() // The ref's tree is closed after the scan.
	}
	g := read()
	if g == nil {
		return nil
	}
	before, err := f.predecessors(name, g, sameFile)
	return &Comparison{Base: f.Base, Before: before, Err: err, name: name}
}

// predecessors returns what the ref had in place of g. That is the same file, or
// else the other lockfiles of its folder, as after a change of package manager,
// together with those that its workspaces gave up. Failing all of these, it is the
// workspace that g was split from, or the file that it was moved from.
func (f *Folder) predecessors(name string, g *lockfile.Graph, sameFile func() (*lockfile.Graph, error)) (graphs []*lockfile.Graph, failed error) {
	if err := f.Tree.Unlisted(name); err != nil {
		return nil, err
	}
	dir := path.Dir(name)
	names := []string{name}
	if !f.files[name] {
		names = f.lockfilesIn(dir)
	}
	for _, other := range names {
		read := sameFile
		if other != name {
			read = func() (*lockfile.Graph, error) { return inventory.ReadStrictly(f.Files, other) }
		}
		if old, err := read(); err == nil {
			graphs = append(graphs, old)
		} else {
			failed = err
		}
	}
	for _, root := range g.Roots[1:] {
		for _, old := range f.vanished().byFolder[path.Join(dir, g.Packages[root].Dir)] {
			if f.counts(old.Path) {
				graphs = append(graphs, old)
			}
		}
	}
	if len(graphs) > 0 || failed != nil {
		return graphs, failed
	}
	counts := func(old *lockfile.Graph) bool { return f.counts(old.Path) }
	if old := cmp.Or(f.splitFrom(dir), f.vanished().mostLike(g, counts)); old != nil {
		return []*lockfile.Graph{old}, nil
	}
	return nil, nil
}

// lockfilesIn lists the ref's lockfiles in dir itself that count for f.
func (f *Folder) lockfilesIn(dir string) []string {
	return slices.DeleteFunc(slices.Clone(f.beside[dir]), func(name string) bool { return !f.counts(name) })
}

// splitFrom returns what dir reached as a workspace of one of the ref's lockfiles.
func (f *Folder) splitFrom(dir string) *lockfile.Graph {
	for _, above := range paths.FoldersAbove(dir) {
		for _, name := range f.lockfilesIn(filepath.ToSlash(above)) {
			old, err := inventory.ReadStrictly(f.Files, name)
			if err != nil {
				continue
			}
			for _, root := range old.Roots[1:] {
				if path.Join(path.Dir(name), old.Packages[root].Dir) == dir {
					return old.Only([]int{root})
				}
			}
		}
	}
	return nil
}
