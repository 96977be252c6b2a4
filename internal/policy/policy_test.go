package policy

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
)

var (
	today   = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)
	project = Project{
		Name: "app", Versions: map[string]string{"app": "1.0.0"},
		Workspaces: map[string]string{".": "app", "packages/api": "api", "packages/web": "web"},
	}
)

// load reads the first of files, which are given as name, then content.
func load(files ...string) (Policy, error) {
	return Load(func(name string) ([]byte, error) {
		if i := slices.Index(files, name); i >= 0 {
			return []byte(files[i+1]), nil
		}
		return nil, fs.ErrNotExist
	}, files[0])
}

func leafFinding() *facts.Finding {
	return &facts.Finding{
		Package:    facts.Package{Name: "@fx/leaf", Version: "1.0.0", Scope: "prod"},
		Advisory:   facts.Advisory{ID: "GHSA-2222-2222-2222", Aliases: []string{"CVE-2026-1000"}, Severity: "medium"},
		FixedIn:    "1.2.0",
		Workspaces: []string{"api"},
	}
}

func excuses(p Policy, f *facts.Finding) bool { return p.Excuse(f, project, today).Reason != "" }

func TestVersion1OpensWhole(t *testing.T) {
	p, err := Load(os.ReadFile, "testdata/v1/.fscan.yaml")
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"changes fail-on from low to high",
		"adds omit: dev",
		"adds ignore-unfixed",
		"adds exclude examples/**",
		"adds an ignore of CVE-2026-1000 on @fx/leaf@^1.0.0 in workspace packages/api in scope prod until 2027-03-31: The parser is never given user input.",
		"adds a VEX statement that CVE-2026-2000 is not_affected in pkg:npm/%40fx/leaf@1.0.0 as of 2026-12-01T00:00:00Z",
	}
	if got := (Policy{}).Changes(p); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if excuse := p.Excuse(leafFinding(), project, today); excuse.Reason == "" || excuse.Until != "2027-03-31" {
		t.Errorf("not excused: %+v", excuse)
	}
}

