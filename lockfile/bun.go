package lockfile

import (
	"path"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/installtree"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// bunEntry is where a package or workspace is installed, and what it needs.
type bunEntry struct {
	folder string
	needs  doctree.Node
}

type bunReader struct {
	*comparison
	tree  *installtree.Tree
	roots map[string]int
	// entries runs parallel to Packages.
	entries []bunEntry
}

func readBun(c *comparison, lock doctree.Node) error {
	if err := c.setVersion(lock.Get("lockfileVersion"), "0", "1", "2", "3"); err != nil {
		return err
	}
	workspaces, packages := lock.Get("workspaces"), lock.Get("packages")
	if err := c.requireMaps(workspaces, packages); err != nil {
		return err
	}
	c.countEntries(lock)
	own, size := workspaces.Get(""), packages.Len()+1
	if !own.Exists() {
		return c.errorAt(max(workspaces.Line(), 1), `the project has no entry under "workspaces", so the file is damaged; %s`, c.restore())
	}
	c.Packages, c.RecordsInstallScripts = make([]Package, 0, size), c.Version != "0" && c.Version != "1"
	r := bunReader{comparison: c, tree: installtree.New(size), roots: map[string]int{}, entries: make([]bunEntry, 0, size)}
	r.addWorkspace(own, "")
	for workspace := range workspaces.All() {
		if workspace.Key() != "" {
			r.addWorkspace(workspace, workspace.Get("name").Text())
		}
	}
	for entry := range packages.All() {
		if err := r.addEntry(entry); err != nil {
			return err
		}
	}

	r.linkEntries()
	r.compareWithManifests(lock)
	c.DoubtUnreached(nil)
	return nil
}

func (r *bunReader) linkEntries() {
	for from, e := range r.entries {
		r.tree.Enter(e.folder)
		p := &r.Packages[from]
		for _, d := range declarations(e.needs) {
			switch to := r.tree.Find(d.name); {
			case to != none:
				r.Link(from, d.edge(to))
			case spec.IsLocal(d.spec) || (d.kind == Development && p.Source != Workspace):
			case d.required() && p.Bundled:
				r.unlockedNeed(from, d) // Bun throws such a lockfile away, and resolves everything anew.
			case d.required():
				r.missing(from, d.name, d.spec, d.line)
			}
		}
	}
}

func (r *bunReader) compareWithManifests(lock doctree.Node) {
	r.installsPeers = !r.skipsPeers()
	lockedOverrides := project.OverridesIn(r.Path, lock.Get("overrides"))
	r.setOverrides(lockedOverrides)
	r.lockedCatalogs = project.CatalogsIn(r.Path, lock)
	r.compareRoots(r.Roots, listedIn(func(root int) doctree.Node { return r.entries[root].needs }), func(root int, name string) int {
		r.tree.Enter(r.entries[root].folder)
		return r.tree.Find(name)
	})
	r.compareOverrides(lockedOverrides)
}

func (r *bunReader) skipsPeers() bool {
	return r.section(project.BunSettings, "install", "peer").Text() == "false"
}

func (r *bunReader) addWorkspace(node doctree.Node, folder string) {
	dir := path.Clean(node.Key())
	r.roots[dir] = r.AddRoot(dir, node.Get("name").Text(), node.Get("version").Text(), node.Line())
	r.entries = append(r.entries, bunEntry{folder, node})
}

// splitBunKey splits an install path such as "a/@scope/b" before its last name.
func splitBunKey(key string) (parent, name string) {
	start := strings.LastIndexByte(key, '/') + 1
	if start > 0 {
		if scope := strings.LastIndexByte(key[:start-1], '/') + 1; key[scope] == '@' {
			start = scope
		}
	}
	return key[:max(start-1, 0)], key[start:]
}

// addEntry reads ["name@resolution", registry, {dependencies}, integrity]; the
// items after the first vary with the source.
func (r *bunReader) addEntry(entry doctree.Node) error {
	if err := r.checkInstallPath(entry); err != nil {
		return err
	}
	name, resolution := spec.SplitName(firstChild(entry).Text())
	if strings.HasSuffix(name, "root:") {
		resolution = "root:" // the project has no name
	}
	if entry.Kind() != doctree.List || resolution == "" {
		return r.malformed(entry, "is not an entry")
	}
	parent, alias := splitBunKey(entry.Key())
	if dir, ok := strings.CutPrefix(resolution, "workspace:"); ok || resolution == "root:" {
		if !ok {
			dir = "."
		}
		if root, ok := r.roots[path.Clean(dir)]; ok {
			r.tree.Place(parent, alias, root)
			r.Account.LeaveOut(ownCode)
			return nil
		}
	}
	p, e := Package{Name: name, Version: resolution, Source: Registry, Line: entry.Line()}, bunEntry{folder: entry.Key()}
	if !isVersion(resolution) {
		p.Version, p.Dir, p.Download = "", spec.Folder(".", resolution), ParseDownload(resolution)
		if p.Source = sourceOf(resolution); p.Source == Registry || p.Source == Workspace {
			p.Source = File
		}
	}
	for item := range entry.All() {
		if item.Kind() == doctree.Map {
			e.needs, p.Bundled, p.InstallScript = item, item.Get("bundled").True(), item.Get("hasInstallScript").True()
		} else if e.needs.Exists() && strings.HasPrefix(item.Text(), "sha") {
			p.setIntegrity(item.Text())
		} else if !e.needs.Exists() && p.Source == Registry && item != firstChild(entry) {
			p.Download = ParseDownload(item.Text())
		}
	}
	r.tree.Place(parent, alias, r.addChecked(p))
	r.entries = append(r.entries, e)
	return nil
}
