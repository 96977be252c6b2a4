package feeds

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/dev/feedtest"
)

// scanOnline refreshes as an --online scan of these packages does, and returns its database.
func (w *world) scanOnline(names ...string) (*advisories.Database, *Online) {
	cfg := w.Config
	cfg.Packages, cfg.Online = packagesOf(names...), NewOnline(w.t.Context(), cfg)
	w.t.Cleanup(cfg.Online.Close)
	Refresh(w.t.Context(), cfg, false)
	db, err := advisories.Open(w.Path)
	if err != nil {
		db = advisories.Builtin()
	}
	w.t.Cleanup(func() { db.Close() })
	record.UseService(db, cfg.Online)
	return db, cfg.Online
}

func recordRequests(server *feedtest.OSV) []string {
	return slices.DeleteFunc(server.Requests(), func(name string) bool { return name == "/v1/querybatch" })
}

func withFields(record []byte, fields string) []byte {
	return bytes.Replace(record, []byte("{"), []byte("{"+fields+","), 1)
}

func TestOnlineGivesWhatASyncDoes(t *testing.T) {
	w := newFilledWorld(t)
	w.OSV.RecordsPerReply = 2
	w.OSV.Put(osvFlaws(5, 0)...)
	w.OSV.Put(
		withFields(osvFlaw(ghsaNumber(20), "fx-1", 0), `"aliases":["CVE-1999-0001"]`),
		osvFlaw(ghsaNumber(1), "fastify", 0), // overrules the maintainer's range
		withFields(osvFlaw(ghsaNumber(2), "fastify", 0), `"withdrawn":"2026-12-02T00:00:00Z"`),
		withFields(osvFlaw("GHSA-8c3j-mm64-257c", "@fastify/cors", 0), `"withdrawn":"2026-12-02T00:00:00Z"`)) // in the baseline
	names := []string{"fastify", "@fastify/cors", "fx-0", "fx-1", "fx-2", "fx-3"}
	for n := range 2500 {
		names = append(names, fmt.Sprint("fx-none-", n))
	}
	synced := newMachine(t, w.Env)
	synced.Limbo = true
	synced.sync()
	w.OSV.Requests()

	for run := range 2 {
		db, online := w.scanOnline(names...)
		if requests := recordRequests(w.OSV); slices.Contains(requests, "all.zip") || run == 1 && len(requests) > 0 {
			t.Errorf("run %d asked for %v", run, requests)
		}
		for _, name := range append(names[:7:7], "fx-4") { // the last was not announced
			got, err := db.Lookup(name)
			if want := synced.lookup(name); err != nil || online.Err() != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: %v, %v\n got %+v\nwant %+v", name, err, online.Err(), got, want)
			}
		}
		if osv := db.Sources()[1]; osv.Name != "osv" || !osv.Online || osv.UpdatedAt.IsZero() {
			t.Errorf("got %+v", osv)
		}
		w.OSV.Requests()
	}
	if s := w.source("osv"); s.Count > 0 || !s.UpdatedAt.IsZero() {
		t.Errorf("the cache passes for osv: %+v", s)
	}

	// Only a changed record is fetched again, and its new CVE gets its rows though no source is due.
	w.OSV.Put(withFields(osvFlaw("GHSA-0", "fx-0", 1), `"aliases":["CVE-1999-0002"]`))
	w.KEV.Set(feedtest.KEVCatalogue("CVE-1999-0002"))
	db, _ := w.scanOnline(names...)
	found, _ := db.Lookup("fx-0")
	if requests := recordRequests(w.OSV); !slices.Equal(requests, []string{"/v1/vulns/GHSA-0"}) || !found[0].Exploited {
		t.Errorf("asked for %v, and got %+v", requests, found)
	}
}

func TestOnlineFindsAnAdvisoryByAnyID(t *testing.T) {
	w := newWorld(t)
	id := ghsaNumber(1)
	w.OSV.Put(withFields(osvFlaw(id, "fx-a", 0), `"aliases":["CVE-2026-900001","CVE-2026-900002"]`),
		fmt.Appendf(nil, `{"id":"CVE-2026-900001","modified":"2026-12-01T00:00:00Z","aliases":[%q]}`, id))
	w.OSV.Intercept(func(w http.ResponseWriter, r *http.Request, _ []byte) bool {
		if strings.HasSuffix(r.URL.Path, "900002") {
			http.Error(w, `{"code":5,"message":"Bug not found, but the following aliases were: `+id+`"}`, http.StatusNotFound)
		}
		return strings.HasSuffix(r.URL.Path, "900002")
	})
	for asked, want := range map[string]int{strings.ToUpper(id): 1, "cve-2026-900001": 1, "CVE-2026-900002": 1, "CVE-2026-900003": 0} {
		db, online := w.scanOnline()
		found, err := db.Find(asked)
		if err != nil || online.Err() != nil || len(found) != want || want > 0 && found[0].Description == "" {
			t.Errorf("%s: got %+v, %v, %v", asked, found, err, online.Err())
		}
	}
}

