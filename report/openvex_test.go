package report

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
)

func statementsOnFindings(t *testing.T, text string) []vexStatement {
	t.Helper()
	return slices.DeleteFunc(decoded[vexDocument](t, text).Statements, func(s vexStatement) bool {
		return len(s.Products) == 0 || s.Products[0].Subcomponents == nil
	})
}

func TestOpenVEXAndCycloneDXAgree(t *testing.T) {
	const mitigated = "inline_mitigations_already_exist"
	for name, c := range map[string]struct {
		usage                UsageStatus
		ignored, malware     bool
		state, justification string
		want                 string
	}{
		"no source":            {want: "under_investigation in_triage"},
		"unknown":              {usage: UsageUnknown, want: "under_investigation in_triage"},
		"not in use":           {usage: NotInUse, want: "not_affected not_affected"},
		"in use":               {usage: InUse, want: "affected exploitable"},
		"accepted":             {ignored: true, want: "under_investigation in_triage"},
		"accepted and in use":  {ignored: true, usage: InUse, want: "affected exploitable"},
		"justified":            {ignored: true, justification: mitigated, want: "not_affected not_affected"},
		"justified and in use": {ignored: true, justification: mitigated, usage: InUse, want: "not_affected not_affected"},
		"stated in odd words":  {ignored: true, state: "not_affected", justification: "odd", want: "not_affected not_affected"},
		"stated fixed":         {ignored: true, state: "fixed", want: "fixed resolved"},
		"unused malware":       {malware: true, usage: NotInUse, want: "under_investigation in_triage"},
		"justified malware":    {malware: true, ignored: true, justification: mitigated, want: "under_investigation in_triage"},
		"stated malware":       {malware: true, ignored: true, state: "not_affected", want: "under_investigation in_triage"},
	} {
		f := madeUpFinding("leaf", "1.0.0", "GHSA-minor", "low", "A flaw", "1.1.0")
		f.Advisory.Malware, f.State, f.Justification = c.malware, c.state, c.justification
		if c.usage != "" {
			f.Usage = &Usage{Status: c.usage, Evidence: []Evidence{{Path: "src/app.js", Line: 7}}}
		}
		r := cleanFixture()
		r.Findings = []Finding{f}
		if c.ignored {
			r.Findings, r.Ignored = nil, r.Findings
		}
		vex := rendered(t, r, OpenVEX, fixtureOptions)
		s := statementsOnFindings(t, vex)[0]
		analysis := (*decodedBOM(t, rendered(t, r, CycloneDX, fixtureOptions)).Vulnerabilities)[0].Analysis
		if got := fmt.Sprint(s.Status, " ", analysis.State); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
		for _, text := range []string{s.ImpactStatement + s.StatusNotes, analysis.Detail} {
			byUsage := f.Assess().ByUsage
			if strings.Contains(text, facts.MadeByProgram) != byUsage || (byUsage && !strings.Contains(text, "src/app.js:7")) {
				t.Errorf("%s is explained by %q", name, text)
			}
		}
		t.Run(name, func(t *testing.T) {
			if err := schemaError(t, OpenVEX, vex); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestOpenVEXOfANarrowedScanSaysSo(t *testing.T) {
	for want, narrow := range map[string]func(*Report){
		"only workspace api":            func(r *Report) { r.Selection.Workspaces = []string{"api"} },
		"looking only for malware":      func(r *Report) { r.Selection.Only = []string{"malware"} },
		"development packages left out": func(r *Report) { r.Policy.OmitDev = true },
	} {
		r := cleanFixture()
		narrow(r)
		s := decoded[vexDocument](t, rendered(t, r, OpenVEX, fixtureOptions)).Statements[0]
		if s.Status != facts.UnderInvestigation || !strings.Contains(s.StatusNotes, want) {
			t.Errorf("%s: %+v", want, s)
		}
		wantIn(t, SPDX, rendered(t, r, SPDX, fixtureOptions), want)
	}
}

func TestPinsAreNoComponents(t *testing.T) {
	r := fullFixture()
	before := len(*decodedBOM(t, rendered(t, r, CycloneDX, fixtureOptions)).Components)
	for _, file := range []string{".nvmrc", "Dockerfile"} {
		f := madeUpFinding("node", "20.11.0", "CVE-2024-1", "high", "A flaw", "20.11.1")
		f.Lockfile, f.Product, f.Package.Pin, f.Package.PURL = file, productOf(r.Lockfiles[0]), facts.PinnedRuntime, ""
		r.Findings = append(r.Findings, f)
	}
	bom := decodedBOM(t, rendered(t, r, CycloneDX, fixtureOptions))
	checkBOMReferences(t, bom)
	if len(*bom.Components) != before || len(validSPDX(t, rendered(t, r, SPDX, fixtureOptions)).Packages) != before+1 {
		t.Error("a pin is among the components")
	}
	if n := strings.Count(rendered(t, r, OpenVEX, fixtureOptions), "pkg:generic/node@20.11.0"); n != 1 {
		t.Errorf("%d statements on one flaw of one version", n)
	}
}

// corsProject has one flaw of the baseline, which is in use if the hook is onSend. An empty name is none.
func corsProject(files testenv.Files, dir, name, hook string) {
	manifest := `{"dependencies": {"@fastify/cors": "11.3.1"}}`
	if name != "" {
		manifest = fmt.Sprintf(`{"name": %q, "version": "1.0.0", `, name) + manifest[1:]
	}
	files[dir+"/package.json"] = manifest
	files[dir+"/package-lock.json"] = `{"lockfileVersion": 3, "packages": {"": ` + manifest + `,
		"node_modules/@fastify/cors": {"version": "11.3.1"}}}`
	files[dir+"/index.js"] = "const app = require('fastify')()\napp.register(require('@fastify/cors'), { hook: " + hook + " })\n"
}

// scanned runs fscan against the baseline, and returns the report in that format.
func scanned(t *testing.T, dir string, format Format, args ...string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "report")
	out, _ := runCommand(t, dir, append([]string{"--db", "builtin", "--format", string(format), "-o", file}, args...)...)
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(out)
	}
	return string(content)
}

func TestOwnVEXIgnoresExactlyWhatIsNotAffected(t *testing.T) {
	files := testenv.Files{"vex.yaml": "vex: own.json", ".git/HEAD": "ref: refs/heads/main\n"}
	var want []string
	for i, name := range []string{"shop", "@acme/shop", "", "@fastify/cors"} {
		for use, hook := range map[string]string{"used": "'onSend'", "unused": "'onRequest'", "unknown": "process.env.HOOK"} {
			corsProject(files, fmt.Sprint(use, i), name, hook)
		}
		want = append(want, fmt.Sprint("unused", i, "/package-lock.json"))
	}
	dir := files.Write(t, t.TempDir())
	expectIgnored := func(dir string, want []string, args ...string) {
		t.Helper()
		r := decoded[Report](t, scanned(t, dir, JSON, args...))
		if got := lists.Map(r.Ignored, func(f Finding) string { return f.Lockfile }); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
			t.Errorf("%s ignores %q, want %q", args, got, want)
		}
	}
	own := scanned(t, dir, OpenVEX)
	testenv.Files{"own.json": own}.Write(t, dir)
	expectIgnored(dir, want, "--config", "vex.yaml")
	expectIgnored(dir, want, "--config", "vex.yaml", "--no-usage")
	expectIgnored(filepath.Join(dir, "unused1"), []string{"package-lock.json"}, "--config", "../vex.yaml")

	again := statementsOnFindings(t, scanned(t, dir, OpenVEX, "--config", "vex.yaml"))
	for _, s := range statementsOnFindings(t, own) {
		if !slices.ContainsFunc(again, func(next vexStatement) bool {
			return next.Products[0].ID == s.Products[0].ID && next.Status == s.Status && next.ImpactStatement == s.ImpactStatement
		}) {
			t.Errorf("passing it on changes %+v", s)
		}
	}

	// The auditor has only the documents.
	for _, format := range []Format{CycloneDX, SPDX} {
		testenv.Files{"unused.json": scanned(t, dir, format, "unused2"), "used.json": scanned(t, dir, format, "used2")}.Write(t, dir)
		expectIgnored(dir, []string{"unused.json"}, "--config", "vex.yaml", "unused.json", "used.json")
	}

	// A statement that a program made lapses once the code meets the trigger.
	testenv.Files{"unused0/index.js": files["used0/index.js"]}.Write(t, dir)
	expectIgnored(dir, want[1:], "--config", "vex.yaml")

	// What is said of a part does not speak for the whole.
	testenv.Files{"own.json": scanned(t, dir, OpenVEX, "unused1", "--workspace", "@acme/shop")}.Write(t, dir)
	expectIgnored(dir, nil, "--config", "vex.yaml")
}

func TestOwnVEXKeepsRepositoriesApart(t *testing.T) {
	files := testenv.Files{"vex.yaml": "vex: own.json", "a/.git/HEAD": "", "b/.git/HEAD": ""}
	corsProject(files, "a", "", "'onRequest'")
	corsProject(files, "b", "", "process.env.HOOK")
	dir := files.Write(t, t.TempDir())
	for _, paths := range [][]string{{"a", "b"}, {"."}} {
		testenv.Files{"own.json": scanned(t, dir, OpenVEX, paths...)}.Write(t, dir)
		r := decoded[Report](t, scanned(t, dir, JSON, append(paths, "--config", "vex.yaml")...))
		if len(r.Ignored) != 1 || r.Ignored[0].Lockfile != "a/package-lock.json" {
			t.Errorf("%s ignores %+v", paths, r.Ignored)
		}
	}
}

func TestProductIsTheSubjectOfBothSBOMs(t *testing.T) {
	files := testenv.Files{}
	corsProject(files, ".", "@acme/shop", "'onSend'")
	dir := files.Write(t, t.TempDir())
	for format, got := range map[Format]string{
		OpenVEX:   statementsOnFindings(t, scanned(t, dir, OpenVEX))[0].Products[0].ID,
		CycloneDX: decodedBOM(t, scanned(t, dir, CycloneDX)).Metadata.Component.PackageURL,
		SPDX:      validSPDX(t, scanned(t, dir, SPDX)).Packages[0].PackageExternalReferences[0].Locator,
	} {
		if got != "pkg:npm/%40acme/shop@1.0.0?lockfile=package-lock.json" {
			t.Errorf("%s is about %s", format, got)
		}
	}
}

func TestAPinsFindingBelongsToItsProject(t *testing.T) {
	files := testenv.Files{"pnpm.json": `{"id": "x_PNPM-1", "modified": "2026-01-01T00:00:00Z", "summary": "A flaw", "affected": [
		{"package": {"ecosystem": "npm", "name": "pnpm"}, "ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}, {"fixed": "9.1.0"}]}]}]}`}
	corsProject(files, "app", "shop", "'onSend'")
	files["app/package.json"] = `{"packageManager": "pnpm@9.0.0", ` + files["app/package.json"][1:]
	dir := files.Write(t, t.TempDir())
	reports := scanInEveryFormat(t, filepath.Join(dir, "app"), filepath.Join(dir, "pnpm.json"))
	bom := decodedBOM(t, reports[CycloneDX])
	checkBOMReferences(t, bom)
	statements := statementsOnFindings(t, reports[OpenVEX])
	i := slices.IndexFunc(statements, func(s vexStatement) bool { return s.Vulnerability.Name == "x_PNPM-1" })
	if i < 0 || statements[i].Products[0].ID != bom.Metadata.Component.PackageURL || len(*bom.Components) != 1 {
		t.Errorf("%d components, and the statements %+v", len(*bom.Components), statements)
	}
}
