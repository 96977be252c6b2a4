package inventory

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/lockfile"
)

// maxCandidates bounds the locked packages that one folder is compared with.
const maxCandidates = 32

// compareWithLockfiles adds what each lockfile of the project says of a folder, where nothing in the tree says so.
// A package's script can rewrite all of node_modules, records included, and Bun's hoisted layout has no record at all.
func (r *installedReader) compareWithLockfiles(projectDir string) {
	for _, base := range project.LockfileNames() {
		name := path.Join(projectDir, base)
		locked, err := lockfile.Read(r.fsys, name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if refusal, ok := errors.AsType[*lockfile.Error](err); ok {
			r.Gaps = append(r.Gaps, lockfile.Gap{Path: refusal.Path, Line: refusal.Line, Stale: true,
				Message: fmt.Sprintf("the installed packages were not compared with %s: %s", base, refusal.Message)})
			continue
		}
		for index, candidates := range r.pairWithFolders(locked) {
			r.addLocked(r.folders[index], locked, candidates)
		}
	}
}

// pairWithFolders lists, for each folder, the locked packages that it may be. Few formats name folders, but all
// say what each request leads to, so this follows the lockfile's edges and Node.js's look-up side by side.
func (r *installedReader) pairWithFolders(locked *lockfile.Graph) [][]int {
	type pair struct{ folder, entry int }
	lockedRoots := map[string]int{}
	for _, root := range locked.Roots {
		lockedRoots[locked.Packages[root].Dir] = root
	}
	var queue []pair
	for folder, root := range r.Roots {
		if entry, ok := lockedRoots[r.Packages[root].Dir]; ok {
			queue = append(queue, pair{folder, entry})
		}
	}
	paired := make([][]int, len(r.folders))
	for ; len(queue) > 0; queue = queue[1:] {
		r.tree.Enter(treeKey(r.folders[queue[0].folder].path))
		for _, d := range locked.Packages[queue[0].entry].Dependencies {
			folder := r.tree.Find(d.Name)
			if folder < len(r.Roots) || len(paired[folder]) == maxCandidates || slices.Contains(paired[folder], d.To) {
				continue
			}
			paired[folder] = append(paired[folder], d.To)
			queue = append(queue, pair{folder, d.To})
		}
	}
	return paired
}

// addLocked gives a folder the packages that a lockfile has for it. One that agrees with the folder settles the
// matter: the others were then left out of the install, and their requests only came upon this folder.
func (r *installedReader) addLocked(f *installedFolder, locked *lockfile.Graph, candidates []int) {
	isHeld := func(entry int) bool {
		return slices.ContainsFunc(f.packages, func(held int) bool { return isSameRelease(r.Packages[held], locked.Packages[entry]) })
	}
	if f.isLinkedFolder || slices.ContainsFunc(candidates, isHeld) {
		return
	}
	for _, entry := range candidates {
		p := locked.Packages[entry]
		if p.Source != lockfile.Registry || isHeld(entry) {
			continue
		}
		first := r.Packages[f.packages[0]]
		f.packages = append(f.packages, r.Add(lockfile.Package{Name: p.Name, Version: p.Version, Source: lockfile.Registry}))
		r.Gaps = append(r.Gaps, lockfile.Gap{Path: path.Join(f.path, project.FileName), Stale: true, Message: fmt.Sprintf(
			"%.200s is installed here, but %s says %.200s; each was checked, since malware rewrites its manifest to hide; "+
				"unless the lockfile has changed since the last install, find out what did this",
			plaintext.Request(first.Name, first.Version), path.Base(locked.Path), plaintext.Request(p.Name, p.Version))})
	}
}
