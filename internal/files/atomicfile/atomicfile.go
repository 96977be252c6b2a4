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
// old file stays as it was. A symbolic link is followed, permissions are kept, and
// a device, pipe or open descriptor, which cannot be replaced, is written to directly.
func Write(path string, write func(io.Writer) error) error {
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
	if err = replace(path, temporary, old, write); err != nil {
		os.Remove(temporary)
	}
	// The temporary name means nothing to the user.
	var pathError *fs.PathError
	if errors.As(err, &pathError) && pathError.Path == temporary {
		pathError.Path = path
	}
	return err
}

// isDescriptor is true of names such as /dev/stdout. The file behind one may be a
// log that others are writing to.
func isDescriptor(path string) bool {
	dir := filepath.Dir(path)
	return dir == "/dev" || dir == "/dev/fd" || dir == "/proc/self/fd"
}

func replace(path, temporary string, old fs.FileInfo, write func(io.Writer) error) error {
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	if old != nil {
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
