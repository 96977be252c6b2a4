package lockfile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/installtree"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// npmEntry is what a package's entry says beyond its Package.
type npmEntry struct {
	node doctree.Node
	// folder is the install path; parent and alias are its two parts.
	folder, parent, alias string
	resolved              string
	dev, extraneous       bool
	// partial is set where npm is known to leave the entry's dependencies out.
	partial bool
}

type npmReader struct {
	*comparison
	tree *installtree.Tree
	// entries runs parallel to Packages.
	entries []npmEntry
	project *project.Manifest
	// recovered holds the registry packages that have an address in place of their version.
	recovered map[int]bool
}

func readNPM(c *comparison, lock doctree.Node) error {
	c.Version = "1"
	if version := lock.Get("lockfileVersion"); version.Exists() {
		if err := c.setVersion(version, "1", "2", "3", "4"); err != nil {
			return err
		}
	}
	packages, legacy := lock.Get("packages"), lock.Get("dependencies")
	if err := c.requireMaps(packages, legacy); err != nil {
		return err
	}
	c.countEntries(lock)
	c.Account.Seen += countLegacyEntries(legacy)
	size := max(packages.Len(), legacy.Len()) + 1
	c.Packages = make([]Package, 0, size)
	r := npmReader{comparison: c, tree: installtree.New(size), entries: make([]npmEntry, 1, size)}
	own := packages.Get("")
	c.AddRoot(".", own.Get("name").Text(), own.Get("version").Text(), own.Line())
	c.Packages[0].License = project.LicenseIn(own.Get("license"))
	r.entries[0].node = own
	r.project = c.manifestOf(0)
	c.setOverrides(c.declaredOverrides())
	c.installsPeers = c.npmrc("legacy-peer-deps") != "true"
	if c.Packages[0].Name == "" {
		c.Packages[0].Name = lock.Get("name").Text()
	}

	var err error
	switch {
	case packages.Len() > 1, packages.Exists() && legacy.Len() == 0:
		err = cmp.Or(r.readPackages(packages), r.readLegacyCopy(legacy))
	case legacy.Exists(), before(c.Version, ".") == "1":
		err = r.readLegacy(legacy)
		if own.Exists() {
			c.Account.LeaveOut(ownCode)
		}
		if packages.Exists() && legacy.Len() > 0 {
			c.addMinorGap(c.entryGap(`"packages"`, "", packages.Line(), `is empty, and npm 7 and later then pass over "dependencies"`))
		}
	default:
		err = c.errorAt(1, `the lockfile has no "packages" section, so it is damaged; %s`, c.restore())
	}
	if err != nil {
		return err
	}
	r.linkBundled()
	if !own.Exists() {
		r.linkProjectFromManifest()
	}
	r.recoverVersions()
	r.classifyByRequest()
	r.classifyByAddress()
	r.compareWithManifests()
	c.DoubtUnreached(func(i int) bool { return r.entries[i].dev || r.entries[i].extraneous })
	return nil
}

// readPackages reads the flat section of version 2 and later.
func (r *npmReader) readPackages(packages doctree.Node) error {
	r.RecordsInstallScripts = true
	var links []npmEntry
	projectBundles := r.entries[0].node.Get("bundleDependencies").Exists()
	for node := range packages.All() {
		if node.Kind() != doctree.Map {
			return r.malformed(node, "is not an entry")
		}
		if err := r.checkInstallPath(node); err != nil {
			return err
		}
		if node.Key() == "" {
			r.Account.LeaveOut(ownCode)
			continue
		}
		e := npmEntry{node: node, folder: node.Key()}
		e.parent, e.alias = installtree.SplitPath(e.folder)
		p, isLink := readNPMFields(&e)
		if isLink {
			links = append(links, e)
			r.Account.LeaveOut(standIn)
			continue
		}
		// What the project itself bundles is installed, and updated, like anything else.
		p.Bundled = p.Bundled && (!projectBundles || e.resolved == "")
		if e.alias == "" {
			p.Source, e.partial = File, true
			// npm installs nothing for a folder outside the project.
			if !e.extraneous && !strings.HasPrefix(e.folder, "../") {
				p.Dir = e.folder
			}
		}
		r.addEntry(p, e)
		r.Account.Checked++
	}
	r.placeLinks(links)
	r.linkPackages()
	if r.isStrict() {
		r.checkMarks()
	}
	for i, e := range r.entries[1:] {
		if p := &r.Packages[i+1]; p.Name == "" {
			p.Name = path.Base(e.folder)
		}
	}
	return nil
}

