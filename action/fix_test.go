package action_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/lab"
)

const (
	leafAdvisory   = "GHSA-4444-4444-4444"
	otherAdvisory  = "GHSA-5555-5555-5555"
	pinnedAdvisory = "GHSA-6666-6666-6666"
)

func TestFix(t *testing.T) {
	t.Parallel()
	registry := lab.New(t)
	registry.Publish(t, `
		leaf 1.0.0
		other 1.0.0
		mid 1.0.0 leaf=^1.0.0
		pinned 1.0.0
		pinner 1.0.0 pinned=1.0.0`)
	app := locked(t, registry, "npm", files{
		"package.json": `{"name": "app", "dependencies": {"mid": "^1.0.0", "other": "1.0.0", "pinner": "1.0.0"}}`,
	})
	workspaces := locked(t, registry, "npm", files{
		"package.json":         `{"name": "app", "workspaces": ["web app", "api"]}`,
		"web app/package.json": `{"name": "web", "dependencies": {"other": "1.0.0"}}`,
		"api/package.json":     `{"name": "api", "dependencies": {"mid": "^1.0.0"}}`,
	})
	registry.Publish(t, "leaf 1.0.1\nother 1.0.1\nother 2.0.0\npinned 1.0.1")

	for name, test := range map[string]func(*testing.T, *fixFixture){
		"open, no change, update, close":    testLifeOfAPullRequest,
		"a person's commits":                testPersonsCommits,
		"a push during the run":             testPushDuringTheRun,
		"closed by a person":                testDeclined,
		"a token that cannot write":         testCannotWrite,
		"a failure closes nothing":          testFailureClosesNothing,
		"a failure shrinks nothing":         testFailureShrinksNothing,
		"the token is hidden":               testTokenIsHidden,
		"a token that cannot be hidden":     testTokenCannotBeHidden,
		"major, overrides, prune-overrides": testFixInputs,
		"verify has no token":               testVerifyHasNoToken,
		"verify is refused":                 testVerifyIsRefused,
		"a folder of a partial clone":       testFolder,
		"an earlier step's change":          testEarlierChange,
		"a long body, and malware":          testLongBody,
		"a job that cannot make one":        testWrongJob,
		"a signed commit":                   testSignedCommit,
		"an unsigned commit, and rules":     testUnsignedCommit,
		"labels and reviewers":              testLabelsAndReviewers,
		"packages":                          testPackages,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixFixture(t, registry, maps.Clone(app).and(files{"NOTES": "notes\n"}))
			f.advise(leafAdvisory, "leaf", "1.0.1")
			test(t, f)
			if _, err := os.Stat(registry.Marker); err == nil {
				t.Error("an install script ran")
			}
		})
	}

	t.Run("workspaces", func(t *testing.T) { testWorkspaces(t, newFixFixture(t, registry, workspaces)) })
	t.Run("a file that the fix makes, with pnpm", func(t *testing.T) {
		manifest := files{"package.json": `{"name": "app", "dependencies": {"pinner": "1.0.0"}}`}
		f := newFixFixture(t, registry, locked(t, registry, "pnpm", manifest))
		f.advise(pinnedAdvisory, "pinned", "1.0.1")
		f.inputs["overrides"] = "true"
		f.scheduled("opened", true)
		f.expectCommit(fixBranch, "pnpm-lock.yaml", "pnpm-workspace.yaml")
	})
}

