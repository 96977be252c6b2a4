package lockfile

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// isYarnClassic reports whether text that is not JSON is a Yarn 1 lockfile.
func isYarnClassic(data []byte, named Format) bool {
	if hasKey(data, berryMetadata, "lockfileVersion") {
		return false
	}
	return named == Yarn || bytes.Contains(data[:min(len(data), 1024)], []byte("# yarn lockfile v")) ||
		bytes.Contains(data, []byte(`  version "`)) || bytes.Contains(data, []byte(`  "version" "`))
}

type yarnReader struct {
	*comparison
	index      *descriptorIndex
	workspaces map[string]int
	// firstEntry indexes Packages; firstKeys and needs run parallel from there.
	firstEntry int
	firstKeys  []descriptor
	needs      []doctree.Node
	// folders holds the roots by Dir.
	folders map[string]int
	// unlocked lists the names that a manifest declares and no entry answers.
	unlocked []string
}

func readYarn(c *comparison, data []byte) error {
	if err := c.checkYarnHeader(data); err != nil {
		return err
	}
	lock, err := doctree.ParseYarn(data)
	if err != nil {
		return err
	}
	if err := c.checkEntryCount(lock); err != nil {
		return err
	}
	size := lock.Len()
	if size == 0 && !bytes.Contains(data, []byte("yarn lockfile v1")) {
		return c.readDocuments()
	}
	c.doubtStrays(lock)
	c.Account.Seen = size
	c.Packages = make([]Package, 0, size+100) // The roots have no entries.
	r := yarnReader{comparison: c, index: newDescriptorIndex(size)}
	if c.isStrict() {
		c.prediction.yarnKeys = r.index
	}
	manifests, complete := r.readRoots()
	c.setOverrides(c.declaredOverrides())
	r.firstEntry = len(c.Packages)
	for entry := range lock.All() {
		if err := entry.CheckKeys(); err != nil {
			return err
		}
		if err := r.addEntry(entry, yarnPatterns(entry.Key())); err != nil {
			return err
		}
	}
	if size > 0 && endsInsideEntry(data) {
		lastLine := textfile.LineAt(data, len(bytes.TrimRight(data, " \t\r\n")))
		return c.errorAt(lastLine, "the file is truncated: it ends in the middle of an entry; %s", c.restore())
	}
	r.checkLastEntry()
	r.linkEntries()
	for i, m := range manifests {
		r.linkRoot(c.Roots[i], m)
		if c.isStrict() {
			r.checkKeys(c.Roots[i], m)
		}
	}
	r.checkResolutions()
	r.settleUnreached(manifests[0], complete)
	return nil
}

func (b *builder) checkYarnHeader(data []byte) error {
	const label = "# yarn lockfile v"
	b.Version = "1"
	if i := bytes.Index(data[:min(len(data), 1024)], []byte(label)); i >= 0 {
		rest := data[i+len(label):]
		if version := rest[:len(rest)-len(bytes.TrimLeft(rest, "0123456789"))]; len(version) > 0 && string(version) != "1" {
			return b.errorAt(textfile.LineAt(data, i), "unsupported yarn lockfile version %.40s (known: 1); upgrade fscan", version)
		}
	}
	return nil
}

// readRoots adds the project and its workspaces, which only the manifests name.
// It returns their manifests, and whether all of them seem to be there.
func (r *yarnReader) readRoots() (manifests []*project.Manifest, complete bool) {
	manifests = append(manifests, r.manifestOf(r.AddRoot(".", "", "", 0)))
	r.workspaces, r.folders = map[string]int{}, map[string]int{}
	dirs, complete := r.workspacesIn(manifests[0], "workspaces").Find(r.fsys, r.beside())
	for _, dir := range dirs {
		root := r.AddRoot(dir, "", "", 0)
		r.folders[dir] = root
		m := r.manifestOf(root)
		manifests = append(manifests, m)
		if m != nil {
			r.workspaces[m.Name] = root
		}
	}
	if slices.Contains(manifests, nil) {
		complete = false
	}
	return manifests, complete
}

