package main

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
)

// outcome is what one run of the command left.
type outcome struct {
	code           int
	stdout, stderr string
}

// runFscan runs the command in this process. env must keep it on loopback.
func runFscan(t *testing.T, env feedtest.Env, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	a := &app{stdout: &stdout, stderr: &stderr, getenv: env.Getenv, getwd: os.Getwd, now: time.Now}
	code := a.run(t.Context(), args)
	return outcome{code, stdout.String(), stderr.String()}
}

func decodeOutput[T any](t *testing.T, o outcome) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(o.stdout), &value); err != nil {
		t.Fatalf("exit %d, %v: %s", o.code, err, o.stderr)
	}
	return value
}
