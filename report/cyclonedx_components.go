package report

import (
	"strings"

	cdx "github.com/CycloneDX/cyclonedx-go"

	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// cdxComponents returns every component but the subject, and the whole graph.
func cdxComponents(b *bill) ([]cdx.Component, []cdx.Dependency) {
	components, dependencies := make([]cdx.Component, 0, len(b.items)), make([]cdx.Dependency, 0, len(b.items))
	for _, item := range b.items {
		if item != b.subject {
			components = append(components, cdxComponent(item))
		}
		dependencies = append(dependencies, cdx.Dependency{Ref: item.ref, Dependencies: new(append([]string{}, item.dependsOn...))})
	}
	return components, dependencies
}

func cdxComponent(item *billItem) cdx.Component {
	c := cdx.Component{
		Type: cdx.ComponentTypeLibrary, BOMRef: item.ref, PackageURL: item.purl, Name: item.name, Version: item.version,
		// Excluded is CycloneDX's word for not used at run time.
		Scope:    map[string]cdx.Scope{"prod": cdx.ScopeRequired, "dev": cdx.ScopeExcluded}[item.scope],
		Licenses: cdxLicenses(item.license), Evidence: cdxEvidence(item.findings),
	}
	if item.isProject {
		c.Type = cdx.ComponentTypeApplication
	}
	if group, name, scoped := strings.Cut(item.name, "/"); scoped && strings.HasPrefix(group, "@") {
		c.Group, c.Name = group, name
	}
	for _, d := range item.digests {
		c.Hashes = appendTo(c.Hashes, cdx.Hash{Algorithm: cdx.HashAlgorithm("SHA-" + d.sha), Value: d.hex})
	}
	if item.source != "" && item.source != "registry" {
		c.Properties = appendTo(c.Properties, cdxProperty("source", item.source))
	}
	for _, lockfile := range item.lockfiles {
		c.Properties = appendTo(c.Properties, cdxProperty("lockfile", lockfile))
	}
	return c
}

func cdxLicenses(stated string) *cdx.Licenses {
	const declared = cdx.LicenseAcknowledgementDeclared
	l := readLicense(stated)
	// CycloneDX's schema lists the ids that it takes, and lags behind SPDX.
	if l.text == "Brian-Gladman-3-Clause-no-conversion" || l.text == "MVT-1.1" {
		l.kind = licenseExpression
	}
	switch l.kind {
	case licenseID:
		return &cdx.Licenses{{License: &cdx.License{ID: l.text, Acknowledgement: declared}}}
	case licenseExpression:
		return &cdx.Licenses{{Expression: l.text, Acknowledgement: new(declared)}}
	case licenseInWords:
		return &cdx.Licenses{{License: &cdx.License{Name: l.text, Acknowledgement: declared}}}
	default:
		return nil
	}
}

// cdxEvidence records where the project's source uses a component, as the usage of its findings shows.
func cdxEvidence(findings []render.Entry) *cdx.Evidence {
	var occurrences *[]cdx.EvidenceOccurrence
	for _, e := range findings {
		if e.Usage == nil {
			continue
		}
		for _, evidence := range e.Usage.Evidence {
			context := plaintext.Line(render.JoinSentences(e.Advisory.ID+": "+render.UsageLabel(e.Usage), evidence.Detail))
			occurrences = appendTo(occurrences, cdx.EvidenceOccurrence{Location: evidence.Path, Line: &evidence.Line, AdditionalContext: context})
		}
	}
	if occurrences == nil {
		return nil
	}
	return &cdx.Evidence{Occurrences: occurrences}
}
