package lockfile

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fscan-dev/fscan/internal/js/archive"
)

func readDoubtful(t *testing.T, name, text string, beside ...string) *Graph {
	t.Helper()
	fsys := fstest.MapFS{name: {Data: []byte(text)}}
	for pair := range slices.Chunk(beside, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	g, err := ReadStrictly(fsys, name)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// npmAsking is a lockfile with one request for @s/a, whose entry is on line 2.
func npmAsking(request, fields string) string {
	return fmt.Sprintf(`{"lockfileVersion": 3, "packages": {"": {"dependencies": {"@s/a": %q}},
		"node_modules/@s/a": {"version": "1.0.0", %s}}}`, request, fields)
}

func TestDoubts(t *testing.T) {
	npm := func(fields string) [2]string { return [2]string{"package-lock.json", npmAsking("1.0.0", fields)} }
	from := func(path string) [2]string { return npm(`"resolved": "https://registry.example.com/` + path + `"`) }
	pnpm := func(entry string) [2]string {
		return [2]string{"pnpm-lock.yaml", "lockfileVersion: '9.0'\npackages: {a@1.0.0: {" + entry + "}}\nsnapshots: {a@1.0.0: {}}\n"}
	}
	bun := func(entry string) [2]string {
		return [2]string{"bun.lock", `{"lockfileVersion": 1, "workspaces": {"": {}},` + "\n" + `"packages": {"a": [` + entry + `]}}`}
	}
	berry := func(resolution string) [2]string {
		return [2]string{"yarn.lock", "__metadata: {version: 8}\n\"a@npm:1\": {resolution: \"" + resolution + "\"}\n"}
	}
	const unknown, odd, nameless = "not a field", "type or form", "does not name"
	for _, test := range []struct {
		file [2]string
		want string
	}{
		{npm(`"dev": true, "engines": ["node"]`), ""},
		{npm(`"_from": "b"`), unknown},
		{npm(`"link": "false"`), odd},
		{npm(`"dependencies": {"b": null}, "optional": true`), odd},
		{npm(`"optionalDependencies": {"b@npm:c": "1"}`), "not a key"},
		{npm(`"name": "a@npm:b"`), "not a package's name"},
		{npm(`"bundleDependencies": ["b"], "dependencies": {"b": "1"}`), "bundles a copy of b"},
		{from("artifactory/api/npm/all/@s/a/-/@s/a-1.0.0.tgz"), ""},
		{from("api/v4/groups/7/-/packages/npm/@s/a/-/@s/a-1.0.0.tgz"), ""},
		{from("download/@S/a/1.0.0/5f1e6b"), ""},
		{from("@s/a/download/@s/a-1.0.0.tgz"), ""},
		{from("download/@s/a/1.0.1/5f1e6b"), nameless},
		{from("download/@s/b/1.0.0/5f1e6b"), nameless},
		{from("blob.tgz"), nameless},
		{pnpm("resolution: {}, hasBin: true"), ""},
		{pnpm("resolution: {}, hasBin: 'true'"), odd},
		{pnpm("resolution: {registry: x}"), unknown},
		{pnpm("resolution: {type: directory, directory: a, tarball: a/-/a-1.0.0.tgz}"), unknown},
		{pnpm("resolution: {type: git, repo: 'https://example.com/a/-/a-1.0.0.tgz'}"), "no advisory"},
		{[2]string{"yarn.lock", "\n\"a@file:a\":\n  version \"1.0.0\"\n  resolved \"https://example.com/a.tgz\"\n"}, "no advisory"},
		{pnpm("hasBin: true"), `has no "resolution"`},
		{bun(`"a@1.0.0", "", {}, ""`), ""},
		{bun(`"a@1.0.0", "", {}`), odd},
		{bun(`"a@1.0.0", "", {}, 5`), odd},
		{bun(`"a@latest", "", {}, ""`), odd},
		{berry("a@npm:1.0.0"), ""},
		{berry("a@exec:./make.js"), odd},
		{berry("a@npm:1.0.0::other=1"), odd},
		{[2]string{"yarn.lock", "\"a@file:a\":\n  registry bower\n  version \"1.0.0\"\n"}, unknown},
		{[2]string{"yarn.lock", "\na@1:\n  version \"1.0.0\"\n"}, "has no address"},
		{[2]string{"pnpm-lock.yaml", "lockfileVersion: '9.0'\nsettings: {autoInstallPeers: true}\nimporters: {.: {}}\n"}, "records nothing"},
		{[2]string{"pnpm-lock.yaml", "lockfileVersion: '9.0'\npackageExtensionsChecksum: sha256-a\nimporters: {.: {}}\n"}, "cannot check"},
	} {
		doubts := readDoubtful(t, test.file[0], test.file[1]).Doubts
		isWanted := len(doubts) == 1 && doubts[0].Line == 2 && strings.Contains(doubts[0].Message, test.want)
		if (test.want == "" && len(doubts) > 0) || (test.want != "" && !isWanted) {
			t.Errorf("%s\ngot %+v, want %q", test.file[1], doubts, test.want)
		}
	}
}

func TestASourceIsTheSameAtAnotherCommit(t *testing.T) {
	identity := func(address string) string {
		return readDoubtful(t, "package-lock.json", npmAsking(address, fmt.Sprintf(`"resolved": %q`, address))).Doubts[0].Identity
	}
	for _, address := range []string{
		"git+ssh://git@example.com/OWNER/a.git#COMMIT", "https://codeload.github.com/OWNER/a/tar.gz/COMMIT",
		"https://example.com/OWNER/a/archive/COMMIT.tar.gz", "https://example.com/OWNER/a@COMMIT", "github:OWNER/a#COMMIT",
	} {
		at := func(owner, commit string) string {
			return identity(strings.NewReplacer("OWNER", owner, "COMMIT", commit).Replace(address))
		}
		if first := at("one", "abc1234"); first != at("one", "def5678") || first == at("two", "abc1234") {
			t.Errorf("%s is not known by its repository alone", address)
		}
	}
}

// packed takes names and contents in turn.
func packed(t *testing.T, files ...string) string {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	w := tar.NewWriter(compressed)
	var err error
	for file := range slices.Chunk(files, 2) {
		err = errors.Join(err, w.WriteHeader(&tar.Header{Name: file[0], Size: int64(len(file[1]))}))
		_, _ = w.Write([]byte(file[1])) // The next header, or Close, reports a failure.
	}
	if err := errors.Join(err, w.Close(), compressed.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestCommittedArchives(t *testing.T) {
	const manifest = `{"name": "b", "version": "2.0.0"}`
	plain := packed(t, "package/package.json", manifest, "package/test/package.json", "{}")
	for content, want := range map[string]string{
		plain:                             "",
		plain + plain:                     "after its end",
		"no archive":                      "cannot be identified",
		packed(t, "package/index.js", ""): "no package.json",
		packed(t, "package/package.json", `{"name": "b"}`):                              "one name and version",
		packed(t, "package/package.json", manifest, "other/./Package.json", manifest):   "two package.json",
		packed(t, "package/package.json", manifest, "package/node_modules/c/a.js", "1"): "further packages",
	} {
		g := readDoubtful(t, "package-lock.json", npmAsking("file:a.tgz", `"resolved": "file:a.tgz"`), "a.tgz", content)
		if d := g.Packages[1].Download; want == "" && (len(g.Doubts) > 0 || d.Name != "b" || d.Version != "2.0.0") {
			t.Errorf("got %+v and %+v", d, g.Doubts)
		}
		if want != "" && (len(g.Doubts) != 1 || !strings.Contains(g.Doubts[0].Message, want)) {
			t.Errorf("got %+v, want %q", g.Doubts, want)
		}
	}
	budget := int64(1 << 16)
	large := packed(t, "package/package.json", manifest, "package/zeros", strings.Repeat("0", 1<<17))
	if _, err := archive.Read(strings.NewReader(large), &budget); !errors.Is(err, archive.ErrTooLarge) {
		t.Errorf("past the budget: got %v", err)
	}
}
