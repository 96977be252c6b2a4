package action_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/lab"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

const fixBranch = "fscan/fix/main"

// fixFixture is a scheduled job in mode fix. Its origin is a person's clone of what is on GitHub.
type fixFixture struct {
	*fixture
	gitHub *gitHub
	// cloneFlags go to the checkout.
	cloneFlags []string
	// seen is a file with all that the package manager could see of the job's variables and git's settings.
	seen string
}

// locked returns a project that a real package manager has locked.
func locked(t *testing.T, registry *lab.Lab, tool string, manifests files) files {
	i := slices.IndexFunc(lab.Managers, func(m lab.Manager) bool { return m.Tool == tool })
	p := registry.NewProject(t, lab.Managers[i], t.TempDir())
	for path, manifest := range manifests {
		p.Write(path, manifest)
	}
	p.Shell(p.Manager.Install)
	return p.Snapshot()
}

func newFixFixture(t *testing.T, registry *lab.Lab, main files) *fixFixture {
	f := &fixFixture{fixture: newFixture(t, main), gitHub: newGitHub(t), seen: filepath.Join(t.TempDir(), "seen")}
	f.git(f.origin, "remote", "add", "origin", f.gitHub.bare)
	f.git(f.origin, "push", "--quiet", "origin", "main")

	bin := t.TempDir()
	must(t, os.Symlink(testenv.Tool(t, "gh"), filepath.Join(bin, "gh")))
	for _, manager := range []string{"npm", "pnpm"} {
		const script = "#!/bin/sh\n{ env; git config --list; find %q %q -type f -name '*config' -exec cat {} +; } >>%q\nexec %q \"$@\"\n"
		watched := fmt.Appendf(nil, script, f.workspace, f.temp, f.seen, testenv.Tool(t, manager))
		must(t, os.WriteFile(filepath.Join(bin, manager), watched, 0o755))
	}
	maps.Copy(f.env, map[string]string{
		"PATH":                       bin + string(os.PathListSeparator) + f.env["PATH"],
		"GITHUB_SERVER_URL":          f.gitHub.url,
		"GITHUB_API_URL":             f.gitHub.url + "/api/v3",
		"npm_config_registry":        registry.Registry,
		"npm_config_fetch_retries":   "0",
		"npm_config_update_notifier": "false",
	})
	f.inputs["mode"] = "fix"
	f.github["event_name"] = "schedule"
	return f
}

// advise publishes an advisory for the versions of a package below fixed.
func (f *fixFixture) advise(id, name, fixed string) {
	f.osv.Put(feedtest.OSVRecord(id, name, fixed, time.Now()))
}

// pushTo commits a change to a branch on GitHub, as a person.
func (f *fixFixture) pushTo(name string, change files) string {
	f.switchTo(name)
	commit := f.commit(change)
	f.git(f.origin, "push", "--quiet", "origin", name)
	return commit
}

func (f *fixFixture) switchTo(name string) {
	f.git(f.origin, "fetch", "--quiet", "origin")
	f.git(f.origin, "checkout", "--quiet", "-B", name, "origin/"+name)
}

// show returns a file as the fix's branch has it.
func (f *fixFixture) show(path string) string {
	return f.git(f.gitHub.bare, "show", fixBranch+":"+path)
}

// header is how actions/checkout sends a token, and its setting's name.
func (f *fixFixture) header(token string) (name, value string) {
	credential := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + token))
	return "http." + f.gitHub.url + "/.extraheader", "AUTHORIZATION: basic " + credential
}

// scheduled checks out main and runs the Action. It wants this outcome, and the job to pass or not.
func (f *fixFixture) scheduled(outcome string, passes bool) *result {
	t := f.t
	t.Helper()
	must(t, os.RemoveAll(f.workspace))
	name, value := f.header(readToken)
	clone := append([]string{"-c", name + "=" + value, "clone", "--quiet", "--depth=1"}, f.cloneFlags...)
	f.git(f.origin, append(clone, f.gitHub.url+"/"+repository, f.workspace)...)
	f.cache = nil // So that each run has the advisories of its moment.
	f.gitHub.with(func() { f.gitHub.writes = nil })

	r := f.run()
	if r.outputs["pull-request"] != outcome || r.failed == passes {
		t.Fatalf("got pull-request=%q and failed=%t, want %q and %t", r.outputs["pull-request"], r.failed, outcome, !passes)
	}
	f.gitHub.with(func() {
		f.gitHub.followBranches()
		isPassive := outcome == "unchanged" || outcome == "held" || outcome == "declined"
		if isPassive && len(f.gitHub.writes) > 0 {
			t.Errorf("the pull request is %s, but the Action sent %q", outcome, f.gitHub.writes)
		}
	})
	seen, _ := os.ReadFile(f.seen) // It is absent until a manager has run.
	_, header := f.header(token)
	for what, text := range map[string]string{"the log": r.log, "the summary": r.summary, "the package manager": string(seen)} {
		if strings.Contains(text, token) || strings.Contains(text, header) {
			t.Errorf("%s got the token", what)
		}
	}
	return r
}

// expectPulls wants pull requests in these states, oldest first, and returns the last.
func (f *fixFixture) expectPulls(want ...string) (last pullRequest) {
	f.t.Helper()
	var got []string
	f.gitHub.with(func() {
		for _, pull := range f.gitHub.pulls {
			got, last = append(got, pull.State), *pull
		}
	})
	if fmt.Sprint(got) != fmt.Sprint(want) {
		f.t.Fatalf("the pull requests are %q, want %q", got, want)
	}
	return last
}

// expectCommit wants the branch to be one commit on top of main, which changes these files.
func (f *fixFixture) expectCommit(name string, paths ...string) {
	f.t.Helper()
	if parent := f.git(f.gitHub.bare, "rev-parse", name+"^"); parent != f.gitHub.tip("main") {
		f.t.Errorf("%s is not one commit on top of main", name)
	}
	if got := f.git(f.gitHub.bare, "diff", "--name-only", "main", name); got != strings.Join(paths, "\n") {
		f.t.Errorf("%s changes %q, want %q", name, got, paths)
	}
}

// closePull closes the latest pull request as a person, who leaves its branch.
func (f *fixFixture) closePull(merged bool) {
	f.gitHub.with(func() {
		f.gitHub.followBranches()
		pull := f.gitHub.pulls[len(f.gitHub.pulls)-1]
		pull.State = "closed"
		if merged {
			pull.MergedAt = new(time.Now().Format(time.RFC3339))
			f.git(f.gitHub.bare, "update-ref", "refs/heads/main", pull.Head.SHA)
		}
	})
}
