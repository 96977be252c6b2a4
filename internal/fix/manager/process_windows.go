package manager

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// programCommand runs a program. Package managers are batch files here, which cmd.exe runs by its own rules of quoting.
func programCommand(ctx context.Context, program string, args ...string) *exec.Cmd {
	if extension := strings.ToLower(filepath.Ext(program)); extension != ".cmd" && extension != ".bat" {
		return exec.CommandContext(ctx, program, args...)
	}
	line, err := batchLine(append([]string{program}, args...))
	cmd := shellCommand(ctx, line)
	if err != nil {
		cmd.Err = err
	}
	return cmd
}

// batchLine returns the line by which cmd.exe hands these words to a batch file unchanged.
func batchLine(words []string) (string, error) {
	quoted := make([]string, len(words))
	percentSigns := 0
	for i, word := range words {
		// Quotes do not stop %NAME% from being replaced, even if it spans words.
		if percentSigns += strings.Count(word, "%"); percentSigns > 1 || strings.ContainsAny(word, "\"\r\n") {
			return "", fmt.Errorf("cmd.exe cannot pass on %q, because of a quote, a line break or a percent sign", word)
		}
		quoted[i] = word
		if word == "" || strings.ContainsAny(word, " \t&|<>^(),;=") {
			// To the program behind the batch file, a backslash before the closing quote would escape it.
			backslashes := word[len(strings.TrimRight(word, `\`)):]
			quoted[i] = `"` + word + backslashes + `"`
		}
	}
	return strings.Join(quoted, " "), nil
}

// shellCommand spells out the command line, since cmd.exe does not read Go's quoting.
// With /s it drops the outer quotes, and no others.
func shellCommand(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /v:off /s /c "` + command + `"`}
	return cmd
}

// runWithChildren runs cmd. When it ends or is cancelled, so do the programs that it started.
func runWithChildren(cmd *exec.Cmd) error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(job)
	defer windows.TerminateJobObject(job, 1)
	cmd.Cancel = func() error {
		defer windows.TerminateJobObject(job, 1)
		return cmd.Process.Kill()
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	// Children join their parent's job. This fails for a program that has ended already.
	_ = cmd.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	return cmd.Wait()
}