func (r *npmReader) linkPackages() {
	for i := range r.entries {
		e := &r.entries[i]
		r.tree.Enter(e.folder)
		list := declarations(e.node)
		r.expect(i, len(list))
		var bundles func(string) bool
		for _, d := range list {
			if d.kind == Development && e.alias != "" {
				continue
			}
			if to := r.tree.Find(d.name); to != none {
				r.Link(i, d.edge(to))
				if d.optionalPeer && r.isStrict() {
					remember(&r.prediction.optionalPeers, edgeKey{i, d.name}, true)
				}
				continue
			}
			if bundles == nil {
				bundles = bundledNames(e.node)
			}
			switch p := &r.Packages[i]; {
			case p.Source != Workspace && bundles(d.name):
				r.doubtBundled(i, d.name, d.line)
			case d.required() && !e.partial:
				r.missing(i, d.name, d.spec, d.line)
			case r.installs(d) && !p.Bundled && !e.extraneous && !strings.HasPrefix(e.folder, "../"):
				r.unlockedNeed(i, d)
			}
		}
	}
}

func (r *npmReader) compareWithManifests() {
	roots := slices.DeleteFunc(slices.Clone(r.Roots), func(root int) bool { return !r.entries[root].node.Exists() })
	r.compareRoots(roots, listedIn(func(root int) doctree.Node { return r.entries[root].node }), func(root int, name string) int {
		r.tree.Enter(r.entries[root].folder)
		return r.tree.Find(name)
	})
}

// listedIn excuses the names that a root's entry lists and no package answers:
// those are reported as damage, or as minor gaps.
func listedIn(entryOf func(root int) doctree.Node) func(int, declaration) bool {
	listed := map[int]map[string]declaration{}
	return func(root int, d declaration) bool {
		if listed[root] == nil {
			listed[root] = map[string]declaration{}
			for _, own := range declarations(entryOf(root)) {
				listed[root][own.name] = own
			}
		}
		own, ok := listed[root][d.name]
		// A peer that is listed as optional was not looked for.
		listedAlike := own.spec == d.spec && own.kind == d.kind && !own.optionalPeer
		return ok && (own.required() || listedAlike)
	}
}

func readNPMFields(e *npmEntry) (p Package, isLink bool) {
	p = Package{Name: e.alias, Source: Registry, Line: e.node.Line()}
	for field := range e.node.All() {
		switch field.Key() {
		case "name":
			if field.Text() != "" {
				p.Name = field.Text()
			}
		case "version":
			p.Version = field.Text()
		case "integrity":
			p.setIntegrity(field.Text())
		case "license", "licenses":
			p.License = cmp.Or(p.License, project.LicenseIn(field))
		case "hasInstallScript":
			p.InstallScript = field.True()
		case "resolved":
			e.resolved = cmp.Or(field.Text(), e.resolved)
		case "_resolved":
			// npm falls back on this field of an installed package's manifest.
			e.resolved = cmp.Or(e.resolved, field.Text())
		case "link":
			isLink = field.True()
		case "dev":
			e.dev = field.True()
		case "extraneous":
			e.extraneous = field.True()
		case "inBundle", "bundled":
			p.Bundled = field.True()
		case "optional", "devOptional", "hasShrinkwrap":
			e.partial = e.partial || field.True()
		}
	}
	e.partial = e.partial || e.extraneous || p.Bundled
	p.Bundled = p.Bundled && e.parent != ""
	if !spec.LooksLikeVersion(p.Version) {
		readLegacyVersion(&p, e)
	}
	p.Download = npmDownload(p.Name, e.resolved)
	return p, isLink
}

// npmDownload reads "resolved", where npm also takes a request such as "npm:other@1.0.0".
func npmDownload(name, resolved string) Download {
	if resolved == "false" {
		return Download{} // npm 5 and 6 wrote this for "not known".
	}
	d := ParseDownload(resolved)
	if d.Address != "" && d.Host == "" && sourceOf(resolved) == Registry {
		d.Name, d.Version = name, d.Address
		if target, version, isAlias := spec.Alias(d.Address); isAlias {
			d.Name, d.Version = target, version
		}
	}
	return d
}

func (r *npmReader) addEntry(p Package, e npmEntry) int {
	index := r.Add(p)
	r.entries = append(r.entries, e)
	if e.alias != "" {
		r.tree.Place(e.parent, e.alias, index)
	}
	return index
}

