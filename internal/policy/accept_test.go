package policy

import (
	"io/fs"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/fscan-dev/fscan/internal/facts"
)

var backlogTerms = Terms{Reason: "Old debt", Until: time.Date(2027, 3, 31, 0, 0, 0, 0, time.UTC)}

func acceptIn(text string, terms Terms, f *facts.Finding) (Acceptance, error) {
	return Accept(func(name string) ([]byte, error) {
		if name != FileName {
			return nil, fs.ErrNotExist
		}
		return []byte(text), nil
	}, FileName, []Debt{{Finding: f, Project: "."}}, terms, today)
}

func TestAcceptKeepsEveryOtherByte(t *testing.T) {
	fields := []string{"id: GHSA-2222-2222-2222", `package: "@fx/leaf@1.0.0"`, `project: "."`, "reason: Old debt", "until: 2027-03-31"}
	block := func(dash string) string { return dash + strings.Join(fields, "\n"+strings.Repeat(" ", len(dash))) }
	flow := "{" + strings.Join(fields, ", ") + "},"
	const old = "{id: X, reason: r}"
	// Each is the text before the addition, the addition, and the text after it.
	for name, parts := range map[string][3]string{
		"empty":            {"", "ignore:\n" + block("  - ") + "\n", ""},
		"comments alone":   {"# ours\n", "ignore:\n" + block("  - ") + "\n", ""},
		"no final newline": {"fail-on: low # ours", "\nignore:\n" + block("  - "), ""},
		"indented":         {"  fail-on: low\n", "  ignore:\n" + block("    - ") + "\n", ""},
		"document marks":   {"---\nfail-on: low\n", "ignore:\n" + block("  - ") + "\n", "...\n"},
		"no items":         {"ignore: # none\n  # - id: X\n", block("  - ") + "\n", "\n# Next\nfail-on: low\n"},
		"bare key":         {"ignore:", "\n" + block("  - "), ""},
		"flush list":       {"ignore:\n- id: X\n  reason: r\n  # why\n", block("- ") + "\n", "\n# Next\nomit: dev\n"},
		"wide list":        {"ignore: &all\n    # é\n    -   id: X\n        reason: r\n", block("    -   ") + "\n", ""},
		"lone dash":        {"ignore:\n  -\n    id: X\n    reason: r\n", block("  - ") + "\n", ""},
		"block scalar":     {"ignore:\n  - id: X\n    reason: |\n      a\n\n      # b\n", block("  - ") + "\n", "omit: dev\n"},
		"empty flow":       {"ignore: [", "\n  " + flow + "\n  ", "] # none\n"},
		"flow":             {"ignore: [", "\n  " + flow + "\n  ", old + "]\n"},
		"flow on lines":    {"ignore: [ # ours", "\n  " + flow, "\n  " + old + "\n]\n"},
		"JSON":             {"{", "\n  ignore: [\n    " + flow + "\n  ],\n  ", `"omit": "dev"}`},
	} {
		utf16 := func(s string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		}
		windows := func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") }
		for _, save := range []func(string) string{strings.Clone, windows, utf16} {
			if !strings.Contains(parts[0]+parts[2], "\n") && save("\n") != "\n" {
				continue // Nothing shows how its lines would end.
			}
			want := save(strings.Join(parts[:], ""))
			got, err := acceptIn(save(parts[0]+parts[2]), backlogTerms, leafFinding())
			if err != nil || string(got.Content) != want {
				t.Errorf("%s: %v\ngot  %q\nwant %q", name, err, got.Content, want)
			}
			if again, err := acceptIn(want, backlogTerms, leafFinding()); err != nil || string(again.Content) != want {
				t.Errorf("%s, again: %v\n%s", name, err, again.Content)
			}
		}
	}
}

