package severity

import (
	"slices"
	"testing"
)

func TestUnknownSortsAboveLow(t *testing.T) {
	got := []string{"low", "unknown", "critical", "", "medium", "high"}
	slices.SortStableFunc(got, Compare)
	if want := []string{"critical", "high", "medium", "unknown", "", "low"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestReaches(t *testing.T) {
	for threshold, want := range map[string][]string{
		"critical": {"critical", "unknown"},
		"high":     {"critical", "high", "unknown"},
		"medium":   {"critical", "high", "medium", "unknown"},
		"low":      WorstFirst[:],
	} {
		for _, s := range WorstFirst {
			if got := Reaches(s, threshold); got != slices.Contains(want, s) {
				t.Errorf("Reaches(%q, %q) = %t", s, threshold, got)
			}
		}
	}
}
