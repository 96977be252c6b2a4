package lockfile

import (
	"path"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
)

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
