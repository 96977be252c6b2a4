// Package project reads what a project asks for: its package.json, workspaces and
// overrides. It holds the table of package managers, which says where each keeps them.
package project

import (
	"fmt"
	"io/fs"
	"iter"
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
)

// FileName is the name of a manifest in its folder.
const FileName = "package.json"

// pnpm reads these in a folder that has no package.json.
const (
	JSON5FileName = "package.json5"
	YAMLFileName  = "package.yaml"
)

// Manifest is what a package.json says about dependencies.
type Manifest struct {
	Path, Name, Version string
	// Document is the whole file, for the sections that list dependencies.
	Document doctree.Node
}

// The sizes in bytes of the largest manifest and the largest file of a manager's settings.
const (
	MaxSize         = 16 << 20
	MaxSettingsSize = 1 << 20
)

// ReadText returns the text of a manifest, or of a manager's settings.
func ReadText(fsys fs.FS, name string) ([]byte, error) {
	if slices.ContainsFunc(Managers, func(m Manager) bool { return slices.Contains(m.Settings, path.Base(name)) }) {
		return textfile.ReadUpTo(fsys, name, MaxSettingsSize)
	}
	return textfile.ReadUpTo(fsys, name, MaxSize)
}

// Read reads the manifest at name. As in Node.js, the last of a repeated key wins.
func Read(fsys fs.FS, name string) (*Manifest, error) {
	data, err := ReadText(fsys, name)
	if err != nil {
		return nil, err
	}
	document, err := parseJSON(data)
	if err != nil {
		return nil, err
	}
	if document.Kind() != doctree.Map {
		return nil, &doctree.Error{Line: document.Line(), Message: "the file is not a JSON object"}
	}
	return Of(name, document), nil
}

// maxValues is far below a lockfile's limit, since each may become a request or an override.
const maxValues = 200_000

func parseJSON(data []byte) (doctree.Node, error) {
	document, err := doctree.ParseJSON(data)
	if document.Size() > maxValues {
		message := fmt.Sprintf("the file holds more values than the limit of %d", maxValues)
		return doctree.Node{}, &doctree.Error{Line: document.Line(), Message: message, TooLarge: true}
	}
	return document, err
}

// Of is the manifest that a file of that name and content makes.
func Of(name string, document doctree.Node) *Manifest {
	return &Manifest{Path: name, Name: document.Get("name").Text(), Version: document.Get("version").Text(), Document: document}
}

// Dependencies yields what installing the package would fetch, besides peers.
func (m *Manifest) Dependencies() iter.Seq[doctree.Node] {
	return func(yield func(doctree.Node) bool) {
		for _, section := range []string{"dependencies", "devDependencies", "optionalDependencies"} {
			for dependency := range m.Document.Get(section).All() {
				if !yield(dependency) {
					return
				}
			}
		}
	}
}

// HasDependencies reports whether Dependencies yields any.
func (m *Manifest) HasDependencies() bool {
	for range m.Dependencies() {
		return true
	}
	return false
}
