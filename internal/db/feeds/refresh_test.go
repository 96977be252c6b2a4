package feeds

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/dev/feedtest"
)

func TestRefreshRunsWhenDue(t *testing.T) {
	server := feedtest.NewOSV(t, osvFlaws(2, 0)...)
	m := newMachine(t, server.Env())
	for _, step := range []struct {
		wait  time.Duration
		force bool
		want  []string
	}{
		{0, false, []string{"all.zip"}},
		{5 * time.Hour, false, nil},
		{2 * time.Hour, false, []string{"modified_id.csv"}},
		{time.Minute, true, []string{"modified_id.csv"}},
		{-48 * time.Hour, false, []string{"modified_id.csv"}}, // the data is now dated in the future
	} {
		m.clock = m.clock.Add(step.wait)
		if err := m.refresh(record.OSV, step.force); err != nil {
			t.Fatal(err)
		}
		wantRequests(t, server, step.want...)
	}
}

func TestDeadNetworkIsPaidForOnce(t *testing.T) {
	var requests atomic.Int32
	dead := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		<-r.Context().Done()
	}))
	defer dead.Close()
	m := newMachine(t, feedtest.EnvFor(dead.URL))
	m.patience.Silence = 300 * time.Millisecond
	wantError(t, m.refresh(record.OSV, false), "did not answer in time")
	if _, err := os.Stat(m.Path); err == nil {
		t.Error("a database was made of nothing")
	}

	requests.Store(0)
	m.clock = m.clock.Add(time.Minute)
	wantError(t, m.refresh(record.OSV, false), "did not answer in time")
	wantError(t, m.refresh(record.CVE, false), "the network seems to be down")
	if requests.Load() != 0 {
		t.Errorf("the next scan made %d requests", requests.Load())
	}
	m.clock = m.clock.Add(restFor)
	if wantError(t, m.refresh(record.OSV, false), "in time"); requests.Load() == 0 {
		t.Error("it never tried again")
	}

	m.patience.Silence = 0
	for name, value := range feedtest.NewOSV(t, osvFlaws(1, 0)...).Env() {
		m.env[name] = value
	}
	if err := m.refresh(record.OSV, false); err != nil {
		t.Errorf("a new address was not tried: %v", err)
	}
}

func TestWhatDoesNotFitTheBudgetWaits(t *testing.T) {
	server := feedtest.NewOSV(t, osvFlaws(2, 0)...)
	m := newMachine(t, server.Env())
	m.budget = time.Nanosecond
	if err := m.refresh(record.OSV, false); err != nil {
		t.Fatalf("the first download has no budget: %v", err)
	}
	date := m.clock
	server.Put(osvFlaws(4, 1)...)
	server.Intercept(func(_ http.ResponseWriter, r *http.Request, _ []byte) bool {
		if strings.HasSuffix(r.URL.Path, "GHSA-3.json") {
			<-r.Context().Done()
		}
		return false
	})
	m.budget, m.clock = 2*time.Second, m.clock.Add(freshFor)
	wantError(t, m.refresh(record.OSV, false), "time ran out with 1 record to fetch")
	m.expect("GHSA-2", "fx-2", "fx-3")
	if !m.source(record.OSV).UpdatedAt.Equal(date) {
		t.Error("part of a refresh counted as all of it")
	}

	server.Intercept(nil)
	server.Requests()
	m.sync(record.OSV)
	wantRequests(t, server, "GHSA-3.json", "modified_id.csv")
}

func TestSyncRepairsAndAScanDoesNot(t *testing.T) {
	server := feedtest.NewOSV(t, osvFlaws(2, 0)...)
	m := newMachine(t, server.Env())
	m.sync(record.OSV)
	m.load(false, m.write("own.json", string(osvFlaw("ACME-1", "fx-own", 0))))
	data := m.file()
	data[20] ^= 1
	if err := os.WriteFile(m.Path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	wantError(t, m.refresh(record.OSV, true), "run `fscan db sync` to repair it")
	m.sync(record.OSV)
	m.expect("GHSA-0 ACME-1", "fx-0", "fx-own")
	if log := m.log.String(); !strings.Contains(log, "was damaged") || strings.Contains(log, "local records") {
		t.Errorf("log: %s", log)
	}
}

func TestUnwritableFolder(t *testing.T) {
	m := newMachine(t, feedtest.LoopbackEnv(t))
	paths := []string{filepath.Join(m.write("file", ""), "cache", "db")}
	readOnly := t.TempDir()
	if os.Chmod(readOnly, 0o500) == nil && os.WriteFile(filepath.Join(readOnly, "probe"), nil, 0o666) != nil {
		paths = append(paths, filepath.Join(readOnly, "db")) // root writes there all the same
	}
	for _, m.Path = range paths {
		_, err := Sync(t.Context(), m.Config, nil)
		wantError(t, err, "choose a place that can be written with --db")
		wantError(t, m.refresh(record.OSV, false), "choose a place that can be written with --db")
	}
}

func TestNothingIsFetchedThatCouldNotBeStored(t *testing.T) {
	w := newWorld(t)
	// Unlike a folder's mode, this stops root too.
	if err := os.MkdirAll(filepath.Join(w.Path+".tmp", "in-the-way"), 0o777); err != nil {
		t.Fatal(err)
	}
	wantError(t, w.refresh(record.OSV, true), "cannot write the database")
	if n := len(w.CVE.NVD.Requests()); n > 0 {
		t.Errorf("NVD got %d requests", n)
	}
}

func TestScansHonourALongRetryAfter(t *testing.T) {
	server := feedtest.NewOSV(t, osvFlaws(1, 0)...)
	m := newMachine(t, server.Env())
	server.Intercept(func(w http.ResponseWriter, r *http.Request, body []byte) bool {
		brokenReplies()["try again in 1h"](w, r, body)
		return true
	})
	for _, want := range [][]string{{"all.zip"}, nil, {"all.zip"}} {
		wantError(t, m.refresh(record.OSV, false), "try again in 1h")
		wantRequests(t, server, want...)
		m.clock = m.clock.Add(40 * time.Minute)
	}
}

func TestAScanWithFreshDataIsNotAskedForItsPackages(t *testing.T) {
	w := newFilledWorld(t)
	w.sync()
	calls := 0
	w.Packages = func() []string { calls++; return []string{"fastify"} }
	for want, force := range []bool{false, true} {
		if Refresh(t.Context(), w.Config, force); calls != want {
			t.Errorf("with force %v, the lockfiles were read %d times", force, calls)
		}
	}
}
