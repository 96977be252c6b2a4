package lockfile

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// This file compares what a project asks for with what its lockfile answers.

const notLocked = "does not lock it, so it was not checked"

// staleGap is the gap for a declaration in one of the project's files.
func (b *builder) staleGap(file string, d declaration, fault string) Gap {
	return Gap{
		Path: file, Line: d.line, Stale: true, Workspace: b.folderOfFile(file), Name: d.name, Spec: plaintext.WithoutSecrets(d.spec),
		Message: fmt.Sprintf("%.200s is declared here but %s %s; run %s", request(d.name, d.spec), path.Base(b.Path), fault, b.install()),
	}
}

// entryGap is the gap for a request that the lockfile itself records.
func (b *builder) entryGap(name, spec string, line int, fault string) Gap {
	return Gap{
		Path: b.Path, Line: line, Stale: true, Name: name, Spec: plaintext.WithoutSecrets(spec),
		Message: fmt.Sprintf("%.200s %s; run %s", request(name, spec), fault, b.install()),
	}
}

// folderOfFile returns a file's folder, relative to the lockfile's.
func (b *builder) folderOfFile(name string) string {
	dir, _ := filepath.Rel(path.Dir(b.Path), path.Dir(name)) // The lockfile's path has no "..".
	return filepath.ToSlash(dir)
}

func (b *builder) notLocked(m *project.Manifest, d declaration) {
	b.addGap(b.staleGap(m.Path, d, notLocked))
}

// lockedOtherwise is the gap for a declaration that leads to a package which does
// not answer it. If a catalog has the request, that is where it changed.
func (c *comparison) lockedOtherwise(m *project.Manifest, d declaration, to int) Gap {
	file, p := m.Path, &c.Packages[to]
	if entry, ok := c.catalogEntry(d.name, d.spec); ok {
		file = c.beside(entry.File)
		d.spec, d.line = entry.Spec, entry.Line
	}
	locked := p.Version
	if p.Name != d.name || locked == "" {
		locked = request(p.Name, p.Version)
	}
	return c.staleGap(file, d, fmt.Sprintf("locks %.100s", locked))
}

// answers reports whether the manager would keep a locked package for a request.
// A tag can lead to any version, and what a folder or repository holds is not known.
func (c *comparison) answers(index int, name, request string) bool {
	p := &c.Packages[index]
	workspaceName, version := "", p.Version
	if m := c.manifests[index]; m != nil {
		workspaceName, version = m.Name, m.Version // A workspace answers by what it is now.
	}
	switch source := sourceOf(request); {
	case source == Tarball && !spec.IsLocal(request):
		wanted := ParseDownload(request)
		// pnpm locks an address in its own registry as the version that it names.
		return wanted == p.Download || (p.Download.Address == "" && wanted.versionOf(p.Name) == p.Version)
	case source == Git:
		return p.Source == Git || p.Source == Tarball
	case source != Registry:
		return p.Source != Registry || source == JSR
	}
	if target, rest, isAlias := spec.Alias(request); isAlias {
		return target == p.Name && !c.ranges.Excludes(rest, version)
	}
	if registry, rest, ok := strings.Cut(request, ":"); ok && (registry == "npm" || registry == p.NamedRegistry) {
		request = rest
	}
	// A range that no workspace answers any longer goes to the registry.
	if c.formerWorkspaces[index] || (workspaceName != "" && workspaceName != name) {
		return false
	}
	// npm alone keeps an entry of another name if its version fits.
	renamed := c.Format != NPM && p.Source == Registry && p.Name != name && spec.IsRange(request)
	return !renamed && !c.ranges.Excludes(request, version)
}

// installs reports whether the manager fetches a declaration of a root or an extension.
func (c *comparison) installs(d declaration) bool {
	return d.kind != Peer || (c.installsPeers && !d.optionalPeer)
}

// requests lists what a root's manifest asks for. Where several sections have a
// name, the kind is the widest, and the range is the one that the manager goes by.
func (c *comparison) requests(m *project.Manifest) []declaration {
	list := declarations(document(m))
	development := map[string]declaration{}
	for _, d := range everyDeclaration(document(m)) {
		if d.kind == Development {
			development[d.name] = d
		}
	}
	for i := range list {
		d := &list[i]
		if c.Format == PNPM {
			d.optionalPeer = false // pnpm fetches a root's peers even then.
		}
		// Yarn 1 goes by the first section that narrows the version at all.
		developmentWins := c.Format != PNPM && (c.Format != Yarn || d.spec == "*" || d.spec == "")
		if other, ok := development[d.name]; ok && developmentWins {
			d.spec, d.line = other.spec, other.line
		}
	}
	return list
}

