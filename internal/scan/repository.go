package scan

import (
	"slices"
	"sync"

	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/internal/files/paths"
)

// RepositoryPaths returns a function that makes a path of the report relative to
// the root of its repository. Outside a repository that is the working directory
// or, for a path outside that too, the scanned folder.
func (o Options) RepositoryPaths() func(string) string {
	o, _ = o.settled() // The scan has accepted them.
	folders := sync.OnceValue(func() []string {
		folders := make([]string, len(o.Paths))
		for i, name := range o.Paths {
			folders[i], _, _ = paths.FolderOf(o.inputs().Absolute(name))
		}
		return folders
	})
	var known sync.Map
	return func(name string) string {
		answer, ok := known.Load(name)
		if !ok {
			answer = o.repositoryPath(name, folders())
			known.Store(name, answer)
		}
		return answer.(string)
	}
}

func (o Options) repositoryPath(name string, scanned []string) string {
	file := o.inputs().Absolute(name)
	holder := slices.IndexFunc(scanned, func(dir string) bool { _, ok := paths.Within(dir, file); return ok })
	home := paths.Resolved(scanned[max(holder, 0)])
	roots := []string{paths.Resolved(o.Dir), home}
	if root, ok := gitref.Root(home); ok {
		roots = []string{root}
	}
	for _, root := range roots {
		for _, candidate := range []string{paths.Resolved(file), paths.ResolvedFolder(file)} {
			if relative, ok := paths.Within(root, candidate); ok {
				return relative
			}
		}
	}
	return name
}
