package feeds

import (
	"fmt"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/dev/feedtest"
)

// The files in testdata/format-1 were written by the first release. Never make them
// again: every later fscan must open them whole.
func TestFormat1StillOpens(t *testing.T) {
	want := []advisories.Advisory{{
		ID: "GHSA-2222-2222-2222", Aliases: []string{"CVE-2026-900001", "EUVD-2026-900001"}, Package: "fx-a",
		Summary: "A reviewed flaw", URL: "https://github.com/advisories/GHSA-2222-2222-2222",
		Severity: advisories.High, Score: 7.5, Vector: "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H", CWEs: []string{"CWE-400"},
		Ranges: []advisories.Range{
			{From: "1.0.0", To: "1.2.0", Fixed: "1.2.0"},
			{From: "2.0.0", FromExclusive: true, To: "2.1.0", ToInclusive: true, Fixed: "2.1.5"},
		},
		Published: december.AddDate(0, 0, -3), Modified: december.Add(-time.Millisecond), Sources: []string{"osv"}, Exploited: true, EPSS: 0.25,
	}, {
		ID: "GHSA-4444-4444-4444", Aliases: []string{"CVE-2026-900002"}, Package: "fx-a", Summary: "A flaw in prose",
		URL: "https://example.com/GHSA-4444-4444-4444", Severity: advisories.Low, Score: 3.7, Sources: []string{"cve", "github"},
		Unreadable: []advisories.Unreadable{{Text: "some"}, {Text: "the old ones", Patched: []string{"0.9.0"}}},
	}, {
		ID: "GHSA-5555-5555-5555", Aliases: []string{}, Package: "fx-a", URL: "https://github.com/advisories/GHSA-5555-5555-5555",
		Severity: advisories.Low, Ranges: []advisories.Range{{From: "4.0.0"}}, Sources: []string{"limbo"}, Unconfirmed: true,
	}, {
		ID: "MAL-LOCAL-DEC02E6EA261", Aliases: []string{}, Package: "fx-a", Summary: "fx-a is listed as malware in worm.csv",
		Severity: advisories.Critical, CWEs: []string{"CWE-506"}, Malware: true, Versions: []string{"3.0.0"}, Sources: []string{"local"},
	}}
	stored, imported := newMachine(t, feedtest.LoopbackEnv(t)), newMachine(t, feedtest.LoopbackEnv(t))
	stored.Path = filepath.Join("testdata", "format-1", "advisories.db")
	imported.load(false, filepath.Join("testdata", "format-1", "team.snapshot"))
	for _, m := range []*machine{stored, imported} {
		if got := m.lookup("fx-a"); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", m.Path, got, want)
		}
		for i := range 300 {
			m.expect(fmt.Sprint("MAL-2026-", i), fmt.Sprint("fx-worm-", i))
		}
		// This date is only in the status file, and in the snapshot.
		if s := m.source(record.OSV); s.Count != 301 || !s.UpdatedAt.Equal(december.Add(6*time.Hour)) {
			t.Errorf("%s: osv is %+v", m.Path, s)
		}
		s := m.open()
		if err := s.Verify(); err != nil {
			t.Error(err)
		}
		s.Close()
	}
}
