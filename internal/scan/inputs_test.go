package scan

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/report"
)

// repository commits each state in turn, in a folder below dir.
func repository(t *testing.T, dir, name string, states ...files) {
	testenv.Tool(t, "git")
	for _, state := range states {
		testenv.Commit(t, state.Write(t, filepath.Join(dir, name)))
	}
}

func TestHistory(t *testing.T) {
	dir := t.TempDir()
	bad, good := npmProject(".", cors), npmProject(".", fixedCors)
	repository(t, dir, "src/gone", bad, good)
	repository(t, dir, "src/org/still", good, join(bad, npmProject("fixtures", cors)))
	repository(t, dir, "never", good)
	repository(t, dir, "go", files{"go.mod": ""})
	repository(t, dir, "dev", bad, npmProject(".", "dev "+cors), good)
	repository(t, dir, "misconfigured", join(bad, files{".fscan.yaml": "fail-on: ["}))
	repository(t, dir, "excused", bad, join(good, files{"osv-scanner.toml": "[[IgnoredVulns]]\nid = \"" + corsID + "\"\nreason = \"r\"\n"}))
	repository(t, dir, "meta", good)
	repository(t, dir, "meta/repos/gone", bad, good)
	repository(t, dir, "home", files{".profile": ""})
	repository(t, dir, "home/src/gone", bad, good)
	testenv.Git(t, filepath.Join(dir, "meta/repos/gone"), "worktree", "add", "--quiet", "second")
	testenv.Git(t, dir, "clone", "--quiet", "--mirror", "src/gone", "mirror.git")
	testenv.Git(t, dir, "clone", "--quiet", "--no-local", "--depth=1", "src/gone", "shallow")
	join(npmProject("src/loose", cors), files{"notes.txt": "", "broken/.git/HEAD": ""}).Write(t, dir)

	for name, c := range map[string]struct {
		options Options
		want    []string
	}{
		"gone":               {Options{Paths: []string{"src/gone"}}, []string{"blocks src/gone/package-lock.json"}},
		"never":              {Options{Paths: []string{"never"}}, nil},
		"a mirror":           {Options{Paths: []string{"mirror.git"}}, []string{"blocks mirror.git/package-lock.json"}},
		"one lockfile":       {Options{Paths: []string{"src/org/still/package-lock.json"}}, []string{"blocks src/org/still/package-lock.json"}},
		"named twice":        {Options{Paths: []string{"src/gone", "src/gone/"}}, []string{"blocks src/gone/package-lock.json"}},
		"once shipped":       {Options{Paths: []string{"dev"}, Omit: "dev"}, []string{"blocks dev/package-lock.json"}},
		"today's ignores":    {Options{Paths: []string{"excused"}}, []string{"ignored excused/package-lock.json"}},
		"shallow":            {Options{Paths: []string{"shallow"}}, []string{"problem shallow-history shallow/", "problem unfetched-branches shallow/"}},
		"no repository":      {Options{Paths: []string{"broken"}}, []string{"error broken/: this is not a git repository"}},
		"no lockfile":        {Options{Paths: []string{"go"}}, []string{"error go/: no commit has a lockfile"}},
		"none, by consent":   {Options{Paths: []string{"go"}, AllowNoLockfiles: true}, nil},
		"a file":             {Options{Paths: []string{"notes.txt"}}, []string{"error notes.txt: was skipped"}},
		"a clone in a clone": {Options{Paths: []string{"meta"}}, []string{"blocks meta/repos/gone/package-lock.json"}},
		"a home under git":   {Options{Paths: []string{"home"}}, []string{"blocks home/src/gone/package-lock.json"}},
		"below that home":    {Options{Paths: []string{"home/src"}}, []string{"blocks home/src/gone/package-lock.json"}},
		"a folder of repositories": {Options{Paths: []string{"src"}, Exclude: []string{"fixtures"}}, []string{
			"blocks src/org/still/package-lock.json", "blocks src/gone/package-lock.json",
			"problem no-repository src/loose/package-lock.json",
		}},
		"faults do not stop the rest": {Options{Paths: []string{"broken", "go", "misconfigured", "notes.txt", "src/gone"}}, []string{
			"blocks misconfigured/package-lock.json", "blocks src/gone/package-lock.json", "warning skipped-file notes.txt",
			"problem unreadable-history broken/", "problem no-lockfile go/", "problem unreadable-policy misconfigured/",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			c.options.History, c.options.Only = true, []string{corsID}
			r, err := scanIn(t, dir, c.options)
			expectOutline(t, outline(r, err), c.want)
			if err == nil && !slices.Equal(r.Selection.Exclude, c.options.Exclude) {
				t.Errorf("the report says that %v was excluded", r.Selection.Exclude)
			}
		})
	}

	t.Run("only what is checked out gets a target", func(t *testing.T) {
		r, err := scanIn(t, dir, Options{Paths: []string{"src/gone", "misconfigured"}, History: true, Only: []string{corsID}})
		if err != nil {
			t.Fatal(err)
		}
		still, gone := r.Findings[0], r.Findings[1]
		if still.UpgradeTo == "" || gone.UpgradeTo != "" || len(r.Upgrades) != 1 || gone.Periods[0].RemovedIn == "" || len(still.Refs) != 1 {
			t.Errorf("got %+v and %+v", r.Findings, r.Upgrades)
		}
	})
	t.Run("it looks for malware by default", func(t *testing.T) {
		expectOutline(t, outline(scanIn(t, dir, Options{Paths: []string{"src/gone"}, History: true})), []string{"problem no-malware-data"})
	})
}

