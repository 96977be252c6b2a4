package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	cdx "github.com/CycloneDX/cyclonedx-go"
	"go.yaml.in/yaml/v3"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
)

// ownFormats are the formats for people and services, but the page, which has its own tests.
var ownFormats = []Format{Console, Markdown, GitHub, SARIF, GitLab, CycloneDX}

// plainly renders r on long lines, without the marks that Markdown adds.
func plainly(t *testing.T, r *Report, format Format) string {
	t.Helper()
	out := strings.NewReplacer("`", "", "\\", "", "%0A", " ", "%3A", ":").Replace(rendered(t, r, format, fixtureOptions))
	return strings.Join(strings.Fields(out), " ")
}

func wantEverywhere(t *testing.T, r *Report, wants ...string) {
	t.Helper()
	for _, format := range ownFormats {
		wantIn(t, format, plainly(t, r, format), wants...)
	}
}

func wantIn(t *testing.T, format Format, out string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(out, want) {
			t.Errorf("%s lacks %q in:\n%.6000s", format, want, out)
		}
	}
}

func TestSortFindings(t *testing.T) {
	finding := func(name, severity string, change func(*Finding)) Finding {
		f := madeUpFinding(name, "1.0.0", "ID", severity, "", "")
		change(&f)
		return f
	}
	plain := func(*Finding) {}
	want := []Finding{
		finding("dev malware", "critical", func(f *Finding) { f.Advisory.Malware, f.Package.Scope, f.Existing = true, "dev", true }),
		finding("exploited", "low", func(f *Finding) { f.Advisory.Exploited = true }),
		finding("in use", "low", func(f *Finding) { f.Usage = &Usage{Status: InUse} }),
		finding("in tests", "high", func(f *Finding) { f.Usage = &Usage{Status: InUse, TestsOnly: true} }),
		finding("production", "critical", plain),
		finding("development", "critical", func(f *Finding) { f.Package.Scope = "dev" }),
		finding("likely", "high", func(f *Finding) { f.Advisory.EPSS = 0.5 }),
		finding("a", "high", func(f *Finding) { f.Package.Version = "1.9.0" }),
		finding("a", "high", func(f *Finding) { f.Package.Version = "1.10.0" }),
		finding("unrated", "unknown", plain),
		finding("minor", "low", plain),
		finding("passing", "critical", func(f *Finding) { f.Blocking = false }),
		finding("not in use", "critical", func(f *Finding) { f.Usage = &Usage{Status: NotInUse} }),
		finding("old", "critical", func(f *Finding) { f.Existing, f.Blocking, f.Advisory.Exploited = true, false, true }),
	}
	got := slices.Clone(want)
	slices.Reverse(got)
	facts.SortFindings(got)
	name := func(f Finding) string { return f.Package.NameAtVersion() }
	if !slices.Equal(lists.Map(got, name), lists.Map(want, name)) {
		t.Errorf("got %q", lists.Map(got, name))
	}
}

func TestEveryFormatKeepsTheOneOrder(t *testing.T) {
	r := cleanFixture()
	r.Findings = append(usageFindings(), fullFixture().Findings[0])
	r.Findings[3].Package.Scope = "dev"
	for _, format := range ownFormats {
		out, last := rendered(t, r, format, fixtureOptions), -1
		for _, id := range []string{"MAL-2026-1", "GHSA-used", "GHSA-open", "GHSA-idle"} {
			// A bill's components, and their evidence, come before its vulnerabilities.
			at := strings.Index(out[max(strings.Index(out, `"vulnerabilities"`), 0):], id)
			if at <= last {
				t.Errorf("%s has %s out of order", format, id)
			}
			last = at
		}
	}
}

func TestVerdictSaysWhatNarrowedTheScan(t *testing.T) {
	r := cleanFixture()
	r.Selection = Selection{Workspaces: []string{"@acme/edge"}, Exclude: []string{"legacy"}, Only: []string{"malware"}, NoUsage: true}
	r.Policy.OmitDev = true
	wantEverywhere(t, r, "no findings in 112 packages; looking only for malware; only workspace @acme/edge; excluding legacy; "+
		"development packages left out; usage not checked.")
}

