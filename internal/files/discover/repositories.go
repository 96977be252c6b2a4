package discover

import (
	"io/fs"
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/files/textfile"
)

// Repositories lists what a search for git repositories found.
type Repositories struct {
	// Folders are clones and bare mirrors, each before the clones that its work tree holds.
	Folders []string
	// Outside lists the lockfiles that are in none of them.
	Outside    []string
	Unreadable []Unreadable
}

// FindRepositories searches fsys, apart from node_modules and the paths that skip reports.
func FindRepositories(fsys fs.FS, skip func(name string) bool) Repositories {
	var found Repositories
	var walk func(dir string, isInClone bool)
	walk = func(dir string, isInClone bool) {
		entries, err := fs.ReadDir(fsys, dir)
		if err != nil && !isInClone {
			found.Unreadable = append(found.Unreadable, Unreadable{dir, textfile.Cause(err)})
		}
		has := func(base string) bool {
			return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == base })
		}
		isBare := has("HEAD") && has("objects") && has("refs")
		// In a work tree, a .git file marks a submodule or a second checkout, and a bare repository is a fixture.
		isClone := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" && e.IsDir() })
		if isClone || !isInClone && (isBare || has(".git")) {
			found.Folders, isInClone = append(found.Folders, dir), true
		}
		if isBare {
			return
		}
		for _, entry := range entries {
			switch name := path.Join(dir, entry.Name()); {
			case entry.IsDir() && !neverSearched(entry.Name()) && !skip(name):
				walk(name, isInClone)
			case !isInClone && IsLockfile(entry.Name()) && !skip(name):
				found.Outside = append(found.Outside, name)
			}
		}
	}
	walk(".", false)
	return found
}
