package scan

import (
	"path/filepath"
	"sync"

	"github.com/fscan-dev/fscan/internal/files/gitref"
)

// RepositoryPaths returns a function that makes a path of the report relative to
// the root of its repository. Outside a repository that is the working directory
// or, for a path outside that too, the scanned folder.
func (s *Selection) RepositoryPaths() func(string) string {
	var known sync.Map
	return func(name string) string {
		if answer, ok := known.Load(name); ok {
			return answer.(string)
		}
		answer := s.repositoryPath(name)
		known.Store(name, answer)
		return answer
	}
}

func (s *Selection) repositoryPath(name string) string {
	file := s.absolute(name)
	home := s.targets[0]
	for _, t := range s.targets {
		if _, ok := within(t.dir, file); ok {
			home = t
			break
		}
	}
	roots := []string{resolved(s.scope.Dir), resolved(home.dir)}
	if root, ok := gitref.Root(resolved(home.dir)); ok {
		roots = []string{root}
	}
	for _, root := range roots {
		for _, candidate := range []string{resolved(file), resolvedFolder(file)} {
			if relative, ok := within(root, candidate); ok {
				return relative
			}
		}
	}
	return name
}

// within returns file's path below dir, with forward slashes, if it is below it.
func within(dir, file string) (string, bool) {
	relative, err := filepath.Rel(dir, file)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// resolved follows symbolic links as far as the path exists.
func resolved(file string) string {
	if target, err := filepath.EvalSymlinks(file); err == nil || file == filepath.Dir(file) {
		return filepath.Clean(target)
	}
	return resolvedFolder(file)
}

func resolvedFolder(file string) string {
	return filepath.Join(resolved(filepath.Dir(file)), filepath.Base(file))
}
