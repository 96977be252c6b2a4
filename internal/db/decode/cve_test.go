package decode

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// affectedByProduct converts a CVE record with one product, written with single quotes.
func affectedByProduct(t rapid.TB, product string) []record.Affected {
	t.Helper()
	data := `{'cveMetadata':{'cveId':'CVE-2026-900001'},'containers':{'cna':{'affected':[{` + product + `}]}}}`
	r, err := CVE([]byte(strings.ReplaceAll(data, "'", `"`)), nil)
	if err != nil {
		t.Fatal(err)
	}
	return r.Affected
}

func TestCVEVersionRules(t *testing.T) {
	const yes, no = `'status':'affected'`, `'status':'unaffected'`
	for _, c := range []struct{ name, byDefault, items, want string }{
		{"less than", "unaffected", `{'version':'1.0.0','lessThan':'1.4.0',Y}`, "[1.0.0,1.4.0)1.4.0"},
		{"or equal names no fix", "unaffected", `{'version':'0','lessThanOrEqual':'1.4',Y}`, "[0,1.4.0]"},
		{"or equal with a fix", "unaffected", `{'version':'0','lessThanOrEqual':'1.4.0',Y},{'version':'1.5.0',N}`, "[0,1.4.0]1.5.0"},
		{"one version", "", `{'version':'1.2.3',Y},{'version':'1.2.4',N}`, "[1.2.3,1.2.3]1.2.4"},
		{"one prerelease", "", `{'version':'1.2.3-rc.1',Y}`, "[1.2.3-rc.1,1.2.3-rc.1]"},
		{"bare zero", "unaffected", `{'version':'0',Y}`, "[0,inf)"},
		{"bare zero with a fix", "unaffected", `{'version':'0',Y},{'version':'2.1.0',N}`, "[0,2.1.0)2.1.0"},
		{"no end", "unaffected", `{'version':'2.0.0','lessThan':'*',Y}`, "[2.0.0,inf)"},
		{"end of a line", "unaffected", `{'version':'2.1.0','lessThan':'2.*',Y}`, "[2.1.0,3.0.0-0)"},
		{"first item decides", "unaffected", `{'version':'1.5.0',N},{'version':'1.0.0','lessThan':'2.0.0',Y}`, "[1.0.0,1.5.0)1.5.0 (1.5.0,2.0.0)2.0.0"},
		{"later item does not", "unaffected", `{'version':'1.0.0','lessThan':'2.0.0',Y},{'version':'1.5.0',N}`, "[1.0.0,2.0.0)2.0.0"},
		{"unsorted changes", "unaffected", `{'version':'2.0.0','lessThan':'2.*',Y,'changes':[{'at':'2.6.3',N},{'at':'2.5.2',N},{'at':'2.6.0',Y}]}`, "[2.0.0,2.5.2)2.5.2 [2.6.0,2.6.3)2.6.3"},
		{"change to affected", "unaffected", `{'version':'1.0.0','lessThan':'2.0.0',N,'changes':[{'at':'1.3.0',Y}]}`, "[1.3.0,2.0.0)2.0.0"},
		{"change past the limit", "unknown", `{'version':'0','lessThanOrEqual':'3.0.2','versionType':'git',Y,'changes':[{'at':'3.0.3',N}]}`, "[0,3.0.2]3.0.3"},
		{"affected by default", "affected", `{'version':'3.1.0','lessThan':'*',N}`, "[0,3.1.0)3.1.0"},
		{"only the default", "affected", ``, "[0,inf)"},
		{"touching items", "", `{'version':'1','lessThan':'2',Y},{'version':'2','lessThan':'2.0.1',Y}`, "[1.0.0,2.0.1)2.0.1"},
		{"operator in the limit", "", `{'version':'0','lessThanOrEqual':'<=3.1.0',Y}`, "[0,3.1.0]"},
		{"range as text", "", `{'version':'>=4.14.0, <4.19.0',Y}`, "[4.14.0,4.19.0)4.19.0"},
		{"commits beside versions", "", `{'version':'0','lessThan':'3469357cff39','versionType':'git',Y},{'version':'0','lessThan':'1.0.1',Y}`, "[0,1.0.1)1.0.1"},
		{"only commits", "unaffected", `{'version':'0','lessThan':'3469357cff39','versionType':'git',Y}`, "?"},
		{"prose", "unaffected", `{'version':'the old parser',Y},{'version':'2.0.0',N}`, "?2.0.0"},
		{"empty interval", "unaffected", `{'version':'1.2.3','lessThan':'1.2.3',Y}`, "?1.2.3"},
		{"said to be unknown", "unaffected", `{'version':'0','lessThan':'1.0.0','status':'unknown'},{'version':'1.0.0','lessThan':'1.1.0',Y}`, "[1.0.0,1.1.0)1.1.0 ?1.0.0"},
		{"nothing said", "", ``, "?"},
		{"nothing affected", "unaffected", `{'version':'1.0.0',N}`, ""},
	} {
		items := strings.NewReplacer("Y", yes, "N", no).Replace(c.items)
		got := ""
		for _, a := range affectedByProduct(t, `'packageURL':'pkg:npm/fx-a','defaultStatus':'`+c.byDefault+`','versions':[`+items+`]`) {
			got += intervalsOf(a)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

// The intervals must agree with the rules applied to one version at a time.
func TestCVEIntervalsFollowTheRules(t *testing.T) {
	status := rapid.SampledFrom([]string{statusAffected, statusUnaffected})
	rapid.Check(t, func(t *rapid.T) {
		byDefault := status.Draw(t, "default")
		decided := map[int]string{}
		var items []string
		for range rapid.IntRange(1, 4).Draw(t, "items") {
			from, length, own := rapid.IntRange(1, 9).Draw(t, "from"), rapid.IntRange(0, 5).Draw(t, "length"), status.Draw(t, "status")
			item := fmt.Sprintf(`'version':'1.%d.0','status':'%s'`, from, own)
			changeAt, changeTo := 99, status.Draw(t, "change")
			if length > 0 {
				changeAt = rapid.IntRange(0, 15).Draw(t, "at")
				item += fmt.Sprintf(`,'lessThan':'1.%d.0','changes':[{'at':'1.%d.0','status':'%s'}]`, from+length, changeAt, changeTo)
			}
			items = append(items, "{"+item+"}")
			for v := from; v < from+max(length, 1); v++ {
				if v >= changeAt {
					own = changeTo
				}
				if decided[v] == "" {
					decided[v] = own
				}
			}
		}
		var advisory advisories.Advisory
		for _, a := range affectedByProduct(t, fmt.Sprintf(`'packageURL':'pkg:npm/fx-a','defaultStatus':'%s','versions':[%s]`, byDefault, strings.Join(items, ","))) {
			for _, r := range a.Ranges {
				advisory.Ranges = append(advisory.Ranges, advisories.Range(r))
			}
		}
		for v := range 16 {
			want := decided[v] == statusAffected || decided[v] == "" && byDefault == statusAffected
			if advisory.Affects(fmt.Sprintf("1.%d.0", v)) != want {
				t.Fatalf("1.%d.0: want %v from %v, got %+v", v, want, items, advisory.Ranges)
			}
		}
	})
}

func TestCVEPackagesAreNotGuessed(t *testing.T) {
	for product, want := range map[string]string{
		`'packageURL':'pkg:npm/@fx/a'`:                                              "@fx/a",
		`'packageURL':'pkg:npm/%40fx/a@1.0.0?x=y'`:                                  "@fx/a",
		`'packageURL':'pkg:npm/Fx-Case'`:                                            "Fx-Case",
		`'packageURL':'pkg:pypi/fx-a','product':'fx-a'`:                             "",
		`'collectionURL':'https://www.npmjs.com/package/fx-b','packageName':'fx-a'`: "fx-a",
		`'collectionURL':'https://npmjs.com.example.com','packageName':'fx-a'`:      "",
		`'vendor':'npm','product':'fx-a','packageName':'fx-a'`:                      "",
	} {
		got := ""
		for _, a := range affectedByProduct(t, product+`,'defaultStatus':'affected'`) {
			got += a.Package
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", product, got, want)
		}
	}
}

func TestAnOddScoreDoesNotLoseTheRecord(t *testing.T) {
	data := strings.Replace(string(feedtest.CVERecord("CVE-2026-900001", "", "fx-a", "0", "1.0.0")), "7.5", `"N/A"`, 1)
	if r, err := CVE([]byte(data), nil); err != nil || r.Vector == "" || r.Score != 0 || len(r.Affected) != 1 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestRealCVERecords(t *testing.T) {
	got := map[string]string{}
	for _, data := range feedtest.ReadFolder(t, testenv.Shared(t, "advisories", "cve")) {
		r, err := CVE(data, nil)
		if err != nil {
			t.Fatal(err)
		}
		if r.Withdrawn {
			got[r.ID] = "rejected"
		}
		for _, a := range r.Affected {
			got[r.ID] += a.Package + " " + intervalsOf(a)
		}
	}
	want := map[string]string{
		"CVE-2022-23529":  "rejected",
		"CVE-2024-4068":   "braces [0,3.0.2]3.0.3",
		"CVE-2024-9440":   "slim-select [2.0.0,2.9.0]",
		"CVE-2026-117518": "@fastify/reply-from [0,12.8.1)12.8.1",
		"CVE-2026-117531": "@fastify/multipart [5.3.0,10.1.7)10.1.7",
		"CVE-2026-117549": "@fastify/secure-session [7.5.0,8.4.2)8.4.2",
		"CVE-2026-120213": "@fastify/http-proxy [9.0.0,11.6.6)11.6.6",
		"CVE-2026-120214": "@fastify/http-proxy [11.6.0,11.6.3)11.6.3",
		"CVE-2026-120215": "@fastify/cors [8.2.0,11.4.0)11.4.0",
		"CVE-2026-120216": "fastify [5.8.0,5.12.8)5.12.8",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestRealGitHubReplies(t *testing.T) {
	for name, want := range map[string]struct {
		count int
		npm   bool
	}{
		"list-security-research.json": {14, true},
		"list-regexp2.json":           {1, false},
		"list-empty.json":             {0, false},
		"single-draft-npm.json":       {0, false},
	} {
		data, err := os.ReadFile(testenv.Shared(t, "advisories", "github", name))
		if err != nil {
			t.Fatal(err)
		}
		records, err := File(name, data, nil, record.NewLocalBudget())
		npm := slices.ContainsFunc(records, func(r record.Record) bool { return len(r.Affected) > 0 })
		if err != nil || len(records) != want.count || npm != want.npm {
			t.Errorf("%s: %d records, about npm %v, error %v", name, len(records), npm, err)
		}
	}
}

// intervalsOf writes each interval with its fix after it, and "?" for what is unreadable.
func intervalsOf(a record.Affected) string {
	var parts []string
	for _, r := range a.Ranges {
		opening, closing := "[", ")"
		if r.FromExclusive {
			opening = "("
		}
		if r.ToInclusive {
			closing = "]"
		}
		parts = append(parts, opening+cmp.Or(r.From, "0")+","+cmp.Or(r.To, "inf")+closing+r.Fixed)
	}
	for _, u := range a.Unreadable {
		parts = append(parts, "?"+strings.Join(u.Patched, ","))
	}
	return strings.Join(parts, " ")
}
