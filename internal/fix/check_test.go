package fix_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/lab"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/fix"
)

// Of these, renamed 2 drops a name, ids 2 a file that client requires, and sly 1.0.1 gives another answer.
const fitPackages = `
renamed 1.0.0
renamed 1.0.1
renamed 2.0.0
renamed 2.1.0
ids 1.0.0
ids 2.0.0
client 1.0.0 ids=^1.0.0
steady 1.0.0
steady 2.0.0
sly 1.0.0
sly 1.0.1
calm 1.0.0
calm 1.0.1
`

const fitAdvisories = `
FX-1 renamed 0 1.0.1
FX-2 renamed 0 2.0.0
FX-3 ids 0 2.0.0
FX-4 steady 0 2.0.0
FX-5 sly 0 1.0.1
FX-6 calm 0 1.0.1
`

const fitApp = `const renamed = require('renamed')
renamed.parse()
require('client').send()
require('steady').parse()
require('calm').parse()
if (require('sly').parse() !== 1) throw new Error('wrong answer')
`

func newFitLab(t *testing.T) *lab.Lab {
	l := lab.New(t)
	// Loading any file leaves the mark.
	mark := fmt.Sprintf("require('fs').writeFileSync(%q, '')\n", l.Marker)
	l.Files = map[string]testenv.Files{}
	for line := range strings.Lines(strings.TrimSpace(fitPackages)) {
		words := strings.Fields(line)
		l.Files[words[0]+"@"+words[1]] = testenv.Files{"index.js": mark + "exports.parse = function () { return 1 }\n"}
	}
	l.Files["renamed@2.0.0"]["index.js"] = mark + "exports.read = function () { return 1 }\n"
	l.Files["renamed@2.1.0"] = l.Files["renamed@2.0.0"]
	l.Files["ids@1.0.0"]["v4.js"] = "module.exports = function () { return 4 }\n"
	l.Files["client@1.0.0"]["index.js"] = "const v4 = require('ids/v4')\nexports.send = function () { return v4() }\n"
	l.Files["sly@1.0.1"]["index.js"] = "exports.parse = function () { return 2 }\n"
	l.Publish(t, fitPackages)
	l.Advise(t, fitAdvisories)
	return l
}

// newFitProject locks an app in a folder below the working directory. It has a workspace, since managers treat those scripts apart.
func newFitProject(l *lab.Lab, t *testing.T, m lab.Manager) *project {
	top := t.TempDir()
	p := newProject(l, t, m, filepath.Join(top, "app"))
	p.writeManifest(`"workspaces": ["member"],
	"dependencies": {"renamed": "1.0.0", "client": "1.0.0", "steady": "1.0.0", "sly": "1.0.0", "calm": "1.0.0"}`)
	p.Write("member/package.json", strings.Replace(p.Read("package.json")[:strings.Index(p.Read("package.json"), `"workspaces"`)],
		`"app"`, `"member"`, 1)+`"version": "1.0.0"}`)
	if m.Program == "pnpm" {
		p.Write("pnpm-workspace.yaml", "packages: [member]\n")
	}
	p.Write("index.js", fitApp)
	p.Shell(m.Install)
	check(os.RemoveAll(filepath.Join(p.Dir, "node_modules")))
	p.Dir = top
	return p
}