func TestVerdictCounts(t *testing.T) {
	r := richFixture()
	r.Selection, r.Lockfiles[0].NotChecked, r.Lockfiles[0].Own, r.Changes[3].Blocking = Selection{}, 13, 12, true
	want := "Failed: 8 findings (2 critical, 3 high, 1 medium, 2 low) in 7 of 112 packages; 1 malware; 1 known to be exploited; " +
		"1 in use, 1 not in use, 6 of unknown use; 6 blocking findings; 1 not new; 1 blocking change; 1 flagged change; 1 ignored; " +
		"1 early warning; 1 not checked; 7 warnings; incomplete, with 1 problem."
	if got := render.NewVerdict(r.value()).String(); got != want || r.Blocking() != 7 {
		t.Errorf("%d blocking; %s", r.Blocking(), got)
	}
}

func TestOwnWorkspacesAreNoWorry(t *testing.T) {
	r := cleanFixture()
	r.Lockfiles[0].NotChecked, r.Lockfiles[0].Own = 13, 13
	if out := plainly(t, r, Console); strings.Contains(out, "not checked") {
		t.Error(out)
	}
}

func TestEachLockfilesPolicyIsStated(t *testing.T) {
	r := cleanFixture()
	r.Lockfiles = []Lockfile{
		{Path: "a/yarn.lock", Policy: &Policy{FailOn: "none"}},
		{Path: "b/yarn.lock", Policy: &Policy{FailOn: "high", IgnoreUnfixed: true, IgnoreNotInUse: true, OmitDev: true}},
	}
	wantEverywhere(t, r, "a/yarn.lock: Findings never fail the scan.", "development packages left out of 1 lockfile",
		"b/yarn.lock: A finding of high severity or worse fails the scan, unless it has no fix or it is not in use.")
}

func TestUsageReachesEveryFormat(t *testing.T) {
	r := richFixture()
	wantEverywhere(t, r, "In use: src/plugins/cors.ts:20 sets hook: 'onSend'. Until you upgrade, pick another hook.",
		"Use unknown: The options come from the environment. Look at src/static.ts:9.")
	wantIn(t, GitHub, rendered(t, r, GitHub, fixtureOptions), "::error file=src/plugins/cors.ts,line=20,title=This line meets GHSA-used")
	wantIn(t, Markdown, rendered(t, r, Markdown, fixtureOptions), "<details><summary><b>1 finding not in use</b>")

	const reason = "No server sets handlerTimeout."
	if out := plainly(t, r, Console); strings.Contains(out, reason) ||
		!strings.Contains(out, "Not in use: GHSA-idle-0000-0000 (critical)") {
		t.Errorf("what is not in use must be folded:\n%s", out)
	}
	wantIn(t, Console, rendered(t, r, Console, Options{Verbose: true}), reason, "at src/app.ts:3")

	result := sarifOf(t, r, fixtureOptions).Results[2]
	related := result.RelatedLocations
	if len(related) != 2 || related[0].ID != 1 || related[0].PhysicalLocation.Region.StartLine != 20 ||
		!strings.Contains(result.Message.Text, "](1)") {
		t.Errorf("%+v", result)
	}
	components := *decodedBOM(t, rendered(t, r, CycloneDX, fixtureOptions)).Components
	cors := components[slices.IndexFunc(components, func(c cdx.Component) bool { return c.Name == "cors-kit" })]
	if first := (*cors.Evidence.Occurrences)[0]; first.Location != "src/plugins/cors.ts" || *first.Line != 20 {
		t.Errorf("%+v", first)
	}
}

func TestMostFindingsVia(t *testing.T) {
	r := cleanFixture()
	r.Findings = usageFindings()
	if got := render.MostFindingsVia(r.value()); got != "The direct dependency cors-kit brings the most findings: 2 of 3." {
		t.Error(got)
	}
	r.Findings[1].Via = []string{"other"}
	if got := render.MostFindingsVia(r.value()); got != "" {
		t.Error(got)
	}
}

