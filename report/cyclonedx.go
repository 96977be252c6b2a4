package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// writeCycloneDX writes one bill of materials for all the lockfiles.
func writeCycloneDX(w io.Writer, r *Report, o Options) error {
	inventory := &cdxInventory{byRef: map[string]*cdxComponent{}}
	root := inventory.addLockfiles(r.Lockfiles)
	bom := cdxBOM{
		Schema: "http://cyclonedx.org/schema/bom-1.6.schema.json", Format: "CycloneDX", SpecVersion: "1.6", Version: 1,
		Metadata: cdxMetadata{
			Tools:      cdxTools{[]cdxComponent{{Type: "application", Name: "fscan", Version: o.toolVersion()}}},
			Component:  root,
			Properties: cdxScanProperties(r, o),
		},
		Vulnerabilities: cdxVulnerabilities(r, inventory),
	}
	for _, c := range inventory.components {
		if c != root {
			bom.Components = append(bom.Components, c)
		}
		slices.Sort(c.dependsOn)
		bom.Dependencies = append(bom.Dependencies, cdxDependency{c.Ref, slices.Compact(c.dependsOn)})
	}
	if !r.Complete {
		bom.Compositions = []cdxComposition{{"incomplete", []string{root.Ref}}}
	}

	// The serial number comes from the content, so the same scan gets the same one.
	content := sha256.New()
	if err := plaintext.WriteJSON(content, bom); err != nil {
		return err
	}
	bom.SerialNumber = "urn:uuid:" + stableUUID(string(content.Sum(nil)))
	if !o.Now.IsZero() {
		bom.Metadata.Timestamp = o.Now.UTC().Format(time.RFC3339)
	}
	return plaintext.WriteJSON(w, bom)
}

func cdxScanProperties(r *Report, o Options) []cdxProperty {
	var properties []cdxProperty
	add := func(name, value string) {
		properties = append(properties, cdxProperty{"fscan:" + name, plaintext.Line(value)})
	}
	add("complete", strconv.FormatBool(r.Complete))
	add("verdict", r.verdict())
	add("data", r.dataAge(o.Now))
	for _, n := range r.Problems {
		add("problem:"+n.Code, n.String())
	}
	for _, n := range r.Warnings {
		add("warning:"+n.Code, n.String())
	}
	for _, change := range r.Policy.Changes {
		add("policyChange", change)
	}
	return properties
}

// cdxInventory holds a registry package once, however many lockfiles have it.
type cdxInventory struct {
	components []*cdxComponent
	byRef      map[string]*cdxComponent
}

// addLockfiles returns the component that the bill describes: the project, or
// one that stands for the scan if there are several.
func (inv *cdxInventory) addLockfiles(lockfiles []Lockfile) *cdxComponent {
	var projects []string
	for _, l := range lockfiles {
		added := make([]*cdxComponent, len(l.Components))
		for i, c := range l.Components {
			added[i] = inv.add(l.Path, c)
		}
		for i, c := range l.Components {
			for _, dependency := range c.DependsOn {
				if added[dependency] != added[i] {
					added[i].dependsOn = append(added[i].dependsOn, added[dependency].Ref)
				}
			}
		}
		if len(added) > 0 {
			added[0].Type = "application"
			projects = append(projects, added[0].Ref)
		}
	}
	if len(projects) == 1 {
		return inv.byRef[projects[0]]
	}
	root := &cdxComponent{Type: "application", Ref: "scan", Name: "scanned projects", dependsOn: projects}
	inv.components = slices.Insert(inv.components, 0, root)
	return root
}

