package main

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/scan"
	"github.com/fscan-dev/fscan/report"
)

// forEachProject runs test on the folders of the corpus that hold a file matching pattern.
func forEachProject(t *testing.T, pattern string, atLeast int, test func(t *testing.T, dir string)) {
	t.Helper()
	forEachMatch(t, testenv.Shared(t, pattern), atLeast, test)
}

func forEachMatch(t *testing.T, pattern string, atLeast int, test func(t *testing.T, dir string)) {
	t.Helper()
	files, err := filepath.Glob(pattern)
	if err != nil || len(files) < atLeast {
		t.Fatalf("%d projects match %s, want %d: %v", len(files), pattern, atLeast, err)
	}
	for _, file := range files {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) { test(t, filepath.Dir(file)) })
	}
}

// readTruth returns the scope of each registry package, by name and version.
func readTruth(t *testing.T, dir string) map[[2]string]string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, "truth.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	truth := map[[2]string]string{}
	for line := range strings.Lines(string(data)) {
		fields := strings.Fields(line)
		truth[[2]string(fields)] = fields[2]
	}
	return truth
}

func TestListEqualsTruth(t *testing.T) {
	env := feedtest.LoopbackEnv(t)
	test := func(t *testing.T, dir string) {
		o := runFscan(t, env, "list", "--format", "json", dir)
		if o.code != exitOK {
			t.Errorf("exit %d: %s", o.code, o.stderr)
		}
		got := map[[2]string]string{}
		for _, p := range decodeOutput[scan.Listing](t, o).Packages {
			if key := [2]string{p.Name, p.Version}; p.Source == "registry" && got[key] != "prod" {
				got[key] = p.Scope
			}
		}
		for key, want := range readTruth(t, dir) {
			if got[key] != want && (want != "?" || got[key] == "") {
				t.Errorf("%s is %s, want %s", key, cmp.Or(got[key], "missing"), want)
			}
			delete(got, key)
		}
		if len(got) > 0 {
			t.Errorf("not in the truth: %v", got)
		}
	}
	forEachProject(t, "lockfiles/*/*/truth.tsv", 45, test)
	forEachProject(t, "cases/*/truth.tsv", 31, test)
}

func TestRefusedCases(t *testing.T) {
	env := feedtest.LoopbackEnv(t)
	forEachProject(t, "cases/*/error.txt", 6, func(t *testing.T, dir string) {
		pattern, err := os.ReadFile(filepath.Join(dir, "error.txt"))
		if err != nil {
			t.Fatal(err)
		}
		o := runFscan(t, env, "--db", "builtin", dir)
		if o.code != exitFailed || !regexp.MustCompile("(?i)"+strings.TrimSpace(string(pattern))).MatchString(o.stderr) {
			t.Errorf("exit %d: %s", o.code, o.stderr)
		}
	})
}

func TestGatewayTargets(t *testing.T) {
	env := feedtest.LoopbackEnv(t)
	want := map[string]string{
		"CVE-2026-120213": "@fastify/http-proxy 11.6.6", "CVE-2026-120214": "@fastify/http-proxy 11.6.6",
		"CVE-2026-120215": "@fastify/cors 11.4.0", "CVE-2026-120216": "fastify 5.12.8",
		"CVE-2026-117518": "@fastify/reply-from 12.8.1", "CVE-2026-117531": "@fastify/multipart 10.1.7",
		"CVE-2026-117549": "@fastify/secure-session 8.4.2",
	}
	test := func(t *testing.T, dir string) {
		o := runFscan(t, env, "--db", "builtin", "--as-of", "2026-11-02", "--format", "json", dir)
		got := map[string]string{}
		for _, f := range decodeOutput[report.Report](t, o).Findings {
			cve := f.Advisory.Aliases[slices.IndexFunc(f.Advisory.Aliases, func(id string) bool { return strings.HasPrefix(id, "CVE-") })]
			got[cve] = f.Package.Name + " " + f.UpgradeTo
		}
		if o.code != exitBlocked || !maps.Equal(got, want) {
			t.Errorf("exit %d with %v", o.code, got)
		}
	}
	test(t, filepath.Join(testenv.Root(t), "testdata", "demo"))
	t.Run("corpus", func(t *testing.T) { forEachProject(t, "lockfiles/generated/gateway-*/truth.tsv", 11, test) })
}
