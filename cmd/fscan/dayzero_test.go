package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/render/explain"
	"github.com/fscan-dev/fscan/report"
)

// dayZero is a project of one package, with a database and every service.
type dayZero struct {
	*feedtest.Services
	t   *testing.T
	dir string
}

func newDayZero(t *testing.T, name, version string) *dayZero {
	d := &dayZero{feedtest.NewServices(t), t, t.TempDir()}
	d.Env["FSCAN_DB"] = filepath.Join(t.TempDir(), "test.db")
	d.OSV.Put(feedtest.OSVRecord("GHSA-fxfx-fxfx-0000", "fx-other", "1.0.0", time.Now()))
	d.run(exitOK, "db", "sync", "--source", "osv")
	d.write("package-lock.json", fmt.Sprintf(`{"lockfileVersion":3,"packages":{"":{"dependencies":{%[1]q:%[2]q}},"node_modules/%[1]s":{"version":%[2]q}}}`, name, version))
	d.scan(exitOK)
	return d
}

func (d *dayZero) write(name, content string) {
	if err := os.WriteFile(filepath.Join(d.dir, name), []byte(content), 0o644); err != nil {
		d.t.Fatal(err)
	}
}

func (d *dayZero) run(want int, args ...string) (stdout, stderr string) {
	d.t.Helper()
	var out, errs strings.Builder
	a := &app{stdout: &out, stderr: &errs, getenv: d.Env.Getenv, getwd: func() (string, error) { return d.dir, nil }, now: time.Now}
	if got := a.run(d.t.Context(), args); got != want {
		d.t.Fatalf("fscan %v exited %d, want %d:\n%s%s", args, got, want, &out, &errs)
	}
	return out.String(), errs.String()
}

func (d *dayZero) scan(want int, flags ...string) (r report.Report) {
	d.t.Helper()
	stdout, _ := d.run(want, append(flags, d.dir, "--offline", "--format", "json")...)
	if err := json.Unmarshal([]byte(stdout), &r); err != nil {
		d.t.Fatal(err)
	}
	return r
}

func TestANewAdvisoryIsReportedAfterOneSync(t *testing.T) {
	const name, ghsa, cve = "@fastify/fx", "GHSA-fxfx-fxfx-0001", "CVE-2026-900001"
	for source, id := range map[string]string{"cve": cve, "github": ghsa} {
		d := newDayZero(t, name, "1.1.0")
		d.Env["GITHUB_TOKEN"] = ""
		d.CVE.Put(feedtest.CVERecord(cve, ghsa, name, "1.0.0", "1.2.0"))
		d.GitHub.Set("fastify/fastify-fx", feedtest.Advisory{GHSA: ghsa, CVE: cve, Package: name, Range: ">= 1.0.0", Patched: "1.2.0"})
		d.run(exitOK, "db", "sync", "--source", source)
		found := d.scan(exitBlocked).Findings
		if len(found) != 1 || found[0].Advisory.ID != id || found[0].UpgradeTo != "1.2.0" || !found[0].Advisory.NotInOSV {
			t.Errorf("%s: got %+v", source, found)
		}
	}
}

func TestAnIgnoreOutlivesReview(t *testing.T) {
	d := newDayZero(t, "fx-a", "1.1.0")
	d.CVE.Put(feedtest.CVERecord("CVE-2026-900001", "GHSA-fxfx-fxfx-0001", "fx-a", "1.0.0", "1.2.0"))
	d.write(".fscan.yaml", "version: 1\nignore:\n  - id: CVE-2026-900001\n    reason: not reachable\n")
	d.OSV.Put(feedtest.OSVRecord("GHSA-fxfx-fxfx-0001", "fx-a", "1.2.0", time.Now()))
	for _, step := range [][2]string{{"cve", "CVE-2026-900001"}, {"osv", "GHSA-fxfx-fxfx-0001"}} {
		d.run(exitOK, "db", "sync", "--source", step[0])
		if ignored := d.scan(exitOK).Ignored; len(ignored) != 1 || ignored[0].Advisory.ID != step[1] {
			t.Errorf("after %s: got %+v", step[0], ignored)
		}
	}
}

