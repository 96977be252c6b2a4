package report

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// runCommand runs the built fscan in dir, with none of the user's settings.
func runCommand(t *testing.T, dir string, args ...string) (output string, exit int) {
	t.Helper()
	command := exec.Command(testenv.Binary(t), args...)
	command.Dir = dir
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
	out, err := command.CombinedOutput()
	if failed := (*exec.ExitError)(nil); err != nil && !errors.As(err, &failed) {
		t.Fatal(err)
	}
	return string(out), command.ProcessState.ExitCode()
}

// scanInEveryFormat imports advisories, and scans dir once. It expects findings.
func scanInEveryFormat(t *testing.T, dir, advisories string) map[Format]string {
	t.Helper()
	work := t.TempDir()
	db := filepath.Join(work, "advisories.db")
	if out, exit := runCommand(t, work, "db", "import", "--db", db, advisories); exit != 0 {
		t.Fatalf("import exited %d: %s", exit, out)
	}
	args := []string{"--db", db, "--offline", "--max-age", "0", "--verbose"}
	for _, format := range Formats() {
		args = append(args, "-o", string(format)+"="+filepath.Join(work, string(format)))
	}
	printed, exit := runCommand(t, dir, args...)
	if exit != 1 {
		t.Fatalf("the scan exited %d: %.2000s", exit, printed)
	}
	checkInert(t, "terminal", printed)
	reports := map[Format]string{}
	for _, format := range Formats() {
		content, err := os.ReadFile(filepath.Join(work, string(format)))
		if err != nil {
			t.Fatal(err)
		}
		reports[format] = string(content)
	}
	return reports
}

func checkScannedReports(t *testing.T, reports map[Format]string) {
	t.Helper()
	checkGitHubSARIF(t, decoded[sarifLog](t, reports[SARIF]).Runs[0])
	checkBOMReferences(t, decodedBOM(t, reports[CycloneDX]))
	validSPDX(t, reports[SPDX])
	for format, out := range reports {
		t.Run(string(format), func(t *testing.T) { checkInert(t, format, out) })
	}
	t.Run("schemas", func(t *testing.T) {
		for format := range schemaFiles {
			if err := schemaError(t, format, reports[format]); err != nil {
				t.Errorf("%s: %.2000s", format, err)
			}
		}
	})
	t.Run("multitool", func(t *testing.T) { checkWithMultitool(t, map[string]string{"scanned": reports[SARIF]}) })
}

func TestHostileProjectIsPlainTextInEveryFormat(t *testing.T) {
	project, advisories := t.TempDir(), t.TempDir()
	write := func(path, content string) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	quote := func(s string) string {
		quoted, err := json.Marshal(strings.ToValidUTF8(s, ""))
		if err != nil {
			t.Fatal(err)
		}
		return string(quoted)
	}
	for i, text := range hostileTexts {
		name, folder := quote("pkg"+text), fmt.Sprint("app", i)
		if runtime.GOOS != "windows" {
			folder = strings.NewReplacer("/", "", "\x00", "", "\xff", "").Replace(text)
		}
		write(filepath.Join(project, folder, "package-lock.json"), fmt.Sprintf(`{"lockfileVersion": 3, "packages": {
			"": {"name": %[1]s, "dependencies": {"alias": %[3]s}},
			"node_modules/alias": {"name": %[2]s, "version": "1.0.0"}}}`, quote(text), name, quote("npm:pkg"+text+"@1.0.0")))
		write(filepath.Join(project, folder, "broken", "package-lock.json"), text)
		write(filepath.Join(advisories, fmt.Sprint(i, ".json")), fmt.Sprintf(`{
			"id": "x_HOSTILE-%[1]d", "modified": "2026-01-01T00:00:00Z", "summary": %[2]s, "details": %[2]s, "aliases": [%[2]s],
			"references": [{"type": "ADVISORY", "url": "javascript:alert(1)"}],
			"affected": [{"package": {"ecosystem": "npm", "name": %[3]s},
				"ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}, {"fixed": "1.0.1"}]}]}]}`, i, quote(text), name))
	}

	reports := scanInEveryFormat(t, project, advisories)
	if r := decoded[Report](t, reports[JSON]); len(r.Findings) != len(hostileTexts) || len(r.Problems) < len(hostileTexts) {
		t.Fatalf("%d findings; problems: %q", len(r.Findings), r.Problems)
	}
	for format, out := range reports {
		if !strings.Contains(out, "pwned") || !strings.Contains(out, "forged") {
			t.Errorf("%s dropped the text that it should show", format)
		}
	}
	checkScannedReports(t, reports)
}

func TestRealProjectsInEveryFormat(t *testing.T) {
	projects := testenv.Shared(t, "lockfiles", "real")
	var export bytes.Buffer
	archive := zip.NewWriter(&export)
	path := filepath.Join(t.TempDir(), "all.zip")
	if err := errors.Join(archive.AddFS(os.DirFS(testenv.Shared(t, "advisories", "osv"))), archive.Close(),
		os.WriteFile(path, export.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
	reports := scanInEveryFormat(t, projects, path)

	findings := decoded[Report](t, reports[JSON]).Findings
	results := decoded[sarifLog](t, reports[SARIF]).Runs[0].Results
	for format, n := range map[Format]int{
		SARIF:     len(results),
		GitLab:    len(decoded[gitlabReport](t, reports[GitLab]).Vulnerabilities),
		CycloneDX: len(*decodedBOM(t, reports[CycloneDX]).Vulnerabilities),
		OpenVEX:   len(statementsOnFindings(t, reports[OpenVEX])),
		HTML:      strings.Count(reports[HTML], `<li class="finding"`),
	} {
		if n != len(findings) || n < 500 {
			t.Errorf("%s has %d of %d findings", format, n, len(findings))
		}
	}
	lines := map[string][]string{}
	for _, f := range findings {
		if lines[f.Lockfile] == nil {
			content, err := os.ReadFile(filepath.Join(projects, f.Lockfile))
			if err != nil {
				t.Fatal(err)
			}
			lines[f.Lockfile] = strings.Split(string(content), "\n")
		}
	}
	for _, result := range results {
		place := result.Locations[0].PhysicalLocation
		// The corpus may lie inside a repository, which lengthens its paths.
		path := strings.TrimPrefix(place.ArtifactLocation.URI[max(strings.LastIndex(place.ArtifactLocation.URI, "real/"), 0):], "real/")
		name, _, _ := strings.Cut(result.Message.Text[1:], "@")
		if line := lines[path][place.Region.StartLine-1]; !strings.Contains(line, name) || result.PartialFingerprints.LineHash == "" {
			t.Errorf("%.60s points at %q", result.Message.Text, line)
		}
	}
	checkScannedReports(t, reports)
}
