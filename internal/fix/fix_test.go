package fix

import (
	"context"
	"strings"
	"testing"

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
		refusal Refusal
		want    string
	}{
		{"direct", Refusal{Code: codeRegistry}, "pass --pass-env NPM_TOKEN."},
		{"direct", Refusal{Code: codeNeedsMajor, Next: "Pass --major."}, "Pass --major."},
		{"direct", *asRefusal(runsProjectCode("Yarn", "plugins")), followTheScan},
		{"pinned", *asRefusal(runsProjectCode("Yarn", "plugins")), "Upgrade it by hand. mid pins it."},
	} {
		f := &report.Finding{Lockfile: "lock", Package: report.Package{Name: c.name, Version: "1.0.0"}}
		if got := r.withBetterNext(f, c.refusal).Next; !strings.HasSuffix(got, c.want) {
			t.Errorf("%s, %s: got %q, want %q", c.name, c.refusal.Code, got, c.want)
		}
	}
}

// lockedRegistry refuses every question for want of credentials.
type lockedRegistry struct {
	manager
	questions int
}

func (r *lockedRegistry) view(_ context.Context, name, _ string) ([]release, error) {
	r.questions++
	return nil, &runError{command: "npm view", output: "401 Unauthorized - GET " + name}
}

func TestBadCredentialsAreToldOfOnceAScope(t *testing.T) {
	locked := &lockedRegistry{}
	r, reasons := newRegistry(locked), map[string]bool{}
	for _, name := range []string{"a", "b", "@s/a", "@s/b"} {
		_, err := r.versions(context.Background(), name)
		reasons[asRefusal(err).Reason] = true
	}
	if locked.questions != 2 || len(reasons) != 2 {
		t.Errorf("%d questions gave %v", locked.questions, reasons)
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
		if got := majorTaken(graph("1.0.0", "1.0.0"), graph(c.parent, c.leaf), packageID{"leaf", "1.0.0"}); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
