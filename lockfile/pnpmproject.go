package lockfile

import (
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

// findRush tells whether the lockfile is one of Rush's, and where it then lies.
func (c *comparison) findRush() (rushLayout, bool) {
	dir := path.Dir(c.Path)
	for place, layout := range map[string]rushLayout{
		"common/config/rush":            {"../../..", "../../temp", ""},
		"common/config/rush/variants/*": {"../../../../..", "../../../../temp", ""},
		"common/config/subspaces/*":     {"../../../..", "../../../temp/" + path.Base(dir), path.Base(dir)},
	} {
		top := path.Join(dir, layout.top)
		if matches, _ := path.Match(place, strings.TrimPrefix(dir, top+"/")); matches {
			return layout, c.exists(path.Join(top, rushSettings))
		}
	}
	return rushLayout{}, false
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
	r.installsPeers = peers.True() || (!peers.Exists() && !isOld)
	if setting := r.setting("autoInstallPeers"); setting != "" {
		r.installsPeers = setting == "true"
	}
	r.rewritesRequests = r.Rush || recorded.Get("pnpmfileChecksum").Exists()
}

func (c *comparison) exists(name string) bool {
	_, err := fs.Stat(c.fsys, name)
	return err == nil
}

// isInLargerWorkspace reports whether the lockfile is one project's own, as sharedWorkspaceLockfile: false leaves it.
func (c *comparison) isInLargerWorkspace() bool {
	return project.PNPMWorkspace(c.fsys, c.beside()) != "."
}

func (c *comparison) hasBranchLockfiles() bool {
	return c.setting("gitBranchLockfile") == "true"
}

// dropGapsOfOtherBranches serves gitBranchLockfile, under which an install writes
// only the current branch's lockfile. A gap counts if every lockfile here has it.
func (c *comparison) dropGapsOfOtherBranches() {
	isBranch := project.IsBranchLockfile(path.Base(c.Path))
	if len(c.Gaps)+len(c.MinorGaps) == 0 || (!isBranch && !c.hasBranchLockfiles()) {
		return
	}
	entries, _ := fs.ReadDir(c.fsys, c.beside())
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		manager, _ := project.ManagerOfLockfile(entry.Name())
		return Format(manager.Format) != PNPM || entry.Name() == path.Base(c.Path)
	})
	for _, entry := range entries[:min(len(entries), maxBranchLockfiles)] {
		other := newComparison(c.fsys, c.beside(entry.Name()), c.isStrict())
		if data, err := textfile.Read(other.fsys, other.Path); err != nil || other.read(data) != nil {
			continue
		}
		shared := map[gapIdentity]bool{}
		for _, gap := range slices.Concat(other.Gaps, other.MinorGaps) {
			shared[gap.identity()] = true
		}
		answeredThere := func(gap Gap) bool { return gap.Stale && !shared[gap.identity()] }
		c.Gaps, c.MinorGaps = slices.DeleteFunc(c.Gaps, answeredThere), slices.DeleteFunc(c.MinorGaps, answeredThere)
	}
}
