package since

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/paths"
	"github.com/fscan-dev/fscan/internal/inventory"
	"github.com/fscan-dev/fscan/lockfile"
)

// vanishedLockfiles is those that the ref had and the working tree lacks, indexed so
// that a moved one can be recognised.
type vanishedLockfiles struct {
	graphs              []*lockfile.Graph
	byFolder, byContent map[string][]*lockfile.Graph
	byName              map[string]*lockfile.Graph
	// covered names the lockfile that spoke for each folder.
	covered map[string]string
	// holders lists the graphs that have each registry package; sizes counts each one's.
	holders map[string][]int
	sizes   []int
}

func (b *Base) readVanished() *vanishedLockfiles {
	v := &vanishedLockfiles{
		byFolder: map[string][]*lockfile.Graph{}, byContent: map[string][]*lockfile.Graph{}, holders: map[string][]int{},
		byName: map[string]*lockfile.Graph{}, covered: map[string]string{},
	}
	for _, name := range b.lockfiles["."] {
		file := filepath.Join(b.Root, name)
		if _, err := fs.Lstat(os.DirFS(b.Root), name); err == nil && paths.ResolvedFolder(file) == file {
			continue
		}
		v.covered[path.Dir(name)] = name
		g, err := inventory.ReadStrictly(b.Files, name)
		if err != nil {
			continue
		}
		v.byName[name] = g
		for i := range g.Packages {
			if dir := g.Packages[i].Dir; dir != "" {
				v.covered[path.Join(path.Dir(name), dir)] = name
			}
		}
		names := registryNames(g)
		for name := range names {
			v.holders[name] = append(v.holders[name], len(v.graphs))
		}
		v.graphs = append(v.graphs, g)
		v.sizes = append(v.sizes, len(names))
		v.byFolder[path.Dir(name)] = append(v.byFolder[path.Dir(name)], g)
		content := contentOf(g)
		v.byContent[content] = append(v.byContent[content], g)
	}
	return v
}

// mostLike returns the lockfile that g was moved from, if one that counts is like enough.
func (v *vanishedLockfiles) mostLike(g *lockfile.Graph, counts func(*lockfile.Graph) bool) (source *lockfile.Graph) {
	const enough = 0.5 // Git's own threshold for a rename.
	if len(v.graphs) == 0 {
		return nil
	}
	unchanged := v.byContent[contentOf(g)]
	if i := slices.IndexFunc(unchanged, counts); i >= 0 {
		return unchanged[i]
	}
	names := registryNames(g)
	common := make([]int, len(v.graphs))
	for name := range names {
		for _, holder := range v.holders[name] {
			common[holder]++
		}
	}
	root := g.Packages[g.Roots[0]]
	best := 0.0
	for i, old := range v.graphs {
		similarity := float64(common[i]) / float64(max(len(names)+v.sizes[i]-common[i], 1))
		// A project that keeps its name may grow as it moves.
		keepsName := root.Name != root.Dir && root.Name == old.Packages[old.Roots[0]].Name
		grew := keepsName && float64(common[i]) >= enough*float64(v.sizes[i])
		if similarity > best && (similarity >= enough || grew) && counts(old) {
			best, source = similarity, old
		}
	}
	return source
}

// contentOf is the same for two lockfiles that lock the same packages.
func contentOf(g *lockfile.Graph) string {
	entries := map[string]bool{}
	for i := range g.Packages {
		entries[g.Packages[i].Name+"@"+g.Packages[i].Version] = true
	}
	return strings.Join(slices.Sorted(maps.Keys(entries)), " ")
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
