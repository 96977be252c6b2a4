//go:build unix

package atomicfile

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestOwnersStay(t *testing.T) {
	old, added := filepath.Join(t.TempDir(), "old"), filepath.Join(t.TempDir(), "added")
	if err := os.WriteFile(old, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Chown(old, 1234, 4321); err != nil {
		t.Skip("skipped: only root can give a file away")
	}
	for _, file := range []string{old, added} {
		if err := WriteLike(file, old, func(io.Writer) error { return nil }); err != nil {
			t.Fatal(err)
		}
		var stat syscall.Stat_t
		if err := syscall.Stat(file, &stat); err != nil || stat.Uid != 1234 || stat.Gid != 4321 {
			t.Errorf("%s belongs to %d:%d, %v", file, stat.Uid, stat.Gid, err)
		}
	}
}
