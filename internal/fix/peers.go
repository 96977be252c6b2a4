package fix

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/fix/fit"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// bond is what one package asks of another that it does not bring itself: of a peer, or as a plugin of Fastify.
type bond struct {
	// host has no Version if it is a peer that the project should provide, and does not.
	dependent, host manager.PackageID
	// alias is the dependent's name for the host, and wants its range.
	alias, wants string
	// provider names the package that brings a plugin's Fastify, and demand is the plugin's line.
	provider string
	demand   fit.Demand
}

func (b bond) isPlugin() bool { return b.provider != "" }

func (b bond) isMet() bool { return b.host.Version != "" && !excludes(b.wants, b.host.Version) }

// sameAs reports whether two bonds join the same packages, whatever their versions.
func (b bond) sameAs(other bond) bool {
	return b.dependent.Name == other.dependent.Name && b.alias == other.alias && b.provider == other.provider
}

// asks follows the dependent's name in a sentence.
func (b bond) asks() string {
	if b.isPlugin() {
		return "demands Fastify " + b.wants
	}
	return fmt.Sprintf("needs %s %s as a peer", b.alias, b.wants)
}

// excludes reports whether a request is a range that version is outside.
func excludes(request, version string) bool {
	return semver.Ranges{}.Excludes(spec.Parse(request).Range, version)
}

// hasPeerEdges reports whether the graph says who provides each peer. Yarn settles that when it installs.
func (s *state) hasPeerEdges() bool {
	return s.graph.Format != lockfile.Yarn && s.graph.Format != lockfile.Berry
}

// readEntries returns a lockfile's entries by their lines, for the fields that a graph leaves out.
func readEntries(text []byte, format lockfile.Format) map[int]doctree.Node {
	var documents []doctree.Node
	// The graph was read from the same text, so it parses.
	switch format {
	case lockfile.NPM:
		document, _ := doctree.ParseJSON(text)
		documents = append(documents, document)
	case lockfile.PNPM, lockfile.Berry:
		documents, _ = doctree.ParseYAML(text)
	}
	entries := map[int]doctree.Node{}
	for _, document := range documents {
		if format != lockfile.Berry {
			document = document.Get("packages")
		}
		for entry := range document.All() {
			entries[entry.Line()] = entry
		}
	}
	return entries
}

// peer is one entry of peerDependencies.
type peer struct {
	name, wants string
	isOptional  bool
}

func peersIn(manifest doctree.Node) (peers []peer) {
	for p := range manifest.Get("peerDependencies").All() {
		peers = append(peers, peer{p.Key(), p.Text(), manifest.Get("peerDependenciesMeta").Get(p.Key()).Get("optional").True()})
	}
	return peers
}

func peersOfRelease(r *manager.Release) (peers []peer) {
	for name, wants := range r.Peers.Value {
		if _, isPeer, _ := r.Request(name); isPeer {
			peers = append(peers, peer{name, wants, r.IsOptionalPeer(name)})
		}
	}
	slices.SortFunc(peers, func(a, b peer) int { return strings.Compare(a.name, b.name) })
	return peers
}

// peersAt lists a package's peers, as far as that takes no question to the registry.
func (s *solver) peersAt(index int) (peers []peer) {
	pkg := &s.graph.Packages[index]
	switch {
	case s.hasPeerEdges():
		for _, d := range pkg.Dependencies {
			if d.Kind == lockfile.Peer {
				peers = append(peers, peer{name: d.Name, wants: d.Spec})
			}
		}
		return peers
	case s.graph.Format == lockfile.Berry:
		peers = peersIn(s.entries()[pkg.Line])
	default:
		if r := s.registry.Cached(s.idAt(index)); r != nil {
			return peersOfRelease(r)
		}
		peers = peersIn(s.installedManifest(s.idAt(index)))
	}
	// What it also depends on, it brings itself.
	return slices.DeleteFunc(peers, func(p peer) bool { return len(s.dependencyOf(index, p.name)) > 0 })
}

// installedManifest returns a version's package.json, if the project has it at the top of node_modules.
func (s *solver) installedManifest(id manager.PackageID) doctree.Node {
	read, ok := s.contents.manifests.Load(id)
	if !ok {
		manifest := project.ReadFile(s.contents.project, path.Join(modulesFolder, id.Name, project.FileName)).Document
		if manifest.Get("version").Text() != id.Version {
			manifest = doctree.Node{}
		}
		read, _ = s.contents.manifests.LoadOrStore(id, manifest)
	}
	manifest, _ := read.(doctree.Node)
	return manifest
}

