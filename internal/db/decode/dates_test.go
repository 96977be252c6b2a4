package decode

import (
	"testing"
	"time"
)

func TestDatesAsTheyAreWritten(t *testing.T) {
	want := time.Date(2026, 11, 2, 0, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"2026-11-02T00:00:00Z", "2026-11-02T00:00:00.000", "2026-11-02", " 2026-11-02 00:00:00 ", "2026-11-02t00:00:00z",
		"2026-11-02T02:00:00.000+0200", "2026-11-01 19:00:00-05", "2026-11-02T00:00Z", "2026-11-02 00:00 UTC",
		"2026-11-02 01:00:00 +0100", "2026-11-02Z",
	} {
		if got := Time(text); !got.Equal(want) {
			t.Errorf("%q is read as %v", text, got)
		}
	}
	for _, text := range []string{"", "soon", "02/11/2026", "2026-13-02"} {
		if got := Time(text); !got.IsZero() {
			t.Errorf("%q is read as %v", text, got)
		}
	}
}
