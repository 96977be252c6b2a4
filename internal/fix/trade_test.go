package fix_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/lab"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/facts"
)

// TestATrade has one package with no safe target, and one below a parent whose safe target clears little.
func TestATrade(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Advise(t, `
FX-1 own 0 1.2.0
FX-2 own 0 1.2.0
LOW-1 own 1.1.0
FX-3 leaf 0 1.0.1
FX-4 leaf 0 1.2.0
FX-5 leaf 0 1.2.0
LOW-2 leaf 1.1.0`)
	runCases(t, l, "own 1.0.0\nleaf 1.0.0\nmid 1.0.0 leaf=^1.0.0", "own 1.1.0\nown 1.2.0\nleaf 1.0.1\nleaf 1.2.0", []labCase{{
		name: "fix, gate, fix again", tools: "npm",
		write: func(p *project) {
			p.Write("package.json", `{"devDependencies": {"own": "1.0.0"}, "dependencies": {"mid": "^1.0.0"}}`)
		},
		test: testTrade,
	}})
}

func testTrade(p *project) {
	check(os.Symlink(testenv.Tool(p.T, "git"), filepath.Join(p.Getenv("PATH"), "git")))
	p.Write(".gitignore", "node_modules\n")
	testenv.Commit(p.T, p.Dir)

	var steps []string
	for _, step := range p.fix(1).Steps {
		for _, f := range step.Brings {
			steps = append(steps, fmt.Sprint(step.Name, " ", step.To, " ", f.Advisory.ID))
		}
	}
	slices.Sort(steps)
	p.expect("the trades", fmt.Sprint(steps), "[leaf 1.2.0 LOW-2 own 1.2.0 LOW-1]")

	gate := lab.RunJSON[facts.Report](p.Project, 0, "--offline", "--since", "HEAD")
	if len(gate.Findings) != 2 || !gate.Findings[0].Traded || !gate.Findings[1].Traded {
		p.T.Errorf("the gate shows %+v", gate.Findings)
	}
	if again := p.fix(1); again.Written || len(again.Steps) > 0 {
		p.T.Errorf("a second run takes %+v", again.Steps)
	}

	p.Write("package.json", `{"dependencies": {"own": "1.2.0", "mid": "^1.0.0"}}`)
	p.Shell(p.Manager.Install)
	if gate = lab.RunJSON[facts.Report](p.Project, 1, "--offline", "--since", "HEAD"); gate.Blocking() != 1 {
		p.T.Errorf("a trade that reaches production gives %+v", gate.Findings)
	}
}
