package scan

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/js/purl"
)

// sbomEntry is what an SBOM says of one package.
type sbomEntry struct{ name, version, purl, more string }

// sboms returns the entry in both formats, beside one that is sound.
func (e sbomEntry) sboms() []string {
	return []string{
		fmt.Sprintf(`{"bomFormat": "CycloneDX", "components": [{"name": "fx-fine", "purl": "pkg:npm/fx-fine@1.0.0"},
			{"type": "library", "name": %q, "version": %q, "purl": %q%s}]}`, e.name, e.version, e.purl, e.more),
		fmt.Sprintf(`{"spdxVersion": "SPDX-2.3", "packages": [{"name": "npm:fx-fine", "versionInfo": "1.0.0"},
			{"name": %q, "versionInfo": %q, "externalRefs": [{"referenceType": "purl", "referenceLocator": %q}]%s}]}`,
			e.name, e.version, e.purl, e.more),
	}
}

func respell(random *rand.Rand, name, version string) sbomEntry {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	scoped := strings.TrimPrefix(name, "@")
	if scope, _, isScoped := strings.Cut(name, "/"); isScoped {
		name = pick(name, scoped, scope+"/"+name)
	}
	if random.IntN(4) == 0 {
		name, version = "fx-alias", "npm:"+name+"@"+version
	}
	version = pick(version, version, version+"(fx-peer@1.0.0)")
	escaped := strings.NewReplacer("@", pick("@", "%40"), "/", pick("/", "%2F"))
	return sbomEntry{
		name:    pick(name, "npm:"+name, " "+name),
		version: version,
		purl:    pick("pkg:npm/", "PKG:NPM/", "pkg://npm/") + escaped.Replace(name) + "@" + escaped.Replace(version) + pick("", "?a=b", "#lib"),
		more:    pick("", `, "licenseDeclared": {}`, `, "properties": [{"name": "cdx:npm:package:private", "value": "true"}]`),
	}
}

func damage(random *rand.Rand, text string) string {
	const noise = "ax0Z@/:%. -"
	at := random.IntN(len(text))
	stray := string(noise[random.IntN(len(noise))])
	return []string{
		"", text[:at], text[at:], strings.ToUpper(text),
		text[:at] + text[at+1:], text[:at] + stray + text[at:], text[:at] + stray + text[at+1:],
	}[random.IntN(7)]
}

func TestAListedPackageInAnSBOMNeverPasses(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	dir := t.TempDir()
	for round := range 400 {
		name, version := "@fastify/cors", "11.3.1"
		entry := sbomEntry{name: name, version: version, purl: purl.Format(name, version)}
		isRespelt := round%4 == 0
		if isRespelt {
			entry = respell(random, name, version)
		} else {
			field := []*string{&entry.name, &entry.version, &entry.purl, &entry.purl}[random.IntN(4)]
			*field = damage(random, *field)
		}
		for _, sbom := range entry.sboms() {
			got := strings.Join(outline(scanIn(t, dir, Options{Paths: []string{"-"}, Stdin: strings.NewReader(sbom)})), "\n")
			isFound := strings.Contains(got, "blocks - "+name)
			isDoubted := strings.Contains(got, "problem ") || strings.HasPrefix(got, "error ")
			if !isFound && (isRespelt || !isDoubted) {
				t.Errorf("%s gives %q", sbom, got)
			}
		}
	}
}

func TestVEXGoesByTheProjectsVersion(t *testing.T) {
	const statement = `{"vulnerability": {"name": "` + corsID + `"}, "products": [{"@id": "pkg:npm/app@%s"}], "status": %q}`
	vex := `{"@context": "https://openvex.dev/ns/v0.2.0", "statements": [` +
		fmt.Sprintf(statement, "1.0.0", "affected") + "," + fmt.Sprintf(statement, "2.0.0", "fixed") + "]}"
	for version, want := range map[string]string{"1.0.0": "blocks", "2.0.0": "ignored", "3.0.0": "blocks"} {
		project := join(npmProject(".", cors), files{".fscan.yaml": "vex: vex.json", "vex.json": vex})
		project["package.json"] = strings.Replace(project["package.json"], "{", `{"version": "`+version+`",`, 1)
		expectOutline(t, outline(scanIn(t, project.Write(t, t.TempDir()), Options{})), []string{want})
	}
}
