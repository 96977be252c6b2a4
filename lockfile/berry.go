package lockfile

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

const berryMetadata = "__metadata"

type berryReader struct {
	*comparison
	index   *descriptorIndex
	project *project.Manifest
	// needs runs parallel to Packages.
	needs []doctree.Node
	// lastName is the name in the file's last key.
	lastName string
	cacheKey string
	// unapplied holds the lines of the resolutions that have been reported.
	unapplied map[int]bool
}

// unanswered is a request that is tied to an entry once all others are.
type unanswered struct {
	from int
	declaration
}

func readBerry(c *comparison, lock doctree.Node) error {
	if err := c.setVersion(lock.Get(berryMetadata).Get("version"), "1", "2", "3", "4", "5", "6", "7", "8", "9", "10"); err != nil {
		return err
	}
	size := lock.Len()
	c.Account.Seen = size - 1 // All but the metadata.
	c.Packages = make([]Package, 0, size)
	r := berryReader{comparison: c, index: newDescriptorIndex(size), needs: make([]doctree.Node, 1, size)}
	r.cacheKey = lock.Get(berryMetadata).Get("cacheKey").Text()
	c.AddRoot(".", "", "", 0)
	if err := r.readEntries(lock); err != nil {
		return err
	}
	if !r.needs[0].Exists() {
		c.damaged(1, "the project itself has no entry")
	}
	r.project = r.workspaceManifest(0)
	c.setOverrides(c.declaredOverrides())

	var open []unanswered
	for from, needs := range r.needs {
		dependencies := needs.Get("dependencies")
		list := make([]declaration, 0, dependencies.Len())
		for need := range dependencies.All() {
			list = append(list, declaration{name: need.Key(), spec: spec.TrimNPM(need.Text()), line: need.Line()})
		}
		// Yarn writes no such section, but would install it.
		for need := range needs.Get("optionalDependencies").All() {
			list = append(list, declaration{name: need.Key(), spec: spec.TrimNPM(need.Text()), kind: Optional, line: need.Line()})
		}
		c.expect(from, len(list))
		markOptional(list, needs.Get("dependenciesMeta"))
		if c.Packages[from].Source == Workspace {
			r.applyManifest(from, list)
		}
		for _, d := range list {
			if to := r.resolve(from, d); to != none {
				c.Link(from, d.edge(to))
			} else {
				open = append(open, unanswered{from, d})
			}
		}
	}
	for _, u := range open {
		r.guess(u)
	}
	r.linkExtensions()
	r.locateFolders()
	// Yarn's built-in packageExtensions also add dependencies that no file lists.
	c.DoubtUnreached(nil)
	return nil
}

// locateFolders sets the Dir of folder dependencies, whose paths are relative to
// the package that asks for them.
func (r *berryReader) locateFolders() {
	for queue := slices.Clone(r.Roots); len(queue) > 0; queue = queue[1:] {
		from := &r.Packages[queue[0]]
		for _, d := range from.Dependencies {
			if p := &r.Packages[d.To]; p.Source == File && p.Dir == "" && len(from.Dir) <= maxFieldSize {
				if p.Dir = spec.Folder(from.Dir, d.Spec); p.Dir != "" {
					queue = append(queue, d.To)
				}
			}
		}
	}
}

func (r *berryReader) readEntries(lock doctree.Node) error {
	var patches []doctree.Node
	var last doctree.Node
	for entry := range lock.All() {
		if entry.Key() == berryMetadata {
			continue
		}
		resolution := entry.Get("resolution").Text()
		if resolution == "" {
			return r.malformed(entry, "has no resolution")
		}
		last = entry
		name, reference := spec.SplitName(resolution)
		if hasAnyPrefix(reference, "patch:", "virtual:") {
			patches = append(patches, entry)
		} else if err := r.addKeys(entry, r.addEntry(entry, name, reference)); err != nil {
			return err
		}
	}
	// Yarn writes a linkType after every entry's dependencies.
	hasLinkType := func(entry doctree.Node) bool { return entry.Get("linkType").Exists() }
	if last.Exists() && !hasLinkType(last) && slices.ContainsFunc(r.needs, hasLinkType) {
		return r.malformed(last, "has no linkType")
	}
	r.lastName, _ = spec.SplitName(last.Key())
	return r.addPatches(patches)
}