func edgesByName(edges []Dependency) map[string]int {
	positions := make(map[string]int, len(edges))
	for i, d := range slices.Backward(edges) {
		positions[d.Name] = i
	}
	return positions
}

// compareRoots checks the edges that the lockfile gave each root against its manifest.
// excused tells the declarations that the lockfile may have no edge for, and find
// the package that one of the others would load, or none.
func (c *comparison) compareRoots(roots []int, excused func(root int, d declaration) bool, find func(root int, name string) int) {
	for _, root := range roots {
		c.manifestOf(root) // One root may need the version of a later one.
	}
	for _, root := range roots {
		m := c.manifests[root]
		edges := edgesByName(c.Packages[root].Dependencies)
		for _, d := range c.requests(m) {
			if i, locked := edges[d.name]; locked {
				c.compareEdge(root, &c.Packages[root].Dependencies[i], d)
				continue
			}
			if !c.installs(d) || excused(root, d) {
				continue
			}
			to := find(root, d.name)
			// npm lets a package that is installed anyway serve as a peer.
			mayShare := d.kind == Peer && c.Format == NPM && to != none
			if mayShare && c.answers(to, d.name, c.wanted(root, d.name, d.spec)) {
				continue
			}
			c.notLocked(m, d)
			if to != none && d.kind != Development {
				c.Packages[to].Scope = Unknown
			}
		}
	}
}

func (c *comparison) compareEdge(root int, edge *Dependency, d declaration) {
	m := c.manifests[root]
	if edge.Kind == Development && (d.kind == Regular || d.kind == Optional) {
		edge.Kind = Undeclared
		gap := c.staleGap(m.Path, d, "has it for development only")
		gap.Answered = true
		c.addGap(gap)
	}
	recorded := edge.Spec
	if c.Format == PNPM && d.kind != Peer && len(c.overrides.ByName[d.name]) > 0 {
		edge.Spec = d.spec // pnpm records the override in place of the request.
	}
	_, inCatalog := c.catalogEntry(d.name, d.spec)
	// The lockfile may have the range of another section, which MinorGaps compare.
	unchanged := recorded == d.spec || slices.Contains(c.specsOf(m)[d.name], recorded)
	if (unchanged && !inCatalog) || !c.installs(d) {
		return
	}
	wanted, toProject := c.wanted(root, d.name, d.spec), c.Packages[edge.To].Source == Workspace
	switch {
	case c.answers(edge.To, d.name, wanted):
	case toProject || c.rewritesRequests:
		c.addMinorGap(c.lockedOtherwise(m, d, edge.To))
	default:
		c.addGap(c.lockedOtherwise(m, d, edge.To))
	}
	// What a new tag or path leads to cannot be told. One that was overridden is not in use.
	d.spec = c.throughCatalog(d.name, d.spec)
	inUse := wanted == d.spec && !toProject && !c.rewritesRequests
	if inUse && !isVersioned(d.spec) && !sameRequest(d.spec, c.lockedRequest(d.name, recorded)) {
		c.addMinorGap(c.staleGap(m.Path, d, "locks another request for it"))
	}
}

// isVersioned reports whether a request is a range, with or without an alias.
func isVersioned(request string) bool {
	if _, rest, isAlias := spec.Alias(request); isAlias {
		request = rest
	}
	return request == "" || spec.IsRange(request[strings.IndexByte(request, ':')+1:])
}

// sameRequest allows for the managers' ways of spelling a path.
func sameRequest(a, b string) bool {
	return a == b || (spec.IsLocal(a) && spec.IsLocal(b) && spec.LocalPath(a) == spec.LocalPath(b))
}

// lockedRequest returns what a request stood for when the lockfile was written.
func (c *comparison) lockedRequest(name, spec string) string {
	if entry, ok := c.lockedCatalogs.Find(name, spec); ok {
		return entry.Spec
	}
	return c.throughCatalog(name, spec)
}
