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

	"github.com/fscan-dev/fscan/internal/discover"
	"github.com/fscan-dev/fscan/internal/gitref"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
	"github.com/fscan-dev/fscan/report"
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

func (b *base) readVanished() []*lockfile.Graph {
	var graphs []*lockfile.Graph
	for _, name := range b.lockfiles {
		if _, err := os.Lstat(filepath.Join(b.root, name)); err == nil {
			continue
		}
		if g, err := lockfile.Read(b.tree, name); err == nil {
			graphs = append(graphs, g)
		}
	}
	return graphs
}

// predecessors returns what the ref had in place of g: the same file; else the
// other lockfiles of its folder, as after a change of package manager; else the
// file that it was moved from.
func (b *base) predecessors(j *job, g *lockfile.Graph) ([]*lockfile.Graph, error) {
	name, _ := b.nameOf(j.file())
	names := []string{name}
	if !slices.Contains(b.tree.Files(), name) {
		names = slices.DeleteFunc(slices.Clone(b.lockfiles), func(other string) bool { return path.Dir(other) != path.Dir(name) })
	}
	var graphs []*lockfile.Graph
	var failed error
	for _, name := range names {
		if old, err := lockfile.Read(b.tree, name); err == nil {
			graphs = append(graphs, old)
		} else {
			failed = err
		}
	}
	if len(names) > 0 {
		return graphs, failed
	}
	best := 0.5 // Git's own threshold for a rename.
	for _, old := range b.vanished() {
		if score := similarity(old, g); score > best || score == best && graphs == nil {
			best, graphs = score, []*lockfile.Graph{old}
		}
	}
	return graphs, nil
}

// similarity is the share of registry packages, by name, that two graphs have in common.
func similarity(a, b *lockfile.Graph) float64 {
	const inA, inB = 1, 2
	seen := map[string]int{}
	for side, g := range map[int]*lockfile.Graph{inA: a, inB: b} {
		for i := range g.Packages {
			if p := &g.Packages[i]; p.Source == lockfile.Registry {
				seen[p.Name] |= side
			}
		}
	}
	common := 0
	for _, sides := range seen {
		if sides == inA|inB {
			common++
		}
	}
	return float64(common) / float64(max(len(seen), 1))
}

// debt is the findings of the ref, by package name and advisory id, whatever the
// version. The value says whether the package could reach production.
type debt map[[2]string]bool

func (d debt) has(f *report.Finding) bool {
	shipped, had := d[[2]string{f.Package.Name, f.Advisory.ID}]
	return had && (shipped || f.Package.Scope == string(lockfile.Dev))
}

// debtOf matches what the ref had in place of g against today's advisories.
func (s *scanner) debtOf(j *job, g *lockfile.Graph, n *notices) (debt, error) {
	if j.target.base == nil {
		return nil, nil
	}
	graphs, err := j.target.base.predecessors(j, g)
	if err != nil {
		n.warn("unreadable-base", j.path, 0, fmt.Sprintf("the lockfile in %s cannot be read, so its findings count as new: %v", s.scope.Since, err))
	}
	d := debt{}
	for _, old := range graphs {
		if old, _ = s.narrow(old); old == nil {
			continue
		}
		known, err := s.advisoriesFor(old)
		if err != nil {
			return nil, err
		}
		for _, result := range matcher.Match(old, known) {
			for _, a := range result.Affected {
				key := [2]string{result.Name, a.ID}
				d[key] = d[key] || result.Scope != lockfile.Dev
			}
		}
	}
	return d, nil
}
