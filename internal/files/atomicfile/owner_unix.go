//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// giveOwner gives a file another's owner and group, as far as this user may: root
// both, and others a group that they are in.
func giveOwner(file *os.File, like fs.FileInfo) {
	if stat, ok := like.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
}
