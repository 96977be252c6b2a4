package fix_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/fscan-dev/fscan/internal/dev/lab"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/fix"
)

// project adds the checks of these tests to a project of the lab.
type project struct{ *lab.Project }

func newProject(l *lab.Lab, t *testing.T, m lab.Manager, dir string) *project {
	return &project{l.NewProject(t, m, dir)}
}

// isThorough reports whether a manager also gets the checks that are mostly about fscan
// itself. The quick ones always do, and the others when FSCAN_TEST_SEEDS is set.
func isThorough(m lab.Manager) bool {
	return m.Tool == "bun" || m.Tool == "pnpm12" || os.Getenv("FSCAN_TEST_SEEDS") != ""
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// The projects are locked when only these exist.
const publishedFirst = `
exact 1.0.0
caret 1.0.0
aliased 1.0.0
@fx/member 1.0.0
listed 1.0.0
bystander 1.0.0
loose 1.0.0
carrier 1.0.0 loose=^1.0.0 bystander=^1.0.0
pinned 1.0.0
pinner 1.0.0 pinned=1.0.0
twin 1.0.0
twin 2.0.0
uses-one 1.0.0 twin=^1.0.0
uses-two 1.0.0 twin=^2.0.0
deep 1.0.0
middle 1.0.0 deep=1.0.0
top 1.0.0 middle=^1.0.0
unfixed 1.0.0
unpublished 1.0.0
evil 1.0.0
old-line 1.0.0
held 1.0.0
abandoned 1.0.0 held=1.0.0
forced 1.0.0
forced 1.1.0
needs-forced 1.0.0 forced=1.0.0
trap 1.0.0
held 2.0.0
host 1.0.0
plugin 1.0.0 peer:host=~1.0.0
lone-peer 1.0.0
wants-peer 1.0.0 peer:lone-peer=^1.0.0
renamed 1.0.0
renamer 1.0.0 nick=npm:renamed@^1.0.0 exact=^1.0.0
`

const publishedLater = `
exact 1.0.1
exact 1.1.0
caret 1.0.1
caret 1.1.0
aliased 1.1.0
@fx/member 1.1.0
@fx/member 1.1.1
listed 1.1.0
listed 1.1.1
bystander 1.1.0
loose 1.0.1 deprecated
loose 1.0.2
loose 1.1.0
pinned 1.0.1
pinned 1.1.0
pinner 1.1.0 pinned=1.0.0
pinner 1.2.0 pinned=^1.0.1
pinner 1.3.0 pinned=^1.0.1
twin 1.0.1
twin 2.0.1
deep 1.0.1
middle 1.1.0 deep=1.0.1
middle 1.2.0 deep=1.0.1
evil 1.0.1
old-line 2.0.0
held 1.0.1
forced 1.1.1
trap 1.0.1 unfixed=1.0.1
unfixed 1.0.1
host 1.1.0
plugin 1.1.0 peer:host=~1.1.0
lone-peer 1.0.1
renamed 1.0.1
`

const advisoryLines = `
FX-1 exact 0 1.0.1
FX-2 caret 0 1.0.1
FX-3 aliased 0 1.1.0
FX-4 @fx/member 0 1.1.0
FX-5 listed 0 1.1.0
FX-6 loose 0 1.0.1
FX-7 loose 1.1.0
FX-8 pinned 0 1.0.1
FX-9 pinned 1.1.0
FX-10 twin 0 1.0.1
FX-11 twin 2.0.0 2.0.1
FX-12 deep 0 1.0.1
FX-13 unfixed 0
FX-14 unpublished 0 1.0.1
MAL-2026-1 evil 0 1.0.1
FX-15 old-line 0 2.0.0
FX-16 held 0 1.0.1
FX-17 forced 0 1.1.1
FX-18 trap 0 1.0.1
FX-19 host 0 1.1.0
FX-20 lone-peer 0 1.0.1
FX-21 renamed 0 1.0.1
`

// TestRealManagers drives each package manager against a local registry.
func TestRealManagers(t *testing.T) {
	l := lab.New(t)
	l.Publish(t, publishedFirst)
	l.Advise(t, advisoryLines)
	scenarios := map[string]func(*project){"workspace": writeWorkspace, "stuck": writeStuck, "simple": writeSimple, "odd": writeOdd}
	locked := map[string]map[string]string{}
	var mu sync.Mutex
	t.Run("lock", func(t *testing.T) {
		for _, m := range lab.Managers {
			t.Run(m.Tool, func(t *testing.T) {
				t.Parallel()
				for name, write := range scenarios {
					if name == "stuck" && !isThorough(m) {
						continue
					}
					p := newProject(l, t, m, t.TempDir())
					write(p)
					written := p.Snapshot()
					p.Shell(m.Install)
					written[m.Lockfile] = p.Read(m.Lockfile)
					mu.Lock()
					locked[m.Tool+name] = written
					mu.Unlock()
				}
			})
		}
	})
	l.Publish(t, publishedLater)

	t.Run("fix", func(t *testing.T) {
		for _, m := range lab.Managers {
			for _, c := range []struct {
				name, scenario string
				test           func(*project)
			}{
				{"every kind of step", "workspace", testEveryKindOfStep},
				{"what is left", "stuck", testWhatIsLeft},
				{"odd shapes", "odd", testOddShapes},
				{"failures", "simple", testFailures},
			} {
				if c.scenario == "stuck" && !isThorough(m) {
					continue
				}
				t.Run(m.Tool+"/"+c.name, func(t *testing.T) {
					t.Parallel()
					p := newProject(l, t, m, t.TempDir())
					for name, text := range locked[m.Tool+c.scenario] {
						p.Write(name, text)
					}
					c.test(p)
				})
			}
		}
	})

	// pnpm 10 leaves questions to npm, which does not read pnpm's global settings and minds devEngines.
	t.Run("pnpm's global settings", func(t *testing.T) {
		p, config := newProject(l, t, lab.Managers[1], t.TempDir()), t.TempDir()
		for name, text := range locked["pnpmworkspace"] {
			p.Write(name, text)
		}
		p.Write("package.json", strings.Replace(p.Read("package.json"), "{", `{"devEngines": {"packageManager": {"name": "pnpm"}},`, 1))
		// The stand-in for the public registry lacks the private scope.
		public := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, "@fx") {
				t.Errorf("the public registry was asked for %s", r.URL.Path)
				http.NotFound(w, r)
				return
			}
			http.Redirect(w, r, l.Registry+r.RequestURI[1:], http.StatusFound)
		}))
		defer public.Close()
		p.UseRegistry(public.URL)
		testenv.Files{"pnpm/rc": "@fx:registry=" + l.Registry + "\n"}.Write(t, config)
		p.Env = append(p.Env, "XDG_CONFIG_HOME="+config)
		p.expect("steps", methods(p.fix(1, "--package", "@fx/member")), "@fx/member:direct")
	})

	if _, err := os.Stat(l.Marker); err == nil {
		t.Fatal("an install script ran")
	}
	p := newProject(l, t, lab.Managers[0], t.TempDir())
	writeSimple(p)
	p.Shell("npm install")
	if _, err := os.Stat(l.Marker); err != nil {
		t.Error("the install scripts leave no mark even when they do run")
	}
}

