package upgrade

import (
	"io/fs"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// Settings is what a project's files say about versions, beyond its declared ranges.
type Settings struct {
	// Overrides and Extensions are by the name of the package that they ask for.
	Overrides  map[string][]project.Override
	Extensions map[string][]Extension
}

// Extension is a dependency that packageExtensions adds to a package.
type Extension struct {
	project.Place
	Parent, Spec string
}

// ReadSettings reads the settings of the project in dir.
func ReadSettings(m project.Manager, files fs.FS, dir string) Settings {
	s := Settings{Overrides: map[string][]project.Override{}, Extensions: map[string][]Extension{}}
	for _, override := range m.ReadOverrides(files, dir) {
		s.Overrides[override.Name] = append(s.Overrides[override.Name], override)
	}
	for _, rule := range m.ReadExtensions(files, dir) {
		for added := range rule.Rule.Get("dependencies").All() {
			extension := Extension{rule.Below("dependencies", added.Key()), rule.Name, added.Text()}
			s.Extensions[added.Key()] = append(s.Extensions[added.Key()], extension)
		}
	}
	return s
}

// ExtensionFor returns the extension by which parent needs a version of a package.
func (s Settings) ExtensionFor(parent, name, version string) (Extension, bool) {
	for _, extension := range s.Extensions[name] {
		if holds, _ := spec.Parse(extension.Spec).Admits(version); holds && extension.Parent == parent {
			return extension, true
		}
	}
	return Extension{}, false
}
