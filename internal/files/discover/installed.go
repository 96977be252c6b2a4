package discover

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// Installed lists what a search for installed packages found, in the order of the walk.
type Installed struct {
	// Trees are node_modules folders. Those of a project's workspaces are part of its own, and not listed.
	Trees []string
	// PlugAndPlay lists the loaders of Yarn's Plug'n'Play projects, whose packages are in no such folder.
	PlugAndPlay []string
	Unreadable  []Unreadable
	// Excluded lists the globs that kept a folder out of the search.
	Excluded []string
}

// FindInstalled searches the folder top, which may itself be a node_modules folder. The globs
// are relative to it. Nothing is hidden by .gitignore, and no link is searched, so it cannot loop.
func FindInstalled(fsys fs.FS, top string, exclude []string) Installed {
	s := installedSearch{search: newSearch(fsys, exclude), top: top, workspaces: map[string]bool{}}
	if path.Base(top) == "node_modules" {
		s.Trees = []string{top}
	} else {
		s.walk(top)
	}
	return s.Installed
}

type installedSearch struct {
	*search
	Installed
	top string
	// workspaces holds the folders whose node_modules belong to a tree that was found.
	workspaces map[string]bool
}

func (s *installedSearch) walk(dir string) {
	entries, err := fs.ReadDir(s.fsys, dir)
	if err != nil {
		s.Unreadable = append(s.Unreadable, Unreadable{dir, textfile.Cause(err)})
	}
	var folders []string
	for _, entry := range entries {
		base := entry.Name()
		isModules, isLoader := base == "node_modules", base == ".pnp.cjs" || base == ".pnp.js"
		if base == ".git" || !entry.IsDir() && !isModules && !isLoader {
			continue
		}
		name := path.Join(dir, base)
		switch excluding := lastMatch(s.exclude, strings.TrimPrefix(name, s.top+"/"), !isLoader); {
		case excluding != nil:
			if !slices.Contains(s.Excluded, excluding.text) {
				s.Excluded = append(s.Excluded, excluding.text)
			}
		case isLoader:
			s.PlugAndPlay = append(s.PlugAndPlay, name)
		case isModules:
			s.addTree(dir, name)
		default:
			folders = append(folders, name)
		}
	}
	// The project's tree comes first, as it claims those of its workspaces.
	for _, folder := range folders {
		s.walk(folder)
	}
}

func (s *installedSearch) addTree(projectDir, modules string) {
	info, err := fs.Stat(s.fsys, modules)
	if errors.Is(err, fs.ErrPermission) {
		s.Unreadable = append(s.Unreadable, Unreadable{modules, textfile.Cause(err)})
	}
	if s.workspaces[projectDir] || err != nil || !info.IsDir() {
		return
	}
	s.Trees = append(s.Trees, modules)
	for _, folder := range project.WorkspaceFolders(s.fsys, projectDir) {
		s.workspaces[path.Join(projectDir, folder)] = true
	}
}
