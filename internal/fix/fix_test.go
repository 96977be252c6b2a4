package fix

import (
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/report"
)

func TestTheNextStepLeadsSomewhere(t *testing.T) {
	r := &run{withheld: map[string][]string{"lock": {"NPM_TOKEN"}}, result: Result{Scan: &report.Report{Upgrades: []report.Upgrade{
		{Lockfile: "lock", Name: "pinned", From: "1.0.0", ByFix: true, Note: "mid pins it."},
		{Lockfile: "lock", Name: "direct", From: "1.0.0", Command: "yarn add direct@1.0.1"},
	}}}}
	for _, c := range []struct {
		name    string
		refusal refusal.Refusal
		want    string
	}{
		{"direct", refusal.Refusal{Code: refusal.Registry}, "pass --pass-env NPM_TOKEN."},
		{"direct", refusal.Refusal{Code: refusal.NeedsMajor, Next: "Pass --major."}, "Pass --major."},
		{"direct", *refusal.Of(manager.RunsProjectCode("Yarn", "plugins")), refusal.FollowTheScan},
		{"pinned", *refusal.Of(manager.RunsProjectCode("Yarn", "plugins")), "Upgrade it by hand. mid pins it."},
	} {
		f := &report.Finding{Lockfile: "lock", Package: report.Package{Name: c.name, Version: "1.0.0"}}
		if got := r.withBetterNext(f, c.refusal).Next; !strings.HasSuffix(got, c.want) {
			t.Errorf("%s, %s: got %q, want %q", c.name, c.refusal.Code, got, c.want)
		}
	}
}

func TestAMajorUpgradeOfTheManagersOwnIsSeen(t *testing.T) {
	graph := func(parent, leaf string) *lockfile.Graph {
		return &lockfile.Graph{Packages: []lockfile.Package{
			{Name: "mid", Version: parent, Dependencies: []lockfile.Dependency{{Name: "leaf", Spec: "latest", To: 1}}},
			{Name: "leaf", Version: leaf},
		}}
	}
	for _, c := range []struct{ parent, leaf, want string }{
		{"1.0.0", "2.0.0", "2.0.0"},
		{"1.0.0", "1.5.0", ""},
		{"1.1.0", "2.0.0", ""}, // The new parent vouches for it.
	} {
		if got := majorTaken(graph("1.0.0", "1.0.0"), graph(c.parent, c.leaf), manager.PackageID{Name: "leaf", Version: "1.0.0"}); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
