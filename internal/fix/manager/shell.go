package manager

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Shell runs the user's command in dir, and returns the end of its output. A limit of zero is none.
func (s *Sandbox) Shell(ctx context.Context, dir, command string, env Environment, limit time.Duration) (string, error) {
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	cmd, output := shellCommand(ctx, command), &tail{}
	cmd.Dir, cmd.Env = dir, env.forCommand(s, dir).list()
	cmd.Stdout, cmd.Stderr = output, output
	cmd.WaitDelay = time.Second
	err := runWithChildren(cmd) // A server that it left behind would answer the next run.
	switch {
	case errors.Is(err, exec.ErrWaitDelay):
		err = nil
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		err = fmt.Errorf("it did not end in %v", limit.Round(time.Second))
	}
	return strings.ReplaceAll(string(output.text), s.topOf(dir), ""), err
}

// tail keeps the end of what is written to it.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	const kept = 16 << 10
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-kept):]
	return len(p), nil
}

// forCommand is the user's environment without fscan's own tokens, under whatever name, and without what leads back to the project.
func (env Environment) forCommand(box *Sandbox, dir string) Environment {
	// Anything shorter is no token, and could be part of any value.
	const shortestToken = 16
	var tokens []string
	for name, value := range env {
		isToken := strings.HasSuffix(strings.ToUpper(name), "TOKEN") || strings.HasSuffix(strings.ToUpper(name), "KEY")
		if isOwnVariable(name) && isToken && len(value) >= shortestToken {
			tokens = append(tokens, value)
		}
	}
	env = maps.Clone(env)
	env.forgetProject(box)
	maps.DeleteFunc(env, func(name, value string) bool {
		leadsBack := slices.Contains([]string{"INIT_CWD", "OLDPWD", "PROJECT_CWD", "npm_config_local_prefix", "npm_package_json"}, name)
		return leadsBack || isOwnVariable(name) || slices.ContainsFunc(tokens, func(token string) bool { return strings.Contains(value, token) })
	})
	env.force("PWD", dir)
	// The copy is installed already, into node_modules. pnpm would install again, with scripts.
	env.force("YARN_NODE_LINKER", "node-modules")
	env.force("pnpm_config_verify_deps_before_run", "false")
	return env
}

// isOwnVariable reports whether a variable is meant for fscan, or lets a program steer a GitHub workflow.
func isOwnVariable(name string) bool {
	name = strings.ToUpper(name)
	switch name {
	case "GITHUB_TOKEN", "GH_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GH_ENTERPRISE_TOKEN", "NVD_API_KEY",
		"GITHUB_ENV", "GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STATE", "GITHUB_STEP_SUMMARY":
		return true
	}
	return strings.HasPrefix(name, "FSCAN_") || strings.HasPrefix(name, "INPUT_") || strings.HasPrefix(name, "ACTIONS_")
}
