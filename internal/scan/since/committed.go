package since

import (
	"context"
	"io/fs"
	"path"
	"sync"

	"github.com/fscan-dev/fscan/internal/files/gitref"
	"github.com/fscan-dev/fscan/internal/lists"
)

// committedFiles is a working tree, and tells which of its files git tracks. A .npmrc
// that a developer or a CI job keeps there is no part of the change.
type committedFiles struct {
	base *Base
	disk fs.FS
	// tracked holds true for each file, and false for each folder that has one.
	tracked func() map[string]bool
}

func newCommittedFiles(ctx context.Context, b *Base, disk fs.FS) committedFiles {
	return committedFiles{b, disk, sync.OnceValue(func() map[string]bool {
		names, err := gitref.Tracked(ctx, b.Root)
		if err != nil {
			return nil
		}
		tracked := lists.Set(names)
		for _, name := range names {
			for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
				tracked[dir] = false
			}
		}
		return tracked
	})}
}

// has reports whether name is part of the change. Where git cannot say, it is.
func (c committedFiles) has(name string) bool {
	if c.base.files[name] || c.tracked() == nil {
		return true
	}
	if _, isKnown := c.tracked()[name]; isKnown {
		return true
	}
	// Git tracks a link to a folder as a file.
	for dir := path.Dir(name); dir != path.Dir(dir); dir = path.Dir(dir) {
		if c.tracked()[dir] {
			return true
		}
	}
	return false
}
