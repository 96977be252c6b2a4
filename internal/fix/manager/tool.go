package manager

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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
	env     environment
	box     *Sandbox
}

// findPrograms searches the absolute folders of PATH. A relative one would be
// the project's to fill.
func findPrograms(name string, env environment) (programs []string) {
	list, _ := env.lookup("PATH")
	for _, dir := range filepath.SplitList(list) {
		if program, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(dir) && !slices.Contains(programs, program) {
			programs = append(programs, program)
		}
	}
	return programs
}

// runError is a run that ended badly, with all that it printed.
type runError struct {
	command string
	output  string
	cause   error
}

func (e *runError) Error() string {
	return fmt.Sprintf("%s failed: %s", e.command, summarize(e.output, e.cause))
}

// Mentions reports whether a failed run printed any of the phrases, in any case.
func Mentions(err error, phrases ...string) bool {
	failure, ok := errors.AsType[*runError](err)
	for i := 0; ok && i < len(phrases); i++ {
		if strings.Contains(strings.ToLower(failure.output), strings.ToLower(phrases[i])) {
			return true
		}
	}
	return false
}

func IsUnreachable(err error) bool {
	return errors.Is(err, context.DeadlineExceeded) || Mentions(err, "ECONNREFUSED", "ECONNRESET", "ENOTFOUND", "EAI_AGAIN", "ETIMEDOUT",
		"ConnectionRefused", "connection refused", "error sending request", "trouble with your network", "FailedToOpenSocket")
}

func isUnauthorized(err error) bool { return Mentions(err, "401 Unauthorized", "YN0033", "YN0041") }

func IsTooNew(err error) bool {
	return Mentions(err, "with a date before", "NO_MATURE_MATCHING_VERSION", "minimumReleaseAge", "minimum-release-age", "YN0016")
}

// run returns the program's standard output.
func (t *tool) run(ctx context.Context, timeout time.Duration, args ...string) ([]byte, error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd := exec.CommandContext(limited, t.path, args...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Env = t.box.Mirror(t.box.project), t.env.list()
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = 2 * time.Second
	stopWithChildren(cmd)
	err := cmd.Run()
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

// resolve runs a command on f and returns the lockfile that it leaves.
func (t *tool) resolve(ctx context.Context, f edit.Files, args ...string) ([]byte, error) {
	if err := t.box.Write(f); err != nil {
		return nil, err
	}
	if _, err := t.run(ctx, resolveTimeout, args...); err != nil {
		return nil, err
	}
	return os.ReadFile(t.box.Mirror(t.box.original(t.box.Lockfile)))
}

// summarize picks the lines of a manager's output that say what went wrong. They
// may end up in a pull request, so credentials in addresses are left out.
func summarize(output string, cause error) string {
	output = regexp.MustCompile(`\x1b\[[0-9;]*m|(//)[^/\s@]+@`).ReplaceAllString(output, "$1")
	noise := regexp.MustCompile(`(?i)^(npm (warn|notice)|\[?warn|info |progress|resolv|yarn \w+ v|bun \w+ v|\[\d/\d\]|at |[{}]|"|➤ YN0000)|complete log|^npm error( (code|errno|syscall) .*)?$`)
	prefix := regexp.MustCompile(`^(npm (error|ERR!)|error:?|Error:|[➤×│╰─▶ ]+)\s*`)
	var lines []string
	for line := range strings.Lines(output) {
		if line = strings.Join(strings.Fields(line), " "); line != "" && !noise.MatchString(line) && len(lines) < 4 {
			lines = append(lines, prefix.ReplaceAllString(line, ""))
		}
	}
	// With --json, Yarn and pnpm 12 give the reason only as a field.
	field := regexp.MustCompile(`"(?:message|type":"error".*"data)": ?("(?:[^"\\]|\\.)*")`).FindStringSubmatch(output)
	if message := ""; len(lines) == 0 && field != nil && json.Unmarshal([]byte(field[1]), &message) == nil {
		lines = strings.Fields(message)
	}
	summary := []rune(strings.Join(lines, " "))
	if len(summary) == 0 {
		summary = []rune(strings.Join(strings.Fields(output), " "))
	}
	if len(summary) == 0 {
		return cause.Error()
	}
	if len(summary) > 300 {
		return string(summary[:300]) + "…"
	}
	return string(summary)
}
