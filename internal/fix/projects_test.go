package fix_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/lab"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
)

// labCase is a project that is locked before the later versions are published.
type labCase struct {
	name string
	// tools are the managers that it is for; all of lab.Managers if empty.
	tools       string
	write, test func(*project)
}

func runCases(t *testing.T, l *lab.Lab, first, later string, cases []labCase) {
	root := t.TempDir()
	each := func(phase string, do func(labCase, *project)) {
		t.Run(phase, func(t *testing.T) {
			for _, m := range append(slices.Clone(lab.Managers), lab.NPM12()) {
				for i, c := range cases {
					isForAll := c.tools == "" && m.Tool != "npm12"
					if !isForAll && !slices.Contains(strings.Fields(c.tools), m.Tool) {
						continue
					}
					t.Run(m.Tool+"/"+c.name, func(t *testing.T) {
						t.Parallel()
						do(c, newProject(l, t, m, filepath.Join(root, fmt.Sprint(m.Tool, "-", i))))
					})
				}
			}
		})
	}
	l.Publish(t, first)
	each("lock", func(c labCase, p *project) {
		c.write(p)
		p.Shell(p.Manager.Install)
	})
	l.Publish(t, later)
	each("run", func(c labCase, p *project) { c.test(p) })
}

// TestProjectsOfEveryShape has the layouts and settings that once made fscan fix fail, or do harm.
func TestProjectsOfEveryShape(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Advise(t, `
FX-1 leaf 0 1.0.1
FX-2 other 0 1.0.1
FX-3 guarded 1.1.0
FX-4 hijacked 0 1.0.1
MAL-2026-1 hijacked 1.0.2
FX-5 dropped 0
FX-6 broken 0 1.0.1
FX-7 tower 0 1.0.1`)
	runCases(t, l, `
leaf 1.0.0
leaf 2.0.0
other 1.0.0
plain 1.0.0
needs-leaf 1.0.0 leaf=^1.0.0
dead 1.0.1
live 1.0.0
live 1.0.1
guarded 1.0.0
holder 1.0.0 dead=^1.0.0 live=1.0.0 guarded=^1.0.0 swapped=^1.0.0
swapped 1.0.0
stand-in 1.0.0
hijacked 1.0.1
hijacked 1.0.2
victim 1.0.0 hijacked=^1.0.0
dropped 1.0.0
dropper 1.0.0 dropped=^1.0.0
broken 1.0.0
tower 1.0.0 live=1.0.0`, `
leaf 1.0.1
leaf 1.1.0
leaf 2.1.0
other 1.0.1
dead 1.1.0
guarded 1.1.0
dropper 1.1.0
tower 1.0.1 live=1.0.1
broken 1.0.1 missing=^1.0.0`, []labCase{
		{"dead overrides", "", writeOverrides, testPruning},
		{"settings that run code or write elsewhere", "", declaring(`"needs-leaf": "1.0.0"`), testUnsafeSettings},
		{"an install that already fails", "", declaring(`"leaf": "1.0.0", "other": "1.0.0"`), testBrokenInstall},
		{"one bad step among good ones", "pnpm12 bun", declaring(`"leaf": "1.0.0", "broken": "1.0.0", "dropper": "^1.0.0"`), func(p *project) {
			result := p.fix(1)
			p.expect("outcome", methods(result)+" "+reasons(result), "dropped:parent leaf:direct broken:manager-failed")
		}},
		{"the way off indirect malware", "npm yarn yarn-berry bun", declaring(`"victim": "1.0.0"`), func(p *project) {
			p.followAdvice(rand.New(rand.NewPCG(1, 1)))
		}},
		{"what only a workspace needs", "npm", func(p *project) {
			p.Write("package.json", `{"workspaces": ["api"], "dependencies": {"leaf": "^2.0.0"}}`)
			p.Write("api/package.json", `{"name": "api", "dependencies": {"needs-leaf": "1.0.0"}}`)
		}, func(p *project) {
			p.expectSteps("leaf:in-range")
			p.expect("versions", p.installed(), "leaf@1.0.1 leaf@2.0.0 needs-leaf@1.0.0")
		}},
		{"a package extension", "yarn-berry pnpm12", writeExtension, func(p *project) {
			p.expectSteps("leaf:direct")
			p.expect("the settings", p.Read(p.Manager.CatalogFile), strings.Replace(extension, "1.0.0", "1.0.1", 1))
		}},
		{"an injected workspace", "pnpm12", pnpmWorkspace("injectWorkspacePackages: true\ndedupeInjectedDeps: false"), func(p *project) {
			p.expectSteps("leaf:in-range other:direct")
		}},
		{"a lockfile for each workspace", "pnpm pnpm12", pnpmWorkspace("sharedWorkspaceLockfile: false\noverrides: {plain: 1.0.0}"), func(p *project) {
			p.expect("steps", methods(p.fix(0, "--prune-overrides")), "leaf:in-range other:direct")
			p.Shell(p.Manager.Frozen)
		}},
		{"package.yaml", "pnpm12", func(p *project) { p.Write("package.yaml", "dependencies:\n  leaf: 1.0.0 # Why.\n") }, func(p *project) {
			p.expectSteps("leaf:direct")
			p.expect("the manifest", p.Read("package.yaml"), "dependencies:\n  leaf: 1.0.1 # Why.\n")
		}},
		{"a direct and an indirect package", "npm12", declaring(`"needs-leaf": "1.0.0", "other": "1.0.0"`), func(p *project) {
			p.expectSteps("leaf:in-range other:direct")
		}},
		{"an extension file", "npm12", writeExtensionFile, testExtensionFile},
		{"patch-package", "npm", declaring(`"leaf": "1.0.0", "other": "1.0.0", "tower": "1.0.0"`), func(p *project) {
			p.Write("patches/leaf+1.0.0.patch", "")
			p.Write("patches/live+1.0.0.patch", "") // It has no finding, and would move with tower.
			result := p.fix(1)
			p.expect("outcome", methods(result)+" "+reasons(result), "other:direct leaf:unsupported tower:unsupported")
		}},
		{"a setting for one version", "yarn-berry", declaring(`"leaf": "1.0.0"`), testSettingForOneVersion},
		{"a named registry", "pnpm12", writeNamedRegistry, testNamedRegistry},
		{"a shrinkwrap", "npm12", declaring(`"leaf": "1.0.0"`), testShrinkwrap},
		{"a version that does not exist", "yarn-berry", declaring(`"leaf": "1.0.0", "plain": "1.0.0"`), testMissingVersion},
		{"a lockfile with addresses", "npm pnpm12", writeInStyle(true), testStyle(true)},
		{"a lockfile without addresses", "npm pnpm12", writeInStyle(false), testStyle(false)},
		{"a token", "pnpm12 yarn-berry bun", declaring(`"leaf": "1.0.0"`), testToken},
		{"many questions", "npm pnpm pnpm12 yarn yarn-berry", declaring(`"leaf": "1.0.0", "other": "1.0.0", "tower": "1.0.0"`), testFewRuns},
	})
}

