package lockfile_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/lockfile"
)

func TestParseDownload(t *testing.T) {
	const host = "https://r.example.com"
	for address, want := range map[string]string{
		host + "/a/-/a-1.0.0.tgz":                                  "r.example.com a 1.0.0",
		host + "/a-2/-/a-2-1.0.0-rc.1+b.tgz#0123":                  "r.example.com a-2 1.0.0-rc.1+b",
		host + "/repository/npm/@s/a/-/a-1.0.0.tgz":                "r.example.com @s/a 1.0.0",
		host + "/artifactory/api/npm/x/@s/a/-/@s/a-1.0.0.tgz":      "r.example.com @s/a 1.0.0",
		host + "/@s%2fa/-/a-1.0.0.tgz":                             "r.example.com @s/a 1.0.0",
		host + "/%40s%2Fa/-/%61-1.0.0.tgz":                         "r.example.com @s/a 1.0.0",
		host + "/b/-/b-2.0.0.tgz?/a/-/a-1.0.0.tgz":                 "r.example.com b 2.0.0",
		host + "/b/-/b-2.0.0.tgz#/a/-/a-1.0.0.tgz":                 "r.example.com b 2.0.0",
		host + "/a/-/../../b/-/x/%2e%2e/b-2.0.0.tgz/":              "r.example.com b 2.0.0",
		" HTTPS:R.Example.com:443\\b\\-\\b-2.\t0.0.tgz\n":          "r.example.com b 2.0.0",
		"https://r.example.com@other.example.com/a/-/a-1.0.0.tgz":  "other.example.com a 1.0.0",
		"https://other.example.com\\@r.example.com/a/-/a-1.0.0.gz": "other.example.com",
		"http://u:secret@[::1]:4873/secret/a/-/a-1.0.0.tgz?secret": "[::1]:4873 a 1.0.0",
		host + "/download/@s/a/1.0.0/0123abcd":                     "r.example.com",
		host + "/a/download/a-1.0.0.tgz":                           "r.example.com",
		host + "/a/-/b-1.0.0.tgz":                                  "r.example.com",
		host + "/group/a/-/archive/v1/a-1.0.0.tgz":                 "r.example.com",
		"git+ssh://git@git.example.com:o/a.git#v1":                 "git.example.com",
		"file:vendor/a/-/a-1.0.0.tgz":                              "",
		"":                                                         "",
	} {
		d := lockfile.ParseDownload(address)
		if got := strings.TrimSpace(d.Host + " " + d.Name + " " + d.Version); got != want || strings.Contains(d.Address, "secret") {
			t.Errorf("%q: got %+v, want %s", address, d, want)
		}
	}
}

