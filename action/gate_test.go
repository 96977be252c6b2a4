package action_test

import (
	"bytes"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

const ignoreNew = "version: 1\nignore:\n  - id: " + newAdvisory + "\n    reason: not reachable\n"

func TestClean(t *testing.T) {
	f := newFixture(t, project(".", "fx-safe"))
	f.pullRequest(project(".", "fx-safe", "fx-other"))
	f.inputs["token"] = personalToken // The upload must get the job's own.
	r := f.run()
	r.expect(t, verdict{"0", "0", "0", 1})
	if got := r.uploads[0]; got.category != "fscan" || got.checkout != f.workspace || got.token != token {
		t.Errorf("uploaded with %q, %q and %q", got.category, got.checkout, got.token)
	}
	if r.outputs["complete"] != "true" || r.summary == "" {
		t.Errorf("got complete=%q and the summary %q", r.outputs["complete"], r.summary)
	}
	for output, text := range map[string]string{"json-file": "schemaVersion", "sarif-file": "2.1.0", "markdown-file": r.summary, "html-file": "<html"} {
		expectText(t, output, readFile(t, r.outputs[output]), text)
	}
	if status := f.git(f.workspace, "status", "--porcelain", "--ignored"); status != "" {
		t.Errorf("the Action changed the workspace:\n%s", status)
	}
}

func TestNewFindingFailsAfterTheUpload(t *testing.T) {
	f := newFixture(t, project(".", "fx-old"))
	f.pullRequest(project(".", "fx-old", "fx-new"))
	r := f.run()
	r.expect(t, verdict{"1", "2", "1", 1})
	r.expectCommand(t, "::error file=package-lock.json,line=4,", newAdvisory)
	expectText(t, "the summary", r.summary, "fx-new", "2.0.0")
	// Leaving the old finding out would close its alert.
	expectText(t, "the upload", r.uploads[0].sarif, newAdvisory, oldAdvisory)
	if r.outputs["high"] != "2" || r.outputs["critical"] != "0" {
		t.Errorf("got the counts %v", r.outputs)
	}
}

func TestOnlyOldFindings(t *testing.T) {
	f := newFixture(t, project(".", "fx-old"))
	f.pullRequest(project(".", "fx-old", "fx-safe"))
	f.run().expect(t, verdict{"0", "1", "0", 1})

	f.inputs["only-new"] = "false"
	f.run().expect(t, verdict{"1", "1", "1", 1})

	f.inputs["only-new"] = "true"
	f.push()
	f.run().expect(t, verdict{"1", "1", "1", 1})
}

func TestWhatMainGainedMeanwhileIsOld(t *testing.T) {
	f := newFixture(t, project(".", "fx-safe"))
	f.pullRequest(files{"README": "unrelated"}, project(".", "fx-safe", "fx-old"))
	f.run().expect(t, verdict{"0", "1", "0", 1})
}

func TestAChangeCannotApproveItself(t *testing.T) {
	for name, excuse := range map[string]files{
		"ignore":           {".fscan.yaml": ignoreNew},
		"threshold":        {".fscan.yaml": "version: 1\nfail-on: none\n"},
		"exclusion":        {".fscan.yaml": "version: 1\nexclude: [web]\n"},
		"osv-scanner.toml": {"web/osv-scanner.toml": "[[IgnoredVulns]]\nid = \"" + newAdvisory + "\"\nreason = \"mine\"\n"},
		".gitignore":       {".gitignore": "web\n"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, project(".", "fx-safe"))
			f.pullRequest(project("web", "fx-new").and(excuse))
			for _, onlyNew := range []string{"true", "false"} {
				f.inputs["only-new"] = onlyNew
				r := f.run()
				r.expect(t, verdict{"1", "1", "1", 1})
				if name == "ignore" {
					r.expectCommand(t, "::notice", newAdvisory)
				}
			}
		})
	}
}

