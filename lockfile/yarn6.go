package lockfile

import (
	"net/url"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

const yarn6Entries = "entries"

// yarn6Reader reads the JSON lockfile of Yarn 6. Its keys and resolutions are Berry's, but
// it has no entries for workspaces, aliases, patches or anything else that is on the disk.
type yarn6Reader struct {
	berryReader
	workspaces map[string]int
	// local holds the folders and archives that are asked for.
	local map[descriptor]int
}

func readYarn6(c *comparison, lock doctree.Node) error {
	if err := c.setVersion(lock.Get(berryMetadata).Get("version"), "9"); err != nil {
		return err
	}
	entries := lock.Get(yarn6Entries)
	if err := c.requireMaps(entries); err != nil {
		return err
	}
	c.countEntries(lock)
	r := yarn6Reader{berryReader: berryReader{comparison: c, index: newDescriptorIndex(entries.Len())}, local: map[descriptor]int{}}
	r.addRoots()
	c.setOverrides(c.declaredOverrides())
	for entry := range entries.All() {
		if err := r.readEntry(entry); err != nil {
			return err
		}
	}

	unlocked := r.linkRoots()
	for _, u := range r.linkEntries() {
		r.guess(u)
	}
	for _, u := range unlocked {
		r.notLocked(c.manifests[u.from], u.declaration)
		r.doubtNamesakes(r.index, u.declaration)
	}
	r.linkExtensions()
	c.DoubtUnreached(nil)
	return nil
}

// addRoots adds the project and its workspaces, which only the manifests name.
func (r *yarn6Reader) addRoots() {
	r.project = r.manifestOf(r.AddRoot(".", "", "", 0))
	dirs, _ := r.workspacesIn(r.project, "workspaces").Find(r.fsys, r.beside())
	for _, dir := range dirs {
		r.AddRoot(dir, "", "", 0)
	}
	r.workspaces = map[string]int{}
	for _, root := range r.Roots {
		if m := r.manifestOf(root); m != nil {
			r.workspaces[m.Name] = root
		}
	}
	r.needs = make([]doctree.Node, len(r.Roots))
}

func (r *yarn6Reader) readEntry(entry doctree.Node) error {
	resolution := entry.Get("resolution")
	name, reference := spec.Unpatch(spec.SplitName(resolution.Get("resolution").Text()))
	if reference == "" {
		return r.malformed(entry, "has no resolution")
	}
	if strings.HasPrefix(reference, "workspace:") {
		r.Account.LeaveOut(ownCode)
		return nil
	}
	// The long form is "npm:name@version#address".
	reference, address := splitYarn6Address(reference)
	if target, version, isAlias := spec.Alias(reference); isAlias && version != "" {
		name, reference = target, "npm:"+version
	}
	index := r.addEntry(resolution, name, reference)
	p := &r.Packages[index]
	p.Line = entry.Line()
	if address != "" {
		p.Download = ParseDownload(address)
	}
	if digest := entry.Get("checksum").Text(); digest != "" {
		p.Hashes = []Hash{{"yarn-6", digest}}
	}
	return r.addKeys(entry, index)
}

func splitYarn6Address(reference string) (rest, address string) {
	if !strings.HasPrefix(reference, "npm:") {
		return reference, ""
	}
	rest, address, _ = strings.Cut(reference, "#")
	if decoded, err := url.PathUnescape(address); err == nil {
		address = decoded
	}
	return rest, address
}

// linkRoots returns the requests that nothing answers.
func (r *yarn6Reader) linkRoots() (open []unanswered) {
	for _, root := range r.Roots {
		for _, d := range r.requests(r.manifests[root]) {
			if d.kind != Peer && !r.linkRequest(root, d) {
				open = append(open, unanswered{root, d})
			}
		}
	}
	return open
}

// linkEntries returns the requests that nothing answers.
func (r *yarn6Reader) linkEntries() (open []unanswered) {
	for from, resolution := range r.needs {
		optional := map[string]bool{}
		for name := range resolution.Get("optionalDependencies").All() {
			optional[name.Text()] = true
		}
		for need := range resolution.Get("dependencies").All() {
			d := declaration{name: need.Key(), spec: need.Text(), line: need.Line()}
			if optional[d.name] {
				d.kind = Optional
			}
			if !r.linkRequest(from, d) {
				open = append(open, unanswered{from, d})
			}
		}
	}
	return open
}

// linkRequest reports whether it found what a request leads to.
func (r *yarn6Reader) linkRequest(from int, d declaration) bool {
	d.spec = spec.TrimNPM(d.spec)
	request := d.spec
	if rule, ok := r.overrides.For(from, d.name, d.spec); ok {
		request = rule.Spec
	}
	to := r.answer(spec.Unpatch(d.name, r.throughCatalog(d.name, request)))
	if to != none {
		r.Link(from, d.edge(to))
	}
	return to != none
}

// answer returns the package for a request that resolutions and catalogs have been applied to, or none.
func (r *yarn6Reader) answer(name, request string) int {
	if to := r.index.find(name, spec.TrimNPM(request)); to != none {
		return to
	}
	if target, rest, isAlias := spec.Alias(request); isAlias && rest != "" {
		return r.index.find(target, rest)
	}
	if root, ok := r.workspaces[name]; ok && (sourceOf(request) == Workspace || r.answers(root, name, request)) {
		return root
	}
	if !spec.IsLocal(request) {
		return none
	}
	key := descriptor{name, request}
	if _, known := r.local[key]; !known {
		r.local[key] = r.Add(Package{Name: name, Source: sourceOf(request)})
	}
	return r.local[key]
}