func (p *project) writeManifest(members string) {
	p.Write("package.json", fmt.Sprintf("{\n\t\"private\": true,\n\t\"name\": \"app\",\n\t\"scripts\": %s,\n\t%s\n}\n", must(json.Marshal(p.Scripts())), members))
}

func writeSimple(p *project) { p.writeManifest(`"dependencies": {"exact": "1.0.0"}`) }

func writeWorkspace(p *project) {
	workspaces, listed, settings := `"workspaces": ["packages/*"]`, "catalog:", "catalog:\n  listed: ~1.0.0 # Shared.\n"
	switch p.Manager.CatalogFile {
	case "":
		listed = "~1.0.0"
	case "package.json":
		workspaces += `, "catalog": {"listed": "~1.0.0"}`
	case "pnpm-workspace.yaml":
		settings = "packages: ['packages/*']\n" + settings
		fallthrough
	default:
		p.Write(p.Manager.CatalogFile, settings)
	}
	p.writeManifest(workspaces + `,
	"dependencies": {"pinner": "^1.0.0", "exact": "1.0.0", "caret": "^1.0.0", "old": "npm:aliased@~1.0.0", "carrier": "1.0.0", "uses-one": "1.0.0", "top": "1.0.0"}`)
	p.Write("packages/api/package.json", `{"name": "api", "version": "1.0.0", "dependencies": {"uses-two": "1.0.0", "listed": "`+listed+`"}, "devDependencies": {"@fx/member": "~1.0.0"}}`)
}