func TestAFolderThatLooksLikeARepositoryHidesNothing(t *testing.T) {
	f := newFixture(t, project("web", "fx-safe"))
	f.pullRequest(project("web/inner", "fx-new").and(files{
		"web/.gitignore":    "inner\n",
		"web/HEAD":          "ref: refs/heads/main\n",
		"web/config":        "[core]\nrepositoryformatversion = 0\nworktree = .\n",
		"web/objects/.keep": "\n",
		"web/refs/.keep":    "\n",
	}))
	f.inputs["path"] = "web"
	f.run().expect(t, verdict{"1", "1", "1", 1})
}

func TestTheBasesIgnoreApplies(t *testing.T) {
	f := newFixture(t, project(".", "fx-safe").and(files{".fscan.yaml": ignoreNew}))
	f.pullRequest(project(".", "fx-new"))
	for _, onlyNew := range []string{"true", "false"} {
		f.inputs["only-new"] = onlyNew
		r := f.run()
		r.expect(t, verdict{"0", "0", "0", 1})
		if r.outputs["ignored"] != "1" {
			t.Errorf("got ignored=%q, want 1", r.outputs["ignored"])
		}
	}
}

func TestMergeGroup(t *testing.T) {
	f := newFixture(t, project(".", "fx-old"))
	f.github["event.merge_group.base_sha"] = f.git(f.origin, "rev-parse", "main")
	f.checkout("merge_group", f.commit(project(".", "fx-old", "fx-new").and(files{".fscan.yaml": ignoreNew})))
	f.run().expect(t, verdict{"1", "2", "1", 0})
}

func TestPullRequestTargetDoesNotPassAnUnseenChange(t *testing.T) {
	f := newFixture(t, project(""))
	base := f.git(f.origin, "rev-parse", "main")
	f.github["event.pull_request.base.sha"] = base
	f.checkout("pull_request_target", base)
	r := f.run()
	r.expectCommand(t, "::error", "lacks the pull request's change")
	if !r.failed {
		t.Error("the job passed")
	}
}

func TestShallowCloneWithoutCredentials(t *testing.T) {
	f := newFixture(t, project(".", "fx-old"))
	f.pullRequest(files{"README": "unrelated"})
	backend := &cgi.Handler{
		Path: testenv.Tool(t, "git"), Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(f.origin), "GIT_HTTP_EXPORT_ALL=1"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != token {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	defer server.Close()
	f.git(f.workspace, "remote", "set-url", "origin", server.URL+"/origin")

	// The token is only for GitHub's own server.
	f.env["GITHUB_SERVER_URL"] = f.osv.URL
	r := f.run()
	r.expect(t, verdict{})
	r.expectCommand(t, "::error", "could not be fetched")

	f.env["GITHUB_SERVER_URL"] = server.URL
	r = f.run()
	r.expect(t, verdict{"0", "1", "0", 1})
	if strings.Contains(r.log+readFile(t, filepath.Join(f.workspace, ".git", "config")), token) {
		t.Error("the token was written down")
	}
	if commits := f.git(f.workspace, "rev-list", "--count", f.github["event.pull_request.base.sha"]); commits != "1" {
		t.Errorf("%s commits of the base were fetched, not one", commits)
	}
}

func TestFullCloneStaysFull(t *testing.T) {
	f := newFixture(t, project(".", "fx-old"))
	f.pullRequest(files{"README": "unrelated"})
	f.git(f.workspace, "fetch", "--quiet", "--unshallow", "origin", "change")
	f.git(f.workspace, "checkout", "--quiet", "FETCH_HEAD")
	f.git(f.origin, "checkout", "--quiet", "main")
	f.github["event.pull_request.base.sha"] = f.commit(files{"NEWS": "main moved on"})
	f.run().expect(t, verdict{"0", "1", "0", 1})
	if f.git(f.workspace, "rev-parse", "--is-shallow-repository") != "false" {
		t.Error("the clone became shallow")
	}
}

func TestPartialClone(t *testing.T) {
	f := newFixture(t, project(".", "fx-old"))
	f.pullRequest(project(".", "fx-old", "fx-safe"))
	f.git(f.origin, "config", "uploadpack.allowFilter", "true")
	must(t, os.RemoveAll(f.workspace))
	f.git(f.origin, "clone", "--quiet", "--depth=1", "--filter=blob:none", "file://"+f.origin, f.workspace)
	f.run().expect(t, verdict{"0", "1", "0", 1})
}

func TestNoUploadAfterABrokenLockfile(t *testing.T) {
	const broken = "{\"lockfileVersion\": 3,\n<<<<<<< HEAD\n=======\n>>>>>>> change\n"
	for name, test := range map[string]struct {
		change files
		want   verdict
	}{
		"the only one":     {files{"package-lock.json": broken}, verdict{"2", "", "", 0}},
		"one of two":       {files{"web/package-lock.json": broken}, verdict{"3", "0", "0", 0}},
		"beside a finding": {project(".", "fx-new").and(files{"web/package-lock.json": broken}), verdict{"1", "1", "1", 0}},
		"deleted":          {project("web", "fx-safe").and(files{"./package-lock.json": ""}), verdict{"3", "0", "0", 0}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, project(".", "fx-safe"))
			f.pullRequest(test.change)
			r := f.run()
			r.expect(t, test.want)
			if r.outputs["complete"] != "false" || r.outputs["sarif-file"] != "" {
				t.Errorf("got the outputs %v", r.outputs)
			}
			r.expectCommand(t, "::error", "lock")
			expectText(t, "the summary", r.summary, "lock")
		})
	}
}

