package fix

import (
	"path"
	"slices"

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
		if catalog, inCatalog := spec.Parse(declared.Value).Catalog(); inCatalog {
			declared, ok = s.catalogEntry(catalog, name)
		}
		if ok {
			found = append(found, declared)
		}
	}
	return found
}

func (s *state) catalogEntry(catalog, name string) (edit.Field, bool) {
	paths := [][]string{{"catalogs", catalog, name}}
	if catalog == "default" {
		paths = append(paths, []string{"catalog", name})
	}
	for _, keys := range paths {
		for _, place := range s.manager.Catalogs {
			if entry, ok := s.files.Get(place.File, slices.Concat(place.Keys, keys)...); ok {
				return entry, true
			}
		}
	}
	return edit.Field{}, false
}