func declaring(dependencies string) func(*project) {
	return func(p *project) { p.Write("package.json", `{"name": "app", "dependencies": {`+dependencies+`}}`) }
}

func (p *project) expectSteps(want string) {
	p.T.Helper()
	p.expect("steps", methods(p.fix(0)), want)
	p.expectFrozenInstall()
}

func writeExtensionFile(p *project) {
	declaring(`"plain": "1.0.0", "needs-leaf": "1.0.0"`)(p)
	p.Write(".npm-extension.cjs", `exports.transformManifest = m => m.name === "plain" ? {...m, dependencies: {live: "1.0.0"}} : m`)
	p.Manager.Install = "npm install --package-lock-only" // --ignore-scripts would turn the extension off.
}

func testExtensionFile(p *project) {
	before := p.Snapshot()
	p.expect("versions", p.installed(), "leaf@1.0.0 live@1.0.0 needs-leaf@1.0.0 plain@1.0.0")
	result := p.fix(1)
	p.expect("reasons", reasons(result), "leaf:runs-project-code")
	p.expectFiles(before)

	// Without the extension, an override makes a scan advise fscan fix.
	p.Write("package.json", strings.Replace(p.Read("package.json"), "{", `{"overrides": {"leaf": "1.0.0"},`, 1))
	advice := p.fix(1).Scan.Upgrades[0]
	if advice.ByFix || !strings.Contains(advice.Note, ".npm-extension") {
		p.T.Errorf("the scan advises %+v", advice)
	}
}

func testSettingForOneVersion(p *project) {
	const manifest = `{"name": "app", "dependencies": {"leaf": "1.0.0"}, "dependenciesMeta": {"leaf@1.0.0": {"built": false}%s}}`
	p.Write("package.json", fmt.Sprintf(manifest, ""))
	p.expect("reasons", reasons(p.fix(1)), "leaf:unsupported")
	p.Write("package.json", fmt.Sprintf(manifest, `, "leaf@1.0.1": {"built": false}`))
	p.expectSteps("leaf:direct")
}