func refuseAll(w http.ResponseWriter, _ *http.Request, _ []byte) bool {
	w.WriteHeader(http.StatusForbidden)
	return true
}

func TestNoUploadWithoutData(t *testing.T) {
	f := newFixture(t, project(".", "fx-old"))
	f.push()
	f.osv.Intercept(refuseAll)
	r := f.run()
	r.expect(t, verdict{"3", "0", "0", 0})
	r.expectCommand(t, "::warning", "Nothing was uploaded")
	if len(f.cache) != 0 {
		t.Error("an empty database took the day's place in the cache")
	}
}

func TestAnUnreadableRangeFailsButIsUploaded(t *testing.T) {
	f := newFixture(t, project(".", "fx-odd"))
	f.push()
	f.osv.Put(feedtest.OSVRecord("GHSA-4444-4444-4444", "fx-odd", "soon", time.Now()))
	f.run().expect(t, verdict{"3", "0", "0", 1})
}

func TestDatabaseIsCachedAndRefreshed(t *testing.T) {
	f := newFixture(t, project(".", "fx-later"))
	f.push()
	f.run().expect(t, verdict{"0", "0", "0", 1})

	f.osv.Put(feedtest.OSVRecord("GHSA-4444-4444-4444", "fx-later", "2.0.0", time.Now()))
	f.osv.Requests()
	f.run().expect(t, verdict{"1", "1", "1", 1})
	if requests := f.osv.Requests(); slices.Contains(requests, "all.zip") {
		t.Errorf("the second run fetched %q in spite of the cache", requests)
	}

	if len(f.cache) == 0 {
		t.Fatal("nothing was cached")
	}
	for _, entry := range f.cache {
		must(t, os.Truncate(filepath.Join(entry.folder, "advisories.db"), 100))
	}
	f.run().expect(t, verdict{"1", "1", "1", 1})
}

func TestFailedRefreshUsesTheCache(t *testing.T) {
	f := newFixture(t, project(".", "fx-old"))
	f.push()
	f.run().expect(t, verdict{"1", "1", "1", 1})
	f.osv.Intercept(refuseAll)
	r := f.run()
	r.expect(t, verdict{"1", "1", "1", 1})
	r.expectCommand(t, "::warning", "could not refresh")
	expectText(t, "the report", readFile(t, r.outputs["json-file"]), "could not refresh osv")
}

