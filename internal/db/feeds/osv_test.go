package feeds

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/db/local"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/dev/feedtest"
)

func osvFlaw(id, name string, day int) []byte {
	return feedtest.OSVRecord(id, name, "2.0.0", december.AddDate(0, 0, day))
}

func osvFlaws(n, day int) [][]byte {
	records := make([][]byte, n)
	for i := range records {
		records[i] = osvFlaw(fmt.Sprint("GHSA-", i), fmt.Sprint("fx-", i), day)
	}
	return records
}

func wantRequests(t *testing.T, server *feedtest.OSV, want ...string) {
	t.Helper()
	got := server.Requests()
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("requests %v, want %v", got, want)
	}
}

func TestOSVDownloadsOnceAndThenOnlyChanges(t *testing.T) {
	server := feedtest.NewOSV(t, osvFlaws(5, 0)...)
	m := newMachine(t, server.Env())
	m.sync(record.OSV)
	wantRequests(t, server, "all.zip")
	if !strings.Contains(m.log.String(), "Downloading OSV's npm advisories") {
		t.Errorf("log: %s", &m.log)
	}

	before := m.file()
	for range 2 {
		m.clock = m.clock.Add(time.Hour)
		m.sync(record.OSV)
		wantRequests(t, server, "modified_id.csv")
	}
	if !bytes.Equal(before, m.file()) || !m.source(record.OSV).UpdatedAt.Equal(m.clock) {
		t.Errorf("rewritten, or dated %v", m.source(record.OSV).UpdatedAt)
	}

	server.Remove("GHSA-0")
	server.Put(
		bytes.Replace(osvFlaw("GHSA-1", "fx-1", 1), []byte("{"), []byte(`{"withdrawn":"2026-12-02T00:00:00Z",`), 1),
		osvFlaw("GHSA-2", "fx-moved", 1),
		osvFlaw("GHSA-late", "fx-4", -300), // exported long after it was modified
	)
	m.sync(record.OSV)
	wantRequests(t, server, "GHSA-1.json", "GHSA-2.json", "GHSA-late.json", "modified_id.csv")
	m.expect("", "fx-0", "fx-1", "fx-2")
	m.expect("GHSA-2 GHSA-3 GHSA-4 GHSA-late", "fx-moved", "fx-3", "fx-4")
	if got := m.source(record.OSV).Count; got != 4 {
		t.Errorf("count %d", got)
	}
}

func sendHalf(w http.ResponseWriter, body []byte) {
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body[:len(body)/2])
	w.(http.Flusher).Flush()
}

// brokenReplies maps what an error must say to the fault that causes it.
func brokenReplies() map[string]func(http.ResponseWriter, *http.Request, []byte) {
	return map[string]func(http.ResponseWriter, *http.Request, []byte){
		"try again in 1h": func(w http.ResponseWriter, _ *http.Request, _ []byte) {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		},
		"answered 500": func(w http.ResponseWriter, _ *http.Request, _ []byte) { w.WriteHeader(http.StatusInternalServerError) },
		"web page":     func(w http.ResponseWriter, _ *http.Request, _ []byte) { fmt.Fprint(w, "<html>Sign in</html>") },
		"empty reply":  func(http.ResponseWriter, *http.Request, []byte) {},
		"cut off":      func(w http.ResponseWriter, _ *http.Request, body []byte) { sendHalf(w, body) },
		"stalled": func(w http.ResponseWriter, r *http.Request, body []byte) {
			sendHalf(w, body)
			<-r.Context().Done()
		},
	}
}

func TestOSVFaultsLeaveTheOldDataWhole(t *testing.T) {
	for want, fault := range brokenReplies() {
		for _, file := range []string{"all.zip", "modified_id.csv", "GHSA-2.json"} {
			t.Run(want+" "+file, func(t *testing.T) {
				t.Parallel()
				server := feedtest.NewOSV(t, append(osvFlaws(3, 0), osvFlaw("GHSA-oldest", "fx-oldest", -1))...)
				m := newMachine(t, server.Env())
				m.sync(record.OSV)
				before, date := m.file(), m.clock
				server.Remove("GHSA-0")
				server.Put(osvFlaws(4, 1)[1:]...)
				if file == "all.zip" {
					server.Put(osvFlaws(exportAbove+2, 1)[1:]...)
					server.Export()
				}
				server.Intercept(func(w http.ResponseWriter, r *http.Request, body []byte) bool {
					if !strings.HasSuffix(r.URL.Path, file) {
						return false
					}
					fault(w, r, body)
					return true
				})
				if m.clock = m.clock.Add(time.Hour); want == "stalled" {
					m.patience.Silence = time.Second
				}
				o := m.trySync(record.OSV)
				wantError(t, o.Err, want)
				if s := m.source(record.OSV); o.Complete || !bytes.Equal(before, m.file()) || !s.UpdatedAt.Equal(date) || !strings.Contains(s.Error, want) {
					t.Errorf("the data changed, or the status is wrong: %+v", s)
				}

				server.Intercept(nil)
				m.patience.Silence = 0
				m.sync(record.OSV)
				m.expect("GHSA-3", "fx-0", "fx-3")
				if s := m.source(record.OSV); s.Error != "" {
					t.Errorf("the error stays: %s", s.Error)
				}
			})
		}
	}
}

