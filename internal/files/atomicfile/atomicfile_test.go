package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

func writing(text string, result error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, result)
	}
}

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "report")
	if err := Write(path, writing("old", nil)); err != nil {
		t.Fatal(err)
	}
	failure := errors.New("failed half-way")
	if err := Write(path, writing(strings.Repeat("new", 1<<16), failure)); !errors.Is(err, failure) {
		t.Fatalf("got %v", err)
	}
	data, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(dir)
	if string(data) != "old" || len(entries) != 1 {
		t.Errorf("the file holds %d bytes, among %d files", len(data), len(entries))
	}
}

func TestLinkAndModeAreKept(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := os.WriteFile(target, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	old, _ := os.Stat(target)
	testenv.Symlink(t, target, link)
	if err := Write(link, writing("new", nil)); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(target)
	if info, _ := os.Stat(target); string(data) != "new" || info.Mode() != old.Mode() {
		t.Errorf("the target holds %q with mode %v", data, info.Mode())
	}
}

func TestErrorNamesTheFileAsked(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "report")
	if err := Write(path, writing("", nil)); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
}

func TestRedirectedDescriptorKeepsItsFile(t *testing.T) {
	log, err := os.OpenFile(filepath.Join(t.TempDir(), "log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	name := fmt.Sprintf("/dev/fd/%d", log.Fd())
	if _, err := os.Stat(name); err != nil {
		t.Skip(err)
	}
	if err := errors.Join(writing("before ", nil)(log), Write(name, writing("report", nil)), writing(" after", nil)(log)); err != nil {
		t.Fatal(err)
	}
	if data, _ := os.ReadFile(log.Name()); string(data) != "before report after" {
		t.Errorf("the log holds %q", data)
	}
}
