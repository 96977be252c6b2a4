//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

func TestClosedPipeIsAnErrorAndCostsNoFile(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	defer writer.Close()
	file := filepath.Join(t.TempDir(), "report.json")
	var stderr strings.Builder
	command := exec.Command("fscan", "--db", "builtin", "--fail-on", "none", "-o", "json="+file, filepath.Join(testenv.Root(t), "testdata", "demo"))
	command.Stdout, command.Stderr = writer, &stderr
	if err := command.Run(); command.ProcessState.ExitCode() != exitFailed || !strings.Contains(stderr.String(), "closed the pipe") {
		t.Errorf("%v: %s", err, &stderr)
	}
	if _, err := os.Stat(file); err != nil {
		t.Error(err)
	}
}