func TestBadConfigurationNamesLineAndRemedy(t *testing.T) {
	for text, want := range map[string]string{
		"version: 2\nnew-key: 1":                                    `:1: configuration version "2" is not supported`,
		"version: 1\nignores: []":                                   `:2: unknown key "ignores"; did you mean "ignore"?`,
		"colour: red":                                               `:1: unknown key "colour"; use one of: version, fail-on`,
		"fail-on: moderate":                                         `:1: fail-on cannot be "moderate"; did you mean "medium"?`,
		"fail-on: low\nfail-on: none":                               `:2: duplicate key "fail-on"`,
		"omit: [optional]":                                          `:1: omit cannot be "optional"`,
		"ignore-unfixed: perhaps":                                   `:1: ignore-unfixed must be true or false`,
		"exclude: ['[a']":                                           `:1: "[a" is not a valid glob`,
		"ignore:\n- id: X":                                          `:2: the ignore of X has no reason`,
		"ignore:\n- reason: r":                                      `:2: this ignore has no id`,
		"ignore:\n- X":                                              `:2: an ignore must be a mapping`,
		"ignore:\n- id: X\n  reason: r\n  expires: 1":               `:4: unknown key "expires"; did you mean "until"?`,
		"ignore:\n- id: X\n  reason: r\n  until: soon":              `:4: until is "soon"; write a date`,
		"ignore:\n- id: X\n  reason: r\n  package:":                 `:2: this ignore's package is empty`,
		"ignore:\n- {id: X, reason: r, package: a@b}":               `:2: "b" is not a version or range`,
		"ignore:\n- id: X\n  package: @a/b":                         `:3: not valid YAML`,
		"version: 1\n---\nfail-on: none":                            `:3: a second YAML document`,
		"ignore:\n- {via: pm2, reason: r}":                          `:2: an ignore by via alone covers future advisories too`,
		"ignore:\n- {id: [], via: a, reason: r, until: 2027-01-01}": `:2: this ignore's id is empty`,
		"ignore:\n- {id: X, via: [], reason: r}":                    `:2: this ignore's via is empty`,
		"grace: 7d":                                                 `:1: grace must be a mapping, with the keys critical`,
		"grace: {moderate: 7d}":                                     `:1: unknown key "moderate"; did you mean "medium"?`,
		"grace:\n  high: 30":                                        `:2: the grace for high cannot be "30"`,
		"grace: {high: 12h}":                                        `:1: the grace for high cannot be "12h"`,
		"ignore:\n- {id: X, reason: r, justification: unused}":      `:2: justification cannot be "unused"; use one of: component_not`,
		"ignore:\n- {id: X, reason: r, project: ''}":                `:2: this ignore's project is empty`,
		"min-age: 3":                                                `:1: min-age cannot be "3"`,
		"review: yes":                                               `:1: review cannot be "yes"`,
		"registries: ['*.example.com']":                             `:1: this registry is not a host`,
		"usage-rules: absent.yaml":                                  `:1: cannot read the usage rules`,
		"vex: [absent.json]":                                        `:1: cannot read the VEX document`,
		"- fail-on":                                                 `:1: the file must be a mapping`,
	} {
		if _, err := load(FileName, text); err == nil || !strings.HasPrefix(err.Error(), FileName+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestConfigurationAsPeopleSaveIt(t *testing.T) {
	for _, text := range []string{
		"\ufeffversion: 1\r\nfail-on: High\r\n", "---\nversion: '1'\nfail-on: high\nignore:\n...\n", `{"version": 1, "fail-on": "high"}`,
	} {
		if p, err := load(FileName, text); err != nil || p.Summary().FailOn != "high" {
			t.Errorf("%q: got %+v, %v", text, p.Summary(), err)
		}
	}
}

func TestBlocks(t *testing.T) {
	for _, c := range []struct {
		config string
		change func(*facts.Finding)
		want   bool
	}{
		{"fail-on: medium", func(*facts.Finding) {}, true},
		{"fail-on: high", func(*facts.Finding) {}, false},
		{"fail-on: critical", func(f *facts.Finding) { f.Advisory.Severity = "unknown" }, true},
		{"fail-on: none", func(f *facts.Finding) { f.Advisory.Severity = "unknown" }, false},
		{"", func(f *facts.Finding) { f.Existing = true }, false},
		{"", func(f *facts.Finding) { f.Usage = &facts.Usage{Status: facts.NotInUse} }, true},
		{"ignore-not-in-use: true", func(f *facts.Finding) { f.Usage = &facts.Usage{Status: facts.NotInUse} }, false},
		{"ignore-not-in-use: true", func(f *facts.Finding) { f.Usage = &facts.Usage{Status: facts.UsageUnknown} }, true},
		{"ignore-not-in-use: true", func(*facts.Finding) {}, true},
		{"ignore-not-in-use: true", loadedBy(facts.LoadedByTools, facts.UsageUnknown), true},
		{"ignore-tools: true", loadedBy(facts.LoadedByTools, facts.UsageUnknown), false},
		{"ignore-tools: true", loadedBy(facts.LoadedByTools, facts.NotInUse), false},
		{"ignore-tools: true", loadedBy(facts.LoadedByTools, facts.InUse), true},
		{"ignore-tools: true", loadedBy(facts.LoadedByApp, facts.NotInUse), true},
		{"ignore-tools: true", loadedBy(facts.LoadedByUnknown, facts.UsageUnknown), true},
		{"ignore-tools: true", func(f *facts.Finding) {
			loadedBy(facts.LoadedByTools, facts.UsageUnknown)(f)
			f.Advisory.Malware = true
		}, true},
		{"ignore-unfixed: true", func(*facts.Finding) {}, true},
		{"ignore-unfixed: true", func(f *facts.Finding) { f.FixedIn = "" }, false},
		{"ignore-unfixed: true", func(f *facts.Finding) { f.FixedIn, f.UpgradeClears = "", true }, true},
		{"ignore-unfixed: true", func(f *facts.Finding) { f.FixedIn, f.Existing, f.Advisory.Malware = "", true, true }, true},
	} {
		p, err := load(FileName, c.config)
		f := leafFinding()
		if c.change(f); err != nil || p.Blocks(f) != c.want {
			t.Errorf("%q on %+v: want %v (%v)", c.config, f, c.want, err)
		}
	}
}

func TestIgnoreConditions(t *testing.T) {
	for condition, want := range map[string]bool{
		"package: '@fx/leaf'": true, "package: '@fx/Leaf'": false, "package: '@fx/leaf@1.0.0'": true, "package: '@fx/leaf@^2'": false,
		"workspace: api": true, "workspace: ./packages/api/": true, "workspace: web": false,
		"scope: prod": true, "scope: dev": false,
		"until: 2026-12-25": true, "until: 2026-12-24": false,
	} {
		p, err := load(FileName, "ignore: [{id: cve-2026-1000, reason: r, "+condition+"}]")
		if err != nil || excuses(p, leafFinding()) != want {
			t.Errorf("%s: want %v (%v)", condition, want, err)
		}
	}
}

func TestIgnoreByIDsOrVia(t *testing.T) {
	const until = ", reason: r, until: 2027-01-01}"
	for _, c := range []struct {
		ignores       string
		via           []string
		malware, want bool
	}{
		{"{id: [CVE-2026-1, CVE-2026-1000]" + until, nil, false, true},
		{"{ids: [CVE-2026-1, CVE-2026-2]" + until, nil, false, false},
		{"{via: pm2" + until, []string{"pm2"}, false, true},
		{"{via: pm2" + until, []string{"pm2"}, true, false},
		{"{via: pm2, id: CVE-2026-1000" + until, []string{"pm2"}, true, false},
		{"{via: pm2, id: CVE-2026-1" + until, []string{"pm2"}, false, false},
		{"{via: pm2" + until, nil, false, false},
		{"{via: pm2" + until, []string{"express", "pm2"}, false, false},
		{"{via: [pm2, express]" + until, []string{"express", "pm2"}, false, true},
		{"{via: pm2" + until + ", {via: express" + until, []string{"express", "pm2"}, false, true},
		{"{via: pm2" + until + ", {via: express, reason: r, until: 2026-01-01}", []string{"express", "pm2"}, false, false},
		{"{via: pm2, workspace: api" + until, []string{"pm2"}, false, true},
		{"{via: pm2, workspace: api" + until, []string{"express", "pm2"}, false, false},
		{"{via: pm2, workspace: web" + until, []string{"pm2"}, false, false},
	} {
		p, err := load(FileName, "ignore: ["+c.ignores+"]")
		f := leafFinding()
		if f.Via, f.Advisory.Malware = c.via, c.malware; err != nil || excuses(p, f) != c.want {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestDevelopmentIgnoreDoesNotCoverUnknownScope(t *testing.T) {
	p, _ := load(FileName, "ignore: [{id: CVE-2026-1000, reason: r, scope: dev}]")
	for scope, want := range map[string]bool{"dev": true, "unknown": false} {
		f := leafFinding()
		if f.Package.Scope = scope; excuses(p, f) != want {
			t.Errorf("%s: want %v", scope, want)
		}
	}
}

func TestOSVScannerIgnores(t *testing.T) {
	for text, want := range map[string]bool{
		"[[IgnoredVulns]]\nid = 'CVE-2026-1000'":                                                                 true,
		"[[IgnoredVulns]]\nid = 'CVE-2026-1000'\nignoreUntil = 2026-12-01":                                       false,
		"[[IgnoredVulns]]\nid = 'CVE-2026-1000'\nignoreUntil = 2027-01-01T00:00:00Z":                             true,
		"[[PackageOverrides]]\nname = '@fx/leaf'\necosystem = 'npm'\nignore = true":                              true,
		"[[PackageOverrides]]\nname = '@fx/leaf'\necosystem = 'Go'\nignore = true":                               false,
		"[[PackageOverrides]]\nname = '@fx/leaf'\nversion = '2.0.0'\nignore = true":                              false,
		"[[PackageOverrides]]\nname = '@fx/leaf'\nlicense.ignore = true":                                         false,
		"[[PackageOverrides]]\nname = '@fx/.*'\nnameIsRegex = true\nvulnerability.ignore = true":                 true,
		"[[PackageOverrides]]\nname = '@fx/leaf'\nversion = '1'\nignore = true":                                  false,
		"[[PackageOverrides]]\nname = '@fx/leaf'\nignore = true\n[PackageOverrides.license]\noverride = ['MIT']": true,
		"[[PackageOverrides]]\ngroup = 'dev'\nignore = true":                                                     false,
	} {
		p, err := load(OSVScannerFile, "GoVersionOverride = '1.26'\n"+text)
		if err != nil || excuses(p, leafFinding()) != want {
			t.Errorf("%q: want %v (%v)", text, want, err)
		}
	}
	p, _ := load(OSVScannerFile, "[[PackageOverrides]]\nignore = true")
	f := leafFinding()
	if f.Advisory.Malware = true; excuses(p, f) {
		t.Error("a blanket override excused malware")
	}
	if _, err := load(OSVScannerFile, "\n[[IgnoredVulns]\n"); err == nil || !strings.HasPrefix(err.Error(), OSVScannerFile+":2: ") {
		t.Errorf("got %v", err)
	}
}

func loadVEX(statements ...string) (Policy, error) {
	return load(FileName, "vex: a.json", "a.json",
		`{"@context": "https://openvex.dev/ns/v0.2.0", "timestamp": "2026-12-01T00:00:00Z", "statements": [`+strings.Join(statements, ",\n")+`]}`)
}

func said(status, product, more string) string {
	return fmt.Sprintf(`{"vulnerability": {"name": "CVE-2026-1000"}, "status": %q, "impact_statement": "i", "products": [%s]%s}`, status, product, more)
}

func TestVEX(t *testing.T) {
	const leaf = `{"@id": "pkg:npm/@fx/leaf@1.0.0"}`
	holding := func(product string) string { return `{"@id": "` + product + `", "subcomponents": [` + leaf + `]}` }
	for i, c := range []struct {
		statements []string
		want       bool
	}{
		{[]string{said("fixed", leaf, "")}, true},
		{[]string{said("under_investigation", leaf, "")}, false},
		{[]string{said("not_affected", `{"identifiers": {"purl": "pkg:npm/%40fx/leaf?x=y"}}`, "")}, true},
		{[]string{said("not_affected", `{"@id": "pkg:npm/%40fx/leaf@1.1.0"}`, "")}, false},
		{[]string{said("not_affected", `{"@id": "pkg:npm/app@1.0.0"}`, "")}, true},
		{[]string{said("affected", `{"@id": "pkg:npm/app@1.0.0"}`, ""), said("fixed", `{"@id": "pkg:npm/app@2.0.0"}`, "")}, false},
		{[]string{said("fixed", `{"@id": "pkg:npm/app@1.0.0"}`, ""), said("affected", `{"@id": "pkg:npm/app@0.9.0"}`, "")}, true},
		{[]string{said("fixed", holding("pkg:npm/app@2.0.0"), "")}, false},
		{[]string{said("fixed", holding("pkg:npm/api@2.0.0"), "")}, false},
		{[]string{said("fixed", holding("pkg:npm/api"), ""), said("affected", holding("pkg:npm/api@2.0.0"), "")}, false},
		{[]string{said("affected", holding("pkg:oci/app@1"), ""), said("fixed", holding("pkg:oci/app@2"), "")}, false},
		{[]string{said("affected", holding("pkg:oci/app@1"), ""), said("fixed", holding("pkg:oci/app@1"), "")}, true},
		{[]string{said("fixed", leaf, `, "timestamp": "2026-12-01 00:00:01.5+00:00"`), said("affected", leaf, "")}, true},
		{[]string{said("fixed", leaf, `, "timestamp": "2026-12-01 01:00:00+0200"`), said("affected", leaf, "")}, false},
		{[]string{said("fixed", leaf, `, "timestamp": "2026-12-02"`), said("affected", leaf, "")}, true},
		{[]string{said("not_affected", `{"@id": "pkg:oci/other"}`, "")}, false},
		{[]string{said("not_affected", holding("pkg:oci/app"), "")}, true},
		{[]string{said("not_affected", holding("pkg:npm/api"), "")}, true},
		{[]string{said("not_affected", holding("pkg:npm/web"), "")}, false},
		{[]string{said("not_affected", holding("pkg:npm/some-library@2.0.0"), "")}, false},
		{[]string{said("affected", leaf, `, "timestamp": "2026-12-02T00:00:00Z"`), said("not_affected", leaf, "")}, false},
		{[]string{said("affected", leaf, `, "timestamp": "2026-11-30T00:00:00Z"`), said("not_affected", leaf, "")}, true},
	} {
		p, err := loadVEX(c.statements...)
		if err != nil || excuses(p, leafFinding()) != c.want {
			t.Errorf("case %d, %s: want %v (%v)", i, c.statements, c.want, err)
		}
	}
	for statement, want := range map[string]string{
		said("not-affected", leaf, ""):                               `did you mean "not_affected"?`,
		`{"vulnerability": {"name": "X"}, "status": "not_affected"}`: "add justification",
		"{},\n{":                 "a.json:2: not valid OpenVEX",
		`{"vulnerability": "X"}`: "add vulnerability.name",
		said("fixed", leaf, `, "timestamp": "01/02/2026"`):                "write one such as",
		said("fixed", `{"@id": "pkg:npm/app", "subcomponents": "x"}`, ""): "must be a list",
		strings.Repeat(" ", maxNamedSize):                                 "limit of 32 MB",
	} {
		if _, err := loadVEX(statement); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s: got %v, want %s", statement, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	repeated := "ignore:\n- &a {reason: r, id: [" + strings.Repeat("x,", 1000) + "]}\n" + strings.Repeat("- *a\n", 1000)
	for text, want := range map[string]string{
		strings.Repeat("#", maxConfigSize+1):                       "limit of 32 MB",
		"exclude: [" + strings.Repeat("a,", maxConfigValues) + "]": "too many values",
		repeated: "too many values",
	} {
		if _, err := load(FileName, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	patterns := strings.Repeat("[[PackageOverrides]]\nname = 'a{999}'\nnameIsRegex = true\nignore = true\n", 100)
	var keys []string
	for i := range maxTOMLKeys + 1 {
		keys = append(keys, fmt.Sprintf("k%d = 1", i))
	}
	ignore := "[[IgnoredVulns]]\nid = 'CVE-2099-10000'\nreason = 'r'\n"
	if _, err := load(OSVScannerFile, strings.Repeat(ignore, 10_000)); err != nil {
		t.Errorf("many ignores: %v", err)
	}
	for text, want := range map[string]string{
		strings.Repeat("#", maxOSVScannerSize+1):  "limit of 4 MB",
		patterns:                                  "too large",
		strings.Join(keys, "\n"):                  "different keys",
		"a = [{" + strings.Join(keys, ",") + "}]": "different keys",
	} {
		if _, err := load(OSVScannerFile, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOSVScannerTypoDoesNotWidenAnIgnore(t *testing.T) {
	for text, want := range map[string]string{
		"[[PackageOverrides]]\nnme = 'x'\nignore = true":        `:2: unknown key "nme"; did you mean "name"?`,
		"[[PackageOverrides]]\nvulnerability.ignre = true":      `:2: unknown key "ignre"; did you mean "ignore"?`,
		"[[IgnoredVulns]]\nid = 'X'\nignoreUntill = 2020-01-01": `:3: unknown key "ignoreUntill"; did you mean "ignoreUntil"?`,
	} {
		if _, err := load(OSVScannerFile, text); err == nil || err.Error() != OSVScannerFile+want {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestIgnoreForAnotherLanguageIsNotUnused(t *testing.T) {
	p, err := load(OSVScannerFile, "[[IgnoredVulns]]\nid = 'GO-2022-0968'\n[[IgnoredVulns]]\nid = 'CVE-2026-1'")
	if warnings := p.Warnings(Tally{SawEverything: true}, p, today); err != nil || len(warnings) != 1 || warnings[0].Line != 4 {
		t.Errorf("got %v, %v", warnings, err)
	}
}

func loadedBy(who facts.LoadedBy, status facts.UsageStatus) func(*facts.Finding) {
	return func(f *facts.Finding) { f.Usage = &facts.Usage{Status: status, LoadedBy: who} }
}
