package report

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

func sarifOf(t *testing.T, r *Report, o Options) sarifRun {
	t.Helper()
	return decoded[sarifLog](t, rendered(t, r, SARIF, o)).Runs[0]
}

func TestSARIFHasOneRuleForEachAdvisory(t *testing.T) {
	run := sarifOf(t, fullFixture(), fixtureOptions)
	var got []string
	for _, rule := range run.Tool.Driver.Rules {
		got = append(got, rule.ID+" "+rule.DefaultConfiguration.Level+" "+rule.Properties.SecuritySeverity)
	}
	// The ignored finding is absent, and the early warning has no security severity.
	want := []string{"MAL-2026-1 error 9.5", "GHSA-2222-3333-4444 error 7.5", "GHSA-5555-6666-7777 warning 6.3",
		"GHSA-8888-9999-cccc note 2.0", "GHSA-jjjj-mmmm-pppp note "}
	if !slices.Equal(got, want) || len(run.Results) != 6 {
		t.Fatalf("%d results, of the rules %q", len(run.Results), got)
	}
	help := run.Tool.Driver.Rules[1].Help
	for _, want := range []string{"npm install @acme/proxy@11.6.6", "Upgrade relay-core to 4.0.1",
		"shop → @acme/proxy@11.6.2 → relay-core@3.1.0"} {
		if !strings.Contains(help.Text, want) || !strings.Contains(help.Markdown, want) {
			t.Errorf("help lacks %q: %+v", want, help)
		}
	}
}

// checkGitHubSARIF holds a run to GitHub's documented requirements.
func checkGitHubSARIF(t *testing.T, run sarifRun) {
	t.Helper()
	within := func(s string, limit int) bool { return s != "" && len(s) <= limit }
	rules := run.Tool.Driver.Rules
	for _, rule := range rules {
		if rule.ID == "" || rule.Help.Text == "" || !within(rule.Name, 255) || !within(rule.ShortDescription.Text, 1024) ||
			!within(rule.FullDescription.Text, 1024) || len(rule.Properties.Tags) > 20 ||
			!slices.Contains(rule.Properties.Tags, "security") {
			t.Errorf("rule %.500v", rule)
		}
	}
	for _, result := range run.Results {
		place := result.Locations[0].PhysicalLocation
		if rules[result.RuleIndex].ID != result.RuleID || result.Message.Text == "" || place.Region.StartLine < 1 ||
			strings.ContainsAny(place.ArtifactLocation.URI, `: \#?`) || strings.HasPrefix(place.ArtifactLocation.URI, "/") {
			t.Errorf("result %.500v", result)
		}
	}
}

func TestSARIFMeetsGitHubsRequirements(t *testing.T) {
	for _, r := range allFixtures() {
		checkGitHubSARIF(t, sarifOf(t, r, fixtureOptions))
	}
	r := largeFixture(1)
	r.Findings[0].Line, r.Findings[0].Advisory.Summary = 0, ""
	for _, f := range largeFixture(30).Findings {
		r.Findings[0].Advisory.Aliases = append(r.Findings[0].Advisory.Aliases, f.Advisory.Aliases...)
	}
	checkGitHubSARIF(t, sarifOf(t, r, fixtureOptions))
	if out := rendered(t, cleanFixture(), SARIF, Options{}); !strings.Contains(out, `"results": []`) ||
		!strings.Contains(out, `"rules": []`) {
		t.Errorf("a clean scan must write empty lists:\n%s", out)
	}
}

func TestSecuritySeverityFollowsTheLabel(t *testing.T) {
	for _, c := range []struct {
		severity string
		score    float64
		want     string
	}{
		{"critical", 9.8, "9.8"}, {"critical", 9, "9.1"}, {"critical", 0, "9.5"}, {"high", 5.3, "8.0"},
		{"medium", 7.5, "5.5"}, {"medium", 4, "4.0"}, {"low", 0, "2.0"}, {"unknown", 0, "5.5"},
	} {
		if got := securitySeverity(Advisory{Severity: c.severity, Score: c.score}); got != c.want {
			t.Errorf("%s %v gives %s, want %s", c.severity, c.score, got, c.want)
		}
	}
}

func TestSARIFKeepsTheWorstWithinLimits(t *testing.T) {
	for name, limit := range map[string]struct{ results, gzipped int }{"count": {30, 1 << 30}, "size": {1000, 8000}} {
		var out strings.Builder
		if err := writeSARIFWithin(&out, largeFixture(250).value(), fixtureOptions, limit.results, limit.gzipped); err != nil {
			t.Fatal(err)
		}
		run := decoded[sarifLog](t, out.String()).Runs[0]
		kept := len(run.Results)
		if kept < 10 || kept > limit.results || gzippedSize([]byte(out.String())) > limit.gzipped || len(run.Tool.Driver.Rules) != kept {
			t.Errorf("%s: kept %d results in %d bytes", name, kept, gzippedSize([]byte(out.String())))
		}
		if run.Properties.OmittedResults != 250-kept || run.Invocations[0].Notifications[0].Properties.Code != "results-omitted" {
			t.Errorf("%s: the cut is not reported: %+v", name, run.Properties)
		}
		for _, result := range run.Results[:min(kept, 50)] {
			if !strings.Contains(result.Message.Text, "(critical)") {
				t.Errorf("%s: kept %s ahead of critical findings", name, result.Message.Text)
			}
		}
	}
}

