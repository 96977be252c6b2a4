package lockfile

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// This file holds what a pnpm lockfile owes to the project around it.

const rushSettings = "rush.json"

// maxBranchLockfiles is how many lockfiles of other branches are asked about a gap.
const maxBranchLockfiles = 16

// rushLayout places a lockfile that Rush keeps in common/config, and uses in common/temp.
type rushLayout struct {
	// top and install are the repository and the folder where pnpm runs, seen from the lockfile.
	top, install, subspace string
}

// findRush tells whether the lockfile is one of Rush's.
func (b *builder) findRush() {
	dir := path.Dir(b.Path)
	for place, layout := range map[string]rushLayout{
		"common/config/rush":            {"../../..", "../../temp", ""},
		"common/config/rush/variants/*": {"../../../../..", "../../../../temp", ""},
		"common/config/subspaces/*":     {"../../../..", "../../../temp/" + path.Base(dir), path.Base(dir)},
	} {
		top := path.Join(dir, layout.top)
		if matches, _ := path.Match(place, strings.TrimPrefix(dir, top+"/")); matches {
			b.Rush, b.rush = b.exists(path.Join(top, rushSettings)), layout
		}
	}
}

// rushProjects lists the folders of the projects that rush.json gives to this lockfile.
func (b *builder) rushProjects() []string {
	var dirs []string
	for project := range b.section(path.Join(b.rush.top, rushSettings), "projects").All() {
		if b.rush.subspace == "" || b.rush.subspace == cmp.Or(project.Get("subspaceName").Text(), "default") {
			dirs = append(dirs, path.Join(b.rush.top, project.Get("projectFolder").Text()))
		}
	}
	return dirs
}

// rebase turns a folder as the lockfile gives it into one relative to the lockfile.
func (r *pnpmReader) rebase(dir string) string {
	if dir = path.Clean(dir); r.Rush && dir != "." {
		return r.folderOfFile(r.beside(r.rush.install, dir, project.FileName))
	}
	return dir
}

// recordedSettings returns the map that holds a document's overrides, catalogs and checksums.
func recordedSettings(lock doctree.Node) doctree.Node {
	if lock.Get("projects").Exists() {
		return lock.Get("settings")
	}
	return lock
}

// readSettings takes from the project's document the settings that it was locked under.
func (r *pnpmReader) readSettings(lock doctree.Node) {
	recorded := recordedSettings(lock)
	r.lockedOverrides = project.OverridesIn(r.Path, recorded.Get("overrides"))
	r.setOverrides(r.lockedOverrides)
	for name := range recorded.Get("ignoredOptionalDependencies").All() {
		r.ignored[name.Text()] = true
	}
	r.lockedCatalogs = project.CatalogsIn(r.Path, recorded)
	// Every pnpm that reads format 9 or later installs peers unless it is told not to.
	peers, isOld := lock.Get("settings").Get("autoInstallPeers"), hasAnyPrefix(lock.Get("lockfileVersion").Text(), "5", "6")
	r.installsPeers = peers.True() || !peers.Exists() && !isOld
	if setting := r.setting("autoInstallPeers"); setting != "" {
		r.installsPeers = setting == "true"
	}
	r.rewritesRequests = r.Rush || recorded.Get("pnpmfileChecksum").Exists()
}

// checkRecordedSettings finds the settings that excuse a request and that only the
// lockfile has. pnpm goes by the project's own, and then fetches what was excused.
func (r *pnpmReader) checkRecordedSettings(lock doctree.Node) {
	if r.isInLargerWorkspace() {
		return // The settings are at its top.
	}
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

func (b *builder) exists(name string) bool {
	_, err := fs.Stat(b.fsys, name)
	return err == nil
}

// isInLargerWorkspace reports whether the lockfile is one project's own, as sharedWorkspaceLockfile: false leaves it.
func (b *builder) isInLargerWorkspace() bool {
	return project.PNPMWorkspace(b.fsys, b.beside()) != "."
}

func (b *builder) hasBranchLockfiles() bool {
	return b.setting("gitBranchLockfile") == "true"
}

// dropGapsOfOtherBranches serves gitBranchLockfile, under which an install writes
// only the current branch's lockfile. A gap counts if every lockfile here has it.
func (b *builder) dropGapsOfOtherBranches() {
	isBranch := project.IsBranchLockfile(path.Base(b.Path))
	if len(b.Gaps)+len(b.MinorGaps) == 0 || !isBranch && !b.hasBranchLockfiles() {
		return
	}
	entries, _ := fs.ReadDir(b.fsys, b.beside())
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		manager, _ := project.ManagerOfLockfile(entry.Name())
		return Format(manager.Format) != PNPM || entry.Name() == path.Base(b.Path)
	})
	for _, entry := range entries[:min(len(entries), maxBranchLockfiles)] {
		other := newBuilder(b.fsys, b.beside(entry.Name()), b.strict)
		if data, err := textfile.Read(other.fsys, other.Path); err != nil || other.read(data) != nil {
			continue
		}
		shared := map[gapIdentity]bool{}
		for _, gap := range slices.Concat(other.Gaps, other.MinorGaps) {
			shared[gap.identity()] = true
		}
		answeredThere := func(gap Gap) bool { return gap.Stale && !shared[gap.identity()] }
		b.Gaps, b.MinorGaps = slices.DeleteFunc(b.Gaps, answeredThere), slices.DeleteFunc(b.MinorGaps, answeredThere)
	}
}

// checkConfigDependencies finds those that only the settings name, as up to pnpm 10.
func (r *pnpmReader) checkConfigDependencies() {
	locked := edgesByName(r.Packages[0].Dependencies)
	for item := range r.section(project.PNPMSettings, "configDependencies").All() {
		// The version may be followed by "+" and a hash.
		d := declaration{name: item.Key(), spec: before(item.Text(), "+"), line: item.Line()}
		if i, ok := locked[d.name]; !ok || !r.answers(r.Packages[0].Dependencies[i].To, d.name, d.spec) {
			r.addMinorGap(r.staleGap(r.beside(project.PNPMSettings), d, notLocked))
		}
	}
}
