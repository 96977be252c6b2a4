package scan

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
)

func TestOnlyAGateOrAnIncidentRefreshesAfterMinutes(t *testing.T) {
	smallRefresh := []string{"MAL-2026-1.json", "modified_id.csv"}
	for name, c := range map[string]struct {
		options Options
		want    []string
	}{
		"plain":     {Options{}, nil},
		"since":     {Options{Since: "main"}, smallRefresh},
		"history":   {Options{History: true}, smallRefresh},
		"installed": {Options{Installed: true}, smallRefresh},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clock := time.Now()
			osv := feedtest.NewOSV(t, feedtest.OSVRecord("GHSA-fxfx-fxfx-0000", "fx-other", "1.0.0", clock.Add(-time.Hour)))
			options := c.options
			options.Database = filepath.Join(t.TempDir(), "test.db")
			options.Getenv = osv.Env().Getenv
			options.Now = func() time.Time { return clock }
			requestsAfter := func(wait time.Duration) []string {
				clock = clock.Add(wait)
				a, err := openAdvisories(t.Context(), options, question{})
				if err != nil {
					t.Fatal(err)
				}
				a.Close()
				return slices.Sorted(slices.Values(osv.Requests()))
			}

			requestsAfter(0)
			osv.Put(feedtest.OSVRecord("MAL-2026-1", "fx-new", "2.0.0", clock))
			if got := requestsAfter(14 * time.Minute); len(got) > 0 {
				t.Errorf("after 14 minutes, it fetched %q", got)
			}
			if got := requestsAfter(2 * time.Minute); !slices.Equal(got, c.want) {
				t.Errorf("after 16 minutes, it fetched %q, want %q", got, c.want)
			}
		})
	}
}
