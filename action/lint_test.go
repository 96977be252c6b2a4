package action_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

func lint(t *testing.T, folder, tool string, args ...string) {
	t.Helper()
	command := exec.Command(testenv.Tool(t, tool), args...)
	command.Dir = folder
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("%s: %v\n%s", tool, err, output)
	}
}

func glob(t *testing.T, patterns ...string) []string {
	t.Helper()
	var paths []string
	for _, pattern := range patterns {
		matches, err := filepath.Glob(filepath.Join(testenv.Root(t), pattern))
		if err != nil || len(matches) == 0 {
			t.Fatalf("nothing matches %s: %v", pattern, err)
		}
		paths = append(paths, matches...)
	}
	return paths
}

func TestShellcheck(t *testing.T) {
	t.Parallel()
	lint(t, testenv.Root(t), "shellcheck", glob(t, "action/*.sh", "scripts/*", ".ci/install-linters")...)
}

// actionlint checks an Action, and the inputs and outputs used of it, only where
// a workflow names it by a local path. So the examples are made to.
func TestActionlint(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	must(t, os.Mkdir(filepath.Join(root, ".git"), 0o755))
	writeFile(t, filepath.Join(root, "action.yml"), readFile(t, glob(t, "action.yml")[0]))
	for _, path := range glob(t, ".github/workflows/*.yml", "examples/workflows/*.yml") {
		workflow := strings.ReplaceAll(readFile(t, path), "fscan-dev/fscan@main", "./")
		writeFile(t, filepath.Join(root, ".github", "workflows", filepath.Base(path)), workflow)
	}
	lint(t, root, "actionlint")
}

// A repository can demand full commit ids, also of the actions that an action calls.
func TestActionsArePinned(t *testing.T) {
	pinned := regexp.MustCompile(`^(\./|[\w/-]+@[0-9a-f]{40} # v\d+\.\d+\.\d+)$`)
	for _, path := range glob(t, "action.yml", ".github/workflows/*.yml") {
		for line := range strings.Lines(readFile(t, path)) {
			if _, action, found := strings.Cut(strings.TrimSpace(line), "uses: "); found && !pinned.MatchString(action) {
				t.Errorf("%s uses %s; give its full commit id, and its version in a comment", filepath.Base(path), action)
			}
		}
	}
}

func TestManualNamesEveryInputAndOutput(t *testing.T) {
	action := readDefinition(t)
	manual := readFile(t, glob(t, "docs/reference.md")[0])
	for name := range action.Inputs {
		expectText(t, "the manual", manual, "| `"+name+"` |")
	}
	for name := range action.Outputs {
		expectText(t, "the manual", manual, "`"+name+"`")
	}
}
