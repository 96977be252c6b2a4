package usage_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/fscan-dev/fscan/internal/code/loads"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/report"
)

// oracleApps are the folders of testdata/oracle.
var oracleApps = map[string]struct {
	// named are the packages that its strings name, and hidden those that it loads though main.js never imports them.
	named, hidden []string
}{
	"fastify": {[]string{"pino-pretty"}, []string{"pino-pretty", "colorette"}},
	"express": {[]string{"ejs"}, []string{"ejs"}},
	"knex":    {nil, []string{"pg", "pg-protocol"}},
	"worker":  {[]string{"nanoid", "yaml"}, []string{"nanoid", "yaml"}},
}

// Node itself says what each app loads. Every package gets an advisory, so that each has a verdict.
func TestNoPackageThatNodeLoadsIsCalledTools(t *testing.T) {
	installs := filepath.Join(testenv.Root(t), ".ci", "tools", "oracle")
	if os.Getenv("FSCAN_TEST_TOOLS") == "" {
		testenv.Skip(t, "it needs FSCAN_TEST_TOOLS, and what .ci/install-loaded-packages installs")
	}
	for layout, lock := range map[string]string{"npm": "package-lock.json", "pnpm": "pnpm-lock.yaml"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			installed := t.TempDir()
			putFolder(t, installed, filepath.Join(installs, layout))
			bare := t.TempDir()
			for _, name := range []string{project.FileName, lock} {
				testenv.Files{name: textOf(t, filepath.Join(installed, name))}.Write(t, bare)
			}
			database := adviseAgainstAll(t, installed, lock)
			for app, expected := range oracleApps {
				t.Run(app, func(t *testing.T) {
					for _, dir := range []string{installed, bare} {
						putFolder(t, filepath.Join(dir, "src"), filepath.Join("testdata", "oracle", app))
					}
					files := filesThatNodeLoads(t, installed)
					loaded := packagesOf(t, files)
					for _, name := range expected.hidden {
						if !slices.ContainsFunc(loaded, func(id string) bool { return strings.HasPrefix(id, name+"@") }) {
							t.Errorf("the hook did not see %s being loaded", name)
						}
					}
					t.Run("files", func(t *testing.T) { holdFilesToNode(t, installed, expected.named, files) })
					t.Run("installed", func(t *testing.T) { holdToNode(t, installed, database, loaded) })
					t.Run("lockfile", func(t *testing.T) { holdToNode(t, bare, database, loaded) })
				})
			}
		})
	}
}

func holdToNode(t *testing.T, dir, database string, loaded []string) {
	scan := exec.Command(testenv.Binary(t), dir, "--db", database, "--offline", "--max-age", "0", "--format", "json")
	output, _ := scan.Output() // Findings make it exit with 1.
	var scanned report.Report
	if err := json.Unmarshal(output, &scanned); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	judged := map[string]bool{}
	tools := map[string]bool{}
	for _, finding := range scanned.Findings {
		if finding.Usage == nil {
			continue
		}
		id := finding.Package.Name + "@" + finding.Package.Version
		judged[id] = true
		if finding.Usage.LoadedBy == "tools" {
			tools[id] = true
		}
	}
	for _, id := range loaded {
		if !judged[id] {
			t.Errorf("Node loads %s, which has no verdict", id)
		}
		if tools[id] {
			t.Errorf("Node loads %s, which is called tools", id)
		}
	}
	if !tools["editorconfig@2.0.0"] {
		t.Error("the linter is not called tools")
	}
	t.Logf("of %d packages Node loads %d, and %d are called tools", len(judged), len(loaded), len(tools))
}

// holdFilesToNode tests the walk by itself, where no doubt about the project can hide a file that it misses.
func holdFilesToNode(t *testing.T, dir string, named, files []string) {
	from := loads.Place{Path: project.FileName}
	program := loads.Program{Requests: []loads.Request{{From: from, Specifier: "./src/main.js"}}}
	for _, name := range named {
		program.Named = append(program.Named, loads.Request{From: from, Specifier: name})
	}
	result, err := loads.Follow(t.Context(), os.DirFS(dir), program)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		_, inside, isInstalled := strings.Cut(file, "/node_modules/")
		holds := func(p *loads.Package) bool { return p.Files["node_modules/"+inside] != nil }
		if isInstalled && !slices.ContainsFunc(result.Packages, holds) {
			t.Errorf("Node loads %s, which the walk misses", inside)
		}
	}
}

// filesThatNodeLoads runs the app in dir.
func filesThatNodeLoads(t *testing.T, dir string) []string {
	hook, err := filepath.Abs(filepath.Join("testdata", "oracle", "record.cjs"))
	if err != nil {
		t.Fatal(err)
	}
	record := filepath.Join(t.TempDir(), "loaded")
	app := exec.Command(testenv.Tool(t, "node"), "--require", hook, "src/main.js")
	app.Dir = dir
	app.Env = append(os.Environ(), "LOADED_FILES="+record)
	if output, err := app.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return strings.Split(filepath.ToSlash(textOf(t, record)), "\n")
}

// packagesOf returns a name@version for each installed package that holds one of files.
func packagesOf(t *testing.T, files []string) []string {
	var loaded []string
	for _, file := range files {
		// Not the resolver's own rule for this, which is under test.
		i := strings.LastIndex(file, "/node_modules/")
		if i < 0 {
			continue
		}
		parts := strings.Split(file[i+len("/node_modules/"):], "/")
		name := parts[0]
		if strings.HasPrefix(name, "@") {
			name += "/" + parts[1]
		}
		manifest, err := project.Read(os.DirFS(file[:i]), "node_modules/"+name+"/package.json")
		if err != nil {
			t.Fatal(err)
		}
		loaded = append(loaded, manifest.Name+"@"+manifest.Version)
	}
	slices.Sort(loaded)
	return slices.Compact(loaded)
}

// adviseAgainstAll returns a database with an advisory for every package of a lockfile.
func adviseAgainstAll(t *testing.T, dir, lock string) string {
	graph, err := lockfile.Read(os.DirFS(dir), lock)
	if err != nil {
		t.Fatal(err)
	}
	records := testenv.Files{}
	for i, p := range graph.Packages {
		if p.Name == "" {
			continue
		}
		records[fmt.Sprintf("ORACLE-%d.json", i)] = fmt.Sprintf(`{"id": "ORACLE-%d", "modified": "2026-01-01T00:00:00Z", "summary": "A made flaw",
			"affected": [{"package": {"ecosystem": "npm", "name": %q}, "versions": [%q]}]}`, i, p.Name, p.Version)
	}
	database := filepath.Join(t.TempDir(), "oracle.db")
	load := exec.Command(testenv.Binary(t), "db", "import", records.Write(t, t.TempDir()), "--db", database)
	if output, err := load.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return database
}

// putFolder makes dir a copy of from.
func putFolder(t *testing.T, dir, from string) {
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(dir, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
}

func textOf(t *testing.T, file string) string {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
