package manager

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// echoingBatchFile passes its arguments on as yarn.cmd does, to a program that prints them.
func echoingBatchFile(t *testing.T) string {
	t.Setenv("PLAY", "echo")
	const name = "Program Files (x86)/yarn.cmd"
	return filepath.Join(writeTree(t, map[string]string{name: "@echo off\r\n\"" + os.Args[0] + "\" %*\r\n"}), name)
}

func expectArguments(t *testing.T, cmd *exec.Cmd, args ...string) {
	t.Helper()
	if got, err := cmd.CombinedOutput(); err != nil || string(got) != fmt.Sprintf("%q", args) {
		t.Errorf("got %s, %v; want %q", got, err, args)
	}
}

func TestBatchFileGetsItsArguments(t *testing.T) {
	yarn := echoingBatchFile(t)
	for _, args := range [][]string{
		{"--version"},
		{"install", "--cache-folder", `C:\Users\Ann Lee\Temp\cache`},
		{`C:\Ann Lee\`, "", "last"},
		{"a@^1.0.0", "a@>=1 <2 || 3", `C:\R&D`, "--registry=https://registry.example.com/"},
	} {
		expectArguments(t, programCommand(t.Context(), yarn, args...), args...)
	}
	for _, args := range [][]string{{`a"b`}, {"a\nb"}, {"%PATH%"}, {"%PATH:", "=%"}} {
		if cmd := programCommand(t.Context(), yarn, args...); cmd.Run() == nil || cmd.Process != nil {
			t.Errorf("%q was passed on", args)
		}
	}
}

func TestShellKeepsTheUsersQuotes(t *testing.T) {
	expectArguments(t, shellCommand(t.Context(), `"`+echoingBatchFile(t)+`" test "two words"`), "test", "two words")
}
