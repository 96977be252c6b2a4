package lockfile

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

func (b *builder) addMinorGap(gap Gap) {
	if b.strict {
		b.MinorGaps = b.withGap(b.MinorGaps, gap)
	}
}

// unlockedNeed notes something that an entry may do without, and an install would still fetch.
func (b *builder) unlockedNeed(from int, d declaration) {
	if !b.strict || spec.IsLocal(d.spec) {
		return
	}
	fault := fmt.Sprintf("is asked for by %s and has no entry", b.describeNeeder(from))
	if d.kind == Peer && b.Format == NPM {
		fault += " (if you install with --legacy-peer-deps, say so in .npmrc)"
	}
	b.addMinorGap(b.entryGap(d.name, d.spec, b.Packages[from].Line, fault))
}

// findMinorGaps makes the checks that are alike for every package manager.
func (b *builder) findMinorGaps() {
	if !b.strict || b.manager().Program == "" {
		return
	}
	if b.manifests[0] == nil && (b.Format == Berry || b.Format == Yarn6) {
		b.MinorGaps = nil // Nothing is installed, and the overrides that would explain them are not known.
		return
	}
	b.checkSettings()
	b.checkWorkspaces()
	b.checkEntries()
	b.checkStandIns()
	for _, root := range b.Roots {
		b.checkRoot(root)
	}
	b.checkFolders()

	// Each gap is listed once, and not at all if it is among the others.
	seen := map[gapIdentity]bool{}
	for _, gap := range b.Gaps {
		seen[gap.identity()] = seen[gap.identity()] || !gap.Answered
	}
	b.MinorGaps = slices.DeleteFunc(b.MinorGaps, func(gap Gap) bool {
		repeated := seen[gap.identity()]
		seen[gap.identity()] = true
		return repeated
	})
}

type gapIdentity struct{ workspace, name, spec string }

func (g Gap) identity() gapIdentity { return gapIdentity{g.Workspace, g.Name, g.Spec} }

// checkEntries finds the entries that lack a version, and the requests of entries
// that lead to a package which does not answer them.
func (b *builder) checkEntries() {
	direct := map[int]bool{}
	for _, root := range b.Roots {
		for _, d := range b.Packages[root].Dependencies {
			direct[d.To] = true
		}
	}
	for from, p := range b.Packages {
		if _, isVersion := semver.ParseLoose(p.Version); p.Source == Registry && !isVersion {
			b.addMinorGap(b.entryGap(p.Name, p.Version, p.Line, "is locked without a version, so it was not checked"))
		}
		if p.Bundled || b.manifests[from] != nil {
			continue
		}
		for _, d := range p.Dependencies {
			to := &b.Packages[d.To]
			if to.Bundled || !b.rechecks(from, d, direct[d.To]) {
				continue
			}
			// Yarn 1 has one entry for a request wherever it is made, so a resolution may miss.
			if b.Format == Yarn && b.answers(d.To, d.Name, d.Spec) {
				continue
			}
			if wanted := b.wanted(from, d.Name, d.Spec); !b.answers(d.To, d.Name, wanted) {
				locked := request(to.Name, to.Version)
				fault := fmt.Sprintf("is what %s should get, but %.200s is locked", b.describeNeeder(from), locked)
				b.addMinorGap(b.entryGap(d.Name, wanted, p.Line, fault))
			}
		}
	}
}

// checkStandIns finds the folders that answer a request for a registry's package, though
// nothing asks for them as folders. The manager would go to the registry after all.
func (b *builder) checkStandIns() {
	linksByRange := b.Format == PNPM && (b.rewritesRequests || b.hasSeparateLockfiles() || b.isInLargerWorkspace() ||
		b.setting("linkWorkspacePackages") != "")
	if b.Format == Deno || linksByRange {
		return
	}
	asksRegistry := func(name, spec string) bool {
		spec = b.throughCatalog(name, spec)
		return sourceOf(spec) == Registry && !strings.Contains(strings.TrimPrefix(spec, "npm:"), ":")
	}
	explained := map[edgeKey]bool{}
	var requests []Dependency
	for _, p := range b.Packages {
		for _, d := range p.Dependencies {
			if b.Packages[d.To].Source != File || d.Kind == Peer || d.Spec == "" {
				continue
			}
			redirects := func(rule project.Override) bool { return !asksRegistry(d.Name, b.overrideSpec(rule)) }
			if !asksRegistry(d.Name, d.Spec) {
				explained[edgeKey{d.To, d.Name}] = true
			} else if !slices.ContainsFunc(b.overrides.ByName[d.Name], redirects) {
				requests = append(requests, d)
			}
		}
	}
	for _, d := range requests {
		if !explained[edgeKey{d.To, d.Name}] {
			b.addMinorGap(b.entryGap(d.Name, d.Spec, b.Packages[d.To].Line, "is locked as a folder that nothing asks for, so it was not checked"))
		}
	}
}

