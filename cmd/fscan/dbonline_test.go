package main

import (
	"bytes"
	"net/http"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/report"
)

func TestOnlineEqualsASyncedScan(t *testing.T) {
	server := feedtest.NewOSV(t, feedtest.ReadFolder(t, testenv.Shared(t, "advisories", "osv"))...)
	// A copy that seems frozen would not say what OSV lacks.
	server.Put(feedtest.OSVRecord("MAL-2026-1", "fx-new", "2.0.0", time.Now()))
	server.RecordsPerReply = 50
	env, dir := server.Env(), t.TempDir()
	synced, empty := filepath.Join(dir, "synced.db"), filepath.Join(dir, "empty.db")
	if o := runFscan(t, env, "db", "sync", "--source", "osv", "--db", synced); o.code != exitOK {
		t.Fatalf("%+v", o)
	}
	findings := 0
	forEachProject(t, "lockfiles/real/*/truth.tsv", 20, func(t *testing.T, project string) {
		want := decodeOutput[report.Report](t, runFscan(t, env, project, "--format", "json", "--db", synced, "--offline"))
		got := decodeOutput[report.Report](t, runFscan(t, env, project, "--format", "json", "--db", empty, "--online"))
		if got.Complete != want.Complete || !reflect.DeepEqual(got.Findings, want.Findings) || !reflect.DeepEqual(got.Upgrades, want.Upgrades) {
			t.Errorf("%d findings and %d upgrades, want %d and %d; problems %+v",
				len(got.Findings), len(got.Upgrades), len(want.Findings), len(want.Upgrades), got.Problems)
		}
		findings += len(want.Findings)
	})
	if findings < 500 {
		t.Errorf("only %d findings were compared", findings)
	}
}

// oneFlaw returns a project that has one package, and stand-ins with an advisory about it.
func oneFlaw(t *testing.T, modified time.Time) (project string, s *feedtest.Services) {
	s = feedtest.NewServices(t)
	s.OSV.Put(feedtest.OSVRecord("GHSA-2222-3333-4444", "fx-a", "2.0.0", modified))
	s.CVE.Put(feedtest.CVERecord("CVE-2026-900001", "", "fx-other", "0", "1.0.0"))
	s.Env["FSCAN_DB"] = filepath.Join(t.TempDir(), "test.db")
	return testenv.Files{
		"package.json": `{"dependencies": {"fx-a": "^1.0.0"}}`,
		"package-lock.json": `{"lockfileVersion": 3, "packages": {
			"": {"dependencies": {"fx-a": "^1.0.0"}}, "node_modules/fx-a": {"version": "1.0.0"}}}`,
	}.Write(t, t.TempDir()), s
}

func wantOutcome(t *testing.T, o outcome, code int, text string) {
	t.Helper()
	if o.code != code || !strings.Contains(strings.Join(strings.Fields(o.stdout+o.stderr), " "), text) {
		t.Errorf("want exit %d and %q, got %+v", code, text, o)
	}
}

func TestOnlineFromTheCommandLine(t *testing.T) {
	project, s := oneFlaw(t, time.Now())
	run := func(args ...string) outcome { return runFscan(t, s.Env, args...) }
	wantOutcome(t, run(project, "--online"), exitBlocked, "GHSA-2222-3333-4444")
	wantOutcome(t, run("explain", "ghsa-2222-3333-4444", "--online"), exitOK, "More about the flaw.")
	if slices.Contains(s.OSV.Requests(), "all.zip") {
		t.Error("the export was downloaded")
	}
	wantOutcome(t, run(project, "--offline"), exitIncomplete, "never been synced")
	wantOutcome(t, run(project, "--offline", "--db", s.Env["FSCAN_DB"]+".online"), exitIncomplete, "never been synced")
	wantOutcome(t, run(project, "--online", "--offline"), exitFailed, "drop one of the two")
	wantOutcome(t, run(project, "--online", "--db", "builtin"), exitFailed, "drop one of the two")

	s.Env["FSCAN_OSV_API_URL"] = s.EUVD.URL // which refuses everything
	wantOutcome(t, run(project, "--online", "--require-source", "cve"), exitIncomplete, "OSV's API gave no complete answer")
	wantOutcome(t, run("explain", "GHSA-2222-3333-4444", "--online"), exitFailed, "OSV's API gave no complete answer")
	if o := run("fix", project, "--online"); o.code < exitFailed || !strings.Contains(o.stdout+o.stderr, "OSV's API") {
		t.Errorf("fix went on: %+v", o)
	}
	wantOutcome(t, run(project), exitBlocked, "scan with --online")
}

