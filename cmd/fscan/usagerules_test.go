package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/report"
)

func TestARuleForAnotherPackageGetsAWarning(t *testing.T) {
	const id = "GHSA-fxfx-fxfx-0000"
	d := newDayZero(t, "fx-rules", "1.0.0")
	d.write("package-lock.json",
		`{"lockfileVersion":3,"packages":{"":{"dependencies":{"fx-other":"0.1.0"}},"node_modules/fx-other":{"version":"0.1.0"}}}`)
	d.write("deno.json", `{"imports": {"other": "npm:fx-other@0.1.0"}}`)
	d.write("main.ts", "import other from 'other'\nother()")
	d.write("policy.yaml", "usage-rules: [rules.yaml]")
	for name, isStray := range map[string]bool{"fx-other": false, "fx-ohter": true} {
		d.write("rules.yaml", "rules:\n  - {ids: "+id+", package: "+name+", kind: always, trigger: Any use.}")
		warnings := d.scan(exitBlocked, "--config", "policy.yaml").Warnings
		isWarned := slices.ContainsFunc(warnings, func(w report.Notice) bool { return w.Code == "unused-usage-rule" && w.Line == 2 })
		if isWarned != isStray {
			t.Errorf("%s: the scan warns of %v", name, warnings)
		}
		stdout, stderr := d.run(exitOK, "explain", id, ".", "--offline", "--config", "policy.yaml")
		if strings.Contains(stderr, "rules.yaml:2: the rule is not used") != isStray || strings.Contains(stdout, "main.ts:2") == isStray {
			t.Errorf("%s: explain gives\n%s%s", name, stdout, stderr)
		}
	}
}
