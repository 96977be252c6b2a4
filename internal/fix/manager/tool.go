package manager

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/fix/edit"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

const (
	queryTimeout   = 2 * time.Minute
	resolveTimeout = 20 * time.Minute
)

// tool runs one package manager in a sandbox.
type tool struct {
	name    string
	path    string
	version semver.Version
	env     Environment
	box     *Sandbox
}

// findPrograms searches the absolute folders of PATH. A relative one would be
// the project's to fill.
func findPrograms(name string, env Environment) (programs []string) {
	list, _ := env.lookup("PATH")
	for _, dir := range filepath.SplitList(list) {
		program, err := exec.LookPath(filepath.Join(dir, name))
		if err == nil && filepath.IsAbs(dir) && !slices.Contains(programs, program) {
			programs = append(programs, program)
		}
	}
	return programs
}

// run returns the program's standard output.
func (t *tool) run(ctx context.Context, timeout time.Duration, args ...string) ([]byte, error) {
	return t.runIn(ctx, t.box.mirror(t.box.projectDir), timeout, args...)
}

func (t *tool) runIn(ctx context.Context, dir string, timeout time.Duration, args ...string) ([]byte, error) {
	t.box.runs.Add(1)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd := programCommand(limited, t.path, args...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Env = dir, t.env.list()
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = 2 * time.Second
	err := runWithChildren(cmd)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return nil, fmt.Errorf("%s %s gave no answer in %v: %w", t.name, args[0], timeout, limited.Err())
	case err != nil:
		return nil, t.failure(args[0], stderr.String()+"\n"+stdout.String(), err)
	}
	return stdout.Bytes(), nil
}

func (t *tool) failure(verb, output string, cause error) error {
	output = strings.ReplaceAll(output, t.box.temp, "")
	if runtime.GOOS == "windows" {
		output = strings.ReplaceAll(output, filepath.ToSlash(t.box.temp), "")
	}
	return &runError{command: t.name + " " + verb, output: output, cause: cause}
}

// runOn runs a command on f and returns the lockfile that it leaves.
func (t *tool) runOn(ctx context.Context, f edit.Files, args ...string) ([]byte, error) {
	if err := t.box.write(f); err != nil {
		return nil, err
	}
	if _, err := t.run(ctx, resolveTimeout, args...); err != nil {
		return nil, err
	}
	return os.ReadFile(t.box.mirror(t.box.original(t.box.Lockfile)))
}
