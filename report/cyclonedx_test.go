package report

import (
	"slices"
	"strings"
	"testing"
	"time"

	cdx "github.com/CycloneDX/cyclonedx-go"
)

func decodedBOM(t *testing.T, text string) *cdx.BOM {
	t.Helper()
	var bom cdx.BOM
	if err := cdx.NewBOMDecoder(strings.NewReader(text), cdx.BOMFileFormatJSON).Decode(&bom); err != nil {
		t.Fatal(err)
	}
	return &bom
}

// checkBOMReferences checks what the schema cannot: each reference has one target.
func checkBOMReferences(t *testing.T, bom *cdx.BOM) {
	t.Helper()
	defined := map[string]int{bom.Metadata.Component.BOMRef: 1}
	var used []string
	for _, c := range *bom.Components {
		defined[c.BOMRef]++
	}
	for _, d := range *bom.Dependencies {
		used = append(append(used, d.Ref), *d.Dependencies...)
	}
	for _, v := range *bom.Vulnerabilities {
		defined[v.BOMRef]++
		used = append(used, v.BOMRef, (*v.Affects)[0].Ref)
	}
	for _, ref := range used {
		if defined[ref] != 1 {
			t.Errorf("%s is defined %d times", ref, defined[ref])
		}
	}
}

func TestCycloneDXReferencesResolve(t *testing.T) {
	for _, r := range allFixtures() {
		checkBOMReferences(t, decodedBOM(t, rendered(t, r, CycloneDX, fixtureOptions)))
	}
}

func TestCycloneDXDescribesTheProject(t *testing.T) {
	bom := decodedBOM(t, rendered(t, fullFixture(), CycloneDX, fixtureOptions))
	if bom.Metadata.Component.Name != "shop" || len(*bom.Components) != 7 || len(*bom.Vulnerabilities) != 7 {
		t.Fatalf("%s has %d components and %d vulnerabilities", bom.Metadata.Component.Name, len(*bom.Components),
			len(*bom.Vulnerabilities))
	}
	proxy, relay, glob := (*bom.Components)[1], (*bom.Components)[2], (*bom.Components)[3]
	if proxy.Group != "@acme" || proxy.Name != "proxy" || proxy.Scope != "required" ||
		!slices.Equal(*proxy.Hashes, []cdx.Hash{{Algorithm: "SHA-512", Value: strings.Repeat("ab", 64)}}) {
		t.Errorf("%+v", proxy)
	}
	if glob.Scope != "excluded" || glob.Hashes != nil || relay.Hashes != nil {
		t.Errorf("%+v\n%+v", glob, relay)
	}
	if d := (*bom.Dependencies)[2]; d.Ref != proxy.PackageURL || !slices.Equal(*d.Dependencies, []string{relay.PackageURL}) {
		t.Errorf("%+v", d)
	}
	v := (*bom.Vulnerabilities)[1]
	if (*v.Affects)[0].Ref != proxy.BOMRef || !slices.Equal(*v.CWEs, []int{22}) || (*v.Ratings)[0].Method != "CVSSv31" ||
		(*(*bom.Vulnerabilities)[2].Ratings)[0].Method != "CVSSv4" {
		t.Errorf("%+v", v)
	}
	if early, ignored := (*bom.Vulnerabilities)[5].Analysis, (*bom.Vulnerabilities)[6].Analysis; early.State != "in_triage" ||
		ignored.State != "in_triage" || ignored.Detail == "" {
		t.Errorf("early warning %+v, ignored %+v", early, ignored)
	}
}

func TestCycloneDXMergesLockfiles(t *testing.T) {
	r := fullFixture()
	glob := r.Lockfiles[0].Components[4]
	glob.Scope = "prod"
	r.Lockfiles = append(r.Lockfiles, Lockfile{Path: "api/yarn.lock", Components: []Component{
		{Package: Package{Name: "shop", Version: "1.0.0"}, Source: "workspace", DependsOn: []int{1}}, glob,
	}})
	bom := decodedBOM(t, rendered(t, r, CycloneDX, fixtureOptions))
	checkBOMReferences(t, bom)
	if merged := (*bom.Components)[4]; len(*bom.Components) != 9 || len(*(*bom.Dependencies)[0].Dependencies) != 2 ||
		merged.Scope != "required" || len(*merged.Properties) != 2 {
		t.Errorf("%d components; root %+v; merged %+v", len(*bom.Components), (*bom.Dependencies)[0], merged)
	}
}

func TestCycloneDXSerialNumberFollowsContent(t *testing.T) {
	serial := func(r *Report, o Options) string {
		return decodedBOM(t, rendered(t, r, CycloneDX, o)).SerialNumber
	}
	later := fixtureOptions
	later.Now = later.Now.Add(time.Minute)
	if first := serial(fullFixture(), fixtureOptions); first != serial(fullFixture(), later) ||
		first == serial(cleanFixture(), fixtureOptions) {
		t.Error("the serial number must change with the content, and only with it")
	}
}
