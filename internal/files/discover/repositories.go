package discover

import (
	"io/fs"
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/files/textfile"
)

// Repositories lists what a search for git repositories found.
type Repositories struct {
	// Folders are clones and bare mirrors. They are not searched for further ones.
	Folders []string
	// Outside lists the lockfiles that are in none of them.
	Outside    []string
	Unreadable []Unreadable
}

// FindRepositories searches fsys, apart from node_modules and the paths that skip reports.
func FindRepositories(fsys fs.FS, skip func(name string) bool) Repositories {
	var found Repositories
	var walk func(dir string)
	walk = func(dir string) {
		entries, err := fs.ReadDir(fsys, dir)
		if err != nil {
			found.Unreadable = append(found.Unreadable, Unreadable{dir, textfile.Cause(err)})
		}
		has := func(base string) bool {
			return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == base })
		}
		if isBare := has("HEAD") && has("objects") && has("refs"); isBare || has(".git") {
			found.Folders = append(found.Folders, dir)
			return
		}
		for _, entry := range entries {
			switch name := path.Join(dir, entry.Name()); {
			case entry.IsDir() && !neverSearched(entry.Name()) && !skip(name):
				walk(name)
			case IsLockfile(entry.Name()) && !skip(name):
				found.Outside = append(found.Outside, name)
			}
		}
	}
	walk(".")
	return found
}
