//go:build unix

package npm_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// launcher installs the launcher beside a platform package whose program is the
// given shell script, or beside none if that is empty.
func launcher(t *testing.T, script string, mode os.FileMode, args ...string) *exec.Cmd {
	t.Helper()
	node := testenv.Tool(t, "node")
	scope := filepath.Join(t.TempDir(), "node_modules", "@fscan-dev")
	if err := os.CopyFS(filepath.Join(scope, "fscan"), os.DirFS("fscan")); err != nil {
		t.Fatal(err)
	}
	if script != "" {
		bin := filepath.Join(scope, "fscan-"+runtime.GOOS+"-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1), "bin")
		if err := os.MkdirAll(bin, 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(bin, "fscan"), []byte("#!/bin/sh\n"+script), mode); err != nil {
			t.Fatal(err)
		}
	}
	return exec.Command(node, append([]string{filepath.Join(scope, "fscan", "bin", "fscan.js")}, args...)...)
}

func TestLauncherEndsAsTheProgramDoes(t *testing.T) {
	for _, test := range []struct {
		name, script string
		mode         os.FileMode
		state, says  string
	}{
		{"arguments and input", `printf '[%s]' "$@"; cat`, 0o755, "exit status 0", `[a b][$HOME "c"]input`},
		{"exit code", "echo incomplete >&2; exit 3", 0o755, "exit status 3", "incomplete"},
		{"terminated", "kill -TERM $$", 0o755, "signal: terminated", ""},
		{"killed", "kill -KILL $$", 0o755, "signal: killed", ""},
		{"no platform package", "", 0, "exit status 2", "optional dependencies"},
		{"not executable", "exit 0", 0o644, "exit status 2", "cannot start"},
	} {
		t.Run(test.name, func(t *testing.T) {
			command := launcher(t, test.script, test.mode, "a b", `$HOME "c"`)
			command.Stdin = strings.NewReader("input")
			output, _ := command.CombinedOutput()
			if state := command.ProcessState.String(); state != test.state || !strings.Contains(string(output), test.says) {
				t.Errorf("got %s and %q, want %s and %q", state, output, test.state, test.says)
			}
		})
	}
}

func TestLauncherPassesSignalsOn(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			command := launcher(t, `trap 'kill $!; exit 42' INT TERM HUP; sleep 20 & echo ready; wait`, 0o755)
			stdout, err := command.StdoutPipe()
			if err != nil {
				t.Fatal(err)
			}
			if err := command.Start(); err != nil {
				t.Fatal(err)
			}
			if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
				t.Fatal(err)
			}
			if err := command.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			if err := command.Wait(); command.ProcessState.ExitCode() != 42 {
				t.Errorf("got %v, want the exit code 42 of the program's own handler", err)
			}
		})
	}
}
