package report

import (
	"bytes"
	"crypto/sha256"
	"io"
	"strconv"
	"strings"
	"time"

	cdx "github.com/CycloneDX/cyclonedx-go"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// writeCycloneDX writes one bill of materials for all the lockfiles.
func writeCycloneDX(w io.Writer, r *facts.Report, o Options) error {
	b, lockfiles := newBill(r.Lockfiles), r.LockfilesByPath()
	// The remedy and the ignore belong to one package in one lockfile, so each finding stands apart.
	vulnerabilities := []cdx.Vulnerability{}
	for _, e := range render.EntriesOfKinds(r, render.Confirmed, render.EarlyWarning, render.Ignored) {
		product := productOfFinding(e.Finding, lockfiles)
		vulnerabilities = append(vulnerabilities, cdxVulnerability(e, b.addFinding(e, product).ref, product))
	}
	components, dependencies := cdxComponents(b)
	tool := cdx.Component{Type: cdx.ComponentTypeApplication, Name: "fscan", Version: o.toolVersion()}
	bom := &cdx.BOM{
		JSONSchema: "http://cyclonedx.org/schema/bom-1.6.schema.json",
		BOMFormat:  cdx.BOMFormat, SpecVersion: cdx.SpecVersion1_6, Version: 1,
		Metadata: &cdx.Metadata{
			Tools:      &cdx.ToolsChoice{Components: &[]cdx.Component{tool}},
			Component:  new(cdxComponent(b.subject)),
			Properties: cdxScanProperties(r, o),
		},
		Components: &components, Dependencies: &dependencies, Vulnerabilities: &vulnerabilities,
	}
	if !r.Complete {
		root := cdx.BOMReference(b.subject.ref)
		bom.Compositions = &[]cdx.Composition{{Aggregate: cdx.CompositionAggregateIncomplete, Assemblies: &[]cdx.BOMReference{root}}}
	}

	// The serial number comes from the content, so the same scan gets the same one.
	content := sha256.New()
	if err := cdx.NewBOMEncoder(content, cdx.BOMFileFormatJSON).Encode(bom); err != nil {
		return err
	}
	bom.SerialNumber = "urn:uuid:" + stableUUID(string(content.Sum(nil)))
	if !o.Now.IsZero() {
		bom.Metadata.Timestamp = o.Now.UTC().Format(time.RFC3339)
	}
	var encoded bytes.Buffer
	if err := cdx.NewBOMEncoder(&encoded, cdx.BOMFileFormatJSON).SetPretty(true).SetEscapeHTML(false).Encode(bom); err != nil {
		return err
	}
	return plaintext.WriteEncodedJSON(w, encoded.Bytes())
}

// appendTo adds item to one of the library's optional lists, where nil means absent.
func appendTo[T any](list *[]T, item T) *[]T {
	if list == nil {
		list = new([]T)
	}
	*list = append(*list, item)
	return list
}

func cdxProperty(name, value string) cdx.Property {
	return cdx.Property{Name: "fscan:" + name, Value: value}
}

func cdxScanProperties(r *facts.Report, o Options) *[]cdx.Property {
	var properties []cdx.Property
	add := func(name, value string) { properties = append(properties, cdxProperty(name, plaintext.Line(value))) }
	add("complete", strconv.FormatBool(r.Complete))
	add("verdict", render.NewVerdict(r).String())
	add("data", render.DataAge(r, o.Now))
	for _, n := range r.Problems {
		add("problem:"+string(n.Code), n.String())
	}
	for _, n := range r.Warnings {
		add("warning:"+string(n.Code), n.String())
	}
	for _, n := range remarksOn(r, o.Now) {
		if n.Code != "policy-change" {
			add("note:"+string(n.Code), n.String())
		}
	}
	for _, change := range r.Policy.Changes {
		add("policyChange", change)
	}
	return &properties
}

func cdxVulnerability(e render.Entry, affectedRef, product string) cdx.Vulnerability {
	a := e.Advisory
	rating := cdx.VulnerabilityRating{Severity: cdx.Severity(a.Severity), Method: cdxMethod(a.Vector), Vector: a.Vector}
	if a.Score > 0 {
		rating.Score = &a.Score
	}
	v := cdx.Vulnerability{
		BOMRef:         findingIdentity(e.Finding, Options{}),
		ID:             a.ID,
		Ratings:        &[]cdx.VulnerabilityRating{rating},
		Description:    render.AdvisoryHeadline(a),
		Recommendation: e.Solution(render.PlainMarkup(), e.Lockfile),
		Analysis:       cdxAnalysis(e),
		Affects:        &[]cdx.Affects{{Ref: affectedRef}},
		Properties:     cdxFindingProperties(e, product),
	}
	source := cdx.Source{Name: cdxAuthority(a.ID), URL: render.LinkTarget(a.URL)}
	if source != (cdx.Source{}) {
		v.Source = &source
	}
	if source.URL != "" {
		v.Advisories = &[]cdx.Advisory{{URL: source.URL}}
	}
	for _, alias := range a.Aliases {
		source := &cdx.Source{Name: cdxAuthority(alias), URL: render.AdvisoryPage(alias)}
		v.References = appendTo(v.References, cdx.VulnerabilityReference{ID: alias, Source: source})
	}
	if e.Usage != nil {
		v.Workaround = plaintext.Line(e.Usage.Workaround)
	}
	if cwes := cweNumbers(a); len(cwes) > 0 {
		v.CWEs = &cwes
	}
	if day, err := time.Parse(time.DateOnly, a.Published); err == nil {
		v.Published = day.Format(time.RFC3339)
	}
	return v
}

// cdxAnalysis says what OpenVEX does, in CycloneDX's words.
func cdxAnalysis(e render.Entry) *cdx.VulnerabilityAnalysis {
	states := map[facts.VEXStatus]cdx.ImpactAnalysisState{
		facts.Affected: cdx.IASExploitable, facts.NotAffected: cdx.IASNotAffected,
		facts.Fixed: cdx.IASResolved, facts.UnderInvestigation: cdx.IASInTriage,
	}
	assessment := e.Assess()
	return &cdx.VulnerabilityAnalysis{
		State: states[assessment.Status], Justification: cdxJustification(assessment.Justification),
		Detail: render.JoinSentences(e.Grounds(), e.AuditNotes()),
	}
}

// cdxJustification keeps CycloneDX's own words, and gives the nearest for OpenVEX's.
// Any other word would make the whole bill invalid.
func cdxJustification(word string) cdx.ImpactAnalysisJustification {
	switch justification := cdx.ImpactAnalysisJustification(word); justification {
	case cdx.IAJCodeNotPresent, cdx.IAJCodeNotReachable, cdx.IAJRequiresConfiguration, cdx.IAJRequiresDependency,
		cdx.IAJRequiresEnvironment, cdx.IAJProtectedByCompiler, cdx.IAJProtectedAtRuntime, cdx.IAJProtectedAtPerimeter,
		cdx.IAJProtectedByMitigatingControl:
		return justification
	case "component_not_present", "vulnerable_code_not_present":
		return cdx.IAJCodeNotPresent
	case "vulnerable_code_not_in_execute_path":
		return cdx.IAJCodeNotReachable
	case "vulnerable_code_cannot_be_controlled_by_adversary":
		return cdx.IAJRequiresEnvironment
	case "inline_mitigations_already_exist":
		return cdx.IAJProtectedByMitigatingControl
	}
	return ""
}

func cdxFindingProperties(e render.Entry, product string) *[]cdx.Property {
	var properties []cdx.Property
	add := func(applies bool, name, value string) {
		if applies {
			properties = append(properties, cdxProperty(name, value))
		}
	}
	add(true, "lockfile", e.Lockfile)
	add(true, "product", product)
	add(e.Package.Pin != "", "pin", e.Package.NameAtVersion())
	add(true, "blocking", strconv.FormatBool(e.Blocking))
	add(e.FixedIn != "", "fixedIn", e.FixedIn)
	add(e.UpgradeTo != "", "upgradeTo", e.UpgradeTo)
	add(e.Existing, "existing", "true")
	add(e.Kind == render.Ignored, "ignored", "true")
	add(e.Kind == render.EarlyWarning, "earlyWarning", "true")
	add(e.Advisory.Malware, "malware", "true")
	add(e.Advisory.Exploited, "exploited", "true")
	add(e.Advisory.EPSS > 0, "epss", strconv.FormatFloat(e.Advisory.EPSS, 'f', -1, 64))
	add(e.Advisory.NotInOSV, "notInOsv", "true")
	add(e.Justification != "", "justification", e.Justification)
	if e.Usage != nil {
		add(true, "usage", string(e.Usage.Status))
		add(e.Usage.LoadedBy != "", "loadedBy", string(e.Usage.LoadedBy))
		for _, evidence := range e.Usage.Evidence {
			add(true, "evidence", render.DescribeEvidence(evidence))
		}
	}
	for _, p := range e.Periods {
		add(true, "period", render.DescribePeriod(p))
	}
	for _, ref := range e.Refs {
		add(true, "ref", ref)
	}
	return &properties
}

func cdxAuthority(id string) string {
	prefix, _, _ := strings.Cut(id, "-")
	return map[string]string{"GHSA": "GitHub", "CVE": "CVE", "EUVD": "ENISA", "MAL": "OSV"}[prefix]
}

func cdxMethod(vector string) cdx.ScoringMethod {
	version, _, _ := strings.Cut(vector, "/")
	switch {
	case version == "CVSS:4.0":
		return cdx.ScoringMethodCVSSv4
	case version == "CVSS:3.1":
		return cdx.ScoringMethodCVSSv31
	case version == "CVSS:3.0":
		return cdx.ScoringMethodCVSSv3
	case strings.HasPrefix(version, "AV:"):
		return cdx.ScoringMethodCVSSv2
	}
	return ""
}