func writeStuck(p *project) {
	overrides := `"overrides": {"forced": "1.1.0"}`
	switch p.Manager.Program {
	case "yarn":
		overrides = `"resolutions": {"forced": "1.1.0"}`
	case "pnpm":
		overrides = `"license": "MIT"`
		p.Write("pnpm-workspace.yaml", "overrides:\n  forced: 1.1.0\n")
	}
	p.writeManifest(overrides + `,
	"dependencies": {"unfixed": "1.0.0", "unpublished": "^1.0.0", "evil": "^1.0.0", "old-line": "^1.0.0", "abandoned": "^1.0.0", "needs-forced": "1.0.0", "trap": "^1.0.0"}`)
}

func writeOdd(p *project) {
	p.writeManifest(`"dependencies": {"host": "1.0.0", "plugin": "^1.0.0", "wants-peer": "1.0.0", "renamer": "1.0.0", "exact": "1.0.0",
		"local": "file:./local", "abandoned": "^1.0.0", "held": "^2.0.0"}`)
	p.Write("local/package.json", `{"name": "local", "version": "1.0.0", "dependencies": {"caret": "^1.0.0"}}`)
	p.Write("local/index.js", "")
	if p.Manager.Tool == "npm" {
		p.Write(".npmrc", "lockfile-version=1\n")
	}
}

// testOddShapes has peers, a local package, an alias below the top, a package that is
// both direct and transitive, and an override that must spare another major version.
func testOddShapes(p *project) {
	p.Write("package.json", strings.ReplaceAll(p.Read("package.json"), "\n", "\r\n"))
	p.fix(0, "--overrides")
	installed := strings.Fields(p.installed())
	for _, want := range []string{"host@1.1.0", "renamed@1.0.1", "exact@1.0.1", "held@1.0.1", "held@2.0.0"} {
		if !slices.Contains(installed, want) {
			p.T.Errorf("%s is not among %v", want, installed)
		}
	}
	if text := p.Read(p.Manager.Lockfile); p.Manager.Program == "pnpm" && !strings.Contains(text, "lone-peer: ^1.0.0") {
		p.T.Errorf("a peer's range is lost:\n%s", text)
	}
	if text := p.Read("package.json"); strings.Count(text, "\n") != strings.Count(text, "\r\n") {
		p.T.Errorf("the manifest's line endings are mixed: %q", text)
	}
	p.expectFrozenInstall()
}

func (p *project) fix(wantExit int, args ...string) fix.Result {
	p.T.Helper()
	result := lab.RunJSON[fix.Result](p.Project, wantExit, append([]string{"fix", "--offline"}, args...)...)
	for _, left := range result.Remaining {
		p.T.Logf("left: %s: %+v", left.Finding.Package.Name, left.Refusal)
	}
	return result
}

