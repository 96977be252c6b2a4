package fix_test

import (
	"fmt"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/lab"
	"github.com/fscan-dev/fscan/internal/fix/fit"
)

// TestFamiliesWithRealManagers has a peer that must follow, a dependent that must, a package in step, and one that cannot follow.
func TestFamiliesWithRealManagers(t *testing.T) {
	l := lab.New(t)
	l.Publish(t, `
view 1.0.0
view 1.1.0
dom 1.0.0 peer:view=^1.0.0
dom 1.1.0 peer:view=^1.1.0
dom-test 1.0.0 peer:dom=^1.0.0
dom-test 1.1.0 peer:dom=^1.0.0
view-icons 3.0.0 peer:view=~1.0.0
view-icons 3.1.0 peer:view=^1.0.0
base 1.0.0
base 1.1.0
base-addon 1.0.0 peer:base=~1.0.0
`)
	l.Advise(t, "FX-1 dom 0 1.1.0\nFX-2 base 0 1.1.0\n")
	for _, m := range lab.Managers {
		// Yarn's lockfiles have no edges for peers, which makes each a case of its own.
		if !isThorough(m) && m.Program != "yarn" {
			continue
		}
		t.Run(m.Tool, func(t *testing.T) {
			t.Parallel()
			p := newProject(l, t, m, t.TempDir())
			p.writeManifest(`"dependencies": {"view": "~1.0.0", "dom": "1.0.0", "dom-test": "1.0.0", "view-icons": "3.0.0",
				"base": "1.0.0", "base-addon": "1.0.0"}`)
			p.Shell(m.Install)
			result := p.fix(1)
			if len(result.Steps) != 1 || len(result.Remaining) != 1 {
				t.Fatalf("got %+v", result.Steps)
			}
			p.expect("family", fmt.Sprint(result.Steps[0].Family), "[{dom-test 1.0.0 1.1.0} {view 1.0.0 1.1.0} {view-icons 3.0.0 3.1.0}]")
			p.expect("left", result.Remaining[0].Code, "would-break")
			p.expect("locked", p.installed(), "base-addon@1.0.0 base@1.0.0 dom-test@1.1.0 dom@1.1.0 view-icons@3.1.0 view@1.1.0")

			step := p.fix(0, "--allow-breaking", "--overrides").Steps[0]
			if step.Verdict != fit.Breaks || len(step.Breaks) != 1 || step.Breaks[0].Path != m.Lockfile {
				t.Errorf("got %+v", step)
			}
			p.expectFrozenInstall()
		})
	}
}

// TestWhatAManagerWouldOvershoot has a parent whose fixed versions bring a package that the project's Node.js
// cannot run, and an override with an open range, under which a manager takes the latest major version.
func TestWhatAManagerWouldOvershoot(t *testing.T) {
	l := lab.New(t)
	l.Publish(t, `
one 1.0.0
two 1.0.0
agent 1.0.0 one=1.0.0 two=1.0.0
top 1.0.0 agent=^1.0.0
open 1.0.0
user 1.0.0 open=^1.0.0
`)
	var projects []*project
	for _, m := range lab.Managers {
		if !isThorough(m) {
			continue
		}
		p := newProject(l, t, m, t.TempDir())
		overrides := `"overrides": {"open": ">=1.0.0"}`
		switch m.Program {
		case "yarn":
			overrides = `"resolutions": {"open": ">=1.0.0"}`
		case "pnpm":
			overrides = `"license": "MIT"`
			p.Write("pnpm-workspace.yaml", "overrides:\n  open@<2: '>=1.0.0'\n")
		}
		p.writeManifest(overrides + `, "dependencies": {"top": "1.0.0", "user": "1.0.0"}`)
		p.Write(".nvmrc", "12\n")
		p.Shell(m.Install)
		projects = append(projects, p)
	}
	l.Publish(t, `
one 1.0.1
two 1.0.1
modern 1.0.0 engine:node=>=14
agent 1.1.0 one=1.0.1 two=1.0.0 modern=^1.0.0
agent 1.2.0 one=1.0.1 two=1.0.1 modern=^1.0.0
open 1.0.1
open 2.0.0
`)
	l.Advise(t, "FX-1 one 0 1.0.1\nFX-2 two 0 1.0.1\nFX-3 open 0 1.0.1\n")
	for _, p := range projects {
		t.Run(p.Manager.Tool, func(t *testing.T) {
			t.Parallel()
			p.T = t
			p.expect("reasons", reasons(p.fix(1)), "one:would-break two:would-break")
			p.expect("locked", p.installed(), "agent@1.0.0 one@1.0.0 open@1.0.1 top@1.0.0 two@1.0.0 user@1.0.0")
			p.expectFrozenInstall()
		})
	}
}