func TestSnapshot(t *testing.T) {
	f := newFixture(t, project(".", "fx-old"))
	f.push()
	f.env["FSCAN_DB"] = filepath.Join(t.TempDir(), "own.db")
	f.run().expect(t, verdict{"1", "1", "1", 1})
	snapshot := filepath.Join(t.TempDir(), "snapshot")
	must(t, exec.Command(testenv.Binary(t), "db", "export", snapshot, "--db", f.env["FSCAN_DB"]).Run())
	if len(f.cache) != 0 {
		t.Error("the job's own database was cached")
	}

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer team-token" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.ServeFile(w, r, snapshot)
	}))
	defer server.Close()
	delete(f.env, "FSCAN_DB")
	f.osv.Intercept(refuseAll)
	f.inputs["snapshot-url"], f.inputs["snapshot-token"] = server.URL+"/snapshot?a=1&b=2", "team-token"
	f.run().expect(t, verdict{"1", "1", "1", 1})
}

func TestBuiltinDatabase(t *testing.T) {
	f := newFixture(t, project(".", "fx-old"))
	f.push()
	f.env["FSCAN_DB"] = "builtin"
	f.run().expect(t, verdict{"0", "0", "0", 1})
	if requests := f.osv.Requests(); len(requests) > 0 {
		t.Errorf("fetched %q", requests)
	}
}

func TestRefusedUploadIsAWarning(t *testing.T) {
	f := newFixture(t, project(".", "fx-old"))
	f.refuseUpload = true
	f.pullRequest(files{"README": "unrelated"})
	r := f.run()
	r.expect(t, verdict{"0", "1", "0", 0})
	r.expectCommand(t, "::warning", "security-events: write")

	f.push()
	f.run().expect(t, verdict{"1", "1", "1", 0})
}

func TestInputs(t *testing.T) {
	f := newFixture(t, project(".", "fx-old", "dev:fx-new"))
	f.push()
	for _, test := range []struct {
		input, value string
		want         verdict
	}{
		{"fail-on", "critical", verdict{"0", "2", "0", 1}},
		{"omit-dev", "true", verdict{"1", "1", "1", 1}},
		{"upload-sarif", "false", verdict{"1", "2", "2", 0}},
		{"path", "package-lock.json", verdict{"1", "2", "2", 1}},
		{"path", f.workspace, verdict{"1", "2", "2", 1}},
		{"fail-on", "none --allow-incomplete", verdict{"2", "", "", 0}},
		{"only-new", "yes", verdict{}},
		{"path", "absent", verdict{}},
		{"category", "a\nexit-code=0", verdict{}},
	} {
		f.inputs = map[string]string{test.input: test.value}
		t.Logf("with %v", f.inputs)
		f.run().expect(t, test.want)
	}
}

func TestInputsWithSpacesAndQuotes(t *testing.T) {
	for _, path := range []string{`my app's "web" $(touch marker) ; * ` + "`touch marker`", "--help", "db"} {
		t.Run(path, func(t *testing.T) {
			f := newFixture(t, project(".", "fx-old").and(project(path, "fx-safe")))
			f.pullRequest(project(path, "fx-new"))
			f.inputs["path"] = path
			r := f.run()
			r.expect(t, verdict{"1", "1", "1", 1})
			r.expectCommand(t, "::error file="+path+"/package-lock.json,", newAdvisory)
			if got := r.uploads[0].category; got != "fscan/"+path {
				t.Errorf("got the category %q", got)
			}

			f.inputs["category"] = `it's "ours" $(touch marker)`
			if got := f.run().uploads[0].category; got != f.inputs["category"] {
				t.Errorf("got the category %q", got)
			}
			if status := f.git(f.workspace, "status", "--porcelain"); status != "" {
				t.Errorf("an input ran as code:\n%s", status)
			}
		})
	}
}

func TestAdvisoryTextCommandsNothing(t *testing.T) {
	f := newFixture(t, project(".", "fx-loud"))
	f.push()
	record := feedtest.OSVRecord("GHSA-4444-4444-4444", "fx-loud", "2.0.0", time.Now())
	f.osv.Put(bytes.Replace(record, []byte("A flaw"), []byte(`\n::add-mask::x\n ##[group]y`), 1))
	r := f.run()
	r.expect(t, verdict{"1", "1", "1", 1})
	for _, command := range r.commands() {
		if strings.Contains(command, "##[") || !strings.HasPrefix(command, "::error ") && !strings.HasPrefix(command, "::warning ") {
			t.Errorf("the runner would obey %q", command)
		}
	}
}
