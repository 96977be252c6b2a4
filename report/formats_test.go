package report

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

func TestEveryFormatTellsTheWholeStory(t *testing.T) {
	common := []string{
		"unresolved merge conflict", "web/yarn.lock", "incomplete", "could not refresh kev", "fail-on goes from medium to none",
		"GHSA-2222-3333-4444", "CVE-2026-1001", "EUVD-2026-2002", "11.6.6", "npm install @acme/proxy@11.6.6",
		"MAL-2026-1", "rotate the secrets", "GHSA-jjjj-mmmm-pppp", "1 not checked", "osv 3 hours old",
	}
	signals := []string{"malware", "known to be exploited", "EPSS 12.3%", "not yet in OSV"}
	ignore := "Ignored until 2027-03-01: names are constants"
	for format, own := range map[Format][]string{
		SARIF:     append([]string{`"baselineState": "unchanged"`}, signals...),
		Markdown:  append([]string{ignore, "already in origin/main"}, signals...),
		HTML:      append([]string{ignore, "already in origin/main"}, signals...),
		GitHub:    append([]string{ignore, "already in origin/main"}, signals...),
		GitLab:    append([]string{ignore, "already in `origin/main`"}, signals...),
		CycloneDX: {ignore, "fscan:existing", "fscan:malware", "fscan:exploited", `"0.123"`, "fscan:notInOsv"},
	} {
		out := rendered(t, fullFixture(), format, fixtureOptions)
		for _, want := range append(own, common...) {
			if !strings.Contains(out, want) {
				t.Errorf("%s lacks %q", format, want)
			}
		}
	}
}

func TestIncompleteScanNeverLooksClean(t *testing.T) {
	r := cleanFixture()
	r.Complete, r.Problems = false, fullFixture().Problems
	for format, mark := range map[Format]string{
		SARIF: `"executionSuccessful": false`, Markdown: "[!CAUTION]", HTML: `class="notice problem"`,
		CycloneDX: `"aggregate": "incomplete"`, GitHub: "::error ", GitLab: `"status": "failure"`,
		SPDX: "This SBOM is incomplete.", OpenVEX: `"name": "unchecked"`,
	} {
		if out := rendered(t, r, format, fixtureOptions); !strings.Contains(out, mark) || strings.Contains(out, "Clean") {
			t.Errorf("%s of an incomplete scan lacks %s or says Clean:\n%s", format, mark, out)
		}
		if out := rendered(t, cleanFixture(), format, fixtureOptions); strings.Contains(out, mark) || !strings.Contains(out, "Clean") {
			t.Errorf("%s of a clean scan has %s or does not say Clean:\n%s", format, mark, out)
		}
	}
}

func TestWritingIsRepeatableAndLeavesTheReportAlone(t *testing.T) {
	r := largeFixture(60)
	before := rendered(t, r, JSON, fixtureOptions)
	for _, format := range ciFormats {
		if first := rendered(t, r, format, fixtureOptions); first != rendered(t, largeFixture(60), format, fixtureOptions) {
			t.Errorf("%s differs between runs", format)
		}
		if rendered(t, r, JSON, fixtureOptions) != before {
			t.Fatalf("%s changed the report", format)
		}
	}
}

type fullDisk struct{}

var errFullDisk = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFullDisk }

func TestFailedWriteIsReturnedByEveryFormat(t *testing.T) {
	for _, format := range Formats() {
		if err := fullFixture().Write(fullDisk{}, format, Options{}); !errors.Is(err, errFullDisk) {
			t.Errorf("%s returned %v", format, err)
		}
	}
}

func TestServicesGetRepositoryPaths(t *testing.T) {
	o := fixtureOptions
	o.RepositoryPath = func(path string) string { return "my app, v2/" + path }
	for format, wants := range map[Format][]string{
		SARIF:  {`"uri": "my%20app%2C%20v2/package-lock.json"`, `"uri": "my%20app%2C%20v2/web/yarn.lock"`},
		GitHub: {"file=my app%2C v2/package-lock.json,line=21,", "file=my app%2C v2/web/yarn.lock,line=88,"},
		GitLab: {`"file": "my app, v2/package-lock.json"`, "my app, v2/web/yarn.lock:88"},
	} {
		out := rendered(t, fullFixture(), format, o)
		for _, want := range append(wants, "Run in ") {
			if !strings.Contains(out, want) {
				t.Errorf("%s lacks %s", format, want)
			}
		}
	}
}

var schemaFiles = map[Format]string{
	SARIF: "sarif-schema-2.1.0.json", CycloneDX: "bom-1.6.schema.json", GitLab: "gitlab-dependency-scanning-15.2.1.schema.json",
	OpenVEX: "openvex-0.2.0.schema.json",
}

var compiledSchemas sync.Map

// schemaError validates out against the format's official schema, from local files alone.
func schemaError(t *testing.T, format Format, out string) error {
	t.Helper()
	folder := testenv.Shared(t, "schemas")
	if _, compiled := compiledSchemas.Load(format); !compiled {
		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat()
		const base = "http://cyclonedx.org/schema/"
		for _, name := range []string{schemaFiles[format], "spdx.schema.json", "jsf-0.82.schema.json"} {
			content, err := os.ReadFile(filepath.Join(folder, name))
			if err != nil {
				t.Fatal(err)
			}
			document, err := jsonschema.UnmarshalJSON(strings.NewReader(string(content)))
			if err == nil {
				err = compiler.AddResource(base+name, document)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		compiledSchemas.Store(format, compiler.MustCompile(base+schemaFiles[format]))
	}
	instance, err := jsonschema.UnmarshalJSON(strings.NewReader(out))
	if err != nil {
		return err
	}
	schema, _ := compiledSchemas.Load(format)
	return schema.(*jsonschema.Schema).Validate(instance)
}

func TestFormatsMeetTheirSchemas(t *testing.T) {
	for format := range schemaFiles {
		for name, r := range allFixtures() {
			if err := schemaError(t, format, rendered(t, r, format, fixtureOptions)); err != nil {
				t.Errorf("%s of the %s report: %.2000s", format, name, err)
			}
		}
		if schemaError(t, format, rendered(t, fullFixture(), JSON, fixtureOptions)) == nil {
			t.Errorf("the %s schema accepts another format", format)
		}
	}
}

func BenchmarkFormats(b *testing.B) {
	r := largeFixture(500)
	for _, format := range Formats() {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				rendered(b, r, format, fixtureOptions)
			}
		})
	}
}

func TestMalwareGetsOnlyTheReportsOwnAdvice(t *testing.T) {
	r := fullFixture()
	r.Findings[0].Advice = ""
	for _, format := range Formats() {
		if out := rendered(t, r, format, fixtureOptions); strings.Contains(out, "rotate the secrets") {
			t.Errorf("%s gives advice of its own:\n%s", format, out)
		}
	}
}
