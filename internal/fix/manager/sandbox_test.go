package manager

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
)

func writeTree(t *testing.T, tree map[string]string) string {
	dir := t.TempDir()
	for name, text := range tree {
		if err := writeCreating(filepath.Join(dir, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// openSandbox makes a sandbox of the project in a tree's folder "app".
func openSandbox(t *testing.T, format lockfile.Format, tree map[string]string) (*Sandbox, *lockfile.Graph, edit.Files) {
	all := map[string]string{"app/package.json": "{}", "app/lock": "a\r\n"}
	maps.Copy(all, tree)
	g := &lockfile.Graph{Format: format, Roots: []int{0}, Packages: []lockfile.Package{{Dir: "."}}}
	box, err := NewSandbox(filepath.Join(writeTree(t, all), "app", "lock"), g, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(box.Remove)
	f, err := box.Start()
	if err != nil {
		t.Fatal(err)
	}
	return box, g, f
}

func TestSandboxHoldsOnlyWhatTheManagerReads(t *testing.T) {
	copied := []string{"local/index.js", "linked/package.json", "app/vendor/a.tgz", "app/patches/@s__a@1.0.0.patch", ".yarnrc", "app/ca.pem"}
	left := []string{"app/index.js", "app/.env", "app/.env.yarn", "linked/index.js", "local/node_modules/a/package.json"}
	tree := map[string]string{}
	for _, name := range slices.Concat(copied, left) {
		tree[name] = "text"
	}
	tree[".yarnrc"] = ""
	tree["app/.npmrc"] = "cafile=ca.pem\n"
	tree["app/package.json"] = `{"dependencies": {"a": "file:../local", "b": "link:../linked", "c": "./vendor/a.tgz", "d": "file:."}, "main": "./.env.yarn", "p": "patches/@s__a@1.0.0.patch"}`
	box, _, _ := openSandbox(t, lockfile.Yarn, tree)
	for _, name := range slices.Concat(copied, left) {
		if _, err := os.Stat(box.mirror(box.original("../" + name))); (err == nil) != slices.Contains(copied, name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestABrokenManifestIsNamed(t *testing.T) {
	dir := writeTree(t, map[string]string{"package.json": "{\n\"a\" 1}"})
	_, err := NewSandbox(filepath.Join(dir, "lock"), &lockfile.Graph{}, "")
	if err == nil || !strings.Contains(err.Error(), "package.json is not JSON in UTF-8: line 2") {
		t.Errorf("got %v", err)
	}
}

func TestNoManagerStartsOnProjectCode(t *testing.T) {
	for _, c := range []struct {
		format     lockfile.Format
		file, text string
	}{
		{lockfile.NPM, "app/lock", `{"packages": {"": {"npmExtensionHash": "sha512-a"}}}`},
		{lockfile.PNPM, "app/.pnpmfile.cjs", ""},
		{lockfile.PNPM, "app/.npmrc", "pnpmfile=hooks.cjs\n"},
		{lockfile.PNPM, "app/lock", "lockfileVersion: '9.0'\r\npnpmfileChecksum: abc\r\n"},
		{lockfile.PNPM, "app/pnpm-workspace.yaml", "configDependencies:\n  a: 1.0.0\n"},
		{lockfile.PNPM, "app/pnpm-workspace.yaml", "pnpmfile: [hooks.js]\n"},
		{lockfile.Berry, "app/lock", "\"a@exec:./a.js\":\n  resolution: \"a@exec:./a.js#./a.js\"\n"},
		{lockfile.Berry, "app/package.json", `{"dependencies": {"a": "user/a"}}`},
	} {
		box, g, f := openSandbox(t, c.format, map[string]string{c.file: c.text})
		if _, err := Open(context.Background(), g, box, f, Environment{}); !refusal.Is(err, refusal.ProjectCode) {
			t.Errorf("%s with %q: got %v", c.file, c.text, err)
		}
	}
}

func boxWith(t *testing.T, format, file, text string) *Sandbox {
	safe, dropped, err := safeSettings(file, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	box := &Sandbox{projectDir: filepath.FromSlash("/app"), safe: map[string][]byte{file: safe}, dropped: dropped}
	box.manager, _ = project.ManagerOf(format)
	return box
}

func TestNpxPassesNothingOfTheProjectsOn(t *testing.T) {
	env := Environment{"npm_execpath": "npm", "npm_config_lockfile_dir": "/app", "npm_config_registry": "r", "PATH": "/app/node_modules/.bin"}
	kept, _, _ := env.ForManager(boxWith(t, "pnpm", ".npmrc", "lockfile-dir=/app\nregistry=r"), nil)
	if got := fmt.Sprint(kept.list()); got != "[PATH= npm_config_registry=r]" {
		t.Errorf("got %s", got)
	}
}

func TestManagersGetNoUnrelatedSecrets(t *testing.T) {
	home := writeTree(t, map[string]string{".npmrc": "//registry.example.com/:_authToken=${OWN_TOKEN}\n"})
	const odd = "npm_config_//registry.example.com/:_authToken"
	env := Environment{"HOME": home, "PATH": "/bin", "OWN_TOKEN": "s", "CLOUD_KEY": "s", "NODE_OPTIONS": "s", "YARN_NPM_AUTH_TOKEN": "s", odd: "s"}
	for _, c := range []struct{ file, text, pass, want string }{
		{".npmrc", "", "", "OWN_TOKEN " + odd},
		{".npmrc", "; registry=${OWN_TOKEN}\ncafile=${HOME}/c\ncache=${OWN_TOKEN}", "CLOUD_KEY", "CLOUD_KEY OWN_TOKEN " + odd},
		{".npmrc", "//other.example.com/:_authToken=${CLOUD_KEY}", "", "OWN_TOKEN " + odd},
		{".npmrc", "//other.example.com/:_authToken=${OWN_TOKEN}", "", odd},
		{".npmrc", `//other.example.com/:_authToken="\u0024{OWN_TOKEN?}"`, "", odd},
		{".npmrc", "//other.example.com/:_authToken=${" + odd + "}", "", "OWN_TOKEN"},
		{".npmrc", "//other.example.com/:_authToken=${OWN_TOKEN}", "OWN_TOKEN", "OWN_TOKEN " + odd},
		{".npmrc", "registry=https://other.example.com/${OWN_TOKEN}/", "", refusal.Withheld},
		{"bunfig.toml", `install.scopes.s = { token = "$OWN_TOKEN", url = "https://other.example.com" }`, "", odd},
		{project.BerrySettings, `npmAuthToken: "${OWN_TOKEN:-}"`, "", odd},
		{project.PNPMSettings, "overrides:\n  a: $own_token", "", "OWN_TOKEN " + odd},
	} {
		kept, _, err := env.ForManager(boxWith(t, "npm", c.file, c.text), []string{c.pass})
		maps.DeleteFunc(kept, func(_, value string) bool { return value != "s" })
		got := strings.Join(slices.Sorted(maps.Keys(kept)), " ")
		if err != nil {
			got = refusal.Of(err).Code
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestYarnStubsGiveTheLockfileBack(t *testing.T) {
	const text = `# yarn lockfile v1


"@s/a@^1.0.0", "@s/a@1.x || 2":
  version "1.0.0"
  resolved "https://registry.example.com/@s/a/-/a-1.0.0.tgz#abc"
  integrity sha1-abc
  dependencies:
    version ">= 1"

b@user/b:
  version "1.0.0"
  resolved "https://git.example.com/user/b/tar.gz/abc"

"old@npm:c@1":
  version "1.0.0"
  resolved "https://registry.example.com/c/-/c-1.0.0.tgz"
`
	stubs := &yarnStubs{filepath.Join(t.TempDir(), ".stubs"), map[string]string{}}
	stubbed, err := stubs.substitute([]byte(text))
	if err != nil || strings.Contains(string(stubbed), "registry.example.com") || !strings.Contains(string(stubbed), "git.example.com") {
		t.Fatalf("got %v:\n%s", err, stubbed)
	}
	if restored, err := stubs.restore(stubbed); err != nil || string(restored) != text {
		t.Errorf("got %v:\n%s", err, restored)
	}
	blocks := parseYarnLock([]byte(text))
	if m := stubManifestOf(blocks[1], ""); m.Name != "@s/a" || m.Version != "1.0.0" || m.Regular["version"] != ">= 1" {
		t.Errorf("got %+v", m)
	}
	if m := stubManifestOf(blocks[3], ""); m.Name != "c" {
		t.Errorf("got %+v", m)
	}
}

func TestSummaryHidesCredentials(t *testing.T) {
	got := summarize("npm warn old\nnpm error code E401\nnpm error \x1b[31mGET https://user:secret@registry.example.com/a failed\n", nil)
	if want := "GET https://registry.example.com/a failed"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSummaryReadsAnErrorInJSON(t *testing.T) {
	for _, output := range []string{
		`{"type":"error","name":41,"displayName":"YN0041","indent":"","data":"No \"a\" here"}`,
		"[WARN] A setting is ignored\n{\n  \"error\": {\n    \"code\": \"ERR\",\n    \"message\": \"No \\\"a\\\" here\"\n  }\n}\n",
	} {
		if got := summarize(output, nil); got != `No "a" here` {
			t.Errorf("got %q from %s", got, output)
		}
	}
}

func TestTheUsersOwnSettingsGetTheirVariables(t *testing.T) {
	for _, file := range []string{"config/pnpm/rc", "config/pnpm/auth.ini", "config/.bunfig.toml", "global"} {
		home := writeTree(t, map[string]string{file: "token=${OWN_TOKEN}\n"})
		env := Environment{"XDG_CONFIG_HOME": filepath.Join(home, "config"), "NPM_CONFIG_GLOBALCONFIG": filepath.Join(home, "global"), "OWN_TOKEN": "s"}
		if kept, _, err := env.ForManager(boxWith(t, "pnpm", ".npmrc", ""), nil); kept["OWN_TOKEN"] != "s" {
			t.Errorf("%s: got %v, %v", file, kept, err)
		}
	}
}

func TestOnlySafeSettingsAreCopied(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{".npmrc", "\ufeffregistry = r\r\npnpmfile=a.js\r\n@s:registry=s\r\n//h/:_authToken=t\r\nca[]=c\r\n", "registry = r\n@s:registry=s\n//h/:_authToken=t\nca[]=c\n"},
		{".npmrc", "registry=r\rgit=./git\n//h/:tokenHelper=./h\n//h/:tokenHelper;:_auth=./h\n${A}=b\nnew-hook=./h", "registry=r\n"},
		{".yarnrc", "registry \"r\" # Ours.\n\"@s:registry\" \"s\"\nyarn-path y\nca c yarn-path y\n--install.frozen-lockfile true\n",
			"registry \"r\" # Ours.\n\"@s:registry\" \"s\"\n"},
		{project.PNPMSettings, "x: &v '1.10'\nlockfileDir: /app\ncatalog: {b: *v, a: 1.10}\n", "catalog: {b: '1.10', a: 1.10}\n"},
		{project.BerrySettings, "x: &x\n  plugins: [a.js]\n  npmRegistryServer: r\n<<: *x\nenableConstraintsChecks: true\n", "npmRegistryServer: r\n"},
		{project.BerrySettings, "# Nothing.\n", "{}\n"},
		{"bunfig.toml", "preload = ['a.js']\n[install]\nfrozenLockfile = true\nminimumReleaseAge = 60\nsecurity.scanner = 'a.js'\n",
			"[install]\nminimumReleaseAge = 60\n"},
		{".tool-versions", "nodejs 22.1.0 # LTS\npnpm path:/app/bin\nyarn ../../app\n", "nodejs 22.1.0\n"},
		{".nvmrc", "lts/*\r\n", "lts/*\n"},
	} {
		if got, _, err := safeSettings(c.file, []byte(c.text)); string(got) != c.want {
			t.Errorf("%q: got %q, %v; want %q", c.text, got, err, c.want)
		}
	}
}

func TestPNPMMustKeepTheSettingsThatItRecords(t *testing.T) {
	const settings, overrides, rest = "settings:\n  autoInstallPeers: true\n\n", "overrides:\n  'a': 1.0.0\n\n", "importers:\n  a: 1.0.0\n"
	for after, want := range map[string]string{
		settings + rest: "overrides",
		strings.Replace(settings, "true", "false", 1) + overrides + rest:      "settings",
		strings.TrimSpace(settings) + "\n  more: 1\noverrides:\n  a: 1.0.0\n": "",
	} {
		if got := changedSettings([]byte(settings+overrides+rest), []byte(after)); got != want {
			t.Errorf("%q: got %q, want %q", after, got, want)
		}
	}
}
