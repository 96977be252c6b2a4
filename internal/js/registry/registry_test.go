package registry

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

type files = testenv.Files

var now = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)

// routerIn is for the repository "app" below root, and a user whose home is "home" unless env says.
func routerIn(t *testing.T, root string, env feedtest.Env, patience time.Duration) *Router {
	all := feedtest.Env{"HOME": filepath.Join(root, "home")}
	for name, value := range env {
		all[name] = strings.ReplaceAll(value, "ROOT", root)
	}
	app := filepath.Join(root, "app")
	client := New(Options{Getenv: all.Getenv, Scanned: []string{app}, CacheFolder: filepath.Join(root, "cache"), Now: now, Patience: patience})
	t.Cleanup(client.Close)
	return client.For(app)
}

func about(name, version string) Question {
	return Question{Name: name, New: []string{version}, Recent: now.AddDate(0, 0, -30)}
}

// Nothing is sent here: the test only asks whom a request would go to.
func TestWhoIsAsked(t *testing.T) {
	const public, own, other, nobody = "https://registry.npmjs.org", "https://own.example.com/npm/", "https://other.example.com", ""
	for title, test := range map[string]struct {
		files      files
		env        feedtest.Env
		host, want string
	}{
		"no route":                 {want: public},
		"a public address":         {host: "registry.yarnpkg.com", want: public},
		"another address":          {host: "other.example.com", want: nobody},
		"the user's file":          {files: files{"home/.npmrc": "\ufeffregistry=${OWN}\r\n"}, env: feedtest.Env{"OWN": own}, host: "own.example.com", want: own},
		"a named user's file":      {files: files{"ci/rc": "registry=" + own}, env: feedtest.Env{"NPM_CONFIG_USERCONFIG": "ROOT/ci/rc"}, want: own},
		"the user's variable":      {files: files{"home/.npmrc": "registry=" + other}, env: feedtest.Env{"npm_config_registry": own}, want: own},
		"fscan's variable":         {files: files{"home/.npmrc": "registry=" + other}, env: feedtest.Env{"FSCAN_REGISTRY_URL": own}, want: own},
		"a scope keeps its route":  {files: files{"home/.npmrc": "@corp:registry=" + own}, env: feedtest.Env{"FSCAN_REGISTRY_URL": other}, want: own},
		"the project agrees":       {files: files{"home/.npmrc": "registry=" + own, "app/.npmrc": "registry=" + strings.TrimSuffix(own, "/")}, want: own},
		"another scope's route":    {files: files{"app/.npmrc": "@other:registry=" + other}, want: public},
		"the project's .npmrc":     {files: files{"app/.npmrc": "@corp:registry=" + other}, want: nobody},
		"the project's variable":   {files: files{"app/.npmrc": "registry=${OWN}"}, env: feedtest.Env{"OWN": public}, want: nobody},
		"the project's userconfig": {files: files{"app/.npmrc": "userconfig=./more"}, want: nobody},
		"a folder above":           {files: files{".yarnrc.yml": "npmRegistryServer: " + other}, want: nobody},
		"pnpm's scopes":            {files: files{"app/pnpm-workspace.yaml": "registries:\n  '" + other + "': {scopes: ['@corp']}"}, want: nobody},
		"unreadable settings":      {files: files{"app/bunfig.toml": "[install"}, want: nobody},
		"the user's Yarn":          {files: files{"home/.yarnrc.yml": "npmScopes: {corp: {npmRegistryServer: '" + other + "'}}"}, want: nobody},
		"the user's bun":           {files: files{"home/.bunfig.toml": "[install.scopes]\ncorp = '" + other + "'"}, want: nobody},
		"the user's pnpm":          {files: files{"home/.config/pnpm/rc": "@corp:registry=" + other}, want: nobody},
		"npm's global file":        {files: files{"opt/bin/node": "", "opt/etc/npmrc": "@corp:registry=" + other}, env: feedtest.Env{"PATH": "ROOT/opt/bin"}, want: nobody},
		"the user's prefix":        {files: files{"home/.npmrc": "prefix=~/npm", "home/npm/etc/npmrc": "registry=" + other}, want: nobody},
		"Yarn's variable":          {env: feedtest.Env{"YARN_NPM_REGISTRY_SERVER": other}, want: nobody},
		"home is the project":      {files: files{"app/.npmrc": "registry=" + other}, env: feedtest.Env{"HOME": "ROOT/app"}, want: nobody},
		"the project is in home":   {files: files{".npmrc": "registry=${OWN}"}, env: feedtest.Env{"HOME": "ROOT", "OWN": own}, want: own},
		"npx's variable":           {env: feedtest.Env{"npm_command": "exec", "npm_config_registry": other}, want: nobody},
		"npx's userconfig":         {files: files{"ci/rc": "registry=" + other}, env: feedtest.Env{"npm_command": "exec", "npm_config_userconfig": "ROOT/ci/rc"}, want: nobody},
		"npx repeats the user":     {files: files{"home/.npmrc": "registry=" + own}, env: feedtest.Env{"npm_command": "exec", "npm_config_registry": own}, want: own},
	} {
		router := routerIn(t, test.files.Write(t, t.TempDir()), test.env, 0)
		got := nobody
		if router.MayAsk("@corp/kit", test.host) {
			got, _ = router.settings.registryOf("@corp/kit")
		}
		if got != test.want {
			t.Errorf("%s: asks %q, want %q", title, got, test.want)
		}
	}
}

