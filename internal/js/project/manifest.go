// Package project reads what a project asks for: its package.json, workspaces and
// overrides. It holds the table of package managers, which says where each keeps them.
package project

import (
	"io/fs"
	"iter"

	"github.com/fscan-dev/fscan/internal/files/doctree"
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

// Read reads the manifest at name. As in Node.js, the last of a repeated key wins.
func Read(fsys fs.FS, name string) (*Manifest, error) {
	file := ReadFile(fsys, name)
	if file.Err != nil {
		return nil, file.Err
	}
	if file.Document.Kind() != doctree.Map {
		return nil, &doctree.Error{Line: file.Document.Line(), Message: "the file is not a JSON object"}
	}
	return Of(name, file.Document), nil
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
