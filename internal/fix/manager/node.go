package manager

import (
	"context"
	"os"

	"github.com/fscan-dev/fscan/internal/js/semver"
)

// NodeVersion returns the version of the node on PATH, or "".
func NodeVersion(ctx context.Context, env Environment) string {
	programs := findPrograms("node", env)
	if len(programs) == 0 {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	command := programCommand(ctx, programs[0], "--version")
	// Away from the project, whose files a version manager's shim would act on.
	command.Dir, command.Env = os.TempDir(), env.list()
	out, _ := command.Output() // One that does not start prints no version.
	if v, ok := semver.Parse(string(out)); ok {
		return v.String()
	}
	return ""
}
