package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

const module = "github.com/fscan-dev/fscan"

// layers names every package that ships, without "internal/". Each may import only those after it.
// docs/architecture.md explains the order.
var layers = strings.Fields(`
	cmd/fscan fscan
	render/fixview render/explain render/list render/why render/dbstatus
	report render/console render/markdown render/html render
	fix fix/manager fix/edit fix/refusal fix/fit
	scan scan/inputs scan/since scan/history scan/notices
	render/advice render/evidence
	policy
	upgrade
	review review/steering
	usage usage/match usage/fastify usage/rules usage/verdict
	code/values code/syntax code/loads code/source code/resolve
	matcher reach
	js/registry
	db/feeds db/local db/feeds/httpclient db/feeds/publishers db/decode db/decode/malwarelist db/decode/rangetext
	advisories db/baseline db/store db/record
	inventory files/discover lockfile
	facts
	js/lockshape js/archive
	js/project js/installtree js/spec js/purl js/semver
	files/journal files/atomicfile files/gitref files/doctree files/textfile files/paths
	text/markdown text/terminal text/plaintext
	account lists severity
`)

// layerFaults takes a line for each package: its path, then its imports.
func layerFaults(listing string) (faults []string) {
	shortName := strings.NewReplacer(module+"/internal/", "", module+"/", "", module, "fscan")
	unseen := slices.Clone(layers)
	for line := range strings.Lines(listing) {
		paths := strings.Fields(line)
		name := shortName.Replace(paths[0])
		if strings.HasPrefix(name, "dev/") {
			continue
		}
		depth := slices.Index(layers, name)
		if depth < 0 {
			faults = append(faults, name+" is in no layer")
			continue
		}
		unseen = slices.DeleteFunc(unseen, func(other string) bool { return other == name })
		for _, path := range paths[1:] {
			imported := shortName.Replace(path)
			if strings.HasPrefix(path, module) && slices.Index(layers, imported) < depth {
				faults = append(faults, fmt.Sprintf("%s imports %s, which is not below it", name, imported))
			}
			if path == "encoding/json" {
				faults = append(faults, name+" imports a second JSON package; use go-json-experiment")
			}
		}
	}
	for _, name := range unseen {
		faults = append(faults, name+" is in a layer, and does not exist")
	}
	return faults
}

func TestImportsPointDown(t *testing.T) {
	command := exec.Command(testenv.Tool(t, "go"), "list", "-f", `{{if .GoFiles}}{{.ImportPath}} {{join .Imports " "}}{{end}}`, "./...")
	command.Dir = testenv.Root(t)
	listing, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, fault := range layerFaults(string(listing)) {
		t.Error(fault)
	}
}

func TestLayersCatchEachKindOfFault(t *testing.T) {
	for listing, want := range map[string]string{
		module + "/internal/scan " + module + "/internal/fix":    "scan imports fix, which is not below it",
		module + "/lockfile " + module + "/internal/dev/testenv": "lockfile imports dev/testenv, which is not below it",
		module + "/internal/newcomer fmt":                        "newcomer is in no layer",
	} {
		if faults := layerFaults(listing); !slices.Contains(faults, want) {
			t.Errorf("%s: got %q, want %s", listing, faults, want)
		}
	}
}
