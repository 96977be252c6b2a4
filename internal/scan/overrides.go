package scan

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/manifest"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// overrides returns the specs that a project forces, by package name. They only
// refine the advice, so a file that cannot be read has none.
func (j *job) overrides(format lockfile.Format) map[string][]string {
	specs := map[string][]string{}
	var collect func(node doctree.Node, parent string)
	collect = func(node doctree.Node, parent string) {
		for entry := range node.All() {
			if entry.Len() > 0 {
				collect(entry, entry.Key())
				continue
			}
			name := upgrade.OverriddenName([]string{parent, entry.Key()})
			specs[name] = append(specs[name], entry.Text())
		}
	}
	for _, section := range overrideSections(os.DirFS(filepath.Dir(j.file())), format) {
		collect(section, "")
	}
	return specs
}

func overrideSections(project fs.FS, format lockfile.Format) []doctree.Node {
	m, err := manifest.Read(project, manifest.FileName)
	if err != nil {
		return nil
	}
	overrides, resolutions := m.Document.Get("overrides"), m.Document.Get("resolutions")
	switch format {
	case lockfile.NPM, lockfile.Deno:
		return []doctree.Node{overrides}
	case lockfile.Bun:
		return []doctree.Node{overrides, resolutions}
	case lockfile.PNPM:
		sections := []doctree.Node{m.Document.Get("pnpm").Get("overrides"), resolutions}
		text, _ := textfile.Read(project, "pnpm-workspace.yaml")
		if documents, err := doctree.ParseYAML(text); err == nil && len(documents) > 0 {
			sections = append(sections, documents[0].Get("overrides"))
		}
		return sections
	}
	return []doctree.Node{resolutions}
}
