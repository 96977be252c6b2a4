package review_test

import (
	"slices"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/lab"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/facts"
)

// No advisory is about kit, and most of these lockfiles do not record scripts.
func TestRealRegistryShowsAHijack(t *testing.T) {
	l := lab.New(t)
	l.Publish(t, "kit 1.0.0 scriptless\nkit 1.1.0")
	l.Advise(t, "GHSA-2222-2222-2222 unrelated 0")
	for _, m := range lab.Managers {
		if !slices.Contains([]string{"pnpm", "yarn", "yarn-berry"}, m.Tool) {
			continue
		}
		t.Run(m.Tool, func(t *testing.T) {
			t.Parallel()
			p := newTrial(t, l, m, testenv.Files{".gitignore": "node_modules\n.yarn\n"})
			lock := func(version string) {
				p.Write("package.json", `{"name": "app", "private": true, "dependencies": {"kit": "`+version+`"}}`)
				p.Shell(m.Install)
			}
			lock("1.0.0")
			testenv.Commit(t, p.Dir)
			lock("1.1.0")
			for mode, exit := range map[string]int{"warn": 0, "block": 1} {
				r := lab.RunJSON[facts.Report](p.Project, exit, "--since", "HEAD", "--review", mode)
				want := []facts.ChangeFlag{facts.Fresh, facts.InstallScript}
				if len(r.Changes) != 1 || !slices.Equal(r.Changes[0].Flags, want) || r.Changes[0].Published.IsZero() {
					t.Errorf("got %+v, %+v", r.Changes, r.Problems)
				}
			}
		})
	}
}
