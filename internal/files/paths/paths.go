// Package paths answers questions about absolute paths on the disk.
package paths

import (
	"os"
	"path/filepath"
)

// FolderOf returns the folder to scan for an absolute path: itself, or a file's own.
func FolderOf(file string) (dir string, isFile bool, err error) {
	info, err := os.Stat(file)
	if err != nil || info.IsDir() {
		return file, false, err
	}
	return filepath.Dir(file), true, nil
}

// Within returns file's path below dir, with forward slashes, if it is below it.
func Within(dir, file string) (string, bool) {
	relative, err := filepath.Rel(dir, file)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// FoldersAbove lists the folders that hold a file, the nearest first.
func FoldersAbove(file string) []string {
	var folders []string
	for dir := filepath.Dir(file); dir != file; file, dir = dir, filepath.Dir(dir) {
		folders = append(folders, dir)
	}
	return folders
}

// Resolved follows symbolic links as far as the path exists.
func Resolved(file string) string {
	if target, err := filepath.EvalSymlinks(file); err == nil || file == filepath.Dir(file) {
		return filepath.Clean(target)
	}
	return ResolvedFolder(file)
}

// ResolvedFolder follows the links that lead to a file, and not the file itself.
func ResolvedFolder(file string) string {
	return filepath.Join(Resolved(filepath.Dir(file)), filepath.Base(file))
}
