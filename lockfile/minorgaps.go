package lockfile

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// prediction finds the MinorGaps: what an install would resolve anew. Only the review of a change needs it.
type prediction struct {
	*comparison
	// optionalPeers holds the edges of an npm lockfile that are such peers.
	optionalPeers map[edgeKey]bool
	// yarnKeys holds the requests that a Yarn 1 file has entries for.
	yarnKeys *descriptorIndex
}

type edgeKey struct {
	from int
	name string
}

func (c *comparison) isStrict() bool { return c.prediction != nil }

func (c *comparison) addMinorGap(gap Gap) {
	if c.isStrict() {
		c.MinorGaps = c.withGap(c.MinorGaps, gap)
	}
}

// unlockedNeed notes something that an entry may do without, and an install would still fetch.
func (c *comparison) unlockedNeed(from int, d declaration) {
	if !c.isStrict() || spec.IsLocal(d.spec) {
		return
	}
	fault := fmt.Sprintf("is asked for by %s and has no entry", c.describeNeeder(from))
	if d.kind == Peer && c.Format == NPM {
		fault += " (if you install with --legacy-peer-deps, say so in .npmrc)"
	}
	c.addMinorGap(c.entryGap(d.name, d.spec, c.Packages[from].Line, fault))
}

// findMinorGaps makes the checks that are alike for every package manager.
func (pr *prediction) findMinorGaps() {
	if pr.manager().Program == "" {
		return
	}
	if pr.manifests[0] == nil && (pr.Format == Berry || pr.Format == Yarn6) {
		pr.MinorGaps = nil // Nothing is installed, and the overrides that would explain them are not known.
		return
	}
	pr.checkWorkspaces()
	pr.checkEntries()
	pr.checkStandIns()
	for _, root := range pr.Roots {
		pr.checkRoot(root)
	}
	pr.checkFolders()

	// Each gap is listed once, and not at all if it is among the others.
	seen := map[gapIdentity]bool{}
	for _, gap := range pr.Gaps {
		seen[gap.identity()] = seen[gap.identity()] || !gap.Answered
	}
	pr.MinorGaps = slices.DeleteFunc(pr.MinorGaps, func(gap Gap) bool {
		repeated := seen[gap.identity()]
		seen[gap.identity()] = true
		return repeated
	})
}

type gapIdentity struct{ workspace, name, spec string }

func (g Gap) identity() gapIdentity { return gapIdentity{g.Workspace, g.Name, g.Spec} }

// checkEntries finds the entries that lack a version, and the requests of entries
// that lead to a package which does not answer them.
func (pr *prediction) checkEntries() {
	direct := map[int]bool{}
	for _, root := range pr.Roots {
		for _, d := range pr.Packages[root].Dependencies {
			direct[d.To] = true
		}
	}
	for from, p := range pr.Packages {
		if _, isVersion := semver.ParseLoose(p.Version); p.Source == Registry && !isVersion {
			pr.addMinorGap(pr.entryGap(p.Name, p.Version, p.Line, "is locked without a version, so it was not checked"))
		}
		if p.Bundled || pr.manifests[from] != nil {
			continue
		}
		for _, d := range p.Dependencies {
			to := &pr.Packages[d.To]
			if to.Bundled || !pr.rechecks(from, d, direct[d.To]) {
				continue
			}
			// Yarn 1 has one entry for a request wherever it is made, so a resolution may miss.
			if pr.Format == Yarn && pr.answers(d.To, d.Name, d.Spec) {
				continue
			}
			if wanted := pr.wanted(from, d.Name, d.Spec); !pr.answers(d.To, d.Name, wanted) {
				locked := request(to.Name, to.Version)
				fault := fmt.Sprintf("is what %s should get, but %.200s is locked", pr.describeNeeder(from), locked)
				pr.addMinorGap(pr.entryGap(d.Name, wanted, p.Line, fault))
			}
		}
	}
}