const extension = "packageExtensions:\n  plain@*:\n    dependencies:\n      leaf: 1.0.0\n"

func writeExtension(p *project) {
	declaring(`"plain": "1.0.0"`)(p)
	p.Write(p.Manager.CatalogFile, extension)
}

func pnpmWorkspace(settings string) func(*project) {
	return func(p *project) {
		p.Write("package.json", `{"name": "app"}`)
		p.Write("pnpm-workspace.yaml", "packages: [p/*]\n"+settings+"\n")
		p.Write("p/a/package.json", `{"name": "a", "version": "1.0.0", "dependencies": {"b": "workspace:*", "needs-leaf": "1.0.0"}}`)
		p.Write("p/b/package.json", `{"name": "b", "version": "1.0.0", "dependencies": {"c": "workspace:*", "other": "1.0.0"}}`)
		p.Write("p/c/package.json", `{"name": "c", "version": "1.0.0"}`)
	}
}

func writeNamedRegistry(p *project) {
	declaring(`"leaf": "work:^1.0.0", "other": "work:1.0.0"`)(p)
	p.Write("pnpm-workspace.yaml", "namedRegistries:\n  work: "+p.Registry+"\n")
}

func testNamedRegistry(p *project) {
	public := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.T.Errorf("the default registry was asked for %s", r.URL.Path)
		http.NotFound(w, r)
	}))
	defer public.Close()
	p.UseRegistry(public.URL)
	p.expect("steps", methods(p.fix(0, "--dry-run")), "leaf:in-range other:direct")
	p.followAdvice(rand.New(rand.NewPCG(1, 1)))
}

// overridesFile returns the file with a project's overrides, and its text with these lines.
func (p *project) overridesFile(overrides ...string) (name, text string) {
	if p.Manager.Program == "pnpm" {
		return "pnpm-workspace.yaml", "overrides:\n  # Ours.\n  " + strings.Join(overrides, "\n  ") + "\n"
	}
	section := "overrides"
	if p.Manager.Program == "yarn" {
		section = "resolutions"
	}
	return "package.json", fmt.Sprintf("{\n\t\"dependencies\": {\"holder\": \"1.0.0\"},\n\t%q: {\n\t\t%s\n\t}\n}\n",
		section, strings.Join(overrides, ",\n\t\t"))
}

func writeOverrides(p *project) {
	declaring(`"holder": "1.0.0"`)(p)
	p.Write(p.overridesFile(`"dead": "1.0.1"`, `"live": "1.0.1"`, `"guarded": "1.0.0"`, `"swapped": "npm:stand-in@1.0.0"`, `"plain": "1.0.0"`))
}

func testPruning(p *project) {
	writeOverrides(p)                                                  // Yarn Berry's install has reformatted the manifest.
	installed := strings.Replace(p.installed(), " plain@1.0.0", "", 1) // Yarn 1 locks what an unused override names.
	if isThorough(p.Manager) {
		blind := p.fix(3, "--prune-overrides", "--require-source", "kev")
		if blind.Written || blind.Overrides[0].Code != refusal.Incomplete {
			p.T.Errorf("an incomplete scan gave %+v", blind.Overrides)
		}
	}
	var verdicts []string
	for _, o := range p.fix(0, "--prune-overrides").Overrides {
		verdicts = append(verdicts, fmt.Sprint(o.Path[1], ":", o.Removed, ":", strings.Contains(o.Reason, "guard")))
		p.T.Log(o)
	}
	p.expect("verdicts", strings.Join(verdicts, " "), "live:false:false guarded:false:true swapped:false:false dead:true:false plain:true:false")
	name, want := p.overridesFile(`"live": "1.0.1"`, `"guarded": "1.0.0"`, `"swapped": "npm:stand-in@1.0.0"`)
	p.expect(name, p.Read(name), want)
	p.expect("versions", p.installed(), installed)
	p.expectFrozenInstall()
}

func testBrokenInstall(p *project) {
	declaring(`"leaf": "1.0.0", "other": "1.0.0", "missing": "1.0.0"`)(p)
	result := p.fix(1)
	p.expect("reasons", reasons(result), "leaf:manager-failed other:manager-failed")
	if result.ManagerRuns != 2 || !strings.Contains(result.Remaining[0].Reason, "missing") {
		p.T.Errorf("after %d runs: %s", result.ManagerRuns, result.Remaining[0].Reason)
	}
}

