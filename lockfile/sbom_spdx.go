package lockfile

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/spdx/tools-golang/spdx/v2/common"
	spdx "github.com/spdx/tools-golang/spdx/v2/v2_3"

	"github.com/fscan-dev/fscan/internal/files/doctree"
)

func (r *sbomReader) readSPDX(document doctree.Node, data []byte) error {
	version := document.Get("spdxVersion")
	if r.Version = strings.TrimPrefix(version.Text(), "SPDX-"); before(r.Version, ".") != "2" {
		return r.errorAt(version.Line(), "unsupported SPDX version %.40s; export the SBOM as SPDX 2.3 or CycloneDX", r.Version)
	}
	if err := r.refuseNullPackages(document); err != nil {
		return err
	}
	var sbom spdx.Document // 2.3 only adds to the earlier versions.
	if err := json.Unmarshal(data, &sbom); err != nil {
		return r.invalid(err, data)
	}
	for _, creator := range valueOf(sbom.CreationInfo).Creators {
		r.noteTool(before(creator.Creator, "-")) // as in "npm/cli-11.0.0"
	}
	r.Packages[0].Name = sbom.DocumentName
	project, hasProject := describedPackage(sbom.Relationships)
	nodes := nodesOf(document.Get("packages"), len(sbom.Packages))
	for i, p := range sbom.Packages {
		if c := r.componentOfPackage(p, nodes[i]); hasProject && p.PackageSPDXIdentifier == project {
			r.setProject(c)
		} else {
			r.addComponent(c)
		}
	}
	r.linkRelationships(sbom.Relationships)
	r.settle()
	return nil
}

// refuseNullPackages guards the library, which takes each item for a package.
func (r *sbomReader) refuseNullPackages(document doctree.Node) error {
	for section := range document.All() {
		for item := range section.All() {
			if strings.EqualFold(section.Key(), "packages") && item.Kind() != doctree.Map {
				return r.errorAt(item.Line(), `the SBOM is not valid: an item of "packages" is no package; %s`, exportSBOM)
			}
		}
	}
	return nil
}

// describedPackage returns the project. An SBOM that describes several packages has none, and all are matched.
func describedPackage(relationships []*spdx.Relationship) (id common.ElementID, ok bool) {
	var described []common.ElementID
	for _, link := range relationships {
		switch link.Relationship {
		case common.TypeRelationshipDescribe:
			described = append(described, link.RefB.ElementRefID)
		case common.TypeRelationshipDescribeBy:
			described = append(described, link.RefA.ElementRefID)
		}
	}
	if described = slices.Compact(described); len(described) != 1 {
		return "", false
	}
	return described[0], true
}

func (r *sbomReader) componentOfPackage(p *spdx.Package, node doctree.Node) component {
	c := component{
		ref: string(p.PackageSPDXIdentifier), name: p.PackageName, version: p.PackageVersion,
		address: p.PackageDownloadLocation, line: node.Line(),
		isLibrary: slices.Contains([]string{"", "LIBRARY", "FRAMEWORK"}, p.PrimaryPackagePurpose),
	}
	for _, reference := range p.PackageExternalReferences {
		isPURL := reference != nil && reference.RefType == common.TypePackageManagerPURL
		if isPURL && !strings.HasPrefix(c.purl, "pkg:npm/") {
			c.purl = reference.Locator
		}
	}
	if r.byManager && isOwnFolder(p.PackageFileName) {
		c.source = Workspace
	}
	return c
}

func (r *sbomReader) linkRelationships(relationships []*spdx.Relationship) {
	// Some tools call every dependency a plain one, so that says "production" only where others are marked.
	plain := Undeclared
	isDev := func(link *spdx.Relationship) bool { return link.Relationship == common.TypeRelationshipDevDependencyOf }
	if r.byNPM || slices.ContainsFunc(relationships, isDev) {
		plain = Regular
	}
	for _, link := range relationships {
		a, b := string(link.RefA.ElementRefID), string(link.RefB.ElementRefID)
		switch link.Relationship {
		case common.TypeRelationshipDependsOn, common.TypeRelationshipHasPrerequisite:
			r.depend(a, b, plain)
		case common.TypeRelationshipDependencyOf, common.TypeRelationshipPrerequisiteFor, common.TypeRelationshipOptionalDependencyOf:
			r.depend(b, a, plain)
		case common.TypeRelationshipRuntimeDependencyOf:
			r.depend(b, a, Regular)
		case common.TypeRelationshipDevDependencyOf, common.TypeRelationshipTestDependencyOf:
			r.depend(b, a, Development)
		}
	}
}
