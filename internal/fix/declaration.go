package fix

import (
	"path"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// declarations returns the places that hold the range a workspace asks for: its
// manifest, or the catalog that the manifest refers to.
func (s *state) declarations(dir, name string) []edit.Field {
	file := path.Join(dir, project.FileName)
	if s.files[file] == nil {
		file = path.Join(dir, project.YAMLFileName)
	}
	var found []edit.Field
	for _, section := range []string{"dependencies", "optionalDependencies", "devDependencies", "peerDependencies"} {
		// A peer range is a promise to others. It decides the version only when alone.
		if section == "peerDependencies" && len(found) > 0 {
			break
		}
		declared, ok := s.files.Get(file, section, name)
		if _, inCatalog := spec.Parse(declared.Value).Catalog(); inCatalog {
			entry, isListed := s.manager.ReadCatalogs(s.files.FS(), ".").Find(name, declared.Value)
			if !isListed {
				continue
			}
			declared, ok = s.files.Get(entry.File, entry.Keys...)
		}
		if ok {
			found = append(found, declared)
		}
	}
	return found
}