// yarnPatterns splits an entry's key at the commas outside quotes.
func yarnPatterns(key string) []descriptor {
	var patterns []descriptor
	for key != "" {
		var pattern string
		if key[0] == '"' || key[0] == '\'' {
			pattern, key, _ = strings.Cut(key[1:], key[:1])
		} else {
			pattern, key, _ = strings.Cut(key, ",")
		}
		key = strings.TrimLeft(key, ", \t")
		name, request := spec.SplitName(strings.TrimSpace(pattern))
		patterns = append(patterns, descriptor{name, strings.ReplaceAll(request, `\\`, `\`)})
	}
	return patterns
}

func (r *yarnReader) addEntry(entry doctree.Node, patterns []descriptor) error {
	p := Package{Source: Registry, Line: entry.Line()}
	var resolved string
	var hasVersion bool
	for field := range entry.All() {
		switch field.Key() {
		case "version":
			p.Version, hasVersion = field.Text(), true
		case "resolved":
			resolved = field.Text()
		case "integrity":
			p.setIntegrity(field.Text())
		}
	}
	// In the yarn.lock that Bun writes, workspaces have entries too.
	dir, isWorkspace := strings.CutPrefix(p.Version, "workspace:")
	if root, ok := r.folders[dir]; ok && isWorkspace {
		for _, pattern := range patterns {
			if err := r.index.addKey(pattern, root, p.Line); err != nil {
				return err
			}
		}
		r.Account.LeaveOut(ownCode)
		return nil
	}
	// Several patterns share an entry when "resolutions" sends one to another's
	// package, so an alias or address counts unless the download says otherwise.
	p.Name = patterns[0].name
	var plain string
	for _, pattern := range patterns {
		if err := r.index.addKey(pattern, len(r.Packages), p.Line); err != nil {
			return err
		}
		if name, _, ok := spec.Alias(pattern.spec); ok {
			p.Name = name
		} else if source := sourceOf(pattern.spec); source == Registry {
			plain = pattern.name
		} else if p.Source == Registry || before(pattern.spec, "#") == before(resolved, "#") {
			p.Source, p.Dir = source, spec.Folder(".", pattern.spec)
		}
	}
	relabelled := plain != "" && (p.Name != plain || p.Source != Registry)
	isRequested := func(d descriptor) bool { return before(d.spec, "#") == before(resolved, "#") }
	downloadsPlain := relabelled && spec.Downloads(resolved, plain) && !downloadsScoped(resolved, p.Name, plain)
	if downloadsPlain && !slices.ContainsFunc(patterns, isRequested) {
		p.Name, p.Source, p.Dir = plain, Registry, ""
	}
	switch {
	case !hasVersion && p.Source == Registry:
		return r.malformed(entry, "has no version")
	case isWorkspace:
		p.Source, p.Version, p.Dir = File, "", dir
	case p.Source == Workspace:
		p.Source = File
	case p.Source == Registry && hasAnyPrefix(resolved, "git+", "git:"):
		p.Source = Git
	}
	p.Download = ParseDownload(resolved)
	if _, digest, _ := strings.Cut(resolved, "#"); p.Source != Git {
		p.addHexSHA1(digest)
	}
	r.addChecked(p)
	r.firstKeys, r.needs = append(r.firstKeys, patterns[0]), append(r.needs, entry)
	return nil
}

// downloadsScoped tells @scope/name from the plain name that its address ends with.
func downloadsScoped(address, scoped, plain string) bool {
	return scoped != plain && spec.Downloads(address, scoped)
}

// resolve returns the entry or workspace that answers a request, or none.
func (r *yarnReader) resolve(d declaration) int {
	if to := r.index.find(d.name, d.spec); to != none {
		return to
	}
	if root, ok := r.workspaces[d.name]; ok {
		return root
	}
	if target, ok := strings.CutPrefix(d.spec, "workspace:"); ok {
		// Bun keys a workspace's alias by the real name.
		if name, _ := spec.SplitName(target); r.index.find(name, d.spec) != none {
			return r.index.find(name, d.spec)
		}
	}
	if name, _, ok := spec.Alias(d.spec); ok && r.index.find(name, d.spec) != none {
		return r.index.find(name, d.spec) // Some versions of Bun key any alias so.
	}
	for _, rule := range r.overrides.ByName[d.name] {
		if to := r.index.find(d.name, rule.Spec); to != none {
			return to
		}
	}
	if d.spec == "" || d.spec == "*" {
		return max(r.index.find(d.name, "*"), r.index.find(d.name, ""))
	}
	if spec.IsLocal(d.spec) {
		// Yarn rewrites paths to be relative to the lockfile.
		entries, _ := r.index.namesakes(d.name)
		for _, to := range entries {
			if r.Packages[to].Source != Registry {
				return to
			}
		}
	}
	return none
}

func (r *yarnReader) linkEntries() {
	for i, entry := range r.needs {
		from := r.firstEntry + i
		list := declarations(entry)
		if dir, ok := strings.CutPrefix(r.firstKeys[i].spec, "link:"); ok && len(list) == 0 && r.Packages[from].Source == File {
			r.linkFolder(from, dir)
		}
		for _, d := range list {
			to := r.resolve(d)
			switch {
			case to != none:
				r.Link(from, d.edge(to))
			case spec.IsLocal(d.spec) || d.kind == Peer:
			case d.kind != Optional || d.name > r.firstKeys[len(r.firstKeys)-1].name:
				// An optional package may be left out, but entries are sorted, so one
				// that belongs past the end was cut off.
				r.missing(from, d.name, d.spec, d.line)
			default:
				r.unlockedNeed(from, d)
			}
		}
	}
}

// linkFolder gives a "link:" entry its edges. Yarn locks what the folder needed
// at the time, and does not list it.
func (r *yarnReader) linkFolder(from int, dir string) {
	if path.IsAbs(dir) {
		return
	}
	m := r.readManifest(r.beside(dir, project.FileName))
	allLocked := m != nil
	for _, d := range declarations(document(m)) {
		if d.kind != Regular && d.kind != Optional {
			continue
		}
		if to := r.resolve(d); to != none {
			r.Link(from, d.edge(to))
		} else {
			allLocked = false
			r.addMinorGap(r.staleGap(m.Path, d, notLocked))
		}
	}
	if allLocked {
		r.Packages[from].Dir = path.Clean(dir)
	}
}

func (r *yarnReader) linkRoot(root int, m *project.Manifest) {
	for _, d := range declarations(document(m)) {
		if d.kind == Peer {
			continue
		}
		to := r.resolve(d)
		if to == none {
			to = r.resolveOtherSection(m, d)
		}
		if to != none {
			r.Link(root, d.edge(to))
		} else if strings.HasPrefix(d.spec, "link:") {
			r.Link(root, d.edge(r.Add(Package{Name: d.name, Source: File})))
		} else {
			r.notLocked(m, d)
			r.unlocked = append(r.unlocked, d.name)
			r.doubtNamesakes(r.index, d)
			// An entry of that name that nothing else asks for is the range it had before.
			if entries, unused := r.index.namesakes(d.name); unused && len(entries) == 1 {
				r.Link(root, Dependency{Name: d.name, Spec: d.spec, Kind: Undeclared, To: entries[0]})
			}
		}
	}
}

func (r *yarnReader) resolveOtherSection(m *project.Manifest, d declaration) int {
	for _, spec := range r.specsOf(m)[d.name] {
		if to := r.index.find(d.name, spec); to != none {
			return to
		}
	}
	return none
}

// checkResolutions finds the rules whose target has no entry, though Yarn locks every one.
func (r *yarnReader) checkResolutions() {
	for _, rule := range r.declaredOverrides() {
		_, isWorkspace := r.workspaces[rule.Name]
		if isWorkspace || spec.IsLocal(rule.Spec) || len(r.index.named(rule.Name)) == 0 || r.index.has(rule.Name, rule.Spec) {
			continue
		}
		fits := func(i int) bool { return r.answers(r.index.answers[i].to, rule.Name, rule.Spec) }
		if slices.ContainsFunc(r.index.named(rule.Name), fits) {
			r.addMinorGap(r.unappliedOverride(rule)) // Bun writes no key for it.
		} else {
			r.addGap(r.unappliedOverride(rule))
		}
	}
}

// settleUnreached deals with the entries that no manifest leads to.
func (r *yarnReader) settleUnreached(project *project.Manifest, complete bool) {
	if project == nil {
		r.Adopt(Undeclared, func(i int) (name, spec string, ok bool) {
			key := r.firstKeys[i-r.firstEntry]
			return key.name, key.spec, true
		})
		return
	}
	// Yarn locks the target of a resolution even if nothing needs it.
	var targets []int
	for name, rules := range r.overrides.ByName {
		for _, rule := range rules {
			if to := r.index.find(name, rule.Spec); to != none {
				targets = append(targets, to)
			}
		}
	}
	explained := make([]bool, len(r.Packages))
	r.reach(explained, append(targets, r.Roots...), AnyEdge)
	r.DoubtUnreached(func(i int) bool { return explained[i] })
	if !complete && (len(r.Gaps) > 0 || slices.Contains(explained, false)) {
		r.doubtAll()
	} else if slices.Contains(explained, false) {
		r.checkLostTail()
	}
}
