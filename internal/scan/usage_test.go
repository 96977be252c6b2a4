package scan

import (
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/facts"
)

// corsApp is a project in dir that registers the vulnerable cors with these options.
func corsApp(dir, options string) files {
	return join(npmProject(dir, cors, "fastify@9.0.0"), files{dir + "/server.js": `const app = require('fastify')()
app.register(require('@fastify/cors'), ` + options + `)`})
}

const meetsTrigger, avoidsTrigger = "{hook: 'onSend'}", "{origin: true}"

func TestUsageEvidence(t *testing.T) {
	for name, test := range map[string]struct {
		files   files
		options Options
		want    facts.UsageStatus
		blocks  bool
	}{
		"in use":                          {corsApp("a", meetsTrigger), Options{IgnoreNotInUse: new(true)}, facts.InUse, true},
		"not in use blocks by default":    {corsApp("a", avoidsTrigger), Options{}, facts.NotInUse, true},
		"unless that is ignored":          {corsApp("a", avoidsTrigger), Options{IgnoreNotInUse: new(true)}, facts.NotInUse, false},
		"unknown is never let through":    {corsApp("a", "JSON.parse(process.env.X)"), Options{IgnoreNotInUse: new(true)}, facts.UsageUnknown, true},
		"nor is a scan without usage":     {corsApp("a", avoidsTrigger), Options{IgnoreNotInUse: new(true), NoUsage: true}, "", true},
		"a named lockfile has no project": {corsApp("a", avoidsTrigger), Options{Paths: []string{"a/package-lock.json"}}, "", true},
	} {
		r, err := scanIn(t, test.files.Write(t, t.TempDir()), test.options)
		if err != nil || len(r.Findings) != 1 {
			t.Fatalf("%s: %v", name, outline(r, err))
		}
		f, got := r.Findings[0], facts.Usage{}
		if f.Usage != nil {
			got = *f.Usage
		}
		if got.Status != test.want || f.Blocking != test.blocks {
			t.Errorf("%s: blocking is %t with %+v", name, f.Blocking, got)
		}
		if test.want == facts.InUse && (got.Evidence[0].Path != "a/server.js" || got.Evidence[0].Line != 2) {
			t.Errorf("%s: the evidence is %+v", name, got.Evidence)
		}
	}
}

func TestChangeOfSourceAloneMakesAFindingNew(t *testing.T) {
	ignoring := files{".fscan.yaml": "ignore-not-in-use: true"}
	for name, test := range map[string]struct {
		before, change files
		want           string
	}{
		"into use":               {join(corsApp("a", avoidsTrigger), ignoring), corsApp("a", meetsTrigger), "blocks"},
		"into the unknown":       {join(corsApp("a", avoidsTrigger), ignoring), corsApp("a", "JSON.parse(process.env.X)"), "blocks"},
		"in use all along":       {join(corsApp("a", meetsTrigger), ignoring), nil, "existing"},
		"accepted without usage": {corsApp("a", avoidsTrigger), corsApp("a", meetsTrigger), "existing"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := test.before.Write(t, t.TempDir())
			testenv.Commit(t, dir)
			expectOutline(t, outline(scanIn(t, test.change.Write(t, dir), Options{Since: "main"})), []string{test.want})
		})
	}
}

func TestIgnoreToolsUnderSince(t *testing.T) {
	ignoring := files{".fscan.yaml": "ignore-tools: true"}
	tool := join(npmProject(".", "dev "+cors), files{"index.js": "console.log('hello')"})
	imported := files{"index.js": "require('@fastify/cors')"}
	for name, test := range map[string]struct {
		before, change files
		blocks         bool
	}{
		"a new tool passes":               {join(npmProject("."), ignoring), tool, false},
		"the change cannot excuse itself": {npmProject("."), join(tool, ignoring), true},
		"the app comes to load it":        {join(tool, ignoring), imported, true},
		"the app loaded it all along":     {join(tool, ignoring, imported), nil, false},
	} {
		dir := test.before.Write(t, t.TempDir())
		testenv.Commit(t, dir)
		r, err := scanIn(t, test.change.Write(t, dir), Options{Since: "main"})
		if err != nil || len(r.Findings) != 1 || r.Findings[0].Blocking != test.blocks {
			t.Errorf("%s: %v", name, outline(r, err))
		}
	}
}

// Only the install shows that fx-web's main file does not load cors, and the ref has none of its own.
func TestTheRefIsJudgedWithTodaysInstall(t *testing.T) {
	name, version, _ := strings.Cut(cors[1:], "@")
	needs := `"version": "1.0.0", "dependencies": {"@` + name + `": "` + version + `"}`
	const manifest = `{"name": "app", "dependencies": {"fx-web": "1.0.0"}}`
	project := files{
		".fscan.yaml": "ignore-tools: true", ".gitignore": "node_modules", "package.json": manifest, "index.js": "require('fx-web')",
		"package-lock.json": `{"lockfileVersion": 3, "packages": {"": ` + manifest + `, "node_modules/fx-web": {` + needs + `},
			"node_modules/@` + name + `": {"version": "` + version + `"}}}`,
		"node_modules/fx-web/package.json":        `{"name": "fx-web", ` + needs + `}`,
		"node_modules/fx-web/index.js":            "module.exports = 1",
		"node_modules/fx-web/cors.js":             "require('@" + name + "')",
		"node_modules/@" + name + "/package.json": `{"name": "@` + name + `", "version": "` + version + `"}`,
		"node_modules/@" + name + "/index.js":     "module.exports = 2",
	}
	dir := project.Write(t, t.TempDir())
	testenv.Commit(t, dir)
	change := files{"index.js": "require('fx-web/cors')"}
	r, err := scanIn(t, change.Write(t, dir), Options{Since: "main"})
	expectOutline(t, outline(r, err), []string{"blocks"})
	if way := r.Findings[0].Usage.Evidence; len(way) != 2 || way[0].Chained || !way[1].Chained {
		t.Errorf("the way there is %+v", way)
	}
}

func TestInstalledProjectGetsVerdicts(t *testing.T) {
	name, version, _ := strings.Cut(cors[1:], "@")
	installed := files{"a/node_modules/@" + name + "/package.json": `{"name": "@` + name + `", "version": "` + version + `"}`}
	r, err := scanIn(t, join(corsApp("a", meetsTrigger), installed).Write(t, t.TempDir()), Options{Installed: true})
	if err != nil || len(r.Findings) != 1 {
		t.Fatal(outline(r, err))
	}
	if line, inUse := r.Findings[0].DecidingLine(); !inUse || line.Location() != "a/server.js:2" {
		t.Errorf("the usage is %+v", r.Findings[0].Usage)
	}
	r, err = scanIn(t, installed.Write(t, t.TempDir()), Options{Installed: true})
	if err != nil || len(r.Findings) != 1 || r.Findings[0].Usage != nil {
		t.Errorf("with no project: %v", outline(r, err))
	}
}
