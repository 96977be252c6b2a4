package report

import (
	"crypto/sha256"
	"io"
	"strings"

	"github.com/spdx/tools-golang/spdx/v2/common"
	spdx "github.com/spdx/tools-golang/spdx/v2/v2_3"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

const spdxUnknown = "NOASSERTION"

// writeSPDX writes one bill of materials for all the lockfiles. SPDX 2.3 has no place for findings.
func writeSPDX(w io.Writer, r *facts.Report, o Options) error {
	b := newBill(r.Lockfiles)
	document := &spdx.Document{
		SPDXVersion: spdx.Version, DataLicense: spdx.DataLicense, SPDXIdentifier: "DOCUMENT",
		DocumentName: plaintext.Line(Package{Name: b.subject.name, Version: b.subject.version}.NameAtVersion()),
		CreationInfo: &spdx.CreationInfo{
			Creators: []common.Creator{{CreatorType: "Tool", Creator: "fscan-" + o.toolVersion()}}, Created: o.timestamp(),
			CreatorComment: coverageOf(r, o.Now),
		},
	}
	if !r.Complete {
		document.DocumentComment = facts.IncompleteMark
	}
	relate := func(from common.ElementID, kind string, to common.ElementID) {
		document.Relationships = append(document.Relationships, &spdx.Relationship{
			RefA: common.DocElementID{ElementRefID: from}, Relationship: kind, RefB: common.DocElementID{ElementRefID: to},
		})
	}
	relate(document.SPDXIdentifier, common.TypeRelationshipDescribe, spdxID(b.subject))
	licenses := spdxLicenses{ids: map[string]string{}}
	for _, item := range b.items {
		document.Packages = append(document.Packages, spdxPackage(item, licenses.declare(item.license)))
		for _, ref := range item.dependsOn {
			if dependency := b.byRef[ref]; item.source == "workspace" && dependency.scope == "dev" {
				relate(spdxID(dependency), common.TypeRelationshipDevDependencyOf, spdxID(item))
			} else {
				relate(spdxID(item), common.TypeRelationshipDependsOn, spdxID(dependency))
			}
		}
	}
	document.OtherLicenses = licenses.others

	id, err := contentUUID(document)
	if err != nil {
		return err
	}
	document.DocumentNamespace = "https://spdx.org/spdxdocs/fscan-" + id
	return plaintext.WriteJSON(w, document)
}

// contentUUID gives a document an id that no other has.
func contentUUID[T any](document T) (string, error) {
	content := sha256.New()
	err := plaintext.WriteJSON(content, document)
	return stableUUID(string(content.Sum(nil))), err
}

func spdxPackage(item *billItem, license string) *spdx.Package {
	p := &spdx.Package{
		PackageSPDXIdentifier: spdxID(item), PackageName: item.name, PackageVersion: item.version, PrimaryPackagePurpose: "LIBRARY",
		// A lockfile's addresses may name a private registry, or hold a token.
		PackageDownloadLocation: spdxUnknown,
		PackageLicenseDeclared:  license, PackageLicenseConcluded: spdxUnknown, PackageCopyrightText: spdxUnknown,
	}
	if item.isProject {
		p.PrimaryPackagePurpose = "APPLICATION"
	}
	if item.source != "" {
		p.PackageComment = "fscan:source=" + item.source + " fscan:scope=" + item.scope
	}
	if item.purl != "" {
		p.PackageExternalReferences = []*spdx.PackageExternalReference{
			{Category: common.CategoryPackageManager, RefType: common.TypePackageManagerPURL, Locator: item.purl},
		}
	}
	for _, d := range item.digests {
		p.PackageChecksums = append(p.PackageChecksums, common.Checksum{Algorithm: common.ChecksumAlgorithm("SHA" + d.sha), Value: d.hex})
	}
	return p
}

func spdxID(item *billItem) common.ElementID {
	return common.ElementID("Package-" + spdxName(item.name+"-"+item.version, item.ref))
}

// spdxName spells text in the few characters that an id may have. A hash of key keeps apart what that makes alike.
func spdxName(text, key string) string {
	const longest, hashLength = 80, 12
	words := strings.FieldsFunc(text, func(r rune) bool { return !render.IsAlphanumeric(r) && r != '.' })
	name, hash := strings.Join(words, "-"), stableUUID(key)
	return name[:min(len(name), longest)] + "-" + hash[len(hash)-hashLength:]
}

// spdxLicenses collects the licences that are not on SPDX's list, which a document must define itself.
type spdxLicenses struct {
	ids    map[string]string
	others []*spdx.OtherLicense
}

// declare returns the expression for a licence as a package states it.
func (all *spdxLicenses) declare(stated string) string {
	l := readLicense(stated)
	switch {
	case l.kind == noLicense:
		return spdxUnknown
	case l.kind != licenseInWords:
		return l.text
	case all.ids[l.text] == "":
		all.ids[l.text] = "LicenseRef-" + spdxName(l.text, l.text)
		all.others = append(all.others, &spdx.OtherLicense{
			LicenseIdentifier: all.ids[l.text], LicenseName: l.text, ExtractedText: l.text,
			LicenseComment: "These are the package's own words for its licence, and not the licence's text.",
		})
	}
	return all.ids[l.text]
}
