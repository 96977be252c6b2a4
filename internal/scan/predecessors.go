package scan

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/lockfile"
)

// predecessors returns what the ref had in place of g. That is the same file, or
// else the other lockfiles of its folder, as after a change of package manager,
// together with those that its workspaces gave up. Failing all of these, it is the
// workspace that g was split from, or the file that it was moved from.
func (s *Selection) predecessors(j *job, g *lockfile.Graph) (graphs []*lockfile.Graph, failed error) {
	b := j.target.base
	name, _ := b.nameOf(j.file())
	if err := b.tree.Unlisted(name); err != nil {
		return nil, err
	}
	dir, names := path.Dir(name), []string{name}
	if !slices.Contains(b.tree.Files(), name) {
		names = slices.DeleteFunc(slices.Clone(b.lockfiles), func(other string) bool { return path.Dir(other) != dir || s.leftOut(j, other) })
	}
	for _, name := range names {
		if old, err := lockfile.Read(b.tree, name); err == nil {
			graphs = append(graphs, old)
		} else {
			failed = err
		}
	}
	vanished := func() []*lockfile.Graph {
		return slices.DeleteFunc(slices.Clone(b.vanished()), func(old *lockfile.Graph) bool { return s.leftOut(j, old.Path) })
	}
	if len(g.Roots) > 1 {
		graphs = append(graphs, slices.DeleteFunc(vanished(), func(old *lockfile.Graph) bool { return workspaceAt(g, dir, path.Dir(old.Path)) < 1 })...)
	}
	if len(graphs) > 0 || failed != nil {
		return graphs, failed
	}
	if old := cmp.Or(s.splitFrom(j, dir), movedFrom(vanished(), g)); old != nil {
		return []*lockfile.Graph{old}, nil
	}
	return nil, nil
}

// leftOut reports whether the same scan, run on the ref, would have passed over one
// of the ref's lockfiles. What such a file holds was never accepted as debt.
func (s *Selection) leftOut(j *job, name string) bool {
	b := j.target.base
	for _, t := range s.targets {
		if rest, ok := within(t.inRepository, name); ok && t.base == b && !discover.Skips(t.policy.Exclude(), rest) {
			return false
		}
	}
	// Where the scanned path itself is new, it may have come from anywhere.
	return slices.ContainsFunc(b.lockfiles, func(other string) bool {
		_, ok := within(j.target.inRepository, other)
		return ok && !j.target.isFile
	})
}

// workspaceAt returns the position in g.Roots of the one at folder, or -1. top is
// the folder of g's lockfile.
func workspaceAt(g *lockfile.Graph, top, folder string) int {
	return slices.IndexFunc(g.Roots, func(root int) bool { return path.Join(top, g.Packages[root].Dir) == folder })
}

// splitFrom returns what dir reached as a workspace of one of the ref's lockfiles.
func (s *Selection) splitFrom(j *job, dir string) *lockfile.Graph {
	b := j.target.base
	for _, name := range b.lockfiles {
		if _, above := within(path.Dir(name), dir); !above || s.leftOut(j, name) {
			continue
		}
		if old, err := lockfile.Read(b.tree, name); err == nil {
			if i := workspaceAt(old, path.Dir(name), dir); i > 0 {
				return old.Only(old.Roots[i : i+1])
			}
		}
	}
	return nil
}

func (b *base) readVanished() []*lockfile.Graph {
	var graphs []*lockfile.Graph
	for _, name := range b.lockfiles {
		file := filepath.Join(b.root, name)
		if _, err := os.Lstat(file); err == nil && resolvedFolder(file) == file {
			continue
		}
		if g, err := lockfile.Read(b.tree, name); err == nil {
			graphs = append(graphs, g)
		}
	}
	return graphs
}

// movedFrom returns the vanished lockfile that is most like g, if any is like enough.
func movedFrom(vanished []*lockfile.Graph, g *lockfile.Graph) (source *lockfile.Graph) {
	const enough = 0.5 // Git's own threshold for a rename.
	names, project, best := registryNames(g), g.Packages[g.Roots[0]], 0.0
	for _, old := range vanished {
		oldNames, common := registryNames(old), 0
		for name := range oldNames {
			if names[name] {
				common++
			}
		}
		similarity := float64(common) / float64(max(len(names)+len(oldNames)-common, 1))
		// A project that keeps its name may grow as it moves.
		sameName := project.Name != project.Dir && project.Name == old.Packages[old.Roots[0]].Name
		if similarity > best && (similarity >= enough || sameName && float64(common) >= enough*float64(len(oldNames))) {
			best, source = similarity, old
		}
	}
	return source
}

func registryNames(g *lockfile.Graph) map[string]bool {
	names := map[string]bool{}
	for i := range g.Packages {
		if p := &g.Packages[i]; p.Source == lockfile.Registry {
			names[p.Name] = true
		}
	}
	return names
}
