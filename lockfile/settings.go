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
func (c *comparison) section(file string, keys ...string) doctree.Node {
	return project.Place{File: file, Keys: keys}.Read(c.fsys, c.beside())
}

// setting returns a setting that pnpm takes from its own file or from .npmrc.
func (c *comparison) setting(name string) string {
	return project.PNPMSetting(c.fsys, c.beside(), name)
}

// npmrc returns the value of a key in the project's .npmrc.
func (c *comparison) npmrc(key string) string { return c.section(project.NPMSettings, key).Text() }

// catalogEntry looks a "catalog:" request up in the project's settings.
func (c *comparison) catalogEntry(name, request string) (project.CatalogEntry, bool) {
	if !strings.HasPrefix(request, "catalog:") {
		return project.CatalogEntry{}, false
	}
	if c.catalogs == nil {
		c.catalogs = c.manager().ReadCatalogs(c.fsys, c.beside())
	}
	return c.catalogs.Find(name, request)
}

// throughCatalog returns what a request stands for: itself, unless a catalog has it.
func (c *comparison) throughCatalog(name, request string) string {
	if entry, ok := c.catalogEntry(name, request); ok {
		return entry.Spec
	}
	if entry, ok := c.lockedCatalogs.Find(name, request); ok {
		return entry.Spec
	}
	return request
}
