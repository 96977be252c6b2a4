package fixview

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/fix"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/text/terminal"
)

func sampleFix(name string) *fix.Result {
	finding := func(name, id string) facts.Finding {
		return facts.Finding{
			Lockfile: "yarn.lock", Package: facts.Package{Name: name, Version: "1.0.0"}, Blocking: true,
			Advisory: facts.Advisory{ID: id, Severity: "high"},
		}
	}
	left := finding("held", "FX-3")
	return &fix.Result{
		DryRun: true,
		Steps: []fix.Step{{
			Lockfile: "yarn.lock", Name: name, From: "1.0.0", To: "1.0.2", Method: fix.Parent, Note: "1.0.1 is deprecated.",
			Parents: []fix.Upgrade{{Name: "mid", From: "2.0.0", To: "2.1.0"}},
			Edits:   []fix.Edit{{File: "package.json", Path: []string{"dependencies", "mid"}, From: "~2.0.0", To: "~2.1.0"}},
		}},
		Fixed:     []facts.Finding{finding(name, "FX-1"), finding("dropped", "FX-2")},
		Remaining: []fix.Remaining{{Finding: left, Refusal: refusal.Refusal{Reason: "It takes a major upgrade.", Next: "Pass --major."}}},
		Changes: []facts.Change{
			{Lockfile: "yarn.lock", Name: "dropped", From: []string{"1.0.0"}},
			{Lockfile: "yarn.lock", Name: "mid", From: []string{"2.0.0"}, To: []string{"2.1.0"}},
		},
		Files: []fix.File{{Path: "package.json", Diff: "-\told\n+\t" + name + "\n"}},
		Scan:  &facts.Report{Complete: true, Findings: []facts.Finding{left}},
	}
}

func TestFixConsole(t *testing.T) {
	var out strings.Builder
	_ = WriteConsole(terminal.NewWriter(&out, 0, false), sampleFix("leaf"))
	const want = `Would fix 2 of 3 findings; 1 left, 1 blocking.
In all, that adds 1 package version and removes 2.
Dry run: nothing was changed.

Would fix
  leaf 1.0.0 → 1.0.2
    FX-1 (high)
    Through mid 2.0.0 → 2.1.0.
    package.json: dependencies › mid ~2.0.0 → ~2.1.0
    1.0.1 is deprecated.
  dropped 1.0.0 → removed
    FX-2 (high)
    Came with another upgrade.

Left
  held 1.0.0
    FX-3 (high)
    Why: It takes a major upgrade.
    Next: Pass --major.

-	old
+	leaf

Would fix 2 of 3 findings; 1 left, 1 blocking.
`
	if out.String() != want {
		t.Errorf("got:\n%s", out.String())
	}
}

func TestFixMarkdown(t *testing.T) {
	var out strings.Builder
	r := sampleFix("leaf")
	_ = WriteMarkdown(&out, r)
	for _, want := range []string{"Would fix 2 of 3 findings", "| `leaf` | `1.0.0` | `1.0.2` | Through mid", "| `held` | `1.0.0` | FX-3 (high) | It takes", "```diff\n-\told\n"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is not in:\n%s", want, out.String())
		}
	}

	out.Reset()
	r.Changes = slices.Repeat(r.Changes, 5000)
	for i := range 2000 {
		r.Fixed = append(r.Fixed, facts.Finding{Package: facts.Package{Name: fmt.Sprint("package-", i)}})
	}
	_ = WriteMarkdown(&out, r)
	if out.Len() > 65536 || !strings.Contains(out.String(), "cut short") || !strings.Contains(out.String(), "It takes a major") {
		t.Errorf("a long body has %d bytes", out.Len())
	}
}

func TestFixOutputKeepsNamesInert(t *testing.T) {
	var console, body strings.Builder
	r := sampleFix("\x1b[2J<img>|\n```")
	_ = WriteConsole(terminal.NewWriter(&console, 0, false), r)
	_ = WriteMarkdown(&body, r)
	table, _, fenced := strings.Cut(body.String(), "\n````diff\n")
	if strings.Contains(console.String()+body.String(), "\x1b") || strings.Contains(table, "<img>") || !fenced {
		t.Errorf("got:\n%s\n%s", console.String(), body.String())
	}
}

func TestFixConsoleSaysWhoSharesAReason(t *testing.T) {
	r := sampleFix("leaf")
	r.Remaining = append(r.Remaining, r.Remaining[0])
	r.Remaining[1].Finding.Package.Name = "other"
	var out strings.Builder
	_ = WriteConsole(terminal.NewWriter(&out, 0, false), r)
	if strings.Count(out.String(), "Why") != 1 || !strings.Contains(out.String(), "Why, for these 2: It takes") {
		t.Errorf("got:\n%s", out.String())
	}
}

func TestABodyLeadsWithWhatIsInUse(t *testing.T) {
	r := sampleFix("leaf")
	r.Fixed[1].Usage = &facts.Usage{Status: facts.InUse, Trigger: "It is called.", Evidence: []facts.Evidence{{Path: "src/a.js", Line: 3}}}
	var out strings.Builder
	_ = WriteMarkdown(&out, r)
	rest := out.String()
	for _, want := range []string{"and in use", "`dropped`", "It is called. See `src/a.js:3`", "### Upgrades", "### Dependency changes", "### Left"} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", want, out.String())
		}
	}
}

func TestUnselectedFindingsAreOnlyCounted(t *testing.T) {
	r := sampleFix("leaf")
	r.Remaining[0].Code = refusal.NotSelected
	var out strings.Builder
	_ = WriteConsole(terminal.NewWriter(&out, 0, false), r)
	const want = "Would fix 2 findings; none left in the packages that --package names. Left alone: 1 finding in other packages.\n"
	if !strings.HasPrefix(out.String(), want) || strings.Contains(out.String(), "held") {
		t.Errorf("got:\n%s", out.String())
	}
}

func TestARemovedCopyIsNotSaidToMoveInRange(t *testing.T) {
	step := fix.Step{Method: fix.InRange, To: "1.0.2"}
	if got := describeStep(step, nil)[0]; got != "This copy is removed: what needed it now has 1.0.2." {
		t.Errorf("got %q", got)
	}
	if got := describeStep(step, []string{"1.0.2"})[0]; !strings.HasPrefix(got, "Within its declared ranges") {
		t.Errorf("got %q", got)
	}
}
