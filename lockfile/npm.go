package lockfile

import (
	"path"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/manifest"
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
	*builder
	tree *installTree
	// entries runs parallel to Packages.
	entries []npmEntry
	project *manifest.Manifest
}

func (b *builder) readNPM(lock doctree.Node) error {
	b.Version = "1"
	if version := lock.Get("lockfileVersion"); version.Exists() {
		if err := b.setVersion(version, "1", "2", "3", "4"); err != nil {
			return err
		}
	}
	packages, legacy := lock.Get("packages"), lock.Get("dependencies")
	if err := b.requireMaps(packages, legacy); err != nil {
		return err
	}
	size := max(packages.Len(), legacy.Len()) + 1
	b.Packages = make([]Package, 0, size)
	r := npmReader{builder: b, tree: newInstallTree(size), entries: make([]npmEntry, 1, size)}
	own := packages.Get("")
	b.addRoot(".", own.Get("name").Text(), own.Get("version").Text(), own.Line())
	r.entries[0].node = own
	r.project = b.manifestOf(0)
	if b.Packages[0].Name == "" {
		b.Packages[0].Name = lock.Get("name").Text()
	}

	var err error
	switch {
	case packages.Len() > 1, packages.Exists() && legacy.Len() == 0:
		err = r.readPackages(packages)
	case legacy.Exists(), before(b.Version, ".") == "1":
		err = r.readLegacy(legacy)
	default:
		err = b.errorAt(1, `the lockfile has no "packages" section, so it is damaged; %s`, b.restore())
	}
	if err != nil {
		return err
	}
	r.linkBundled()
	if !own.Exists() {
		r.linkProjectFromManifest()
	}
	r.classify()
	b.doubtUnreached(func(i int) bool { return r.entries[i].dev || r.entries[i].extraneous })
	return nil
}

// splitInstallPath splits "a/node_modules/b" into the folder a and the name b.
// The name is empty for a folder of the project's own.
func splitInstallPath(key string) (parent, name string) {
	const modules = "node_modules/"
	i := strings.LastIndex(key, modules)
	if i < 0 || i > 0 && key[i-1] != '/' {
		return "", ""
	}
	return key[:max(i-1, 0)], key[i+len(modules):]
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
			continue
		}
		e := npmEntry{node: node, folder: node.Key()}
		e.parent, e.alias = splitInstallPath(e.folder)
		p, isLink := readNPMFields(&e)
		if isLink {
			links = append(links, e)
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
	}
	r.placeLinks(links)
	r.linkPackages()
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
		r.tree.enter(e.folder)
		list := declarations(e.node)
		r.expect(i, len(list))
		isRoot := r.Packages[i].Source == Workspace
		var bundles func(string) bool
		for _, d := range list {
			if d.kind == Development && e.alias != "" {
				continue
			}
			if to := r.tree.find(d.name); to != none {
				r.link(i, d.edge(to))
			} else if d.required() && !e.partial {
				if bundles == nil {
					bundles = bundledNames(e.node)
				}
				if isRoot || !bundles(d.name) {
					r.missing(i, d.name, d.spec, d.line)
				}
			}
		}
		if isRoot && e.node.Exists() {
			m := r.project
			if i > 0 {
				m = r.manifestOf(i)
			}
			r.compare(i, m, unlinked(r.Packages[i].Dependencies, list), r.tree.find)
		}
	}
}

// unlinked excuses the names that a root's entry lists and no package answers:
// those are reported as damage, or are optional.
func unlinked(edges []Dependency, listed []declaration) func(declaration) bool {
	names := map[string]bool{}
	if len(edges) != len(listed) {
		for _, d := range listed {
			names[d.name] = true
		}
		for _, d := range edges {
			delete(names, d.Name)
		}
	}
	return func(d declaration) bool { return names[d.name] }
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
		case "hasInstallScript":
			p.InstallScript = field.True()
		case "resolved":
			e.resolved = field.Text()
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
	if !looksLikeVersion(p.Version) {
		readLegacyVersion(&p, e)
	}
	p.Download = ParseDownload(e.resolved)
	return p, isLink
}