func (b *builder) hasSeparateLockfiles() bool {
	return b.Format == PNPM && b.setting("sharedWorkspaceLockfile") == "false"
}

// rechecks reports whether the manager resolves an entry's request anew when the locked package does not answer it.
func (b *builder) rechecks(from int, d Dependency, isDirect bool) bool {
	switch {
	case d.Kind == Peer:
		// npm replaces neither a root's own choice, nor anything for an optional peer.
		return b.Format == NPM && b.installsPeers && !isDirect && !b.optionalPeers[edgeKey{from, d.Name}]
	case b.Packages[d.To].Source == Workspace:
		return d.Spec != ""
	}
	return b.Format == NPM || b.Format == Yarn
}

// checkRoot holds a root's edges to its manifest, whatever the lockfile's copy of that says.
func (b *builder) checkRoot(root int) {
	m := b.manifests[root]
	if m == nil || b.Format == Deno || b.rewritesRequests {
		return
	}
	edges := edgesByName(b.Packages[root].Dependencies)
	for _, d := range b.requests(m) {
		i, locked := edges[d.name]
		if !locked || !b.installs(d) {
			continue
		}
		edge := b.Packages[root].Dependencies[i]
		to := &b.Packages[edge.To]
		// Berry and Bun trust an entry that was locked for these very words.
		trustsEntries := b.Format == Berry || b.Format == Yarn6 || b.Format == Bun
		if trustsEntries && edge.Spec == d.spec && to.Source != Workspace {
			continue
		}
		wanted := b.wanted(root, d.name, d.spec)
		asksForFolder := b.Format == NPM && wanted == d.spec && sourceOf(wanted) == File
		otherFolder := asksForFolder && to.Dir != "" && to.Dir != path.Join(b.Packages[root].Dir, spec.LocalPath(wanted))
		if otherFolder || !b.answers(edge.To, d.name, wanted) {
			if wanted != b.throughCatalog(d.name, d.spec) {
				d.spec = wanted
			}
			b.addMinorGap(b.lockedOtherwise(m, d, edge.To))
		}
	}
}

// checkSettings finds a setting under which a plain install does not read the lockfile.
func (b *builder) checkSettings() {
	note := func(file, setting string) {
		b.addMinorGap(Gap{
			Path: b.beside(file), Stale: true, Workspace: ".", Name: setting,
			Message: fmt.Sprintf("with %s an install passes over %s, so nothing that it brings was checked; remove the setting",
				setting, path.Base(b.Path)),
		})
	}
	// npm also reads 0 and null as false.
	isOff := func(value string) bool { return value != "" && value != "true" }
	pnpmKeepsIt := b.Format == PNPM && b.setting("lockfile") == "true"
	for _, key := range []string{"package-lock", "shrinkwrap"} {
		if (b.Format == NPM || b.Format == PNPM) && isOff(b.npmrc(key)) && !pnpmKeepsIt {
			note(".npmrc", key+"=false")
		}
	}
	switch b.Format {
	case PNPM:
		if isOff(b.npmrc("lockfile")) {
			note(".npmrc", "lockfile=false")
		}
		for _, key := range []string{"lockfile", "useLockfile"} {
			if isOff(b.section(project.PNPMSettings, key).Text()) {
				note(project.PNPMSettings, key+": false")
			}
		}
		if dir := b.npmrc("lockfile-dir"); path.Clean(dir) != "." {
			note(".npmrc", "lockfile-dir")
		}
		if dir := b.section(project.PNPMSettings, "lockfileDir").Text(); path.Clean(dir) != "." {
			note(project.PNPMSettings, "lockfileDir")
		}
		// Any branch's lockfile then excuses a gap, so turning this on is for a person to approve.
		if b.hasBranchLockfiles() {
			note(project.PNPMSettings, "gitBranchLockfile")
		}
		if b.hasSeparateLockfiles() && len(b.Roots) > 1 && !b.Rush {
			note(project.PNPMSettings, "sharedWorkspaceLockfile: false")
		}
	case Yarn:
		for _, flag := range []string{"--no-lockfile", "--install.no-lockfile", "--*.no-lockfile"} {
			if b.section(project.YarnSettings, flag).True() {
				note(".yarnrc", "--no-lockfile")
			}
		}
	}
}

