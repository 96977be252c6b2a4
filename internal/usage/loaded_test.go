package usage_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/render/evidence"
	"github.com/fscan-dev/fscan/internal/usage"
	"github.com/fscan-dev/fscan/lockfile"
)

type texts = map[string]string

// loadingApp is a project in which every package has version 1.0.0. Lists of names are parted by spaces.
type loadingApp struct {
	prod, dev string
	// edges has each package's dependencies. A name that ends in ? is an optional peer.
	edges   texts
	scripts texts
	main    string
	files   texts
	// installed has the index.js of each package that is in node_modules.
	installed texts
	// app, tools and unknown are the packages that must get that answer.
	app, tools, unknown string
}

type loadingManifest struct {
	Name            string                     `json:"name,omitempty"`
	Version         string                     `json:"version"`
	Main            string                     `json:"main,omitempty"`
	Scripts         texts                      `json:"scripts,omitempty"`
	Dependencies    texts                      `json:"dependencies,omitempty"`
	DevDependencies texts                      `json:"devDependencies,omitempty"`
	Peers           texts                      `json:"peerDependencies,omitempty"`
	PeersMeta       map[string]map[string]bool `json:"peerDependenciesMeta,omitempty"`
}

func (a loadingApp) ask(t *testing.T, queries ...usage.Query) []facts.Usage {
	t.Helper()
	root := loadingManifest{
		Version: "1.0.0", Main: a.main, Scripts: a.scripts,
		Dependencies: needs(strings.Fields(a.prod)...), DevDependencies: needs(strings.Fields(a.dev)...),
	}
	asJSON := func(value any) string {
		text, _ := json.Marshal(value)
		return string(text)
	}
	entries := map[string]loadingManifest{"": root}
	files := texts{"package.json": asJSON(root)}
	for pending := strings.Fields(a.prod + " " + a.dev); len(pending) > 0; pending = pending[1:] {
		manifest := loadingManifest{Name: pending[0], Version: "1.0.0", Dependencies: texts{}, Peers: texts{}, PeersMeta: map[string]map[string]bool{}}
		for name := range strings.FieldsSeq(a.edges[pending[0]]) {
			if peer, isPeer := strings.CutSuffix(name, "?"); isPeer {
				manifest.Peers[peer] = "*"
				manifest.PeersMeta[peer] = map[string]bool{"optional": true}
			} else {
				manifest.Dependencies[name] = "*"
				pending = append(pending, name)
			}
		}
		dir := path.Join("node_modules", pending[0])
		entries[dir] = manifest
		if code, isInstalled := a.installed[pending[0]]; isInstalled {
			files[dir+"/package.json"] = asJSON(manifest)
			files[dir+"/index.js"] = code
		}
	}
	files["package-lock.json"] = `{"lockfileVersion": 3, "packages": ` + asJSON(entries) + "}"
	maps.Copy(files, a.files)
	fsys := mapFS(files)
	graph, err := lockfile.Read(fsys, "package-lock.json")
	if err != nil {
		t.Fatal(err)
	}
	verdicts, err := usage.ForLockfile(fsys, graph, usage.BuiltinRules()).Judge(t.Context(), queries)
	if err != nil {
		t.Fatal(err)
	}
	var answers []facts.Usage
	for _, v := range verdicts {
		answers = append(answers, evidence.Usage(v))
	}
	return answers
}

func finding(name string) usage.Query { return usage.Query{Package: name, Version: "1.0.0"} }

