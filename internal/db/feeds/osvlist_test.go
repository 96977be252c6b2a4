package feeds

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/db/local"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/dev/feedtest"
)

// reports returns n malware reports from number first on, a step apart and the last at end.
func reports(first, n int, end time.Time, step time.Duration) [][]byte {
	records := make([][]byte, n)
	for i := range records {
		at := end.Add(-time.Duration(n-1-i) * step)
		records[i] = feedtest.OSVRecord(fmt.Sprint("MAL-2026-", first+i), fmt.Sprint("fx-", first+i), "2.0.0", at)
	}
	return records
}

func firstLines(list []byte, n int) []byte {
	return bytes.Join(bytes.SplitAfter(list, []byte("\n"))[:n], nil)
}

func TestAListSpeaksOnlyForItsOwnSpan(t *testing.T) {
	server := feedtest.NewOSV(t, reports(0, 100, december, time.Hour)...)
	old := server.List()
	server.Put(reports(100, 10, december.AddDate(0, 0, 1), time.Hour)...)
	m := newMachine(t, server.Env())
	m.sync(record.OSV)
	for want, list := range map[string][]byte{"kept 10 records newer": old, "kept 26 records older": firstLines(server.List(), 84)} {
		server.Cache("modified_id.csv", list)
		if o := m.trySync(record.OSV); o.Count != 110 || !strings.Contains(o.Note, want) {
			t.Errorf("got %+v, want %q", o, want)
		}
	}

	// The file of a record that has left the list may stay in the bucket.
	server.Cache("modified_id.csv", nil)
	server.Cache("MAL-2026-50.json", reports(0, 100, december, time.Hour)[50])
	server.Remove("MAL-2026-50", "MAL-2026-51")
	server.Put(reports(110, 1, december.AddDate(0, 0, 2), 0)...)
	if o := m.trySync(record.OSV); o.Count != 109 || !strings.Contains(o.Note, "removed 2 records") {
		t.Errorf("got %+v", o)
	}
}

// Records are added, exported late, changed and removed. Each sync gets any list so far, whole or cut, and any export.
func TestNoListLosesARecordThatTheNewestHas(t *testing.T) {
	server := feedtest.NewOSV(t)
	env := server.Env()
	rapid.Check(t, func(r *rapid.T) {
		m := newMachine(t, env)
		current := map[string]bool{}
		put := func(n, hour int) {
			id := fmt.Sprint("MAL-2026-", n)
			server.Put(feedtest.OSVRecord(id, "fx-a", "2.0.0", december.Add(time.Duration(hour)*time.Hour)))
			current[id] = true
		}
		defer func() { server.Remove(slices.Collect(maps.Keys(current))...) }()
		server.Cache("modified_id.csv", nil)
		server.Cache("all.zip", nil)
		for n := range 4 {
			put(n, n)
		}
		lists, exports := [][]byte{server.List()}, [][]byte{server.Export()}
		m.sync(record.OSV)
		for step := range rapid.IntRange(1, 6).Draw(r, "steps") {
			for change := range rapid.IntRange(0, 3).Draw(r, "changes") {
				hour := 10 + 3*step + change
				switch id := rapid.SampledFrom(slices.Sorted(maps.Keys(current))).Draw(r, "id"); rapid.IntRange(0, 3).Draw(r, "kind") {
				case 0:
					put(hour, hour)
				case 1:
					put(hour, rapid.IntRange(0, hour).Draw(r, "late"))
				case 2:
					server.Put(feedtest.OSVRecord(id, "fx-a", "2.0.0", december.Add(time.Duration(hour)*time.Hour)))
				case 3:
					if len(current) > 1 {
						server.Remove(id)
						delete(current, id)
					}
				}
				server.Cache("modified_id.csv", nil)
				lists, exports = append(lists, server.List()), append(exports, server.Export())
			}
			list := rapid.SampledFrom(lists).Draw(r, "list")
			server.Cache("modified_id.csv", list[:len(list)-max(0, rapid.IntRange(-len(list), len(list)-1).Draw(r, "bytes cut"))])
			if rapid.Bool().Draw(r, "cut at a line end") {
				server.Cache("modified_id.csv", firstLines(list, rapid.IntRange(1, bytes.Count(list, []byte("\n"))).Draw(r, "lines")))
			}
			server.Cache("all.zip", rapid.SampledFrom(exports).Draw(r, "export"))
			before := m.lookup("fx-a")
			m.trySync(record.OSV)
			after := m.lookup("fx-a")
			for _, a := range before {
				if current[a.ID] && !slices.ContainsFunc(after, func(b advisories.Advisory) bool { return b.ID == a.ID }) {
					r.Fatalf("%s was lost", a.ID)
				}
			}
		}
		server.Cache("modified_id.csv", nil)
		m.sync(record.OSV)
		missing := maps.Clone(current)
		for _, a := range m.lookup("fx-a") {
			delete(missing, a.ID)
		}
		if len(missing) > 0 {
			r.Fatalf("the newest list did not bring %v", missing)
		}
	})
}

