package main

import (
	"io"
	"net/http"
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

// offlineDBCommands returns a database file, and commands that succeed on it in this order.
func offlineDBCommands(t *testing.T) (string, [][]string) {
	dir := t.TempDir()
	list := filepath.Join(dir, "worm.txt")
	if err := os.WriteFile(list, []byte("fx-worm@1.0.0"), 0o666); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "test.db"), [][]string{
		{"import", "--malware", list}, {"status"}, {"status", "--format", "json"}, {"verify"},
		{"export", filepath.Join(dir, "snapshot")}, {"export", "-"}, {"remove", "worm.txt"},
	}
}

func TestDBFlagsGoAnywhere(t *testing.T) {
	path, commands := offlineDBCommands(t)
	flags := []string{"--offline", "--db", path}
	env := feedtest.LoopbackEnv(t)
	env["FSCAN_DB"] = t.TempDir() // a folder, so that a lost --db is an error
	for at := range 3 {
		for _, command := range commands {
			args := slices.Insert(append([]string{"db"}, command...), at, flags...)
			if o := runFscan(t, env, args...); o.code != exitOK {
				t.Errorf("%v: %+v", args, o)
			}
		}
		args := slices.Insert([]string{"db", "sync"}, at, flags...)
		if o := runFscan(t, env, args...); o.code != exitFailed || !strings.Contains(o.stderr, "--offline forbids") {
			t.Errorf("%v: %+v", args, o)
		}
	}
}

func TestDBCommandsTellOfLostOutput(t *testing.T) {
	path, commands := offlineDBCommands(t)
	_, closed := io.Pipe()
	closed.Close()
	for _, command := range append(commands, []string{"sync", "--source", "kev"}) {
		var stderr strings.Builder
		a := &app{stdout: closed, stderr: &stderr, getenv: feedtest.NewServices(t).Env.Getenv, getwd: os.Getwd, now: time.Now}
		code := a.run(t.Context(), append([]string{"db", "--db", path}, command...))
		if code != exitFailed || !strings.Contains(stderr.String(), "cannot write the output") {
			t.Errorf("%v: exit %d: %s", command, code, &stderr)
		}
	}
}

// Only the proxy knows the host. net/http reads the environment once, hence a process.
func TestSyncGoesThroughTheProxy(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Host == "feeds.test" {
			_, _ = w.Write(feedtest.KEVCatalogue("CVE-2026-120213"))
		}
	}))
	defer proxy.Close()
	command := exec.Command(testenv.Binary(t), "db", "sync", "--source", "kev", "--db", filepath.Join(t.TempDir(), "test.db"))
	command.Env = slices.Concat(os.Environ(), feedtest.EnvFor("http://feeds.test").List(), []string{"HTTP_PROXY=" + proxy.URL, "NO_PROXY=", "no_proxy="})
	if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), "up to date, 1 CVE") {
		t.Errorf("%v: %s", err, output)
	}
}