// checkFolders compares each folder dependency with its manifest.
func (b *builder) checkFolders() {
	seen := map[string]bool{}
	for from, p := range b.Packages {
		if p.Source != File || p.Dir == "" || seen[p.Dir] {
			continue
		}
		seen[p.Dir] = true
		m, err := b.openManifest(b.beside(p.Dir, project.FileName))
		if err != nil {
			continue // The manager cannot install it either.
		}
		edges := edgesByName(p.Dependencies)
		for _, d := range declarations(m.Document) {
			// npm and Bun install for a folder what they would for a workspace.
			isLeftOut := d.kind == Development && b.Format != NPM && b.Format != Bun
			wanted := b.wanted(from, d.name, d.spec)
			if isLeftOut || !b.installs(d) || spec.IsLocal(d.spec) || wanted == dropped {
				continue
			}
			if i, ok := edges[d.name]; !ok || d.kind != Peer && !b.answers(p.Dependencies[i].To, d.name, wanted) {
				b.addMinorGap(b.staleGap(m.Path, d, notLocked))
			}
		}
	}
}

// checkWorkspaces notes the roots that are workspaces no longer, and what new workspaces ask for.
// Yarn 1 and Deno take their roots from the manifests, so they have neither if plain globs name them all.
func (b *builder) checkWorkspaces() {
	if ((b.Format == Yarn || b.Format == Yarn6) && !b.extendedGlobs) || b.Format == Deno {
		return
	}
	dirs := b.declaredWorkspaces()
	declared, known := map[string]bool{".": true}, map[string]bool{}
	for _, dir := range dirs {
		declared[dir] = true
	}
	for _, root := range b.Roots {
		dir := b.Packages[root].Dir
		if known[dir] = true; !declared[dir] && !strings.HasPrefix(dir, "../") && !b.extendedGlobs {
			remember(&b.formerWorkspaces, root, true)
		}
	}
	for _, dir := range dirs {
		if known[dir] || b.hasSeparateLockfiles() && b.exists(b.beside(dir, path.Base(b.Path))) {
			continue
		}
		known[dir] = true
		m, _ := b.openManifest(b.beside(dir, project.FileName)) // The manager stops at a broken one.
		for _, d := range b.requests(m) {
			if b.installs(d) && sourceOf(d.spec) != Workspace && !b.yarnKeys.has(d.name, d.spec) {
				b.addMinorGap(b.staleGap(m.Path, d, "lacks this workspace, so it was not checked"))
			}
		}
	}
}

// declaredWorkspaces lists the folders that the project's files make workspaces.
func (b *builder) declaredWorkspaces() []string {
	var dirs []string
	find := func(projectDir string, globs project.Workspaces) {
		globs = globs.Plain()
		found, _ := globs.Find(b.fsys, b.beside(projectDir))
		if b.Format == PNPM {
			others, _ := globs.FindBy(b.fsys, b.beside(projectDir), "{"+project.YAMLFileName+","+project.JSON5FileName+"}")
			found = append(found, others...)
		}
		isWorkspace := globs.Matcher()
		for _, dir := range found {
			if isWorkspace(dir) {
				dirs = append(dirs, path.Join(projectDir, dir))
			}
		}
	}
	for _, place := range b.manager().Workspaces {
		find(".", b.workspaceGlobs(b.beside(place.File), b.section(place.File, place.Keys...)))
	}
	// In Berry a workspace may have workspaces of its own.
	seen := map[string]bool{}
	for i := 0; b.Format == Berry && i < len(dirs); i++ {
		if m, err := project.Read(b.fsys, b.beside(dirs[i], project.FileName)); err == nil && !seen[dirs[i]] {
			seen[dirs[i]] = true
			find(dirs[i], b.workspacesIn(m, "workspaces"))
		}
	}
	if b.Rush {
		dirs = append(dirs, b.rushProjects()...)
	}
	return dirs
}
