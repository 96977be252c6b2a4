package inventory

import (
	"iter"
	"strings"

	"github.com/spdx/tools-golang/spdx/v2/common"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/lockfile"
)

func (r *sbomReader) readSPDX(document doctree.Node) error {
	version := document.Get("spdxVersion")
	if r.Version = strings.TrimPrefix(version.Text(), "SPDX-"); before(r.Version, ".") != "2" {
		return r.errorAt(r.lineOf(version), "unsupported SPDX version %.40s; export the SBOM as SPDX 2.3 or CycloneDX", r.Version)
	}
	for creator := range fieldItems(field(document, "creationInfo"), "creators") {
		_, tool, _ := strings.Cut(creator.Text(), ": ")
		r.noteTool(before(tool, "-")) // as in "Tool: npm/cli-11.0.0"
	}
	count := 0
	for range fieldItems(document, "packages") {
		count++
	}
	if err := r.see(count); err != nil {
		return err
	}
	r.Packages[r.root].Name = fieldText(document, "name")
	project := describedPackage(document)
	for item := range fieldItems(document, "packages") {
		c := r.componentOfPackage(item)
		if project != "" && c.ref == project {
			r.setProject(c)
			project = "" // Another package with the same id is matched.
		} else {
			r.addComponent(c)
		}
	}
	r.linkRelationships(document)
	if comment := field(document, "comment"); strings.HasPrefix(comment.Text(), facts.IncompleteMark) {
		r.noteIncomplete(comment)
	}
	return nil
}

// relationship says that one element is of some kind to another, as in "a DEPENDS_ON b".
type relationship struct{ a, kind, b string }

func relationshipsOf(document doctree.Node) iter.Seq[relationship] {
	return func(yield func(relationship) bool) {
		for id := range fieldItems(document, "documentDescribes") {
			if !yield(relationship{kind: common.TypeRelationshipDescribe, b: id.Text()}) {
				return
			}
		}
		for item := range fieldItems(document, "relationships") {
			if !yield(relationship{fieldText(item, "spdxElementId"), fieldText(item, "relationshipType"), fieldText(item, "relatedSpdxElement")}) {
				return
			}
		}
	}
}

// describedPackage returns the project's id. An SBOM that describes several packages has none, and all are matched.
func describedPackage(document doctree.Node) (project string) {
	for link := range relationshipsOf(document) {
		var id string
		switch link.kind {
		case common.TypeRelationshipDescribe:
			id = link.b
		case common.TypeRelationshipDescribeBy:
			id = link.a
		default:
			continue
		}
		if project != "" && project != id {
			return ""
		}
		project = id
	}
	return project
}

func (r *sbomReader) componentOfPackage(node doctree.Node) component {
	c := component{
		ref: fieldText(node, "SPDXID"), name: fieldText(node, "name"), version: fieldText(node, "versionInfo"),
		address: fieldText(node, "downloadLocation"), folder: fieldText(node, "packageFileName"), line: r.lineOf(node),
		kind: strings.ReplaceAll(strings.ToLower(fieldText(node, "primaryPackagePurpose")), "_", "-"),
	}
	for reference := range fieldItems(node, "externalRefs") {
		locator := fieldText(reference, "referenceLocator")
		isPURL := fieldText(reference, "referenceType") == common.TypePackageManagerPURL || strings.HasPrefix(locator, "pkg:")
		if isPURL && !strings.HasPrefix(c.purl, "pkg:npm/") {
			c.purl = locator
		}
	}
	// SPDX has no properties, so fscan's own documents keep them in the comment.
	for word := range strings.FieldsSeq(fieldText(node, "comment")) {
		switch name, value, _ := strings.Cut(word, "="); {
		case name == "fscan:source":
			c.stateSource(value)
		case name == "fscan:scope" && (value == string(lockfile.Prod) || value == string(lockfile.Dev)):
			c.scope = lockfile.Scope(value)
		}
	}
	if r.byManager && isOwnFolder(c.folder) {
		c.source = lockfile.Workspace
	}
	return c
}

func (r *sbomReader) linkRelationships(document doctree.Node) {
	// Some tools call every dependency a plain one, so that says "production" only where others are marked.
	plain := lockfile.Undeclared
	for link := range relationshipsOf(document) {
		if r.byNPM || link.kind == common.TypeRelationshipDevDependencyOf {
			plain = lockfile.Regular
			break
		}
	}
	for link := range relationshipsOf(document) {
		switch link.kind {
		case common.TypeRelationshipDependsOn, common.TypeRelationshipHasPrerequisite:
			r.depend(link.a, link.b, plain)
		case common.TypeRelationshipDependencyOf, common.TypeRelationshipPrerequisiteFor, common.TypeRelationshipOptionalDependencyOf:
			r.depend(link.b, link.a, plain)
		case common.TypeRelationshipRuntimeDependencyOf:
			r.depend(link.b, link.a, lockfile.Regular)
		case common.TypeRelationshipDevDependencyOf, common.TypeRelationshipTestDependencyOf:
			r.depend(link.b, link.a, lockfile.Development)
		}
	}
}
