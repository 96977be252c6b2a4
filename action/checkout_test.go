package action_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

func TestCheckoutOfAnotherUser(t *testing.T) {
	for name, prelude := range map[string]string{
		"today's git": "",
		"a git that takes no trust from variables": "unset GIT_CONFIG_PARAMETERS",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, project(".", "fx-old"))
			f.pullRequest(files{"README": "unrelated"})
			f.git(f.workspace, "fetch", "--quiet", "--depth=1", "origin", "main")
			bin := t.TempDir()
			script := fmt.Appendf(nil, "#!/bin/sh\n%s\nexec %q \"$@\"\n", prelude, testenv.Tool(t, "git"))
			must(t, os.WriteFile(filepath.Join(bin, "git"), script, 0o755))
			f.env["PATH"] = bin + string(os.PathListSeparator) + f.env["PATH"]
			f.env["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
			f.run().expect(t, verdict{"0", "1", "0", 1})
			if _, err := os.Stat(filepath.Join(f.env["HOME"], ".gitconfig")); err == nil {
				t.Error("the Action changed the job's git settings")
			}
		})
	}
}

func TestAnUnreadableCheckoutIsExplained(t *testing.T) {
	f := newFixture(t, project(".", "fx-old"))
	f.pullRequest(files{"README": "unrelated"})
	f.git(f.workspace, "config", "core.repositoryFormatVersion", "99")
	f.run().expectCommand(t, "::error", "git refuses the checkout: fatal: Expected git repo version")

	must(t, os.RemoveAll(filepath.Join(f.workspace, ".git")))
	f.run().expectCommand(t, "::error", "not in a git repository")
}
