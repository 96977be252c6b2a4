package fix_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// These are cases of TestProjectsOfEveryShape.

func testShrinkwrap(p *project) {
	check(os.Rename(filepath.Join(p.Dir, "package-lock.json"), filepath.Join(p.Dir, "npm-shrinkwrap.json")))
	if reason := p.fix(1).Remaining[0].Reason; !strings.HasSuffix(reason, "no longer reads npm-shrinkwrap.json.") {
		p.T.Errorf("got %s", reason)
	}
}

func testMissingVersion(p *project) {
	gone := strings.NewReplacer(`"plain": "1.0.0"`, `"plain": "1.0.9"`,
		"plain@npm:1.0.0\":\n  version: 1.0.0", "plain@npm:1.0.9\":\n  version: 1.0.9",
		"plain@npm:1.0.0", "plain@npm:1.0.9", `plain: "npm:1.0.0"`, `plain: "npm:1.0.9"`)
	p.Write("package.json", gone.Replace(p.Read("package.json")))
	// Yarn looks a lockfile of an older form up again.
	_, entries, _ := strings.Cut(gone.Replace(p.Read("yarn.lock")), "\n  cacheKey:")
	p.Write("yarn.lock", "__metadata:\n  version: 8\n  cacheKey:"+entries)
	left := p.fix(1).Remaining[0]
	if left.Code != "manager-failed" || !strings.Contains(left.Reason, `failed to return reference "1.0.9"`) {
		p.T.Errorf("got %s: %s", left.Code, left.Reason)
	}
}

// preferAddresses sets the machine to write download addresses into a lockfile, or to leave them out.
func (p *project) preferAddresses(wanted bool) {
	p.Env = append(p.Env, fmt.Sprint("npm_config_omit_lockfile_registry_resolved=", !wanted),
		fmt.Sprint("pnpm_config_lockfile_include_tarball_url=", wanted))
}

func writeInStyle(hasAddresses bool) func(*project) {
	return func(p *project) {
		declaring(`"leaf": "1.0.0", "plain": "1.0.0"`)(p)
		p.preferAddresses(hasAddresses)
	}
}

func testStyle(hasAddresses bool) func(*project) {
	return func(p *project) {
		p.preferAddresses(!hasAddresses)
		p.Env = append(p.Env, "npm_config_format_package_lock=false")
		before := p.Read(p.Manager.Lockfile)
		p.expect("steps", methods(p.fix(0)), "leaf:direct")
		style := func(text string) string {
			return fmt.Sprint(strings.Count(text, ".tgz"), " addresses in lines: ", strings.Count(text, "\n"))
		}
		p.expect("the style", style(p.Read(p.Manager.Lockfile)), style(before))
		p.expect("having addresses", fmt.Sprint(strings.Contains(before, ".tgz")), fmt.Sprint(hasAddresses))
	}
}

// testToken follows the advice for a registry that wants a token, which is where that manager's users keep it.
func testToken(p *project) {
	registry := httputil.NewSingleHostReverseProxy(must(url.Parse(p.Registry)))
	private := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer s3cret" {
			http.Error(w, "Unauthorized", http.StatusUnauthorized)
			return
		}
		r.Header.Del("Authorization")
		registry.ServeHTTP(w, r)
	}))
	defer private.Close()
	home := p.T.TempDir()
	p.Env = append(p.Env, "HOME="+home)
	p.UseRegistry(private.URL + "/")
	line := strings.TrimPrefix(private.URL, "http:") + "/:_authToken=${NPM_TOKEN}\n"
	switch p.Manager.Program {
	case "yarn":
		p.Write(".yarnrc.yml", "npmAlwaysAuth: true\nnpmAuthToken: ${NPM_TOKEN}\n")
		p.Write(".env.yarn", "NPM_TOKEN=s3cret\n")
	case "bun":
		p.Write(".npmrc", "registry="+private.URL+"/\n"+line)
		p.Write(".env", "export NPM_TOKEN='s3cret' # Mine.\n")
	default:
		p.Write(".npmrc", line)
		p.Env = append(p.Env, "NPM_TOKEN=s3cret")
	}
	left := p.fix(1).Remaining[0]
	if !strings.HasSuffix(left.Next, "pass --pass-env NPM_TOKEN.") {
		p.T.Fatalf("got %s: %s %s", left.Code, left.Reason, left.Next)
	}
	if strings.Contains(left.Next, "~/.npmrc") {
		check(os.WriteFile(filepath.Join(home, ".npmrc"), []byte(line), 0o600))
	}
	p.expect("steps", methods(p.fix(0, "--pass-env", "NPM_TOKEN")), "leaf:direct")
}

// testFewRuns fails when a manager's new release no longer answers many questions at once.
func testFewRuns(p *project) {
	// Its version, the project as it is, the questions, and the upgrades. Yarn 1 also lists its settings.
	want := 4
	if p.Manager.Tool == "yarn" {
		want++
	}
	p.expect("runs", fmt.Sprint(p.fix(0, "--dry-run").ManagerRuns), fmt.Sprint(want))
}
