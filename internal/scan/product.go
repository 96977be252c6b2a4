package scan

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/internal/files/paths"
	"github.com/fscan-dev/fscan/internal/inventory"
	"github.com/fscan-dev/fscan/internal/js/purl"
	"github.com/fscan-dev/fscan/internal/scan/inputs"
	"github.com/fscan-dev/fscan/lockfile"
)

// productOf returns what SBOMs and VEX call the project of g, which is in's graph or its predecessor.
func (s *Scanner) productOf(in *inputs.Input, g *lockfile.Graph) string {
	if g.Product != "" && len(s.options.Workspaces) == 0 {
		return g.Product
	}
	root := &g.Packages[g.Roots[0]]
	name, place := root.Name, in.Path
	if name == root.Dir {
		name = ""
	}
	if !in.IsLoose {
		place = s.placeOf(cmp.Or(in.PinnedBy, in.Path))
	}
	return purl.Product(name, root.Version, place, s.options.Workspaces)
}

// places returns a function that gives a lockfile's path within its repository, which is the same from any
// working directory. Where a scan spans repositories those would collide, so it keeps the report's paths.
func (o Options) places() func(string) string {
	tops := map[string]bool{}
	for _, name := range o.Paths {
		if folder, _, err := paths.FolderOf(o.inputs().Absolute(name)); err == nil {
			top, isRepository := gitref.Root(paths.Resolved(folder))
			if !isRepository {
				top = folder
			}
			tops[top] = true
		}
	}
	if len(tops) > 1 {
		return func(name string) string { return name }
	}
	return o.RepositoryPaths()
}

// withLicenses returns in's chosen graph with the licences that the disk adds to the lockfile's.
// It reads from the top of the disk, since an install's links may lead to a store anywhere on it.
func (s *Scanner) withLicenses(in *inputs.Input) *lockfile.Graph {
	isSBOM := in.Chosen.Format == lockfile.CycloneDX || in.Chosen.Format == lockfile.SPDX
	if in.Kind != inputs.Present || in.IsLoose || isSBOM {
		return in.Chosen
	}
	g := *in.Chosen
	g.Packages = slices.Clone(g.Packages)
	top := filepath.VolumeName(in.Root) + string(filepath.Separator)
	dir, _ := paths.Within(top, filepath.Dir(in.File()))
	inventory.AddLicenses(&g, s.disk.Folder(top, nil), dir)
	return &g
}