func TestEntriesRecordDownloadHashesAndScripts(t *testing.T) {
	const (
		address = "https://u:secret@r.example.com/secret/b/-/b-2.0.0.tgz"
		named   = "r.example.com b@2.0.0 "
		pnpm9   = "lockfileVersion: '9.0'\nsnapshots:\n  a@1.0.0: {}\npackages:\n  a@1.0.0: "
	)
	for _, c := range []struct{ name, text, want string }{
		{"package-lock.json", `{"lockfileVersion":3,"packages":{"node_modules/b":{"name":"a","version":"1.0.0","resolved":"URL",
			"integrity":"SHA512-v sha1-x sha512-y?z sha512-w","hasInstallScript":true}}}`, named + "[{sha512 y} {sha512 w} {sha1 x} {SHA512 v}] script/true"},
		{"package-lock.json", `{"lockfileVersion":1,"dependencies":{"a":{"version":"1.0.0","resolved":"URL","integrity":"sha1-x"}}}`,
			named + "[{sha1 x}] none/false"},
		{"pnpm-lock.yaml", "lockfileVersion: '6.0'\npackages:\n  /a@1.0.0:\n    resolution: {integrity: sha512-y, tarball: URL}\n    requiresBuild: true\n",
			named + "[{sha512 y}] script/true"},
		{"package-lock.json", `{"lockfileVersion":3,"packages":{"node_modules/a":{"version":"1.0.0","resolved":"npm:b@2.0.0"}}}`, " b@2.0.0 [] none/true"},
		{"package-lock.json", `{"lockfileVersion":1,"dependencies":{"a":{"version":"1.0.0","resolved":false}}}`, " @ [] none/false"},
		{"pnpm-lock.yaml", "lockfileVersion: '6.0'\npackages:\n  /a@1.0.0: {requiresBuild: true, optional: true}\n", " @ [] none/true"},
		{"pnpm-lock.yaml", pnpm9 + "{resolution: {tarball: b/-/b-2.0.0.tgz}}\n", " b@2.0.0 [] none/false"},
		{"pnpm-lock.yaml", pnpm9 + "{resolution: {integrity: sha512-y}, version: 2.0.0}\n", " a@2.0.0 [{sha512 y}] none/false"},
		{"yarn.lock", yarnHeader + "a@1:\n  version \"1.0.0\"\n  resolved \"URL#" + strings.Repeat("00", 20) + "\"\n  integrity sha512-y=\n",
			named + "[{sha512 y=} {sha1 " + strings.Repeat("A", 27) + "=}] none/false"},
		{"yarn.lock", berryHeader + berryEntry("a@npm:1", "a@npm:1.0.0::__archiveUrl="+url.QueryEscape(address)) + "  checksum: 10c0/ab\n",
			named + "[{yarn-10c0 ab}] none/false"},
		{"yarn.lock", berryHeader + "  cacheKey: 8\n" + berryEntry("a@URL", "a@URL") + "  checksum: ab\n", named + "[{yarn-8 ab}] none/false"},
		{"bun.lock", `{"lockfileVersion":1,"workspaces":{"":{}},"packages":{"a":["a@1.0.0","URL",{},"sha512-y"]}}`, named + "[{sha512 y}] none/false"},
		{"bun.lock", `{"lockfileVersion":1,"workspaces":{"":{}},"packages":{"a":["a@URL",{}]}}`, named + "[] none/false"},
		{"package-lock.json", `{"lockfileVersion":3,"packages":{"node_modules/a":{"version":"1.0.0","_resolved":"URL","resolved":""}}}`,
			named + "[] none/true"},
		{"pnpm-lock.yaml", pnpm9 + "{resolution: {type: binary, url: 'URL'}}\n", named + "[] none/false"},
		{"bun.lock", `{"lockfileVersion":2,"workspaces":{"":{}},"packages":{"a":["a@URL",{"hasInstallScript":true}]}}`, named + "[] script/true"},
		{"deno.lock", `{"version":"5","npm":{"a@1.0.0":{"integrity":"sha512-y","tarball":"URL","scripts":true}}}`, named + "[{sha512 y}] script/true"},
	} {
		g := mustRead(t, sample(c.name, strings.ReplaceAll(c.text, "URL", address)), c.name)
		p := g.Packages[slices.IndexFunc(g.Packages, func(p lockfile.Package) bool { return p.Name == "a" })]
		script := map[bool]string{true: "script", false: "none"}[p.InstallScript]
		got := fmt.Sprintf("%s %s@%s %v %s/%v", p.Download.Host, p.Download.Name, p.Download.Version, p.Hashes, script, g.RecordsInstallScripts)
		if got != c.want || strings.Contains(fmt.Sprint(g), "secret") {
			t.Errorf("%s\n got %s at %s\nwant %s", c.text, got, p.Download.Address, c.want)
		}
	}
}

func TestAnEntryIsTheVersionThatItsManagerFetches(t *testing.T) {
	berry := func(reference string) string {
		return berryHeader + "a@npm:1:\n  version: 1.0.0\n  resolution: \"a@" + reference + "\"\n"
	}
	for _, c := range []struct{ name, text, want string }{
		{"yarn.lock", berry("npm:v2.0.0"), "v2.0.0"},
		{"yarn.lock", berry("2.0.0"), "2.0.0"},
		{"yarn.lock", berry("virtual:ab#virtual:cd#npm:2.0.0"), "2.0.0"},
		{"yarn.lock", berry("patch:a@virtual%3Aab%23npm%3A2.0.0#x.patch"), "2.0.0"},
		{"bun.lock", `{"lockfileVersion":1,"workspaces":{"":{}},"packages":{"a":["a@v2.0.0","",{},""]}}`, "v2.0.0"},
		{"pnpm-lock.yaml", "lockfileVersion: '9.0'\nsnapshots:\n  a@x: {}\npackages:\n  a@x: {version: 2.0.0}\n", "2.0.0"},
	} {
		g := mustRead(t, sample(c.name, c.text), c.name)
		if p := g.Packages[1]; p.Name != "a" || p.Version != c.want || p.Source != lockfile.Registry {
			t.Errorf("%s: got %s@%s from %s, want %s", c.text, p.Name, p.Version, p.Source, c.want)
		}
	}
}

func TestASnapshotMayNotSayWhatToDownload(t *testing.T) {
	for _, field := range []string{"version: 2.0.0", "name: b", "resolution: {tarball: b/-/b-2.0.0.tgz}"} {
		text := "lockfileVersion: '9.0'\npackages:\n  a@1.0.0: {}\nsnapshots:\n  a@1.0.0: {" + field + "}\n"
		if g := mustRead(t, sample("pnpm-lock.yaml", text), "pnpm-lock.yaml"); len(g.Gaps) != 1 || g.Gaps[0].Stale {
			t.Errorf("%s: gaps %v", field, g.Gaps)
		}
	}
}
