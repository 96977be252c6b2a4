package baseline

import (
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/js/semver"
)

// The table is not checked when it is read, so it is checked here.
func TestTableIsWellFormed(t *testing.T) {
	for _, row := range load().rows {
		if strings.Count(row, "\t") != columns-1 {
			t.Errorf("not %d columns: %s", columns, row)
		}
	}
	all := All()
	if len(all) != Count() || Count() < 100 {
		t.Errorf("%d records, and a count of %d", len(all), Count())
	}
	for _, r := range all {
		if r.Summary == "" || r.URL == "" || r.Published.IsZero() || r.Published.After(Date()) {
			t.Errorf("%s lacks a summary, an address or a date up to %v", r.ID, Date())
		}
		for _, a := range r.Affected {
			for _, interval := range a.Ranges {
				for _, bound := range []string{interval.From, interval.To, interval.Fixed} {
					if _, ok := semver.Parse(bound); !ok && bound != "" {
						t.Errorf("%s: %q is not a version", r.ID, bound)
					}
				}
			}
		}
	}
}
