package inventory_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/graphtest"
	"github.com/fscan-dev/fscan/internal/inventory"
	"github.com/fscan-dev/fscan/lockfile"
)

func mustRead(t *testing.T, text string) *lockfile.Graph {
	t.Helper()
	g, err := inventory.Read(graphtest.Sample("bom.txt", text), "bom.txt")
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func cycloneDX(tool string, components ...string) string {
	return `{"bomFormat": "CycloneDX", "specVersion": "1.6",
"metadata": {"tools": {"components": [{"name": "` + tool + `"}]},
 "component": {"bom-ref": "app", "name": "folder", "purl": "pkg:npm/app@1.0.0"}},
"components": [
` + strings.Join(components, ",\n") + `
],
"dependencies": [{"ref": "app", "dependsOn": ["a", "b", "unlisted"]}, {"ref": "a", "dependsOn": ["c", "a", "app"]}]}`
}

func cdx(ref, purl string, more ...string) string {
	return fmt.Sprintf(`{"type": "library", "bom-ref": %[1]q, "name": %[1]q, "purl": %q%s}`, ref, purl,
		strings.Join(append([]string{""}, more...), ", "))
}

func property(name, value string) string {
	return fmt.Sprintf(`"properties": [{"name": %q, "value": %q}]`, name, value)
}

// spdx takes relationships as "a KIND b".
func spdx(tool string, relationships []string, packages ...string) string {
	var links []string
	for _, text := range relationships {
		words := strings.Fields(text)
		links = append(links, fmt.Sprintf(`{"spdxElementId": "SPDXRef-%s", "relationshipType": %q, "relatedSpdxElement": "SPDXRef-%s"}`,
			words[0], words[1], words[2]))
	}
	return `{"spdxVersion": "SPDX-2.3", "SPDXID": "SPDXRef-DOCUMENT",
"creationInfo": {"creators": ["Tool: ` + tool + `"]},
"relationships": [` + strings.Join(links, ", ") + `],
"packages": [
` + strings.Join(packages, ",\n") + "\n]}"
}

func spdxPackage(name string, more ...string) string {
	return fmt.Sprintf(`{"SPDXID": "SPDXRef-%[1]s", "name": %[1]q, "externalRefs": [{"referenceType": "purl", `+
		`"referenceLocator": "pkg:npm/%[1]s@1.0.0"}]%s}`,
		name, strings.Join(append([]string{""}, more...), ", "))
}

func TestSBOMs(t *testing.T) {
	const repository = `"externalReferences": [{"type": "distribution", "url": "git://example.com/a.git"}]`
	a, b, c := cdx("a", "pkg:npm/%40s/a@1.0.0?x=y"), cdx("b", "pkg:npm/b@2.0.0"), cdx("c", "pkg:npm/c", `"version": "3.0.0"`)
	app, sa, sb, sc := spdxPackage("app"), spdxPackage("a"), spdxPackage("b"), spdxPackage("c")
	const describes = "DOCUMENT DESCRIBES app"
	for name, c := range map[string][2]string{
		"no word on scope": {cycloneDX("other", a, b, c), "@s/a@1.0.0:unknown b@2.0.0:unknown c@3.0.0:unknown"},
		"a manager's marks": {
			cycloneDX("pnpm", a, cdx("b", "pkg:npm/b@2.0.0", `"scope": "required"`, property("cdx:npm:package:development", "true")), c),
			"@s/a@1.0.0:prod b@2.0.0:dev c@3.0.0:prod",
		},
		"scopes with no graph": {
			cycloneDX("fscan", cdx("x", "pkg:npm/x@1.0.0", `"scope": "required"`), cdx("y", "pkg:npm/y@1.0.0", `"scope": "excluded"`)),
			"x@1.0.0:prod y@1.0.0:dev",
		},
		"the project's own": {cycloneDX("pnpm",
			cdx("a", "pkg:npm/a@1.0.0", property("cdx:npm:package:private", "true")), cdx("b", "pkg:npm/b@0.0.0-use.local"),
			cdx("w", "pkg:npm/w@1.0.0", property("cdx:npm:package:path", "packages/w")),
			cdx("c", "", property("fscan:source", "workspace")),
			cdx("d", "pkg:npm/d@1.0.0", property("cdx:npm:package:private", "false")),
		), "d@1.0.0:prod"},
		"not from a registry": {
			cycloneDX("pnpm", cdx("a", "pkg:npm/a@1.0.0", repository), cdx("b", "pkg:npm/b@file:vendor/b"),
				cdx("c", "", property("fscan:source", "git"))),
			"a:git b:file c:git",
		},
		"Syft's repositories, links and files": {
			cycloneDX("syft", cdx("a", "pkg:npm/a@1.0.0", repository), cdx("a", "pkg:npm/a", `"version": "UNKNOWN"`),
				`{"type": "file", "name": "f"}`),
			"a@1.0.0:unknown a:file",
		},
		"other ecosystems, and nesting": {
			cycloneDX("other", cdx("flask", "pkg:pypi/flask@1.0", `"components": [`+b+`]`), cdx("Some Library", "")),
			"flask:other b@2.0.0:unknown Some Library:other",
		},
		"one library has no package URL": {cycloneDX("other", b, cdx("x", "", `"version": "1.0.0"`)), "b@2.0.0:unknown x:other damaged"},
		"the same in SPDX": {spdx("x", nil, sa, `{"SPDXID": "SPDXRef-x", "name": "x", "versionInfo": "1.0.0"}`),
			"a@1.0.0:unknown x:other damaged"},
		"a system needs none": {cycloneDX("other", b, `{"type": "operating-system", "name": "alpine", "version": "3.19.1"}`),
			"b@2.0.0:unknown alpine:other"},
		"a broken package URL": {cycloneDX("other", cdx("a", "pkg:npm/%zz")), "a:other damaged"},
		"no package URL":       {cycloneDX("other", cdx("a", "")), "a:other damaged"},
		"no components":        {cycloneDX("other"), ""},
		"incomplete":           {`{"bomFormat": "CycloneDX", "compositions": [{"aggregate": "incomplete"}]}`, "damaged"},
		"an unknown ecosystem": {cycloneDX("other", cdx("a", "pkg:nmp/a@1.0.0", `"version": "1.0.0"`)), "a:other damaged"},
		"a generic package":    {cycloneDX("syft", cdx("node", "pkg:generic/node@22.0.0", `"version": "22.0.0"`)), "node:other"},
		"what is no component": {spdx("x", nil, sa, "null"), "a@1.0.0:unknown :other damaged"},

		"a scope without @": {
			cycloneDX("cdxgen", cdx("core", "pkg:npm/acme/core@2.0.0", `"group": "acme"`)), "@acme/core@2.0.0:unknown",
		},
		"a doubled scope": {
			cycloneDX("x", cdx("@acme/core", "pkg:npm/%40acme/%40acme/core@2.0.0", `"group": "@acme"`)), "@acme/core@2.0.0:unknown",
		},
		"a lowercased name": {cycloneDX("x", cdx("OldCase", "pkg:npm/oldcase@1.0.0")), "OldCase@1.0.0:unknown oldcase@1.0.0:unknown"},
		"two versions":      {cycloneDX("x", cdx("a", "pkg:npm/a@1.0.0", `"version": "2.0.0"`)), "a@1.0.0:unknown a@2.0.0:unknown"},
		"an alias in the version": {
			cycloneDX("syft", cdx("old", "pkg:npm/old@npm:leaf@1.0.0", `"version": "npm:leaf@1.0.0"`)), "leaf@1.0.0:unknown",
		},
		"npm's alias": {cycloneDX("npm/cli", `{"bom-ref": "leaf@1.0.0", "name": "old", "purl": "pkg:npm/leaf@1.0.0"}`), "leaf@1.0.0:prod"},
		"GitHub's names": {
			spdx("x", nil, `{"name": "npm:leaf", "versionInfo": "1.0.0"}`, `{"name": "pip:flask", "versionInfo": "1.0.0"}`),
			"leaf@1.0.0:unknown pip:flask:other",
		},
		"private, but fetched": {cycloneDX("npm/cli",
			cdx("a", "pkg:npm/a@1.0.0", `"properties": [{"name": "cdx:npm:package:path", "value": "node_modules/a"}, `+
				`{"name": "cdx:npm:package:private", "value": "true"}]`),
			cdx("b", "pkg:npm/b@1.0.0", property("cdx:npm:package:private", "true"), `"hashes": [{}]`),
		), "a@1.0.0:prod b@1.0.0:prod"},
		"a fault in an unused field": {spdx("x", nil, spdxPackage("a", `"licenseDeclared": {"type": "MIT"}`)), "a@1.0.0:unknown"},
		"a list of one as its item":  {`{"bomFormat": "CycloneDX", "Components": ` + b + `}`, "b@2.0.0:unknown"},
		"one SBOM after another":     {cycloneDX("x", b) + "\n" + cycloneDX("pnpm", c) + "\n", "b@2.0.0:unknown c@3.0.0:prod"},

		"npm's SPDX": {
			spdx("npm/cli-11.0.0", []string{describes, "a DEPENDENCY_OF app", "b DEV_DEPENDENCY_OF app", "c PREREQUISITE_FOR a"},
				app, sa, sb, sc, spdxPackage("w", `"packageFileName": "packages/w"`),
				spdxPackage("g", `"downloadLocation": "git+ssh://example.com/g.git"`)),
			"a@1.0.0:prod b@1.0.0:dev c@1.0.0:prod g:git",
		},
		"pnpm's SPDX": {spdx("pnpm", []string{describes, "app DEPENDS_ON a"}, app, sa), "a@1.0.0:unknown"},
		"documentDescribes": {strings.Replace(spdx("x", nil, app, sa), "{", `{"documentDescribes": ["SPDXRef-app"], `, 1),
			"a@1.0.0:unknown"},
		"several described": {spdx("x", []string{"DOCUMENT DESCRIBES a", "DOCUMENT DESCRIBES b"}, sa, sb),
			"a@1.0.0:unknown b@1.0.0:unknown"},
		"an earlier version": {strings.Replace(spdx("x", nil, sa), "2.3", "2.2", 1), "a@1.0.0:unknown"},
	} {
		t.Run(name, func(t *testing.T) {
			windows := strings.ReplaceAll(c[0], "\n", "\r\n")
			for _, text := range []string{c[0], "\ufeff" + windows, string(graphtest.ToUTF16([]byte("\ufeff"+windows), binary.LittleEndian))} {
				g := mustRead(t, text)
				graphtest.CheckInvariants(t, g)
				if g.Account.Unaccounted() != 0 {
					t.Errorf("the account is open: %+v", g.Account)
				}
				if got := graphtest.Summary(g); got != c[1] {
					t.Errorf("got  %s\nwant %s", got, c[1])
				}
			}
		})
	}
}

func TestSBOMAccountsForEachComponent(t *testing.T) {
	nested := cdx("flask", "pkg:pypi/flask@1.0", `"components": [`+cdx("b", "pkg:npm/b@1.0.0")+`]`)
	text := cycloneDX("x", nested, cdx("A", "pkg:npm/a@1.0.0"), cdx("bare", ""), `{"type": "file"}`, cdx("g", "pkg:npm/g@github:o/g"))
	g := mustRead(t, text)
	const want = "{Seen:7 Checked:2 Problems:1 LeftOut:map[git:1 not-a-package:1 other:1 project:1]}"
	if got := fmt.Sprintf("%+v", g.Account); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSBOMsHaveLinesAndEdges(t *testing.T) {
	for format, text := range map[lockfile.Format]string{
		lockfile.CycloneDX: cycloneDX("x", cdx("a", "pkg:npm/a@1.0.0"), cdx("c", "pkg:npm/c@1.0.0")),
		lockfile.SPDX: spdx("x", []string{"DOCUMENT DESCRIBES app", "app DEPENDS_ON a", "c DEPENDENCY_OF a"},
			spdxPackage("a"), spdxPackage("c"), spdxPackage("app")),
	} {
		g, err := inventory.Parse("-", strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, p := range g.Packages {
			for _, d := range p.Dependencies {
				got = append(got, fmt.Sprintf("%s>%s:%d", p.Name, d.Name, g.Packages[d.To].Line))
			}
		}
		if want := "[app>a:5 a>c:6]"; fmt.Sprint(got) != want || g.Format != format || g.Path != "-" {
			t.Errorf("%s read as %s from %s: got %v, want %s", format, g.Format, g.Path, got, want)
		}
	}
}

func TestUnsupportedFilesAreNamed(t *testing.T) {
	var image, compressed bytes.Buffer
	archive := tar.NewWriter(&image)
	zipper := gzip.NewWriter(&compressed)
	if archive.WriteHeader(&tar.Header{Name: "manifest.json"}) != nil || archive.Close() != nil || zipper.Close() != nil {
		t.Fatal("the archives cannot be written")
	}
	const xml = `<?xml version="1.0"?><bom xmlns="http://cyclonedx.org/schema/bom/1.6"/>`
	whole := cycloneDX("x", cdx("a", "pkg:npm/a@1.0.0"))
	for _, c := range [][3]string{
		{image.String(), "container image", "--installed"},
		{compressed.String(), "compressed", "decompress"},
		{"PK\x03\x04\x00", "zip", "unpack"},
		{xml, "CycloneDX SBOM in XML", "syft convert"},
		{string(graphtest.ToUTF16([]byte("\ufeff"+xml), binary.LittleEndian)), "CycloneDX SBOM in XML", "syft convert"},
		{`<?xml version="1.0"?><project/>`, "XML file", "JSON"},
		{"SPDXVersion: SPDX-2.3\n", "tag-value", "syft convert"},
		{"---\nspdxVersion: SPDX-2.3\n", "YAML", "syft convert"},
		{`{"@context": "https://spdx.org/rdf/3.0.1/spdx-context.jsonld", "@graph": []}`, "SPDX 3", "SPDX 2"},
		{`{"artifacts": [], "descriptor": {}}`, "Syft's own", "syft convert"},
		{`{"sbom": {"spdxVersion": "SPDX-2.3"}}`, "GitHub", "jq .sbom"},
		{`{"predicateType": "x", "predicate": {}}`, "attestation", "jq .predicate"},
		{`{"bomFormat": "CycloneDX", "vulnerabilities": []}`, "lists no components", "scan the SBOM"},
		{`{"bomFormat": "CycloneDX", "specVersion": "9.0"}`, "version 9.0", "upgrade fscan"},
		{whole + "\n{}", "input:8: what follows", "remove it"},
		{whole + "\n" + whole[:len(whole)-9], "input:14: the file is truncated", "export it again"},
		{cycloneDX("x", strings.Repeat("0,", 250_000)+"0"), "limit of 250,000 components", "export one for each"},
		{`{"bomFormat": "CycloneDX", "components": [], "components": []}`, "duplicate key", "export it again"},
		{whole[:len(whole)-9], "truncated", "export it again"},
		{"", "empty", "check the command"},
	} {
		_, err := inventory.Parse("input", strings.NewReader(c[0]))
		message := fmt.Sprint(err)
		if !strings.HasPrefix(message, "input:") || !strings.Contains(message, c[1]) || !strings.Contains(message, c[2]) ||
			strings.Contains(message, "damaged") {
			t.Errorf("%.40q gives %q; want %q and %q", c[0], message, c[1], c[2])
		}
	}
}

func TestForPackage(t *testing.T) {
	for text, want := range map[string]string{
		"a@1.0.0": "a@1.0.0:prod", "@s/JSON@v1.0.0-rc.1": "@s/JSON@1.0.0-rc.1:prod", "pkg:npm/%40s/a@1.0.0?x=y": "@s/a@1.0.0:prod",
		"a@^1.0.0": "exact version", "a@latest": "exact version", "a@1.0": "exact version", "pkg:npm/a": "exact version",
		"pkg:pypi/a@1.0.0": "only npm", "pkg:npm/": "cannot be read",
		"a": "", "@s/a": "", "dir/a@1.0.0": "", "./a@1.0.0": "", "a@1.0.0/yarn.lock": "", "a b@1.0.0": "",
	} {
		got := ""
		if g, err := inventory.ForPackage(text); err != nil {
			got = err.Error()
		} else if g != nil {
			got = graphtest.Summary(g)
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("ForPackage(%q) gives %q, want %q", text, got, want)
		}
	}
}

func FuzzSBOM(f *testing.F) {
	f.Add(cycloneDX("pnpm", cdx("a", "pkg:npm/a@1.0.0", `"components": [`+cdx("c", "pkg:npm/c@1.0.0")+`]`)))
	f.Add(spdx("npm/cli-1", []string{"DOCUMENT DESCRIBES app", "a DEPENDENCY_OF app"}, spdxPackage("app"), spdxPackage("a")))
	f.Fuzz(func(t *testing.T, text string) {
		if g, err := inventory.Parse("-", strings.NewReader(text)); err == nil {
			for _, p := range g.Packages {
				if p.Source == "" || p.Scope == "" {
					t.Errorf("incomplete package %+v", p)
				}
			}
		}
	})
}
