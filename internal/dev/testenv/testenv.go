// Package testenv finds what tests need outside their own package: the corpus,
// other programs, and the built command.
package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	root, err := findRoot()
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// startDir is taken early because tests may change the working directory.
var startDir, _ = os.Getwd()

func findRoot() (string, error) {
	for dir := startDir; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil || dir == filepath.Dir(dir) {
			return dir, err
		}
	}
}

// Shared returns a path in the corpus of third-party files, which is kept in a
// folder named "shared" beside the checkout. It skips the test if that is absent, or under -short.
func Shared(t testing.TB, elem ...string) string {
	t.Helper()
	Long(t)
	corpus, err := filepath.EvalSymlinks(filepath.Join(Root(t), "..", "shared"))
	if err == nil {
		_, err = os.Stat(filepath.Join(corpus, "lockfiles"))
	}
	if err != nil {
		Skip(t, "the corpus in ../shared is absent")
	}
	return filepath.Join(append([]string{corpus}, elem...)...)
}

// Long skips a test of the corpus or of full-size input under -short.
func Long(t testing.TB) {
	t.Helper()
	if testing.Short() {
		Skip(t, "it is too long for -short")
	}
}

// Skip skips the test. Since go test hides that, it also adds a line to the file that
// FSCAN_TEST_SKIPS names, which CI prints.
func Skip(t testing.TB, reason string) {
	t.Helper()
	if list := os.Getenv("FSCAN_TEST_SKIPS"); list != "" {
		file, err := os.OpenFile(list, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		fmt.Fprintf(file, "%s %s: %s\n", filepath.Base(startDir), t.Name(), reason)
	}
	t.Skip("skipped: " + reason)
}

// Tool returns the path of a program, from .ci/tools/bin or PATH. Without it the
// test is skipped, or fails if FSCAN_TEST_TOOLS is set.
func Tool(t testing.TB, name string) string {
	t.Helper()
	for _, candidate := range []string{filepath.Join(Root(t), ".ci", "tools", "bin", name), name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	if os.Getenv("FSCAN_TEST_TOOLS") != "" {
		t.Fatalf("%s is not installed; .ci/run installs it", name)
	}
	Skip(t, name+" is not installed")
	return ""
}

// Binary returns the path of the fscan command, built from this checkout. It is
// kept in .ci/tools, so that test packages share one link step. FSCAN_TEST_BUILT says that it is there already.
func Binary(t testing.TB) string {
	t.Helper()
	path := filepath.Join(Root(t), ".ci", "tools", "built", "fscan")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	if os.Getenv("FSCAN_TEST_BUILT") != "" {
		return path
	}
	build.once.Do(func() { build.output, build.err = buildBinary(Root(t), path) })
	if build.err != nil {
		t.Fatalf("building fscan: %v\n%s", build.err, build.output)
	}
	return path
}

var build struct {
	once   sync.Once
	output []byte
	err    error
}

// startEnv is taken early because tests may point HOME away from Go's caches.
var startEnv = os.Environ()

func buildBinary(root, path string) ([]byte, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	command := exec.Command("go", "install", "./cmd/fscan")
	command.Dir = root
	command.Env = append(slices.Clone(startEnv), "GOBIN="+filepath.Dir(path))
	return command.CombinedOutput()
}
