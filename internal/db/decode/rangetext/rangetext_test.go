package rangetext

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

// notation writes what Read makes of a statement as intervals, each with its fix if asked.
func notation(vulnerable, patched string, withFixes bool) string {
	ranges, ok := Read(vulnerable, patched)
	if !ok {
		return "unparseable"
	}
	var parts []string
	for _, r := range ranges {
		opening, closing := "[", ")"
		if r.FromExclusive {
			opening = "("
		}
		if r.ToInclusive {
			closing = "]"
		}
		if withFixes {
			closing += r.Fixed
		}
		parts = append(parts, opening+cmp.Or(r.From, "0")+","+cmp.Or(r.To, "inf")+closing)
	}
	return strings.Join(parts, " ")
}

var statements = []struct{ vulnerable, patched, want string }{
	{"< 5.0.0", "5.0.0", "[0,5.0.0)5.0.0"},
	{"< 5.0.0", "", "[0,5.0.0)"},
	{"<=4.18.1", "v4.18.2", "[0,4.18.1]4.18.2"},
	{"=< 5.8.1", ">= 5.9", "[0,5.8.1]5.9.0"},
	{"≤ 5.8.1", "example@5.8.2", "[0,5.8.1]5.8.2"},
	{"< v5.2.1", ">=5.2.2 <6.0.0", "[0,5.2.1)5.2.2"},
	{">=4.0.0, <4.18.0", "4.18.0+", "[4.0.0,4.18.0)4.18.0"},
	{">= 4.0.0 <= 4.10.1", "None", "[4.0.0,4.10.1]"},
	{">= 4.0.0 && < 4.10.1", "", "[4.0.0,4.10.1)"},
	{"< 2.0.0, >= 1.5.0", "", "[1.5.0,2.0.0)"},
	{"7.0.0 < 7.24.0", "", "[7.0.0,7.24.0)"},
	{"4.0.0 - 4.17.23", "", "[4.0.0,4.17.23]"},
	{"4.0.0-4.17.23, 5.0.1", "", "[4.0.0,4.17.23] [5.0.1,5.0.1]"},
	{"^4.19.2", "", "[4.19.2,5.0.0-0)"},
	{"^4.19.2", "4.20.0", "[4.19.2,4.20.0)4.20.0"},
	{"^0.3.1", "", "[0.3.1,0.4.0-0)"},
	{"~1.2.3", "", "[1.2.3,1.3.0-0)"},
	{"4.x", "5.0.0", "[4.0.0,5.0.0-0)5.0.0"},
	{"<= 1.15", "", "[0,1.16.0-0)"},
	{"4.6.2", "4.6.3", "[4.6.2,4.6.2]4.6.3"},
	{"= 4.17.23", "", "[4.17.23,4.17.23]"},
	{"< 6.24.0; 7.0.0 < 7.24.0", "6.24.0; 7.24.0", "[0,6.24.0)6.24.0 [7.0.0,7.24.0)7.24.0"},
	{"<= 1.0.1 && 2.0.0 <= 2.2.0", "2.2.1", "[0,1.0.1]2.2.1 [2.0.0,2.2.0]2.2.1"},
	{"<1.0.0 || >=2.0.0", "", "[0,1.0.0) [2.0.0,inf)"},
	{"<1.4.2, <3.1.1", "1.4.2, 3.1.1", "[0,1.4.2)1.4.2 [2.0.0,3.1.1)3.1.1"},
	{"<1.4.2, <2.0.0-rc.2", "", "[0,1.4.2) [2.0.0-0,2.0.0-rc.2)"},
	{">= 3.7.0", "3.9.1 and later", "[3.7.0,3.9.1)3.9.1"},
	{">= 3.7.0", "", "[3.7.0,inf)"},
	{">= 3.7.0", "3.9.1, 4.0.0", "[3.7.0,3.9.1)3.9.1 [4.0.0-0,4.0.0)4.0.0"},
	{">= 3.7.0", "not yet; planned for 4.0.0", "[3.7.0,inf)"},
	{"> 1.20.1", "1.20.3", "(1.20.1,1.20.3)1.20.3"},
	{"*", "2.0.1", "[0,2.0.1)2.0.1"},
	{"all", "", "[0,inf)"},
	{"<= 5.4.0", "4.2.1", "[0,4.2.1)4.2.1 [5.0.0,5.4.0]"},
	{"<= 1.2.3", "1.2.3", "[0,1.2.3)1.2.3"},
	{"<= 1.2.5", "1.2.3", "[0,1.2.5]"},
	{"<= 1.2.5", ">1.2.5", "[0,1.2.5]"},
	{"lodash <= 4.18.1", "", "[0,4.18.1]"},
	{"<= 5.2.1 (includes all 4.x)", "", "[0,5.2.1]"},

	{"", "1.0.0", "unparseable"},
	{"every release that has the cache", "", "unparseable"},
	{"all versions before the rewrite", "", "unparseable"},
	{"< 3469357cff39", "", "unparseable"},
	{"< 3469357", "", "unparseable"},
	{"< 2026-01-05", "", "unparseable"},
	{"< 1.2.3.4", "", "unparseable"},
	{"<", "", "unparseable"},
	{"< 0", "", "unparseable"},
	{"!= 1.2.3", "", "unparseable"},
	{"not >= 1.2.3", "", "unparseable"},
	{">= 2.0.0, < 1.0.0", "", "unparseable"},
	{">= 2.0.0", "commit 3469357cff39", "unparseable"},
	{"<= 5.2.1 (and 6.x)", "", "unparseable"},
	{"<= 5.2.1 (bad) and 6.0.0", "", "unparseable"},
	{"2.1.0 - 2.1.9 (older ones were not tested)", "", "unparseable"},
}

