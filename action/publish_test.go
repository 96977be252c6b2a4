package action_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// The real npm publishes to a stand-in that takes only a token that it traded for the job's identity.
func TestTrustedPublishing(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("releases are made on Linux")
	}
	t.Parallel()
	root, npm := t.TempDir(), testenv.Tool(t, "npm")
	script := filepath.Join(root, "scripts", "publish-npm")
	writeFile(t, script, readFile(t, glob(t, "scripts/publish-npm")[0]))
	var want []string
	for _, name := range []string{"fscan-darwin-x64", "fscan-linux-x64", "fscan-win32-x64", "fscan"} {
		folder := filepath.Join(root, "dist", "npm", name)
		writeFile(t, filepath.Join(folder, "package.json"), `{"name": "@fscan-dev/`+name+`", "version": "1.0.0"}`)
		lint(t, filepath.Dir(folder), "tar", "-czf", "fscan-dev-"+name+"-1.0.0.tgz", name)
		want = append(want, "@fscan-dev/"+name)
	}

	published := make(chan string, len(want))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, isExchange := strings.CutPrefix(r.URL.Path[1:], "-/npm/v1/oidc/token/exchange/package/")
		switch given := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); {
		case name == "identity" && given == token:
			fmt.Fprint(w, `{"value": "the-jobs-identity"}`)
		case isExchange && given == "the-jobs-identity":
			fmt.Fprintf(w, `{"token": "for-%s"}`, name)
		case r.Method == http.MethodPut && given == "for-"+name:
			published <- name
			fmt.Fprint(w, "{}")
		default:
			refuse(w, http.StatusNotFound, "Not found")
		}
	}))
	defer server.Close()

	publish := func(variables ...string) (string, error) {
		command := exec.Command("bash", script)
		command.Env = append(variables, "PATH="+filepath.Dir(npm)+":"+os.Getenv("PATH"), "HOME="+root, "GITHUB_ACTIONS=true",
			"npm_config_registry="+server.URL+"/", "npm_config_update_notifier=false")
		output, err := command.CombinedOutput()
		return string(output), err
	}
	if output, err := publish(); err == nil || !strings.Contains(output, "id-token: write") {
		t.Errorf("a job without an identity got %v: %s", err, output)
	}
	output, err := publish("ACTIONS_ID_TOKEN_REQUEST_URL="+server.URL+"/identity", "ACTIONS_ID_TOKEN_REQUEST_TOKEN="+token)
	if strings.Contains(output, "or later, and this is") && os.Getenv("FSCAN_TEST_TOOLS") == "" {
		testenv.Skip(t, output)
	}
	var got []string
	for len(published) > 0 {
		got = append(got, <-published)
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("published %q, want %q: %v\n%s", got, want, err, output)
	}
}
