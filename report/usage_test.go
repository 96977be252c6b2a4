package report

import (
	"strconv"
	"strings"
	"testing"
)

// loadedFixture has a finding of each kind that following dependencies tells apart.
func loadedFixture() *Report {
	chain := []Evidence{
		{Path: "app.js", Line: 1, Detail: "imports @fx/web"},
		{Path: "node_modules/@fx/web/index.js", Line: 2, Chained: true},
		{Path: "node_modules/@fx/web/body.js", Line: 3, Chained: true},
		{Path: "node_modules/.pnpm/body@1.0.0/node_modules/body/read.js", Line: 4, Detail: "calls parse", Chained: true},
		{Path: "other.js", Line: 5},
	}
	r := cleanFixture()
	add := func(name, scope string, u Usage) {
		r.Findings = append(r.Findings, Finding{
			Lockfile: r.Lockfiles[0].Path, Blocking: true, Usage: &u, Package: Package{Name: name, Version: "1.0.0", Scope: scope},
			Advisory: Advisory{ID: "ID-" + name, Severity: "high", Summary: "Flaw of " + name, Malware: name == "fx-malware"},
		})
	}
	add("fx-linter", "dev", Usage{Status: UsageUnknown, LoadedBy: LoadedByTools})
	add("fx-router", "prod", Usage{Status: InUse, LoadedBy: LoadedByApp, OwnInput: true, Evidence: chain[:1]})
	add("fx-bundled", "dev", Usage{Status: UsageUnknown, LoadedBy: LoadedByApp, Ships: true})
	add("fx-builder", "dev", Usage{Status: InUse, LoadedBy: LoadedByTools})
	add("fx-parser", "prod", Usage{Status: InUse, LoadedBy: LoadedByApp, Evidence: chain})
	add("fx-malware", "dev", Usage{Status: UsageUnknown, LoadedBy: LoadedByTools})
	return r
}

func TestReportsShowWhoLoadsEachFinding(t *testing.T) {
	const counts = "2 in use, 1 reached only with your own input, 0 not in use, 1 loaded only by tools, 2 of unknown use"
	for format, inOrder := range map[Format][]string{
		Console: {
			"Flaw of fx-malware", "In use: app.js:1 → @fx/web → node_modules/.pnpm/body@1.0.0/node_modules/body/read.js:4 calls parse.",
			"Flaw of fx-builder", "development but ships", "Reached only with your own input", "fx-router",
			"Loaded only by tools", "Only tools load it: ID-fx-linter (high)", counts,
		},
		Markdown: {
			counts, "<b>5 findings</b>", "app.js:1 →", "dependency that ships", "<details><summary><b>1 finding loaded only by tools", "fx-linter",
		},
		HTML: {
			`<option value="tools"`, "Flaw of fx-malware", `→ <code class="path">node_modules/@fx/web/index.js:2`, "Flaw of fx-builder", "so it ships", "Flaw of fx-router",
			`<details class="list" id="tools">`, "Flaw of fx-linter",
		},
		JSON:      {`"loadedBy": "tools"`},
		SARIF:     {`"loadedBy": "tools"`},
		CycloneDX: {"fscan:loadedBy"},
	} {
		rest := strings.Join(strings.Fields(plainly(t, loadedFixture(), format)), " ")
		for _, want := range inOrder {
			_, after, found := strings.Cut(rest, want)
			if !found {
				t.Errorf("%v lacks %q in:\n%.3000s", format, want, rest)
				break
			}
			rest = after
		}
	}
}

func TestOnlyChainedEvidenceReadsAsAChain(t *testing.T) {
	for isChained, want := range map[bool]string{true: "Follow app.js:1 → yarn.lock:2", false: "Look at app.js:1 and yarn.lock:2"} {
		r := loadedFixture()
		evidence := []Evidence{{Path: "app.js", Line: 1}, {Path: "yarn.lock", Line: 2, Chained: isChained}}
		r.Findings[0].Usage = &Usage{Status: UsageUnknown, Trigger: "Some call.", Evidence: evidence}
		if got := plainly(t, r, Console); !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func TestALongReportOnlyCountsWhatToolsLoad(t *testing.T) {
	r := loadedFixture()
	for i := range 20 {
		tool := r.Findings[0]
		tool.Package.Name += strconv.Itoa(i)
		r.Findings = append(r.Findings, tool)
	}
	got := plainly(t, r, Console)
	if strings.Contains(got, "fx-linter") || !strings.Contains(got, "Loaded only by tools: 21 findings") || !strings.Contains(got, "fx-builder") {
		t.Error(got)
	}
}

func TestConsoleOffersIgnoreToolsOnlyWhereItWouldPass(t *testing.T) {
	r := loadedFixture()
	if strings.Contains(plainly(t, r, Console), "--ignore-tools") {
		t.Error("the flag is offered although more blocks")
	}
	r.Findings = r.Findings[:1]
	if !strings.Contains(plainly(t, r, Console), "--ignore-tools") {
		t.Error("the flag is not offered")
	}
}
