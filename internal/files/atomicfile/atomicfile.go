// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with what write produces. If anything fails the
// old file stays as it was. A symbolic link is followed, its permissions and owner are kept, and
// a device, pipe or open descriptor, which cannot be replaced, is written to directly.
func Write(path string, write func(io.Writer) error) error { return WriteLike(path, "", write) }

// WriteLike is Write, but a new file gets the owner of the file model.
func WriteLike(path, model string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err == nil && (!old.Mode().IsRegular() || isDescriptor(path)) {
		flags := os.O_WRONLY
		if old.Mode().IsRegular() {
			flags |= os.O_APPEND
		}
		file, err := os.OpenFile(path, flags, 0)
		if err != nil {
			return err
		}
		return errors.Join(fill(file, write), file.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temporary := filepath.Join(filepath.Dir(path), ".fscan-"+rand.Text()+".tmp")
	if err = replace(path, temporary, model, old, write); err != nil {
		os.Remove(temporary)
	}
	// The temporary name means nothing to the user.
	var pathError *fs.PathError
	if errors.As(err, &pathError) && pathError.Path == temporary {
		pathError.Path = path
	}
	return err
}

// Replaces reports whether there is a file at path that Write would replace.
func Replaces(path string) bool {
	old, err := os.Stat(path)
	return err == nil && old.Mode().IsRegular() && !isDescriptor(path)
}

// isDescriptor is true of names such as /dev/stdout. The file behind one may be a
// log that others are writing to.
func isDescriptor(path string) bool {
	dir := filepath.Dir(path)
	return dir == "/dev" || dir == "/dev/fd" || dir == "/proc/self/fd"
}

func replace(path, temporary, model string, old fs.FileInfo, write func(io.Writer) error) error {
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	if old == nil {
		if like, err := os.Stat(model); err == nil {
			giveOwner(file, like)
		}
	} else {
		giveOwner(file, old)
		if err := file.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := fill(file, write); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

func fill(file *os.File, write func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err := write(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

// ReadIfPresent returns nil for what is absent, or is no regular file.
func ReadIfPresent(file string) ([]byte, error) {
	info, err := os.Stat(file)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil, nil
	}
	return os.ReadFile(file)
}

// RemoveLeftovers deletes the temporary files that a killed Write of path, or of a file beside it, left.
func RemoveLeftovers(path string) {
	removeLeftoversIn(filepath.Dir(path))
	if target, err := filepath.EvalSymlinks(path); err == nil && target != path {
		removeLeftoversIn(filepath.Dir(target))
	}
}

func removeLeftoversIn(dir string) {
	leftovers, _ := fs.Glob(os.DirFS(dir), ".fscan-*.tmp") // The pattern is well formed.
	for _, name := range leftovers {
		os.Remove(filepath.Join(dir, name))
	}
}
