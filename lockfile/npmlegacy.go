package lockfile

import (
	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// readLegacy reads the nested "dependencies" tree of npm's version 1.
func (r *npmReader) readLegacy(dependencies doctree.Node) error {
	// The tree is walked by parent index: spelling out install paths would take
	// memory quadratic in the depth.
	type child struct {
		parent int
		name   string
	}
	installed := make(map[child]int, dependencies.Len())
	parents := []int{none}
	for parent := 0; parent < len(r.entries); parent++ {
		children := dependencies
		if parent > 0 {
			children = r.entries[parent].node.Get("dependencies")
		}
		for node := range children.All() {
			if node.Kind() != doctree.Map {
				return r.malformed(node, "is not an entry")
			}
			e := npmEntry{node: node, alias: node.Key()}
			if parent > 0 {
				e.parent = r.entries[parent].alias
			}
			p, _ := readNPMFields(&e)
			index := r.addChecked(p)
			r.entries, parents = append(r.entries, e), append(parents, parent)
			installed[child{parent, e.alias}] = index
			if parent == 0 {
				r.tree.Place("", e.alias, index)
			}
		}
	}
	for i := 1; i < len(r.entries); i++ {
		for need := range r.entries[i].node.Get("requires").All() {
			to, found := none, false
			for folder := i; folder != none && !found; folder = parents[folder] {
				to, found = installed[child{folder, need.Key()}]
			}
			if found {
				r.Link(i, Dependency{Name: need.Key(), Spec: need.Text(), To: to})
			} else if !r.entries[i].partial && r.Packages[i].Source != File {
				r.missing(i, need.Key(), need.Text(), need.Line())
			} else if !r.Packages[i].Bundled && !r.entries[i].extraneous {
				r.unlockedNeed(i, declaration{name: need.Key(), spec: need.Text()})
			}
		}
	}
	// Old files have no "requires", and a folder's development dependencies are in none.
	for i, needed := range r.needed() {
		if e := r.entries[i]; !needed && parents[i] > 0 && !e.extraneous {
			d := Dependency{Name: e.alias, To: i}
			if e.dev && !r.entries[parents[i]].dev {
				d.Kind = Development
			}
			r.Link(parents[i], d)
		}
	}
	return nil
}

func countLegacyEntries(dependencies doctree.Node) int {
	count := dependencies.Len()
	for entry := range dependencies.All() {
		count += countLegacyEntries(entry.Get("dependencies"))
	}
	return count
}

// readLegacyCopy reads the "dependencies" that version 2 keeps beside "packages". npm 6
// installs from those alone, so a version that only they have is checked too.
func (r *npmReader) readLegacyCopy(dependencies doctree.Node) error {
	if dependencies.Len() == 0 {
		return nil
	}
	known := make(map[descriptor]bool, len(r.Packages))
	for i, p := range r.Packages {
		known[descriptor{p.Name, p.Version}] = true
		known[descriptor{r.entries[i].alias, p.Version}] = true
	}
	for queue := []doctree.Node{dependencies}; len(queue) > 0; queue = queue[1:] {
		for node := range queue[0].All() {
			if node.Kind() != doctree.Map {
				return r.malformed(node, "is not an entry")
			}
			e := npmEntry{node: node, alias: node.Key()}
			p, _ := readNPMFields(&e)
			if id := (descriptor{p.Name, p.Version}); known[id] || p.Source != Registry {
				r.Account.LeaveOut(standIn)
			} else {
				known[id] = true
				r.addChecked(p)
				r.entries = append(r.entries, e)
			}
			if nested := node.Get("dependencies"); nested.Exists() {
				queue = append(queue, nested)
			}
		}
	}
	return nil
}

// readLegacyVersion reads the alias or address that version 1 writes in place of a version.
func readLegacyVersion(p *Package, e *npmEntry) {
	if name, version, ok := spec.Alias(p.Version); ok {
		p.Name, p.Version = name, version
	} else if source := sourceOf(p.Version); source != Registry && source != Workspace {
		p.Source, p.Version, e.resolved = source, "", p.Version
	}
}

// recoverVersions undoes a habit of npm 5 and 6, which at times wrote the download
// address as the version of a package that was asked for by range. Early npm 5
// wrote it in "requires" too, so below such a package an address is no request.
func (r *npmReader) recoverVersions() {
	var queue []int
	try := func(index int) {
		p := &r.Packages[index]
		if version := p.Download.versionOf(p.Name); version != "" && p.Source == Tarball && p.Version == "" {
			p.Source, p.Version = Registry, version
			remember(&r.recovered, index, true)
			queue = append(queue, index)
		}
	}
	for _, p := range r.Packages {
		for _, d := range p.Dependencies {
			if d.Spec != "" && sourceOf(d.Spec) == Registry {
				try(d.To)
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, d := range r.Packages[queue[0]].Dependencies {
			try(d.To)
		}
	}
}

// linkProjectFromManifest gives the project its edges where the lockfile has no
// entry for it. Without a manifest, the entries' dev flags decide.
func (r *npmReader) linkProjectFromManifest() {
	r.tree.Enter("")
	for _, d := range declarations(document(r.project)) {
		to := r.tree.Find(d.name)
		switch {
		case to != none:
			r.Link(0, d.edge(to))
		case d.required():
			r.notLocked(r.project, d)
		case r.installs(d):
			r.addMinorGap(r.staleGap(r.project.Path, d, notLocked))
		}
	}
	if r.project != nil {
		return
	}
	for _, kind := range []Kind{Regular, Development} {
		r.Adopt(kind, func(i int) (name, spec string, ok bool) {
			e := r.entries[i]
			return e.alias, "", e.alias != "" && e.parent == "" && !e.extraneous && e.dev == (kind == Development)
		})
	}
}
