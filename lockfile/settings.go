package lockfile

import (
	"cmp"
	"strconv"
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
func (b *builder) setting(key, npmrcKey string) string {
	return cmp.Or(b.section(project.PNPMSettings, key).Text(), b.npmrc(npmrcKey))
}

// npmrc returns the value of a key in the project's .npmrc, which is parsed once.
func (b *builder) npmrc(key string) string {
	if b.npmrcValues == nil {
		text, _ := project.ReadText(b.fsys, b.beside(".npmrc")) // Without the file nothing is set.
		b.npmrcValues = parseNPMRC(string(text))
	}
	return b.npmrcValues[key]
}

// parseNPMRC returns the settings of an .npmrc, where a key's last line wins.
func parseNPMRC(text string) map[string]string {
	values := map[string]string{}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if _, rest, closed := strings.Cut(line, "]"); line[0] == '[' && closed && strings.TrimSpace(rest) == "" {
			break // The keys of a section are not settings.
		}
		key, value, _ := strings.Cut(line, "=")
		values[strings.TrimSuffix(iniText(key), "[]")] = cmp.Or(iniText(value), "true")
	}
	return values
}

// iniText returns a key or value of an .npmrc without its comment, quotes and escapes.
func iniText(text string) string {
	text = strings.TrimSpace(before(before(text, "#"), ";"))
	if unquoted, err := strconv.Unquote(text); err == nil {
		return unquoted
	}
	return strings.Trim(text, `"'`)
}

// catalogEntry is the request that a "catalog:" stands for.
type catalogEntry struct {
	spec string
	// version is what a pnpm lockfile resolved it to.
	version string
	file    string
	line    int
}

// catalogKey returns the key of a request in a map of catalogs.
func catalogKey(name, spec string) descriptor {
	if spec == "catalog:" {
		spec = "catalog:default"
	}
	return descriptor{name, spec}
}

// addCatalogs adds the "catalog" and "catalogs" of a section.
func addCatalogs(entries map[descriptor]catalogEntry, file string, section doctree.Node) {
	add := func(name string, catalog doctree.Node) {
		for item := range catalog.All() {
			spec := cmp.Or(bounded(item), bounded(item.Get("specifier")))
			entries[descriptor{item.Key(), "catalog:" + name}] = catalogEntry{spec, item.Get("version").Text(), file, item.Line()}
		}
	}
	add("default", section.Get("catalog"))
	for catalog := range section.Get("catalogs").All() {
		add(catalog.Key(), catalog)
	}
}

// catalogEntry looks a "catalog:" request up in the project's settings.
func (b *builder) catalogEntry(name, spec string) (catalogEntry, bool) {
	if !strings.HasPrefix(spec, "catalog:") {
		return catalogEntry{}, false
	}
	if b.catalogs == nil {
		b.catalogs = map[descriptor]catalogEntry{}
		for _, place := range b.manager().Catalogs {
			addCatalogs(b.catalogs, b.beside(place.File), b.section(place.File, place.Keys...))
		}
	}
	entry, ok := b.catalogs[catalogKey(name, spec)]
	return entry, ok
}

// throughCatalog returns the request that spec stands for: itself, unless a catalog has it.
func (b *builder) throughCatalog(name, spec string) string {
	if entry, ok := b.catalogEntry(name, spec); ok {
		return entry.spec
	}
	if entry, ok := b.lockedCatalogs[catalogKey(name, spec)]; ok {
		return entry.spec
	}
	return spec
}
