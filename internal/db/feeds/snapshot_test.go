package feeds

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/db/local"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/dev/feedtest"
)

// team is a machine that syncs, and a member who takes its snapshots by address.
type team struct {
	publisher, member *machine
	osv               *feedtest.OSV

	mutex sync.Mutex
	body  []byte
	fault func(http.ResponseWriter, *http.Request, []byte)
}

func newTeam(t *testing.T) *team {
	tm := &team{osv: feedtest.NewOSV(t, osvFlaws(40, 0)...)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tm.mutex.Lock()
		body, fault := tm.body, tm.fault
		tm.mutex.Unlock()
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, crc32.ChecksumIEEE(body[:len(body)-8])))
		switch {
		case r.Header.Get("Authorization") != "Bearer team-token":
			w.WriteHeader(http.StatusUnauthorized)
		case fault != nil:
			fault(w, r, body)
		default:
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
		}
	}))
	t.Cleanup(server.Close)
	tm.publisher, tm.member = newMachine(t, tm.osv.Env()), newMachine(t, tm.osv.Env())
	tm.member.env["FSCAN_SNAPSHOT_URL"], tm.member.env["FSCAN_SNAPSHOT_TOKEN"] = server.URL+"/fscan.snapshot", "team-token"
	tm.member.clock = tm.member.clock.Add(time.Hour)
	tm.publish(nil)
	return tm
}

func (tm *team) publish(fault func(http.ResponseWriter, *http.Request, []byte)) {
	tm.publisher.sync(record.OSV)
	tm.osv.Requests()
	tm.mutex.Lock()
	defer tm.mutex.Unlock()
	tm.body, tm.fault = tm.publisher.snapshot(), fault
}

func TestSnapshotStandsInForAllSources(t *testing.T) {
	tm := newTeam(t)
	m := tm.member
	tm.publisher.load(false, m.write("advice.json", string(osvFlaw("TEAM-1", "fx-team", 0))))
	tm.publish(nil)
	m.load(false, m.write("advice.json", string(osvFlaw("OWN-1", "fx-own", 0))))
	if err := m.refresh(record.Snapshot, false); err != nil {
		t.Fatal(err)
	}
	wantRequests(t, tm.osv)
	m.expect("GHSA-0 TEAM-1 OWN-1", "fx-0", "fx-team", "fx-own")
	if got := m.source(record.OSV).UpdatedAt; !got.Equal(tm.publisher.clock) {
		t.Errorf("dated %v, not by the publisher's sync", got)
	}

	before := m.file()
	tm.publish(func(w http.ResponseWriter, r *http.Request, _ []byte) {
		if r.Header.Get("If-None-Match") == w.Header().Get("ETag") {
			w.WriteHeader(http.StatusNotModified)
		}
	})
	if m.sync(); !bytes.Equal(before, m.file()) {
		t.Error("nothing was new, and the database was rewritten")
	}

	if _, err := local.Remove(t.Context(), tm.publisher.withDefaults().local(), "advice.json"); err != nil {
		t.Fatal(err)
	}
	tm.osv.Remove("GHSA-0")
	tm.publish(nil)
	m.sync()
	m.expect("OWN-1", "fx-0", "fx-team", "fx-own")

	// After a source is lost, the same snapshot must be fetched in full.
	if _, err := local.RemoveSource(t.Context(), m.withDefaults().local(), record.OSV); err != nil {
		t.Fatal(err)
	}
	m.sync()
	m.expect("GHSA-1", "fx-1")

	m.env["FSCAN_SNAPSHOT_TOKEN"] = "expired"
	wantError(t, m.trySync().Err, "check FSCAN_SNAPSHOT_TOKEN")
}

func TestSnapshotFaultsLeaveTheOldDataWhole(t *testing.T) {
	faults := brokenReplies()
	faults["is damaged"] = func(w http.ResponseWriter, _ *http.Request, body []byte) { _, _ = w.Write(body[:len(body)-3]) }
	faults["is not a snapshot"] = func(w http.ResponseWriter, _ *http.Request, _ []byte) { fmt.Fprint(w, `{"name": "fscan.snapshot"}`) }
	for want, fault := range faults {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			tm := newTeam(t)
			tm.member.sync()
			before := tm.member.file()
			tm.osv.Remove("GHSA-0")
			tm.publish(fault)
			tm.member.patience.Silence = time.Second
			if wantError(t, tm.member.refresh(record.Snapshot, true), want); !bytes.Equal(before, tm.member.file()) {
				t.Error("the database changed")
			}
		})
	}
}

func TestImportedSnapshotKeepsFindingsAndDates(t *testing.T) {
	tm := newTeam(t)
	from, to := tm.publisher, tm.member
	from.load(true, from.write("worm.txt", "fx-worm@1.0.0"))
	to.load(true, to.write("worm.txt", "fx-own@1.0.0"))
	to.load(false, to.write("any-name", string(from.snapshot())))
	for _, name := range []string{"fx-0", "fx-39", "fx-worm"} {
		if got, want := to.lookup(name), from.lookup(name); len(want) == 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	}
	if len(to.lookup("fx-own")) != 1 || !to.source(record.OSV).UpdatedAt.Equal(from.clock) {
		t.Errorf("a local record is gone, or the date is %v", to.source(record.OSV).UpdatedAt)
	}
}
