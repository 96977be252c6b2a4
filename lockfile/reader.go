package lockfile

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// none stands for no package.
const none = -1

// builder collects a graph while a format's reader works through a file.
type builder struct {
	Graph
	fsys fs.FS
	// strict is set when MinorGaps are wanted.
	strict bool
	// refusal is set when a file beside the lockfile passes a limit.
	refusal error
	rush    rushLayout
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
	// optionalPeers holds the edges of an npm lockfile that are such peers.
	optionalPeers map[edgeKey]bool
	// yarnKeys holds the requests that a Yarn 1 file has entries for.
	yarnKeys *descriptorIndex
	// lockedCatalogs holds the catalogs that the lockfile records.
	lockedCatalogs project.Catalogs

	// The rest remembers what was read or worked out before.
	manifests map[int]*project.Manifest
	specs     map[*project.Manifest]map[string][]string
	catalogs  project.Catalogs
	ranges    semver.Ranges
}

type edgeKey struct {
	from int
	name string
}

func newBuilder(fsys fs.FS, name string, strict bool) *builder {
	// The name gives the format whose remedies apply until the content is known.
	named, _ := project.ManagerOfLockfile(path.Base(name))
	return &builder{
		Graph: Graph{Path: name, Format: Format(named.Format)}, fsys: project.FilesOf(fsys), strict: strict,
		overrides: &project.Overrides{}, ranges: semver.Ranges{},
	}
}

// remember stores a value in a map that may not have been made yet.
func remember[K comparable, V any](known *map[K]V, key K, value V) {
	if *known == nil {
		*known = map[K]V{}
	}
	(*known)[key] = value
}

func (b *builder) addGap(gap Gap) { b.Gaps = b.withGap(b.Gaps, gap) }

func (b *builder) damaged(line int, fault string) {
	b.addGap(Gap{Path: b.Path, Line: line, Message: fault + ", so the lockfile is truncated or damaged; " + b.restore()})
}

// missing records that a locked package needs something that has no entry.
func (b *builder) missing(from int, name, spec string, line int) {
	b.damaged(line, fmt.Sprintf("%s needs %.200s, which has no entry", b.describeNeeder(from), request(name, spec)))
}

func (b *builder) describeNeeder(index int) string {
	switch p := &b.Packages[index]; {
	case p.Source != Workspace:
		return fmt.Sprintf("%.200s", request(p.Name, p.Version))
	case p.Dir != ".":
		return fmt.Sprintf("workspace %.190s", p.Dir)
	}
	return "the project"
}

func request(name, spec string) string { return plaintext.Request(name, spec) }

func (b *builder) finish() *Graph {
	for _, root := range b.Roots {
		// pnpm and Yarn fetch JSR packages under another name from an npm-style registry.
		for _, d := range b.Packages[root].Dependencies {
			p := &b.Packages[d.To]
			if p.Source == Registry && strings.HasPrefix(p.Name, "@jsr/") && sourceOf(b.throughCatalog(d.Name, d.Spec)) == JSR {
				p.Source = JSR
			}
		}
	}
	graph := b.Graph
	graph.Finish()
	return &graph
}
