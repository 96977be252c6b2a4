package lockfile

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/project"
)

// manager returns the package manager that writes the lockfile.
func (b *builder) manager() project.Manager {
	return project.WriterOf(b.Format, b.Path)
}

// section returns a part of a JSON or YAML file beside the lockfile, which is parsed once.
func (b *builder) section(file string, keys ...string) doctree.Node {
	return project.Place{File: file, Keys: keys}.Read(b.fsys, b.beside())
}

// setting returns a setting that pnpm takes from its own file or from .npmrc.
func (b *builder) setting(name string) string { return project.PNPMSetting(b.fsys, b.beside(), name) }

// npmrc returns the value of a key in the project's .npmrc.
func (b *builder) npmrc(key string) string { return b.section(project.NPMSettings, key).Text() }

// catalogEntry looks a "catalog:" request up in the project's settings.
func (b *builder) catalogEntry(name, request string) (project.CatalogEntry, bool) {
	if !strings.HasPrefix(request, "catalog:") {
		return project.CatalogEntry{}, false
	}
	if b.catalogs == nil {
		b.catalogs = b.manager().ReadCatalogs(b.fsys, b.beside())
	}
	return b.catalogs.Find(name, request)
}

// throughCatalog returns what a request stands for: itself, unless a catalog has it.
func (b *builder) throughCatalog(name, request string) string {
	if entry, ok := b.catalogEntry(name, request); ok {
		return entry.Spec
	}
	if entry, ok := b.lockedCatalogs.Find(name, request); ok {
		return entry.Spec
	}
	return request
}