// addPatches makes each patch stand for the package it patches, which normally
// has an entry of its own.
func (r *berryReader) addPatches(patches []doctree.Node) error {
	originals := map[descriptor]int{}
	for _, entry := range patches {
		name, reference := spec.Unpatch(spec.SplitName(entry.Get("resolution").Text()))
		originals[descriptor{name, reference}] = none
	}
	for i := 0; i < len(r.needs) && len(patches) > 0; i++ {
		name, reference := spec.SplitName(r.needs[i].Get("resolution").Text())
		if _, ok := originals[descriptor{name, reference}]; ok {
			originals[descriptor{name, reference}] = i
		}
	}
	for _, entry := range patches {
		name, reference := spec.Unpatch(spec.SplitName(entry.Get("resolution").Text()))
		to := originals[descriptor{name, reference}]
		if to == none {
			to = r.addEntry(entry, name, reference)
			r.Packages[to].Hashes = nil // The checksum is that of the patched content.
		} else {
			r.Account.LeaveOut(standIn)
		}
		if err := r.addKeys(entry, to); err != nil {
			return err
		}
	}
	return nil
}

func (r *berryReader) addEntry(entry doctree.Node, name, reference string) int {
	p := Package{Name: name, Version: entry.Get("version").Text(), Source: Registry, Line: entry.Line()}
	if version, ok := strings.CutPrefix(reference, "npm:"); ok {
		version, parameters, _ := strings.Cut(version, "::")
		// Yarn fetches what the resolution names, whatever the version field says.
		p.Version, p.Download = version, ParseDownload(archiveURL(parameters))
	} else if isVersion(reference) {
		p.Version = reference
	} else if p.Source = sourceOf(reference); p.Source == Registry {
		p.Source = File // a plugin's protocol
	}
	if p.Source == Git || p.Source == Tarball {
		p.Download = ParseDownload(before(reference, "::"))
	}
	p.Hashes = r.checksum(entry)
	for peer := range entry.Get("peerDependencies").All() {
		p.UnlinkedPeers = append(p.UnlinkedPeers, peer.Key())
	}
	if p.Version == "0.0.0-use.local" {
		p.Version = ""
	}
	if p.Source == Workspace {
		if p.Dir = path.Clean(strings.TrimPrefix(reference, "workspace:")); p.Dir == "." && !r.needs[0].Exists() {
			r.Packages[0], r.needs[0] = p, entry
			r.Account.LeaveOut(ownCode)
			return 0
		}
		r.Roots = append(r.Roots, len(r.Packages))
	}
	r.needs = append(r.needs, entry)
	return r.addChecked(p)
}

// archiveURL returns the address that a locator's parameters put in place of the usual one.
func archiveURL(parameters string) string {
	// Yarn takes a ";" as text, where net/url would drop the parameter.
	values, _ := url.ParseQuery(strings.ReplaceAll(parameters, ";", "%3B"))
	return values.Get("__archiveUrl")
}

// checksum reads "10c0/digest", or a digest under the file's own cacheKey.
func (r *berryReader) checksum(entry doctree.Node) []Hash {
	cacheKey, digest, hasKey := strings.Cut(entry.Get("checksum").Text(), "/")
	if !hasKey {
		cacheKey, digest = r.cacheKey, cacheKey
	}
	if digest == "" {
		return nil
	}
	return []Hash{{"yarn-" + cacheKey, digest}}
}

func (r *berryReader) addKeys(entry doctree.Node, to int) error {
	for key := range strings.SplitSeq(entry.Key(), ",") {
		name, request := spec.SplitName(strings.TrimSpace(key))
		if name == "" || request == "" {
			continue
		}
		if err := r.index.addKey(descriptor{name, spec.TrimNPM(request)}, to, entry.Line()); err != nil {
			return err
		}
		// A path is keyed with the package it is relative to, and asked for without.
		if unbound, _, bound := strings.Cut(request, "::"); bound {
			r.index.add(descriptor{name, spec.TrimNPM(unbound)}, to, entry.Line())
		}
	}
	return nil
}

func markOptional(list []declaration, meta doctree.Node) {
	if !meta.Exists() {
		return
	}
	optional := map[string]bool{}
	for node := range meta.All() {
		optional[node.Key()] = node.Get("optional").True()
	}
	for i := range list {
		if optional[list[i].name] {
			list[i].kind = Optional
		}
	}
}

// workspaceManifest reads a root's manifest, and drops the name that Yarn makes
// up for a workspace that has none.
func (r *berryReader) workspaceManifest(root int) *project.Manifest {
	m := r.manifestOf(root)
	if m != nil && m.Name == "" {
		r.Packages[root].Name = ""
	}
	return m
}