func fits(r fix.Result) string {
	var all []string
	for _, step := range r.Steps {
		all = append(all, fmt.Sprintf("%s@%s:%s", step.Name, step.To, step.Verdict))
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

// breaks lists what is left, with the line that stops it.
func breaks(r fix.Result) string {
	var all []string
	for _, left := range r.Remaining {
		entry := left.Finding.Advisory.ID + ":" + left.Code
		for _, b := range left.Breaks {
			// Where a package lies depends on the manager.
			if i := strings.LastIndex(b.Path, "node_modules/"); i >= 0 {
				b.Path = b.Path[:strings.Index(b.Path, "node_modules/")] + b.Path[i:]
			}
			entry += fmt.Sprintf(":%s:%d", b.Path, b.Line)
		}
		all = append(all, entry)
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestUpgradesThatFit(t *testing.T) {
	l := newFitLab(t)
	t.Run("compare", func(t *testing.T) {
		for _, m := range lab.Managers {
			t.Run(m.Tool, func(t *testing.T) {
				t.Parallel()
				if p := newFitProject(l, t, m); isThorough(m) {
					testBreaksAreLeft(p)
					testNoImportNeedsNoInstall(newFitProject(l, t, m))
				} else {
					testBreaksAreAllowed(p)
				}
			})
		}
	})
	if _, err := os.Stat(l.Marker); err == nil {
		t.Fatal("code of the project or of a package ran without --verify")
	}
	t.Run("verify", func(t *testing.T) {
		for _, m := range lab.Managers {
			if m.Tool == "bun" || os.Getenv("FSCAN_TEST_SEEDS") != "" {
				t.Run(m.Tool, func(t *testing.T) {
					t.Parallel()
					p := newFitProject(l, t, m)
					testCommandFailsBefore(p)
					testOneStepFailsTheCommand(p)
				})
			}
		}
	})
	if _, err := os.Stat(l.Marker); err != nil {
		t.Error("the packages leave no mark even when they do run")
	}
}

func testBreaksAreLeft(p *project) {
	before := p.Snapshot()
	r := p.fix(1, "--major", "--overrides")
	p.expect("steps", fits(r), "calm@1.0.1:checked renamed@1.0.1:checked sly@1.0.1:checked steady@2.0.0:checked")
	p.expect("left", breaks(r), "FX-2:would-break:app/index.js:2 FX-3:would-break:app/node_modules/client/index.js:1")
	for _, left := range r.Remaining {
		if left.Finding.Package.Name == "ids" && !strings.HasPrefix(left.Reason, "2.0.0 would break client@1.0.0. app/node_modules/") {
			p.T.Errorf("the reason is %q", left.Reason)
		}
	}
	if after := p.Snapshot(); len(after) != len(before) {
		p.T.Errorf("the project now has the files %v", slices.Sorted(maps.Keys(after)))
	}
}

func testNoImportNeedsNoInstall(p *project) {
	p.Write("app/index.js", "require('sly').parse()\n")
	command, stdout := p.Command("fix", "--offline", "--package", "calm")
	var stderr bytes.Buffer
	command.Stderr = &stderr
	_ = command.Run() // Other findings are left.
	if strings.Contains(stderr.String(), "Installing") || !strings.Contains(stdout.String(), "Fit: unchecked, since no import") {
		p.T.Errorf("got %s%s", &stderr, stdout)
	}
}

func testBreaksAreAllowed(p *project) {
	r := p.fix(1, "--major", "--allow-breaking", "--package", "renamed", "--package", "steady")
	p.expect("steps", fits(r), "renamed@2.0.0:breaks steady@2.0.0:checked")
	for _, step := range r.Steps {
		if step.Name == "renamed" && (len(step.Breaks) != 1 || step.Breaks[0].Path != "app/index.js" || step.Breaks[0].Line != 2) {
			p.T.Errorf("the lines to change are %+v", step.Breaks)
		}
	}
}

func testCommandFailsBefore(p *project) {
	before := p.Snapshot()
	command, stdout := p.Command("fix", "--offline", "--verify", `printf '::error::no\033[2J luck\n'; exit 7`)
	var stderr bytes.Buffer
	command.Stderr = &stderr
	_ = command.Run() // The exit code is checked below.
	told := stderr.String()
	if command.ProcessState.ExitCode() != 2 || stdout.Len() > 0 || !strings.Contains(told, " luck") || !strings.Contains(told, "status 7") {
		p.T.Errorf("exit code %d, output %q and %q", command.ProcessState.ExitCode(), stdout, told)
	}
	if strings.Contains(told, "\033") || strings.Contains(told, "\n::") {
		p.T.Errorf("the command's output is not inert: %q", told)
	}
	if !maps.Equal(p.Snapshot(), before) {
		p.T.Error("the project was changed")
	}
}

func testOneStepFailsTheCommand(p *project) {
	const token = "made-up-token-of-some-length"
	p.Env = append(p.Env, "GITHUB_TOKEN="+token, "ALIAS=Bearer "+token, "GITHUB_OUTPUT=out", "INPUT_TOKEN=x", "OWN_SETTING=kept")
	check(os.Symlink(filepath.Join(p.Dir, "app", "index.js"), filepath.Join(p.Dir, "app", "link.js")))
	r := p.fix(1, "--verify", `test "$GITHUB_TOKEN$ALIAS$GITHUB_OUTPUT$INPUT_TOKEN$OWN_SETTING" = kept && node index.js &&
		echo noise && echo changed > link.js && echo changed > package.json`)
	p.expect("steps", fits(r), "calm@1.0.1:checked renamed@1.0.1:checked")
	p.expect("left", breaks(r), "FX-2:needs-major FX-3:needs-override FX-4:needs-major FX-5:verify-failed")
	if r.Verify == nil || !r.Verify.Passed || r.Verify.Runs > 6 {
		p.T.Errorf("verify is %+v", r.Verify)
	}
	if p.Read("app/index.js") != fitApp || !strings.Contains(p.Read("app/package.json"), `"calm": "1.0.1"`) {
		p.T.Error("what the command changed was written back")
	}
}
