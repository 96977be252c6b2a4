package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected output in the transcripts")

// TestMain lets transcripts run fscan with its clock stopped at $NOW.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"fscan": func() {
		a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, getwd: os.Getwd, now: time.Now}
		if now, err := time.Parse(time.RFC3339, os.Getenv("NOW")); err == nil {
			a.now = func() time.Time { return now }
		}
		os.Exit(a.run(context.Background(), os.Args[1:]))
	}})
}

// TestTranscripts runs testdata/script. Beside testscript's own commands:
//
//	exits CODE COMMAND...   runs a command and checks its exit code
//	demo DIR                copies the demo project to DIR
//	serve-osv DIR           serves the records in DIR as the osv source
func TestTranscripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join("testdata", "script"),
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, feedtest.LoopbackEnv(t).List()...)
			env.Vars = append(env.Vars, "NOW=2026-12-25T12:00:00Z", "FSCAN_DB="+filepath.Join(env.WorkDir, ".cache", "test.db"),
				"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
				"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exitsCommand,
			"demo": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.CopyFS(ts.MkAbs(args[0]), os.DirFS(filepath.Join(testenv.Root(t), "testdata", "demo"))))
			},
			"serve-osv": func(ts *testscript.TestScript, _ bool, args []string) {
				// A withdrawal of today counts as no advisory, and shows that the server has not stopped.
				today := fmt.Appendf(nil, `{"id": "OLD-1", "modified": %q, "withdrawn": %[1]q}`, ts.Getenv("NOW"))
				ts.Setenv("FSCAN_OSV_URL", feedtest.NewOSV(t, append(feedtest.ReadFolder(t, ts.MkAbs(args[0])), today)...).URL)
			},
		},
	})
}

func exitsCommand(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
