package loads

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/internal/lists"
)

// install is files by their paths, where "@" stands for "node_modules/" and content that starts with "->" makes a link.
// A package that is only mentioned in bare gets a manifest and an empty index.js.
type install map[string]string

func (files install) with(bare ...string) fstest.MapFS {
	fsys := fstest.MapFS{"package.json": {Data: []byte("{}")}}
	for _, name := range bare {
		fsys["node_modules/"+name+"/package.json"] = &fstest.MapFile{Data: fmt.Appendf(nil, `{"name": %q}`, name)}
		fsys["node_modules/"+name+"/index.js"] = &fstest.MapFile{}
	}
	for name, text := range files {
		file := &fstest.MapFile{Data: []byte(text)}
		if target, isLink := strings.CutPrefix(text, "->"); isLink {
			file = &fstest.MapFile{Data: []byte(strings.ReplaceAll(target, "@", "node_modules/")), Mode: fs.ModeSymlink}
		}
		fsys[strings.ReplaceAll(name, "@", "node_modules/")] = file
	}
	return fsys
}

func importing(specifier string) []Request {
	return []Request{{From: Place{"src/main.js", 3}, Specifier: specifier}}
}

// summary lists the packages, with "?" after those that only may be loaded, and "!" before those in doubt as absent.
func summary(t *testing.T, fsys fs.FS, program Program) string {
	t.Helper()
	result, err := Follow(t.Context(), fsys, program)
	if err != nil {
		t.Fatal(err)
	}
	var words []string
	for _, p := range result.Packages {
		word := strings.ReplaceAll(strings.TrimPrefix(p.Dir, "node_modules/"), "node_modules/", "@")
		if !p.Sure() {
			word += "?"
		}
		words = append(words, word)
	}
	for _, doubt := range result.Doubts {
		if doubt.Kind == Absent {
			words = append(words, "!"+doubt.Name)
		}
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

func TestWhatAFileLoads(t *testing.T) {
	const (
		ownFiles   = "a own?"
		anyPackage = "a dep? meta? named? own? peer?"
		anyCommand = "a cli? dep? meta? named? own? peer?"
	)
	for code, want := range map[string]string{
		``:                                     "a",
		`require("dep")`:                       "a dep",
		"require /* why */ (\n`dep`\n)":        "a dep",
		`import{x}from"dep"`:                   "a dep",
		"export * from // why\n'dep'":          "a dep",
		`import "dep"`:                         "a dep",
		`import("dep", { with: {} })`:          "a dep",
		`require("other")`:                     "a other",
		`require("./lib/extra")`:               "a own",
		`*items() { yield require("dep") }`:    "a dep",
		"\ufeffx()\r\nrequire('dep')\r\n":      "a dep",
		`// require("dep"), require(name)`:     "a",
		"/**\n * @type {import('dep')}\n */":   "a",
		`throw Error("we require a name")`:     "a",
		`if (require.main === module) run()`:   "a",
		`typeof require === "function"`:        "a",
		`require("fs"); require("node:other")`: "a",
		`__require("other")`:                   "a other?",
		`load("peer", "why")`:                  "a peer?",
		`require("./lib/" + name)`:             ownFiles,
		"import(`./lib/${name}.js`)":           ownFiles,
		`pool(join(__dirname, "x"))`:           ownFiles,
		`requireAll(module, "lib")`:            ownFiles,
		`module["require"](name)`:              anyPackage,
		`require(name)`:                        anyPackage,
		`require("de" + "p")`:                  anyPackage,
		`require("\x64ep")`:                    anyPackage,
		"import(`${name}`)":                    anyPackage,
		`const load = require;`:                anyPackage,
		`names.map(require)`:                   anyPackage,
		`require.call(null, name)`:             anyPackage,
		`require.main.require(name)`:           anyPackage,
		`eval("require")(name)`:                anyPackage,
		`require.resolve("dep")`:               anyPackage,
		`createRequire(url)`:                   anyPackage,
		`new Worker(file)`:                     anyPackage,
		`require("./addon")`:                   anyPackage,
		`require("./not-built")`:               anyPackage,
		`require("node:child_process")`:        anyCommand,
		"\x00\x00binary":                       anyCommand,
	} {
		fsys := install{
			"@a/package.json": `{"dependencies": {"dep": "1", "own": "1"}, "peerDependencies": {"peer": "1"},
				"peerDependenciesMeta": {"meta": {"optional": true}}, "devDependencies": {"tester": "1"}}`,
			"@a/index.js": code, "@a/addon.node": "", "@a/lib/extra.js": `require("own")`,
			"@a/lib/extra.spec.js": `require("tester")`, "@a/test/all.js": `require("other")`,
			"@dep/package.json": `{"bin": {"dep": "run"}}`, "@dep/run": "#!/usr/bin/env node\nrequire('cli')",
		}.with("dep", "own", "peer", "meta", "named", "other", "tester", "cli")
		if got := summary(t, fsys, Program{Requests: importing("a"), Named: importing("named")}); got != want {
			t.Errorf("%q loads %s, want %s", code, got, want)
		}
	}
}

func TestManifestsChooseTheFile(t *testing.T) {
	for _, c := range []struct {
		manifest, code, want string
		isBundled            bool
	}{
		{`"main": "x"`, `require("b")`, "x", false},
		{`"main": "gone"`, `require("b")`, "", false},
		{`"main": "y", "exports": "./x.js"`, `require("b")`, "x", false},
		{`"exports": {"types": "./z.js", "import": "./y.js", "default": "./x.js"}`, `require("b")`, "x", false},
		{`"exports": {"import": "./y.js", "default": "./x.js"}`, `import "b"`, "y", false},
		{`"exports": {"import": "./y.js", "default": "./x.js"}`, `load("b")`, "x? y?", false},
		{`"exports": {"default": "./x.js", "require": "./y.js"}`, `require("b")`, "x", false},
		{`"exports": {".": [{"node": {"import": "./y.js"}}, "./x.js"]}`, `require("b")`, "x", false},
		{`"exports": {"production": "./y.js", "browser": "./z.js", "default": "./x.js"}`, `require("b")`, "x y?", false},
		{`"exports": {"browser": "./z.js", "default": "./x.js"}`, `require("b")`, "x z?", true},
		{`"exports": {"./*": "./y.js", "./s/*": "./z.js", "./s/*.js": "./y.js", "./s/*.a.js": "./*.js"}`, `require("b/s/x.a.js")`, "x", false},
		{`"main": "x", "module": "y", "browser": "z"`, `require("b")`, "x", false},
		{`"main": "x", "module": "y", "browser": {"./x.js": "./z.js", "fs": false}`, `require("b")`, "x y? z?", true},
		{`"main": "inner", "imports": {"#it": {"node": "x", "default": "./y.js"}}`, `require("b")`, "x", false},
		{`"name": "b", "exports": {".": "./self.js", "./it": "./x.js"}`, `require("b")`, "x", false},
	} {
		fsys := install{
			"@a/package.json": `{"dependencies": {"b": "1"}}`, "@a/index.js": c.code, "@b/package.json": "{" + c.manifest + "}",
			"@b/x.js": `require("x")`, "@b/y.js": `require("y")`, "@b/z.js": `require("z")`,
			"@b/inner/index.js": `require("#it")`, "@b/self.js": `require("b/it")`,
		}.with("b", "x", "y", "z")
		got := strings.Fields(summary(t, fsys, Program{Requests: importing("a"), IsBundled: c.isBundled}))
		if got := strings.Join(got[2:], " "); got != c.want {
			t.Errorf("with %s, %s loads %q, want %q", c.manifest, c.code, got, c.want)
		}
	}
}

func TestLayouts(t *testing.T) {
	const a = `{"name": "a", "bin": "index.js", "dependencies": {"b": "2"}}`
	linked := func(store string) install {
		return install{
			"package.json": `{"dependencies": {"a": "1"}}`, "@.bin/a": "#!/bin/sh",
			"@a": "->" + store + "/a1/@a", "@" + store + "/a1/@b": "->../../b2/@b",
			"@" + store + "/a1/@a/package.json": a, "@" + store + "/a1/@a/index.js": `require("b")`,
			"@" + store + "/b2/@b/package.json": "{}", "@" + store + "/b2/@b/index.js": "",
		}
	}
	for want, files := range map[string]install{
		"a a/@b": {
			"@a/package.json": a, "@a/index.js": `require("b")`, "@.bin/a": "->../a/index.js",
			"@a/@b/package.json": "{}", "@a/@b/index.js": "",
		},
		".pnpm/a1/@a .pnpm/b2/@b": linked(".pnpm"),
		".bun/a1/@a .bun/b2/@b":   linked(".bun"),
	} {
		for _, request := range []Request{{Specifier: "a"}, {Command: "a"}, {Specifier: "a", Command: "other"}} {
			request.From.Path = "package.json"
			if got := summary(t, files.with("b"), Program{Requests: []Request{request}}); got != want {
				t.Errorf("%+v loads %s, want %s", request, got, want)
			}
		}
	}
}

func TestWhatIsAbsentIsADoubt(t *testing.T) {
	for _, c := range []struct {
		manifest string
		more     install
		want     string
	}{
		{`"dependencies": {"b": "1"}`, install{}, "!b a"},
		{`"peerDependencies": {"b": "1"}`, install{}, "!b a"},
		{`"dependencies": {"b": "1"}, "optionalDependencies": {"b": "1"}`, install{}, "a"},
		{`"peerDependencies": {"b": "1"}, "peerDependenciesMeta": {"b": {"optional": true}}`, install{}, "a"},
		{``, install{}, "a"},
		{``, install{"@b": "->/elsewhere/b"}, "!b a"},
		{``, install{"@b": "->../../b"}, "!b a"},
		{``, install{"@b": "->c", "@c": "->b"}, "!b a"},
		{``, install{"@b/package.json": "{", "@b/index.js": ""}, "!b a b"},
	} {
		c.more["@a/package.json"] = "{" + c.manifest + "}"
		c.more["@a/index.js"] = `require("b")`
		if got := summary(t, c.more.with(), Program{Requests: importing("a")}); got != c.want {
			t.Errorf("%v gives %s, want %s", c.more, got, c.want)
		}
	}
	for _, specifier := range []string{"a", "../node_modules/a/index.js"} {
		if got := summary(t, install{}.with(), Program{Requests: importing(specifier)}); got != "!a" {
			t.Errorf("%s with no install: got %s", specifier, got)
		}
	}
}

func TestTheWayIsTheSureOne(t *testing.T) {
	fsys := install{
		"@a/package.json": `{"dependencies": {"c": "1"}}`, "@a/index.js": "load('c')\nrequire('b')",
		"@b/index.js": "\n\nrequire('./deep')", "@b/deep.js": "\n\n\nrequire('c')",
	}.with("b", "c")
	result, err := Follow(t.Context(), fsys, Program{Requests: importing("a")})
	if err != nil {
		t.Fatal(err)
	}
	places := func(edges []*Edge) string {
		return strings.ReplaceAll(fmt.Sprint(lists.Map(edges, func(e *Edge) Place { return e.From })), "node_modules/", "")
	}
	c := result.At("node_modules/c")
	if got, want := places(c.Entry.Way()), "[{src/main.js 3} {a/index.js 2} {b/index.js 3} {b/deep.js 4}]"; got != want {
		t.Errorf("the way is %s, want %s", got, want)
	}
	if got, want := places(c.Importers), "[{b/deep.js 4} {a/index.js 1}]"; got != want {
		t.Errorf("the importers are %s, want %s", got, want)
	}
}

func TestACancelledWalkHasNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if result, err := Follow(ctx, install{}.with("a"), Program{Requests: importing("a")}); err == nil || result != nil {
		t.Errorf("got %v, %v", result, err)
	}
}
