package advisories

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/db/record"
)

func (r told) on(day string) told {
	r.Published, _ = time.Parse(time.DateOnly, day)
	return r
}

func (r told) within(ranges ...record.Range) told {
	r.Affected = []record.Affected{{Ranges: ranges}}
	return r
}

func lookupIn(t *testing.T, records ...told) []Advisory {
	t.Helper()
	found, err := databaseOf(t, "fx-a", records...).Lookup("fx-a")
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestAReviewDoesNotOverruleAFollowUp(t *testing.T) {
	const cve = "CVE-2026-4800"
	old := say(record.OSV, "4.17.21", "GHSA-old", "CVE-2021-23337", cve).on("2026-01-01")
	later := say(record.CVE, "4.18.0", cve).linking("GHSA-old").on("2026-04-01")
	withdrawn := old
	withdrawn.Withdrawn = true
	for name, c := range map[string]struct {
		records []told
		want    string // the advisories that may affect 4.17.21
	}{
		"90 days later":        {[]told{old, later}, cve},
		"89 days later":        {[]told{old, later.on("2026-03-31")}, ""},
		"only linked":          {[]told{say(record.OSV, "4.17.21", "GHSA-old").on("2021-05-06"), later}, cve},
		"review withdrawn":     {[]told{withdrawn, later}, cve},
		"review names no fix":  {[]told{old.within(record.Range{To: "4.17.20", ToInclusive: true}), later}, cve},
		"the fix alone":        {[]told{old, later.within(record.Range{From: "4.17.21", To: "4.17.21", ToInclusive: true})}, cve},
		"unreadable":           {[]told{old, later.unreadable()}, cve},
		"its own review":       {[]told{old, later, say(record.OSV, "4.17.23", "GHSA-new", "CVE-2021-23337", cve).on("2026-04-02")}, "GHSA-new"},
		"its maintainer's too": {[]told{old, later, say(record.GitHub, "4.18.0", "GHSA-new", cve).on("2026-03-31")}, "GHSA-new"},
	} {
		var got []string
		for _, a := range lookupIn(t, c.records...) {
			if a.Affects("4.17.21") || a.Undecided("4.17.21") {
				got = append(got, a.ID)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %q", name, got, c.want)
		}
	}
	// A late CVE that is wider only below the review's range restates it.
	found := lookupIn(t, old.within(record.Range{From: "4.0.0", To: "4.17.21"}), later.within(record.Range{To: "4.17.21"}))
	if len(found) != 1 || found[0].Affects("3.0.0") {
		t.Errorf("got %+v", found)
	}
}

func TestASharedCVEIsAboutOneAdvisory(t *testing.T) {
	pair := func(first, second string, cves ...string) []told {
		return []told{
			say(record.OSV, "2.0.0", append([]string{"GHSA-a"}, cves...)...).on(first),
			say(record.OSV, "3.0.0", append([]string{"GHSA-b"}, cves...)...).on(second),
		}
	}
	const unclear = "map[CVE-2026-1:[GHSA-a GHSA-b]]"
	for name, c := range map[string]struct {
		records []told
		want    string // SharedAliases of each advisory
	}{
		"years apart": {pair("2021-05-06", "2026-04-01", "CVE-2021-1", "CVE-2026-1"), "map[CVE-2026-1:[GHSA-b]] map[CVE-2021-1:[GHSA-a]]"},
		"reserved the year before": {pair("2026-01-21", "2026-04-01", "CVE-2025-1", "CVE-2026-1"),
			"map[CVE-2026-1:[GHSA-b]] map[CVE-2025-1:[GHSA-a]]"},
		"one year":      {pair("2026-01-21", "2026-09-01", "CVE-2026-1"), unclear + " " + unclear},
		"days apart":    {pair("2026-12-28", "2027-01-04", "CVE-2026-1"), unclear + " " + unclear},
		"undated":       {pair("2026-01-21", "", "CVE-2026-1"), unclear + " " + unclear},
		"both too soon": {pair("2020-01-21", "2024-01-21", "CVE-2026-1"), unclear + " " + unclear},
		"the CVE has a date": {append(pair("2026-01-21", "2026-09-01", "CVE-2026-1"), say(record.CVE, "2.0.0", "CVE-2026-1").on("2026-08-30")),
			"map[CVE-2026-1:[GHSA-b]] map[]"},
		"two claim one": {pair("2026-06-01", "2027-01-10", "CVE-2026-1", "CVE-2026-2"),
			strings.TrimSpace(strings.Repeat("map[CVE-2026-1:[GHSA-a GHSA-b] CVE-2026-2:[GHSA-a GHSA-b]] ", 2))},
		"a follow-up before its review": {[]told{
			say(record.OSV, "2.0.0", "GHSA-a", "CVE-2026-1").on("2021-05-06"), say(record.CVE, "3.0.0", "CVE-2026-1").on("2026-03-31"),
		}, "map[] map[CVE-2026-1:[CVE-2026-1]]"},
		"the other is withdrawn": {[]told{say(record.OSV, "2.0.0", "GHSA-a", "CVE-2026-1"), withdraw(record.OSV, "GHSA-b", "CVE-2026-1")}, "map[]"},
		"an EU id follows its CVE": {append(pair("2021-05-06", "2026-04-01", "CVE-2026-1"),
			told{record.EUVD, record.Record{ID: "CVE-2026-1", Aliases: []string{"EUVD-2026-1"}}}),
			"map[CVE-2026-1:[GHSA-b] EUVD-2026-1:[GHSA-b]] map[]"},
	} {
		var got []string
		for _, a := range lookupIn(t, c.records...) {
			got = append(got, fmt.Sprint(a.SharedAliases))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, strings.Join(got, " "), c.want)
		}
	}
}

func TestAMalwareAliasIsMalware(t *testing.T) {
	if found := lookupIn(t, say(record.Local, "2.0.0", "LWA-2026-1", "MAL-2026-1")); !found[0].Malware || found[0].Severity != Critical {
		t.Errorf("got %+v", found)
	}
}

func TestGitHubsTitlesForMalware(t *testing.T) {
	name := lookupIn(t, say(record.OSV, "2.0.0", "GHSA-a"))[0].Package
	for summary, want := range map[string]bool{
		"Embedded malware in " + name: true, "Malicious Package in " + name: true, name + " is malware": true,
		"Malicious code in " + name + " templates is run": false, "Misinterpretation of malicious XML input": false,
	} {
		said := say(record.OSV, "2.0.0", "GHSA-a")
		if said.Summary = summary; lookupIn(t, said)[0].Malware != want {
			t.Errorf("%q: want malware to be %t", summary, want)
		}
	}
}
