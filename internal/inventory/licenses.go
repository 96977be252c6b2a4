package inventory

import (
	"cmp"
	"io/fs"
	"path"
	"slices"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
)

// AddLicenses gives the packages of g the licences that its lockfile lacks: from the manifests
// of the project in dir, and from installed packages of the same name and version.
func AddLicenses(g *lockfile.Graph, fsys fs.FS, dir string) {
	for i := range g.Packages {
		if p := &g.Packages[i]; p.Dir != "" {
			if m, err := project.Read(fsys, path.Join(dir, p.Dir, project.FileName)); err == nil {
				p.License = cmp.Or(m.License(), p.License)
			}
		}
	}
	lacksLicense := func(p lockfile.Package) bool { return p.License == "" && p.Dir == "" && p.Version != "" }
	if !slices.ContainsFunc(g.Packages, lacksLicense) {
		return
	}
	installed := installedLicenses(g, fsys, dir)
	for i, p := range g.Packages {
		if lacksLicense(p) {
			g.Packages[i].License = installed[release{p.Name, p.Version}]
		}
	}
}

// installedLicenses passes over what cannot be read, since an SBOM then only says that it knows no licence.
func installedLicenses(g *lockfile.Graph, fsys fs.FS, dir string) map[release]string {
	w := newModulesWalk(fsys, dir)
	for _, root := range g.Roots {
		owner := w.links.realOrSame(path.Join(dir, g.Packages[root].Dir))
		w.walk(path.Join(owner, modulesFolder), owner)
	}
	licenses := map[release]string{}
	for _, f := range w.folders {
		if !f.isLinkedFolder {
			licenses[f.stated] = cmp.Or(licenses[f.stated], f.license)
		}
	}
	return licenses
}
