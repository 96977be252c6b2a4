package advisories

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

// The baseline has one advisory for this package: 8.2.0 up to 11.4.0.
const (
	cors     = "@fastify/cors"
	corsGHSA = "GHSA-8c3j-mm64-257c"
	corsCVE  = "CVE-2026-120215"
	corsEUVD = "EUVD-2026-115123"
)

// told is a record with its source, and methods to vary it.
type told struct {
	source string
	record.Record
}

// say returns a record about versions below fixed, with aliases after its id.
func say(source, fixed string, ids ...string) told {
	return told{source, record.Record{
		ID: ids[0], Aliases: ids[1:],
		Affected: []record.Affected{{Ranges: []record.Range{{To: fixed, Fixed: fixed}}}},
	}}
}

// withdraw returns a withdrawn record that names no package.
func withdraw(source string, ids ...string) told {
	return told{source, record.Record{ID: ids[0], Aliases: ids[1:], Withdrawn: true}}
}

func (r told) linking(ids ...string) told { r.Linked = ids; return r }
func (r told) asReviewed() told           { r.Reviewed = true; return r }

func (r told) from(origin string, day int) told {
	r.Origin, r.Modified = origin, time.Date(2026, 12, day, 0, 0, 0, 0, time.UTC)
	return r
}

func (r told) unreadable() told {
	r.Affected = []record.Affected{{Unreadable: []record.Unreadable{{Text: "old ones"}}}}
	return r
}

