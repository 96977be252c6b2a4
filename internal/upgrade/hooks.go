package upgrade

import (
	"bytes"
	"io/fs"
	"path"

	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
)

// hooksOf names the code by which a project takes part in resolving it, or returns "".
// fscan fix does not run such code, and so cannot work on that project.
func hooksOf(files fs.FS, g *lockfile.Graph) string {
	if g.Format != lockfile.NPM && g.Format != lockfile.PNPM {
		return ""
	}
	if g.Format == lockfile.PNPM {
		if hooks := PNPMHooks(files, path.Dir(g.Path)); hooks != "" {
			return hooks
		}
	}
	text, _ := textfile.Read(files, g.Path) // g was read from it.
	return LockedHooks(text)
}

// LockedHooks names the project's code that a lockfile says it was resolved with, or returns "".
func LockedHooks(lock []byte) string {
	switch {
	case bytes.Contains(lock, []byte(`"npmExtensionHash"`)):
		return "an .npm-extension file"
	case bytes.Contains(lock, []byte("\npnpmfileChecksum:")):
		return "a pnpmfile"
	}
	return ""
}

// PNPMHooks names the code by which the project in dir takes part in pnpm's resolving, or returns "".
func PNPMHooks(files fs.FS, dir string) string {
	for _, name := range []string{".pnpmfile.cjs", ".pnpmfile.mjs", "pnpmfile.js"} {
		if _, err := fs.Stat(files, path.Join(dir, name)); err == nil {
			return name
		}
	}
	settings := project.Place{File: project.PNPMSettings}.Read(files, dir)
	inManifest := project.Place{File: project.FileName, Keys: []string{"pnpm"}}.Read(files, dir)
	switch pnpmfile := settings.Get("pnpmfile"); {
	case pnpmfile.Text() != "" || pnpmfile.Len() > 0:
		return "a pnpmfile"
	case settings.Get("configDependencies").Len()+inManifest.Get("configDependencies").Len() > 0:
		return "configDependencies"
	}
	return ""
}
