package action_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// inspect records what a verify command can see of the job, up to the test that plays the runner.
// Then it sets a variable and a folder of PATH for the later steps.
const inspect = `seen=%q temp=%q workspace=%q
env >>"$seen"
pid=$$
while [ -r /proc/$pid/environ ] && [ $pid != %d ] && grep -qzF "RUNNER_TEMP=$temp" /proc/$pid/environ; do
  tr '\0' '\n' </proc/$pid/environ | sed 's/^/parent /' >>"$seen"
  pid=$(awk '/^PPid/ { print $2 }' /proc/$pid/status)
done
cat "$workspace/.git/config" "$temp"/git-credentials-* >>"$seen"
echo STEERED=yes >>"$temp/commands/set_env"
echo /steered >>"$temp/commands/add_path"
test -f node_modules/leaf/package.json`

func testVerifyHasNoToken(t *testing.T, f *fixFixture) {
	f.earlierSteps = func() {
		included := filepath.Join(f.temp, "git-credentials-1234.config")
		name, value := f.header(token)
		f.git(f.workspace, "config", "--file", included, name, value)
		f.git(f.workspace, "config", "include.path", included)
	}
	f.inputs["verify"], f.inputs["allow-breaking"] = fmt.Sprintf(inspect, f.seen, f.temp, f.workspace, os.Getpid()), "true"
	f.scheduled("opened", true) // It looks for the token in all that was seen.

	seen := readFile(t, f.seen)
	expectText(t, "what the command saw", seen, `[remote "origin"]`)
	if runtime.GOOS == "linux" {
		expectText(t, "what the command saw", seen, "parent GITHUB_ENV=")
	}
	if strings.Contains(seen, "\nGITHUB_ENV=") || strings.Contains(seen, "\nGITHUB_PATH=") {
		t.Error("the command was told of the runner's files")
	}
	if f.env["STEERED"] != "" || strings.Contains(f.env["PATH"], "/steered") {
		t.Error("the command steered the later steps")
	}
}

func testVerifyIsRefused(t *testing.T, f *fixFixture) {
	f.inputs["verify"] = "false"
	f.scheduled("", false).expectCommand(t, "::error", "fails before any change")

	f.earlierSteps = func() { f.git(f.workspace, "config", "core.sshCommand", `ssh -i "$RUNNER_TEMP/key"`) }
	f.scheduled("", false).expectCommand(t, "::error", "persist-credentials: false")

	f.earlierSteps, f.env["GH_TOKEN"] = nil, token
	f.scheduled("", false).expectCommand(t, "::error", "could read the token in: GH_TOKEN")
}
