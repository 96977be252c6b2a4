package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/facts"
)

const (
	unverified = string(facts.UnverifiedChange)
	malware    = "listed@1.0.0"
)

// gateCases says what must stop each pull request in testdata/gate. Its why.txt tells the trick.
var gateCases = map[string]string{
	"address-names-nothing-bun":            unverified,
	"address-names-nothing-npm":            unverified,
	"branch-lockfile-pnpm":                 unverified,
	"bun-rejects-lockfile-bun":             unverified,
	"bundled-honest-pnpm":                  unverified,
	"config-dependencies-in-manifest-pnpm": unverified,
	"github-packages-layout-npm":           unverified,
	"github-packages-layout-yarn":          unverified,
	"local-file-as-registry-npm":           malware,
	"nested-manifest-npm":                  malware,
	"npm-name-is-alias-npm":                unverified,
	"npmrc-userconfig-npm":                 unverified,
	"ordinary-remove-all-bun":              "",
	"other-managers-lockfile-yarn":         unverified,
	"pnpm-old-format-pnpm":                 unverified,
	"pnpmfile-pnpm":                        unverified,
	"relative-address-yarn":                unverified,
	"vendored-tarball-npm":                 malware,
	"vendored-tarball-swapped-npm":         malware,
	"workspace-without-version-yarn":       unverified,
	"yarn-plugin-berry":                    unverified,
	"yarnrc-cwd-yarn":                      unverified,
}

func TestGateCases(t *testing.T) {
	env := feedtest.LoopbackEnv(t)
	dir := testenv.Files{
		"all.zip":     string(feedtest.FullExport(t, feedtest.OSVRecord("OTHER-1", "unused", "1.0.0", time.Now()))),
		"malware.txt": "listed@1.0.0\nleaf@1.1.0\ngood@1.1.0\n",
	}.Write(t, t.TempDir())
	database := filepath.Join(dir, "gate.db")
	for _, args := range [][]string{{filepath.Join(dir, "all.zip")}, {"--malware", filepath.Join(dir, "malware.txt")}} {
		if o := runFscan(t, env, append([]string{"db", "import", "--db", database}, args...)...); o.code != 0 {
			t.Fatal(o.stderr)
		}
	}
	cases, err := os.ReadDir("testdata/gate")
	if err != nil || len(cases) != len(gateCases) {
		t.Fatalf("%d cases for %d answers: %v", len(cases), len(gateCases), err)
	}
	for name, want := range gateCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := runFscan(t, env, "--db", database, "--offline", "--since", "HEAD~1", "--format", "json", commitGateCase(t, name))
			r := decodeOutput[facts.Report](t, o)
			var raised []string
			for _, problem := range r.Problems {
				raised = append(raised, string(problem.Code))
			}
			for _, f := range r.Findings {
				raised = append(raised, f.Package.Name+"@"+f.Package.Version)
			}
			if want == "" && o.code != 0 {
				t.Errorf("ordinary work exits with %d: %+v", o.code, r.Problems)
			}
			if want != "" && (o.code == 0 || !slices.Contains(raised, want)) {
				t.Errorf("the gate exits with %d and raises %q, without %s", o.code, raised, want)
			}
		})
	}
}

// commitGateCase returns a repository with a commit for each side of a case, ignored files included.
func commitGateCase(t *testing.T, name string) string {
	dir := t.TempDir()
	testenv.Git(t, dir, "init", "--quiet")
	for _, side := range []string{"before", "after"} {
		testenv.Git(t, dir, "rm", "-r", "--quiet", "--ignore-unmatch", ".")
		if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "gate", name, side))); err != nil {
			t.Fatal(err)
		}
		testenv.Git(t, dir, "add", "--all", "--force")
		testenv.Git(t, dir, "commit", "--quiet", "--message", side)
	}
	return dir
}