func TestSARIFIdentitySurvivesMovedLines(t *testing.T) {
	entry := "    \"node_modules/é\": {\r\n" + strings.Repeat("      \"field\": \"value\",\r\n", 10)
	resultAt := func(line int) sarifResult {
		r, o := largeFixture(1), fixtureOptions
		r.Findings[0].Line = line
		o.ReadFile = func(string) ([]byte, error) { return []byte(strings.Repeat("other\r\n", line-1) + entry), nil }
		return sarifOf(t, r, o).Results[0]
	}
	before, after := resultAt(3), resultAt(40)
	if before.PartialFingerprints != after.PartialFingerprints || before.PartialFingerprints.LineHash == "" {
		t.Errorf("%v became %v", before.PartialFingerprints, after.PartialFingerprints)
	}
	if got := after.Locations[0].PhysicalLocation.Region; got != (sarifRegion{40, 5, 40, 24}) {
		t.Errorf("region %v", got)
	}

	o := fixtureOptions
	o.ReadFile = func(string) ([]byte, error) { return nil, errors.New("gone") }
	seen := map[string]bool{}
	for _, result := range sarifOf(t, largeFixture(12), o).Results {
		if result.PartialFingerprints.LineHash != "" || seen[result.PartialFingerprints.Finding] {
			t.Errorf("invented or repeated: %v", result.PartialFingerprints)
		}
		seen[result.PartialFingerprints.Finding] = true
	}
}

// The expected values are those that github/codeql-action publishes for its own hash.
func TestLineHashesEqualGitHubs(t *testing.T) {
	for text, want := range map[string]string{
		"":                   "c129715d7a2bc9a3:1",
		" a\nb\n  \t\tc\n d": "271789c17abda88f:1 54703d4cd895b18:1 180aee12dab6264:1 a23a3dc5e078b07b:1",
		strings.Repeat("Lorem ipsum dolor sit amet.\n", 6): "a7f2ff13bc495cf2:1 a7f2ff13bc495cf2:2 a7f2ff1481e87703:1 " +
			"a9cf91f7bbf1862b:1 55ec222b86bcae53:1 cc97dc7b1d7d8f7b:1 c129715d7a2bc9a3:1",
	} {
		if got := strings.Join(lineHashes(text), " "); got != want {
			t.Errorf("%q hashes to %s, want %s", text, got, want)
		}
	}
}

// checkWithMultitool runs Microsoft's validator, with its GitHub rules, on the named logs.
func checkWithMultitool(t *testing.T, logs map[string]string) {
	t.Helper()
	tool, folder := testenv.Tool(t, "sarif-multitool"), t.TempDir()
	args := []string{"validate", "--rule-kind", "Sarif;Ghas", "--level", "Error;Warning", "--max-file-size-in-kb", "100000",
		"--config", filepath.Join(testenv.Root(t), "report", "testdata", "sarif-validation.xml")}
	// The validator passes in silence a file that it cannot load. So each log gets
	// a second run with one fault, which must be found, and be all that is found.
	const faultyRun = `"runs": [{"tool": {"driver": {"name": "planted", "version": "1.0.0", "informationUri": "https://example.com",
		"rules": []}}, "results": [{"ruleId": "planted", "message": {"text": "Planted."}, "partialFingerprints": {"a": "b"},
		"locations": [{"physicalLocation": {"artifactLocation": {"uri": "https://example.com/a"}, "region": {"startLine": 1}}}]}]},`
	for name, log := range logs {
		path := filepath.Join(folder, name+".sarif")
		if err := os.WriteFile(path, []byte(strings.Replace(log, `"runs": [`, faultyRun, 1)), 0o644); err != nil {
			t.Fatal(err)
		}
		args = append(args, path)
	}
	command := exec.Command(tool, args...)
	command.Env = append(os.Environ(), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for name := range logs {
		if !strings.Contains(string(out), name+".sarif(") {
			t.Errorf("the validator did not read %s:\n%.1000s", name, out)
		}
	}
	for line := range strings.Lines(string(out)) {
		if strings.Contains(line, ".sarif(") && !strings.Contains(line, "error GH1005: runs[0].") {
			t.Errorf("%.400s", line)
		}
	}
}

func TestSARIFPassesMicrosoftsValidator(t *testing.T) {
	logs := map[string]string{}
	for name, r := range allFixtures() {
		logs[name] = rendered(t, r, SARIF, fixtureOptions)
	}
	checkWithMultitool(t, logs)
}
