package lockfile

import (
	"cmp"
	"maps"
	"path"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// pnpm's format 13 is experimental. It has one entry for each name and version.
// An entry that is installed with several sets of peers lists them under
// "snapshots", and a dependent gets the set that agrees with what it has itself.

// maxSnapshotWork bounds the references that are copied into snapshots or compared with them.
const maxSnapshotWork = 2_000_000

// pnpm13Snapshot is a project, or one way in which a package is installed.
type pnpm13Snapshot struct {
	index int
	needs []pnpm13Need
	// peers holds what its peers, and those of the packages below it, are bound to.
	peers map[string]string
}

type pnpm13Need struct {
	declaration
	reference string
	// with holds the peers that a reference names to choose among snapshots.
	with doctree.Node
}

type pnpm13Reader struct {
	*pnpmReader
	snapshots []pnpm13Snapshot
	// variants lists, for the first package of each entry, its positions in snapshots.
	variants map[int][]int
	// byName holds what a bare "workspace:" request can stand for, as references.
	byName map[string]string
	work   int
}

func (r *pnpmReader) readDocument13(projects, packages doctree.Node) error {
	v := pnpm13Reader{pnpmReader: r, variants: map[int][]int{}, byName: map[string]string{}}
	r.keys = make(map[descriptor]int, packages.Len())
	for entry := range packages.All() {
		if err := v.addEntry(entry); err != nil {
			return err
		}
	}
	for project := range projects.All() {
		if name := project.Get("name").Text(); name != "" && v.byName[name] == "" {
			v.byName[name] = "link:" + r.rebase(project.Key())
		}
	}
	for project := range projects.All() {
		if err := v.addProject(project); err != nil {
			return err
		}
	}
	for _, snapshot := range v.snapshots {
		v.linkSnapshot(snapshot)
	}
	return v.checkWork(packages)
}

func (r *pnpm13Reader) checkWork(node doctree.Node) error {
	if r.work > maxSnapshotWork {
		return r.errorAt(node.Line(), "the snapshots expand past the limit of %d references; %s", maxSnapshotWork, r.restore())
	}
	return nil
}

func (r *pnpm13Reader) addEntry(entry doctree.Node) error {
	if entry.Kind() != doctree.Map {
		return r.malformed(entry, "is not an entry")
	}
	key := r.splitKey(entry.Key())
	p, _ := r.describe(key, entry)
	if strings.HasPrefix(key.spec, "file:") && p.Source == File {
		r.byName[key.name] = entry.Key() // a workspace that is copied in, not linked
	}
	var shared pnpm13Snapshot
	if err := r.readNeeds(&shared, entry, nil); err != nil {
		return err
	}
	peerRanges := map[string]string{}
	for peer := range entry.Get("peerDependencies").All() {
		peerRanges[peer.Key()] = peerRange(peer)
	}
	first := len(r.Packages)
	r.keys[key] = first
	add := func(snapshot pnpm13Snapshot) {
		snapshot.index = r.Add(p)
		r.variants[first] = append(r.variants[first], len(r.snapshots))
		r.snapshots = append(r.snapshots, snapshot)
	}
	for node := range entry.Get("snapshots").All() {
		snapshot := pnpm13Snapshot{needs: append([]pnpm13Need(nil), shared.needs...), peers: maps.Clone(shared.peers)}
		r.work += len(shared.needs) + len(shared.peers)
		if err := cmp.Or(r.checkWork(entry), r.readNeeds(&snapshot, node, peerRanges)); err != nil {
			return err
		}
		add(snapshot)
	}
	if len(r.Packages) == first {
		add(shared)
	}
	r.Account.Checked++
	r.noteBundled(first, len(r.Packages), entry)
	return nil
}

// peerRange reads a peer that is given as its range, or as a map with a "specifier".
func peerRange(peer doctree.Node) string {
	return cmp.Or(bounded(peer), bounded(peer.Get("specifier")))
}

// readNeeds adds to a snapshot what an entry, or an item of its "snapshots", lists.
func (r *pnpm13Reader) readNeeds(snapshot *pnpm13Snapshot, node doctree.Node, peerRanges map[string]string) error {
	for _, section := range sections {
		list := node.Get(section.key)
		if err := r.requireMaps(list); err != nil {
			return err
		}
		for item := range list.All() {
			d := declaration{name: item.Key(), kind: section.kind, line: item.Line()}
			need := pnpm13Need{d, item.Get("version").Text(), item.Get("with")}
			if section.kind != Peer {
				need.reference = cmp.Or(need.reference, item.Text())
				snapshot.needs = append(snapshot.needs, need)
				continue
			}
			if need.reference == "" {
				continue // Nothing is bound to this peer.
			}
			if snapshot.peers == nil {
				snapshot.peers = map[string]string{}
			}
			snapshot.peers[need.name] = need.reference
			if need.spec = cmp.Or(peerRange(item), peerRanges[need.name]); !item.Get("below").True() {
				snapshot.needs = append(snapshot.needs, need)
			}
		}
	}
	return nil
}

func (r *pnpm13Reader) addProject(project doctree.Node) error {
	if err := r.requireMaps(project); err != nil {
		return err
	}
	snapshot := pnpm13Snapshot{index: r.roots[r.rebase(project.Key())]}
	dir := r.Packages[snapshot.index].Dir
	for section := range project.All() {
		kind, ok := importerSections[section.Key()]
		if !ok {
			continue
		}
		if err := r.requireMaps(section); err != nil {
			return err
		}
		for item := range section.All() {
			d := declaration{name: item.Key(), spec: cmp.Or(item.Text(), item.Get("specifier").Text()), kind: kind, line: item.Line()}
			reference := item.Get("version").Text()
			if target, isLink := strings.CutPrefix(cmp.Or(reference, d.spec), "link:"); isLink {
				reference = "link:" + path.Join(dir, target) // From here on it is relative to the lockfile.
			} else if reference == "" {
				reference = r.impliedReference(d)
			}
			snapshot.needs = append(snapshot.needs, pnpm13Need{d, reference, item.Get("with")})
		}
	}
	r.snapshots = append(r.snapshots, snapshot)
	return nil
}

// impliedReference returns what a request stands for where the file leaves that unsaid.
func (r *pnpm13Reader) impliedReference(d declaration) string {
	if target, ok := strings.CutPrefix(d.spec, "workspace:"); ok {
		if name, request := spec.SplitName(target); request != "" {
			return r.byName[name]
		}
		return r.byName[d.name]
	}
	listed, inCatalog := r.lockedCatalogs.Find(d.name, d.spec)
	if !inCatalog {
		return strings.TrimPrefix(d.spec, "npm:")
	}
	name, request, isAlias := spec.Alias(listed.Spec)
	if jsr, ok := strings.CutPrefix(listed.Spec, "jsr:"); ok {
		name, isAlias = jsrName(d.name, jsr), true
	}
	if isAlias {
		return name + "@" + cmp.Or(listed.Version, request)
	}
	return cmp.Or(listed.Version, listed.Spec)
}

// jsrName returns the name under which JSR's npm registry serves "@scope/name".
func jsrName(declared, request string) string {
	if strings.HasPrefix(request, "@") {
		declared, _ = spec.SplitName(request)
	}
	return "@jsr/" + strings.Replace(strings.TrimPrefix(declared, "@"), "/", "__", 1)
}

func (r *pnpm13Reader) linkSnapshot(from pnpm13Snapshot) {
	var scope map[string]string
	for _, need := range from.needs {
		to := r.resolve(from.index, ".", need.declaration, need.reference)
		if to == none {
			continue
		}
		if len(r.variants[to]) < 2 {
			r.Link(from.index, need.edge(to))
			continue
		}
		if scope == nil {
			scope = r.scopeOf(from)
		}
		for _, index := range r.choose(r.variants[to], need.with, scope) {
			r.Link(from.index, need.edge(index))
		}
	}
}

// scopeOf returns the references that a snapshot offers its dependencies as peers.
func (r *pnpm13Reader) scopeOf(snapshot pnpm13Snapshot) map[string]string {
	p := &r.Packages[snapshot.index]
	scope := map[string]string{p.Name: p.Version}
	maps.Copy(scope, snapshot.peers)
	for _, need := range snapshot.needs {
		scope[need.name] = need.reference
	}
	return scope
}

// choose returns the packages of the snapshots whose peers agree best with the
// reference and the scope. A tie gives several, so that none is taken for unused.
func (r *pnpm13Reader) choose(variants []int, with doctree.Node, scope map[string]string) []int {
	named := map[string]string{}
	for peer := range with.All() {
		named[peer.Key()] = cmp.Or(peer.Text(), peer.Get("version").Text())
	}
	var best []int
	var bestScore int
	for _, position := range variants {
		snapshot, score := r.snapshots[position], 0
		if r.work += 1 + len(snapshot.peers); r.work > maxSnapshotWork {
			return nil
		}
		for name, reference := range snapshot.peers {
			switch want, isNamed := named[name]; {
			case isNamed && want == reference:
				score += maxSnapshotWork // It outweighs the whole scope.
			case isNamed:
				score -= maxSnapshotWork
			case scope[name] == reference:
				score++
			default:
				score--
			}
		}
		if best == nil || score > bestScore {
			best, bestScore = nil, score
		}
		if score == bestScore {
			best = append(best, snapshot.index)
		}
	}
	return best
}
