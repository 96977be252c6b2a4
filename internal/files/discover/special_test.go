//go:build unix

package discover

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/fscan-dev/fscan/internal/files/textfile"
)

func TestLinksAndPipes(t *testing.T) {
	dir := onDisk(t, tree("a/real=text"))
	at := func(name string) string { return filepath.Join(dir, name) }
	err := errors.Join(os.Symlink("..", at("a/loop")), os.Symlink("real", at("a/yarn.lock")), os.Symlink("deno.lock", at("deno.lock")),
		syscall.Mkfifo(at("bun.lock"), 0o600), syscall.Mkfifo(at(".gitignore"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	fsys := os.DirFS(dir)
	expect(t, "Lockfiles", Find(fsys, Options{}).Lockfiles, "a/yarn.lock bun.lock deno.lock")
	if text, err := textfile.Read(fsys, "a/yarn.lock"); string(text) != "text" {
		t.Errorf("through a link: %q, %v", text, err)
	}
	if _, err := textfile.Read(fsys, "bun.lock"); !errors.Is(err, textfile.ErrNotRegular) {
		t.Errorf("a pipe gives %v", err)
	}
}