// placeLinks makes each link stand for its target, and finds the workspaces.
func (r *npmReader) placeLinks(links []npmEntry) {
	if len(links) == 0 {
		return
	}
	folders := make(map[string]int, len(r.entries))
	for i, e := range r.entries {
		folders[e.folder] = i
	}
	own := r.entries[0].node
	globs := r.workspaceGlobs(r.Path, own.Get("workspaces"))
	if !own.Exists() {
		globs = r.workspacesIn(r.project, "workspaces")
	}
	isWorkspace, declared := globs.Matcher(), map[string]bool{}
	for _, d := range declarations(own) {
		declared[d.name] = true
	}
	for _, link := range links {
		target, ok := folders[link.resolved]
		if !ok {
			target = r.addEntry(Package{Source: File, Line: link.node.Line()}, npmEntry{folder: link.resolved, dev: link.dev})
		}
		r.tree.Place(link.parent, link.alias, target)
		p, e := &r.Packages[target], &r.entries[target]
		if p.Name == "" && target > 0 {
			p.Name = link.alias
		}
		// Nothing but being a workspace puts an undeclared link at the top; that
		// covers glob syntax which only npm knows.
		undeclared := link.parent == "" && !declared[link.alias] && !e.dev && r.extendedGlobs
		isOwnFolder := ok && p.Source == File && e.alias == "" && !e.extraneous
		if isOwnFolder && (isWorkspace(e.folder) || undeclared) {
			p.Source, p.Dir = Workspace, e.folder
			e.partial = strings.HasPrefix(e.folder, "../")
			r.Roots = append(r.Roots, target)
		}
	}
}

// bundledNames tells which of an entry's dependencies come inside its archive.
func bundledNames(entry doctree.Node) func(name string) bool {
	list := entry.Get("bundleDependencies")
	if !list.Exists() {
		list = entry.Get("bundledDependencies")
	}
	names := map[string]bool{}
	for item := range list.All() {
		names[item.Text()] = true
	}
	return func(name string) bool { return list.True() || names[name] }
}

// linkBundled ties a bundled copy that nothing asks for to the package that ships it.
func (r *npmReader) linkBundled() {
	var asked []bool
	for i, e := range r.entries {
		if !r.Packages[i].Bundled || e.extraneous {
			continue
		}
		if asked == nil {
			asked = r.needed()
		}
		if grandparent, name := installtree.SplitPath(e.parent); !asked[i] && name != "" {
			r.tree.Enter(grandparent)
			if holder := r.tree.Find(name); holder != none {
				r.Link(holder, Dependency{Name: e.alias, To: i})
			}
		}
	}
}

// classifyByRequest finds the entries that did not come from a registry. The address
// alone cannot tell a tarball from a private registry; the request can.
func (r *npmReader) classifyByRequest() {
	for i := range r.Packages {
		for _, d := range r.Packages[i].Dependencies {
			p, e := &r.Packages[d.To], &r.entries[d.To]
			// Some versions of npm leave the real name out of an alias's entry.
			name, _, isAlias := spec.Alias(d.Spec)
			if isAlias && p.Name == e.alias && spec.Downloads(e.resolved, name) && !spec.Downloads(e.resolved, p.Name) {
				p.Name = name
			}
			source := sourceOf(d.Spec)
			asksByAddress := source != Registry && source != Workspace && !r.recovered[d.To]
			if !asksByAddress || p.Source != Registry || e.resolved == "" {
				continue
			}
			// An override may have put a registry version in place of what was asked for.
			if before(d.Spec, "#") == before(e.resolved, "#") || p.Download.versionOf(p.Name) == "" {
				p.Source = source
			}
		}
	}
}

// classifyByAddress finds the entries whose address cannot be a registry's, or is an override's.
func (r *npmReader) classifyByAddress() {
	overrides := map[string]bool{}
	for _, rule := range r.declaredOverrides() {
		if sourceOf(rule.Spec) != Registry {
			overrides[addressKey(rule.Spec)] = true
		}
	}
	for i, e := range r.entries {
		p := &r.Packages[i]
		if p.Source != Registry || e.resolved == "" || (len(overrides) == 0 && strings.HasSuffix(e.resolved, ".tgz")) {
			continue
		}
		source := sourceOf(e.resolved)
		isRepository := source == Git && strings.Contains(e.resolved, ":")
		isFolder := source == File && strings.HasPrefix(e.resolved, "file:")
		if isRepository || isFolder || overrides[addressKey(e.resolved)] {
			p.Source = source
		}
	}
	// With install-links, a folder is copied in like an archive.
	for i, e := range r.entries {
		if p := &r.Packages[i]; p.Source == File && e.alias != "" {
			p.Dir = spec.Folder(".", e.resolved)
		}
	}
}

// addressKey makes the spellings of one local path equal.
func addressKey(address string) string {
	if strings.HasPrefix(address, "http") {
		return address
	}
	return path.Base(strings.TrimPrefix(address, "file:"))
}
