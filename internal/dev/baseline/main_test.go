package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/db/feeds"
	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// newServices serves nothing about Fastify.
func newServices(t *testing.T) *feedtest.Services {
	s := feedtest.NewServices(t)
	s.OSV.Put(feedtest.OSVRecord("GHSA-fxfx-fxfx-0001", "fx-a", "1.0.0", time.Now()))
	s.CVE.Put(feedtest.CVERecord("CVE-2026-900001", "", "fx-a", "0", "1.0.0"))
	return s
}

// regenerateCopy returns the lines of a copy of the table before and after a run.
func regenerateCopy(t *testing.T, s *feedtest.Services) (before, after []string, review string, err error) {
	t.Helper()
	lines := func(path string) []string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(strings.ReplaceAll(string(data), "\r", ""), "\n")
	}
	before = lines(filepath.Join(testenv.Root(t), "internal", "db", "baseline", "baseline.tsv"))
	path := filepath.Join(t.TempDir(), "baseline.tsv")
	if err := os.WriteFile(path, []byte(strings.Join(before, "\n")), 0o644); err != nil {
		t.Fatal(err)
	}
	var stdout strings.Builder
	now := func() time.Time { return time.Date(2099, 1, 2, 3, 0, 0, 0, time.UTC) }
	err = run(t.Context(), feeds.Config{Getenv: s.Env.Getenv, Now: now}, path, &stdout)
	return before, lines(path), stdout.String(), err
}

func missingFrom(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(others), func(line string) bool { return slices.Contains(lines, line) })
}

func TestNoNewsChangesOnlyTheDate(t *testing.T) {
	before, after, review, err := regenerateCopy(t, newServices(t))
	if err != nil || after[0] != "# date: 2099-01-02" || !slices.Equal(before[1:], after[1:]) || strings.Contains(review, "- ") {
		t.Errorf("error %v, added %q, lost %q, review %q", err, missingFrom(before, after), missingFrom(after, before), review)
	}
}

func TestFactsComeInAndTextStaysOut(t *testing.T) {
	s := newServices(t)
	s.CVE.Put(feedtest.CVERecord("CVE-2026-900002", "GHSA-fxfx-fxfx-0002", "@fastify/fx", "1.0.0", "1.2.4"), feedtest.RejectedCVE("CVE-2026-120215"))
	s.EUVD.Add("EUVD-2026-900002", "CVE-2026-900002")
	s.GitHub.Set("fastify/fastify-fx",
		feedtest.Advisory{GHSA: "GHSA-fxfx-fxfx-0002", CVE: "CVE-2026-900002", Package: "@fastify/fx", Range: ">= 1.0.0, <= 1.2.3", Patched: "1.2.4"},
		feedtest.Advisory{GHSA: "GHSA-fxfx-fxfx-0003", Package: "@fastify/fx", Range: "the old parser"})
	s.OSV.Put(feedtest.OSVRecord("GHSA-3qgw-9275-xf8w", "fastify", "5.12.9", time.Now()))
	before, after, review, err := regenerateCopy(t, s)
	if err != nil {
		t.Fatal(err)
	}
	added, lost := missingFrom(before, after[1:]), missingFrom(after, before[1:])
	if len(added) != 2 || len(lost) != 2 || !strings.HasPrefix(lost[0], "GHSA-8c3j-mm64-257c") {
		t.Fatalf("added %q, lost %q", added, lost)
	}
	want := "GHSA-fxfx-fxfx-0002\tCVE-2026-900002,EUVD-2026-900002\t@fastify/fx\t1.0.0\t1.2.4\t\thigh\tCVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H\t7.5\tCWE-400\t2026-12-01\t" +
		noSummary + "\thttps://github.com/fx/fx/security/advisories/GHSA-fxfx-fxfx-0002"
	if added[0] != want {
		t.Errorf("got  %q\nwant %q", added[0], want)
	}
	if want := strings.Replace(lost[1], "5.8.0\t5.12.8", "0\t5.12.9", 1); added[1] != want {
		t.Errorf("review changes only the versions:\ngot  %q\nwant %q", added[1], want)
	}
	for _, want := range []string{"0002` in `@fastify/fx` is new", "0003` in `@fastify/fx` was left out", "`@fastify/cors` was removed", "`fastify` has new versions"} {
		if !strings.Contains(review, want) {
			t.Errorf("%q is not in %s", want, review)
		}
	}
}

func TestAFailedSourceWritesNothing(t *testing.T) {
	s := newServices(t)
	s.GitHub.Fail(feedtest.Faults()["web page"], nil)
	before, after, _, err := regenerateCopy(t, s)
	if err == nil || !strings.Contains(err.Error(), "github") || !slices.Equal(before, after) {
		t.Errorf("got %v", err)
	}
}