func TestAScanSaysWhatItsSourcesCannotShow(t *testing.T) {
	project, s := oneFlaw(t, time.Now().AddDate(-3, 0, 0))
	s.CVE.Put(bytes.ReplaceAll(feedtest.CVERecord("CVE-2020-900002", "", "fx-a", "0", "2.0.0"), []byte("2026-12"), []byte("2020-12")),
		feedtest.CVERecord("CVE-2026-900003", "", "fx-a", "0", "2.0.0"))
	r := decodeOutput[report.Report](t, runFscan(t, s.Env, project, "--format", "json"))
	if r.Complete || len(r.Findings) != 3 || len(r.Problems) != 1 || r.Problems[0].Code != "frozen-source" {
		t.Errorf("got %+v", r)
	}
	for _, lift := range []string{"--max-age=0", "--require-source=cve"} {
		lifted := decodeOutput[report.Report](t, runFscan(t, s.Env, project, "--format", "json", lift))
		if !lifted.Complete || len(lifted.Warnings) != 1 || lifted.Warnings[0].Code != "frozen-source" {
			t.Errorf("with %s, got %+v", lift, lifted)
		}
	}
	for _, f := range r.Findings {
		if f.Advisory.NotInOSV != (f.Advisory.ID == "CVE-2020-900002") {
			t.Errorf("by a copy of three years ago, %s has notInOsv %v", f.Advisory.ID, f.Advisory.NotInOSV)
		}
	}
	s.Limbowatch.Fail(feedtest.Status(http.StatusNotFound, ""), nil)
	wantOutcome(t, runFscan(t, s.Env, project, "--early-warnings=block", "--fail-on", "critical"), exitIncomplete, "db sync --source limbo")
}

func TestAnIgnoreByASharedCVE(t *testing.T) {
	sharing := func(id string, year int) []byte {
		record := feedtest.OSVRecord(id, "fx-a", "2.0.0", time.Date(year, 5, 1, 0, 0, 0, 0, time.UTC))
		return bytes.Replace(record, []byte("{"), []byte(`{"aliases":["CVE-2021-1000"],`), 1)
	}
	const first, second = "GHSA-2222-3333-4444", "GHSA-5555-6666-7777"
	for secondYear, wantIgnored := range map[int]int{2026: 1, 2021: 0} {
		project, s := oneFlaw(t, time.Now())
		s.OSV.Put(sharing(first, 2021), sharing(second, secondYear))
		testenv.Files{".fscan.yaml": "version: 1\nignore:\n  - id: CVE-2021-1000\n    reason: Not reachable.\n"}.Write(t, project)
		r := decodeOutput[report.Report](t, runFscan(t, s.Env, project, "--online", "--format", "json"))
		warned := slices.ContainsFunc(r.Warnings, func(n report.Notice) bool {
			return strings.Contains(n.Message, first) && strings.Contains(n.Message, second)
		})
		if len(r.Ignored) != wantIgnored || len(r.Findings) != 2-wantIgnored || warned != (wantIgnored == 0) ||
			wantIgnored == 1 && r.Ignored[0].Advisory.ID != first {
			t.Errorf("with a second advisory of %d: ignored %+v, warnings %+v", secondYear, r.Ignored, r.Warnings)
		}
	}
}