// learnPeers asks the registry for the peers that Yarn 1's lockfile lacks.
func (s *solver) learnPeers(ctx context.Context, ids []manager.PackageID) error {
	if s.graph.Format != lockfile.Yarn {
		return nil
	}
	errs := make([]error, len(ids))
	var group sync.WaitGroup
	for i, id := range ids {
		if !s.installedManifest(id).Exists() {
			group.Go(func() { _, errs[i] = s.registry.Release(ctx, id) })
		}
	}
	group.Wait()
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// mayMind lists the packages whose peer range the move of a declared one may leave. Within
// a major version that takes a narrow range, which packages keep for their own relatives.
func (s *state) mayMind(host manager.PackageID, to string) (ids []manager.PackageID) {
	for _, edge := range s.edgesTo(host) {
		if !edge.Direct {
			continue
		}
		for _, d := range s.graph.Packages[edge.From].Dependencies {
			id := s.idAt(d.To)
			if s.has(id) && (upgrade.IsMajor(host.Version, to) || id.Version == host.Version || areRelatives(id.Name, host.Name)) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// areRelatives reports whether two names look like one maker's: @a/b and @a/c, a and a-b, a and @a/b.
func areRelatives(a, b string) bool {
	maker := func(name string) string {
		if scope, _, isScoped := strings.Cut(name, "/"); isScoped {
			return strings.TrimPrefix(scope, "@")
		}
		first, _, _ := strings.Cut(name, "-")
		return first
	}
	return maker(a) == maker(b)
}

// peerBonds lists the bonds on the peers that match.
func (s *solver) peerBonds(match func(dependent manager.PackageID, p peer) bool) (bonds []bond) {
	for i := range s.graph.Packages {
		if s.graph.Packages[i].Source != lockfile.Registry || s.graph.Packages[i].Bundled {
			continue
		}
		for _, p := range s.peersAt(i) {
			if match(s.idAt(i), p) {
				bonds = append(bonds, s.bondsOn(i, p)...)
			}
		}
	}
	return bonds
}

// bondsOn joins the package at index to each version that it gets for a peer.
func (s *state) bondsOn(index int, p peer) (bonds []bond) {
	b := bond{dependent: s.idAt(index), host: manager.PackageID{Name: p.name}, alias: p.name, wants: p.wants}
	var hosts []int
	for _, provider := range s.providers(index, p.name) {
		hosts = append(hosts, s.dependencyOf(provider, p.name)...)
	}
	// The other managers install a missing peer.
	if len(hosts) == 0 && !p.isOptional && !s.hasPeerEdges() && s.isDeclared(b.dependent) {
		return []bond{b}
	}
	for _, host := range hosts {
		if b.host = s.idAt(host); s.has(b.host) && !slices.Contains(bonds, b) {
			bonds = append(bonds, b)
		}
	}
	return bonds
}

// providers walks up from a package, itself included, to the nearest that depend on name, or else to the project.
func (s *state) providers(index int, name string) (found []int) {
	seen := map[int]bool{}
	for queue := []int{index}; len(queue) > 0; queue = queue[1:] {
		i := queue[0]
		if seen[i] {
			continue
		}
		seen[i] = true
		if len(s.dependencyOf(i, name)) > 0 {
			found = append(found, i)
			continue
		}
		if s.isRoot(i) {
			found = append(found, i)
			queue = append(queue, s.graph.Roots[0])
			continue
		}
		for _, d := range s.dependents[i] {
			queue = append(queue, d.From)
		}
	}
	return found
}

// dependencyOf returns the indexes of what a package gets under a name.
func (s *state) dependencyOf(index int, name string) (found []int) {
	for _, d := range s.graph.Packages[index].Dependencies {
		if d.Name == name {
			found = append(found, d.To)
		}
	}
	return found
}

// isDeclared reports whether the project or a workspace depends on a package.
func (s *state) isDeclared(id manager.PackageID) bool {
	return slices.ContainsFunc(s.edgesTo(id), func(d lockfile.Dependent) bool { return d.Direct })
}
