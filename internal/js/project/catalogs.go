package project

import (
	"cmp"
	"io/fs"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// CatalogEntry is the request that a "catalog:" stands for.
type CatalogEntry struct {
	// Place leads to the entry.
	Place
	Line int
	Spec string
	// Version is what a pnpm lockfile resolved it to.
	Version string
}

// Catalogs holds entries by the names of their catalog and their package.
type Catalogs map[[2]string]CatalogEntry

// ReadCatalogs reads the catalogs of the project in dir.
func (m Manager) ReadCatalogs(fsys fs.FS, dir string) Catalogs {
	catalogs := Catalogs{}
	for _, place := range m.Catalogs {
		catalogs.add(place, place.Read(fsys, dir))
	}
	return catalogs
}

// CatalogsIn reads the catalogs that a section of a lockfile records.
func CatalogsIn(file string, section doctree.Node) Catalogs {
	catalogs := Catalogs{}
	catalogs.add(Place{File: file}, section)
	return catalogs
}

func (c Catalogs) add(place Place, section doctree.Node) {
	add := func(name string, at Place, catalog doctree.Node) {
		for item := range catalog.All() {
			request := cmp.Or(item.Text(), item.Get("specifier").Text())
			c[[2]string{name, item.Key()}] = CatalogEntry{
				Place: at.Below(item.Key()), Line: item.Line(),
				Spec: request[:min(len(request), maxRangeSize)], Version: item.Get("version").Text(),
			}
		}
	}
	add(spec.DefaultCatalog, place.Below("catalog"), section.Get("catalog"))
	for catalog := range section.Get("catalogs").All() {
		add(catalog.Key(), place.Below("catalogs", catalog.Key()), catalog)
	}
}

// Find returns the entry that a request for a package refers to, if it does.
func (c Catalogs) Find(name, request string) (CatalogEntry, bool) {
	catalog, ok := spec.Request{Range: request}.Catalog()
	if !ok {
		return CatalogEntry{}, false
	}
	entry, ok := c[[2]string{catalog, name}]
	return entry, ok
}