func TestAnUnreadableRangeIsAProblemUntilItsPatch(t *testing.T) {
	for version, want := range map[string]int{"90.0.0": exitIncomplete, "90.1.0": exitOK} {
		d := newDayZero(t, "koa", version)
		d.GitHub.Set("koajs/koa", feedtest.Advisory{GHSA: "GHSA-fxfx-fxfx-0001", Package: "koa", Range: "the old parser", Patched: "90.1.0"})
		d.run(exitOK, "db", "sync", "--source", "github")
		if r := d.scan(want); want != exitOK && !strings.Contains(r.Problems[0].Message, "the old parser") {
			t.Errorf("got %+v", r.Problems)
		}
	}
}

func TestLimboGivesOnlyEarlyWarnings(t *testing.T) {
	d := newDayZero(t, "fx-a", "1.1.0")
	d.Limbowatch.Set(feedtest.LimboFeed(feedtest.Advisory{GHSA: "GHSA-fxfx-fxfx-0001", Package: "fx-a", Range: "< 1.2.0"}))
	d.run(exitOK, d.dir)
	if len(d.Limbowatch.Requests()) > 0 {
		t.Error("the feed was fetched unasked")
	}
	d.run(exitOK, d.dir, "--early-warnings")
	if r := d.scan(exitOK, "--early-warnings"); len(r.EarlyWarnings) != 1 || len(r.Findings) > 0 {
		t.Errorf("got %+v", r)
	}
	d.scan(exitBlocked, "--early-warnings=block")
	if r := d.scan(exitOK); len(r.EarlyWarnings) > 0 {
		t.Errorf("got %+v", r.EarlyWarnings)
	}
}

func TestExplainFindsAnAdvisoryByAnyID(t *testing.T) {
	const ghsa, cve, euvd = "GHSA-fxfx-fxfx-0001", "CVE-2026-900001", "EUVD-2026-900001"
	d := newDayZero(t, "koa", "1.1.0")
	d.CVE.Put(feedtest.CVERecord(cve, ghsa, "koa", "1.0.0", "1.2.0"))
	d.GitHub.Set("koajs/koa", feedtest.Advisory{GHSA: ghsa, Package: "koa", Range: ">= 1.0.0", Patched: "1.2.0"})
	d.EUVD.Add(euvd, cve)
	d.KEV.Set(feedtest.KEVCatalogue(cve))
	d.EPSS.Set(feedtest.EPSSScores(map[string]float64{cve: 0.25}))

	if _, stderr := d.run(exitFailed, "explain", cve, "--offline"); !strings.Contains(stderr, "db sync") || len(d.CVE.NVD.Requests()) > 0 {
		t.Errorf("offline: %s", stderr)
	}
	for _, id := range []string{strings.ToUpper(ghsa), strings.ToLower(cve), euvd} {
		stdout, _ := d.run(exitOK, "explain", id, "--format", "json")
		var e explain.Explanation
		if err := json.Unmarshal([]byte(stdout), &e); err != nil || len(e.Advisories) != 1 {
			t.Fatalf("%s: %v in %s", id, err, stdout)
		}
		a := e.Advisories[0]
		if a.ID != ghsa || !slices.Equal(a.Fixes, []string{"1.2.0"}) || !a.Exploited || a.EPSS != 0.25 || a.Description != "The description of "+ghsa+"." {
			t.Errorf("%s: got %+v", id, a)
		}
	}
	d.run(exitFailed, "explain", cve, "--db", "builtin")
	d.run(exitFailed, "explain", "--db", "builtin")
	if stdout, _ := d.run(exitOK, "explain", "CVE-2026-120213", "--db", "builtin"); !strings.Contains(stdout, ">=9.0.0 <11.6.6, fixed in 11.6.6") {
		t.Errorf("got %s", stdout)
	}
}
