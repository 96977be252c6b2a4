//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

// giveOwner has nothing to do here: a new file inherits its folder's rights.
func giveOwner(*os.File, fs.FileInfo) {}
