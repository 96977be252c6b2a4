package inventory_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/internal/dev/graphtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/inventory"
)

// installedTree makes a folder from alternating names and contents. Content that starts with "-> " makes
// a link; with "= ", a folder with that packageJSON. In names and links, "nm" stands for node_modules.
func installedTree(t *testing.T, pairs ...string) string {
	dir := t.TempDir()
	expand := func(name string) string {
		return strings.TrimSuffix(strings.ReplaceAll(name+"/", "nm/", "node_modules/"), "/")
	}
	for pair := range slices.Chunk(pairs, 2) {
		name, content := expand(pair[0]), pair[1]
		if manifest, isPackage := strings.CutPrefix(content, "= "); isPackage {
			name, content = name+"/package.json", graphtest.PackageJSON(manifest)
		}
		testenv.Files{name: content}.Write(t, dir)
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			testenv.Files{name: testenv.Deleted}.Write(t, dir)
			testenv.Symlink(t, expand(target), filepath.Join(dir, name))
		}
	}
	return dir
}

func installedSummary(t *testing.T, fsys fs.FS, name string) string {
	t.Helper()
	g, err := inventory.ReadInstalled(fsys, name)
	if err != nil {
		t.Fatal(err)
	}
	graphtest.CheckInvariants(t, g)
	if g.Account.Seen == 0 || g.Account.Unaccounted() != 0 {
		t.Errorf("the account does not add up: %+v", g.Account)
	}
	return strings.Join(slices.Sorted(strings.FieldsSeq(graphtest.Summary(g))), " ")
}

