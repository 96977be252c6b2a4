package lockfile

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// This file has the MinorGaps that need what only one format's reader knows.

// checkMarks finds the entries in use whose "extraneous" or "inBundle" is untrue. Such a mark
// excuses what an entry lacks, but npm works both out anew and then fetches it.
func (r *npmReader) checkMarks() {
	var bundled []int
	for i, e := range r.entries {
		bundles := bundledNames(e.node)
		for _, d := range r.Packages[i].Dependencies {
			if bundles(d.Name) {
				bundled = append(bundled, d.To)
			}
		}
	}
	inUse, inBundle := make([]bool, len(r.Packages)), make([]bool, len(r.Packages))
	r.reach(inUse, r.Roots, func(_ int, d Dependency) bool { return d.Kind != Peer })
	r.reach(inBundle, bundled, func(_ int, d Dependency) bool { return r.entries[d.To].node.Get("inBundle").True() })
	for i, e := range r.entries {
		switch p := &r.Packages[i]; {
		case !inUse[i] || inBundle[i] || strings.HasPrefix(e.folder, "../"):
		case p.Bundled:
			r.addMinorGap(r.entryGap(p.Name, p.Version, p.Line, "is marked as bundled, but no package bundles it"))
		case e.extraneous:
			r.addMinorGap(r.entryGap(p.Name, p.Version, p.Line, "is marked as extraneous, but the project needs it"))
		}
	}
}

// checkKeys notes the requests of a root that no entry has as a key. Yarn resolves
// those anew, even if an entry fits.
func (r *yarnReader) checkKeys(root int, m *project.Manifest) {
	for _, d := range r.requests(m) {
		target, _, _ := spec.Alias(d.spec)
		_, isWorkspace := r.workspaces[d.name]
		if d.kind == Peer || isWorkspace || sourceOf(d.spec) == Workspace || r.wanted(root, d.name, d.spec) != d.spec {
			continue
		}
		// Yarn rewrites paths to be relative to the lockfile.
		samePath := func(i int) bool {
			key := spec.LocalPath(r.index.answers[i].spec)
			return spec.IsLocal(d.spec) && (key == spec.LocalPath(d.spec) || key == path.Join(r.Packages[root].Dir, spec.LocalPath(d.spec)))
		}
		if r.index.has(d.name, d.spec) || r.index.has(target, d.spec) || slices.ContainsFunc(r.index.named(d.name), samePath) {
			continue
		}
		r.addMinorGap(r.staleGap(m.Path, d, "locks another request for it"))
	}
}

// checkRecordedSettings finds the settings that excuse a request and that only the
// lockfile has. pnpm goes by the project's own, and then fetches what was excused.
func (r *pnpmReader) checkRecordedSettings(lock doctree.Node) {
	if r.isInLargerWorkspace() {
		return // The settings are at its top.
	}
	r.doubtSettings(lock)
	note := func(setting, value string, line int) {
		r.addMinorGap(Gap{Path: r.Path, Line: line, Stale: true, Name: setting, Spec: value, Message: fmt.Sprintf(
			"it was written with %s: %.200s, which the project's settings do not say; commit that setting, or run %s",
			setting, value, r.install())})
	}
	peers := lock.Get("settings").Get("autoInstallPeers")
	if peers.Exists() && !peers.True() && r.setting(peers.Key()) == "" {
		note(peers.Key(), peers.Text(), peers.Line())
	}
	const ignoredKey = "ignoredOptionalDependencies"
	ignored := map[string]bool{}
	for _, list := range []doctree.Node{r.section(project.PNPMSettings, ignoredKey), r.section(project.FileName, "pnpm", ignoredKey)} {
		for name := range list.All() {
			ignored[name.Text()] = true
		}
	}
	for name := range recordedSettings(lock).Get(ignoredKey).All() {
		if !ignored[name.Text()] {
			note(ignoredKey, name.Text(), name.Line())
		}
	}
	if checksum := recordedSettings(lock).Get("pnpmfileChecksum"); checksum.Exists() && project.PNPMHooks(r.fsys, r.beside()) == "" {
		note("pnpmfile", ".pnpmfile.cjs", checksum.Line())
	}
}

// checkExtensions finds what pnpm, which lists such edges like any other, has yet to add.
func (r *pnpmReader) checkExtensions() {
	r.extend(func(from int, e extension, d declaration, known *Dependency) {
		wanted := r.wanted(from, d.name, d.spec)
		if !r.installs(d) || wanted == dropped || r.ignored[d.name] {
			return
		}
		if known == nil || d.kind != Peer && !r.answers(known.To, d.name, wanted) {
			r.addMinorGap(r.staleGap(r.beside(e.File), d, notLocked))
		}
	})
}
