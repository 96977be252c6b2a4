package report

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

// crowdedReport has 210 findings: package i of 20 has i+1 of them.
func crowdedReport() *Report {
	r := &Report{Complete: true, Policy: Policy{FailOn: "low"}, Lockfiles: []Lockfile{{Path: "yarn.lock", Packages: 900}}}
	for i := range 20 {
		p := Package{Name: fmt.Sprintf("pkg%02d", i), Version: "1.0.0", Scope: []string{"prod", "dev"}[i%2]}
		r.Upgrades = append(r.Upgrades, Upgrade{Lockfile: "yarn.lock", Name: p.Name, From: p.Version, To: "1.0.1", Command: "up " + p.Name})
		for j := range i + 1 {
			r.Findings = append(r.Findings, Finding{
				Lockfile: "yarn.lock", Line: i + 1, Package: p, Blocking: true, Paths: [][]string{{"app", p.Name + "@1.0.0"}},
				Advisory: Advisory{ID: fmt.Sprintf("ID-%d-%d", i, j), Severity: "high", Summary: strings.Repeat("A long summary. ", 4)},
			})
		}
	}
	return r
}

func consoleText(t *testing.T, r *Report, options Options) string {
	t.Helper()
	var out strings.Builder
	if err := r.Write(&out, Console, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestConsoleFoldsALongReport(t *testing.T) {
	r := crowdedReport()
	text := consoleText(t, r, Options{})
	if !strings.HasPrefix(text, "Findings\n\n  pkg00 ") || !strings.Contains(text, "\nPlan:\n  210  ") ||
		!strings.Contains(text, "Development: 110 findings (110 high) in 10 packages.") || strings.Count(text, "\n") > 80 {
		t.Errorf("got:\n%s", text)
	}
	if verbose := consoleText(t, r, Options{Verbose: true}); strings.Count(verbose, "ID-") != 210 {
		t.Errorf("got:\n%s", verbose)
	}
}

func TestConsoleNamesEveryProductionCritical(t *testing.T) {
	r := crowdedReport()
	for i := range r.Findings {
		r.Findings[i].Advisory.Severity = "critical"
	}
	shown, notShown, _ := strings.Cut(consoleText(t, r, Options{}), "Not shown")
	if !strings.Contains(shown, "  critical pkg18 1.0.0 → 1.0.1 · 19 findings") || strings.Contains(notShown, "Production") {
		t.Errorf("got:\n%sNot shown%s", shown, notShown)
	}
}

func TestConsolePromisesNothingWithoutACommand(t *testing.T) {
	r := crowdedReport()
	r.Lockfiles[0].Format = "cyclonedx"
	for i := range r.Upgrades {
		r.Upgrades[i].Command = ""
	}
	r.Findings[0].Paths = nil
	text := consoleText(t, r, Options{})
	for _, unwanted := range []string{"fscan fix", "$", "lockfile"} {
		if strings.Contains(text, unwanted) {
			t.Errorf("%q in:\n%s", unwanted, text)
		}
	}
}

func TestConsoleNeverFoldsMalwareOrTheOnlyBlockingFinding(t *testing.T) {
	r := crowdedReport()
	for i := range r.Findings {
		r.Findings[i].Blocking = false
	}
	r.Findings[1].Advisory.Malware, r.Findings[209].Blocking = true, true
	if text := consoleText(t, r, Options{}); !strings.Contains(text, "ID-1-0") || !strings.Contains(text, "ID-19-19") {
		t.Errorf("got:\n%s", text)
	}
}

func TestConsoleWidthAndColor(t *testing.T) {
	for _, width := range []int{40, 72, 300} {
		for line := range strings.SplitSeq(consoleText(t, crowdedReport(), Options{Width: width}), "\n") {
			if utf8.RuneCountInString(line) > min(width, 100) || strings.Contains(line, "\x1b") {
				t.Errorf("at width %d: %q", width, line)
			}
		}
	}
	if text := consoleText(t, crowdedReport(), Options{Color: true}); !strings.Contains(text, "\x1b[1;31mFailed:") {
		t.Errorf("no colour in:\n%s", text)
	}
}

func TestConsoleGivesEachCommandALine(t *testing.T) {
	r := crowdedReport()
	r.Findings, r.Upgrades[0].Command = r.Findings[:1], "(cd ./pkg && up a) && up b"
	if text := consoleText(t, r, Options{}); !strings.Contains(text, "    $ (cd ./pkg && up a) && up b\n") {
		t.Errorf("without Commands:\n%s", text)
	}
	r.Upgrades[0].Commands = []string{"(cd ./pkg && up a)", "up b"}
	if text := consoleText(t, r, Options{}); !strings.Contains(text, "    $ (cd ./pkg && up a)\n    $ up b\n") {
		t.Errorf("got:\n%s", text)
	}
}

func TestConsoleSaysWhatBlocksAmongTheFolded(t *testing.T) {
	r := crowdedReport()
	r.Findings[0].Blocking = false
	if text := consoleText(t, r, Options{}); !strings.Contains(text, "Production: 37 findings (37 high) in 3 packages; 36 blocking.") {
		t.Errorf("got:\n%s", text)
	}
}

func TestConsoleLeadsWithWhatAChangeBrings(t *testing.T) {
	r := crowdedReport()
	r.Policy.Since = "main"
	for i := range r.Findings {
		r.Findings[i].Existing, r.Findings[i].Blocking = i != 1, i == 1
	}
	text := consoleText(t, r, Options{})
	if !strings.HasPrefix(text, "Findings\n\n  pkg01 ") || strings.Contains(text, "$ up pkg18") ||
		!strings.Contains(text, "; 1 blocking; 209 not new.") {
		t.Errorf("got:\n%s", text)
	}
	if verbose := consoleText(t, r, Options{Verbose: true}); strings.Count(verbose, "ID-") != 210 {
		t.Errorf("got:\n%s", verbose)
	}
}
