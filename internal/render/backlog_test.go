package render

import (
	"slices"
	"testing"

	"github.com/fscan-dev/fscan/internal/facts"
)

func TestDueLinesKeepToTheirLimitAndLoseNoFinding(t *testing.T) {
	finding := func(name, level, due, until, owner string) facts.Finding {
		return facts.Finding{Package: facts.Package{Name: name}, Advisory: facts.Advisory{Severity: level}, Due: due, Until: until, Owner: owner}
	}
	overdue := finding("late", "high", "2026-12-01", "", "")
	overdue.Blocking = true
	r := &facts.Report{
		Findings: []facts.Finding{overdue, finding("a", "low", "2027-01-05", "", ""), finding("b", "high", "2027-01-05", "", "")},
		Ignored: []facts.Finding{
			finding("c", "low", "", "2027-03-31", "bo"), finding("d", "low", "", "2027-01-02", "ann"),
			finding("e", "low", "", "2027-03-31", "cy"), finding("forever", "low", "", "", "di"),
		},
	}
	want := []DueLine{
		{"2027-01-02", "1 ignored finding, owned by ann (low): d"},
		{"2027-01-05", "2 findings in grace (worst high): b and a"},
		{"later", "2 more findings, the last on 2027-03-31; owners include bo and cy"},
	}
	if got := Due(facts.Deadlines(r)).Lines(3); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