func TestARoutineRefreshReadsOnlyTheHead(t *testing.T) {
	t.Parallel()
	server := feedtest.NewOSV(t, reports(0, 5000, december, time.Hour)...)
	m := newMachine(t, server.Env())
	m.clock = december
	m.sync(record.OSV)
	server.Put(osvFlaw("GHSA-late", "fx-late", -200))
	for day := 1; day <= 7; day++ {
		m.clock = december.AddDate(0, 0, day)
		server.Put(reports(5000+day, 1, m.clock, 0)...)
		server.Sent()
		if err := m.refresh(record.OSV, false); err != nil {
			t.Fatal(err)
		}
		m.expect(fmt.Sprint("MAL-2026-", 5000+day), fmt.Sprint("fx-", 5000+day))
		weekly := day == 7
		if sent := server.Sent(); (sent > headStep+1000) != weekly || (len(m.lookup("fx-late")) > 0) != weekly {
			t.Errorf("day %d: %d bytes were sent, and the late record is %v", day, sent, m.lookup("fx-late"))
		}
	}
}

func TestTheHeadGrowsUntilItReachesWhatIsKnown(t *testing.T) {
	t.Parallel()
	for name, arrange := range map[string]func(list []byte) []byte{
		"newest first": func(list []byte) []byte { return list },
		"oldest first": func(list []byte) []byte {
			lines := bytes.SplitAfter(list, []byte("\n"))
			slices.Reverse(lines)
			return bytes.Join(lines, nil)
		},
	} {
		server := feedtest.NewOSV(t, slices.Concat(reports(0, 2500, december.AddDate(0, 0, -9), time.Hour), reports(2500, 2500, december, time.Second))...)
		m := newMachine(t, server.Env())
		m.sync(record.OSV)
		server.Put(feedtest.OSVRecord("GHSA-late", "fx-late", "2.0.0", december.Add(-23*time.Hour)))
		server.Intercept(func(w http.ResponseWriter, r *http.Request, body []byte) bool {
			if strings.HasSuffix(r.URL.Path, ".csv") {
				_, _ = w.Write(arrange(body)) // as a server does that knows no ranges
			}
			return strings.HasSuffix(r.URL.Path, ".csv")
		})
		if err := m.refresh(record.OSV, true); err != nil || len(m.lookup("fx-late")) != 1 {
			t.Errorf("%s: the record is missing; %v", name, err)
		}
	}
}

func TestDataThatWouldBeStaleGetsItsTime(t *testing.T) {
	t.Parallel()
	for changes, wantExport := range map[int]bool{50: false, exportAbove + 1: true} {
		server := feedtest.NewOSV(t, reports(0, 50, december, time.Hour)...)
		m := newMachine(t, server.Env())
		m.Required, m.MaxAge, m.budget, m.clock = []string{record.OSV}, 48*time.Hour, time.Nanosecond, december
		m.sync(record.OSV)
		server.Put(reports(50, changes, december.AddDate(0, 0, 1), time.Second)...)
		m.clock = december.AddDate(0, 0, 1)
		wantError(t, m.refresh(record.OSV, false), "in time")

		// The export is older than the list.
		server.Cache("all.zip", server.Export())
		server.Put(osvFlaw("GHSA-new", "fx-new", 2))
		server.Requests()
		m.clock = december.AddDate(0, 0, 3)
		err := m.refresh(record.OSV, false)
		s, requests := m.source(record.OSV), server.Requests()
		if err != nil || s.Count != 51+changes || !s.UpdatedAt.Equal(m.clock) || slices.Contains(requests, "all.zip") != wantExport || len(requests) > 60 {
			t.Errorf("after %d changes: %d records in %d requests, and %v", changes, s.Count, len(requests), err)
		}
	}
}

