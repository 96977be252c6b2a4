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
		if hooks := project.PNPMHooks(files, path.Dir(g.Path)); hooks != "" {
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