func databaseOf(t *testing.T, name string, records ...told) *Database {
	t.Helper()
	var changes []store.Change
	for _, source := range record.Sources() {
		batch := store.NewBatch(source)
		for _, r := range records {
			if r.source == source {
				for i := range r.Affected {
					r.Affected[i].Package = name
				}
				batch.Add(&r.Record)
			}
		}
		changes = append(changes, store.Change{Source: source, Records: batch, Status: store.Status{UpdatedAt: time.Unix(1, 0)}})
	}
	path := filepath.Join(t.TempDir(), "db")
	w, err := store.Lock(t.Context(), path, func() {})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Unlock()
	if err := w.Commit(changes...); err != nil {
		t.Fatal(err)
	}
	db, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func lookup(t *testing.T, name string, records ...told) []Advisory {
	t.Helper()
	found, err := databaseOf(t, name, records...).Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// sketch writes each advisory as "ids sources upper-bounds".
func sketch(found []Advisory) string {
	var lines []string
	for _, a := range found {
		line := strings.Join(append([]string{a.ID}, a.Aliases...), "=") + " " + strings.Join(a.Sources, "+")
		for _, r := range a.Ranges {
			line += " <" + r.To
		}
		line += strings.Repeat(" unreadable", len(a.Unreadable))
		if a.Unconfirmed {
			line += " unconfirmed"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestMergeRules(t *testing.T) {
	const osv, cve, github, limbo, local = record.OSV, record.CVE, record.GitHub, record.Limbo, record.Local
	for name, c := range map[string]struct {
		records []told
		want    string
	}{
		"one GHSA, and the reviewed ranges win": {
			[]told{say(osv, "2.0.0", "GHSA-a"), say(github, "3.0.0", "GHSA-a", "CVE-1"), say(cve, "4.0.0", "CVE-1"), say(local, "5.0.0", "GHSA-a")},
			"GHSA-a=CVE-1 cve+github+local+osv <2.0.0"},
		"with no review, every range counts": {
			[]told{say(github, "3.0.0", "GHSA-a", "CVE-1"), say(cve, "4.0.0", "CVE-1")}, "GHSA-a=CVE-1 cve+github <3.0.0 <4.0.0"},
		"a CVE joins the GHSA it links to": {
			[]told{say(osv, "2.0.0", "GHSA-a"), say(cve, "4.0.0", "CVE-1").linking("GHSA-a")}, "GHSA-a=CVE-1 cve+osv <2.0.0"},
		"but not one that has another CVE": {
			[]told{say(osv, "2.0.0", "GHSA-a", "CVE-1"), say(cve, "4.0.0", "CVE-2").linking("GHSA-a")}, "CVE-2 cve <4.0.0; GHSA-a=CVE-1 osv <2.0.0"},
		"of two CVEs that link to it, the older": {
			[]told{say(osv, "2.0.0", "GHSA-a"), say(cve, "4.0.0", "CVE-2026-1000").linking("GHSA-a"), say(cve, "2.0.0", "CVE-2026-999").linking("GHSA-a")},
			"CVE-2026-1000 cve <4.0.0; GHSA-a=CVE-2026-999 cve+osv <2.0.0"},
		"a link alone is no alias": {[]told{say(cve, "4.0.0", "CVE-1").linking("GHSA-a")}, "CVE-1 cve <4.0.0"},
		"two GHSAs never merge": {
			[]told{say(osv, "2.0.0", "GHSA-a", "CVE-1", "GHSA-b"), say(osv, "3.0.0", "GHSA-b", "CVE-1", "GHSA-a"), say(cve, "4.0.0", "CVE-1")},
			"GHSA-a=CVE-1 cve+osv <2.0.0; GHSA-b=CVE-1 cve+osv <3.0.0"},
		"a reviewed withdrawal hides the copies": {
			[]told{withdraw(osv, "GHSA-a"), say(github, "3.0.0", "GHSA-a", "CVE-1"), say(local, "3.0.0", "GHSA-a"), say(limbo, "3.0.0", "GHSA-a"), say(cve, "3.0.0", "CVE-1").linking("GHSA-a")}, ""},
		"a withdrawn duplicate hides nothing else": {
			[]told{withdraw(osv, "GHSA-b", "CVE-1", "GHSA-a"), say(github, "3.0.0", "GHSA-a", "CVE-1"), say(cve, "3.0.0", "CVE-1").linking("GHSA-b")}, "GHSA-a=CVE-1 cve+github <3.0.0"},
		"a withdrawal does not hide a later CVE that links to it": {
			[]told{withdraw(osv, "GHSA-a", "CVE-1"), say(cve, "3.0.0", "CVE-2").linking("GHSA-a")}, "CVE-2 cve <3.0.0"},
		"a reviewed record outlives a rejection": {
			[]told{say(osv, "2.0.0", "GHSA-a", "CVE-1"), withdraw(cve, "CVE-1"), withdraw(github, "GHSA-a")}, "GHSA-a=CVE-1 osv <2.0.0"},
		"limbo alone is unconfirmed": {[]told{say(limbo, "9.0.0", "GHSA-a", "CVE-1")}, "GHSA-a=CVE-1 limbo <9.0.0 unconfirmed"},
		"limbo does not widen or rename": {
			[]told{say(github, "2.0.0", "GHSA-a"), say(limbo, "9.0.0", "GHSA-a", "CVE-1"), say(cve, "3.0.0", "CVE-2"), say(limbo, "9.0.0", "GHSA-b", "CVE-2")},
			"CVE-2 cve+limbo <3.0.0; GHSA-a github+limbo <2.0.0"},
		"limbo does not hide":              {[]told{say(github, "2.0.0", "GHSA-a"), withdraw(limbo, "GHSA-a")}, "GHSA-a github <2.0.0"},
		"limbo does not settle a range":    {[]told{say(github, "", "GHSA-a").unreadable(), say(limbo, "1.0.0", "GHSA-a")}, "GHSA-a github+limbo unreadable"},
		"a rejection hides limbo's record": {[]told{withdraw(cve, "CVE-1"), say(limbo, "9.0.0", "GHSA-a", "CVE-1")}, ""},
		"the user's own ranges stand": {
			[]told{say(osv, "2.0.0", "GHSA-a", "CVE-1"), say(local, "5.0.0", "ACME-1", "GHSA-a"), say(local, "6.0.0", "CVE-1")},
			"GHSA-a=ACME-1=CVE-1 local+osv <2.0.0 <5.0.0 <6.0.0"},
		"the user's own record outlives withdrawals": {
			[]told{withdraw(osv, "GHSA-a"), withdraw(osv, "MAL-1"), say(local, "5.0.0", "ACME-1", "GHSA-a"), say(local, "6.0.0", "MAL-1")},
			"ACME-1=GHSA-a local <5.0.0; MAL-1 local <6.0.0"},
		"an imported reviewed record wins": {
			[]told{say(local, "2.0.0", "GHSA-a").asReviewed(), say(github, "3.0.0", "GHSA-a")}, "GHSA-a github+local <2.0.0"},
		"the newer of two imports stands": {
			[]told{say(local, "5.0.0", "ACME-1").from("old", 1), say(local, "2.0.0", "ACME-1").from("new", 2)}, "ACME-1 local <2.0.0"},
		"a newer import withdraws": {[]told{say(local, "5.0.0", "ACME-1").from("old", 1), withdraw(local, "ACME-1").from("new", 2)}, ""},
		"a malware report keeps its ranges in its GHSA": {
			[]told{say(osv, "2.0.0", "GHSA-a"), say(osv, "9.0.0", "MAL-1", "GHSA-a")}, "GHSA-a=MAL-1 osv <2.0.0 <9.0.0"},
		"an unreadable range stays":     {[]told{say(github, "", "GHSA-a").unreadable()}, "GHSA-a github unreadable"},
		"an unreadable range gives way": {[]told{say(github, "", "GHSA-a", "CVE-1").unreadable(), say(cve, "4.0.0", "CVE-1")}, "GHSA-a=CVE-1 cve+github <4.0.0"},
		"even a reviewed one":           {[]told{say(osv, "", "GHSA-a").unreadable(), say(github, "4.0.0", "GHSA-a")}, "GHSA-a github+osv <4.0.0"},
	} {
		if got := sketch(lookup(t, "fx-a", c.records...)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestMergeWithTheBaseline(t *testing.T) {
	const ids = corsGHSA + "=" + corsCVE + "=" + corsEUVD
	for name, c := range map[string]struct {
		records []told
		want    string
	}{
		"alone":                    {nil, ids + " builtin <11.4.0"},
		"reviewed, with fewer ids": {[]told{say(record.OSV, "11.3.0", corsGHSA)}, ids + " builtin+osv <11.3.0"},
		"withdrawn in review":      {[]told{withdraw(record.OSV, corsGHSA)}, ""},
		"withdrawn by its author":  {[]told{withdraw(record.GitHub, corsGHSA)}, ""},
		"rejected":                 {[]told{withdraw(record.CVE, corsCVE)}, ""},
		"rejected, by import":      {[]told{withdraw(record.Local, corsCVE)}, ""},
		"withdrawn in limbo":       {[]told{withdraw(record.Limbo, corsGHSA), withdraw(record.Limbo, corsCVE)}, ids + " builtin <11.4.0"},
		"withdrawn, but the CVE stands": {
			[]told{withdraw(record.GitHub, corsGHSA), say(record.CVE, "11.3.0", corsCVE).linking(corsGHSA)}, ids + " cve <11.3.0"},
	} {
		found := lookup(t, cors, c.records...)
		if got := sketch(onlyWithID(found, corsCVE)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

// onlyWithID keeps these tests true when the baseline gains advisories.
func onlyWithID(found []Advisory, id string) (kept []Advisory) {
	for _, a := range found {
		if hasAnyID(id)(store.Head{ID: a.ID, Aliases: a.Aliases}) {
			kept = append(kept, a)
		}
	}
	return kept
}

func TestFieldsComeFromTheBestSource(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 11, n, 0, 0, 0, 0, time.UTC) }
	reviewed, first, rumour := say(record.OSV, "2.0.0", "GHSA-a", "CVE-1"), say(record.CVE, "3.0.0", "CVE-1"), say(record.Limbo, "9.0.0", "GHSA-a")
	reviewed.Summary, reviewed.Severity, reviewed.Published, reviewed.Modified = "Reviewed", "low", day(20), day(21)
	first.Summary, first.Details, first.Published, first.CWEs = "First", "The long of it", day(2), []string{"CWE-400"}
	first.Vector = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H"
	rumour.Severity, rumour.CWEs, rumour.Modified = "critical", []string{malwareCWE}, day(30)
	db := databaseOf(t, "fx-a", reviewed, first, rumour,
		told{record.EUVD, record.Record{ID: "CVE-1", Aliases: []string{"EUVD-1"}}},
		told{record.KEV, record.Record{ID: "CVE-1", Exploited: true}},
		told{record.EPSS, record.Record{ID: "CVE-1", EPSS: 0.25}}, told{record.EPSS, record.Record{ID: "CVE-10", EPSS: 0.9}})
	want := []Advisory{{
		ID: "GHSA-a", Aliases: []string{"CVE-1", "EUVD-1"}, Package: "fx-a", Summary: "Reviewed", URL: "https://github.com/advisories/GHSA-a",
		Severity: Low, Score: 7.5, Vector: first.Vector, CWEs: first.CWEs, Ranges: []Range{{To: "2.0.0", Fixed: "2.0.0"}},
		Published: day(2), Modified: day(21), Sources: []string{"cve", "limbo", "osv"}, Exploited: true, EPSS: 0.25,
	}}
	if got, err := db.Lookup("fx-a"); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
	want[0].Description = first.Details
	for _, id := range []string{"ghsa-A", "cve-1", " euvd-1"} {
		if got, err := db.Find(id); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", id, got, err)
		}
	}
	if got, err := db.Find("CVE-10"); err != nil || got != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err := db.Lookup("FX-A"); err != nil || got != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestSeverity(t *testing.T) {
	for _, c := range []struct{ id, label, vector, cwe, want string }{
		{"GHSA-a", "", "", "", "unknown 0"},
		{"GHSA-a", "", "CVSS:3.1/nonsense", "", "unknown 0"},
		{"GHSA-a", "low", "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:C/C:H/I:H/A:N", "", "low 10"},
		{"GHSA-a", "", "CVSS:3.0/AV:N/AC:H/PR:N/UI:N/S:U/C:N/I:N/A:H", "", "medium 5.9"},
		{"GHSA-a", "", "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N", "", "critical 9.3"},
		{"GHSA-a", "", "AV:N/AC:L/Au:N/C:P/I:P/A:P", "", "high 7.5"},
		{"GHSA-a", "low", "", malwareCWE, "critical 0"},
		{"MAL-1", "", "", "", "critical 0"},
	} {
		r := say(record.OSV, "2.0.0", c.id)
		r.Severity, r.Vector, r.CWEs = c.label, c.vector, strings.Fields(c.cwe)
		a := lookup(t, "fx-a", r)[0]
		if got := fmt.Sprint(a.Severity, " ", a.Score); got != c.want || a.Malware != (c.want == "critical 0") {
			t.Errorf("%+v: got %s, malware %v", c, got, a.Malware)
		}
	}
}
