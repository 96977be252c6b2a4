package project

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
)

// The sizes in bytes of the largest manifest and the largest file of a manager's settings.
const (
	MaxSize         = 16 << 20
	MaxSettingsSize = 1 << 20
)

// maxValues is far below a lockfile's limit, since each may become a request or an override.
const maxValues = 200_000

// Memory holds the manifests and settings that were read, so that each is parsed once.
// It is safe for concurrent use, and does not notice that a file changes. The zero value is ready.
type Memory struct {
	mutex sync.Mutex
	// When recent weighs maxWeight it takes the place of older, which bounds the memory.
	recent, older map[string]func() File
	weight        int
	closed        bool
}

// Files is a file system whose manifests and settings are read through a Memory.
type Files struct {
	fs.FS
	dir    string
	memory *Memory
}

// The weights are rough sizes in bytes.
const (
	maxWeight   = 16 << 20
	fileWeight  = 512
	valueWeight = 64
)

// FilesOf wraps fsys, unless it is a Files already.
func FilesOf(fsys fs.FS) *Files {
	if files, ok := fsys.(*Files); ok {
		return files
	}
	return &Files{FS: fsys, memory: &Memory{}}
}

// Files wraps the file system of the folder dir. Folders that overlap share what is read.
func (m *Memory) Files(fsys fs.FS, dir string) *Files { return &Files{FS: fsys, dir: dir, memory: m} }

// Close forgets everything, and has each later read go to the file.
func (m *Memory) Close() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.closed = true
	m.recent, m.older = nil, nil
}

func (f *Files) Stat(name string) (fs.FileInfo, error)      { return fs.Stat(f.FS, name) }
func (f *Files) Lstat(name string) (fs.FileInfo, error)     { return fs.Lstat(f.FS, name) }
func (f *Files) ReadLink(name string) (string, error)       { return fs.ReadLink(f.FS, name) }
func (f *Files) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(f.FS, name) }

func (m *Memory) loaderOf(key string, load func() File) func() File {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.closed {
		return load
	}
	if loader, ok := m.recent[key]; ok {
		return loader
	}
	if loader, ok := m.older[key]; ok {
		return loader
	}
	if m.recent == nil || m.weight >= maxWeight {
		m.older = m.recent
		m.recent = map[string]func() File{}
		m.weight = 0
	}
	m.recent[key] = sync.OnceValue(func() File {
		file := load()
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.weight += fileWeight + len(file.Text) + valueWeight*file.Document.Size()
		return file
	})
	return m.recent[key]
}

// File is a manifest or a file of settings. It is shared, and must not be changed.
type File struct {
	Text []byte
	// Document has the keys, values and lines, in one shape whatever the file's syntax.
	Document doctree.Node
	// Err says why the file cannot be read, or as a *doctree.Error why it cannot be parsed.
	Err error
}

// ReadFile reads and parses a file: once, if fsys is a Files.
func ReadFile(fsys fs.FS, name string) File {
	// Installed packages are many, and would crowd out the project's own files.
	if files, ok := fsys.(*Files); ok && fs.ValidPath(name) && !strings.Contains(name, "node_modules/") {
		return files.memory.loaderOf(path.Join(files.dir, name), func() File { return load(files.FS, name) })()
	}
	return load(fsys, name)
}

func load(fsys fs.FS, name string) File {
	limit := int64(MaxSize)
	if slices.ContainsFunc(Managers, func(m Manager) bool { return slices.Contains(m.Settings, path.Base(name)) }) {
		limit = MaxSettingsSize
	}
	text, err := textfile.ReadUpTo(fsys, name, limit)
	if err != nil {
		return File{Err: err}
	}
	document, err := Parse(name, text)
	return File{Text: text, Document: document, Err: err}
}

// Parse parses UTF-8 text in the syntax that a file of that name has.
func Parse(name string, text []byte) (doctree.Node, error) {
	switch path.Ext(name) {
	case NPMSettings:
		return doctree.ParseINI(text), nil
	case YarnSettings:
		return doctree.ParseYarnRC(text), nil
	case ".toml":
		return doctree.ParseTOML(text)
	case ".yaml", ".yml":
		documents, err := doctree.ParseYAML(text)
		if len(documents) == 0 {
			return doctree.Node{}, err
		}
		return documents[0], nil
	}
	document, err := doctree.ParseJSON(text)
	if document.Size() > maxValues {
		message := fmt.Sprintf("the file holds more values than the limit of %d", maxValues)
		return doctree.Node{}, &doctree.Error{Line: document.Line(), Message: message, TooLarge: true}
	}
	return document, err
}

// Read returns the section of the project in dir. It is absent if the file is
// absent or malformed: the package manager will say what is wrong.
func (p Place) Read(fsys fs.FS, dir string) doctree.Node {
	node := ReadFile(fsys, path.Join(dir, p.File)).Document
	for _, key := range p.Keys {
		node = node.Get(key)
	}
	return node
}
