package semver

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// The tables in testdata hold the answers of npm's semver 7.8.6.
func table(t *testing.T, name string) [][]string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil || len(data) == 0 {
		t.Fatalf("no rows in %s: %v", name, err)
	}
	var rows [][]string
	for line := range strings.Lines(string(data)) {
		if !hasHugePrerelease(line) {
			rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
		}
	}
	return rows
}

// hasHugePrerelease finds the accepted difference: a prerelease number of 2^53 or more.
func hasHugePrerelease(row string) bool {
	for _, m := range prereleaseNumber.FindAllStringSubmatch(row, -1) {
		if n, _ := strconv.ParseFloat(m[1], 64); n > maxNumber {
			return true
		}
	}
	return false
}

var prereleaseNumber = regexp.MustCompile(`-(\d{16,})\b`)

func compareTexts(read func(string) (Version, bool), a, b string) string {
	v, vOK := read(a)
	w, wOK := read(b)
	if !vOK || !wOK {
		return "invalid"
	}
	return strconv.Itoa(v.Compare(w))
}

func satisfies(version, text string) string {
	v, vOK := Parse(version)
	r, rOK := ParseRange(text)
	return strconv.FormatBool(vOK && rOK && r.Allows(v))
}

func TestCompare(t *testing.T) {
	loose := map[[2]string]string{}
	for _, row := range table(t, "compare.tsv") {
		if got := compareTexts(Parse, row[0], row[1]); got != row[2] {
			t.Errorf("%q: got %s", row, got)
		}
		loose[[2]string(row)] = row[2]
	}
	for _, row := range table(t, "compare-loose.tsv") {
		loose[[2]string(row)] = row[2]
	}
	for pair, want := range loose {
		if got := compareTexts(ParseLoose, pair[0], pair[1]); got != want {
			t.Errorf("loose %q: got %s, want %s", pair, got, want)
		}
	}
}

func TestAllows(t *testing.T) {
	for _, row := range table(t, "satisfies.tsv") {
		if got := satisfies(row[0], row[1]); got != row[2] {
			t.Errorf("%q: got %s", row, got)
		}
	}
}

// Advisories match in plain order, which is what npm's includePrerelease does
// with the comparators that it expands a range to.
func TestPlainOrderEqualsIncludePrerelease(t *testing.T) {
	expansions := map[string]string{}
	for _, row := range table(t, "ranges.tsv") {
		expansions[row[0]] = row[2]
	}
	checked := 0
	for _, row := range table(t, "satisfies.tsv") {
		v, ok := Parse(row[0])
		expansion := expansions[row[1]]
		if !ok || expansion == "" || expansion == "invalid" {
			continue
		}
		got := slices.ContainsFunc(strings.Split(expansion, "||"), func(alternative string) bool {
			set, _ := parseAlternative(strings.Fields(alternative))
			return !slices.ContainsFunc(set, func(c comparator) bool { return !c.holds(v) })
		})
		if checked++; strconv.FormatBool(got) != row[3] {
			t.Errorf("%q: got %v", row, got)
		}
	}
	if checked < 3000 {
		t.Errorf("only %d rows were checked", checked)
	}
}

// A range must allow what npm's expansion of it allows, on both sides of each bound.
func TestRangeEqualsItsExpansion(t *testing.T) {
	for _, row := range table(t, "ranges.tsv") {
		r, ok := ParseRange(row[0])
		if ok != (row[1] != "invalid") {
			t.Errorf("%q: read as a range: %v", row, ok)
		}
		expansion, _ := ParseRange(row[1])
		for _, v := range versionsAround(expansion) {
			if r.Allows(v) != expansion.Allows(v) {
				t.Errorf("%q: allows %s: %v", row, v, r.Allows(v))
			}
		}
	}
}

func versionsAround(r Range) (versions []Version) {
	for _, c := range slices.Concat(r.alternatives...) {
		v := c.bound
		versions = append(versions, v, v.release(), Version{v.Major, v.Minor, v.Patch, "rc"}, Version{v.Major, v.Minor, v.Patch + 1, ""},
			Version{v.Major, v.Minor + 1, 0, ""}, Version{v.Major, max(v.Minor, 1) - 1, 99, ""}, Version{max(v.Major, 1) - 1, 99, 99, ""})
	}
	return versions
}

func TestPackageNamesAreNotRanges(t *testing.T) {
	for _, name := range []string{"v8-to-istanbul", "v8-compile-cache", "x-ray", "7zip-bin", "3-d", "1.2-x", "xx", "latest"} {
		if _, ok := ParseRange(name); ok {
			t.Errorf("%s reads as a range", name)
		}
	}
}

func TestSidesWithNPMWhereOtherLibrariesDiffer(t *testing.T) {
	for _, row := range table(t, "masterminds-differences.tsv") {
		var got string
		switch {
		case strings.HasSuffix(row[0], "NewVersion"):
			got = compareTexts(Parse, row[1], row[2])
		case strings.Contains(row[0], "IncludePrerelease"):
			continue // No package manager installs in that mode.
		default:
			got = satisfies(row[1], row[2])
		}
		if got != row[3] {
			t.Errorf("%q: got %s", row, got)
		}
	}
}

func TestParseBound(t *testing.T) {
	for text, want := range map[string]string{
		"0": "0.0.0", "1.2": "1.2.0", "v2": "2.0.0", "1.2-rc.1": "1.2.0-rc.1", "3.0.0rc5": "3.0.0-rc5",
		"": "", "3469357cff39": "", "1.x": "", "1.2.3.4": "", "2024-01-02": "",
	} {
		if v, ok := ParseBound(text); ok != (want != "") || ok && v.String() != want {
			t.Errorf("%q: got %v, %v; want %q", text, v, ok, want)
		}
	}
}

func TestOrder(t *testing.T) {
	got := []string{"next", "1.10.0", "1.2.0", "1.2.0-rc.1"}
	slices.SortFunc(got, Order)
	if want := []string{"1.2.0-rc.1", "1.2.0", "1.10.0", "next"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