func TestOSVDownloadResumes(t *testing.T) {
	for _, changes := range []bool{false, true} {
		server := feedtest.NewOSV(t, osvFlaws(50, 0)...)
		m := newMachine(t, server.Env())
		var ranged atomic.Int32
		server.Intercept(func(w http.ResponseWriter, r *http.Request, body []byte) bool {
			if r.Header.Get("Range") == "" {
				sendHalf(w, body)
			} else {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
			return true
		})
		wantError(t, m.refresh(record.OSV, false), "the next sync resumes")
		if changes {
			server.Put(osvFlaw("GHSA-0", "fx-other", 1))
		}
		half := fmt.Sprintf("bytes=%d-", len(server.Export())/2-1)
		server.Intercept(func(_ http.ResponseWriter, r *http.Request, _ []byte) bool {
			if changes || r.Header.Get("Range") == half {
				ranged.Add(1)
			}
			return false
		})
		if err := m.refresh(record.OSV, false); err != nil || ranged.Load() != 1 {
			t.Fatalf("%d requests for the rest, error %v", ranged.Load(), err)
		}
		m.expect(map[bool]string{false: "GHSA-0 GHSA-49", true: "GHSA-49"}[changes], "fx-0", "fx-49")
		if _, err := os.Stat(m.Path + ".download"); err == nil {
			t.Error("the download was left behind")
		}
	}
}

func TestOSVRefusesToShrinkDrastically(t *testing.T) {
	server := feedtest.NewOSV(t, osvFlaws(60, 0)...)
	m := newMachine(t, server.Env())
	m.sync(record.OSV)
	for i := range 40 {
		server.Remove(fmt.Sprint("GHSA-", i))
	}
	wantError(t, m.trySync(record.OSV).Err, "fscan db remove --source osv")
	m.expect("GHSA-0", "fx-0")
	if _, err := local.RemoveSource(t.Context(), m.withDefaults().local(), record.OSV); err != nil {
		t.Fatal(err)
	}
	m.sync(record.OSV)
	m.expect("GHSA-59", "fx-0", "fx-59")
}

func TestMalwareReportsDoNotHideTheLossOfTheRest(t *testing.T) {
	server := feedtest.NewOSV(t, osvFlaws(30, 0)...)
	for i := range 200 {
		server.Put(osvFlaw(fmt.Sprint("MAL-2026-", i), "fx-worm", 0))
	}
	m := newMachine(t, server.Env())
	m.sync(record.OSV)
	for i := range 30 {
		server.Remove(fmt.Sprint("GHSA-", i))
	}
	wantError(t, m.trySync(record.OSV).Err, "0 non-malware records")
	m.expect("GHSA-0", "fx-0")
}

func TestOSVAsksAgainForWhatItDidNotGet(t *testing.T) {
	for name, c := range map[string]struct {
		body     []byte
		complete bool
	}{
		"from a stale cache": {osvFlaw("GHSA-0", "fx-0", 0), true},
		"malformed":          {[]byte(`{"id": "GHSA-0", "affected": 7}`), false},
		"missing":            {nil, false},
	} {
		server := feedtest.NewOSV(t, osvFlaws(1, 0)...)
		m := newMachine(t, server.Env())
		m.sync(record.OSV)
		server.Put(osvFlaw("GHSA-0", "fx-moved", 1), osvFlaw("GHSA-1", "fx-1", 1))
		server.Intercept(func(w http.ResponseWriter, r *http.Request, _ []byte) bool {
			if !strings.HasSuffix(r.URL.Path, "GHSA-0.json") {
				return false
			}
			if c.body == nil {
				w.WriteHeader(http.StatusNotFound)
			}
			_, _ = w.Write(c.body)
			return true
		})
		if o := m.trySync(record.OSV); o.Complete != c.complete {
			t.Errorf("%s: %+v", name, o)
		}
		m.expect("GHSA-0 GHSA-1", "fx-0", "fx-1")
		server.Intercept(nil)
		m.sync(record.OSV)
		m.expect("GHSA-0", "fx-0", "fx-moved")
		m.expect("", "fx-0")
	}
}
