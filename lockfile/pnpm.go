package lockfile

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Each snapshot repeats what its package's entry says, so that has to be bounded.
const (
	// maxPeerSearch is the longest list of peers that is searched for an edge's range.
	maxPeerSearch = 128
	// maxFieldSize is the longest name, version, hash or range that is kept.
	maxFieldSize = 1024
)

func truncated(text string) string { return text[:min(len(text), maxFieldSize)] }

func bounded(node doctree.Node) string { return truncated(node.Text()) }

type pnpmReader struct {
	*comparison
	rush rushLayout
	// roots and folders hold the workspaces and other linked folders by path.
	roots, folders  map[string]int
	lockedOverrides []project.Override
	// ignored holds the optional dependencies that the project's settings drop.
	ignored map[string]bool
	bundles []pnpmBundle
	// flaggedDev holds the entries that versions 5 and 6 mark as for development.
	flaggedDev map[int]bool

	// The rest belongs to the document being read.
	major   string
	keys    map[descriptor]int
	entries []pnpmEntry
}

// pnpmBundle is the list of what the packages from first up to end have inside their archive.
type pnpmBundle struct {
	first, end int
	list       doctree.Node
}

// pnpmEntry is a package whose edges are yet to be read.
type pnpmEntry struct {
	index        int
	needs, peers doctree.Node
}

func readPNPM(c *comparison, documents []doctree.Node) error {
	r := pnpmReader{
		comparison: c, roots: map[string]int{}, folders: map[string]int{}, ignored: map[string]bool{}, flaggedDev: map[int]bool{},
	}
	r.rush, r.Rush = c.findRush()
	size := 100 // for linked folders and bundled packages, which have no entry
	for _, lock := range documents {
		size += max(lock.Get("packages").Len(), lock.Get("snapshots").Len()) + lock.Get("importers").Len()
	}
	c.Packages = make([]Package, 0, size)
	r.roots["."] = c.AddRoot(".", "", "", 0)
	// The project is in the last document; one before it locks pnpm's own tools.
	last := documents[len(documents)-1]
	project := c.manifestOf(0)
	r.readSettings(last)
	for _, lock := range slices.Backward(documents) {
		if err := r.readDocument(lock); err != nil {
			return err
		}
	}
	if isTooling(last) && (project == nil || project.HasDependencies()) {
		c.damaged(last.Line(), "the document that locks pnpm itself is not followed by the project's")
	}
	r.compareWithProject(last)
	r.addBundled()
	c.DoubtUnreached(func(i int) bool { return r.flaggedDev[i] })
	return nil
}

func (r *pnpmReader) compareWithProject(lock doctree.Node) {
	byName := sync.OnceValue(func() map[string]int {
		indexes := make(map[string]int, len(r.Packages))
		for i, p := range r.Packages {
			indexes[p.Name] = i
		}
		return indexes
	})
	find := func(_ int, name string) int {
		if index, ok := byName()[name]; ok {
			return index
		}
		return none
	}
	excused := func(root int, d declaration) bool {
		wanted := r.wanted(root, d.name, d.spec)
		return wanted == dropped || hasAnyPrefix(wanted, "link:", "workspace:") || (d.kind == Optional && r.ignored[d.name])
	}
	r.compareRoots(r.Roots, excused, find)
	if r.Rush {
		return // Rush writes pnpm's settings from files of its own.
	}
	r.compareOverrides(r.lockedOverrides)
	if r.isStrict() {
		r.checkExtensions()
		r.checkRecordedSettings(lock)
	}
}

// noteBundled remembers what an entry bundles, for its packages from first up to end.
func (r *pnpmReader) noteBundled(first, end int, entry doctree.Node) {
	if list := entry.Get("bundledDependencies"); list.True() || list.Kind() == doctree.List {
		r.bundles = append(r.bundles, pnpmBundle{first, end, list})
	}
}

// addBundled lists what packages ship inside their archives. pnpm locks no versions
// for those, nor names where a package bundles everything, so they cannot be checked.
func (r *pnpmReader) addBundled() {
	for _, bundle := range r.bundles {
		var names []string
		if bundle.list.True() {
			names = append(names, r.Packages[bundle.first].Name+"/node_modules/*")
		}
		for item := range bundle.list.All() {
			names = append(names, bounded(item))
		}
		for _, name := range names {
			r.doubtBundled(bundle.first, name, bundle.list.Line())
			to := r.Add(Package{Name: name, Source: Bundle, Bundled: true, Line: bundle.list.Line()})
			for from := bundle.first; from < min(bundle.end, bundle.first+maxGuesses); from++ {
				r.Link(from, Dependency{Name: name, To: to})
			}
		}
	}
}