func TestRead(t *testing.T) {
	for _, s := range statements {
		if got := notation(s.vulnerable, s.patched, true); got != s.want {
			t.Errorf("%q patched in %q = %s, want %s", s.vulnerable, s.patched, got, s.want)
		}
	}
}

func TestReadRealRanges(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "advisories", "github", "ranges.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.Split(strings.TrimSpace(string(data)), "\n")[1:]
	if len(rows) < 76 {
		t.Fatalf("only %d rows", len(rows))
	}
	for _, row := range rows {
		cells := strings.Split(row, "\t")
		var vulnerable, patched string
		if err := cmp.Or(json.Unmarshal([]byte(cells[0]), &vulnerable), json.Unmarshal([]byte(cells[1]), &patched)); err != nil {
			t.Fatal(err)
		}
		if got := notation(vulnerable, patched, false); got != cells[2] {
			t.Errorf("%s row %q patched in %q = %s, want %s", cells[3], vulnerable, patched, got, cells[2])
		}
	}
}

func TestAddKeepsWhatItCannotRead(t *testing.T) {
	var a record.Affected
	Add(&a, " the old parser ", "2.1.0, 1.9.3")
	Add(&a, "> 3.0M3", "12.6.7, 13.0RC1")
	if len(a.Ranges) != 0 || len(a.Unreadable) != 2 {
		t.Fatalf("got %+v", a)
	}
	if u := a.Unreadable[0]; u.Text != "the old parser" || !slices.Equal(u.Patched, []string{"1.9.3", "2.1.0"}) {
		t.Errorf("got %+v", u)
	}
	if patched := a.Unreadable[1].Patched; patched != nil {
		t.Errorf("half a list of fixes would clear versions that are not fixed: %v", patched)
	}
}

func FuzzRead(f *testing.F) {
	for _, s := range statements {
		f.Add(s.vulnerable, s.patched)
	}
	f.Fuzz(func(t *testing.T, vulnerable, patched string) {
		ranges, ok := Read(vulnerable, patched)
		if ok != (len(ranges) > 0) {
			t.Fatalf("ok is %v with %d ranges", ok, len(ranges))
		}
		for _, r := range ranges {
			var last *semver.Version
			for _, text := range []string{r.From, r.To, r.Fixed} {
				if text == "" {
					continue
				}
				v, ok := semver.Parse(text)
				if !ok || compareBounds(last, &v) > 0 {
					t.Fatalf("bad range %+v", r)
				}
				last = &v
			}
		}
	})
}
