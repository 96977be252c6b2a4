package resolve

import (
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/textfile"
)

type listing struct {
	entries []fs.DirEntry
	err     error
}

// List returns the entries of a folder, in order.
func (r *Resolver) List(dir string) ([]fs.DirEntry, error) {
	known, ok := r.listings[dir]
	if !ok {
		known.entries, known.err = fs.ReadDir(r.fsys, dir)
		r.listings[dir] = known
	}
	return known.entries, known.err
}

// Entry returns what a folder's listing says of name, or nil.
func (r *Resolver) Entry(name string) fs.DirEntry {
	if entry := r.entryFrom(name); entry != nil && entry.Name() == path.Base(name) {
		return entry
	}
	return nil
}

func (r *Resolver) hasEntryStarting(name string) bool {
	_, start := path.Split(name)
	entry := r.entryFrom(name)
	return start == "" || start == "." || (entry != nil && strings.HasPrefix(entry.Name(), start))
}

// entryFrom returns the first entry of name's folder that does not sort before it, or nil.
func (r *Resolver) entryFrom(name string) fs.DirEntry {
	entries, err := r.List(path.Dir(name))
	i, _ := slices.BinarySearchFunc(entries, path.Base(name), func(e fs.DirEntry, base string) int {
		return strings.Compare(e.Name(), base)
	})
	if err != nil || i == len(entries) {
		return nil
	}
	return entries[i]
}

// MaxSettingsSize is that of the largest manifest or file of settings that is read.
const MaxSettingsSize = 1 << 20

// SmallText returns the content of a settings file, or "" if it cannot be had.
func (r *Resolver) SmallText(name string) string {
	if r.Entry(name) == nil {
		return ""
	}
	if info, err := fs.Stat(r.fsys, name); err != nil || info.Size() > MaxSettingsSize {
		return ""
	}
	text, _ := textfile.Read(r.fsys, name)
	return string(text)
}

// Within reports whether name is dir or lies under it.
func Within(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// Upwards yields dir and the folders above it, as far as the root of its repository.
func (r *Resolver) Upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != "." && r.Entry(path.Join(dir, ".git")) == nil {
			dir = path.Dir(dir)
		}
	}
}
