package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestMarkdownShowsAFewFindingsOpenly(t *testing.T) {
	out := rendered(t, fullFixture(), Markdown, fixtureOptions)
	for _, want := range []string{
		"| 🔴 **malware** | `colour-utlis@1.0.0` | `package-lock.json:22` | remove it |\n",
		"| `@acme/proxy` | `fscan fix --package @acme/proxy` |\n",
		"| 🔵 1 | No safe version known (0 blocking) | `tiny-glob` |  |\n",
		"<details open><summary><b>4 new findings</b>",
		"<details><summary><b>1 existing finding, not blocking this change</b>",
		"[GHSA-2222-3333-4444](https://advisories.example.com/GHSA-2222-3333-4444)",
	} {
		if !strings.Contains(out, want) {
			t.Errorf("no %s in:\n%s", want, out)
		}
	}
}

func TestMarkdownCountsWhatItLeavesOut(t *testing.T) {
	r := largeFixture(500)
	r.Ignored = fullFixture().Ignored
	out := rendered(t, r, Markdown, fixtureOptions)
	shown := strings.Count(out, "exhaust memory")
	if shown < 100 || !strings.Contains(out, fmt.Sprintf("Not shown, to fit a comment: %d findings", 500-shown)) {
		t.Errorf("shows %d findings and ends:\n%s", shown, out[len(out)-1500:])
	}
	if !strings.Contains(out, "names are constants") || !strings.Contains(out, "| `fscan fix` |") {
		t.Error("the findings crowded out another part")
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	fixtures := allFixtures()
	fixtures["many"] = largeFixture(2000)
	for _, text := range []string{"<", "@|", "a"} {
		r := tainted(richFixture(), strings.Repeat(text, 1000), "")
		r.Changes, r.Cleared = slices.Repeat(r.Changes, 50), slices.Repeat(r.Cleared, 50)
		r.Findings = append(r.Findings, largeFixture(500).Findings...)
		r.Ignored, r.EarlyWarnings = r.Findings, r.Findings
		r.Problems, r.Warnings, r.Policy.Changes = slices.Repeat(r.Problems, 50), slices.Repeat(r.Warnings, 50),
			slices.Repeat(r.Policy.Changes, 50)
		fixtures["all "+text] = r
	}
	for name, r := range fixtures {
		out := rendered(t, r, Markdown, fixtureOptions)
		if len(out) > 65_000 || strings.Count(out, "<details") != strings.Count(out, "</details>") {
			t.Errorf("%s: %d bytes, or a fold left open", name, len(out))
		}
	}
}

func TestMarkdownSaysWhenAnUpgradeLeavesFindings(t *testing.T) {
	r := largeFixture(4)
	r.Findings[0].FixedIn = ""
	r.Upgrades[0].Major, r.Upgrades[0].Remaining = true, []string{r.Findings[0].Advisory.ID}
	if out := rendered(t, r, Markdown, fixtureOptions); !strings.Contains(out, " 1 | No safe version known") {
		t.Error(out)
	}
}
