// Package gitref asks git about a repository: which files it tracks, what they held at
// a ref, and how they changed. It never checks anything out, so no hook or filter runs.
package gitref

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Root returns the top folder of the repository that holds the absolute path dir.
func Root(dir string) (string, bool) {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

// Tracked lists the files that git tracks below dir, relative to it.
func Tracked(ctx context.Context, dir string) ([]string, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	// Git runs at the top, since it would take a committed folder that looks like a
	// bare repository for one, and list nothing.
	root, _ := Root(dir)
	below, err := filepath.Rel(root, dir)
	if err != nil {
		return nil, err
	}
	below = filepath.ToSlash(below)
	out, err := output(ctx, root, "--literal-pathspecs", "ls-files", "-z", "--recurse-submodules", "--", below)
	files := strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
	for i, file := range files {
		files[i] = strings.TrimPrefix(file, below+"/")
	}
	return files, err
}

func command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	// A repository's configuration can name a program as its file monitor.
	settings := []string{"-c", "core.fsmonitor=false"}
	// It can also have commits listed in an encoding such as UTF-16.
	settings = append(settings, "-c", "i18n.logOutputEncoding=UTF-8")
	cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
	cmd.Dir = dir
	// In a partial clone git would fetch what is missing; a scan must not.
	cmd.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_TERMINAL_PROMPT=0")
	// A replaced commit is still what every other clone installs from.
	cmd.Env = append(cmd.Env, "GIT_NO_REPLACE_OBJECTS=1")
	// Hooks are run with GIT_DIR set, which makes git take dir for the top folder.
	if root, ok := Root(dir); ok && os.Getenv("GIT_DIR") != "" {
		cmd.Env = append(cmd.Env, "GIT_DIR="+filepath.Join(root, ".git"), "GIT_WORK_TREE="+root)
	}
	return cmd
}

// output runs git, and on failure returns what git said as the error.
func output(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := command(ctx, dir, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New("git: " + string(bytes.TrimSpace(exit.Stderr)))
	}
	return string(out), err
}

// stream runs git on the input, and lets read take the output as it comes.
func stream(ctx context.Context, dir, input string, args []string, read func(*bufio.Reader) error) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	var complaint bytes.Buffer
	// Git would otherwise keep whole packs mapped, so that its memory grew with the repository.
	limits := []string{"-c", "core.packedGitWindowSize=16m", "-c", "core.packedGitLimit=64m"}
	cmd := command(running, dir, append(limits, args...)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaint
	cmd.Env = append(cmd.Env, "GIT_FLUSH=0") // or git writes to a pipe once for each commit
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	readErr := read(bufio.NewReaderSize(out, 64<<10))
	if readErr != nil {
		stop()
	}
	err = cmd.Wait()
	if err != nil && complaint.Len() > 0 {
		err = errors.New("git: " + strings.TrimSpace(complaint.String()))
	}
	return cmp.Or(ctx.Err(), readErr, err)
}
