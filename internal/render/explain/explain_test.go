package explain

import (
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/scan"
)

func console(t *testing.T, width int, found ...advisories.Advisory) string {
	t.Helper()
	var out strings.Builder
	if err := New(found, make([]scan.Trigger, len(found)), []advisories.Source{{Name: "osv", Advisories: 1, UpdatedAt: time.Date(2026, 12, 25, 0, 0, 0, 0, time.UTC)}}).Write(&out, width); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestConsole(t *testing.T) {
	first := advisories.Advisory{
		ID: "GHSA-fxfx-fxfx-0001", Aliases: []string{"CVE-2026-900001"}, Package: "fx-a", Summary: "A flaw",
		Severity: advisories.High, Score: 7.5, Exploited: true, EPSS: 0.04753, Sources: []string{"cve", "github"},
		Published: time.Date(2026, 12, 1, 9, 0, 0, 0, time.UTC), Modified: time.Date(2026, 12, 3, 9, 0, 0, 0, time.UTC),
		Ranges:      []advisories.Range{{To: "1.2.0", Fixed: "1.2.0"}, {From: "2.0.0", FromExclusive: true, To: "2.1.0", ToInclusive: true}},
		Description: "### Impact\r\n\r\nA sentence that is too long for one line of this narrow terminal.\n```\n\tcode  is  not  wrapped,  however  long  its  lines  may  happen  to  be\n```\n",
	}
	second := first
	second.Package, second.Ranges, second.Versions = "fx-b", nil, []string{"1.0.0", "1.0.2"}
	second.Unreadable = []advisories.Unreadable{{Text: "old", Patched: []string{"3.0.0"}}}
	want := `GHSA-fxfx-fxfx-0001: A flaw

  Other ids   CVE-2026-900001
  Severity    high (CVSS 7.5)
  Exploited   yes, by CISA's catalogue of known exploitation
  EPSS        4.75% chance of exploitation in the next 30
              days
  Published   2026-12-01
  Modified    2026-12-03
  Sources     cve, github (not yet in OSV, so tools that
              rely on it are silent)

  Package     fx-a
  Affected    <1.2.0, fixed in 1.2.0
  Affected    >2.0.0 <=2.1.0, no fix is known

  Package     fx-b
  Affected    exactly 1.0.0, 1.0.2
  Affected    "old" cannot be read as a range; fixed in
              3.0.0

  ### Impact

  A sentence that is too long for one line of this narrow
  terminal.
` + "  ```\n      code  is  not  wrapped,  however  long  its  lines  may  happen  to  be\n  ```\n"
	if got := console(t, 60, first, second); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestAdvisoryTextStaysInert(t *testing.T) {
	const text = "\x1b[2J\n::error::x\r::error::x ##[group]x\n```\n ::error::x\x1b[2J"
	got := console(t, 0, advisories.Advisory{
		ID: text, Package: text, Summary: text, Description: text, URL: text, Aliases: []string{text},
		Unreadable: []advisories.Unreadable{{Text: text}},
	})
	for line := range strings.Lines(got) {
		if strings.ContainsAny(line, "\x1b\r") || strings.Contains(line, "##[") || strings.HasPrefix(strings.TrimSpace(line), "::") {
			t.Errorf("active line %q", line)
		}
	}
}