func TestWhoLoadsAPackage(t *testing.T) {
	server := func(code string) texts { return texts{"src/server.js": code} }
	with := func(name, text string) texts { return texts{"src/server.js": "", name: text} }
	for name, c := range map[string]loadingApp{
		"imports and what they depend on": {
			prod: "a", dev: "eslint c", edges: texts{"a": "b", "eslint": "b d"},
			files: texts{"src/server.js": "require('a')", "test/a.js": "require('c')"}, app: "a b", tools: "eslint c d",
		},
		"types and comments": {dev: "a b", files: texts{"src/a.ts": "import type { A } from 'a'\n// import 'b'"}, tools: "a b"},
		"an optional peer":   {prod: "a", dev: "b", edges: texts{"a": "b?"}, files: server("require('a')"), app: "b"},
		"a value that travels": {
			prod: "fastify", edges: texts{"fastify": "ajv fast-uri"}, files: server("require('fastify')"), app: "ajv fast-uri",
		},

		"a folder that ends in _test": {dev: "a", files: texts{"gateway_test/main.js": "require('a')"}, app: "a"},
		"settings inside src":         {dev: "a", files: texts{"src/prisma.config.ts": "import 'a'"}, app: "a"},
		"a route called test":         {dev: "a", files: texts{"src/routes/test/index.js": "import 'a'"}, app: "a"},
		"a linter's settings":         {dev: "a", files: with("eslint.config.js", "import 'a'"), tools: "a"},
		"settings that the app reads": {dev: "a", files: texts{"main.js": "import './tailwind.config.js'", "tailwind.config.js": "import 'a'"}, app: "a"},
		"a helper of tests":           {dev: "a vitest", files: with("src/setup.ts", "import 'vitest'\nimport 'a'"), tools: "a vitest"},
		"the setup of tests": {
			dev: "a", files: texts{"src/server.js": "", "src/test/setup.js": "import './db.js'", "src/test/db.js": "import 'a'"}, tools: "a",
		},
		"a tool's folder of settings":  {dev: "a", files: with("configs/semantic-release/notes.mjs", "import 'a'"), tools: "a"},
		"a script":                     {dev: "a", scripts: texts{"seed": "node scripts/a.js"}, files: with("scripts/a.js", "import 'a'"), tools: "a"},
		"a script that nothing runs":   {dev: "a", files: with("scripts/a.js", "import 'a'"), unknown: "a"},
		"a script that starts the app": {dev: "a", scripts: texts{"start": "node scripts/a.js"}, files: with("scripts/a.js", "import 'a'"), app: "a"},
		"a worker's file": {
			dev: "a", scripts: texts{"once": "node scripts/job.js"}, unknown: "a",
			files: texts{"src/server.js": "new Worker(join(root, 'job.js'))", "scripts/job.js": "import 'a'"},
		},

		"pm2-runtime": {prod: "pm2", edges: texts{"pm2": "a"}, scripts: texts{"prod": "pm2-runtime start x.js"}, files: server(""), app: "pm2 a"},
		"pm2's interpreter": {
			dev: "tsx", scripts: texts{"start": "pm2 start apps.json"}, files: with("apps.json", "{\n\"interpreter\": \"tsx\"\n}"), app: "tsx",
		},
		"cross-env and tsx": {
			dev: "cross-env tsx", edges: texts{"tsx": "esbuild"}, scripts: texts{"start": "cross-env A=1 tsx src/server.js"},
			files: server(""), app: "cross-env tsx esbuild",
		},
		"next start":    {dev: "next", scripts: texts{"start": "next start"}, files: server(""), app: "next"},
		"node --import": {dev: "@a/b c", scripts: texts{"start": "node --import=@a/b/hook.mjs -r c ."}, files: server(""), app: "@a/b c"},
		"a build before the start": {
			dev: "typescript a tsx", scripts: texts{"start": "npm run build && npm run go", "build": "tsc && a", "go": "tsx src/server.js"},
			files: server(""), app: "tsx", tools: "typescript a",
		},
		"start beside start:prod": {
			dev: "@nestjs/cli", scripts: texts{"start": "nest start", "start:prod": "node dist/server"}, files: server(""), tools: "@nestjs/cli",
		},
		"start alone":          {dev: "@nestjs/cli", scripts: texts{"start": "nest start"}, files: server(""), app: "@nestjs/cli"},
		"a development server": {dev: "vite", scripts: texts{"start": "vite"}, files: server(""), tools: "vite"},
		"a preview server":     {dev: "vite", scripts: texts{"start": "vite preview"}, files: server(""), app: "vite"},
		"an image that runs a development server": {
			dev: "vite", scripts: texts{"dev": "vite"}, files: with("Dockerfile", "FROM node\nCMD [\"npm\", \\\n \"run\", \"dev\"]"), app: "vite",
		},
		"an image named in lower case": {
			dev: "tsx", files: with("api.dockerfile", "FROM node\nCMD tsx src/server.js"), app: "tsx",
		},
		"an image's stages": {
			dev: "nodemon tsx", files: with("Dockerfile", "FROM node AS dev\nCMD nodemon\nFROM node\nCMD tsx src/server.js"), app: "tsx", tools: "nodemon",
		},
		"an entry point's shell script": {
			dev: "tsx", files: texts{"src/server.js": "", "Dockerfile": `ENTRYPOINT ["/opt/go.sh"]`, "go.sh": "exec tsx src/server.js"}, app: "tsx",
		},
		"a Procfile":         {dev: "a", scripts: texts{"go": "a"}, files: with("Procfile", "web: yarn go"), app: "a"},
		"an unknown command": {dev: "a eslint", scripts: texts{"start": "liftoff"}, files: server(""), unknown: "a", tools: "eslint"},

		"a transport":          {prod: "a", dev: "pino-pretty", files: server("log({ target: 'a' }, 'pino-pretty')"), app: "a", unknown: "pino-pretty"},
		"a driver":             {prod: "knex pg", files: texts{"src/db.js": "require('knex')(url)", "test/a.js": "require('pg')"}, unknown: "pg"},
		"a view engine":        {dev: "pug", files: with("views/a.pug", "p"), app: "pug"},
		"a name in settings":   {dev: "a", files: with("config/default.yml", "transport: a\n"), unknown: "a"},
		"a copied asset":       {dev: "a", scripts: texts{"assets": "cp node_modules/a/a.js public"}, files: server(""), unknown: "a"},
		"a command of the app": {dev: "prisma", files: server("require('child_process').exec('npx prisma migrate')"), unknown: "prisma"},
		"a generator":          {dev: "a", files: with("prisma/schema.prisma", `generator x { provider = "a" }`), tools: "a"},
		"a computed name":      {dev: "a eslint", files: server("require(process.env.PLUGIN)"), unknown: "a", tools: "eslint"},
		"a computed ending":    {dev: "a-b c", files: server("import(`a-${name}`)"), unknown: "a-b", tools: "c"},
		"a computed path":      {dev: "a", files: server("require(path.join(__dirname, name))"), tools: "a"},

		"Svelte": {dev: "svelte", files: texts{"src/A.svelte": "<p>a</p>"}, app: "svelte"},
		"Vue":    {dev: "vue naive-ui vite", files: texts{"src/A.vue": "<template><n-card/></template>"}, app: "vue", unknown: "naive-ui", tools: "vite"},
		"JSX":    {dev: "react", files: server("export default () => <p/>"), app: "react"},
		"a bundler's settings": {
			dev: "vite plugin a", edges: texts{"plugin": "runtime rollup"}, unknown: "plugin runtime a", tools: "vite rollup",
			files: with("vite.config.js", "import 'vite'\nimport 'plugin'\nexport default { alias: { b: 'a' } }"),
		},
		"a compiler's helpers": {dev: "react-scripts", edges: texts{"react-scripts": "core-js a"}, files: server(""), unknown: "core-js", tools: "a"},

		"no source":            {prod: "a", dev: "eslint", unknown: "a eslint"},
		"only tools' source":   {prod: "a", dev: "eslint", files: texts{"eslint.config.js": "", "a.test.js": ""}, unknown: "a eslint"},
		"source past a limit":  {dev: "eslint", files: with("src/big.js", strings.Repeat("import'a'\n", 20_001)), unknown: "eslint"},
		"a library":            {prod: "typescript", dev: "b", main: "src/server.js", files: server(""), unknown: "typescript", tools: "b"},
		"an unused dependency": {prod: "a eslint", files: server(""), unknown: "a", tools: "eslint"},
		"an addon's installer": {
			prod: "a", edges: texts{"a": "node-pre-gyp node-gyp", "node-pre-gyp": "tar rimraf"}, files: server("require('a')"),
			app: "node-pre-gyp rimraf", tools: "tar node-gyp",
		},

		"files of an install": {
			prod: "a", edges: texts{"a": "b c"}, files: server("require('a')"),
			installed: texts{"a": "require('b')", "b": "", "c": ""}, app: "a b", tools: "c",
		},
		"an absent package": {
			prod: "a d", edges: texts{"a": "b", "b": "c", "d": "e"}, files: server("require('a'), require('d')"),
			installed: texts{"a": "require('b')", "c": "", "e": ""}, app: "a", unknown: "b c d e",
		},
		"an install that disagrees": {
			prod: "a", edges: texts{"a": "b"}, installed: texts{"a": "", "b": ""}, app: "a b",
			files: texts{"src/server.js": "require('a')", "node_modules/a/package.json": `{"name": "a", "version": "2.0.0"}`},
		},
		"a package that computes a name": {
			prod: "a", edges: texts{"a": "b"}, files: server("require('a')"), installed: texts{"a": "require(name)", "b": ""}, unknown: "b",
		},
		"an installer that computes a name": {
			prod: "node-pre-gyp", edges: texts{"node-pre-gyp": "tar"}, installed: texts{"node-pre-gyp": "require('./' + command)", "tar": ""},
			files: texts{"src/server.js": "require('node-pre-gyp')", "node_modules/node-pre-gyp/install.js": "require('tar')"}, tools: "tar",
		},
		"a package loaded for its effects": {
			prod: "a", edges: texts{"a": "b"}, files: server("import 'a'"), installed: texts{"a": "require('b')", "b": "patch()"}, app: "b",
		},
	} {
		t.Run(name, func(t *testing.T) {
			for want, names := range map[facts.LoadedBy]string{facts.LoadedByApp: c.app, facts.LoadedByTools: c.tools, facts.LoadedByUnknown: c.unknown} {
				for name := range strings.FieldsSeq(names) {
					got := c.ask(t, finding(name))[0]
					if got.LoadedBy != want || (got.LoadedReason != "") != (want == facts.LoadedByUnknown) {
						t.Errorf("%s: want %s, got %+v", name, want, got)
					}
				}
			}
		})
	}
}

