package discover

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/manifest"
)

// Owner returns the lockfile of the nearest project above absDir that has that
// folder as a workspace.
func Owner(absDir string) (absLockfile string, ok bool) {
	absDir = filepath.Clean(absDir)
	for below, dir := absDir, filepath.Dir(absDir); dir != below; below, dir = dir, filepath.Dir(dir) {
		member, err := filepath.Rel(dir, absDir)
		if err != nil {
			break
		}
		fsys := os.DirFS(dir)
		for _, name := range lockfileNames {
			if _, err := fs.Stat(fsys, name); err == nil && hasWorkspace(fsys, name, filepath.ToSlash(member)) {
				return filepath.Join(dir, name), true
			}
		}
	}
	return "", false
}

func hasWorkspace(fsys fs.FS, lockfile, dir string) bool {
	lists := func(file, key string) bool {
		m, err := manifest.Read(fsys, file)
		return err == nil && manifest.WorkspacesOf(m.Document.Get(key)).Include(dir)
	}
	switch lockfile {
	case "pnpm-lock.yaml":
		data, _ := textfile.Read(fsys, "pnpm-workspace.yaml")
		documents, _ := doctree.ParseYAML(data)
		return len(documents) > 0 && manifest.WorkspacesOf(documents[0]).Include(dir)
	case "deno.lock":
		if lists("deno.json", "workspace") || lists("deno.jsonc", "workspace") {
			return true
		}
	}
	return lists(manifest.FileName, "workspaces")
}
