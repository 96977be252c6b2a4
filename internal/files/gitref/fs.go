package gitref

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"
)

const (
	regular fs.FileMode = 0
	folder              = fs.ModeDir
	link                = fs.ModeSymlink

	maxLinks      = 40
	submoduleMode = "160000"
)

// kindOf reads git's file mode.
func kindOf(mode string) fs.FileMode {
	switch mode {
	case "040000", submoduleMode:
		return folder
	case "120000":
		return link
	}
	return regular
}

// entry is an fs.FileInfo. Only an opened file's has a size.
type entry struct {
	name       string
	repository *objects
	object     string
	kind       fs.FileMode
	size       int64
	children   []*entry
}

func (e *entry) Name() string       { return e.name }
func (e *entry) Size() int64        { return e.size }
func (e *entry) Mode() fs.FileMode  { return e.kind | 0o444 }
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) IsDir() bool        { return e.kind == folder }
func (e *entry) Sys() any           { return nil }

// Open implements fs.FS. It follows symbolic links that stay inside the tree.
func (t *Tree) Open(name string) (fs.File, error) {
	e, err := t.lookUp(name, maxLinks)
	var data []byte
	if err == nil && e.kind == regular {
		data, err = e.repository.blob(e.object)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	opened := &file{Reader: bytes.NewReader(data), info: *e}
	opened.info.size = int64(len(data))
	return opened, nil
}

func (t *Tree) lookUp(name string, linksLeft int) (*entry, error) {
	if !fs.ValidPath(name) {
		return nil, fs.ErrNotExist
	}
	at, parts := ".", strings.Split(name, "/")
	for i, part := range parts {
		e := t.entries[path.Join(at, part)]
		if e == nil {
			return nil, fs.ErrNotExist
		}
		if e.kind == link {
			target, err := e.repository.blob(e.object)
			switch {
			case err != nil:
				return nil, err
			case linksLeft == 0:
				return nil, errors.New("too many symbolic links")
			case path.IsAbs(string(target)):
				return nil, fs.ErrNotExist
			}
			return t.lookUp(path.Join(at, string(target), path.Join(parts[i+1:]...)), linksLeft-1)
		}
		at = path.Join(at, part)
	}
	return t.entries[at], nil
}

// file is an open file or folder.
type file struct {
	*bytes.Reader
	info entry
}

func (f *file) Stat() (fs.FileInfo, error) { return &f.info, nil }
func (f *file) Close() error               { return nil }

func (f *file) ReadDir(n int) ([]fs.DirEntry, error) {
	children := f.info.children
	if n > 0 && len(children) == 0 {
		return nil, io.EOF
	} else if n > 0 {
		children = children[:min(n, len(children))]
	}
	f.info.children = f.info.children[len(children):]
	entries := make([]fs.DirEntry, len(children))
	for i, child := range children {
		entries[i] = fs.FileInfoToDirEntry(child)
	}
	return entries, nil
}
