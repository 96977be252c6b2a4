package fix

import (
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
)

func TestTheNextStepLeadsSomewhere(t *testing.T) {
	r := &run{withheld: map[string]string{"lock": "pass --pass-env NPM_TOKEN"}, result: Result{Scan: &facts.Report{Upgrades: []facts.Upgrade{
		{Lockfile: "lock", Name: "pinned", From: "1.0.0", ByFix: true, Note: "mid pins it."},
		{Lockfile: "lock", Name: "direct", From: "1.0.0", Commands: []string{"yarn add direct@1.0.1"}},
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
		f := &facts.Finding{Lockfile: "lock", Package: facts.Package{Name: c.name, Version: "1.0.0"}}
		if got := r.withBetterNext(f, c.refusal).Next; !strings.HasSuffix(got, c.want) {
			t.Errorf("%s, %s: got %q, want %q", c.name, c.refusal.Code, got, c.want)
		}
	}
}

func TestOnlyAllAdvisoriesCanShowThatAnOverrideIsDead(t *testing.T) {
	builtin, all := []facts.Source{{Name: "builtin"}}, []facts.Source{{Name: "builtin"}, {Name: "osv"}}
	for i, c := range []struct {
		scan    facts.Report
		isBlind bool
	}{
		{facts.Report{Complete: true, Database: facts.Database{Sources: all}}, false},
		{facts.Report{Database: facts.Database{Sources: all}}, true},
		{facts.Report{Complete: true, Database: facts.Database{Sources: builtin}}, true},
		{facts.Report{Complete: true, Database: facts.Database{Sources: all, AsOf: "2025-01-01"}}, true},
		{facts.Report{Complete: true, Database: facts.Database{Sources: all}, Selection: facts.Selection{Only: []string{"malware"}}}, true},
	} {
		if got := blindSpot(&c.scan); (got != "") != c.isBlind {
			t.Errorf("case %d: got %q", i, got)
		}
	}
}
