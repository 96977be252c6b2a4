package since

import (
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/internal/files/paths"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/lockfile"
)

// Folder is a folder that the user named, or that of a named lockfile, in its Base.
type Folder struct {
	*Base
	// dir is its absolute path; name, its path in the repository.
	dir, name string
	isFile    bool
}

// Folder places the absolute folder dir in the repository.
func (b *Base) Folder(dir string, isFile bool) *Folder {
	manifest, _ := b.NameOf(filepath.Join(dir, project.FileName))
	return &Folder{Base: b, dir: dir, name: path.Dir(manifest), isFile: isFile}
}

// AddHidden notes the ref's lockfiles in f, and adds to what was found there those
// that a change has hidden, behind .gitignore or a link to a folder. One that is gone
// leaves its manifest, which is reported unless another lockfile covers it.
func (f *Folder) AddHidden(found *discover.Result, exclude []string) {
	known := lists.Set(slices.Concat(found.Lockfiles, found.Manifests))
	add := func(list *[]string, name string) (exists bool) {
		if known[name] {
			return true
		}
		if _, err := fs.Stat(os.DirFS(f.dir), name); err != nil {
			return false
		}
		if actual, _ := paths.Within(paths.Resolved(f.dir), paths.ResolvedFolder(filepath.Join(f.dir, name))); !known[actual] {
			*list = append(*list, name)
			known[name] = true
		}
		return true
	}
	for _, inRepository := range f.lockfiles[f.name] {
		name, _ := paths.Within(f.name, inRepository)
		if discover.Skips(exclude, name) {
			continue
		}
		f.scanned[inRepository] = true
		// Discovery knows when bun's binary lockfile counts.
		if f.isFile || path.Base(name) == project.BunBinaryLockfile || add(&found.Lockfiles, name) {
			continue
		}
		if file := path.Join(path.Dir(name), project.FileName); !discover.Skips(exclude, file) {
			add(&found.Manifests, file)
		}
	}
}

// counts reports whether one of the ref's lockfiles can be the origin of one in f.
// What the scan would have passed over was never accepted. But where f itself is new,
// it may have come from anywhere.
func (f *Folder) counts(name string) bool {
	return f.scanned[name] || f.isFile || len(f.lockfiles[f.name]) == 0
}

// LostLockfile names the ref's lockfile that covered a manifest, if it is gone. Both are relative to f.
func (f *Folder) LostLockfile(manifest string) (string, bool) {
	name := f.vanished().covered[path.Join(f.name, path.Dir(manifest))]
	relative, _ := paths.Within(f.name, name)
	return relative, f.scanned[name]
}

// Lockfile is one of a ref's lockfiles.
type Lockfile struct {
	base *Base
	name string
}

// Removed yields the lockfiles that the change removes from f, by their names below it.
// It passes over those in compared, which something has replaced, and adds the rest to it.
func (f *Folder) Removed(compared map[Lockfile]bool) iter.Seq2[string, *Comparison] {
	return func(yield func(string, *Comparison) bool) {
		for _, name := range f.lockfiles[f.name] {
			old := f.vanished().byName[name]
			if old == nil || !f.scanned[name] || compared[Lockfile{f.Base, name}] {
				continue
			}
			compared[Lockfile{f.Base, name}] = true
			relative, _ := paths.Within(f.name, name)
			if !yield(relative, &Comparison{Base: f.Base, name: name, Before: []*lockfile.Graph{old}}) {
				return
			}
		}
	}
}
