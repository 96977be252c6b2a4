package manager

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"syscall"
)

// shellCommand spells out the command line, since cmd does not read Go's quoting.
func shellCommand(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + command + `"`}
	return cmd
}