func (inv *cdxInventory) add(lockfile string, c Component) *cdxComponent {
	const longestVersion = 1024
	ref := cmp.Or(c.PURL, percentEncode(lockfile, "-._~/")+"#"+c.Source+":"+percentEncode(c.nameAtVersion(), "-._~/@"))
	component := inv.byRef[ref]
	// A package is excluded, CycloneDX's word for not used at run time, only if every lockfile agrees.
	scope := map[string]string{"prod": "required", "dev": "excluded"}[c.Scope]
	if component == nil {
		component = &cdxComponent{Type: "library", Ref: ref, Name: cmp.Or(c.Name, lockfile), Version: clip(c.Version, longestVersion), Scope: scope, PURL: c.PURL}
		if group, name, scoped := strings.Cut(c.Name, "/"); scoped && strings.HasPrefix(group, "@") {
			component.Group, component.Name = group, name
		}
		if c.PURL == "" {
			component.Properties = []cdxProperty{{"fscan:source", c.Source}}
		}
		inv.byRef[ref] = component
		inv.components = append(inv.components, component)
	} else if scope == "required" || component.Scope == "excluded" {
		component.Scope = scope
	}
	for _, hash := range cdxHashes(c.Integrity) {
		component.Hashes = appendNew(component.Hashes, hash)
	}
	component.Properties = appendNew(component.Properties, cdxProperty{"fscan:lockfile", lockfile})
	return component
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// cdxHashes reads Subresource Integrity values. Yarn Berry's checksum is of its
// own archive, not of the published package, and so gives none.
func cdxHashes(integrity string) []cdxHash {
	var hashes []cdxHash
	for value := range strings.FieldsSeq(integrity) {
		algorithm, encoded, _ := strings.Cut(value, "-")
		size := map[string]int{"sha1": 20, "sha256": 32, "sha384": 48, "sha512": 64}[algorithm]
		if digest, err := base64.StdEncoding.DecodeString(encoded); err == nil && size > 0 && len(digest) == size {
			hashes = append(hashes, cdxHash{"SHA-" + algorithm[len("sha"):], hex.EncodeToString(digest)})
		}
	}
	return hashes
}

// cdxVulnerabilities lists each finding apart, since the remedy and the ignore
// belong to one package in one lockfile.
func cdxVulnerabilities(r *Report, inventory *cdxInventory) []cdxVulnerability {
	var vulnerabilities []cdxVulnerability
	for _, e := range r.entries(standingConfirmed, standingEarlyWarning, standingIgnored) {
		a := e.Advisory
		v := cdxVulnerability{
			Ref:            e.identity(Options{}),
			ID:             a.ID,
			Source:         cdxSource{cdxAuthority(a.ID), linkTarget(a.URL)},
			Ratings:        []cdxRating{{a.Score, a.Severity, cdxMethod(a.Vector), a.Vector}},
			CWEs:           cweNumbers(a),
			Description:    a.headline(),
			Recommendation: e.solution(plainMarkup(), e.Lockfile),
			// A report decoded from JSON has findings but no components.
			Affects:    []cdxAffected{{inventory.add(e.Lockfile, Component{Package: e.Package, Source: "registry"}).Ref}},
			Properties: cdxFindingProperties(e),
		}
		for _, alias := range a.Aliases {
			v.References = append(v.References, cdxReference{alias, cdxSource{cdxAuthority(alias), advisoryPage(alias)}})
		}
		if v.Source.URL != "" {
			v.Advisories = []cdxSource{{URL: v.Source.URL}}
		}
		if day, err := time.Parse(time.DateOnly, a.Published); err == nil {
			v.Published = day.Format(time.RFC3339)
		}
		switch e.standing {
		case standingEarlyWarning:
			v.Analysis = cdxAnalysis{"in_triage", "An early warning that no other source confirms."}
		case standingIgnored:
			// An ignore may accept a risk, so it is no claim of "not_affected".
			v.Analysis.Detail = plaintext.Line(e.ignoreNote())
		}
		vulnerabilities = append(vulnerabilities, v)
	}
	return vulnerabilities
}

func cdxFindingProperties(e entry) []cdxProperty {
	var properties []cdxProperty
	add := func(applies bool, name, value string) {
		if applies {
			properties = append(properties, cdxProperty{"fscan:" + name, value})
		}
	}
	add(true, "lockfile", e.Lockfile)
	add(true, "blocking", strconv.FormatBool(e.Blocking))
	add(e.FixedIn != "", "fixedIn", e.FixedIn)
	add(e.UpgradeTo != "", "upgradeTo", e.UpgradeTo)
	add(e.Existing, "existing", "true")
	add(e.standing == standingIgnored, "ignored", "true")
	add(e.standing == standingEarlyWarning, "earlyWarning", "true")
	add(e.Advisory.Malware, "malware", "true")
	add(e.Advisory.Exploited, "exploited", "true")
	add(e.Advisory.EPSS > 0, "epss", strconv.FormatFloat(e.Advisory.EPSS, 'f', -1, 64))
	add(e.Advisory.NotInOSV, "notInOsv", "true")
	return properties
}

func cdxAuthority(id string) string {
	prefix, _, _ := strings.Cut(id, "-")
	return map[string]string{"GHSA": "GitHub", "CVE": "CVE", "EUVD": "ENISA", "MAL": "OSV"}[prefix]
}

func cdxMethod(vector string) string {
	version, _, _ := strings.Cut(vector, "/")
	switch {
	case version == "CVSS:4.0":
		return "CVSSv4"
	case version == "CVSS:3.1":
		return "CVSSv31"
	case version == "CVSS:3.0":
		return "CVSSv3"
	case strings.HasPrefix(version, "AV:"):
		return "CVSSv2"
	}
	return ""
}
