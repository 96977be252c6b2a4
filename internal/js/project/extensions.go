package project

import (
	"io/fs"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// Extension is a rule of packageExtensions, by which a project adds to what a package needs.
type Extension struct {
	// Place leads to the rule, and Selector is the package that it extends.
	Place
	Selector
	// Rule has the sections of a manifest, such as "dependencies".
	Rule doctree.Node
}

// ReadExtensions lists the extensions that the manager reads for the project in dir.
func (m Manager) ReadExtensions(fsys fs.FS, dir string) []Extension {
	var extensions []Extension
	for _, place := range m.Extensions {
		for rule := range place.Read(fsys, dir).All() {
			name, request := spec.SplitName(rule.Key())
			extensions = append(extensions, Extension{place.Below(rule.Key()), Selector{name, request}, rule})
		}
	}
	return extensions
}
