package discover

import (
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/fscan-dev/fscan/internal/js/project"
)

// Owner returns the lockfile of the nearest project above absDir that has that
// folder as a workspace. open gives the files of a folder.
func Owner(absDir string, open func(absDir string) fs.FS) (absLockfile string, ok bool) {
	absDir = filepath.Clean(absDir)
	for below, dir := absDir, filepath.Dir(absDir); dir != below; below, dir = dir, filepath.Dir(dir) {
		member, err := filepath.Rel(dir, absDir)
		if err != nil {
			break
		}
		fsys := open(dir)
		for _, name := range append(project.LockfileNames(), project.BunBinaryLockfile) {
			if _, err := fs.Stat(fsys, name); err == nil && hasWorkspace(fsys, name, filepath.ToSlash(member)) {
				return filepath.Join(dir, name), true
			}
		}
	}
	return "", false
}

func hasWorkspace(fsys fs.FS, lockfile, dir string) bool {
	manager, _ := project.ManagerOfLockfile(lockfile)
	return slices.ContainsFunc(manager.Workspaces, func(place project.Place) bool {
		globs, err := project.WorkspacesOf(place.Read(fsys, "."))
		return err == nil && globs.Include(dir)
	})
}