func TestInstalled(t *testing.T) {
	const app = "= app 1.0.0 a=1"
	const yarnRecord = `{"lockfileEntries": {"a@1": "https://registry.example.com/a/-/a-1.0.1.tgz#00",
		"a@2": "https://registry.example.com/a/-/a-2.0.0.tgz", "absent@1": "https://registry.example.com/absent/-/absent-1.0.0.tgz"}}`
	const bunLock = `{"lockfileVersion": 1, "workspaces": {"": {"dependencies": {"a": "1", "b": "2"}}}, "packages": {
		"a": ["a@1.0.0", "", {"optionalDependencies": {"b": "1"}}, ""], "a/b": ["b@1.0.1", "", {}, ""], "b": ["b@2.0.0", "", {}, ""]}}`
	longName := strings.Repeat("x", 21)
	cut := longName + "@1.0.1_" + strings.Repeat("0", 32)
	for name, c := range map[string]struct {
		files []string
		want  string
	}{
		"scopes, nesting and a package put there by hand": {[]string{
			"package.json", `{"dependencies": {"a": "1"}, "devDependencies": {"@s/b": "2"}}`,
			"nm/a", "= a 1.0.0 c=1", "nm/a/nm/c", "= c 1.0.0", "nm/@s/b", "= @s/b 2.0.0 c=2", "nm/c", "= c 2.0.0", "nm/hand",
			"= hand 3.0.0",
		}, "@s/b@2.0.0:dev a@1.0.0:prod c@1.0.0:prod c@2.0.0:dev hand@3.0.0:unknown"},
		"inner manifests, caches and leftovers are no packages": {[]string{
			".", app, "nm/a", "= a 1.0.0", "nm/a/esm", "= inner 1.0.0",
			"nm/.cache/x", "= x 1.0.0", "nm/README", "", "nm/gone/nm/.bin/x", "", "nm/dangling", "-> nowhere",
			"nm/.store/mac-npm-1.0.0-0123456789/package/package.json", `{"name": "mac", "mocked": true}`,
		}, "a@1.0.0:prod"},
		"node_modules among a package's files": {[]string{
			".", app, "nm/a", "= a 1.0.0", "nm/a/dist/nm/b", "= b 1.0.0", "nm/a/dist/nm/b/.x/y/nm/@s/c", "= @s/c 1.0.0",
			"nm/.cache/tool/nm/d", "= d 1.0.0", "nm/a/lib/nm", "-> ../..",
		}, "@s/c@1.0.0:prod a@1.0.0:prod b@1.0.0:prod d@1.0.0:unknown"},
		"what a bundler or a test leaves there raises no alarm": {[]string{
			".", app, "nm/a", "= a 1.0.0", "nm/a/dist/nm/b/index.js", "", "nm/a/dist/nm/.pnpm/c@2.0.0/nm/c/index.js", "",
			"nm/a/test/nm/broken/package.json", "{", "nm/a/test/nm/d", "= e 1.0.0",
		}, "a@1.0.0:prod b:bundled broken:bundled c@2.0.0:prod d@1.0.0:prod e@1.0.0:prod"},
		"cnpm's folders": {[]string{
			".", "= app 1.0.0 a=1 @s/b=1", "nm/a", "-> _a@1.0.0@a", "nm/_a@1.0.0@a", "= a 1.0.0",
			"nm/@s/b", "-> ../_@s_b@1.0.0@@s/b", "nm/_@s_b@1.0.0@@s/b", "= @s/b 1.0.0", "nm/_@s_c@1.0.0@@s/c", "= @s/c 1.0.0",
		}, "@s/b@1.0.0:prod @s/c@1.0.0:unknown a@1.0.0:prod"},
		"stores that nothing links to": {[]string{
			".", app, "nm/.vlt/~npm~a@1.0.0/nm/a", "= a 1.0.0", "nm/.vlt/git~x~y/nm/g", "= g 1.0.0", "nm/.aube/b@1.0.0/nm/b", "= b 1.0.0",
		}, "a@1.0.0:unknown b@1.0.0:unknown g@1.0.0:unknown"},
		"packages that a manager set aside": {[]string{
			".", app, "nm/a", "= a 1.0.0", "nm/.a-Ab12Cd34", "= a 0.1.0", "nm/@s/.b-Ab12Cd34", "= @s/b 0.2.0",
			"nm/.ignored/a", "= a 0.3.0", "nm/.ignored/@s/b", "= @s/b 0.4.0", "nm/.ignored_a", "= a 0.5.0", "nm/.tool", "= cache 1.0.0",
		}, "@s/b@0.2.0:unknown @s/b@0.4.0:unknown a@0.1.0:unknown a@0.3.0:unknown a@0.5.0:unknown a@1.0.0:prod"},
		"loops of links": {[]string{
			".", app, "nm/a", "= a 1.0.0", "nm/a/nm", "-> ..", "nm/self", "-> self", "nm/p", "-> q", "nm/q", "-> p", "nm/up", "-> ..",
			"nm/here", "-> .", "nm/@s", "-> .", "nm/.pnpm", "-> .",
		}, "a@1.0.0:prod"},
		"aliases, overrides and addresses": {[]string{
			"package.json", `{"dependencies": {"old": "npm:a@1", "g": "github:o/g", "o": "github:o/o"}, "overrides": {"o": "npm:b@1"}}`,
			"nm/old", "= a 1.0.0", "nm/g", "= other 1.0.0", "nm/o", "= b 1.0.0",
		}, "a@1.0.0:prod b@1.0.0:prod other:git"},
		"workspaces and linked folders": {[]string{
			"package.json", `{"workspaces": ["w"]}`, "w", "= w 1.0.0 a=1", "w/nm/a", "= a 1.0.0", "nm/w", "-> ../w", "src", "= src 1.0.0",
			"nm/src", "-> ../src",
		}, "a@1.0.0:prod src:file"},
		"a store elsewhere, by an absolute link": {[]string{
			".", app, "nm/a", "-> /store/a1/nm/a", "store/a1/nm/a", "= a 1.0.0 b=1", "store/a1/nm/b", "-> ../../b1/nm/b", "store/b1/nm/b",
			"= b 1.0.0",
		}, "a@1.0.0:prod b@1.0.0:prod"},

		"rewritten under npm": {[]string{
			".", app, "nm/a", "= a 1.0.0", "nm/.package-lock.json",
			`{"packages": {"node_modules/a": {"version": "1.0.1"}, "node_modules/gone": {"version": "1.0.0"}}}`,
		}, "a@1.0.0:prod a@1.0.1:prod stale"},
		"manifest deleted under npm": {[]string{
			".", app, "nm/a/index.js", "", "nm/.package-lock.json", `{"packages": {"node_modules/a": {"version": "1.0.1"}}}`,
		}, "a@1.0.1:prod stale"},
		"rewritten under pnpm": {[]string{
			".", "= app 1.0.0 @s/a=1", "nm/@s/a", "-> ../.pnpm/@s+a@1.0.1_p@2.0.0/nm/@s/a", "nm/.pnpm/@s+a@1.0.1_p@2.0.0/nm/@s/a",
			"= b 1.0.0",
		}, "@s/a@1.0.1:prod b@1.0.0:prod stale"},
		"rewritten under pnpm's flat layout": {[]string{
			".", app, "nm/a", "= a 1.0.0", "nm/.modules.yaml", "hoistedLocations:\n  /a@1.0.1(p@1.0.0):\n    - node_modules/a\n",
		}, "a@1.0.0:prod a@1.0.1:prod stale"},
		"rewritten under Yarn 1": {[]string{
			".", app, "nm/a", "= a 1.0.0", "nm/b", "= b 1.0.0", "nm/b/nm/a", "= a 2.0.0", "nm/.yarn-integrity", yarnRecord,
		}, "a@1.0.0:prod a@1.0.1:prod a@2.0.0:unknown b@1.0.0:unknown stale"},
		"rewritten under Berry": {[]string{
			".", app, "nm/a", "= a 1.0.0", "nm/.yarn-state.yml", "\"a@virtual:00#npm:1.0.1\":\n  locations:\n    - \"node_modules/a\"\n",
		}, "a@1.0.0:prod a@1.0.1:prod stale"},
		"rewritten in Berry's store": {[]string{
			".", app, "nm/a", "-> .store/a-npm-1.0.1-rc.1-0123456789/package", "nm/.store/a-npm-1.0.1-rc.1-0123456789/package", "= a 1.0.0",
		}, "a@1.0.0:prod a@1.0.1-rc.1:prod stale"},
		"rewritten in bun's store": {[]string{"nm/.bun/a@1.0.1+00ff/nm/a", "= a 1.0.0"}, "a@1.0.0:unknown a@1.0.1:unknown stale"},
		"rewritten under cnpm":     {[]string{"nm/_a@1.0.1@a", "= a 1.0.0"}, "a@1.0.0:unknown a@1.0.1:unknown stale"},
		"rewritten in vlt's store": {[]string{
			"nm/.vlt/~npm~@s+a@1.0.1~peer.1/nm/@s/a", "= @s/a 1.0.0", "nm/.vlt/··@s§b@1.0.1/nm/@s/b", "= @s/b 1.0.0",
		}, "@s/a@1.0.0:unknown @s/a@1.0.1:unknown @s/b@1.0.0:unknown @s/b@1.0.1:unknown stale stale"},
		"rewritten in bun's hoisted layout": {[]string{
			".", app, "nm/a", "= a 1.0.0 b=1", "nm/a/nm/b", "= b 1.0.0", "bun.lock", bunLock,
		}, "a@1.0.0:prod b@1.0.0:prod b@1.0.1:prod stale"},
		"rewritten along with npm's record": {[]string{
			".", app, "nm/a", "= a 1.0.0", "nm/.package-lock.json", `{"packages": {"node_modules/a": {"version": "1.0.0"}}}`, "package-lock.json",
			`{"lockfileVersion": 3, "packages": {"": {"dependencies": {"a": "1"}}, "node_modules/a": {"version": "1.0.1"}}}`,
		}, "a@1.0.0:prod a@1.0.1:prod stale"},
		"a locked package that was not installed": {[]string{
			".", "= app 1.0.0 a=1 b=2", "nm/a", "= a 1.0.0", "nm/b", "= b 2.0.0", "bun.lock", bunLock,
		}, "a@1.0.0:prod b@2.0.0:prod"},
		"a lockfile that cannot be read": {[]string{".", app, "nm/a", "= a 1.0.0", "bun.lock", "{"}, "a@1.0.0:prod stale"},
		"renamed with no record":         {[]string{".", app, "nm/a", "= b 1.0.0"}, "a@1.0.0:prod b@1.0.0:prod stale"},

		"a version as published": {[]string{"nm/.pnpm/a@1.0.1/nm/a", "= a v1.0.1+build"}, "a@1.0.1:unknown"},
		"a name that pnpm has cut": {[]string{"nm/.pnpm/" + cut + "/nm/" + longName, "= " + longName + " 1.0.12"},
			longName + "@1.0.12:unknown"},
		"no manifest":       {[]string{"nm/a/index.js", ""}, "a@:unknown"},
		"a broken manifest": {[]string{"nm/a/package.json", `{"name": `}, "a@:unknown damaged"},
		"a byte order mark": {[]string{"nm/a/package.json", "\ufeff" + graphtest.PackageJSON("a 1.0.0") + "\r\n"}, "a@1.0.0:unknown"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := installedSummary(t, os.DirFS(installedTree(t, c.files...)), "node_modules"); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestInstalledAtTheEdgeOfTheFileSystem(t *testing.T) {
	dir := installedTree(t, "w", "= w 1.0.0 a=1", "w/nm/a", "-> ../../nm/.pnpm/a@1.0.0/nm/a", "nm/.pnpm/a@1.0.0/nm/a", "= a 1.0.0 b=1",
		"nm/.pnpm/a@1.0.0/nm/b", "-> ../../b@1.0.0/nm/b", "nm/.pnpm/b@1.0.0/nm/b", "= b 1.0.0")
	for _, c := range [][3]string{
		{".", "w/node_modules", "a@1.0.0:prod b@1.0.0:prod"},
		{"w", "node_modules", "a@1.0.0:prod damaged"},
		{"node_modules", ".", "a@1.0.0:unknown b@1.0.0:unknown"},
	} {
		if got := installedSummary(t, os.DirFS(filepath.Join(dir, c[0])), c[1]); got != c[2] {
			t.Errorf("%s in %s: got %s, want %s", c[1], c[0], got, c[2])
		}
	}
	if _, err := inventory.ReadInstalled(fstest.MapFS{}, "node_modules"); err == nil {
		t.Error("a folder that does not exist was read")
	}
}