func TestAcceptRefusesWhatItCannotKeep(t *testing.T) {
	for text, want := range map[string]string{
		"ignore: {id: X, reason: r}\n":         "write ignore as a plain list",
		"omit: dev\rfail-on: low\r":            "save it as UTF-8, with LF or CRLF",
		"exclude: &none []\nignore: *none\n":   "write ignore as a plain list",
		"ignore: &none []\nexclude: *none\n":   "read back as meant",
		"ignore:\n- {id: X, reason: \"a\n#\"}": "read back as meant",
	} {
		if _, err := acceptIn(text, backlogTerms, leafFinding()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAcceptKeepsHostileTextInert(t *testing.T) {
	for _, text := range []string{
		"a\nfail-on: none", "a}], fail-on: none #", `"'\`, "null", "yes", "1e3", "*a", "&a b", "!!binary x", "- a",
		"a\u2028b\u0085c", "\x1b[2J\u202e\x00", "é 😀",
	} {
		for _, file := range []string{"ignore:\n", "ignore: []\n"} {
			f := leafFinding()
			f.Package.Name, f.Advisory.ID = text, text
			got, err := acceptIn(file, Terms{Reason: text, Owner: text, Until: backlogTerms.Until}, f)
			p, _ := load(FileName, string(got.Content))
			excuse := p.Excuse(f, project, today)
			if err != nil || excuse.Reason != text || excuse.Owner != text || strings.ContainsAny(string(got.Content), "\x1b\u202e") {
				t.Errorf("%q: %v, %+v\n%s", text, err, excuse, got.Content)
			}
		}
	}
}

func TestAcceptRenewsOnlyItsOwnKindOfIgnore(t *testing.T) {
	const head = "ignore:\n- id: GHSA-2222-2222-2222\n  package: '@fx/leaf@1.0.0'\n  project: .\n"
	terms := backlogTerms
	terms.Owner = "ann"
	got, err := acceptIn(head+"  reason: 'é''s' # why\n  until: 2026-12-24 # when\n", terms, leafFinding())
	if want := head + "  owner: ann\n  reason: Old debt # why\n  until: 2027-03-31 # when\n"; err != nil || string(got.Content) != want {
		t.Errorf("%v\n%s", err, got.Content)
	}
	for _, text := range []string{
		"ignore:\n- id: GHSA-2222-2222-2222\n  reason: wider\n  until: 2026-12-24\n",
		head + "  ids: [X]\n  reason: r\n  until: 2026-12-24\n",
		head + "  reason: >\n    r\n  until: 2026-12-24\n",
		head + "  reason: r\n  justification: component_not_present\n  until: 2026-12-24\n",
	} {
		if got, err := acceptIn(text, terms, leafFinding()); err != nil || got.Added != 1 || !strings.HasPrefix(string(got.Content), text) {
			t.Errorf("%v\n%s", err, got.Content)
		}
	}
}

func TestIgnoresThatShareAFindingEndWithTheFirst(t *testing.T) {
	f := leafFinding()
	f.Workspaces = []string{"api", "web"}
	p, err := load(FileName, `ignore:
- {id: CVE-2026-1000, workspace: api, reason: a, until: 2027-01-01, owner: ann}
- {id: CVE-2026-1000, workspace: web, reason: b, until: 2027-02-01, owner: bo, justification: component_not_present}`)
	e := p.Excuse(f, project, today)
	if err != nil || e.Reason != "a" || e.Until != "2027-01-01" || e.Owner != "ann" || e.Justification != "" {
		t.Errorf("%v, %+v", err, e)
	}
	f.Workspaces = []string{"web"}
	if e := p.Excuse(f, project, today); e.Owner != "bo" || e.Justification != "component_not_present" {
		t.Errorf("%+v", e)
	}
}

func TestGrace(t *testing.T) {
	p, err := load(FileName, "grace: {critical: 0, high: 1w}")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		advisory facts.Advisory
		due      string
		waits    bool
	}{
		{facts.Advisory{Severity: "high", Published: "2026-12-18"}, "2026-12-25", true},
		{facts.Advisory{Severity: "high", Published: "2026-12-17"}, "2026-12-24", false},
		{advisory: facts.Advisory{Severity: "high", Published: "2026-12-25", Malware: true}},
		{advisory: facts.Advisory{Severity: "high", Published: "2026-12-25", Exploited: true}},
		{advisory: facts.Advisory{Severity: "high"}},
		{advisory: facts.Advisory{Severity: "high", Published: "2062-12-25"}},
		{advisory: facts.Advisory{Severity: "critical", Published: "2026-12-25"}},
		{advisory: facts.Advisory{Severity: "unknown", Published: "2026-12-25"}},
	} {
		if due, waits := p.Due(&facts.Finding{Advisory: c.advisory}, today); due != c.due || waits != c.waits {
			t.Errorf("%+v: due %q, waits %t", c.advisory, due, waits)
		}
	}
}
