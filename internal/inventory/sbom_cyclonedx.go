package inventory

import (
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/lockfile"
)

func (r *sbomReader) readCycloneDX(document doctree.Node) error {
	version := field(document, "specVersion")
	r.Version = version.Text()
	if !slices.Contains([]string{"", "1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6", "1.7"}, r.Version) {
		return r.errorAt(r.lineOf(version), "unsupported CycloneDX version %.40s; upgrade fscan, or export the SBOM as version 1.6", r.Version)
	}
	has := func(key string) bool { return field(document, key).Exists() }
	if has("vulnerabilities") && !has("components") && !has("dependencies") {
		return r.errorAt(0, "this CycloneDX file has statements on vulnerabilities and lists no components; scan the SBOM that it is about")
	}
	metadata := field(document, "metadata")
	for tool := range fieldItems(metadata, "tools") { // npm writes the older form.
		r.noteTool(path.Join(fieldText(tool, "vendor"), fieldText(tool, "name")))
	}
	for tool := range fieldItems(field(metadata, "tools"), "components") {
		r.noteTool(path.Join(fieldText(tool, "group"), fieldText(tool, "name")))
	}
	project := field(metadata, "component")
	if err := r.see(min(project.Len(), 1) + countComponents(project) + countComponents(document)); err != nil {
		return err
	}
	if project.Len() > 0 {
		r.setProject(r.componentOf(project))
	}
	r.addComponents(project)
	r.addComponents(document)
	for d := range fieldItems(document, "dependencies") {
		from := fieldText(d, "ref")
		for to := range fieldItems(d, "dependsOn") {
			r.depend(from, to.Text(), r.kindOfEdge(from, to.Text()))
		}
	}
	for composition := range fieldItems(document, "compositions") {
		if strings.HasPrefix(fieldText(composition, "aggregate"), "incomplete") {
			r.noteIncomplete(composition)
			break
		}
	}
	return nil
}

func countComponents(holder doctree.Node) (count int) {
	for item := range fieldItems(holder, "components") {
		count += 1 + countComponents(item)
	}
	return count
}

// addComponents adds the components that a node holds, and those nested in them.
func (r *sbomReader) addComponents(holder doctree.Node) {
	for item := range fieldItems(holder, "components") {
		r.addComponent(r.componentOf(item))
		r.addComponents(item)
	}
}

func (r *sbomReader) componentOf(node doctree.Node) component {
	c := component{
		ref: fieldText(node, "bom-ref"), name: fieldText(node, "name"), version: fieldText(node, "version"),
		purl: fieldText(node, "purl"), kind: fieldText(node, "type"), line: r.lineOf(node),
	}
	if group := fieldText(node, "group"); group != "" {
		c.name = group + "/" + c.name
	}
	switch scope := fieldText(node, "scope"); {
	case scope == "excluded":
		c.scope = lockfile.Dev
	case scope == "required", r.byManager:
		c.scope = lockfile.Prod
	}
	for reference := range fieldItems(node, "externalReferences") {
		if fieldText(reference, "type") == "distribution" {
			c.address = fieldText(reference, "url")
		}
	}
	isPrivate := c.readProperties(node)
	// A published package can call itself private too, so that needs a second sign.
	isUnfetched := c.folder == "" && c.address == "" && field(node, "hashes").Len() == 0
	switch {
	case isOwnFolder(c.folder) && (r.byManager || isPrivate), isUnfetched && r.byManager && isPrivate:
		c.source = lockfile.Workspace
	case c.purl == "" && strings.HasPrefix(c.ref, "pkg:"):
		c.purl = c.ref
	}
	return c
}

// statedSources are those that fscan's own SBOMs name in a property.
var statedSources = []lockfile.Source{
	lockfile.Git, lockfile.Tarball, lockfile.File, lockfile.Workspace, lockfile.JSR, lockfile.Bundle, lockfile.Other,
}

func (c *component) stateSource(source string) {
	if c.purl == "" && slices.Contains(statedSources, lockfile.Source(source)) {
		c.source = lockfile.Source(source)
	}
}

func (c *component) readProperties(node doctree.Node) (isPrivate bool) {
	for property := range fieldItems(node, "properties") {
		name, value := fieldText(property, "name"), fieldText(property, "value")
		c.markedNPM = c.markedNPM || strings.HasPrefix(name, "cdx:npm:")
		switch name {
		case "cdx:npm:package:development":
			if value == "true" {
				c.scope = lockfile.Dev
			}
		case "cdx:npm:package:private":
			isPrivate = value == "true"
		case "cdx:npm:package:path":
			// Of several copies, one that is installed decides.
			if c.folder == "" || isOwnFolder(c.folder) {
				c.folder = value
			}
		case "syft:package:type":
			c.markedNPM = c.markedNPM || value == "npm"
		case "fscan:source":
			c.stateSource(value)
		}
	}
	return isPrivate
}

// kindOfEdge derives an edge's kind from the scopes at its ends, since CycloneDX's edges have none.
func (r *sbomReader) kindOfEdge(fromRef, toRef string) lockfile.Kind {
	from, to := &r.Packages[r.byRef[fromRef]], &r.Packages[r.byRef[toRef]]
	switch {
	case to.Scope == lockfile.Dev && from.Source == lockfile.Workspace:
		return lockfile.Development
	case to.Scope == "":
		return lockfile.Undeclared
	}
	return lockfile.Regular
}