func (p *project) installed() string {
	var all []string
	for _, pkg := range lab.RunJSON[struct{ Packages []facts.Package }](p.Project, 0, "list").Packages {
		if pkg.PURL != "" {
			all = append(all, pkg.Name+"@"+pkg.Version)
		}
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func (p *project) expect(what, got, want string) {
	p.T.Helper()
	if got != want {
		p.T.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func (p *project) expectFiles(want map[string]string) {
	p.T.Helper()
	got := p.Snapshot()
	for name := range got {
		p.expect(name, got[name], want[name])
	}
	if len(got) != len(want) {
		p.T.Errorf("the files are %v", slices.Sorted(maps.Keys(got)))
	}
}

func (p *project) expectFrozenInstall() {
	p.T.Helper()
	text := p.Read(p.Manager.Lockfile)
	p.Shell(p.Manager.Frozen)
	p.expect("the lockfile after an install", p.Read(p.Manager.Lockfile), text)
}

func reasons(r fix.Result) string {
	var all []string
	for _, left := range r.Remaining {
		all = append(all, left.Finding.Package.Name+":"+left.Code)
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func methods(r fix.Result) string {
	var all []string
	for _, step := range r.Steps {
		all = append(all, step.Name+":"+string(step.Method))
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func testEveryKindOfStep(p *project) {
	want := p.Snapshot()
	result := p.fix(0)
	p.expect("steps", methods(result),
		"@fx/member:direct aliased:direct caret:in-range deep:parent exact:direct listed:direct loose:in-range pinned:parent twin:in-range twin:in-range")
	p.expect("versions", p.installed(), "@fx/member@1.1.0 aliased@1.1.0 bystander@1.0.0 caret@1.0.1 carrier@1.0.0 deep@1.0.1 exact@1.0.1 listed@1.1.0 "+
		"loose@1.0.2 middle@1.1.0 pinned@1.0.1 pinner@1.2.0 top@1.0.0 twin@1.0.1 twin@2.0.1 uses-one@1.0.0 uses-two@1.0.0")
	for name, text := range want {
		want[name] = strings.NewReplacer("~1.0.0", "~1.1.0", `"exact": "1.0.0"`, `"exact": "1.0.1"`).Replace(text)
	}
	want[p.Manager.Lockfile] = p.Read(p.Manager.Lockfile)
	p.expectFiles(want)

	if again := p.fix(0); again.Written || len(again.Steps) > 0 {
		p.T.Errorf("a second run took steps: %v", again.Steps)
	}
	p.expectFiles(want)
	p.expectFrozenInstall()
}

func testWhatIsLeft(p *project) {
	before := p.Snapshot()
	result := p.fix(1, "--dry-run")
	p.expect("reasons", reasons(result), "evil:malware held:needs-override old-line:needs-major trap:new-finding unfixed:no-fix unpublished:unpublished")
	p.expect("steps", methods(result), "forced:direct")
	if len(result.Files) != 2 {
		p.T.Errorf("the dry run shows %d diffs, want 2", len(result.Files))
	}
	p.expectFiles(before)

	p.expect("reasons", reasons(p.fix(1, "--package", "unfixed", "--package", "unpublished")),
		"evil:malware forced:not-selected held:not-selected old-line:not-selected trap:not-selected unfixed:no-fix unpublished:unpublished")
	p.expectFiles(before)

	result = p.fix(1, "--major", "--overrides", "--package", "held", "--package", "old-line", "--package", "forced", "--package", "evil")
	p.expect("steps", methods(result), "forced:direct held:override old-line:direct")
	p.expect("versions", p.installed(), "abandoned@1.0.0 evil@1.0.0 forced@1.1.1 held@1.0.1 needs-forced@1.0.0 old-line@2.0.0 trap@1.0.0 unfixed@1.0.0 unpublished@1.0.0")
	p.expectFrozenInstall()
}

func testFailures(p *project) {
	if p.Manager.Tool == "bun" {
		p.Write("bunfig.toml", "[install]\nminimumReleaseAge = 86400\n")
	}
	before, env := p.Snapshot(), slices.Clone(p.Env)
	expectLeft := func(result fix.Result, code string) {
		p.T.Helper()
		p.expect("reasons", reasons(result), "exact:"+code)
		p.expectFiles(before)
		for _, entry := range must(os.ReadDir(p.Getenv("TMPDIR"))) {
			if strings.HasPrefix(entry.Name(), "fscan-") {
				p.T.Errorf("the temporary copy %s is left", entry.Name())
			}
		}
		p.Env = slices.Clone(env)
	}

	if p.Manager.Tool != "yarn" {
		if p.Manager.AgeGate != "" {
			p.Env = append(p.Env, p.Manager.AgeGate)
		}
		expectLeft(p.fix(1), "too-new")
	}

	p.Env = append(p.Env, "PATH="+p.T.TempDir())
	expectLeft(p.fix(1), "manager-missing")

	down := httptest.NewServer(nil)
	down.Close()
	p.Env = append(p.Env, "HOME="+p.T.TempDir())
	p.UseRegistry(down.URL)
	expectLeft(p.fix(1), "registry-error")

	// Ctrl-C comes while the manager waits for a registry that never answers.
	asked := make(chan struct{}, 1)
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Header.Get("Authorization"), "s3cret") {
			p.T.Error("a variable reached the host that the project paired it with")
		}
		select {
		case asked <- struct{}{}:
		default:
		}
		<-r.Context().Done()
	}))
	defer silent.Close()
	p.UseRegistry(silent.URL)
	p.Env = append(p.Env, "CLOUD_KEY=s3cret")
	p.Write(".npmrc", "registry="+silent.URL+"/\n"+strings.TrimPrefix(silent.URL, "http:")+"/:_authToken=${CLOUD_KEY}\n")
	before = p.Snapshot()
	command, stdout := p.Command("fix", "--offline", "--format", "json")
	check(command.Start())
	go func() {
		<-asked
		_ = command.Process.Signal(os.Interrupt)
	}()
	if command.Wait() == nil {
		p.T.Error("an interrupted run exits 0")
	}
	var result fix.Result
	check(json.Unmarshal(stdout.Bytes(), &result))
	expectLeft(result, "interrupted")
}
