// Package manifest reads package.json files and the workspace patterns in them.
package manifest

import (
	"io/fs"

	"github.com/fscan-dev/fscan/internal/doctree"
	"github.com/fscan-dev/fscan/internal/textfile"
)

// FileName is the name of a manifest in its folder.
const FileName = "package.json"

// Manifest is what a package.json says about dependencies.
type Manifest struct {
	Path, Name, Version string
	// Document is the whole file, for the sections that list dependencies.
	Document doctree.Node
}

// Read reads the manifest at name. As in Node.js, the last of a repeated key wins.
func Read(fsys fs.FS, name string) (*Manifest, error) {
	data, err := textfile.Read(fsys, name)
	if err != nil {
		return nil, err
	}
	document, err := doctree.ParseJSON(data)
	if err != nil {
		return nil, err
	}
	if document.Kind() != doctree.Map {
		return nil, &doctree.Error{Line: document.Line(), Message: "the file is not a JSON object"}
	}
	return &Manifest{Path: name, Name: document.Get("name").Text(), Version: document.Get("version").Text(), Document: document}, nil
}

// HasDependencies reports whether installing the package would fetch anything
// besides peers.
func (m *Manifest) HasDependencies() bool {
	for _, section := range []string{"dependencies", "devDependencies", "optionalDependencies"} {
		if m.Document.Get(section).Len() > 0 {
			return true
		}
	}
	return false
}
