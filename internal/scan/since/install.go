package since

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

const modulesFolder = "node_modules"

// WithInstallOf returns the ref's files beside the working tree's node_modules folders. Verdicts
// depend on what is installed, so without them a finding could seem to change when no code did.
func (b *Base) WithInstallOf(disk fs.FS) fs.FS { return withInstall{b.Files, disk} }

type withInstall struct{ ref, disk fs.FS }

// holderOf returns the disk for what is in a node_modules folder that the ref has not committed.
func (w withInstall) holderOf(name string) fs.FS {
	parts := strings.Split(name, "/")
	i := slices.Index(parts, modulesFolder)
	if i < 0 {
		return w.ref
	}
	if _, err := fs.Stat(w.ref, path.Join(parts[:i+1]...)); err == nil {
		return w.ref
	}
	return w.disk
}

func (w withInstall) Open(name string) (fs.File, error) { return w.holderOf(name).Open(name) }

func (w withInstall) Stat(name string) (fs.FileInfo, error) { return fs.Stat(w.holderOf(name), name) }

func (w withInstall) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(w.holderOf(name), name) }

func (w withInstall) ReadLink(name string) (string, error) {
	return fs.ReadLink(w.holderOf(name), name)
}

func (w withInstall) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.holderOf(name), name)
	at, isListed := slices.BinarySearchFunc(entries, modulesFolder, func(entry fs.DirEntry, target string) int {
		return strings.Compare(entry.Name(), target)
	})
	if err != nil || isListed {
		return entries, err
	}
	if info, err := w.Lstat(path.Join(name, modulesFolder)); err == nil {
		entries = slices.Insert(slices.Clone(entries), at, fs.FileInfoToDirEntry(info))
	}
	return entries, nil
}
