package project

import (
	"io/fs"
	"slices"
)

// WorkspaceFolders lists the workspaces of the project in dir, relative to it, whichever manager it uses.
func WorkspaceFolders(fsys fs.FS, dir string) []string {
	all := WorkspaceGlobs(fsys, dir)
	folders, _ := all.Find(fsys, dir)
	return slices.DeleteFunc(folders, func(folder string) bool { return !all.Include(folder) })
}

// WorkspaceGlobs returns the globs of the project in dir, whichever manager it uses.
func WorkspaceGlobs(fsys fs.FS, dir string) Workspaces {
	var all Workspaces
	var read []Place
	for _, manager := range Managers {
		for _, place := range manager.Workspaces {
			if !slices.ContainsFunc(read, func(p Place) bool { return p.File == place.File }) {
				// Globs that are refused name no folder.
				globs, _ := WorkspacesOf(place.Read(fsys, dir))
				all, read = append(all, globs...), append(read, place)
			}
		}
	}
	return all
}
