//go:build unix

package manager

import (
	"os/exec"
	"syscall"
)

// stopWithChildren makes cancelling cmd end the programs that it started too.
func stopWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