func testLifeOfAPullRequest(t *testing.T, f *fixFixture) {
	f.earlierSteps = func() {
		writeFile(t, filepath.Join(f.workspace, "NOTES"), "staged by an earlier step")
		f.git(f.workspace, "add", "NOTES")
		writeFile(t, filepath.Join(f.workspace, "build.log"), "left by an earlier step")
		must(t, os.MkdirAll(filepath.Join(f.workspace, ".git", "hooks"), 0o755))
		must(t, os.WriteFile(filepath.Join(f.workspace, ".git", "hooks", "pre-push"), []byte("#!/bin/sh\nexit 1\n"), 0o755))
	}
	r := f.scheduled("opened", true)
	pull := f.expectPulls("open")
	f.expectCommit(fixBranch, "package-lock.json")
	expectText(t, "the lockfile", f.show("package-lock.json"), "leaf-1.0.1.tgz")
	expectText(t, "the body", pull.Body, leafAdvisory, "none left")
	expectText(t, "the summary", r.summary, leafAdvisory, pull.URL)
	got := [...]string{r.outputs["findings"], r.outputs["fixed"], r.outputs["left"], r.outputs["pull-request-url"]}
	if got != [...]string{"1", "1", "0", pull.URL} || len(r.uploads) > 0 {
		t.Errorf("got the outputs %v and %d uploads", r.outputs, len(r.uploads))
	}

	f.pushTo("main", files{"README": "unrelated"})
	f.scheduled("unchanged", true)

	f.advise(otherAdvisory, "other", "1.0.1")
	f.scheduled("updated", true)
	f.expectCommit(fixBranch, "package-lock.json", "package.json")
	expectText(t, "the body", f.expectPulls("open").Body, leafAdvisory, otherAdvisory)

	// News that changes no file changes only the text.
	tip := f.gitHub.tip(fixBranch)
	f.advise(pinnedAdvisory, "pinned", "1.0.1")
	f.scheduled("updated", true).expectCommand(t, "::warning", "leaves: 1")
	expectText(t, "the body", f.expectPulls("open").Body, pinnedAdvisory)
	if f.gitHub.tip(fixBranch) != tip {
		t.Error("the same fix was pushed again")
	}

	f.pushTo("main", files{"package.json": f.show("package.json"), "package-lock.json": f.show("package-lock.json")})
	f.scheduled("closed", true)
	f.expectPulls("closed")
	if f.gitHub.tip(fixBranch) != "" {
		t.Error("the branch is still there")
	}
	f.scheduled("none", true)
}

func testPersonsCommits(t *testing.T, f *fixFixture) {
	f.scheduled("opened", true)
	ours := f.gitHub.tip(fixBranch)
	f.pushTo(fixBranch, files{"NOTES": "a person's work"})
	f.advise(otherAdvisory, "other", "1.0.1")
	f.scheduled("held", true).expectCommand(t, "::warning", "someone else's commits")

	// Another workflow amends the commit, under the same name. With nothing left to fix, it is not closed either.
	f.git(f.origin, "reset", "--quiet", "--soft", ours)
	f.git(f.origin, "-c", "user.name=github-actions[bot]", "commit", "--quiet", "--amend", "--no-edit")
	f.git(f.origin, "push", "--quiet", "--force", "origin", fixBranch)
	f.osv.Remove(leafAdvisory, otherAdvisory)
	f.scheduled("held", true)
	f.expectPulls("open")

	f.closePull(true)
	f.advise(otherAdvisory, "other", "1.0.1")
	f.scheduled("opened", true)
	f.expectPulls("closed", "open")
	expectText(t, "the notes", f.show("NOTES"), "a person's work")
}

func testPushDuringTheRun(t *testing.T, f *fixFixture) {
	theirs := f.commit(files{"NOTES": "a person's work"})
	f.gitHub.with(func() {
		f.gitHub.beforePush = func() { f.git(f.origin, "push", "--quiet", "origin", "HEAD:refs/heads/"+fixBranch) }
	})
	f.scheduled("", false).expectCommand(t, "::error", "could not be pushed. Someone has just pushed")
	if f.gitHub.tip(fixBranch) != theirs {
		t.Error("the person's commit was overwritten")
	}
}

func testDeclined(_ *testing.T, f *fixFixture) {
	f.scheduled("opened", true)
	f.closePull(false)
	f.scheduled("declined", true)
	f.advise(otherAdvisory, "other", "1.0.1")
	f.scheduled("opened", true)
	f.expectPulls("closed", "open")
}

func testCannotWrite(t *testing.T, f *fixFixture) {
	f.inputs["token"] = readToken
	r := f.scheduled("", false)
	r.expectCommand(t, "::error", "The token needs contents: write")
	expectText(t, "the summary", r.summary, leafAdvisory)

	delete(f.inputs, "token")
	f.gitHub.with(func() { f.gitHub.forbidsPulls = true })
	f.scheduled("", false).expectCommand(t, "::error", "Allow GitHub Actions to create")
	f.expectPulls()

	f.gitHub.with(func() { f.gitHub.forbidsPulls = false })
	f.scheduled("opened", true)

	f.inputs["token"] = readToken
	f.osv.Remove(leafAdvisory)
	f.scheduled("", false).expectCommand(t, "::error", "could not be closed")
	f.expectPulls("open")
}

