//go:build !unix

package manager

import "os/exec"

// stopWithChildren has nothing to do here: Ctrl-C reaches every program on the console.
func stopWithChildren(*exec.Cmd) {}
