package report

import (
	"cmp"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	cdx "github.com/CycloneDX/cyclonedx-go"
	"github.com/github/go-spdx/v2/spdxexp/spdxlicenses"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

var statedLicenses = map[string]license{
	"":                       {},
	" mit ":                  {licenseID, "MIT"},
	"GPL-2.0":                {licenseID, "GPL-2.0"},
	"Apache-2.0+":            {licenseExpression, "Apache-2.0+"},
	"(MIT OR Apache-2.0)":    {licenseExpression, "(MIT OR Apache-2.0)"},
	"( mit or isc )and Zlib": {licenseExpression, "(MIT OR ISC) AND Zlib"},
	"GPL-2.0-only WITH Classpath-exception-2.0": {licenseExpression, "GPL-2.0-only WITH Classpath-exception-2.0"},
}

func TestLicensesAreValidInBothSBOMs(t *testing.T) {
	cases := maps.Clone(statedLicenses)
	for _, words := range []string{
		"UNLICENSED", "SEE LICENSE IN terms.md", "BSD", "Apache 2.0", "MIT/X11", "MIT OR", "(MIT", "MIT)", "()", "MIT ISC", "MIT OR BSD",
		"MIT WITH ISC", "(MIT) WITH Classpath-exception-2.0", "Classpath-exception-2.0", "LicenseRef-own", "NOASSERTION", "私有", "专有",
		"see license in terms.md",
	} {
		cases[words] = license{licenseInWords, words}
	}
	for stated, want := range cases {
		if got := readLicense(stated); got != want {
			t.Errorf("%q gives %v, want %v", stated, got, want)
		}
	}
	r := fullFixture()
	listed := slices.Concat(spdxlicenses.GetLicenses(), spdxlicenses.GetDeprecated())
	for i, stated := range slices.Concat(slices.Collect(maps.Keys(cases)), hostileTexts, listed) {
		c := Component{Package: Package{Name: fmt.Sprint("p", i)}, Source: "git", License: stated}
		r.Lockfiles[0].Components = append(r.Lockfiles[0].Components, c)
	}
	validSPDX(t, rendered(t, r, SPDX, fixtureOptions))
	if err := schemaError(t, CycloneDX, rendered(t, r, CycloneDX, fixtureOptions)); err != nil {
		t.Errorf("%.2000s", err)
	}
}

// licensesInSPDX gives each package's licence, with the words of one that is not on SPDX's list.
func licensesInSPDX(document spdxPackages) map[string]string {
	words, licenses := map[string]string{}, map[string]string{}
	for _, l := range document.Others {
		words[l.ID] = l.Text
	}
	for _, p := range document.Packages {
		licenses[p.Name+"@"+p.Version] = cmp.Or(words[p.License], p.License)
	}
	return licenses
}

type spdxPackages struct {
	Packages []struct {
		Name    string `json:"name"`
		Version string `json:"versionInfo"`
		License string `json:"licenseDeclared"`
	} `json:"packages"`
	Others []struct {
		ID   string `json:"licenseId"`
		Text string `json:"extractedText"`
	} `json:"hasExtractedLicensingInfos"`
}

// listedInCycloneDX leaves out licences in words, as npm does.
func listedInCycloneDX(components []cdx.Component) map[string]string {
	licenses := map[string]string{}
	for _, c := range components {
		if c.Licenses == nil {
			continue
		}
		if l := (*c.Licenses)[0]; l.Expression != "" {
			licenses[c.PackageURL] = l.Expression
		} else if l.License.ID != "" {
			licenses[c.PackageURL] = l.License.ID
		}
	}
	return licenses
}

func TestLicensesEqualThoseOfNPM(t *testing.T) {
	npm := testenv.Tool(t, "npm")
	files := testenv.Files{}
	var requests, entries []string
	for i, field := range []string{
		`"license": "MIT"`, `"license": "(MIT OR Apache-2.0)"`, `"license": {"type": "ISC"}`, `"license": "UNLICENSED"`,
		`"licenses": [{"type": "MIT"}, "GPL-2.0"]`, `"license": "SEE LICENSE IN terms.md"`, `"license": "BSD"`, `"main": "none.js"`,
	} {
		requests = append(requests, fmt.Sprintf(`"p%d": "1.0.0"`, i))
		entries = append(entries, fmt.Sprintf(`"node_modules/p%d": {"version": "1.0.0", %s}`, i, field))
	}
	manifest := `{"name": "shop", "version": "1.0.0", "license": "0BSD", "dependencies": {` + strings.Join(requests, ",") + "}}"
	files["package.json"] = manifest
	files["package-lock.json"] = `{"lockfileVersion": 3, "packages": {"": ` + manifest + "," + strings.Join(entries, ",") + "}}"
	dir := files.Write(t, t.TempDir())
	byNPM := func(format Format) string {
		command := exec.Command(npm, "sbom", "--package-lock-only", "--offline", "--no-update-notifier", "--sbom-format", string(format))
		command.Dir = dir
		out, err := command.Output()
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return string(out)
	}
	inSPDX := func(text string) map[string]string { return licensesInSPDX(decoded[spdxPackages](t, text)) }
	if got, want := inSPDX(scanned(t, dir, SPDX)), inSPDX(byNPM(SPDX)); !maps.Equal(got, want) || len(want) != len(entries)+1 {
		t.Errorf("SPDX has %v, and npm's %v", got, want)
	}
	inCycloneDX := func(text string) map[string]string { return listedInCycloneDX(*decodedBOM(t, text).Components) }
	if got, want := inCycloneDX(scanned(t, dir, CycloneDX)), inCycloneDX(byNPM(CycloneDX)); !maps.Equal(got, want) || len(want) != 4 {
		t.Errorf("CycloneDX has %v, and npm's %v", got, want)
	}
}

func TestLicensesComeFromInstalledPackagesOfTheSameVersion(t *testing.T) {
	files := testenv.Files{"package.json": `{"name": "shop", "version": "1.0.0", "license": "UNLICENSED"}`}
	want := map[string]string{"shop@1.0.0": "UNLICENSED"}
	var entries []string
	for _, c := range []struct{ name, folder, fields, want string }{
		{"top", "", `"license": {"type": "MIT"}`, "MIT"},
		{"nested", "top/node_modules/", `"licenses": [{"type": "MIT"}, {"type": "ISC"}]`, "MIT OR ISC"},
		{"@by/pnpm", ".pnpm/@by+pnpm@1.0.0_peer@2.0.0/node_modules/", `"license": ["Zlib"]`, "Zlib"},
		{"by-bun", ".bun/by-bun@1.0.0/node_modules/", `"licenses": {"type": "ISC"}`, "ISC"},
		{"other-version", "", `"version": "2.0.0", "license": "MIT"`, spdxUnknown},
		{"null", "", `"license": null`, spdxUnknown},
		{"damaged", "", `"license": `, spdxUnknown},
	} {
		files["node_modules/"+c.folder+c.name+"/package.json"] = fmt.Sprintf(`{"name": %q, "version": "1.0.0", %s}`, c.name, c.fields)
		entries = append(entries, fmt.Sprintf("\"%s@1.0.0\":\n  version \"1.0.0\"\n", c.name))
		want[c.name+"@1.0.0"] = c.want
	}
	files["yarn.lock"] = "# yarn lockfile v1\n\n" + strings.Join(entries, "\n")
	if got := licensesInSPDX(decoded[spdxPackages](t, scanned(t, files.Write(t, t.TempDir()), SPDX))); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