func TestAFrozenMirrorIsToldFromAnOldImport(t *testing.T) {
	server := feedtest.NewOSV(t, append(osvFlaws(1000, 0), osvFlaw("GHSA-future", "fx-2", 9000))...)
	m := newMachine(t, server.Env())
	frozen := func() bool { return m.source(record.OSV).FrozenSince().Equal(december) }
	for _, step := range []string{"download", "list", "unchanged list"} {
		if o := m.trySync(record.OSV); !frozen() || !strings.Contains(o.Note, "stopped updating") || m.source(record.OSV).Note != o.Note {
			t.Errorf("the %s did not show it", step)
		}
	}
	other := newMachine(t, nil)
	other.load(false, other.write("snapshot", string(m.snapshot())))
	if !other.source(record.OSV).FrozenSince().Equal(december) {
		t.Error("a snapshot hid it")
	}
	m.load(false, m.write("all.zip", string(server.Export())))
	if frozen() || !m.source(record.OSV).UpdatedAt.Equal(december) {
		t.Errorf("after an import: %+v", m.source(record.OSV))
	}
	server.Put(osvFlaw("GHSA-3", "fx-3", 7))
	if m.sync(record.OSV); !m.source(record.OSV).FrozenSince().IsZero() {
		t.Error("a record of 13 days ago is taken for frozen")
	}
}

func TestARecordFromTheFutureIsReplaced(t *testing.T) {
	server := feedtest.NewOSV(t, append(reports(0, 2500, december, time.Hour), osvFlaw("GHSA-1", "fx-wrong", 9000))...)
	synced, scanned := newMachine(t, server.Env()), newMachine(t, server.Env())
	synced.sync(record.OSV)
	scanned.sync(record.OSV)
	server.Put(osvFlaw("GHSA-1", "fx-right", -300)) // far below the head of the list
	synced.sync(record.OSV)
	if err := scanned.refresh(record.OSV, true); err != nil {
		t.Fatal(err)
	}
	for _, m := range []*machine{synced, scanned} {
		m.expect("GHSA-1", "fx-right")
		m.expect("", "fx-wrong")
	}
}

func TestPartsOfTwoListsAreNotJoined(t *testing.T) {
	t.Parallel()
	for _, replaced := range []bool{false, true} {
		server := feedtest.NewOSV(t, slices.Concat(reports(0, 5000, december.AddDate(0, 0, -9), time.Hour), reports(5000, 2500, december, time.Second))...)
		m := newMachine(t, server.Env())
		m.sync(record.OSV)
		server.Put(feedtest.OSVRecord("GHSA-late", "fx-late", "2.0.0", december.Add(-23*time.Hour)))
		server.Intercept(func(_ http.ResponseWriter, r *http.Request, _ []byte) bool {
			if replaced && strings.HasPrefix(r.Header.Get("Range"), "bytes=0-") {
				server.Put(osvFlaw("GHSA-new", "fx-new", 1))
			}
			return false
		})
		server.Sent()
		err := m.refresh(record.OSV, true)
		if sent := server.Sent(); err != nil || len(m.lookup("fx-late")) != 1 || (sent > 2*headStep+1000) != replaced {
			t.Errorf("replaced %v: %d bytes were sent, and the error is %v", replaced, sent, err)
		}
	}
}

func TestAPartOfTheExportIsCompletedByTheNextRefresh(t *testing.T) {
	t.Parallel()
	all := reports(0, 6000, december, time.Hour)
	server := feedtest.NewOSV(t, all...)
	for _, imported := range []int{1000, 2000, 6000} {
		m := newMachine(t, server.Env())
		m.Now = func() time.Time { return december.Add(time.Hour) }
		zip := m.write("all.zip", string(feedtest.NewOSV(t, all[len(all)-imported:]...).Export()))
		results, err := local.Import(t.Context(), m.local(), []string{zip}, false)
		if err != nil || results[0].Source != record.OSV {
			t.Fatalf("importing %d: got %+v, %v", imported, results, err)
		}
		server.Sent()
		err = m.refresh(record.OSV, true)
		count, sent := m.source(record.OSV).Count, server.Sent()
		if err != nil || count != len(all) || (sent > headStep) != (imported < len(all)) {
			t.Errorf("after importing %d: %d records, %d bytes, and %v", imported, count, sent, err)
		}
	}
}
