package action_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// with gives the entry of a package in a project's lockfile more fields.
func (f files) with(name, fields string) files {
	entry := `"node_modules/` + name + `": {`
	f["./package-lock.json"] = strings.Replace(f["./package-lock.json"], entry, entry+fields+", ", 1)
	return f
}

func TestAFlagBlocksOnlyWhenAsked(t *testing.T) {
	f := newFixture(t, project(".", "fx-safe"))
	f.pullRequest(project(".", "fx-safe", "fx-script").with("fx-script", `"hasInstallScript": true`))
	r := f.run()
	r.expect(t, verdict{"0", "0", "0", 1})
	r.expectCommand(t, "::warning file=package-lock.json,line=4,", "install script")
	expectText(t, "the summary", r.summary, "fx-script", "install script")
	if r.outputs["changes"] != "1" || r.outputs["flagged"] != "1" {
		t.Errorf("got the counts %v", r.outputs)
	}

	f.inputs["review"] = "block"
	r = f.run()
	r.expect(t, verdict{"1", "0", "1", 1})
	r.expectCommand(t, "::error file=package-lock.json,line=4,", "install script")
	r.expectCommand(t, "::error title=fscan::", "1 flagged change blocks")

	// A push has no base, and so nothing to review.
	f.push()
	f.run().expect(t, verdict{"0", "0", "0", 1})
}

func TestAChangeCannotLoosenTheReview(t *testing.T) {
	f := newFixture(t, project(".", "fx-safe").and(files{".fscan.yaml": "version: 1\nreview: block\n"}))
	f.pullRequest(project(".", "fx-safe", "fx-far").with("fx-far", `"resolved": "https://registry.example.com/fx-far.tgz"`).and(files{
		".fscan.yaml": "version: 1\nregistries: [registry.example.com]\n",
		".npmrc":      "registry=https://registry.example.com\n",
	}))
	r := f.run()
	r.expect(t, verdict{"1", "0", "1", 1})
	r.expectCommand(t, "::error file=.npmrc,line=1,", "allow-unverified")
}

func TestAProblemOfTheReviewFails(t *testing.T) {
	for code, change := range map[string]files{
		"address-mismatch": project(".", "fx-safe").with("fx-safe", `"resolved": "https://registry.example.com/fx-other/-/fx-other-1.0.0.tgz"`),
		"content-changed":  project(".", "fx-safe").with("fx-safe", `"resolved": "https://registry.example.com/fx-safe.tgz"`),
		"unlocked-change":  {"package.json": `{"name": "app", "dependencies": {"fx-safe": "1.0.0", "fx-new": "^1.0.0"}}`},
	} {
		t.Run(code, func(t *testing.T) {
			f := newFixture(t, project(".", "fx-safe"))
			f.pullRequest(change)
			r := f.run()
			want := verdict{"3", "0", "0", 1}
			if code == "unlocked-change" {
				want.uploads = 0 // What would be installed is unknown, and so are its findings.
			}
			r.expect(t, want)
			r.expectCommand(t, "::error file=package", "fx-")
			expectText(t, "the JSON report", readFile(t, r.outputs["json-file"]), code)
		})
	}
}

func TestIgnoreNotInUse(t *testing.T) {
	demo := files{}
	root := filepath.Join(testenv.Root(t), "testdata", "demo")
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			demo[name] = readFile(t, filepath.Join(root, name))
		}
		return err
	}))
	f := newFixture(t, demo)
	f.push()
	f.env["FSCAN_DB"] = "builtin"
	all := f.run().outputs
	f.inputs["ignore-not-in-use"] = "true"
	if fewer := f.run().outputs; fewer["findings"] != all["findings"] || fewer["blocking"] == all["blocking"] || fewer["blocking"] == "" {
		t.Errorf("got %v with the input, and %v without", fewer, all)
	}
}

func TestIgnoreTools(t *testing.T) {
	const manifest = `{"name": "app", "devDependencies": {"fastify": "5.0.0"}}`
	f := newFixture(t, files{
		"package.json": manifest, "index.js": "console.log('hello')",
		"package-lock.json": `{"lockfileVersion": 3, "packages": {"": ` + manifest + `, "node_modules/fastify": {"version": "5.0.0", "dev": true}}}`,
	})
	f.push()
	f.env["FSCAN_DB"] = "builtin"
	all := f.run().outputs
	f.inputs["ignore-tools"] = "true"
	if none := f.run().outputs; none["findings"] != all["findings"] || all["blocking"] == "0" || none["blocking"] != "0" {
		t.Errorf("got %v with the input, and %v without", none, all)
	}
}

func TestAllowUnverifiedLiftsTheProblem(t *testing.T) {
	f := newFixture(t, project(".", "fx-safe"))
	f.pullRequest(files{".npmrc": "node-options=--require ./setup.js\n"})
	r := f.run()
	r.expect(t, verdict{"3", "0", "0", 1})
	expectText(t, "the JSON report", readFile(t, r.outputs["json-file"]), "unverified-change")

	f.inputs["allow-unverified"] = "true"
	f.run().expect(t, verdict{"0", "0", "0", 1})

	// A push has no base, and so nothing to allow.
	f.push()
	f.run().expect(t, verdict{"0", "0", "0", 1})
}

func TestTheRegistryInputIsAskedAboutNewVersions(t *testing.T) {
	f := newFixture(t, project(".", "fx-safe"))
	published := time.Now().Add(-2 * time.Hour).UTC().Format(time.RFC3339)
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"name": "fx-young", "modified": %[1]q, "time": {"1.0.0": %[1]q},
			"versions": {"1.0.0": {"name": "fx-young", "version": "1.0.0", "dist": {}}}}`, published)
	}))
	defer registry.Close()
	f.inputs["registry"] = registry.URL
	f.pullRequest(project(".", "fx-safe", "fx-young"))
	r := f.run()
	r.expect(t, verdict{"0", "0", "0", 1})
	r.expectCommand(t, "::warning file=package-lock.json,line=4,", "published 2 hours ago")
}