func TestAnOnlineFaultIsNeverAnEmptyAnswer(t *testing.T) {
	type fault struct {
		path  string
		skip  int32
		reply feedtest.Fault
	}
	ok := func(body string) feedtest.Fault { return feedtest.Status(http.StatusOK, body) }
	faults := map[string]fault{
		"too few results":   {"querybatch", 0, ok(`{"results":[]}`)},
		"a null result":     {"querybatch", 0, ok(`{"results":[null]}`)},
		"a failed result":   {"querybatch", 0, ok(`{"results":[{"error":{"code":13}}]}`)},
		"camel-case token":  {"querybatch", 0, ok(`{"results":[{"nextPageToken":"more"}]}`)},
		"endless token":     {"querybatch", 0, ok(`{"results":[{"next_page_token":"more"}]}`)},
		"endless records":   {"querybatch", 0, ok(`{"results":[{"vulns":[{"id":"GHSA-0"}],"next_page_token":"more"}]}`)},
		"a lost record":     {"GHSA-1", 0, feedtest.Status(http.StatusNotFound, "{}")},
		"another record":    {"GHSA-1", 0, ok(string(osvFlaw("GHSA-0", "fx-a", 0)))},
		"an emptied record": {"GHSA-1", 0, ok(`{"id":"GHSA-1","modified":"2026-01-01T00:00:00Z"}`)},
	}
	for name, reply := range feedtest.Faults() {
		faults[name+" on page two"], faults[name+" for a record"] = fault{"querybatch", 1, reply}, fault{"GHSA-1", 0, reply}
	}
	for name, f := range faults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := feedtest.NewOSV(t, osvFlaw("GHSA-0", "fx-a", 0), osvFlaw("GHSA-1", "fx-a", 0))
			server.RecordsPerReply = 1
			m := newMachine(t, server.Env())
			var seen atomic.Int32
			server.Intercept(func(w http.ResponseWriter, r *http.Request, body []byte) bool {
				hit := strings.HasSuffix(r.URL.Path, f.path) && seen.Add(1) > f.skip
				if hit {
					f.reply(w, r, body)
				}
				return hit
			})
			if strings.HasPrefix(name, "stalled") {
				m.patience.Silence = 300 * time.Millisecond
			}
			for _, broken := range []bool{true, false} {
				online := NewOnline(t.Context(), m.Config)
				db := advisories.Builtin()
				record.UseService(db, online)
				found, _ := db.Lookup("fx-a")
				if osv := db.Sources()[1]; (online.Err() != nil) != broken || osv.UpdatedAt.IsZero() != broken || !broken && len(found) != 2 {
					t.Errorf("broken %v: got %d advisories and %+v", broken, len(found), osv)
				}
				online.Close()
				server.Intercept(nil)
				m.patience.Silence = 0
			}
		})
	}
}

func TestOnlineFindsAnAliasThatTheAPILacks(t *testing.T) {
	w := newWorld(t)
	w.OSV.Put(withFields(osvFlaw(ghsaNumber(1), "fx-a", 0), `"aliases":["CVE-2026-900001"]`))
	db, online := w.scanOnline("fx-a")
	if found, err := db.Find("cve-2026-900001"); err != nil || online.Err() != nil || len(found) != 1 {
		t.Errorf("got %+v, %v, %v", found, err, online.Err())
	}
}

func TestARuinedOnlineCacheIsReplaced(t *testing.T) {
	w := newWorld(t)
	w.OSV.Put(osvFlaw("GHSA-0", "fx-a", 0))
	if err := os.WriteFile(w.Path+onlineSuffix, make([]byte, 4096), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, want := range []int{1, 0} {
		_, online := w.scanOnline("fx-a")
		online.Close()
		if requests := recordRequests(w.OSV); online.Err() != nil || len(requests) != want {
			t.Errorf("asked for %v, and got %v", requests, online.Err())
		}
	}
}