func TestLikeWarningsFold(t *testing.T) {
	r := richFixture()
	r.Warnings = append(r.Warnings, Notice{Code: "no-lockfile", Path: "api/package.json", Message: "run `npm install`, then scan again"})
	const asYAML = `exclude: ["test/fixtures"]`
	for format, setting := range map[Format]string{Console: asYAML, GitHub: asYAML, Markdown: "exclude in .fscan.yaml: test/fixtures"} {
		out := plainly(t, r, format)
		wantIn(t, format, out, "6 no-lockfile warnings", setting, "api/package.json")
		if n := strings.Count(out, "test/fixtures/"); n != 1 {
			t.Errorf("%s names %d fixtures", format, n)
		}
	}
	if out := rendered(t, r, Console, Options{Verbose: true}); strings.Count(out, "test/fixtures/") != 6 {
		t.Error(out)
	}
	wantIn(t, Markdown, rendered(t, r, Markdown, fixtureOptions), "run `npm install`, then scan again")
}

func TestWrappedExcludeSettingIsStillYAML(t *testing.T) {
	r := cleanFixture()
	var want []string
	for i := range 30 {
		want = append(want, fmt.Sprintf(`packages/p%02d/"my" tests/*`, i))
		r.Warnings = append(r.Warnings, Notice{Code: "no-lockfile", Path: "a/package.json", Message: "m", Exclude: want[i]})
	}
	_, pasted, _ := strings.Cut(rendered(t, r, Console, Options{Width: 80}), ".fscan.yaml:\n")
	pasted, _, _ = strings.Cut(pasted, "\n\n")
	var got struct{ Exclude []string }
	if err := yaml.Unmarshal([]byte(pasted), &got); err != nil || !slices.Equal(got.Exclude, want) {
		t.Errorf("%v in:\n%s", err, pasted)
	}
}

func TestHistoryReachesEveryFormat(t *testing.T) {
	wantEverywhere(t, fleetFixture(), render.HistoryCaveat, "across git history; uncommitted changes left out; looking only for malware",
		"Locked from 2026-03-31 01:57 UTC (aaaaaaaaaa) to 2026-04-09 01:57 UTC (bbbbbbbbbb), 9 days.",
		"Locked since 2026-03-31 01:57 UTC (aaaaaaaaaa).", "v2.0.0")
}

func TestHistoryTellsAFixFromABranchThatMissedIt(t *testing.T) {
	r := fleetFixture()
	r.Findings = r.Findings[:1]
	f, added := &r.Findings[0], time.Date(2026, 3, 31, 0, 0, 0, 0, time.UTC)
	f.Periods, f.Refs = []Period{{AddedIn: "a", AddedAt: added, RemovedIn: "b", RemovedAt: added.AddDate(0, 0, 9)}}, []string{"v1"}
	wantIn(t, Markdown, plainly(t, r, Markdown), "removed 2026-04-09, but in an older branch or tag", " in 1 package;")
	f.Periods = append(f.Periods, Period{AddedIn: "a", AddedAt: added})
	wantIn(t, Markdown, plainly(t, r, Markdown), "still there", "9 days. A branch or tag that split off in that time never got the fix.")
}

func TestHistoryOfAllAdvisoriesIsNotCalledOneOfMalware(t *testing.T) {
	r := fleetFixture()
	r.Selection.Only = nil
	wantIn(t, Markdown, plainly(t, r, Markdown), "across git history; uncommitted changes left out.")
}

func TestManyProjectsOpenWithThoseThatAreHit(t *testing.T) {
	want := `Projects: 3 of 51 with findings, 1 incomplete
  malware    repo-44/package-lock.json  1 finding; still there
  malware    repo-14/package-lock.json  1 finding; gone since 2026-04-09
  malware    repo-29/package-lock.json  1 finding; gone since 2026-04-09
  incomplete broken/yarn.lock           1 problem

Affected packages
  malware    fetcher@1.14.1 in repo-44/package-lock.json, repo-14/package-lock.json and
`
	if out := rendered(t, fleetFixture(), Console, fixtureOptions); !strings.HasPrefix(out, want) {
		t.Error(out)
	}
	wantIn(t, Markdown, rendered(t, fleetFixture(), Markdown, fixtureOptions),
		"| --- |\n| `repo-44/package-lock.json` | 🔴 malware | 1 finding; still there |", "| `fetcher@1.14.1` | 🔴 malware | `repo-44/")
}

