package upgrade

import (
	"fmt"
	"slices"
	"testing"

	"github.com/fscan-dev/fscan/advisories"
)

// fixed affects [from, to) and names to as the fix; with no to, it has no end.
func fixed(id, from, to string) advisories.Advisory {
	return advisories.Advisory{ID: id, Ranges: []advisories.Range{{From: from, To: to, Fixed: to}}}
}

func lastAffected(id, last string) advisories.Advisory {
	return advisories.Advisory{ID: id, Ranges: []advisories.Range{{To: last, ToInclusive: true}}}
}

func known(all ...advisories.Advisory) []advisories.Advisory { return all }

func TestTarget(t *testing.T) {
	twoLines := advisories.Advisory{ID: "A", Ranges: []advisories.Range{
		{From: "2.0.0", To: "2.0.3", Fixed: "2.0.3"}, {To: "1.4.1", Fixed: "1.4.1"},
	}}
	hijacked := advisories.Advisory{ID: "MAL", Malware: true, Versions: []string{"1.0.1"}}
	unreadable := advisories.Advisory{ID: "U", Unreadable: []advisories.Unreadable{{Text: "some", Patched: []string{"1.0.5"}}}}
	for _, c := range []struct {
		name, installed string
		known           []advisories.Advisory
		to              string
		remaining       []string
	}{
		{"the later of two fixes", "1.0.0", known(fixed("A", "", "1.0.1"), fixed("B", "", "1.0.6")), "1.0.6", nil},
		{"past a flaw that the fix has", "1.0.0", known(fixed("A", "", "1.0.1"), fixed("B", "1.0.1", "1.2.0")), "1.2.0", nil},
		{"not past a flaw that starts later", "1.0.0", known(fixed("A", "", "1.0.1"), fixed("B", "1.1.0", "1.2.0")), "1.0.1", nil},
		{"the installed line", "1.0.0", known(twoLines), "1.4.1", nil},
		{"no downgrade", "2.0.0", known(twoLines), "2.0.3", nil},
		{"numeric order", "1.0.0", known(fixed("A", "", "1.0.9"), fixed("B", "", "1.0.10")), "1.0.10", nil},
		{"no invented version", "1.0.0", known(lastAffected("A", "1.0.4")), "", []string{"A"}},
		{"another advisory's fix", "1.0.0", known(lastAffected("A", "1.0.4"), fixed("B", "1.1.0", "1.1.1")), "1.1.1", nil},
		{"one has no fix", "1.0.0", known(fixed("A", "", ""), fixed("B", "", "1.0.1"), fixed("C", "", "1.0.2"), fixed("D", "2.0.0", "2.0.1")), "1.0.2", []string{"A"}},
		{"no move that clears nothing", "1.0.0", known(fixed("A", "", ""), fixed("B", "1.1.0", "1.1.1")), "", []string{"A"}},
		{"a release over a prerelease", "1.0.0", known(fixed("A", "", "2.0.0-rc.1"), fixed("B", "2.0.0", "2.0.1")), "2.0.1", nil},
		{"a prerelease if nothing else", "1.0.0", known(fixed("A", "", "2.0.0-rc.1")), "2.0.0-rc.1", nil},
		{"a prerelease for its users", "2.0.0-beta.1", known(fixed("A", "", "2.0.0-rc.1"), fixed("B", "2.0.0", "2.0.1")), "2.0.0-rc.1", nil},
		{"never into malware", "1.0.0", known(fixed("A", "", "1.0.1"), hijacked), "", []string{"A"}},
		{"past an unreadable range", "1.0.0", known(fixed("A", "", "1.0.1"), unreadable), "1.0.5", nil},
		{"never into a flaw with no fix", "1.0.0", known(fixed("A", "", "1.1.0"), fixed("B", "1.0.5", "")), "", []string{"A"}},
		{"as far as is safe", "1.0.0", known(fixed("A", "", "1.0.1"), fixed("B", "", "2.0.0"), fixed("C", "1.5.0", "")), "1.0.1", []string{"B"}},
		{"not a version", "main", known(fixed("A", "", "1.0.1")), "", nil},
	} {
		to, remaining := Target(c.installed, c.known)
		if to != c.to || !slices.Equal(remaining, c.remaining) {
			t.Errorf("%s: got %q %v, want %q %v", c.name, to, remaining, c.to, c.remaining)
		}
		if again, _ := Target(to, c.known); len(c.remaining) > 0 && again != "" {
			t.Errorf("%s: following the advice again moves on to %s", c.name, again)
		}
	}
}

func ExampleTarget() {
	to, remaining := Target("11.6.2", []advisories.Advisory{
		{ID: "GHSA-1", Ranges: []advisories.Range{{To: "11.6.3", Fixed: "11.6.3"}}},
		{ID: "GHSA-2", Ranges: []advisories.Range{{To: "11.6.6", Fixed: "11.6.6"}}},
	})
	fmt.Println(to, remaining)
	// Output: 11.6.6 []
}
