package steering

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/lockfile"
)

type files map[string]string

func (f files) system(save func(string) string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range f {
		if text != gone {
			fsys[name] = &fstest.MapFile{Data: []byte(save(text))}
		}
	}
	return fsys
}

const gone = "gone"

func graph(format lockfile.Format, version string) *lockfile.Graph {
	return &lockfile.Graph{Path: "app/pnpm-lock.yaml", Format: format, Version: version, Roots: []int{0, 1}, Packages: []lockfile.Package{
		{Dir: ".", Dependencies: []lockfile.Dependency{{To: 2}}}, {Dir: "packages/w"}, {Name: "a", Version: "1.2.0", Source: lockfile.Registry},
	}}
}

// places reviews the project in app, as it is and as Windows checks it out.
func places(t *testing.T, before, edits files, old, now *lockfile.Graph) string {
	after := files{}
	maps.Copy(after, before)
	maps.Copy(after, edits)
	asItIs := func(text string) string { return text }
	var results []string
	for _, save := range []func(string) string{asItIs, func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }} {
		var found []string
		for _, problem := range Review(Change{
			Before: before.system(asItIs), After: after.system(save), Dir: "app", Graph: now, Former: []*lockfile.Graph{old},
			IsCommitted: func(name string) bool { return !strings.Contains(after[name], "untracked") },
		}) {
			found = append(found, fmt.Sprintf("%s:%d", problem.Path, problem.Line))
			if strings.Contains(problem.Message, "secret") {
				t.Errorf("a value is shown: %s", problem.Message)
			}
		}
		results = append(results, strings.Join(found, " "))
	}
	if results[0] != results[1] {
		t.Errorf("got %q, but on Windows %q", results[0], results[1])
	}
	return results[0]
}

func TestOneFileChanges(t *testing.T) {
	const npmrc, manifest, pnpm, berry = "app/.npmrc", "app/package.json", "app/pnpm-workspace.yaml", "app/.yarnrc.yml"
	pinned := func(release string) string { return `{"packageManager": "` + release + `"}` }
	for _, c := range []struct {
		format              lockfile.Format
		file, before, after string
		// line is that of the problem, or 0 if the change passes.
		line int
	}{
		{lockfile.NPM, npmrc, gone, "save-exact=true\n//a.example/:_authToken=secret\nregistry=https://registry.npmjs.org/", 0},
		{lockfile.NPM, npmrc, "prefix=x\nfund=true", "; why\nprefix = x", 0},
		{lockfile.NPM, npmrc, gone, "fund=false\nnever-heard-of=secret", 2},
		{lockfile.NPM, npmrc, gone, `"package\u002dlock" = 0`, 1},
		{lockfile.NPM, npmrc, gone, "[x\rfund=false", 1},
		{lockfile.NPM, npmrc, gone, "package-lock=false ; untracked", 0},
		{lockfile.NPM, npmrc, gone, "ignore-scripts=true", 0},
		{lockfile.NPM, npmrc, "ignore-scripts=true", gone, 1},
		{lockfile.NPM, npmrc, "registry=https://a.example", "registry=https://registry.npmjs.org", 1},
		{lockfile.NPM, npmrc, "omit[]=dev\nomit[]=peer", "omit[]=optional\nomit[]=peer", 2},
		{lockfile.NPM, "app/.NPMRC", gone, "package-lock=false", 1},
		{lockfile.NPM, "app/packages/.npmrc", gone, "shrinkwrap=false", 1},
		{lockfile.NPM, "other/.npmrc", gone, "shrinkwrap=false", 0},
		{lockfile.NPM, "app/.npm-extension.mjs", gone, "x", 1},
		{lockfile.NPM, "package.json", "{}", `{"workspaces": ["app"]}`, 1},
		{lockfile.NPM, manifest, "{}", `{"workspaces": ["w"], "jest": {}, "engines": {"node": "22"}, "scripts": {"prepare": "husky"}}`, 0},
		{lockfile.NPM, manifest, "{}", `{"scripts": {"postinstall": "cd x && npm i y"}}`, 1},
		{lockfile.NPM, manifest, "{}", `{"devEngines": {"packageManager": {"name": "yarn"}}}`, 1},
		{lockfile.NPM, manifest, "{}", pinned("npm@11.0.0"), 0},
		{lockfile.NPM, manifest, "{}", pinned("npm@6.0.0"), 1},
		{lockfile.NPM, manifest, "{}", pinned("yarn@1.22.0"), 1},
		{lockfile.NPM, manifest, `{"volta": {"npm": "10.0.0", "extends": "x"}}`, `{"volta": {"npm": "11.0.0"}}`, 0},
		{lockfile.NPM, manifest, `{"volta": {"npm": "10.0.0"}}`, `{"volta": {"npm": "6.0.0"}}`, 1},
		{lockfile.Berry, npmrc, gone, "package-lock=false", 0},
		{lockfile.PNPM, manifest, pinned("pnpm@10.9.0"), pinned("pnpm@10.10.0+sha512.ab"), 0},
		{lockfile.PNPM, manifest, pinned("pnpm@10.9.0"), pinned("pnpm@10.1.0"), 1},
		{lockfile.PNPM, manifest, pinned("pnpm@10.9.0"), pinned("pnpm@11.0.0"), 1},
		{lockfile.PNPM, manifest, pinned("pnpm@10.9.0"), pinned("pnpm@https://a.example/p.tgz"), 1},
		{lockfile.PNPM, manifest, "{}", `{"pnpm": {"overrides": {"a": "1"},` + "\n" + `"configDependencies": {"a": "1"}}}`, 2},
		{lockfile.PNPM, pnpm, "onlyBuiltDependencies: [a, b]", "onlyBuiltDependencies: [a]\ncatalog: {a: '1'}\nminimumReleaseAge: 9", 0},
		{lockfile.PNPM, pnpm, "allowBuilds: {a: false}", "allowBuilds: {a: true}", 1},
		{lockfile.PNPM, pnpm, gone, "lockfileDir: sub", 1},
		{lockfile.PNPM, pnpm, gone, "- a", 1},
		{lockfile.PNPM, pnpm, "a: [", "a: [", 0},
		{lockfile.PNPM, "pnpm-workspace.yaml", gone, "# empty", 1},
		{lockfile.PNPM, "app/pnpm-lock.topic.yaml", gone, "x", 1},
		{lockfile.Yarn, "app/.yarnrc", gone, "# why\nnetwork-timeout 600000\n--install.frozen-lockfile true", 0},
		{lockfile.Yarn, "app/.yarnrc", gone, "--frozenlockfile \"--no-lockfile\"", 1},
		{lockfile.PNPM, "app/.pnpmfile.cjs", "", "", 0},
		{lockfile.Yarn, ".yarnrc", gone, "--cwd sub", 1},
		{lockfile.Yarn, "app/.yarnrc", gone, "emoji true --cwd sub", 1},
		{lockfile.Berry, berry, gone, "nodeLinker: pnp\npackageExtensions: {}", 0},
		{lockfile.Berry, ".yarnrc.yml", gone, "packageExtensions: {a: b}", 1},
		{lockfile.Berry, berry, gone, "plugins: [./p.cjs]", 1},
		{lockfile.Bun, "app/bunfig.toml", gone, "[test]\nroot = 'x'\n[install]\nexact = true", 0},
		{lockfile.Bun, "app/bunfig.toml", gone, "[install]\nexact = true\ncache = 'x'", 3},
		{lockfile.Bun, "app/bunfig.toml", gone, "[install", 1},
		{lockfile.Bun, "app/.env", "PORT=1", "PORT=2\nBUN_CONFIG_REGISTRY=secret", 2},
		{lockfile.Deno, "app/deno.json", "{}", `{"tasks": {}, "imports": {"a": "npm:a@^1.0.0", "b": "./b.ts"}}`, 0},
		{lockfile.Deno, "app/deno.json", "{}", `{"imports": {"a": "npm:a@^2.0.0"}}`, 1},
		{lockfile.Deno, "app/deno.json", "{}", `{"lock": false}`, 1},
	} {
		want := ""
		if c.line > 0 {
			want = fmt.Sprintf("%s:%d", c.file, c.line)
		}
		g := graph(c.format, "1")
		if got := places(t, files{c.file: c.before}, files{c.file: c.after}, g, g); got != want {
			t.Errorf("%s from %q to %q: got %q, want %q", c.file, c.before, c.after, got, want)
		}
	}
}