func testFailureClosesNothing(t *testing.T, f *fixFixture) {
	f.scheduled("opened", true)

	// An incomplete scan does not replace the fix either, though it has another.
	f.advise(otherAdvisory, "other", "1.0.1")
	f.pushTo("main", files{"web/package-lock.json": "{"})
	f.scheduled("held", false).expectCommand(t, "::warning", "could not work out the whole fix")
	f.pushTo("main", files{"web/package-lock.json": ""})
	f.osv.Remove(otherAdvisory)

	f.env["npm_config_registry"] = f.osv.URL + "/no-registry/"
	f.scheduled("held", false).expectCommand(t, "::error", "The fix failed")

	f.osv.Remove(leafAdvisory)
	f.earlierSteps = func() { f.pushTo("main", files{"README": "pushed after the checkout"}) }
	f.scheduled("held", true).expectCommand(t, "::notice", "has moved")
	f.earlierSteps = nil

	f.pushTo("main", files{"web/package-lock.json": "{"})
	f.scheduled("held", false).expectCommand(t, "::error", "incomplete")

	f.pushTo("main", files{"web/package-lock.json": ""})
	f.osv.Intercept(refuseAll)
	f.scheduled("held", false).expectCommand(t, "::error", "incomplete")

	f.pushTo("main", files{".fscan.yaml": "version: ["})
	f.scheduled("", false).expectCommand(t, "::error", "could not scan")
	f.expectPulls("open")
}

func testFailureShrinksNothing(t *testing.T, f *fixFixture) {
	registry, err := url.Parse(f.env["npm_config_registry"])
	must(t, err)
	var forbids atomic.Bool
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if forbids.Load() && r.URL.Path == "/other" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		httputil.NewSingleHostReverseProxy(registry).ServeHTTP(w, r)
	}))
	defer proxy.Close()
	f.env["npm_config_registry"], f.env["npm_config_prefer_online"] = proxy.URL+"/", "true"
	f.advise(otherAdvisory, "other", "1.0.1")

	// A failure at what the pull request never had does not hold it.
	forbids.Store(true)
	f.scheduled("opened", true)
	f.scheduled("unchanged", true)
	forbids.Store(false)
	f.scheduled("updated", true)

	forbids.Store(true)
	f.scheduled("held", true).expectCommand(t, "::warning", "could not work out the whole fix")
	f.expectCommit(fixBranch, "package-lock.json", "package.json")
}

func testTokenIsHidden(t *testing.T, f *fixFixture) {
	own, included := filepath.Join(f.workspace, ".git", "config"), filepath.Join(f.temp, "git-credentials-1234.config")
	before := map[string]string{}
	persist := func(file, token string) {
		must(t, os.MkdirAll(filepath.Dir(file), 0o755))
		name, value := f.header(token)
		f.git(f.workspace, "config", "--file", file, name, value)
		before[file] = readFile(t, file)
	}
	f.earlierSteps = func() {
		// A file that is included, as from v6 on, and the repositories' own files, as up to v5.
		// One of the tokens cannot write, so the push must not use them.
		f.git(f.workspace, "config", "includeIf.gitdir:"+filepath.Dir(own)+".path", included)
		persist(included, token)
		f.git(f.workspace, "config", "include.path", "more.config")
		persist(filepath.Join(f.workspace, ".git", "more.config"), token)
		persist(own, readToken)
		persist(filepath.Join(f.workspace, ".git", "modules", "library", "config"), token)
		persist(filepath.Join(f.workspace, "second", ".git", "config"), token)
	}
	writeFile(t, filepath.Join(f.env["HOME"], ".npmrc"), "//registry.example.com/:_authToken=${NODE_AUTH_TOKEN}\n")
	maps.Copy(f.env, map[string]string{"NODE_AUTH_TOKEN": token, "GH_TOKEN": token, "COPY": "Bearer " + token})
	f.env["NPM_TOKEN"] = "the-registrys"
	f.inputs["pass-env"] = "NPM_TOKEN COPY\nINPUT_TOKEN GITHUB_TOKEN"

	f.scheduled("opened", true).expectCommand(t, "::notice", "NODE_AUTH_TOKEN")
	expectText(t, "what npm saw", readFile(t, f.seen), "NPM_TOKEN=the-registrys", "git-credentials-1234.config")
	for file, text := range before {
		if readFile(t, file) != text {
			t.Errorf("%s was not put back", file)
		}
	}
}