// checkStandIns finds the folders that answer a request for a registry's package, though
// nothing asks for them as folders. The manager would go to the registry after all.
func (pr *prediction) checkStandIns() {
	linksByRange := pr.Format == PNPM && (pr.rewritesRequests || pr.hasSeparateLockfiles() || pr.isInLargerWorkspace() ||
		pr.setting("linkWorkspacePackages") != "")
	if pr.Format == Deno || linksByRange {
		return
	}
	asksRegistry := func(name, spec string) bool {
		spec = pr.throughCatalog(name, spec)
		return sourceOf(spec) == Registry && !strings.Contains(strings.TrimPrefix(spec, "npm:"), ":")
	}
	explained := map[edgeKey]bool{}
	var requests []Dependency
	for _, p := range pr.Packages {
		for _, d := range p.Dependencies {
			if pr.Packages[d.To].Source != File || d.Kind == Peer || d.Spec == "" {
				continue
			}
			redirects := func(rule project.Override) bool { return !asksRegistry(d.Name, pr.overrideSpec(rule)) }
			if !asksRegistry(d.Name, d.Spec) {
				explained[edgeKey{d.To, d.Name}] = true
			} else if !slices.ContainsFunc(pr.overrides.ByName[d.Name], redirects) {
				requests = append(requests, d)
			}
		}
	}
	for _, d := range requests {
		if !explained[edgeKey{d.To, d.Name}] {
			pr.addMinorGap(pr.entryGap(d.Name, d.Spec, pr.Packages[d.To].Line,
				"is locked as a folder that nothing asks for, so it was not checked"))
		}
	}
}

func (pr *prediction) hasSeparateLockfiles() bool {
	return pr.Format == PNPM && pr.setting("sharedWorkspaceLockfile") == "false"
}

// rechecks reports whether the manager resolves an entry's request anew when the locked package does not answer it.
func (pr *prediction) rechecks(from int, d Dependency, isDirect bool) bool {
	switch {
	case d.Kind == Peer:
		// npm replaces neither a root's own choice, nor anything for an optional peer.
		return pr.Format == NPM && pr.installsPeers && !isDirect && !pr.optionalPeers[edgeKey{from, d.Name}]
	case pr.Packages[d.To].Source == Workspace:
		return d.Spec != ""
	}
	return pr.Format == NPM || pr.Format == Yarn
}

// checkRoot holds a root's edges to its manifest, whatever the lockfile's copy of that says.
func (pr *prediction) checkRoot(root int) {
	m := pr.manifests[root]
	if m == nil || pr.Format == Deno || pr.rewritesRequests {
		return
	}
	edges := edgesByName(pr.Packages[root].Dependencies)
	for _, d := range pr.requests(m) {
		i, locked := edges[d.name]
		if !locked || !pr.installs(d) {
			continue
		}
		edge := pr.Packages[root].Dependencies[i]
		to := &pr.Packages[edge.To]
		// Berry and Bun trust an entry that was locked for these very words.
		trustsEntries := pr.Format == Berry || pr.Format == Yarn6 || pr.Format == Bun
		if trustsEntries && edge.Spec == d.spec && to.Source != Workspace {
			continue
		}
		wanted := pr.wanted(root, d.name, d.spec)
		asksForFolder := pr.Format == NPM && wanted == d.spec && sourceOf(wanted) == File
		otherFolder := asksForFolder && to.Dir != "" && to.Dir != path.Join(pr.Packages[root].Dir, spec.LocalPath(wanted))
		if otherFolder || !pr.answers(edge.To, d.name, wanted) {
			if wanted != pr.throughCatalog(d.name, d.spec) {
				d.spec = wanted
			}
			pr.addMinorGap(pr.lockedOtherwise(m, d, edge.To))
		}
	}
}

