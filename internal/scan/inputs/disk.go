package inputs

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing/fstest"

	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// Overlay holds, by absolute path, content that a scan takes in place of the disk's.
type Overlay map[string][]byte

// Folder returns the files below an absolute path, as a scan reads them.
func (o Options) Folder(dir string, changed Overlay) fs.FS {
	files := folder{dir, changed, o.OnRead}
	if len(changed) > 0 || o.Memory == nil {
		return project.FilesOf(files)
	}
	return o.Memory.Files(files, filepath.ToSlash(dir))
}

// folder is a part of the disk under an overlay.
type folder struct {
	dir     string
	overlay Overlay
	onRead  func(path string)
}

// holderOf returns the overlay if it has the file, or else the disk.
func (f folder) holderOf(name string) fs.FS {
	if data, ok := f.overlay[filepath.Join(f.dir, name)]; ok {
		return fstest.MapFS{name: {Data: data}}
	}
	return os.DirFS(f.dir)
}

func (f folder) Open(name string) (fs.File, error) {
	file, err := f.holderOf(name).Open(name)
	if err == nil && f.onRead != nil {
		f.onRead(filepath.Join(f.dir, name))
	}
	return file, err
}

// Stat must not fall back on Open, which waits for ever on a pipe.
func (f folder) Stat(name string) (fs.FileInfo, error) { return fs.Stat(f.holderOf(name), name) }

func (f folder) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(f.holderOf(name), name) }

func (f folder) ReadLink(name string) (string, error) { return fs.ReadLink(f.holderOf(name), name) }

func (f folder) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(os.DirFS(f.dir), name) }

const maxPolicyFile = 32 << 20

// ReadPolicyFile reads a file, by its name in a report, from anywhere on the disk.
func (o Options) ReadPolicyFile(name string) ([]byte, error) {
	file := o.Absolute(name)
	if o.OnRead != nil {
		o.OnRead(file)
	}
	info, err := os.Stat(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, textfile.Cause(err))
	}
	// Opening a pipe can wait for ever, so only one that the user names is read.
	if !info.Mode().IsRegular() && (info.IsDir() || file != o.Absolute(o.Config)) {
		return nil, fmt.Errorf("%s is not a regular file; replace or remove it", name)
	}
	opened, err := os.Open(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; grant access to it", name, textfile.Cause(err))
	}
	defer opened.Close()
	data, err := io.ReadAll(io.LimitReader(opened, maxPolicyFile+1))
	if len(data) > maxPolicyFile {
		return nil, fmt.Errorf("%s is over %d MB; check that it is the right file", name, maxPolicyFile>>20)
	}
	return data, err
}

// cancellable lists no more folders once its context ends, which stops a long search.
type cancellable struct {
	ctx context.Context
	fs.FS
}

func (c cancellable) Stat(name string) (fs.FileInfo, error) { return fs.Stat(c.FS, name) }

func (c cancellable) ReadDir(name string) ([]fs.DirEntry, error) {
	if err := c.ctx.Err(); err != nil {
		return nil, err
	}
	return fs.ReadDir(c.FS, name)
}
