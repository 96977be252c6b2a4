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

// splitKey splits a package's key into its name and the reference that
// dependents give for it. Before version 9, only registry packages have a name there.
func (r *pnpmReader) splitKey(key string) descriptor {
	if r.major == "5" || r.major == "6" {
		var ok bool
		if key, ok = strings.CutPrefix(key, "/"); !ok {
			return descriptor{"", key}
		}
	}
	if r.major != "5" {
		name, reference := spec.SplitName(key)
		return descriptor{name, reference}
	}
	end := strings.IndexByte(key, '/')
	if strings.HasPrefix(key, "@") {
		end += 1 + strings.IndexByte(key[end+1:], '/')
	}
	return descriptor{key[:max(end, 0)], key[end+1:]}
}

// withoutSuffix drops the peers and patch hash that end a key or reference.
func (r *pnpmReader) withoutSuffix(reference string) string {
	if r.major == "5" && reference != "" && isDigit(reference[0]) {
		reference = before(reference, "_")
	}
	// A path may have parentheses of its own, so only balanced groups at the end go.
	end, depth := len(reference), 0
	for i := end - 1; i >= 0 && (depth > 0 || reference[i] == ')'); i-- {
		switch reference[i] {
		case ')':
			depth++
		case '(':
			if depth--; depth == 0 {
				end = i
			}
		}
	}
	return reference[:end]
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

// splitNamedRegistry reads "work:1.0.0", a version from the registry that the settings call "work".
func splitNamedRegistry(reference string) (registry, version string, ok bool) {
	registry, version, _ = strings.Cut(reference, ":")
	return registry, version, spec.LooksLikeVersion(version) && registry != "runtime" && sourceOf(reference) == Registry
}

// pnpmDownload reads an address, which may be a path in the configured registry.
func pnpmDownload(address string) Download {
	d := ParseDownload(address)
	if d.Host == "" && !strings.HasPrefix(address, "file:") {
		d.Name, d.Version = registryShape(before(before(address, "#"), "?"))
	}
	return d
}

// splitHostKey reads "host/name/1.0.0" and "host/name@1.0.0", which versions 5
// and 6 write for a package from a registry other than the configured one.
func (r *pnpmReader) splitHostKey(key string) (name, version string, ok bool) {
	host, rest, _ := strings.Cut(key, "/")
	if hasAnyPrefix(host, "file:", "link:", "@") {
		return "", "", false
	}
	for range 4 { // the registry's address may have a path
		d := r.splitKey("/" + rest)
		version = r.withoutSuffix(d.spec)
		if spec.LooksLikeVersion(version) && strings.Count(version, ".") >= 2 && strings.Count(d.name, "/") == strings.Count(d.name, "@") {
			return d.name, version, true
		}
		_, rest, _ = strings.Cut(rest, "/")
	}
	return "", "", false
}

func (r *pnpmReader) linkEntry(e pnpmEntry) {
	for section := range e.needs.All() {
		kind := Regular
		if section.Key() == "optionalDependencies" {
			kind = Optional
		} else if section.Key() != "dependencies" {
			continue
		}
		r.expect(e.index, section.Len())
		for need := range section.All() {
			d := declaration{name: need.Key(), kind: kind, line: need.Line()}
			if peer := e.peers.Get(d.name); peer.Exists() {
				d.kind, d.spec = Peer, bounded(peer)
			}
			r.linkReference(e.index, ".", d, need.Text())
		}
	}
}

// importerSections counts the tools that pnpm locks for itself as for development.
var importerSections = map[string]Kind{
	"dependencies": Regular, "optionalDependencies": Optional,
	"devDependencies": Development, "configDependencies": Development, "packageManagerDependencies": Development,
}

func (r *pnpmReader) linkImporter(root int, importer doctree.Node) error {
	if err := r.requireMaps(importer); err != nil {
		return err
	}
	// Version 5 lists the ranges apart from what they resolved to.
	specifiers := importer.Get("specifiers")
	ranges := map[string]string{}
	for specifier := range specifiers.All() {
		ranges[specifier.Key()] = specifier.Text()
	}
	for section := range importer.All() {
		kind, ok := importerSections[section.Key()]
		if !ok {
			continue
		}
		if err := r.requireMaps(section); err != nil {
			return err
		}
		for need := range section.All() {
			d, reference := declaration{name: need.Key(), spec: ranges[need.Key()], kind: kind, line: need.Line()}, need.Text()
			if need.Kind() == doctree.Map {
				d.spec, reference = need.Get("specifier").Text(), need.Get("version").Text()
			}
			r.linkReference(root, r.Packages[root].Dir, d, reference)
		}
	}
	// One range may go unresolved, if it is optional. All of them means a cut.
	if first := firstChild(specifiers); first.Exists() && len(r.Packages[root].Dependencies) == 0 {
		r.missing(root, first.Key(), first.Text(), first.Line())
	}
	return nil
}

func (r *pnpmReader) linkReference(from int, dir string, d declaration, reference string) {
	if to := r.resolve(from, dir, d, reference); to != none {
		r.Link(from, d.edge(to))
	}
}

// resolve returns the package for a reference, or reports it missing. A link is relative to dir.
func (r *pnpmReader) resolve(from int, dir string, d declaration, reference string) int {
	if target, ok := strings.CutPrefix(reference, "link:"); ok {
		return r.linkedFolder(r.linkTarget(dir, target), d)
	}
	for _, key := range []descriptor{{d.name, reference}, r.splitKey(reference)} {
		if to, ok := r.keys[key]; ok {
			return to
		}
	}
	r.missing(from, d.name, r.withoutSuffix(reference), d.line)
	return none
}

func (r *pnpmReader) linkTarget(dir, target string) string {
	if dir == "." && r.major != "13" {
		return r.rebase(target)
	}
	return path.Join(dir, target)
}

func (r *pnpmReader) linkedFolder(dir string, d declaration) int {
	if root, ok := r.roots[dir]; ok {
		return root
	}
	// A workspace with a publishConfig.directory is linked by that subfolder.
	const maxSteps = 4
	above := dir
	for range maxSteps {
		above = path.Dir(above)
		if root, ok := r.roots[above]; ok && above != "." && strings.HasPrefix(d.spec, "workspace:") {
			return root
		}
	}
	if _, ok := r.folders[dir]; !ok {
		r.folders[dir] = r.Add(Package{Name: d.name, Source: File, Line: d.line})
	}
	return r.folders[dir]
}