// checkFolders compares each folder dependency with its manifest.
func (pr *prediction) checkFolders() {
	seen := map[string]bool{}
	for from, p := range pr.Packages {
		if p.Source != File || p.Dir == "" || seen[p.Dir] {
			continue
		}
		seen[p.Dir] = true
		m, err := pr.openManifest(pr.beside(p.Dir, project.FileName))
		if err != nil {
			continue // The manager cannot install it either.
		}
		edges := edgesByName(p.Dependencies)
		for _, d := range declarations(m.Document) {
			// npm and Bun install for a folder what they would for a workspace.
			isLeftOut := d.kind == Development && pr.Format != NPM && pr.Format != Bun
			wanted := pr.wanted(from, d.name, d.spec)
			if isLeftOut || !pr.installs(d) || spec.IsLocal(d.spec) || wanted == dropped {
				continue
			}
			if i, ok := edges[d.name]; !ok || (d.kind != Peer && !pr.answers(p.Dependencies[i].To, d.name, wanted)) {
				pr.addMinorGap(pr.staleGap(m.Path, d, notLocked))
			}
		}
	}
}

// checkWorkspaces notes the roots that are workspaces no longer, and what new workspaces ask for.
// Yarn 1 and Deno take their roots from the manifests, so they have neither if plain globs name them all.
func (pr *prediction) checkWorkspaces() {
	if ((pr.Format == Yarn || pr.Format == Yarn6) && !pr.extendedGlobs) || pr.Format == Deno {
		return
	}
	dirs := pr.declaredWorkspaces()
	declared, known := map[string]bool{".": true}, map[string]bool{}
	for _, dir := range dirs {
		declared[dir] = true
	}
	for _, root := range pr.Roots {
		dir := pr.Packages[root].Dir
		if known[dir] = true; !declared[dir] && !strings.HasPrefix(dir, "../") && !pr.extendedGlobs {
			remember(&pr.formerWorkspaces, root, true)
		}
	}
	for _, dir := range dirs {
		if known[dir] || (pr.hasSeparateLockfiles() && pr.exists(pr.beside(dir, path.Base(pr.Path)))) {
			continue
		}
		known[dir] = true
		m, _ := pr.openManifest(pr.beside(dir, project.FileName)) // The manager stops at a broken one.
		for _, d := range pr.requests(m) {
			if pr.installs(d) && sourceOf(d.spec) != Workspace && !pr.yarnKeys.has(d.name, d.spec) {
				pr.addMinorGap(pr.staleGap(m.Path, d, "lacks this workspace, so it was not checked"))
			}
		}
	}
}

// declaredWorkspaces lists the folders that the project's files make workspaces.
func (pr *prediction) declaredWorkspaces() []string {
	var dirs []string
	find := func(projectDir string, globs project.Workspaces) {
		globs = globs.Plain()
		found, _ := globs.Find(pr.fsys, pr.beside(projectDir))
		if pr.Format == PNPM {
			others, _ := globs.FindBy(pr.fsys, pr.beside(projectDir), "{"+project.YAMLFileName+","+project.JSON5FileName+"}")
			found = append(found, others...)
		}
		isWorkspace := globs.Matcher()
		for _, dir := range found {
			if isWorkspace(dir) {
				dirs = append(dirs, path.Join(projectDir, dir))
			}
		}
	}
	for _, place := range pr.manager().Workspaces {
		find(".", pr.workspaceGlobs(pr.beside(place.File), pr.section(place.File, place.Keys...)))
	}
	// In Berry a workspace may have workspaces of its own.
	seen := map[string]bool{}
	for i := 0; pr.Format == Berry && i < len(dirs); i++ {
		if m, err := project.Read(pr.fsys, pr.beside(dirs[i], project.FileName)); err == nil && !seen[dirs[i]] {
			seen[dirs[i]] = true
			find(dirs[i], pr.workspacesIn(m, "workspaces"))
		}
	}
	if pr.Rush {
		dirs = append(dirs, pr.rushProjects()...)
	}
	return dirs
}

// rushProjects lists the folders of the projects that rush.json gives to this lockfile.
func (pr *prediction) rushProjects() []string {
	rush, _ := pr.findRush()
	var dirs []string
	for project := range pr.section(path.Join(rush.top, rushSettings), "projects").All() {
		if rush.subspace == "" || rush.subspace == cmp.Or(project.Get("subspaceName").Text(), "default") {
			dirs = append(dirs, path.Join(rush.top, project.Get("projectFolder").Text()))
		}
	}
	return dirs
}
