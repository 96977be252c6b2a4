package action_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// The advisory server knows these, for fx-old and fx-new below 2.0.0.
const (
	oldAdvisory = "GHSA-2222-2222-2222"
	newAdvisory = "GHSA-3333-3333-3333"
	token       = "the-jobs-token"
)

// files maps paths to contents; an empty content deletes the file.
type files map[string]string

// project returns an npm project in a folder, with each package at 1.0.0. A name
// that starts with "dev:" is for development.
func project(folder string, packages ...string) files {
	var prod, dev, entries []string
	for _, name := range packages {
		name, isDev := strings.CutPrefix(name, "dev:")
		list := &prod
		if isDev {
			list = &dev
		}
		*list = append(*list, fmt.Sprintf(`%q: "1.0.0"`, name))
		entries = append(entries, fmt.Sprintf(`"node_modules/%s": {"version": "1.0.0", "dev": %t}`, name, isDev))
	}
	manifest := fmt.Sprintf(`{"name": "app", "dependencies": {%s}, "devDependencies": {%s}}`,
		strings.Join(prod, ", "), strings.Join(dev, ", "))
	lockfile := fmt.Sprintf("{\"lockfileVersion\": 3, \"packages\": {\n\"\": %s,\n%s\n}}\n", manifest, strings.Join(entries, ",\n"))
	return files{folder + "/package.json": manifest, folder + "/package-lock.json": lockfile}
}

func (f files) and(more files) files {
	maps.Copy(f, more)
	return f
}

// fixture is a repository on "GitHub", an advisory server, and a job.
type fixture struct {
	job
	origin string
	osv    *feedtest.OSV
}

// newFixture commits the files to main. The job inherits no variables, and every
// address that it knows is on loopback.
func newFixture(t *testing.T, main files) *fixture {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the test runner needs a Unix shell")
	}
	t.Parallel()
	testenv.Tool(t, "bash")
	testenv.Tool(t, "git")
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	published := time.Now().Add(-time.Hour)
	f := &fixture{
		origin: filepath.Join(root, "origin"),
		osv: feedtest.NewOSV(t,
			feedtest.OSVRecord(oldAdvisory, "fx-old", "2.0.0", published),
			feedtest.OSVRecord(newAdvisory, "fx-new", "2.0.0", published)),
		job: job{
			t:          t,
			actionPath: testenv.Root(t),
			workspace:  filepath.Join(root, "work space"),
			temp:       filepath.Join(root, "runner temp"),
			inputs:     map[string]string{},
			github:     map[string]string{"token": token},
		},
	}
	registry := feedtest.NewRegistry(t)
	registry.Change(func() { registry.AnyNameHas = "1.0.0" })
	f.env = f.osv.Env()
	maps.Copy(f.env, map[string]string{
		"PATH":                os.Getenv("PATH"),
		"HOME":                root,
		"GIT_CONFIG_NOSYSTEM": "1",
		"RUNNER_OS":           "Linux",
		"RUNNER_ARCH":         "X64",
		"FSCAN_BINARY":        testenv.Binary(t),
		"FSCAN_REGISTRY_URL":  registry.URL,
		"FSCAN_RELEASES_URL":  f.osv.URL + "/no-releases",
	})
	f.git(root, "init", "--quiet", "--initial-branch=main", f.origin)
	f.commit(files{"README": "An older commit, which a shallow clone lacks."})
	f.commit(main)
	return f
}

func (f *fixture) git(folder string, args ...string) string {
	f.t.Helper()
	command := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	command.Dir = folder
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + f.env["HOME"], "GIT_CONFIG_NOSYSTEM=1"}
	output, err := command.CombinedOutput()
	if err != nil {
		f.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return strings.TrimSpace(string(output))
}

func (f *fixture) commit(change files) string {
	f.t.Helper()
	for path, text := range change {
		if text == "" {
			must(f.t, os.Remove(filepath.Join(f.origin, path)))
		} else {
			writeFile(f.t, filepath.Join(f.origin, path), text)
		}
	}
	f.git(f.origin, "add", "--all", "--force")
	f.git(f.origin, "commit", "--quiet", "--allow-empty", "--message=change")
	return f.git(f.origin, "rev-parse", "HEAD")
}

// checkout does what actions/checkout does by default: it fetches one commit.
func (f *fixture) checkout(event, commit string) {
	f.t.Helper()
	must(f.t, os.RemoveAll(f.workspace))
	f.git(f.origin, "init", "--quiet", f.workspace)
	f.git(f.workspace, "remote", "add", "origin", "file://"+f.origin)
	f.git(f.workspace, "fetch", "--quiet", "--depth=1", "origin", commit)
	f.git(f.workspace, "checkout", "--quiet", "--detach", "FETCH_HEAD")
	f.github["event_name"], f.github["sha"] = event, commit
}

func (f *fixture) push() {
	f.checkout("push", f.git(f.origin, "rev-parse", "main"))
}

// pullRequest checks out the merge of a change into main, after main has gained
// the later commits, of which the event knows nothing.
func (f *fixture) pullRequest(change files, later ...files) {
	f.t.Helper()
	f.github["event.pull_request.base.sha"] = f.git(f.origin, "rev-parse", "main")
	f.git(f.origin, "checkout", "--quiet", "-b", "change")
	f.github["event.pull_request.head.sha"] = f.commit(change)
	f.git(f.origin, "checkout", "--quiet", "main")
	for _, commit := range later {
		f.commit(commit)
	}
	f.git(f.origin, "checkout", "--quiet", "-b", "merge")
	f.git(f.origin, "merge", "--quiet", "--no-ff", "--no-edit", "change")
	f.checkout("pull_request", f.git(f.origin, "rev-parse", "HEAD"))
}

// verdict is the part of a result that every case checks.
type verdict struct {
	exitCode, findings, blocking string
	uploads                      int
}

func (r *result) expect(t *testing.T, want verdict) {
	t.Helper()
	got := verdict{r.outputs["exit-code"], r.outputs["findings"], r.outputs["blocking"], len(r.uploads)}
	if got != want || r.failed != (want.exitCode != "0") {
		t.Fatalf("got %+v and failed=%t, want %+v", got, r.failed, want)
	}
}

// expectCommand wants a workflow command with this start that holds the text.
func (r *result) expectCommand(t *testing.T, start, text string) {
	t.Helper()
	matches := func(line string) bool { return strings.HasPrefix(line, start) && strings.Contains(line, text) }
	if !slices.ContainsFunc(r.commands(), matches) {
		t.Errorf("no command starts with %q and holds %q", start, text)
	}
}

func expectText(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}
