package upgrade

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/manifest"
)

// Settings is what a project's files say about versions, beyond its declared ranges.
type Settings struct {
	// Overrides and Extensions are by the name of the package that they ask for.
	Overrides  map[string][]manifest.Override
	Extensions map[string][]Extension
	// patched holds name@version for each patch.
	patched map[string]bool
}

// Extension is a dependency that packageExtensions adds to a package.
type Extension struct {
	manifest.Place
	Parent, Spec string
}

// ReadSettings reads the settings of the project in dir.
func ReadSettings(m manifest.Manager, files fs.FS, dir string) Settings {
	s := Settings{Overrides: map[string][]manifest.Override{}, Extensions: map[string][]Extension{}, patched: map[string]bool{}}
	for _, override := range m.ReadOverrides(files, dir) {
		s.Overrides[override.Name] = append(s.Overrides[override.Name], override)
		if patched, ok := strings.CutPrefix(override.Spec, "patch:"); ok {
			patched, _, _ = strings.Cut(patched, "#")
			s.patched[strings.Replace(patched, "@npm%3A", "@", 1)] = true
		}
	}
	// A manager keeps its patches beside its overrides.
	for _, place := range m.Overrides {
		place.Keys = slices.Concat(place.Keys[:len(place.Keys)-1], []string{"patchedDependencies"})
		for patch := range place.Read(files, dir).All() {
			s.patched[patch.Key()] = true
		}
	}
	for _, place := range m.Extensions {
		s.readExtensions(place, place.Read(files, dir))
	}
	return s
}

func (s Settings) readExtensions(place manifest.Place, section doctree.Node) {
	for extended := range section.All() {
		parent, _ := manifest.SplitName(extended.Key())
		for added := range extended.Get("dependencies").All() {
			keys := slices.Concat(place.Keys, []string{extended.Key(), "dependencies", added.Key()})
			extension := Extension{manifest.Place{File: place.File, Keys: keys}, parent, added.Text()}
			s.Extensions[added.Key()] = append(s.Extensions[added.Key()], extension)
		}
	}
}

// IsPatched reports whether the project has a patch for exactly this version,
// which an upgrade would lose.
func (s Settings) IsPatched(name, version string) bool { return s.patched[name+"@"+version] }

// ExtensionFor returns the extension by which parent needs a version of a package.
func (s Settings) ExtensionFor(parent, name, version string) (Extension, bool) {
	for _, extension := range s.Extensions[name] {
		if holds, _ := ParseRequest(extension.Spec).Admits(version); holds && extension.Parent == parent {
			return extension, true
		}
	}
	return Extension{}, false
}

// PNPMHooks names the code by which the project in dir takes part in pnpm's resolving, or
// returns "". fscan fix does not run such code, and so cannot work on that project.
func PNPMHooks(files fs.FS, dir string) string {
	for _, name := range []string{".pnpmfile.cjs", ".pnpmfile.mjs", "pnpmfile.js"} {
		if _, err := fs.Stat(files, path.Join(dir, name)); err == nil {
			return name
		}
	}
	settings := manifest.Place{File: manifest.PNPMSettings}.Read(files, dir)
	inManifest := manifest.Place{File: manifest.FileName, Keys: []string{"pnpm"}}.Read(files, dir)
	switch pnpmfile := settings.Get("pnpmfile"); {
	case pnpmfile.Text() != "" || pnpmfile.Len() > 0:
		return "a pnpmfile"
	case settings.Get("configDependencies").Len()+inManifest.Get("configDependencies").Len() > 0:
		return "configDependencies"
	}
	return ""
}