func TestTheWayToAPackageIsItsEvidence(t *testing.T) {
	app := loadingApp{dev: "a", edges: texts{"a": "b"}, files: texts{"main.js": "\nrequire('a')"}}
	for want, installed := range map[string]texts{
		"package-lock.json:1 a depends on b":  nil,
		"node_modules/a/index.js:3 imports b": {"a": "\n\nrequire('b')", "b": ""},
	} {
		app.installed = installed
		malware := finding("b")
		malware.Malware = true
		for _, got := range app.ask(t, finding("b"), malware) {
			var lines []string
			for _, line := range got.Evidence {
				lines = append(lines, fmt.Sprintf("%s:%d %s", line.Path, line.Line, line.Detail))
			}
			if !slices.Equal(lines, []string{"main.js:2 imports a", want}) || !got.Ships || got.Status != facts.UsageUnknown {
				t.Errorf("got %+v", got)
			}
		}
	}
}

func TestEachCopyAndWorkspaceIsFollowedApart(t *testing.T) {
	fsys, graph := locked(t, map[string]entry{
		"":      {Workspaces: []string{"api", "empty"}},
		"api":   {Name: "api", Dependencies: needs("a", "eslint")},
		"empty": {Name: "empty", Dependencies: needs("typescript")},

		"node_modules/a":                     {Version: "1.0.0"},
		"node_modules/typescript":            {Version: "1.0.0"},
		"node_modules/eslint":                {Version: "1.0.0", Dependencies: needs("a")},
		"node_modules/eslint/node_modules/a": {Version: "2.0.0"},
	}, texts{"api/main.js": "require('a')"})
	queries := []usage.Query{finding("a"), {Package: "a", Version: "2.0.0"}, finding("typescript")}
	got, err := usage.ForLockfile(fsys, graph, usage.BuiltinRules()).Judge(t.Context(), queries)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []facts.LoadedBy{facts.LoadedByApp, facts.LoadedByTools, facts.LoadedByUnknown} {
		if got[i].LoadedBy != want || got[i].Ships {
			t.Errorf("%+v: want %s, got %+v", queries[i], want, got[i])
		}
	}
}
