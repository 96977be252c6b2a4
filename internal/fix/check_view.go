package fix

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/fix/fit"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
)

const modulesFolder = "node_modules"

// installedView shows the project's own source beside the node_modules of an install in the sandbox.
// The install is made when something is first read, since a comparison may not need it.
type installedView struct {
	source fs.FS
	at     *state
	// edited holds the manifests that are read from the install, since upgrades have changed them.
	edited  map[string]bool
	install func() (fs.FS, error)
	// err says why the install failed, if it was tried.
	err    error
	remove func()
}

// ownFolder is the user's folder, which is only read.
func (s *session) ownFolder() fs.FS { return os.DirFS(filepath.Dir(s.project.File)) }

func (s *session) newView(ctx context.Context, at *state, when string) *installedView {
	v := &installedView{source: s.ownFolder(), at: at, edited: map[string]bool{}, remove: func() {}}
	for name, text := range at.files {
		v.edited[name] = path.Base(name) == project.FileName && !bytes.Equal(text, s.start.files[name])
	}
	v.install = sync.OnceValues(func() (fs.FS, error) {
		s.options.progress("Installing the project %s, with scripts off, to compare its uses", when)
		var dir string
		if dir, v.err = s.box.NewFolder(); v.err == nil {
			v.remove = func() { s.box.RemoveFolder(dir) }
			v.err = s.manager.Install(ctx, at.files, dir)
		}
		return os.DirFS(dir), v.err
	})
	return v
}

// viewBefore returns the project with the old versions of some changes. The user's own install
// serves if it has them, and so does that of an earlier comparison.
func (s *session) viewBefore(ctx context.Context, changes []fit.Change) fs.FS {
	own := s.ownFolder()
	if !slices.ContainsFunc(changes, func(c fit.Change) bool { return !s.isInstalledIn(own, c) }) {
		return own
	}
	if s.before == nil || slices.ContainsFunc(changes, func(c fit.Change) bool { return !s.before.at.has(changedFrom(c)) }) {
		s.before = s.newView(ctx, s.current, "without the upgrades")
	}
	return s.before
}

// isInstalledIn reports whether only the project's code meets a change, and gets its old version from fsys.
func (s *session) isInstalledIn(fsys fs.FS, c fit.Change) bool {
	found := false
	for _, d := range s.current.edgesTo(changedFrom(c)) {
		if !d.Direct {
			continue
		}
		version := project.Place{File: project.FileName, Keys: []string{"version"}}
		installed := version.Read(fsys, path.Join(s.current.graph.Packages[d.From].Dir, modulesFolder, d.Name)).Text()
		if installed == "" {
			installed = version.Read(fsys, path.Join(modulesFolder, d.Name)).Text()
		}
		if found = installed == c.From; !found {
			return false
		}
	}
	return found && len(c.Forced) == 0
}

func isInModules(name string) bool { return slices.Contains(strings.Split(name, "/"), modulesFolder) }

// readFrom runs read on the file system that has name.
func readFrom[T any](v *installedView, name string, read func(fs.FS, string) (T, error)) (none T, err error) {
	if !isInModules(name) && !v.edited[name] {
		return read(v.source, name)
	}
	installed, err := v.install()
	if err != nil {
		return none, err
	}
	return read(installed, name)
}

func (v *installedView) Open(name string) (fs.File, error)      { return readFrom(v, name, fs.FS.Open) }
func (v *installedView) Lstat(name string) (fs.FileInfo, error) { return readFrom(v, name, fs.Lstat) }
func (v *installedView) ReadLink(name string) (string, error)   { return readFrom(v, name, fs.ReadLink) }

// ReadDir lists the install's node_modules in place of the project's.
func (v *installedView) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := readFrom(v, name, fs.ReadDir)
	if err != nil || isInModules(name) {
		return entries, err
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == modulesFolder })
	if name == "." || slices.ContainsFunc(v.at.graph.Packages, func(p lockfile.Package) bool { return p.Dir == name }) {
		entries = append(entries, modulesEntry{})
		slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	}
	return entries, nil
}

// modulesEntry lists a node_modules that may not be installed yet.
type modulesEntry struct{}

func (modulesEntry) Name() string               { return modulesFolder }
func (modulesEntry) IsDir() bool                { return true }
func (modulesEntry) Type() fs.FileMode          { return fs.ModeDir }
func (modulesEntry) Info() (fs.FileInfo, error) { return nil, fs.ErrNotExist }
