package main

import (
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/fix"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
)

func TestFixCountsTellAFailureFromNothingToFix(t *testing.T) {
	left := func(code string) fix.Result {
		return fix.Result{Remaining: []fix.Remaining{{Refusal: refusal.Refusal{Code: code}}}}
	}
	stopped := func(code string) fix.Result {
		return fix.Result{Problems: []fix.Problem{{Refusal: refusal.Refusal{Code: code}}}}
	}
	kept := func(code string) fix.Result { return fix.Result{Overrides: []fix.OverrideVerdict{{Code: code}}} }
	for name, test := range map[string]struct {
		result fix.Result
		want   string
	}{
		"no fixed version":            {left(refusal.NoFix), "failed=false"},
		"a registry that is down":     {left(refusal.Registry), "failed=true"},
		"a code of the future":        {left("something-new"), "failed=true"},
		"a deno.lock":                 {stopped(refusal.Unsupported), "failed=false"},
		"no package manager":          {stopped(refusal.ManagerMissing), "failed=true"},
		"an override that is needed":  {kept(refusal.ManagerFailed), "failed=false"},
		"an override left unexamined": {kept(refusal.Registry), "failed=true"},
	} {
		test.result.Scan = &facts.Report{Complete: true}
		if got := string(fixCounts(&test.result)); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %q, want %s", name, got, test.want)
		}
	}
}
