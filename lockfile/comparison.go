package lockfile

import (
	"io/fs"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

// comparison holds a lockfile to the project around it: its manifests, overrides and catalogs.
// Each format's reader embeds one.
type comparison struct {
	*builder
	fsys fs.FS
	// prediction is nil unless MinorGaps are wanted.
	prediction *prediction
	// installsPeers is set if the manager fetches the peers that nothing provides.
	installsPeers bool
	// rewritesRequests is set if code of the project's own may have changed what is asked for.
	rewritesRequests bool
	// overrides holds the rules that are in force.
	overrides *project.Overrides
	// formerWorkspaces holds the roots that the project's files no longer make workspaces.
	formerWorkspaces map[int]bool
	// extendedGlobs is set if a workspace glob has syntax, such as +(a|b), that only the managers know.
	extendedGlobs bool
	// lockedCatalogs holds the catalogs that the lockfile records.
	lockedCatalogs project.Catalogs

	// The rest remembers what was read or worked out before.
	manifests map[int]*project.Manifest
	specs     map[*project.Manifest]map[string][]string
	catalogs  project.Catalogs
	ranges    semver.Ranges
}

func newComparison(fsys fs.FS, name string, strict bool) *comparison {
	c := &comparison{
		builder: newBuilder(name), fsys: project.FilesOf(fsys),
		overrides: &project.Overrides{}, ranges: semver.Ranges{},
	}
	if strict {
		c.prediction = &prediction{comparison: c}
	}
	return c
}

// remember stores a value in a map that may not have been made yet.
func remember[K comparable, V any](known *map[K]V, key K, value V) {
	if *known == nil {
		*known = map[K]V{}
	}
	(*known)[key] = value
}

func (c *comparison) finish() *Graph {
	for _, root := range c.Roots {
		// pnpm and Yarn fetch JSR packages under another name from an npm-style registry.
		for _, d := range c.Packages[root].Dependencies {
			p := &c.Packages[d.To]
			if p.Source == Registry && strings.HasPrefix(p.Name, "@jsr/") && sourceOf(c.throughCatalog(d.Name, d.Spec)) == JSR {
				p.Source = JSR
			}
		}
	}
	graph := c.Graph
	graph.Finish()
	return &graph
}