func isTooling(lock doctree.Node) bool {
	own := lock.Get("importers").Get(".")
	return (own.Get("packageManagerDependencies").Exists() || own.Get("configDependencies").Exists()) &&
		!lock.Get("settings").Exists() && len(declarations(own)) == 0
}

func (r *pnpmReader) readDocument(lock doctree.Node) error {
	version := r.Version
	if err := r.setVersion(lock.Get("lockfileVersion"), "5", "6", "9", "13"); err != nil {
		return err
	}
	if r.major = before(r.Version, "."); version != "" {
		r.Version = version
	}
	r.RecordsInstallScripts = hasAnyPrefix(r.Version, "5", "6")
	projectsKey := "importers"
	if r.major == "13" {
		projectsKey = "projects"
	}
	importers, packages, snapshots := lock.Get(projectsKey), lock.Get("packages"), lock.Get("snapshots")
	for _, section := range []*doctree.Node{&packages, &snapshots} {
		if section.Kind() == doctree.Scalar && section.Text() == "" {
			*section = doctree.Node{} // a heading with nothing under it
		}
	}
	if err := r.requireMaps(importers, packages, snapshots); err != nil {
		return err
	}
	if !importers.Exists() && (r.major == "13" || (r.major == "9" && !packages.Exists())) {
		return r.errorAt(lock.Line(), "the lockfile has no %q section, so it is truncated or damaged; %s", projectsKey, r.restore())
	}
	r.countEntries(lock)
	for importer := range importers.All() {
		dir := r.rebase(importer.Key())
		if _, ok := r.roots[dir]; !ok {
			r.roots[dir] = r.AddRoot(dir, "", "", 0)
		}
		if p := &r.Packages[r.roots[dir]]; p.Line == 0 {
			p.Line = importer.Line()
		}
	}
	if r.major == "13" {
		return r.readDocument13(importers, packages)
	}
	if err := r.readPackages(packages, snapshots); err != nil {
		return err
	}
	for _, e := range r.entries {
		r.linkEntry(e)
	}
	for importer := range importers.All() {
		if err := r.linkImporter(r.roots[r.rebase(importer.Key())], importer); err != nil {
			return err
		}
	}
	if importers.Exists() {
		return nil
	}
	return r.linkImporter(0, lock)
}

// readPackages adds a package for each set of peers that one is installed with.
// Version 9 describes a package once, and lists those sets under "snapshots".
func (r *pnpmReader) readPackages(packages, snapshots doctree.Node) error {
	size := max(packages.Len(), snapshots.Len())
	r.keys, r.entries = make(map[descriptor]int, size), make([]pnpmEntry, 0, size)
	type description struct {
		entry pnpmEntry
		used  bool
	}
	descriptions := make([]description, 0, size)
	positions := make(map[string]int, snapshots.Len())
	for node := range packages.All() {
		if node.Kind() != doctree.Map {
			return r.malformed(node, "is not an entry")
		}
		key := r.splitKey(node.Key())
		p, peers := r.describe(key, node)
		e := pnpmEntry{r.addChecked(p), node, peers}
		r.noteBundled(e.index, e.index+1, node)
		if r.major == "9" {
			positions[node.Key()] = len(descriptions)
			descriptions = append(descriptions, description{entry: e})
			continue
		}
		r.keys[key], r.entries = e.index, append(r.entries, e)
		if node.Get("dev").True() {
			r.flaggedDev[e.index] = true
		}
	}
	for node := range snapshots.All() {
		if node.Kind() != doctree.Map {
			return r.malformed(node, "is not an entry")
		}
		key, e := r.splitKey(node.Key()), pnpmEntry{needs: node}
		if i, ok := positions[r.withoutSuffix(node.Key())]; ok {
			d := &descriptions[i]
			e.index, e.peers = d.entry.index, d.entry.peers
			if d.used {
				e.index = r.Add(r.Packages[e.index])
			}
			d.used = true
			r.Account.LeaveOut(standIn)
			r.checkSnapshotFields(node)
		} else {
			p, _ := r.describe(key, node)
			e.index = r.addChecked(p)
			r.damaged(node.Line(), fmt.Sprintf(`%.200s has no entry under "packages"`, plaintext.WithoutSecrets(node.Key())))
		}
		r.keys[key], r.entries = e.index, append(r.entries, e)
	}
	for _, d := range descriptions {
		if node := d.entry.needs; !d.used {
			r.keys[r.splitKey(node.Key())] = d.entry.index
			r.damaged(node.Line(), fmt.Sprintf(`%.200s has no entry under "snapshots"`, plaintext.WithoutSecrets(node.Key())))
		}
	}
	return nil
}

