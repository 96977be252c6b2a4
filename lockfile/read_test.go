package lockfile_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/internal/dev/graphtest"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/lockfile"
)

var (
	sample          = graphtest.Sample
	summary         = graphtest.Summary
	toUTF16         = graphtest.ToUTF16
	checkInvariants = graphtest.CheckInvariants
	packageJSON     = graphtest.PackageJSON
)

func mustRead(t testing.TB, fsys fs.FS, name string) *lockfile.Graph {
	t.Helper()
	g, err := lockfile.Read(fsys, name)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

const (
	yarnHeader  = "# yarn lockfile v1\n"
	berryHeader = "__metadata:\n  version: 8\n"
)

func yarnWhole(name string) string {
	return name + "@^1:\n  version \"1.0.0\"\n  resolved \"https://registry.example.com/x.tgz\"\n  integrity sha512-a=\n"
}

func berryEntry(key, resolution string, dependencies ...string) string {
	entry := fmt.Sprintf("%q:\n  resolution: %q\n", key, resolution)
	if len(dependencies) > 0 {
		entry += "  dependencies:\n    " + strings.Join(dependencies, "\n    ") + "\n"
	}
	return entry + "  linkType: hard\n"
}

func TestShapes(t *testing.T) {
	const npmDevOnly = `{"lockfileVersion":3,"packages":{"":{"devDependencies":{"a":"^1"}},"node_modules/a":{"version":"1.0.0","dev":true}}}`
	const yarnTwo = yarnHeader + "a@^1:\n  version \"1.0.0\"\nb@^1:\n  version \"1.0.0\"\n"
	berryOne := berryHeader + berryEntry("a@npm:^1", "a@npm:1.0.0") + berryEntry("app@workspace:.", "app@workspace:.", `a: "npm:^1"`)
	for _, c := range []struct {
		label, want string
		files       []string
	}{
		{"npm: tarball asked for at a registry's address", "a:tarball", []string{"package-lock.json",
			`{"lockfileVersion":3,"packages":{"":{"dependencies":{"a":"https://registry.example.com/a/-/a-1.0.0.tgz"}},"node_modules/a":{"version":"1.0.0","resolved":"https://registry.example.com/a/-/a-1.0.0.tgz"}}}`}},
		{"npm: git request overridden by a version", "a@1.0.0:prod", []string{"package-lock.json",
			`{"lockfileVersion":3,"packages":{"":{"dependencies":{"a":"owner/a"}},"node_modules/a":{"version":"1.0.0","resolved":"https://registry.example.com/a/-/a-1.0.0.tgz"}}}`}},
		{"npm: range overridden by a tarball", "a:tarball", []string{"package-lock.json",
			`{"lockfileVersion":3,"packages":{"":{"dependencies":{"a":"^1"}},"node_modules/a":{"version":"1.0.0","resolved":"https://files.example.com/a.tgz"}}}`,
			"package.json", `{"overrides":{"b":{"a":"https://files.example.com/a.tgz"}}}`}},
		{"npm: range served from an offline mirror", "a@1.0.0:prod", []string{"package-lock.json",
			`{"lockfileVersion":3,"packages":{"":{"dependencies":{"a":"^1"}},"node_modules/a":{"version":"1.0.0","resolved":"file:mirror/a-1.0.0.tgz"}}}`}},
		{"npm: absent optional, peer and bundled dependencies", "a@1.0.0:prod", []string{"package-lock.json",
			`{"lockfileVersion":3,"packages":{"":{"dependencies":{"a":"^1"}},"node_modules/a":{"version":"1.0.0","bundleDependencies":["b"],"dependencies":{"b":"1","c":"1"},"optionalDependencies":{"c":"1"},"peerDependencies":{"d":"1"}}}}`}},
		{"npm: absent dependency", "a@1.0.0:unknown damaged", []string{"package-lock.json", strings.Replace(npmDevOnly, `"dev":true`, `"dependencies":{"b":"1"}`, 1)}},
		{"npm: moved to production", "a@1.0.0:unknown stale", []string{"package-lock.json", npmDevOnly, "package.json", `{"dependencies":{"a":"^1"}}`}},
		{"npm: new dependency", "a@1.0.0:dev stale", []string{"package-lock.json", npmDevOnly, "package.json", `{"dependencies":{"b":"^1"}}`}},
		{"npm: range that the lock is outside", "a@1.0.0:dev stale", []string{"package-lock.json", npmDevOnly, "package.json", `{"devDependencies":{"a":"^2"}}`}},
		{"npm: unreadable manifest", "a@1.0.0:dev stale", []string{"package-lock.json", npmDevOnly, "package.json", `{"devDep`}},
		{"npm 1: no manifest", "a@1.0.0:dev b@1.0.0:prod", []string{"package-lock.json",
			`{"lockfileVersion":1,"dependencies":{"a":{"version":"1.0.0","dev":true,"requires":{"b":"1"}},"b":{"version":"1.0.0"}}}`}},
		{"npm 1: address as the version of a range", "a@1.2.0:prod", []string{"package-lock.json",
			`{"lockfileVersion":1,"dependencies":{"a":{"version":"https://registry.example.com/a/-/a-1.2.0.tgz"}}}`, "package.json", `{"dependencies":{"a":"^1"}}`}},
		{"npm: version with a decimal point", "a@1.0.0:dev", []string{"saved.json", strings.Replace(npmDevOnly, "3", "3.0", 1)}},
		{"shrinkwrap with no version", "a@1.0.0:prod b@2.0.0:prod", []string{"npm-shrinkwrap.json",
			`{"name":"app","dependencies":{"a":{"version":"1.0.0","dependencies":{"b":{"version":"2.0.0"}}}}}`}},

		{"pnpm 5: another registry", "@s/a@1.0.0:prod", []string{"pnpm-lock.yaml",
			"lockfileVersion: 5.3\ndependencies:\n  '@s/a': npm.example.com/@s/a/1.0.0_b@1.0.0\npackages:\n  npm.example.com/@s/a/1.0.0_b@1.0.0:\n    resolution: {tarball: https://npm.example.com/x}\n    name: '@s/a'\n"}},
		{"pnpm 6: another registry", "a@1.0.0:prod", []string{"pnpm-lock.yaml",
			"lockfileVersion: '6.0'\ndependencies:\n  a: {specifier: ^1, version: npm.example.com/a@1.0.0}\npackages:\n  npm.example.com/a@1.0.0:\n    name: a\n"}},
		{"pnpm 9: named registry, JSR and a runtime", "@jsr/s__b:jsr a@1.0.0:prod node:tarball", []string{"pnpm-lock.yaml", `lockfileVersion: '9.0'
importers:
  .:
    dependencies:
      a: {specifier: 'work:^1', version: 'work:1.0.0'}
      '@s/b': {specifier: 'jsr:^1', version: '@jsr/s__b@1.0.0'}
      node: {specifier: 'runtime:22', version: 'runtime:22.0.0'}
packages:
  '@jsr/s__b@1.0.0': {}
  a@work:1.0.0:
    resolution: {tarball: https://npm.example.com/a?download=1}
  node@runtime:22.0.0:
    resolution: {type: variations}
snapshots:
  '@jsr/s__b@1.0.0': {}
  a@work:1.0.0: {}
  node@runtime:22.0.0: {}
`}},
		{"pnpm 9: no snapshot", "a@1.0.0:unknown damaged", []string{"pnpm-lock.yaml", "lockfileVersion: '9.0'\nimporters:\n  .: {}\npackages:\n  a@1.0.0: {}\nsnapshots:\n"}},
		{"pnpm 9: new dependency", "stale", []string{"pnpm-lock.yaml", "lockfileVersion: '9.0'\nimporters:\n  .: {}\n", "package.json", `{"dependencies":{"a":"1"}}`}},

		{"yarn: no manifest", "a@1.0.0:unknown b@1.0.0:unknown", []string{"yarn.lock", yarnTwo}},
		{"yarn: unreadable manifest", "a@1.0.0:unknown b@1.0.0:unknown stale", []string{"yarn.lock", yarnTwo, "package.json", "{"}},
		{"yarn: changed range", "a@1.0.0:unknown b@1.0.0:dev stale", []string{"yarn.lock", yarnTwo, "package.json", `{"dependencies":{"a":"^2"},"devDependencies":{"b":"^1"}}`}},
		{"yarn: absent workspaces", "a@1.0.0:unknown b@1.0.0:unknown", []string{"yarn.lock", yarnTwo, "package.json", `{"workspaces":["p/*"],"devDependencies":{"b":"^1"}}`}},
		{"yarn: unreadable workspace", "a@1.0.0:prod b@1.0.0:unknown stale", []string{"yarn.lock", yarnTwo,
			"package.json", `{"workspaces":["p/*"],"dependencies":{"a":"^1"},"devDependencies":{"b":"^1"}}`, "p/x/package.json", "{"}},
		{"yarn: resolutions across sources", "a@2.0.0:unknown b:tarball d@1.0.0:unknown", []string{"yarn.lock", yarnHeader + `a@2.0.0, "a@github:o/a":
  version "2.0.0"
  resolved "https://registry.example.com/a/-/a-2.0.0.tgz#1"
b@^1, "b@https://files.example.com/b.tgz":
  version "1.0.0"
  resolved "https://files.example.com/b.tgz#1"
c@^1, "c@npm:d@1":
  version "1.0.0"
  resolved "https://registry.example.com/d/-/d-1.0.0.tgz#1"
`}},
		{"yarn: cut before the last download address", "a@1.0.0:unknown b@1.0.0:unknown damaged", []string{"yarn.lock", yarnHeader + yarnWhole("a") + "b@^1:\n  version \"1.0.0\"\n"}},
		{"yarn: cut before the last hash", "a@1.0.0:unknown b@1.0.0:unknown damaged", []string{"yarn.lock", yarnHeader + yarnWhole("a") + strings.TrimSuffix(yarnWhole("b"), "  integrity sha512-a=\n")}},
		{"yarn: short entry added by hand", "b@1.0.0:unknown a@1.0.0:unknown", []string{"yarn.lock", yarnHeader + yarnWhole("b") + "a@^1:\n  version \"1.0.0\"\n"}},
		{"yarn: cut before what needs the rest", "a@1.0.0:unknown b@1.0.0:prod stale damaged", []string{"yarn.lock", yarnTwo, "package.json", `{"dependencies":{"b":"^1","c":"^1"}}`}},
		{"yarn: new dependency that sorts last", "a@1.0.0:prod b@1.0.0:prod stale", []string{"yarn.lock", yarnTwo, "package.json", `{"dependencies":{"a":"^1","b":"^1","c":"^1"}}`}},
		{"yarn: one dependency swapped for another", "a@1.0.0:unknown b@1.0.0:prod stale", []string{"yarn.lock", yarnTwo, "package.json", `{"dependencies":{"aa":"^1","b":"^1"}}`}},
		{"yarn: workspaces as Bun writes them", "a@1.0.0:dev", []string{"yarn.lock", yarnHeader + `"@s/w@p/w", "@s/w@workspace:@s/w@*":
  version "workspace:p/w"
  devDependencies:
    a "^1"
` + yarnWhole("a"), "package.json", `{"workspaces":["p/*"],"dependencies":{"w":"workspace:@s/w@*"}}`, "p/w/package.json", `{"name":"@s/w","devDependencies":{"a":"^1"}}`}},
		{"yarn: what a linked folder needs", "a@1.0.0:prod l:file", []string{"yarn.lock", yarnHeader + yarnWhole("a") + "\"l@link:lib\":\n  version \"0.0.0\"\n  uid \"\"\n",
			"package.json", `{"dependencies":{"l":"link:lib"},"devDependencies":{"a":"^1"}}`, "lib/package.json", `{"dependencies":{"a":"^1"}}`}},
		{"yarn: Bun's workspace with no manifest", "w:file", []string{"yarn.lock", yarnHeader + "\"w@p/w\":\n  version \"workspace:p/w\"\n"}},

		{"berry: no manifest", "a@1.0.0:unknown", []string{"yarn.lock", berryOne}},
		{"berry: changed range", "a@1.0.0:prod stale", []string{"yarn.lock", berryOne, "package.json", `{"dependencies":{"a":"^2"}}`}},
		{"berry: no longer declared", "a@1.0.0:unknown", []string{"yarn.lock", berryOne, "package.json", `{}`}},
		{"berry: resolution with no manifest", "a@1.0.0:unknown", []string{"yarn.lock", strings.Replace(berryOne, "a@npm:^1", "a@npm:1.0.0", 1)}},
		{"berry: resolution that was removed", "a@1.0.0:prod stale", []string{"yarn.lock", strings.Replace(berryOne, "a@npm:^1", "a@npm:1.0.0", 1), "package.json", `{"dependencies":{"a":"^1"}}`}},
		{"berry: absent dependency", "damaged", []string{"yarn.lock", berryHeader + berryEntry("app@workspace:.", "app@workspace:.", "a: ^1")}},

		{"bun: the project as a dependency", "a@1.0.0:prod", []string{"bun.lock",
			`{"lockfileVersion":1,"workspaces":{"":{"name":"app","dependencies":{"a":"1"}}},"packages":{"a":["a@1.0.0","",{"dependencies":{"app":"*"}},""],"a/app":["app@root:",{}]}}`}},
		{"bun: absent dependency", "damaged", []string{"bun.lock", `{"lockfileVersion":1,"workspaces":{"":{"dependencies":{"a":"1"}}},"packages":{}}`}},

		{"deno: imports in source files", "a@1.0.0:unknown files.example.com/x/m:tarball", []string{"deno.lock",
			`{"version":"5","specifiers":{"npm:a@*":"1.0.0"},"npm":{"a@1.0.0":{}},"remote":{"https://files.example.com/x/m@1/a.ts":"","https://files.example.com/x/m@1/b.ts":""}}`}},
		{"deno: one name in two scopes", "a@1.0.0:prod a@2.0.0:dev", []string{"deno.lock",
			`{"version":"4","specifiers":{"npm:a@1":"1.0.0","npm:a@2":"2.0.0"},"npm":{"a@1.0.0":{},"a@2.0.0":{}},"workspace":{"packageJson":{"dependencies":["npm:a@1","npm:a@2"]}}}`,
			"package.json", `{"dependencies":{"old":"npm:a@^1.0.0"},"devDependencies":{"a":"^2.0.0"}}`}},
		{"deno: what it never locks", "a:file b:git", []string{"deno.lock", `{"version":"5"}`, "package.json", `{"dependencies":{"a":"file:a","b":"o/b"},"optionalDependencies":{"c":"1"}}`}},
		{"deno: folder in place of a package", "a:file b@1.0.0:prod", []string{"deno.lock",
			`{"version":"5","specifiers":{"npm:a@1":"1.0.0"},"npm":{"a@1.0.0":{"dependencies":["b"]},"b@1.0.0":{"integrity":"sha512-a="}},"workspace":{"dependencies":["npm:a@1"],"links":{"npm:a@1.0.0":{},"npm:b@1.0.0":{}}}}`}},
		{"deno: member that needs nothing", "", []string{"deno.lock", `{"version":"5","workspace":{"packageJson":{"dependencies":["npm:w@1"]}}}`,
			"package.json", `{"workspaces":["p/*"],"dependencies":{"w":"^1"}}`, "p/w/package.json", `{"name":"w","version":"1.0.0"}`}},
		{"deno: new import", "stale", []string{"deno.lock", `{"version":"5"}`, "deno.json", `{"imports":{"a/":"npm:/@s/a@1/"}}`}},
	} {
		t.Run(c.label, func(t *testing.T) {
			g := mustRead(t, sample(c.files...), c.files[0])
			checkInvariants(t, g)
			if got := summary(g); got != c.want {
				t.Errorf("got  %s\nwant %s\n%+v", got, c.want, g.Gaps)
			}
		})
	}
}

// The folders in testdata/managers hold one monorepo, with folder dependencies,
// aliases, overrides and a catalog, as each real manager locked it.
func TestWhatManagersWrite(t *testing.T) {
	for dir, name := range map[string]string{"npm": "package-lock.json", "pnpm12": "pnpm-lock.yaml", "yarn": "yarn.lock", "berry": "yarn.lock", "bun": "bun.lock"} {
		g := mustRead(t, os.DirFS("testdata/managers"), dir+"/"+name)
		checkInvariants(t, g)
		if len(g.Gaps) > 0 || len(g.Roots) != 3 {
			t.Fatalf("%s: %d roots, gaps %+v", dir, len(g.Roots), g.Gaps)
		}
		scopes := scopesOf(g)
		for id, want := range map[string]lockfile.Scope{"debug@2.6.9": lockfile.Prod, "ms@0.7.1": lockfile.Prod, "has-flag@3.0.0": lockfile.Prod, "is-number@6.0.0": lockfile.Prod, "is-odd@3.0.1": lockfile.Dev, "x@1.0.0": ""} {
			if scopes[id] != want {
				t.Errorf("%s: %s is %q, want %q", dir, id, scopes[id], want)
			}
		}
		if !slices.ContainsFunc(g.Packages[g.Roots[0]].Dependencies, func(d lockfile.Dependency) bool { return d.Name == "old" && d.Spec == "npm:ms@0.7.1" }) {
			t.Errorf("%s: the alias lost its name or request", dir)
		}
		for _, folder := range []string{"lib/x", "lib/y"} {
			if !slices.ContainsFunc(g.Packages, func(p lockfile.Package) bool { return p.Source == lockfile.File && p.Dir == folder }) {
				t.Errorf("%s: no folder dependency has the Dir %s", dir, folder)
			}
		}
		a := g.Roots[slices.IndexFunc(g.Roots, func(root int) bool { return g.Packages[root].Dir == "packages/a" })]
		if part := scopesOf(g.Only([]int{a})); part["is-number@7.0.0"] != lockfile.Prod || part["debug@2.6.9"] != "" {
			t.Errorf("%s: workspace a reaches %v", dir, part)
		}
	}
}

func TestOnlyLeavesOtherWorkspacesDevelopmentOut(t *testing.T) {
	g := mustRead(t, os.DirFS("testdata/cases/pnpm9-workspace-catalogs"), "pnpm-lock.yaml")
	before := summary(g)
	part := g.Only(g.Roots[1:2])
	if got, want := summary(part), "@fx/core@1.0.0:prod fx-extra@1.0.0:prod fx-leaf@1.2.0:prod fx-util@1.0.0:prod"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if len(part.Roots) != 1 || part.Packages[part.Roots[0]].Name != "@fx/api" || summary(g) != before {
		t.Errorf("roots %v, and the whole graph is now %s", part.Roots, summary(g))
	}
}

func TestEncodingAndNameChangeNothing(t *testing.T) {
	for _, f := range fixtures(t, "") {
		want := mustRead(t, f.files, f.name)
		text, err := textfile.Decode(f.files[f.name].Data)
		if err != nil {
			t.Fatal(err)
		}
		text = bytes.ReplaceAll(text, []byte("\r"), nil)
		crlf := bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
		for label, data := range map[string][]byte{
			"plain": text, "mark": append([]byte("\uFEFF"), text...), "crlf": crlf, "no final newline": bytes.TrimSpace(text),
			"utf-16le": toUTF16(crlf, binary.LittleEndian), "utf-16be": toUTF16(text, binary.BigEndian),
		} {
			files := maps.Clone(f.files)
			saved := path.Join(path.Dir(f.name), "saved.txt")
			files[saved] = &fstest.MapFile{Data: data}
			got := mustRead(t, files, saved)
			if got.Path = want.Path; !reflect.DeepEqual(got, want) {
				t.Errorf("%s, %s:\n got %+v\nwant %+v", f.label, label, got, want)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"package.json", `{"name":"app"}`, ":1: this is a package.json"},
		{"x.json", `{"name":"app","dependencies":{"a":"1"}}`, ":1: this is a package.json"},
		{"notes.txt", "hello\n", ":1: not a lockfile"},
		{"package-lock.json", "{}", ":1: the file states no lockfile version"},
		{"package-lock.json", " \n", ":1: the file is empty"},
		{"package-lock.json", `{"lockfileVersion":3}`, `:1: the lockfile has no "packages" section`},
		{"package-lock.json", "{\"lockfileVersion\":3,\n\"packages\":[]}", `:2: "packages" does not hold a map`},
		{"package-lock.json", "{\"lockfileVersion\":3,\"packages\":{\"\":{},\n\"\":{}}}", ":2: duplicate key"},
		{"package-lock.json", "{\n=======\n}", ":2: unresolved merge conflict"},
		{"package-lock.json", "{\n\x00\x00\x00\x00", ":2: the file holds binary data"},
		{"package-lock.json", `{"lockfileVersion":3,"packages":{"` + strings.Repeat("node_modules/a/", 1000) + `node_modules/a":{}}}`, ":1: an install path is nested deeper"},
		{"yarn.lock", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", ":1: this is a Git LFS pointer"},
		{"yarn.lock", "# THIS IS AN AUTOGEN", ":1: the file is empty but for comments"},
		{"yarn.lock", "\n# yarn lockfile v2\n", ":2: unsupported yarn lockfile version 2"},
		{"yarn.lock", yarnHeader + "a@1, a@2:\n  version \"1\"\na@2:\n  version \"2\"\n", `:4: duplicate key "a@2"`},
		{"yarn.lock", yarnHeader + "a@1:\n", `:2: "a@1" has no version`},
		{"yarn.lock", yarnHeader + "a@1:\n  version \"1\"\n  dependencies:\n", ":4: the file is truncated"},
		{"yarn.lock", yarnHeader + "a@1:\n  version \"1\"\n  integrity sha512-ab", ":4: the file is truncated"},
		{"yarn.lock", "__metadata:\n  version: 11\n", ":2: unsupported yarn-berry lockfile version 11"},
		{"yarn.lock", berryHeader + berryEntry("a@npm:1", "a@npm:1.0.0") + berryEntry("a@npm:1, a@npm:2", "a@npm:2.0.0"), ":6: duplicate key"},
		{"pnpm-lock.yaml", "lockfileVersion: '14.0'\n", ":1: unsupported pnpm lockfile version 14.0"},
		{"pnpm-lock.yaml", "lockfileVersion: '13.0'\n", `:1: the lockfile has no "projects" section`},
		{"pnpm-lock.yaml", "lockfileVersion: '9.0'\nimporters: {}\n---\nlockfileVersion: '10.0'\n", ":4: unsupported pnpm lockfile version 10.0"},
		{"bun.lock", `{"lockfileVersion":4}`, ":1: unsupported bun lockfile version 4"},
		{"renamed", "#!/usr/bin/env bun\nbun-lockfile-format-v0\n\x00", "--save-text-lockfile"},
		{"deno.lock", `{"version":"6"}`, ":1: unsupported deno lockfile version 6"},
	} {
		if _, err := lockfile.Read(sample(c.name, c.text), c.name); err == nil || !strings.HasPrefix(err.Error(), c.name+":") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %.60q: error %v, want %q", c.name, c.text, err, c.want)
		}
	}
	if _, err := lockfile.Read(sample(), "yarn.lock"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestYAMLInAnyStyle(t *testing.T) {
	for name, flow := range map[string]string{
		"yarn.lock":      `{__metadata: {version: 8}, "a@npm:1": {resolution: "a@npm:1.0.0"}, "p@workspace:.": {resolution: "p@workspace:.", dependencies: {a: "npm:1"}}}`,
		"pnpm-lock.yaml": `{lockfileVersion: '9.0', importers: {.: {dependencies: {a: {specifier: '1', version: 1.0.0}}}}, packages: {a@1.0.0: {}}, snapshots: {a@1.0.0: {}}}`,
	} {
		for _, head := range []string{"", "# note\n", "---\n  ", "%YAML 1.2\n---\n"} {
			for _, name := range []string{name, "saved.txt"} {
				g := mustRead(t, sample(name, head+flow, "package.json", `{"dependencies":{"a":"1"}}`), name)
				if got := summary(g); got != "a@1.0.0:prod" || g.Packages[1].Line != 1+strings.Count(head, "\n") {
					t.Errorf("%s after %q: %s on line %d", name, head, got, g.Packages[1].Line)
				}
			}
		}
	}
}

func TestCredentialsStayOutOfGraphsAndErrors(t *testing.T) {
	for _, address := range []string{"git+https://secret@git.example.com/a.git", "https://u:secret@files.example.com/secret/a.tgz?token=secret"} {
		for _, c := range [][2]string{
			{"package-lock.json", `{"lockfileVersion":1,"dependencies":{"a":{"version":"URL","requires":{"b":"URL"}}}}`},
			{"package-lock.json", `{"lockfileVersion":3,"packages":{"":{"dependencies":{"a":"URL"}},"node_modules/a":{"version":"1.0.0","resolved":"URL"}}}`},
			{"yarn.lock", yarnHeader + "\"a@URL\":\n  version \"1.0.0\"\n"},
			{"yarn.lock", berryHeader + "\"a@URL\":\n  version: 1.0.0\n"},
			{"pnpm-lock.yaml", "lockfileVersion: '9.0'\npackages:\n  a@URL: {}\nsnapshots:\n  b@URL: {}\n"},
			{"pnpm-lock.yaml", "lockfileVersion: '9.0'\npackages:\n  a@URL: {}\n  a@URL: {}\n"},
			{"bun.lock", `{"lockfileVersion":1,"workspaces":{"":{"dependencies":{"a":"URL"}}},"packages":{"a":["a@URL",{}]}}`},
			{"deno.lock", `{"version":"5","remote":{"URL":""}}`},
		} {
			g, err := lockfile.Read(sample(c[0], strings.ReplaceAll(c[1], "URL", address), "package.json", `{"dependencies":{"a":"`+address+`"}}`), c[0])
			if all := fmt.Sprintf("%+v %v", g, err); strings.Contains(all, "secret") {
				t.Errorf("%s: %s", c[0], all)
			}
		}
	}
}

func TestWorkspaceGlobsHaveALimit(t *testing.T) {
	for glob, refused := range map[string]bool{
		strings.Repeat("{a,a}", 10): false, strings.Repeat("{a,a}", 11): true, strings.Repeat("{a,a}", 200): true,
		strings.Repeat("{{a},a}", 20): true, strings.Repeat("**/", 8): false, strings.Repeat("**/a/", 9): true,
	} {
		_, err := lockfile.Read(sample("yarn.lock", yarnHeader, "package.json", "{\n"+`"workspaces":["`+glob+`"]}`), "yarn.lock")
		if got := fmt.Sprint(err); (err != nil) != refused || refused && !strings.HasPrefix(got, "package.json:2: the glob") {
			t.Errorf("%.40s: %s", glob, got)
		}
	}
}
