package lockfile

import (
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

type denoReader struct {
	*comparison
	// npm and jsr hold the entries by key, and by name alone, which dependents
	// use when there is one version.
	npm, jsr map[descriptor]int
	// specifiers answers requests; its names start with "npm:" or "jsr:".
	specifiers   *descriptorIndex
	pnpmCatalogs project.Catalogs
}

// denoMember is a root's part of the lockfile, with its package.json and deno.json.
type denoMember struct {
	entry            doctree.Node
	manifest, config *project.Manifest
}

func readDeno(c *comparison, lock doctree.Node) error {
	if err := c.setVersion(lock.Get("version"), "3", "4", "5"); err != nil {
		return err
	}
	c.RecordsInstallScripts = c.Version == "5"
	content := lock
	if c.Version == "3" && !lock.Get("npm").Exists() {
		content = lock.Get("packages")
		c.countEntries(content)
	}
	c.countEntries(lock)
	npm, jsr, specifiers, workspace := content.Get("npm"), content.Get("jsr"), content.Get("specifiers"), lock.Get("workspace")
	if err := c.requireMaps(content, npm, jsr, specifiers, workspace); err != nil {
		return err
	}
	if stray := lock.Get("packages"); c.Version != "3" && stray.Exists() {
		return c.malformed(stray, "is not a section of this version")
	}
	c.Packages = make([]Package, 0, npm.Len()+jsr.Len()+1)
	r := denoReader{comparison: c, specifiers: newDescriptorIndex(specifiers.Len())}
	members := r.addMembers(workspace)
	var err error
	if r.npm, err = r.addEntries(npm, Registry); err != nil {
		return err
	}
	if r.jsr, err = r.addEntries(jsr, JSR); err != nil {
		return err
	}
	r.markLinks(workspace, members[0].config)
	r.readSpecifiers(specifiers)
	from := len(c.Roots)
	for entry := range npm.All() {
		r.linkNPM(from, entry)
		from++
	}
	for entry := range jsr.All() {
		r.linkJSR(from, entry)
		from++
	}
	r.linkMembers(members)
	// What is left was imported straight from source files.
	for _, a := range r.specifiers.answers {
		if !a.used {
			c.Link(0, Dependency{Name: c.Packages[a.to].Name, Spec: a.spec, Kind: Undeclared, To: a.to})
		}
	}
	r.addRemoteModules(lock.Get("remote"))
	c.DoubtUnreached(nil)
	return nil
}

func (r *denoReader) addEntries(section doctree.Node, source Source) (map[descriptor]int, error) {
	entries := make(map[descriptor]int, 2*section.Len())
	for entry := range section.All() {
		name, version := spec.SplitName(entry.Key())
		if entry.Kind() != doctree.Map || version == "" {
			return nil, r.malformed(entry, "is not an entry")
		}
		p := Package{Name: name, Version: before(version, "_"), Source: source, Line: entry.Line()}
		if source == Registry {
			p.setIntegrity(entry.Get("integrity").Text())
			p.Download, p.InstallScript = ParseDownload(entry.Get("tarball").Text()), entry.Get("scripts").True()
		}
		index := r.addChecked(p)
		entries[descriptor{name, version}], entries[descriptor{name, ""}] = index, index
	}
	return entries, nil
}

// splitSpecifier splits "npm:name@range" into "npm:name" and the range.
func splitSpecifier(specifier string) (name, request string) {
	colon := strings.IndexByte(specifier, ':') + 1
	name, request = spec.SplitName(specifier[colon:])
	return specifier[:colon+len(name)], request
}

func withoutScheme(name string) string { return name[strings.IndexByte(name, ':')+1:] }

func (r *denoReader) readSpecifiers(specifiers doctree.Node) {
	for node := range specifiers.All() {
		name, spec := splitSpecifier(node.Key())
		target, version := name, node.Text()
		if hasAnyPrefix(version, "npm:", "jsr:") {
			target, version = splitSpecifier(version)
		}
		key := descriptor{withoutScheme(target), version}
		if to, ok := r.jsr[key]; ok && strings.HasPrefix(target, "jsr:") {
			r.specifiers.add(descriptor{name, spec}, to, node.Line())
		} else if to, ok := r.npm[key]; ok && strings.HasPrefix(target, "npm:") {
			r.specifiers.add(descriptor{name, spec}, to, node.Line())
		} else if strings.HasPrefix(target, "npm:") {
			r.missing(0, key.name, version, node.Line())
		}
	}
}

// linkNPM reads edges given as "name", "name@version" or "alias@npm:name@version"
// or, in version 3, as a map from alias to "name@version".
func (r *denoReader) linkNPM(from int, entry doctree.Node) {
	for section := range entry.All() {
		kind := Regular
		switch section.Key() {
		case "dependencies":
		case "optionalDependencies":
			kind = Optional
		case "optionalPeers":
			kind = Peer
		default:
			continue
		}
		for need := range section.All() {
			alias, version := spec.SplitName(need.Text())
			name := alias
			if target, ok := strings.CutPrefix(version, "npm:"); ok {
				name, version = spec.SplitName(target)
			}
			if need.Key() != "" {
				alias = need.Key()
			}
			to, ok := r.npm[descriptor{name, version}]
			if edges := r.Packages[from].Dependencies; kind == Peer && len(edges) <= maxPeerSearch &&
				slices.ContainsFunc(edges, func(d Dependency) bool { return d.Name == alias }) {
				continue // a resolved peer may be in both lists
			}
			if ok {
				r.Link(from, Dependency{Name: alias, Kind: kind, To: to})
			} else if kind == Regular {
				r.missing(from, name, version, need.Line())
			}
		}
	}
}

// entriesFor returns the entries for a specifier, which leaves out its range when
// the package has only one.
func (r *denoReader) entriesFor(name, spec string) []int {
	if to := r.specifiers.find(name, spec); to != none {
		return []int{to}
	}
	if spec != "" {
		return nil
	}
	var entries []int
	for _, i := range r.specifiers.named(name) {
		a := &r.specifiers.answers[i]
		if a.used = true; len(entries) < maxGuesses && !slices.Contains(entries, a.to) {
			entries = append(entries, a.to)
		}
	}
	return entries
}

func (r *denoReader) linkJSR(from int, entry doctree.Node) {
	for need := range entry.Get("dependencies").All() {
		name, spec := splitSpecifier(need.Text())
		entries := r.entriesFor(name, spec)
		for _, to := range entries {
			r.Link(from, Dependency{Name: withoutScheme(name), Spec: spec, To: to})
		}
		// A JSR name with no entry may be a member of the workspace.
		if len(entries) == 0 && strings.HasPrefix(name, "npm:") {
			r.missing(from, withoutScheme(name), spec, need.Line())
		}
	}
}

func (r *denoReader) addMember(dir string, entry doctree.Node) denoMember {
	root := r.AddRoot(dir, "", "", entry.Line())
	member := denoMember{entry, r.manifestOf(root), r.readManifest(r.beside(dir, "deno.json"))}
	if member.config == nil {
		member.config = r.readManifest(r.beside(dir, "deno.jsonc"))
	}
	if p := &r.Packages[root]; member.config != nil && p.Name == "" {
		p.Name, p.Version = member.config.Name, member.config.Version
	}
	return member
}

// addMembers adds the roots, and returns what runs parallel to them.
func (r *denoReader) addMembers(workspace doctree.Node) []denoMember {
	members, listed := []denoMember{r.addMember(".", workspace)}, map[string]bool{}
	for entry := range workspace.Get("members").All() {
		dir := path.Clean(entry.Key())
		members, listed[dir] = append(members, r.addMember(dir, entry)), true
	}
	if !workspace.Exists() {
		return members
	}
	// The lockfile leaves out a member that needs nothing.
	globs := append(r.workspacesIn(members[0].manifest, "workspaces"), r.workspacesIn(members[0].config, "workspace")...)
	dirs, _ := globs.Find(r.fsys, r.beside())
	isMember := globs.Matcher()
	for _, dir := range dirs {
		if !listed[dir] && isMember(dir) {
			members = append(members, r.addMember(dir, doctree.Node{}))
		}
	}
	return members
}

// markLinks finds the folders that deno.json puts in place of npm packages. They
// are locked among those, with no hash. Deno 2.3 called them patches.
func (r *denoReader) markLinks(workspace doctree.Node, config *project.Manifest) {
	linked := map[descriptor]string{}
	for _, section := range []string{"links", "patches"} {
		for link := range workspace.Get(section).All() {
			if target, ok := strings.CutPrefix(link.Key(), "npm:"); ok {
				name, version := spec.SplitName(target)
				linked[descriptor{name, version}] = ""
			}
		}
	}
	if len(linked) == 0 {
		return
	}
	for _, setting := range []string{"links", "patch"} {
		for folder := range document(config).Get(setting).All() {
			if m := r.readManifest(r.beside(folder.Text(), project.FileName)); m != nil {
				if _, ok := linked[descriptor{m.Name, m.Version}]; ok {
					linked[descriptor{m.Name, m.Version}] = path.Clean(folder.Text())
				}
			}
		}
	}
	for i := range r.Packages {
		p := &r.Packages[i]
		if dir, ok := linked[descriptor{p.Name, p.Version}]; ok && p.Source == Registry && p.Integrity == "" {
			p.Source, p.Dir = File, dir
		}
	}
}

func (r *denoReader) linkMembers(members []denoMember) {
	byName := map[string]int{}
	for root := range members {
		byName[r.Packages[root].Name] = root
	}
	for root, member := range members {
		r.checkImports(member.config, byName)
		for need := range member.entry.Get("dependencies").All() {
			name, spec := splitSpecifier(need.Text())
			for _, to := range r.entriesFor(name, spec) {
				r.Link(root, Dependency{Name: withoutScheme(name), Spec: spec, To: to})
			}
		}
		r.linkPackageJSON(root, member.entry.Get("packageJson").Get("dependencies"), member.manifest, byName)
	}
}

// checkImports reports the npm packages that a deno.json maps and the lockfile lacks.
func (r *denoReader) checkImports(config *project.Manifest, members map[string]int) {
	for item := range document(config).Get("imports").All() {
		if target, ok := strings.CutPrefix(item.Text(), "npm:"); ok {
			// A mapping may go on to a path inside the package.
			name, request := spec.SplitName(strings.TrimPrefix(target, "/"))
			if steps := strings.SplitN(name, "/", 3); len(steps) > 1 {
				name = strings.Join(steps[:1+min(strings.Count(steps[0], "@"), 1)], "/")
			}
			d := declaration{name: name, spec: before(request, "/"), line: item.Line()}
			_, hasEntry := r.npm[descriptor{name, ""}]
			_, isMember := members[name]
			fits := func(i int) bool { return !r.ranges.Excludes(d.spec, r.Packages[r.specifiers.answers[i].to].Version) }
			switch requests := r.specifiers.named("npm:" + name); {
			case isMember || slices.ContainsFunc(requests, fits):
			case hasEntry && len(requests) == 0:
				r.addMinorGap(r.staleGap(config.Path, d, notLocked))
			default:
				r.notLocked(config, d)
			}
		}
	}
}

// linkPackageJSON matches the lockfile's list, which has real names, shortened
// ranges and no kinds, with the manifest's.
func (r *denoReader) linkPackageJSON(root int, listed doctree.Node, m *project.Manifest, members map[string]int) {
	locked := map[string][]Dependency{}
	for need := range listed.All() {
		name, request := splitSpecifier(need.Text())
		for _, to := range r.entriesFor(name, request) {
			if name := withoutScheme(name); len(locked[name]) < maxGuesses {
				locked[name] = append(locked[name], Dependency{Name: name, Spec: request, Kind: Undeclared, To: to})
			}
		}
	}
	declared := map[int]bool{}
	for _, d := range declarations(document(m)) {
		name, request := d.name, d.spec
		if target, rest, ok := spec.Alias(request); ok {
			name, request = target, rest
		}
		found := false
		for _, edge := range locked[name] {
			if d.kind != Peer && !r.ranges.Excludes(request, r.Packages[edge.To].Version) {
				r.Link(root, d.edge(edge.To))
				declared[edge.To], found = true, true
			}
		}
		member, isMember := members[name]
		switch source := sourceOf(d.spec); {
		case found || d.kind == Peer:
		case isMember:
			r.Link(root, d.edge(member))
		case source == File || source == Git || source == Tarball:
			// Deno does not lock these, and they still count as not checked.
			r.Link(root, d.edge(r.Add(Package{Name: d.name, Source: source})))
		case r.leftToPNPM(d):
		case source == Registry && d.required():
			r.notLocked(m, d)
			r.doubtNamesakes(r.specifiers, declaration{name: "npm:" + name, kind: d.kind})
		}
	}
	for need := range listed.All() {
		name, _ := splitSpecifier(need.Text())
		for _, edge := range locked[withoutScheme(name)] {
			if !declared[edge.To] {
				declared[edge.To] = true
				r.Link(root, edge)
			}
		}
	}
}

// leftToPNPM reports whether a request goes through a catalog that only pnpm's
// settings define. Deno passes it over, and the pnpm lockfile beside this one has it.
func (r *denoReader) leftToPNPM(d declaration) bool {
	if !strings.HasPrefix(d.spec, "catalog:") {
		return false
	}
	if r.pnpmCatalogs == nil {
		r.pnpmCatalogs = project.Catalogs{}
		pnpm, _ := project.ManagerOf(PNPM)
		if r.exists(r.beside(pnpm.Lockfiles[0])) {
			r.pnpmCatalogs = pnpm.ReadCatalogs(r.fsys, r.beside())
		}
	}
	_, ok := r.pnpmCatalogs.Find(d.name, d.spec)
	return ok
}

// addRemoteModules adds one unchecked package for each module imported by address.
func (r *denoReader) addRemoteModules(remote doctree.Node) {
	seen := map[descriptor]bool{}
	for file := range remote.All() {
		_, address, _ := strings.Cut(before(file.Key(), "?"), "://")
		address = address[strings.LastIndexByte(before(address, "/"), '@')+1:] // the user may be a token
		module := descriptor{name: before(address, "/")}
		for i := 1; i < len(address); i++ {
			if address[i] == '@' && address[i-1] != '/' {
				module = descriptor{address[:i], before(address[i+1:], "/")}
				break
			}
		}
		if seen[module] {
			r.Account.LeaveOut(standIn)
		} else if module.name != "" {
			seen[module] = true
			to := r.addChecked(Package{Name: module.name, Version: module.spec, Source: Tarball, Line: file.Line()})
			r.Link(0, Dependency{Name: module.name, Kind: Undeclared, To: to})
		}
	}
}
