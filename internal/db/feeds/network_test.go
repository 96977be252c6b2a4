package feeds

import (
	"archive/zip"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// These benchmarks run the program itself against a full-size bucket, over a slow link.
// Each changes its database, so run them with -benchtime 1x.

// fullBucket serves the full-size export and the records added to it. Its API knows the
// real records, which are all that a real project can meet.
type fullBucket struct {
	*feedtest.OSV
	b     *testing.B
	env   feedtest.Env
	files sync.Map // paths on disk, by their addresses
}

func newFullBucket(b *testing.B) *fullBucket {
	services := feedtest.NewServices(b)
	services.CVE.Put(feedtest.ReadFolder(b, testenv.Shared(b, "advisories", "cve"))...)
	services.OSV.Put(feedtest.ReadFolder(b, testenv.Shared(b, "advisories", "osv"))...)
	for _, s := range []*feedtest.Service{
		&services.CVE.NVD, &services.CVE.Services, &services.GitHub.Service, &services.EUVD.Service, &services.KEV.Service, &services.EPSS.Service,
	} {
		s.Slow(latency, 0)
	}
	k := &fullBucket{OSV: services.OSV, b: b, env: services.Env}
	k.files.Store("/npm/all.zip", fullSizeExport(b))
	k.Cache("all.zip", []byte("on disk")) // so that the stand-in makes none of its own
	k.Cache("modified_id.csv", []byte("on disk"))
	k.Intercept(func(w http.ResponseWriter, r *http.Request, _ []byte) bool {
		path, onDisk := k.files.Load(r.URL.Path)
		if onDisk {
			w.Header().Del("ETag")
			http.ServeFile(w, r, path.(string))
		}
		return onDisk
	})
	return k
}

const latency = 100 * time.Millisecond

// syncedAt returns a database that was synced over a fast link at that time.
func (k *fullBucket) syncedAt(at time.Time) *machine {
	m := newMachine(k.b, k.env)
	m.clock = at
	m.sync()
	return m
}

// add publishes n malware reports, spread over the time since m was synced.
func (k *fullBucket) add(m *machine, n int) {
	added := reports(1_000_000_000, n, time.Now(), time.Since(m.clock)/time.Duration(n))
	k.Put(added...)
	s := m.open()
	defer s.Close()
	var lines []string
	_, err := s.Heads(record.OSV, func(h store.Head) bool {
		lines = append(lines, h.Modified.Format(time.RFC3339Nano)+","+h.ID+"\n")
		return false
	})
	old, openErr := zip.OpenReader(fullSizeExport(k.b))
	export, createErr := os.Create(filepath.Join(k.b.TempDir(), "all.zip"))
	if err := errors.Join(err, openErr, createErr); err != nil {
		k.b.Fatal(err)
	}
	defer old.Close()
	archive := zip.NewWriter(export)
	for _, f := range old.File {
		err = errors.Join(err, archive.Copy(f))
	}
	for _, data := range added {
		r, _ := decode.ExportedOSV(data)
		entry, _ := archive.CreateHeader(&zip.FileHeader{Name: r.ID + ".json"})
		_, _ = entry.Write(data) // Close reports it
		lines = append(lines, r.Modified.Format(time.RFC3339Nano)+","+r.ID+"\n")
	}
	if err := errors.Join(err, archive.Close(), export.Close()); err != nil {
		k.b.Fatal(err)
	}
	slices.Sort(lines)
	slices.Reverse(lines)
	list := strings.Join(lines, "")
	k.files.Store("/npm/all.zip", export.Name())
	k.files.Store("/npm/modified_id.csv", m.write("modified_id.csv", list))
	k.b.ReportMetric(float64(len(list))/1e6, "list-MB")
}

// scan returns how long a complete scan of the typical project took.
func (k *fullBucket) scan(database string, args ...string) float64 {
	project := testenv.Shared(k.b, "lockfiles", "generated", "gateway-npm11")
	command := exec.Command(testenv.Binary(k.b), append(args, project, "--db", database)...)
	command.Env = k.env.List()
	start := time.Now()
	if output, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != 1 {
		k.b.Fatalf("%v: %s", command.ProcessState, output)
	}
	return time.Since(start).Seconds()
}

func BenchmarkNetworkCatchUp(b *testing.B) {
	for _, changes := range []int{1581, 150_000} {
		b.Run(fmt.Sprint(changes), func(b *testing.B) {
			k := newFullBucket(b)
			m := k.syncedAt(time.Now().AddDate(0, 0, -10))
			want := m.source(record.OSV).Count + changes
			k.add(m, changes)
			k.Slow(latency, 50)
			b.ReportMetric(k.scan(m.Path), "scan-s")
			if got := m.source(record.OSV).Count; got != want {
				b.Fatalf("%d records, want %d", got, want)
			}
		})
	}
}

// BenchmarkNetworkRoutine is a scan after a day's changes, at the real rate.
func BenchmarkNetworkRoutine(b *testing.B) {
	k := newFullBucket(b)
	m := k.syncedAt(time.Now().AddDate(0, 0, -1))
	k.add(m, 1581/7)
	k.Slow(latency, 8)
	k.Sent()
	b.ReportMetric(k.scan(m.Path), "scan-s")
	b.ReportMetric(float64(k.Sent())/1e6, "moved-MB")
	if s := m.source(record.OSV); !s.UpdatedAt.After(m.clock) {
		b.Fatalf("not refreshed: %s", s.Error)
	}
}

func BenchmarkNetworkOnline(b *testing.B) {
	k := newFullBucket(b)
	k.Slow(latency, 100)
	b.ReportMetric(k.scan(filepath.Join(b.TempDir(), "db")), "download-s")
	database := filepath.Join(b.TempDir(), "db")
	b.ReportMetric(k.scan(database, "--online"), "online-s")
	b.ReportMetric(k.scan(database, "--online"), "again-s")
}