func TestEveryFormatSaysWhyThereIsNoTarget(t *testing.T) {
	r := cleanFixture()
	blocked := madeUpFinding("leaf", "1.0.0", "GHSA-minor", "low", "A flaw", "1.1.0")
	blocked.UpgradeTo, blocked.Obstacle = "", &Obstacle{Version: "1.1.0", Advisory: "GHSA-worse", Severity: "critical"}
	r.Findings = []Finding{madeUpFinding("leaf", "1.0.0", "GHSA-unfixed", "high", "Another", ""), blocked}
	wantEverywhere(t, r, "1.1.0 fixes GHSA-minor, but has GHSA-worse (critical)")
	blocked.Obstacle.Malware, r.Findings[1].Usage = true, &Usage{Status: NotInUse}
	wantEverywhere(t, r, "1.1.0 fixes GHSA-minor, but is malware (GHSA-worse).")
	wantIn(t, Console, plainly(t, r, Console), "leaf 1.0.0 (no safe version known)")
	wantIn(t, Markdown, plainly(t, r, Markdown), "| No safe version known")
}

func TestSARIFRunFailsOnlyWhenAnInputWentUnread(t *testing.T) {
	for code, wantSuccess := range map[string]bool{
		"unreadable-range": true, "address-mismatch": true, "content-changed": true,
		"unlocked-change": false, "unreadable-lockfile": false, "a-later-code": false,
	} {
		r := cleanFixture()
		r.Complete, r.Problems = false, []Notice{{Code: facts.NoticeCode(code), Message: "m"}}
		run := sarifOf(t, r, fixtureOptions)
		invocation := run.Invocations[0]
		if invocation.ExecutionSuccessful != wantSuccess || (invocation.Notifications[0].Level == "error") == wantSuccess ||
			run.Properties.Complete {
			t.Errorf("%s: %+v", code, run)
		}
	}
}

func TestCycloneDXKeepsAVEXStatement(t *testing.T) {
	for _, c := range []struct{ state, justification, want string }{
		{"not_affected", "vulnerable_code_not_in_execute_path", "not_affected code_not_reachable"},
		{"not_affected", "requires_configuration", "not_affected requires_configuration"},
		{"fixed", "", "resolved "},
		{"not_affected", "made up", "not_affected "},
	} {
		r := cleanFixture()
		r.Ignored = fullFixture().Ignored
		r.Ignored[0].State, r.Ignored[0].Justification = c.state, c.justification
		analysis := (*decodedBOM(t, rendered(t, r, CycloneDX, fixtureOptions)).Vulnerabilities)[0].Analysis
		if got := string(analysis.State) + " " + string(analysis.Justification); got != c.want {
			t.Errorf("%+v gives %s", c, got)
		}
	}
}

func TestOnePackageHasNoFileOrDependents(t *testing.T) {
	r := cleanFixture()
	r.Lockfiles = []Lockfile{{Path: "pkg:npm/leaf@1.0.0", Format: "package", Packages: 1}}
	r.Findings = []Finding{madeUpFinding("leaf", "1.0.0", "GHSA-minor", "low", "A flaw", "1.1.0")}
	r.Findings[0].Lockfile = r.Lockfiles[0].Path
	for _, format := range []Format{Console, Markdown, GitHub} {
		out := plainly(t, r, format)
		if !strings.Contains(out, "1.1.0") || strings.Contains(out, "production") || strings.Contains(out, "pkg:npm") {
			t.Errorf("%s: %s", format, out)
		}
	}
}

func TestNoLimitHidesAProjectWithMalware(t *testing.T) {
	r := fleetFixture()
	malware := r.Findings[0]
	r.Findings = lists.Map(r.Lockfiles, func(l Lockfile) Finding {
		malware.Lockfile = l.Path
		return malware
	})
	out := rendered(t, r, Console, fixtureOptions)
	if strings.Count(out, "\n  malware    repo-") != 50 || !strings.Contains(out, "Malware: 38 findings (38 critical) in 38 packages.") {
		t.Error(out)
	}
}

func TestConsoleOffersIgnoreNotInUseOnlyWhereItWouldPass(t *testing.T) {
	for status, want := range map[UsageStatus]bool{NotInUse: true, UsageUnknown: false} {
		r := cleanFixture()
		r.Findings = []Finding{{Blocking: true, Usage: &Usage{Status: NotInUse}}, {Blocking: true, Usage: &Usage{Status: status}}}
		if got := strings.Contains(plainly(t, r, Console), "--ignore-not-in-use"); got != want {
			t.Errorf("with a second finding that is %s, the flag is offered: %t", status, got)
		}
	}
}
