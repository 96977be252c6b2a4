package scan

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fscan-dev/fscan/internal/inventory"
	"github.com/fscan-dev/fscan/lockfile"
)

// pendingGraph waits for a lockfile that is being read.
type pendingGraph func() (*lockfile.Graph, error)

// startReading reads the ref's copy of in, if it has one, while the caller reads the working tree's.
func (b *base) startReading(in *input) pendingGraph {
	name, _ := b.nameOf(in.file())
	read := sync.OnceValues(func() (*lockfile.Graph, error) { return inventory.ReadStrictly(b.tree, name) })
	if b.files[name] {
		go func() { _, _ = read() }()
	}
	return read
}

// predecessors returns what the ref had in place of g. That is the same file, or
// else the other lockfiles of its folder, as after a change of package manager,
// together with those that its workspaces gave up. Failing all of these, it is the
// workspace that g was split from, or the file that it was moved from.
func (b *base) predecessors(in *input, g *lockfile.Graph, sameFile pendingGraph) (graphs []*lockfile.Graph, failed error) {
	name, _ := b.nameOf(in.file())
	if err := b.tree.Unlisted(name); err != nil {
		return nil, err
	}
	dir, names := path.Dir(name), []string{name}
	if !b.files[name] {
		names = b.lockfilesIn(dir, in.target)
	}
	for _, other := range names {
		read := sameFile
		if other != name {
			read = func() (*lockfile.Graph, error) { return inventory.ReadStrictly(b.tree, other) }
		}
		if old, err := read(); err == nil {
			graphs = append(graphs, old)
		} else {
			failed = err
		}
	}
	for _, root := range g.Roots[1:] {
		for _, old := range b.vanished().byFolder[path.Join(dir, g.Packages[root].Dir)] {
			if b.counts(old.Path, in.target) {
				graphs = append(graphs, old)
			}
		}
	}
	if len(graphs) > 0 || failed != nil {
		return graphs, failed
	}
	counts := func(old *lockfile.Graph) bool { return b.counts(old.Path, in.target) }
	if old := cmp.Or(b.splitFrom(dir, in.target), b.vanished().mostLike(g, counts)); old != nil {
		return []*lockfile.Graph{old}, nil
	}
	return nil, nil
}

// lockfilesIn lists the ref's lockfiles in dir itself that count for t.
func (b *base) lockfilesIn(dir string, t *target) []string {
	return slices.DeleteFunc(slices.Clone(b.beside[dir]), func(name string) bool { return !b.counts(name, t) })
}

// splitFrom returns what dir reached as a workspace of one of the ref's lockfiles.
func (b *base) splitFrom(dir string, t *target) *lockfile.Graph {
	for _, above := range foldersAbove(dir) {
		for _, name := range b.lockfilesIn(filepath.ToSlash(above), t) {
			old, err := inventory.ReadStrictly(b.tree, name)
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