func testTokenCannotBeHidden(t *testing.T, f *fixFixture) {
	address := strings.Replace(f.gitHub.url, "://", "://x-access-token:"+token+"@", 1) + "/"
	name, value := f.header(token)
	for _, setting := range [][]string{
		{"remote.origin.url", address + repository},
		{"--global", "url." + address + ".insteadOf", "git@example.com:"},
		{"--global", name, value},
	} {
		f.earlierSteps = func() { f.git(f.workspace, append([]string{"config"}, setting...)...) }
		f.scheduled("", false).expectCommand(t, "::error", "The token is in git's settings")
		must(t, os.RemoveAll(filepath.Join(f.env["HOME"], ".gitconfig")))
	}
	f.earlierSteps = nil
	writeFile(t, filepath.Join(f.env["HOME"], ".git-credentials"), address)
	f.scheduled("", false).expectCommand(t, "::error", ".git-credentials")
}

func testFixInputs(t *testing.T, f *fixFixture) {
	f.osv.Remove(leafAdvisory)
	f.advise(otherAdvisory, "other", "2.0.0")
	f.advise(pinnedAdvisory, "pinned", "1.0.1")
	f.scheduled("none", true).expectCommand(t, "::warning", "leaves: 2")

	f.inputs["major"], f.inputs["overrides"], f.inputs["title"] = "true", "true", "chore: @fix $(it)"
	f.scheduled("opened", true)
	expectText(t, "the manifest", f.show("package.json"), `"other": "2.0.0"`, `"overrides"`)
	expectText(t, "the title", f.expectPulls("open").Title, "chore: @fix $(it)")

	f.osv.Remove(otherAdvisory, pinnedAdvisory)
	manifest := readFile(t, filepath.Join(f.origin, "package.json"))
	f.pushTo("main", files{"package.json": strings.Replace(manifest, "{", `{"overrides": {"leaf": "^1.0.0"}, `, 1)})
	f.inputs["prune-overrides"], f.inputs["title"] = "true", ""
	f.scheduled("updated", true)
	expectText(t, "the title", f.expectPulls("open").Title, "Remove overrides")
	if strings.Contains(f.show("package.json"), "leaf") {
		t.Error("the override is still there")
	}
}

func testFolder(t *testing.T, f *fixFixture) {
	f.pushTo("main", files{
		"web app/package.json":      readFile(t, filepath.Join(f.origin, "package.json")),
		"web app/package-lock.json": readFile(t, filepath.Join(f.origin, "package-lock.json")),
		"docs/absent.md":            "The checkout lacks this file.",
	})
	f.cloneFlags = []string{"--filter=blob:none", "--sparse"}
	f.earlierSteps = func() {
		name, value := f.header(readToken)
		f.git(f.workspace, "-c", name+"="+value, "sparse-checkout", "set", "web app")
	}
	f.inputs["path"] = "./web app/"
	f.scheduled("opened", true)
	f.expectCommit(fixBranch+"--web-app-3239905", "web app/package-lock.json")

	f.pushTo("main", files{"README": "unrelated"})
	f.scheduled("unchanged", true)
}

func testEarlierChange(t *testing.T, f *fixFixture) {
	f.earlierSteps = func() {
		lockfile := filepath.Join(f.workspace, "package-lock.json")
		writeFile(t, lockfile, readFile(t, lockfile)+"\n")
	}
	f.scheduled("", false).expectCommand(t, "::error", "An earlier step changed or made package-lock.json")
	f.expectPulls()
}

func testLongBody(t *testing.T, f *fixFixture) {
	const idLength = 1000
	for i := range bodyLimit/idLength + 1 {
		f.advise(fmt.Sprintf("LONG-%0*d", idLength, i), "pinned", "1.0.1")
	}
	f.advise("MAL-2026-1", "other", "1.0.1")
	f.scheduled("opened", false).expectCommand(t, "::error", "malware")
	expectText(t, "the body", f.expectPulls("open").Body, leafAdvisory, "cut short")
}

func testWrongJob(t *testing.T, f *fixFixture) {
	for message, change := range map[string]func(){
		"must be scan or fix":  func() { f.inputs["mode"] = "fixx" },
		"must differ":          func() { f.inputs["branch"] = "main" },
		"no valid name":        func() { f.inputs["branch"] = "a:b" },
		"checkout of a branch": func() { f.git(f.workspace, "checkout", "--quiet", "--detach") },
		"commits of its own":   func() { f.git(f.workspace, "commit", "--quiet", "--allow-empty", "--message=local") },
		"does not run on": func() {
			f.github["event_name"], f.github["event.pull_request.base.sha"] = "pull_request_target", f.gitHub.tip("main")
		},
	} {
		f.inputs, f.github["event_name"] = map[string]string{"mode": "fix"}, "schedule"
		f.earlierSteps = change
		f.scheduled("", false).expectCommand(t, "::error", message)
	}
	f.expectPulls()
}