func TestFilesThatSettingsName(t *testing.T) {
	before := files{
		"app/.yarnrc.yml": "yarnPath: y.cjs\nplugins:\n  - path: p.cjs\n", "app/.npmrc": "userconfig=../ci.rc\nnode-options=--require=./n",
		"app/y.cjs": "1\n", "app/p.cjs": "require('./lib/q')\n", "app/lib/q.js": "1\n", "ci.rc": gone, "app/n.js": "1\n", "app/index.js": "1\n",
	}
	g := graph(lockfile.Yarn, "1")
	for _, name := range []string{"app/y.cjs", "app/p.cjs", "app/lib/q.js", "ci.rc", "app/n.js"} {
		if got := places(t, before, files{name: "2", "app/index.js": "2"}, g, g); got != name+":1" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestMovesOfManagerAndFormat(t *testing.T) {
	const problem = "app/pnpm-lock.yaml:1"
	before := files{"app/pnpm-lock.yaml": "", "app/yarn.lock": ""}
	for _, c := range []struct {
		old, now *lockfile.Graph
		edits    files
		want     string
	}{
		{graph(lockfile.PNPM, "6.0"), graph(lockfile.PNPM, "9.0"), nil, ""},
		{graph(lockfile.PNPM, "9.0"), graph(lockfile.PNPM, "5.4"), nil, problem},
		{graph(lockfile.PNPM, "9.0"), graph(lockfile.PNPM, "13.0"), nil, problem},
		{graph(lockfile.Berry, "8"), graph(lockfile.Berry, "10"), nil, ""},
		{graph(lockfile.Yarn, "1"), graph(lockfile.Berry, "8"), nil, problem},
		{graph(lockfile.PNPM, "9.0"), graph(lockfile.PNPM, "9.0"), files{"app/yarn.lock": gone}, problem},
		{graph(lockfile.PNPM, "9.0"), graph(lockfile.PNPM, "9.0"), files{"app/node_modules/a/index.js": ""}, "app/node_modules:0"},
	} {
		if got := places(t, before, c.edits, c.old, c.now); got != c.want {
			t.Errorf("%s %s to %s %s, %v: got %q", c.old.Format, c.old.Version, c.now.Format, c.now.Version, c.edits, got)
		}
	}
}
