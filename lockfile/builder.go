package lockfile

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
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
	// overrides holds the rules that are in force, by the name that they replace.
	overrides map[string][]project.Override
	// formerWorkspaces holds the roots that the project's files no longer make workspaces.
	formerWorkspaces map[int]bool
	// extendedGlobs is set if a workspace glob has syntax, such as +(a|b), that only the managers know.
	extendedGlobs bool
	// optionalPeers holds the edges of an npm lockfile that are such peers.
	optionalPeers map[edgeKey]bool
	// yarnKeys holds the requests that a Yarn 1 file has entries for.
	yarnKeys *descriptorIndex
	// lockedCatalogs holds the catalogs that the lockfile records.
	lockedCatalogs map[descriptor]catalogEntry

	// The rest remembers what was read or worked out before.
	manifests   map[int]*project.Manifest
	specs       map[*project.Manifest]map[string][]string
	documents   map[string]doctree.Node
	npmrcValues map[string]string
	catalogs    map[descriptor]catalogEntry
	ranges      map[string]*semver.Range
	overlaps    map[[2]string]bool
	below       map[project.Selector][]bool
}

type edgeKey struct {
	from int
	name string
}

func newBuilder(fsys fs.FS, name string, strict bool) *builder {
	// The name gives the format whose remedies apply until the content is known.
	named, _ := project.ManagerOfLockfile(path.Base(name))
	return &builder{Graph: Graph{Path: name, Format: Format(named.Format)}, fsys: fsys, strict: strict}
}

// remember stores a value in a map that may not have been made yet.
func remember[K comparable, V any](known *map[K]V, key K, value V) {
	if *known == nil {
		*known = map[K]V{}
	}
	(*known)[key] = value
}

// add appends a package. A reader sets Scope to Unknown on one that may be in
// production even if no path says so.
func (b *builder) add(p Package) int {
	b.Packages = append(b.Packages, p)
	return len(b.Packages) - 1
}

func (b *builder) addRoot(dir, name, version string, line int) int {
	root := b.add(Package{Name: name, Version: version, Source: Workspace, Dir: dir, Line: line})
	b.Roots = append(b.Roots, root)
	return root
}

func (b *builder) link(from int, d Dependency) {
	b.Packages[from].Dependencies = append(b.Packages[from].Dependencies, d)
}

// expect makes room for a package's edges, to save growing the list step by step.
func (b *builder) expect(from, edges int) {
	b.Packages[from].Dependencies = slices.Grow(b.Packages[from].Dependencies, edges)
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

func request(name, spec string) string {
	if spec == "" {
		return name
	}
	return name + "@" + plaintext.WithoutSecrets(spec)
}

// needed tells which packages some edge leads to.
func (b *builder) needed() []bool {
	needed := make([]bool, len(b.Packages))
	for i := range b.Packages {
		for _, d := range b.Packages[i].Dependencies {
			needed[d.To] = true
		}
	}
	return needed
}

// adopt gives the project an edge to each package that nothing leads to and
// accept allows, for files that do not say what the project asked for.
func (b *builder) adopt(kind Kind, accept func(index int) (name, spec string, ok bool)) {
	needed := b.needed()
	reached := make([]bool, len(b.Packages))
	b.reach(reached, b.Roots, func(_ int, d Dependency) bool { return kind == Development || d.Kind != Development })
	// The second pass takes what only a cycle or a development path leads to.
	for _, takeNeeded := range []bool{false, true} {
		for i := range b.Packages {
			if reached[i] || needed[i] && !takeNeeded {
				continue
			}
			if name, spec, ok := accept(i); ok {
				b.link(b.Roots[0], Dependency{Name: name, Spec: spec, Kind: kind, To: i})
				b.reach(reached, []int{i}, AnyEdge)
			}
		}
	}
}

// doubtUnreached marks as Unknown the packages that no path leads to.
func (b *builder) doubtUnreached(except func(index int) bool) {
	reached := make([]bool, len(b.Packages))
	b.reach(reached, b.Roots, AnyEdge)
	for i := range b.Packages {
		if !reached[i] && (except == nil || !except(i)) {
			b.Packages[i].Scope = Unknown
		}
	}
}

func (b *builder) finish() *Graph {
	for _, root := range b.Roots {
		if p := &b.Packages[root]; p.Name == "" {
			p.Name = p.Dir
		}
		// pnpm and Yarn fetch JSR packages under another name from an npm-style registry.
		for _, d := range b.Packages[root].Dependencies {
			p := &b.Packages[d.To]
			if p.Source == Registry && strings.HasPrefix(p.Name, "@jsr/") && sourceOf(b.throughCatalog(d.Name, d.Spec)) == JSR {
				p.Source = JSR
			}
		}
	}
	b.assignScopes()
	b.hideSecrets()
	graph := b.Graph
	return &graph
}

// hideSecrets takes out of the requests what an address may hold of a credential.
func (b *builder) hideSecrets() {
	for _, p := range b.Packages {
		for i, d := range p.Dependencies {
			p.Dependencies[i].Spec = plaintext.WithoutSecrets(d.Spec)
		}
	}
}