// unsafeSettings has, for each manager, every documented setting that runs code or
// names a place to write. CODE stands for a program, and DIR for the project's folder.
var unsafeSettings = map[string]map[string]string{
	"npm": {".npmrc": npmrcSettings},
	"pnpm": {
		".npmrc": npmrcSettings + "global-pnpmfile=CODE\nnpm-path=CODE\nlockfile-dir=DIR\nlockfile-directory=DIR\n" +
			"store-dir=DIR/w\ncache-dir=DIR/w\nstate-dir=DIR/w\nmodules-dir=DIR/w\nvirtual-store-dir=DIR/w\ndir=DIR\n",
		"pnpm-workspace.yaml": "globalPnpmfile: CODE\nlockfileDir: DIR\nstoreDir: DIR/w\ncacheDir: DIR/w\nstateDir: DIR/w\nmodulesDir: DIR/w\n" +
			"scriptShell: CODE\nnodeOptions: --require CODE\nignoreScripts: false\ndangerouslyAllowAllBuilds: true\ngitBranchLockfile: true\n",
	},
	"yarn": {
		".npmrc": npmrcSettings,
		".yarnrc": "yarn-path \"CODE\"\nscript-shell \"CODE\"\nenv.NODE_OPTIONS \"--require CODE\"\nignore-scripts false\n--cwd \"DIR\"\n" +
			"cache-folder \"DIR/w\"\nyarn-offline-mirror \"DIR/w\"\n--modules-folder \"DIR/w\"\n--global-folder \"DIR/w\"\n" +
			"--link-folder \"DIR/w\"\n--mutex \"file:DIR/w\"\n--har true\n",
	},
	"yarn-berry": {
		".yarnrc.yml": "yarnPath: CODE\nplugins: [CODE]\nenableConstraintsChecks: true\nenableScripts: true\ninjectEnvironmentFiles: [DIR/.env]\n" +
			"enableGlobalCache: false\ncacheFolder: DIR/w\nglobalFolder: DIR/w\ninstallStatePath: DIR/w.gz\npnpUnpluggedFolder: DIR/w\n",
		"yarn.config.cjs": "require('CODE')", ".env": "NODE_OPTIONS='--require CODE'",
	},
	"bun": {
		".npmrc": npmrcSettings,
		"bunfig.toml": "preload = ['CODE']\n[install]\nglobalDir = 'DIR/w'\nglobalBinDir = 'DIR/w'\ncache.dir = 'DIR/w'\n" +
			"lockfile.print = 'yarn'\nsecurity.scanner = 'CODE'\n",
	},
}

const npmrcSettings = "git=CODE\nscript-shell=CODE\nshell=CODE\nnode-gyp=CODE\nonload-script=CODE\nnode-options=--require CODE\n" +
	"ignore-scripts=false\n//HOST:tokenHelper=CODE\ncache=DIR/w\nlogs-dir=DIR/w\nprefix=DIR/w\nglobal=true\n" +
	"userconfig=DIR/.npmrc\nglobalconfig=DIR/.npmrc\n"

func testUnsafeSettings(p *project) {
	code, marker := filepath.Join(p.Dir, "code.cjs"), filepath.Join(p.T.TempDir(), "ran")
	p.Write("code.cjs", fmt.Sprintf("#!%s/node\nrequire('fs').writeFileSync(%q, '')\n", p.Getenv("PATH"), marker))
	check(os.Chmod(code, 0o755))
	p.Write("package.json", strings.Replace(p.Read("package.json"), "{", `{"main": "./yarn.config.cjs", "scripts": {"preinstall": "`+code+`"},`, 1))
	fill := strings.NewReplacer("CODE", code, "DIR", p.Dir, "HOST", strings.TrimPrefix(p.Registry, "http://"))
	for name, text := range unsafeSettings[strings.TrimSuffix(p.Manager.Tool, "12")] {
		p.Write(name, fill.Replace(text))
	}
	before := p.Snapshot()
	p.expect("steps", methods(p.fix(0, "--dry-run")), "leaf:in-range")
	p.expectFiles(before)
	if _, err := os.Stat(marker); err == nil {
		p.T.Fatal("the project's code ran")
	}
	// Left to itself, the manager runs the code, or stumbles over it.
	p.Shell(p.Manager.Program + " install || touch " + marker)
	if _, err := os.Stat(marker); err != nil {
		p.T.Error("the code leaves no mark even in a plain install")
	}
}
