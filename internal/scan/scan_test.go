package scan

import (
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

const ignoreCors = "ignore:\n  - id: " + corsID + "\n    reason: not used\n"

func TestScan(t *testing.T) {
	vulnerable, fixed := npmProject(".", cors), npmProject(".", fixedCors)
	for name, test := range map[string]struct {
		files   files
		options Options
		want    []string
	}{
		"clean":     {files: fixed},
		"a finding": {files: vulnerable, want: []string{"blocks package-lock.json @fastify/cors"}},
		"each lockfile below": {
			files: join(npmProject("a", cors), npmProject("b/c", cors), npmProject("node_modules/x", cors)),
			want:  []string{"blocks a/package-lock.json", "blocks b/c/package-lock.json"},
		},
		"overlapping paths": {
			files: npmProject("a", cors), options: Options{Paths: []string{".", "a", "a/package-lock.json"}},
			want: []string{"blocks a/package-lock.json"},
		},
		"a missing path":   {files: fixed, options: Options{Paths: []string{"gone/"}}, want: []string{"error gone/ does not exist"}},
		"no lockfile":      {files: files{"README.md": ""}, want: []string{"error ./: no lockfile found"}},
		"nothing readable": {files: files{"package-lock.json": "{"}, want: []string{"error package-lock.json:1"}},
		"one of two unreadable": {
			files: join(fixed, files{"a/package-lock.json": "{"}),
			want:  []string{"problem unreadable-lockfile a/package-lock.json"},
		},
		"a manifest without a lockfile": {
			files: join(fixed, files{"a/package.json": `{"dependencies": {"x": "1"}}`}),
			want:  []string{"warning no-lockfile a/package.json"},
		},
		"an unknown workspace": {files: fixed, options: Options{Workspaces: []string{"x"}}, want: []string{`error no workspace is named "x"`}},
		"below the threshold":  {files: join(vulnerable, files{".fscan.yaml": "fail-on: high"}), want: []string{"shown package-lock.json"}},
		"omitted":              {files: join(npmProject(".", "dev "+cors), files{".fscan.yaml": "omit: dev"})},
		"excluded":             {files: join(fixed, npmProject("a", cors), files{".fscan.yaml": "exclude: a"})},
		"ignored":              {files: join(vulnerable, files{".fscan.yaml": ignoreCors}), want: []string{"ignored package-lock.json"}},
		"an unused ignore":     {files: join(fixed, files{".fscan.yaml": ignoreCors}), want: []string{"warning unused-ignore .fscan.yaml"}},
		"a policy below the scanned folder": {
			files: join(npmProject("a", cors), files{"a/.fscan.yaml": ignoreCors}),
			want:  []string{"blocks a/package-lock.json", "warning unused-policy a/.fscan.yaml"},
		},
		"that policy, used as the warning says": {
			files: join(npmProject("a", cors), files{"a/.fscan.yaml": ignoreCors}), options: Options{Paths: []string{"a/", "./"}},
			want: []string{"ignored a/package-lock.json"},
		},
		"only malware":        {files: vulnerable, options: Options{Only: []string{"Malware"}}, want: []string{"problem no-malware-data"}},
		"only that advisory":  {files: vulnerable, options: Options{Only: []string{"cve-2026-120215"}}, want: []string{"blocks"}},
		"only another":        {files: vulnerable, options: Options{Only: []string{"CVE-2026-120216"}}},
		"only a mistyped one": {files: vulnerable, options: Options{Only: []string{"CVE-2026-12021"}}, want: []string{"problem unknown-advisory"}},
		"a named lockfile has no usage to ignore by": {
			files: vulnerable, options: Options{Paths: []string{"package-lock.json"}, IgnoreNotInUse: new(true)},
			want: []string{"blocks package-lock.json", "warning usage-not-read package-lock.json"},
		},
		"an expired ignore": {
			files: join(vulnerable, files{".fscan.yaml": ignoreCors + "    until: 2026-12-24\n"}),
			want:  []string{"blocks package-lock.json", "warning expired-ignore .fscan.yaml"},
		},
		"osv-scanner's ignores hold in their own folder": {
			files: join(vulnerable, npmProject("a", cors), files{"osv-scanner.toml": "[[IgnoredVulns]]\nid = '" + corsID + "'"}),
			want:  []string{"blocks a/package-lock.json", "ignored package-lock.json"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			expectOutline(t, outline(scanIn(t, test.files.Write(t, t.TempDir()), test.options)), test.want)
		})
	}
}

func TestScanSince(t *testing.T) {
	vulnerable, fixed := npmProject(".", cors), npmProject(".", fixedCors)
	for name, test := range map[string]struct {
		before, change files
		want           []string
	}{
		"a new finding": {before: fixed, change: vulnerable, want: []string{"blocks package-lock.json"}},
		"an old one":    {before: vulnerable, want: []string{"existing package-lock.json"}},
		"an old one that reaches production": {
			before: npmProject(".", "dev "+cors), change: vulnerable, want: []string{"blocks package-lock.json"},
		},
		"a copy in a new project": {
			before: vulnerable, change: npmProject("a", cors), want: []string{"blocks a/package-lock.json", "existing package-lock.json"},
		},
		"a moved project": {
			before: npmProject("a", cors), change: join(npmProject("b", cors), files{"a": testenv.Deleted}),
			want: []string{"existing b/package-lock.json"},
		},
		"a project that grows as it moves": {
			before: npmProject("a", cors), change: join(npmProject("b", cors, "x@1.0.0", "y@1.0.0"), files{"a": testenv.Deleted}),
			want: []string{"existing b/package-lock.json"},
		},
		"another project in place of a deleted one": {
			before: npmProject("a", cors, "p@1.0.0", "q@1.0.0"), change: join(npmProject("b", cors, "x@1.0.0"), files{"a": testenv.Deleted}),
			want: []string{"blocks b/package-lock.json", "cleared a/package-lock.json"},
		},
		"a move out of an excluded folder": {
			before: join(fixed, npmProject("a", cors), files{".fscan.yaml": "exclude: a"}),
			change: join(npmProject("b", cors), files{"a": testenv.Deleted}),
			want:   []string{"blocks b/package-lock.json"},
		},
		"a change cannot excuse itself": {
			before: fixed, change: join(vulnerable, files{".fscan.yaml": ignoreCors}), want: []string{"blocks package-lock.json"},
		},
		"nor hide a project": {
			before: join(fixed, npmProject("a", fixedCors)), change: join(npmProject("a", cors), files{".gitignore": "a"}),
			want: []string{"blocks a/package-lock.json"},
		},
		"an ignore that goes with its finding": {
			before: join(vulnerable, files{".fscan.yaml": ignoreCors}), change: join(fixed, files{".fscan.yaml": ""}),
		},
		"a request that the lockfile does not answer": {
			before: fixed, change: files{"package.json": npmProject(".", fixedCors, "x@1.0.0")["package.json"]},
			want: []string{"problem unlocked-change package.json"},
		},
		"one that the ref had too": {
			before: join(fixed, files{"package.json": npmProject(".", fixedCors, "x@1.0.0")["package.json"]}),
			want:   []string{"warning outdated-lockfile package.json"},
		},
		"a removed lockfile": {
			before: join(fixed, npmProject("a", cors)), change: files{"a/package-lock.json": testenv.Deleted},
			want: []string{"problem unlocked-change a/package.json"},
		},
		"a removed project": {
			before: join(fixed, npmProject("a", cors)), change: files{"a": testenv.Deleted}, want: []string{"cleared a/package-lock.json"},
		},
		"an upgrade": {before: vulnerable, change: fixed, want: []string{"cleared package-lock.json @fastify/cors"}},
		"a repaired lockfile": {
			before: files{"package-lock.json": "{"}, change: vulnerable,
			want: []string{"blocks package-lock.json", "warning unreadable-base package-lock.json"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := test.before.Write(t, t.TempDir())
			testenv.Commit(t, dir)
			expectOutline(t, outline(scanIn(t, test.change.Write(t, dir), Options{Since: "main"})), test.want)
		})
	}
}
