package lockfile

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/CycloneDX/cyclonedx-go"

	"github.com/fscan-dev/fscan/internal/files/doctree"
)

func (r *sbomReader) readCycloneDX(document doctree.Node, data []byte) error {
	version := document.Get("specVersion")
	r.Version = version.Text()
	var bom cyclonedx.BOM
	err := cyclonedx.NewBOMDecoder(bytes.NewReader(data), cyclonedx.BOMFileFormatJSON).Decode(&bom)
	switch {
	case errors.Is(err, cyclonedx.ErrInvalidSpecVersion):
		return r.errorAt(version.Line(), "unsupported CycloneDX version %.40s; upgrade fscan, or export the SBOM as version 1.6", r.Version)
	case err != nil:
		return r.invalid(err, data)
	case bom.Components == nil && bom.Vulnerabilities != nil && bom.Dependencies == nil:
		return r.errorAt(0, "this CycloneDX file has statements on vulnerabilities and lists no components; scan the SBOM that it is about")
	}
	metadata := valueOf(bom.Metadata)
	for _, tool := range valueOf(valueOf(metadata.Tools).Tools) { // npm writes the older form.
		r.noteTool(path.Join(tool.Vendor, tool.Name))
	}
	for _, tool := range valueOf(valueOf(metadata.Tools).Components) {
		r.noteTool(path.Join(tool.Group, tool.Name))
	}
	if project := metadata.Component; project != nil {
		node := document.Get("metadata").Get("component")
		r.setProject(r.componentOf(project, node))
		r.addComponents(project.Components, node)
	}
	r.addComponents(bom.Components, document)
	for _, d := range valueOf(bom.Dependencies) {
		for _, ref := range valueOf(d.Dependencies) {
			r.depend(d.Ref, ref, r.kindOfEdge(d.Ref, ref))
		}
	}
	if slices.ContainsFunc(valueOf(bom.Compositions), isIncomplete) {
		r.addGap(Gap{Path: r.Path, Line: document.Get("compositions").Line(), Stale: true,
			Message: "the SBOM says that it is incomplete, so the project may have packages that were not checked"})
	}
	r.settle()
	return nil
}

func isIncomplete(c cyclonedx.Composition) bool {
	return strings.HasPrefix(string(c.Aggregate), "incomplete")
}

// valueOf reads one of the library's optional fields.
func valueOf[T any](field *T) (value T) {
	if field != nil {
		value = *field
	}
	return value
}

// addComponents adds the components that a node holds, and those nested in them.
func (r *sbomReader) addComponents(list *[]cyclonedx.Component, holder doctree.Node) {
	components := valueOf(list)
	nodes := nodesOf(holder.Get("components"), len(components))
	for i := range components {
		c := &components[i]
		if c.Type != cyclonedx.ComponentTypeFile || c.PackageURL != "" {
			r.addComponent(r.componentOf(c, nodes[i]))
		}
		r.addComponents(c.Components, nodes[i])
	}
}

func (r *sbomReader) componentOf(from *cyclonedx.Component, node doctree.Node) component {
	c := component{ref: from.BOMRef, name: from.Name, version: from.Version, purl: from.PackageURL, line: node.Line()}
	c.isLibrary = from.Type == cyclonedx.ComponentTypeLibrary || from.Type == cyclonedx.ComponentTypeFramework
	if from.Group != "" {
		c.name = from.Group + "/" + from.Name
	}
	switch {
	case from.Scope == cyclonedx.ScopeExcluded:
		c.scope = Dev
	case from.Scope == cyclonedx.ScopeRequired, r.byManager:
		c.scope = Prod
	}
	for _, reference := range valueOf(from.ExternalReferences) {
		if reference.Type == cyclonedx.ERTypeDistribution {
			c.address = reference.URL
		}
	}
	for _, property := range valueOf(from.Properties) {
		isSet, value := property.Value == "true", property.Value
		switch property.Name {
		case "cdx:npm:package:development":
			if isSet {
				c.scope = Dev
			}
		case "cdx:npm:package:private":
			if isSet {
				c.source = Workspace
			}
		case "cdx:npm:package:path":
			if r.byManager && isOwnFolder(value) {
				c.source = Workspace
			}
		case "fscan:source":
			if slices.Contains([]Source{Git, Tarball, File, Workspace, JSR, Bundle, Other}, Source(value)) {
				c.source = Source(value)
			}
		}
	}
	return c
}

// isOwnFolder reports whether npm's path for a package is that of a workspace or a linked folder.
func isOwnFolder(dir string) bool { return dir != "" && !strings.Contains(dir, modulesFolder) }

// kindOfEdge derives an edge's kind from the scopes at its ends, since CycloneDX's edges have none.
func (r *sbomReader) kindOfEdge(fromRef, toRef string) Kind {
	from, to := r.Packages[r.byRef[fromRef]], r.Packages[r.byRef[toRef]]
	switch {
	case to.Scope == Dev && from.Source == Workspace:
		return Development
	case to.Scope == "":
		return Undeclared
	}
	return Regular
}