func (r *npmReader) addEntry(p Package, e npmEntry) int {
	index := r.add(p)
	r.entries = append(r.entries, e)
	if e.alias != "" {
		r.tree.place(e.parent, e.alias, index)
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
	declared := map[string]bool{}
	for _, d := range declarations(own) {
		declared[d.name] = true
	}
	for _, link := range links {
		target, ok := folders[link.resolved]
		if !ok {
			target = r.addEntry(Package{Source: File, Line: link.node.Line()}, npmEntry{folder: link.resolved, dev: link.dev})
		}
		r.tree.place(link.parent, link.alias, target)
		p, e := &r.Packages[target], &r.entries[target]
		if p.Name == "" && target > 0 {
			p.Name = link.alias
		}
		// Nothing but being a workspace puts an undeclared link at the top; that
		// covers glob syntax which only npm knows.
		undeclared := link.parent == "" && !declared[link.alias] && !e.dev && usesExtendedGlobs(globs)
		if ok && p.Source == File && e.alias == "" && !e.extraneous && (globs.Include(e.folder) || undeclared) {
			p.Source, p.Dir = Workspace, e.folder
			e.partial = strings.HasPrefix(e.folder, "../")
			r.Roots = append(r.Roots, target)
		}
	}
}

func usesExtendedGlobs(globs manifest.Workspaces) bool {
	return strings.Contains(strings.Join(globs, ""), "(")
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
		if grandparent, name := splitInstallPath(e.parent); !asked[i] && name != "" {
			r.tree.enter(grandparent)
			if holder := r.tree.find(name); holder != none {
				r.link(holder, Dependency{Name: e.alias, To: i})
			}
		}
	}
}

// classify finds the entries that did not come from a registry. The address
// alone cannot tell a tarball from a private registry; the request can.
func (r *npmReader) classify() {
	for i := range r.Packages {
		for _, d := range r.Packages[i].Dependencies {
			p, e := &r.Packages[d.To], &r.entries[d.To]
			if name, _, ok := aliasTarget(d.Spec); ok && p.Name == e.alias && downloads(e.resolved, name) && !downloads(e.resolved, p.Name) {
				p.Name = name
			}
			// An override may have put a registry version in place of what was asked for.
			if source := sourceOf(d.Spec); p.Source == Registry && source != Registry && source != Workspace && e.resolved != "" &&
				(before(d.Spec, "#") == before(e.resolved, "#") || p.Download.versionOf(p.Name) == "") {
				p.Source = source
			}
		}
	}
	overrides := map[string]bool{}
	collectOverrides(document(r.project).Get("overrides"), overrides)
	for i, e := range r.entries {
		p := &r.Packages[i]
		if p.Source != Registry || e.resolved == "" || len(overrides) == 0 && strings.HasSuffix(e.resolved, ".tgz") {
			continue
		}
		source := sourceOf(e.resolved)
		if source == Git && strings.Contains(e.resolved, ":") ||
			source == File && strings.HasPrefix(e.resolved, "file:") || overrides[addressKey(e.resolved)] {
			p.Source = source
		}
	}
	// With install-links, a folder is copied in like an archive.
	for i, e := range r.entries {
		if p := &r.Packages[i]; p.Source == File && e.alias != "" {
			p.Dir = folderOf(".", e.resolved)
		}
	}
}

// collectOverrides gathers the addresses that "overrides" puts in place of versions.
func collectOverrides(node doctree.Node, addresses map[string]bool) {
	for child := range node.All() {
		if sourceOf(child.Text()) != Registry {
			addresses[addressKey(child.Text())] = true
		}
		collectOverrides(child, addresses)
	}
}

// addressKey makes the spellings of one local path equal.
func addressKey(address string) string {
	if strings.HasPrefix(address, "http") {
		return address
	}
	return path.Base(strings.TrimPrefix(address, "file:"))
}