// applyManifest sets the kinds of a workspace's dependencies, which the lockfile
// lists all together.
func (r *berryReader) applyManifest(root int, list []declaration) {
	m := r.project
	if root > 0 {
		m = r.workspaceManifest(root)
	}
	locked := make(map[string]*declaration, len(list))
	for i := range list {
		list[i].kind = Undeclared
		locked[list[i].name] = &list[i]
	}
	for _, d := range r.requests(m) {
		entry := locked[d.name]
		switch {
		case d.kind == Peer:
		case entry == nil:
			r.notLocked(m, d)
			r.doubtNamesakes(r.index, d)
		default:
			entry.kind = d.kind
			r.compareRequest(m, d, entry.spec)
		}
	}
}

// compareRequest notes a declaration that differs from the one which the lockfile lists.
func (r *berryReader) compareRequest(m *project.Manifest, d declaration, listed string) {
	same := func(request string) bool { return sameRequest(spec.TrimNPM(request), listed) }
	if same(d.spec) || same(r.throughCatalog(d.name, d.spec)) || sourceOf(d.spec) == Workspace {
		return
	}
	gap := r.staleGap(m.Path, d, "locks another range of it")
	// A release raises a workspace together with the ranges that ask for it.
	if to := r.index.find(d.name, listed); to != none && r.Packages[to].Source == Workspace && spec.IsRange(d.spec) {
		gap.Answered = r.manifestOf(to) != nil && r.answers(to, d.name, d.spec)
	}
	if slices.ContainsFunc(r.specsOf(m)[d.name], same) {
		r.addMinorGap(gap)
	} else {
		r.addGap(gap)
	}
}

// resolve returns the entry that answers a request, or none. Entries are keyed
// by the range that is left after resolutions and catalogs.
func (r *berryReader) resolve(from int, d declaration) int {
	for _, rule := range r.overrides.ByName[d.name] {
		if !r.overrides.Applies(rule, from, d.spec) {
			continue
		}
		if to := r.find(0, d.name, spec.TrimNPM(rule.Spec)); to != none {
			return to
		}
		// Yarn rewrites a path, and neither that nor a workspace brings a download.
		if source := sourceOf(rule.Spec); !r.unapplied[rule.Line] && source != Workspace && !spec.IsLocal(rule.Spec) {
			remember(&r.unapplied, rule.Line, true)
			r.addGap(r.unappliedOverride(rule))
		}
	}
	return r.find(from, d.name, d.spec)
}

func (r *berryReader) find(from int, name, request string) int {
	if strings.IndexByte(request, ':') < 0 {
		return r.index.find(name, request)
	}
	// Without the catalog's file, guess finds the entries by name.
	if listed, ok := r.catalogEntry(name, request); ok {
		request, from = spec.TrimNPM(listed.Spec), 0
	}
	to := r.index.find(name, request)
	if to != none && r.Packages[to].Source != Registry && spec.IsLocal(request) {
		locator := strings.ReplaceAll(url.QueryEscape(r.needs[from].Get("resolution").Text()), "+", "%20")
		if bound := r.index.find(name, request+"::locator="+locator); bound != none {
			return bound
		}
	}
	if to == none && strings.HasPrefix(request, "patch:") {
		name, request = spec.Unpatch(name, request)
		return r.index.find(name, spec.TrimNPM(request))
	}
	return to
}

// guess ties a request with no entry to those of its name, since a resolution
// or plugin that the files at hand do not show may have changed its range.
func (r *berryReader) guess(u unanswered) {
	entries, unused := r.index.namesakes(u.name)
	listed, inCatalog := r.catalogEntry(u.name, u.spec)
	rewritten := !spec.IsRange(u.spec) || len(r.overrides.ByName[u.name]) > 0
	// With no manifest a resolution cannot be ruled out, unless the file ends at this name.
	nothingExplains := !rewritten && !unused && (r.project != nil || u.name == r.lastName)
	switch {
	case len(entries) == 0, nothingExplains:
		r.missing(u.from, u.name, u.spec, u.line)
		return
	case !rewritten && r.project != nil:
		r.addGap(r.entryGap(u.name, u.spec, u.line, "is locked under another range, as by a resolution that package.json no longer has"))
	case inCatalog:
		r.addGap(r.staleGap(r.beside(listed.File), declaration{name: u.name, spec: listed.Spec, line: listed.Line}, "locks another range of it"))
	case sourceOf(u.spec) != Workspace && !spec.IsLocal(u.spec):
		r.addMinorGap(r.entryGap(u.name, u.spec, u.line, "is locked under another range"))
	}
	if len(entries) == 1 {
		r.Link(u.from, u.edge(entries[0]))
		return
	}
	if u.kind != Development {
		u.kind = Undeclared
	}
	for _, to := range entries {
		r.Link(u.from, u.edge(to))
	}
}
