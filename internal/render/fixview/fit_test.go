package fixview

import (
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/fix"
	"github.com/fscan-dev/fscan/internal/fix/fit"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

func bothViews(r *fix.Result) (console, markdown string) {
	var first, second strings.Builder
	_ = WriteConsole(terminal.NewWriter(&first, 0, false), r)
	_ = WriteMarkdown(&second, r)
	return first.String(), strings.ReplaceAll(second.String(), `\`, "")
}

func TestEachFitIsTold(t *testing.T) {
	line := fit.Break{Path: "index.js", Line: 3, Reason: "calls it, and it is no longer a function"}
	for _, c := range []struct {
		fit  fit.Result
		want []string
	}{
		{fit.Result{Verdict: fit.Checked}, []string{"Fit: checked."}},
		{fit.Result{Verdict: fit.Unchecked, Reason: "it is handed on"}, []string{"Fit: unchecked, since it is handed on."}},
		{fit.Result{Verdict: fit.Unchecked, Reason: fix.WithinRanges}, nil},
		{
			fit.Result{Verdict: fit.Breaks, Breaks: []fit.Break{line}},
			[]string{"That would break 1 line.", "Fit: breaks 1 line.", "Lines to change", "index.js:3", line.Reason},
		},
	} {
		r := sampleFix("leaf")
		r.Steps[0].Result = c.fit
		console, markdown := bothViews(r)
		for _, text := range []string{console, markdown} {
			if strings.Contains(text, "Fit:") != (c.want != nil) {
				t.Errorf("%+v is told as:\n%s", c.fit, text)
			}
			for _, want := range c.want {
				if !strings.Contains(text, want) {
					t.Errorf("%q is not in:\n%s", want, text)
				}
			}
		}
	}
}

func TestWhatComesWithAStepIsTold(t *testing.T) {
	r := sampleFix("leaf")
	r.Steps[0].Family = []fix.Upgrade{{Name: "plugin", From: "1.0.0", To: "2.0.0"}}
	r.Steps[0].Brings = r.Scan.Findings
	r.Remaining[0].Breaks = []fit.Break{{Path: "a.js", Line: 1, Reason: "first"}, {Path: "b.js", Line: 2, Reason: "second"}}
	r.Verify = &fix.Verification{Command: "npm test", Passed: true}
	console, markdown := bothViews(r)
	for _, want := range []string{
		"Together with plugin 1.0.0 → 2.0.0.", "it brings FX-3 (high) in held 1.0.0.", "b.js:2 second.", "passes before and after.",
	} {
		if !strings.Contains(console, want) || !strings.Contains(markdown, want) {
			t.Errorf("%q is not in both of:\n%s\n%s", want, console, markdown)
		}
	}
	r.Verify.Passed = false
	if console, markdown = bothViews(r); strings.Contains(console+markdown, "Verified") {
		t.Error("a command that did not pass is said to have")
	}
}

func TestAPackageIsShownWithItsLastVersion(t *testing.T) {
	r := sampleFix("leaf")
	r.Steps = append(r.Steps, fix.Step{
		Lockfile: "yarn.lock", Name: "child", From: "1.0.0", Parents: []fix.Upgrade{{Name: "leaf", From: "1.0.2", To: "1.1.0"}},
	})
	if console, _ := bothViews(r); !strings.Contains(console, "leaf 1.0.0 → 1.1.0") {
		t.Error(console)
	}
}

func TestAReasonThatStepsShareIsToldOnce(t *testing.T) {
	r := sampleFix("leaf")
	r.Steps[0].Result = fit.Result{Verdict: fit.Unchecked, Reason: "it is handed on"}
	r.Steps, r.Fixed = append(r.Steps, r.Steps[0]), append(r.Fixed, r.Fixed[0])
	r.Steps[len(r.Steps)-1].Name, r.Fixed[len(r.Fixed)-1].Package.Name = "twig", "twig"
	console, markdown := bothViews(r)
	for _, text := range []string{console, markdown} {
		if strings.Count(text, "it is handed on") != 1 || !strings.Contains(text, "for the same reason as leaf 1.0.0 above.") {
			t.Error(text)
		}
	}
}