func TestInstalled(t *testing.T) {
	const manifest = "/node_modules/@fastify/cors/package.json"
	dir := join(npmProject("locked", cors), npmProject("partial", cors), files{
		"home/app" + manifest:    `{"name": "@fastify/cors", "version": "11.3.1"}`,
		"home/old" + manifest:    `{"name": "@fastify/cors", "version": "11.3.1"}`,
		"locked" + manifest:      `{"name": "@fastify/cors", "version": "11.4.0"}`,
		"altered" + manifest:     `{"name": "@fastify/cors", "version": "11.4.0"}`,
		"unversioned" + manifest: `{}`,
		"pnp/.pnp.cjs":           "",
		"notes.txt":              "",

		"partial/node_modules/other/package.json": `{"name": "other", "version": "1.0.0"}`,
		"altered/node_modules/.package-lock.json": `{"packages": {"node_modules/@fastify/cors": {"version": "11.3.1"}}}`,
	}).Write(t, t.TempDir())
	for name, c := range map[string]struct {
		options Options
		want    []string
	}{
		"at any depth":            {Options{Paths: []string{"home"}, Exclude: []string{"old"}}, []string{"blocks home/app/node_modules"}},
		"not what is only locked": {Options{Paths: []string{"partial"}}, nil},
		"what the lockfile says of a folder": {Options{Paths: []string{"locked"}},
			[]string{"blocks locked/node_modules", "warning altered-package locked" + manifest}},
		"a rewritten manifest": {Options{Paths: []string{"altered"}},
			[]string{"blocks altered/node_modules", "warning altered-package altered" + manifest}},
		"no version":  {Options{Paths: []string{"unversioned"}}, []string{"problem unreadable-version unversioned/node_modules"}},
		"Plug'n'Play": {Options{Paths: []string{"pnp", "partial"}}, []string{"problem plug-and-play pnp/.pnp.cjs"}},
		"a stray file": {Options{Paths: []string{"home/app", "notes.txt"}},
			[]string{"blocks home/app/node_modules", "warning skipped-file notes.txt"}},
	} {
		t.Run(name, func(t *testing.T) {
			c.options.Installed = true
			r, err := scanIn(t, dir, c.options)
			expectOutline(t, outline(r, err), c.want)
			if err == nil && !slices.Equal(r.Selection.Exclude, c.options.Exclude) {
				t.Errorf("the report says that %v was excluded", r.Selection.Exclude)
			}
		})
	}
}

func TestPackagesAndStandardInput(t *testing.T) {
	dir := npmProject("x@1.0.0", cors).Write(t, t.TempDir())
	const vague = `{"bomFormat": "CycloneDX", "components": [{"name": "cors", "purl": "pkg:npm/%40fastify/cors@%5E11.0.0"}]}`
	for _, c := range []struct {
		path, stdin string
		want        []string
	}{
		{cors, "", []string{"blocks " + cors}},
		{fixedCors, "", nil},
		{"pkg:npm/%40fastify/cors@11.3.1", "", []string{"blocks pkg:npm/"}},
		{"x@1.0.0", "", []string{"blocks x@1.0.0/package-lock.json"}},
		{"./y@1.0.0", "", []string{"error ./y@1.0.0 does not exist"}},
		{"-", npmProject(".", cors)["package-lock.json"], []string{"blocks - "}},
		{"-", vague, []string{"problem unreadable-version -"}},
		{"-", "", []string{"error standard input: the input is empty"}},
	} {
		expectOutline(t, outline(scanIn(t, dir, Options{Paths: []string{c.path}, Stdin: strings.NewReader(c.stdin)})), c.want)
	}
}

func TestOwnSBOMGivesTheSameFindings(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(testenv.Root(t), "testdata", "demo"))); err != nil {
		t.Fatal(err)
	}
	describe := func(options Options) (*facts.Report, []string) {
		r, err := scanIn(t, dir, options)
		if err != nil {
			t.Fatal(err)
		}
		var lines []string
		for _, f := range r.Findings {
			lines = append(lines, f.Package.PURL+" "+f.Package.Scope+" "+f.Advisory.ID+" "+f.UpgradeTo)
		}
		return r, slices.Sorted(slices.Values(lines))
	}
	r, want := describe(Options{Components: true})
	var sbom bytes.Buffer
	if err := (*report.Report)(r).Write(&sbom, report.CycloneDX, report.Options{}); err != nil {
		t.Fatal(err)
	}
	again, got := describe(Options{Paths: []string{"-"}, Stdin: &sbom})
	if len(want) == 0 || !slices.Equal(got, want) || again.Lockfiles[0].Packages != r.Lockfiles[0].Packages {
		t.Errorf("got %v, want %v", got, want)
	}
}