func TestCredentialsStayWithTheirHost(t *testing.T) {
	own, next := feedtest.NewRegistry(t), feedtest.NewRegistry(t, feedtest.Release{Name: "kit", Version: "1.0.0", Published: now.AddDate(-1, 0, 0)})
	own.Fail(feedtest.Status(http.StatusFound, "", "Location", next.URL+"/kit"), nil)
	place := strings.TrimPrefix(own.URL, "http:")
	root := files{
		"home/.npmrc": fmt.Sprintf("%s/:_authToken=short\n%[1]s/npm/:_authToken=${TOKEN}\n%[1]s/np:_authToken=beside", place),
		"app/.npmrc":  fmt.Sprintf("%s/npm/kit:_authToken=${TOKEN}\n%s/:_authToken=${TOKEN}", place, strings.TrimPrefix(next.URL, "http:")),
	}.Write(t, t.TempDir())
	router := routerIn(t, root, feedtest.Env{"FSCAN_REGISTRY_URL": own.URL + "/npm", "TOKEN": "s3cret"}, 0)
	if answer := router.Ask(t.Context(), []Question{about("kit", "1.0.0")})[0]; len(answer.Releases) != 1 {
		t.Fatalf("got %+v", answer)
	}
	for registry, want := range map[*feedtest.Registry]string{own: "Bearer s3cret", next: ""} {
		if got := registry.Requests()[0].Header.Get("Authorization"); got != want {
			t.Errorf("got the credentials %q, want %q", got, want)
		}
	}
	kept, _ := filepath.Glob(filepath.Join(root, "cache", "*"))
	if text, _ := os.ReadFile(kept[0]); strings.Contains(string(text), "s3cret") {
		t.Errorf("the cache holds the token: %s", text)
	}
}

func TestOnlyWhatIsNeededIsFetched(t *testing.T) {
	registry := feedtest.NewRegistry(t,
		feedtest.Release{Name: "old", Version: "1.0.0", Published: now.AddDate(-1, 0, 0)},
		feedtest.Release{Name: "@scope/recent", Version: "1.0.0", Published: now.AddDate(0, 0, -10)},
		feedtest.Release{Name: "fresh", Version: "1.0.0", Published: now.Add(-time.Hour)})
	root := t.TempDir()
	for _, want := range []map[string]int{{"/old": 1, "/@scope%2frecent": 2, "/fresh": 2, "/absent": 2}, {"/fresh": 2, "/absent": 2}} {
		questions := []Question{about("old", "1.0.0"), about("@scope/recent", "1.0.0"), about("fresh", "1.0.0"), about("absent", "1.0.0")}
		answers := routerIn(t, root, feedtest.Env{"FSCAN_REGISTRY_URL": registry.URL}, 0).Ask(t.Context(), questions)
		if got := answers[1].Releases["1.0.0"].Published; !got.Equal(now.AddDate(0, 0, -10)) {
			t.Errorf("published %v", got)
		}
		got := map[string]int{}
		for _, request := range registry.Requests() {
			got[request.URL.EscapedPath()]++
		}
		if !maps.Equal(got, want) {
			t.Errorf("got the requests %v, want %v", got, want)
		}
	}
}

func TestAFaultIsNeverAnAnswer(t *testing.T) {
	faults := feedtest.Faults()
	faults["hang"] = func(_ http.ResponseWriter, r *http.Request, _ []byte) { <-r.Context().Done() }
	faults["no access"] = feedtest.Status(http.StatusUnauthorized, "")
	for title, fault := range faults {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			registry := feedtest.NewRegistry(t)
			registry.Change(func() { registry.AnyNameHas = "1.0.0" })
			registry.Fail(fault, nil)
			var questions []Question
			for i := range 100 {
				questions = append(questions, about(fmt.Sprint("kit-", i), "1.0.0"))
			}
			router := routerIn(t, t.TempDir(), feedtest.Env{"FSCAN_REGISTRY_URL": registry.URL}, 400*time.Millisecond)
			for _, answer := range router.Ask(t.Context(), questions) {
				if answer.Err == nil {
					t.Fatalf("got %+v", answer)
				}
			}
			if sent := len(registry.Requests()); title == "hang" && sent >= len(questions) {
				t.Errorf("waited for all %d requests", sent)
			}
		})
	}
}

func TestOddFieldsAreAbsent(t *testing.T) {
	text := `{"time": {"1.0.0": 5}, "versions": {"0.1.0": 7, "1.0.0": {"scripts": "none", "dist": null, "dependencies": null}}}`
	releases, err := readReleases(strings.NewReader(text), []string{"1.0.0+build"})
	if got, has := releases["1.0.0+build"]; err != nil || !has || fmt.Sprint(got) != fmt.Sprint(Release{}) {
		t.Errorf("got %+v, %v", releases, err)
	}
}
