package fix

import (
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

const (
	manifestName  = "package.json"
	pnpmSettings  = "pnpm-workspace.yaml"
	berrySettings = ".yarnrc.yml"
)

// declarations returns the places that hold the range a workspace asks for: its
// manifest, or the catalog that the manifest refers to.
func (f files) declarations(dir, name string) []field {
	var found []field
	for _, section := range []string{"dependencies", "optionalDependencies", "devDependencies", "peerDependencies"} {
		// A peer range is a promise to others. It decides the version only when alone.
		if section == "peerDependencies" && len(found) > 0 {
			break
		}
		declared, ok := f.get(path.Join(dir, manifestName), section, name)
		if catalog, inCatalog := upgrade.ParseRequest(declared.value).Catalog(); inCatalog {
			declared, ok = f.catalogEntry(catalog, name)
		}
		if ok {
			found = append(found, declared)
		}
	}
	return found
}

func (f files) catalogEntry(catalog, name string) (field, bool) {
	paths := [][]string{{"catalogs", catalog, name}}
	if catalog == "default" {
		paths = append(paths, []string{"catalog", name})
	}
	for _, p := range paths {
		for _, file := range []string{pnpmSettings, berrySettings, manifestName} {
			if entry, ok := f.get(file, p...); ok {
				return entry, true
			}
		}
		if entry, ok := f.get(manifestName, append([]string{"workspaces"}, p...)...); ok {
			return entry, true
		}
	}
	return field{}, false
}

// overrides returns the overrides that the format's package manager reads.
func (f files) overrides(format lockfile.Format) []field {
	resolutions := f.fields(manifestName, "resolutions")
	switch format {
	case lockfile.NPM:
		return f.fields(manifestName, "overrides")
	case lockfile.Bun:
		return append(f.fields(manifestName, "overrides"), resolutions...)
	case lockfile.PNPM:
		return slices.Concat(f.fields(pnpmSettings, "overrides"), f.fields(manifestName, "pnpm", "overrides"), resolutions)
	}
	return resolutions
}
