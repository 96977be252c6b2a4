package report

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	spdxjson "github.com/spdx/tools-golang/json"
	"github.com/spdx/tools-golang/spdx"
	"github.com/spdx/tools-golang/spdxlib"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// validSPDX adds to the library's validator, which checks only the relationships.
func validSPDX(t *testing.T, text string) *spdx.Document {
	t.Helper()
	document, err := spdxjson.Read(strings.NewReader(text))
	if err == nil {
		err = spdxlib.ValidateDocument(document)
	}
	if err != nil {
		t.Fatal(err)
	}
	defined, wellFormed := map[string]bool{}, regexp.MustCompile(`^[A-Za-z0-9.-]+$`)
	define := func(id string) {
		if defined[id] || !wellFormed.MatchString(id) {
			t.Errorf("the id %q is repeated or malformed", id)
		}
		defined[id] = true
	}
	for _, l := range document.OtherLicenses {
		define(l.LicenseIdentifier)
	}
	for _, p := range document.Packages {
		define(string(p.PackageSPDXIdentifier))
		if l := p.PackageLicenseDeclared; l != spdxUnknown && !defined[l] && readLicense(l).kind == licenseInWords {
			t.Errorf("%s has the licence %q", p.PackageName, l)
		}
	}
	return document
}

func TestSPDXIsValid(t *testing.T) {
	for _, r := range allFixtures() {
		validSPDX(t, rendered(t, r, SPDX, fixtureOptions))
	}
	proxy := validSPDX(t, rendered(t, fullFixture(), SPDX, fixtureOptions)).Packages[2]
	sum := proxy.PackageChecksums[0]
	if proxy.PackageName != "@acme/proxy" || sum.Algorithm != "SHA512" || sum.Value != strings.Repeat("ab", 64) {
		t.Errorf("%+v", proxy)
	}
}

func TestSBOMsScanBackWithTheSameFindings(t *testing.T) {
	files := testenv.Files{"dev/package-lock.json": `{"lockfileVersion": 3, "packages": {
		"": {"name": "fastify", "version": "1.0.0", "dependencies": {"fork": "github:a/b"}, "devDependencies": {"@fastify/cors": "11.3.0"}},
		"node_modules/fork": {"version": "1.0.0", "resolved": "git+ssh://git@git.example.com/a/b.git#abc"},
		"node_modules/@fastify/cors": {"version": "11.3.0", "dev": true}}}`}
	corsProject(files, "prod", "", "'onSend'")
	dir := files.Write(t, t.TempDir())
	outcome := func(path string) map[string]bool {
		r := decoded[Report](t, scanned(t, dir, JSON, path))
		found := map[string]bool{fmt.Sprint("complete ", r.Complete): true}
		for _, f := range r.Findings {
			found[fmt.Sprint(f.Package, f.Advisory.ID)] = true
		}
		return found
	}
	check := func(path string) {
		for _, format := range []Format{SPDX, CycloneDX} {
			testenv.Files{"bom.json": scanned(t, dir, format, path)}.Write(t, dir)
			if got, want := outcome("bom.json"), outcome(path); !maps.Equal(got, want) || len(want) < 2 {
				t.Errorf("%s of %s gives %v, want %v", format, path, got, want)
			}
		}
	}
	for _, path := range []string{"dev", "prod", "."} {
		check(path)
	}
	testenv.Files{"broken/package-lock.json": "{"}.Write(t, dir)
	check(".")
}