// checkSnapshotFields refuses a snapshot that says what to download. pnpm writes
// that only under "packages", but would obey it here too.
func (r *pnpmReader) checkSnapshotFields(snapshot doctree.Node) {
	for field := range snapshot.All() {
		if key := field.Key(); key == "name" || key == "version" || key == "resolution" {
			r.damaged(field.Line(), fmt.Sprintf(`the snapshot of %.200s has a %s of its own`, plaintext.WithoutSecrets(snapshot.Key()), key))
		}
	}
}

func (r *pnpmReader) describe(key descriptor, node doctree.Node) (p Package, peers doctree.Node) {
	p = Package{Name: key.name, Line: node.Line()}
	var resolution doctree.Node
	for field := range node.All() {
		switch field.Key() {
		case "resolution":
			resolution = field
		case "name":
			p.Name = bounded(field)
		case "version":
			p.Version = bounded(field)
		case "requiresBuild":
			// pnpm sets it on every optional package, so there it says nothing.
			p.InstallScript = field.True() && !node.Get("optional").True()
		case "peerDependencies":
			if field.Len() <= maxPeerSearch {
				peers = field
			}
		}
	}
	p.setIntegrity(cmp.Or(bounded(resolution.Get("integrity")), bounded(node.Get("integrity"))))
	reference, kind, address := r.withoutSuffix(key.spec), resolution.Get("type").Text(), resolution.Get("tarball").Text()
	if !resolution.Exists() && sourceOf(reference) != Registry {
		address = reference // Format 13 leaves out what the key says.
	}
	p.Download = pnpmDownload(cmp.Or(address, resolution.Get("repo").Text(), resolution.Get("url").Text()))
	if key.name == "" {
		if name, version, ok := r.splitHostKey(reference); ok && kind == "" && (p.Name == "" || p.Name == name) {
			p.Name, key.name, reference = name, name, version
		}
	} else if registry, version, ok := splitNamedRegistry(reference); ok && kind == "" {
		p.NamedRegistry, reference = registry, version
	}
	switch {
	case kind == "git":
		p.Source = Git
	case kind == "directory":
		p.Source, p.Dir = File, r.rebase(bounded(resolution.Get("directory")))
	case !resolution.Exists() && spec.Folder(".", reference) != "":
		p.Source, p.Dir = File, r.rebase(spec.Folder(".", reference))
	case key.name != "" && spec.LooksLikeVersion(reference):
		// With no address, pnpm makes one from the entry's own fields, which win over its key.
		p.Source = Registry
		if relabelled := p.Name != key.name || (p.Version != "" && p.Version != reference); relabelled && address == "" {
			p.Download = pnpmDownload(p.Name + "/-/" + path.Base(p.Name) + "-" + cmp.Or(p.Version, reference) + ".tgz")
		}
		p.Name, p.Version = key.name, reference
	case sourceOf(address) == Git:
		p.Source = Git
	case key.name != "" && kind == "" && address == "" && p.Version != "" && sourceOf(reference) == Registry:
		p.Source, p.Name = Registry, key.name // Whatever the key ends in, pnpm asks the registry for this version.
	default:
		p.Source = Tarball
	}
	if p.Name == "" {
		p.Name = path.Base(before(reference, "?"))
	}
	return p, peers
}

// pnpmDownload reads an address, which may be a path in the configured registry.
func pnpmDownload(address string) Download {
	d := ParseDownload(address)
	if d.Host == "" && !strings.HasPrefix(address, "file:") {
		d.Name, d.Version = registryShape(before(before(address, "#"), "?"))
	}
	return d
}
