package feeds

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
	"github.com/fscan-dev/fscan/internal/dev/feedtest"
)

func fullSizeExport(b *testing.B) string {
	export := os.Getenv("FSCAN_TEST_EXPORT")
	if export == "" {
		b.Skip("skipped: set FSCAN_TEST_EXPORT to a copy of OSV's npm/all.zip")
	}
	return export
}

// BenchmarkFullSizeInflate is the yardstick for an import.
func BenchmarkFullSizeInflate(b *testing.B) {
	export := fullSizeExport(b)
	for b.Loop() {
		archive, err := zip.OpenReader(export)
		if err != nil {
			b.Fatal(err)
		}
		for _, f := range archive.File {
			entry, err := f.Open()
			if err == nil {
				_, err = io.Copy(io.Discard, entry)
				entry.Close()
			}
			if err != nil {
				b.Fatal(err)
			}
		}
		archive.Close()
	}
}

func BenchmarkFullSizeImport(b *testing.B) {
	export := fullSizeExport(b)
	var m *machine
	for b.Loop() {
		m = newMachine(b, feedtest.LoopbackEnv(b))
		m.load(false, export)
	}
	b.ReportMetric(float64(len(m.file()))/1e6, "store-MB")
	b.ReportMetric(float64(len(m.snapshot()))/1e6, "snapshot-MB")
}

// BenchmarkFullSizeRefresh changes 100 records, spread over the whole store.
func BenchmarkFullSizeRefresh(b *testing.B) {
	server := feedtest.NewOSV(b)
	m := newMachine(b, server.Env())
	m.load(false, fullSizeExport(b))
	var unchanged []byte
	var changing []string
	s, seen := m.open(), 0
	step := s.Source(record.OSV).Count/100 + 1
	_, err := s.Heads(record.OSV, func(h store.Head) bool {
		if seen++; seen%step == 1 {
			changing = append(changing, h.ID)
		} else {
			unchanged = fmt.Appendf(unchanged, "%s,%s\n", h.Modified.Format(time.RFC3339Nano), h.ID)
		}
		return false
	})
	if s.Close(); err != nil {
		b.Fatal(err)
	}
	var list atomic.Pointer[[]byte]
	server.Intercept(func(w http.ResponseWriter, r *http.Request, _ []byte) bool {
		if path.Ext(r.URL.Path) == ".csv" {
			w.Header().Del("ETag")
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(*list.Load()))
		}
		return path.Ext(r.URL.Path) == ".csv"
	})
	for day := 1; b.Loop(); day++ {
		b.StopTimer()
		var head []byte
		modified := time.Now().AddDate(0, 0, day).UTC()
		for _, id := range changing {
			server.Put(feedtest.OSVRecord(id, "fx-standin-"+digest([]string{id, modified.String()}), "2.0.0", modified))
			head = fmt.Appendf(head, "%s,%s\n", modified.Format(time.RFC3339Nano), id)
		}
		list.Store(new(append(head, unchanged...)))
		server.Requests()
		b.StartTimer()
		if m.sync(record.OSV); len(server.Requests()) != 101 {
			b.Fatal("not 100 records were fetched")
		}
	}
}

// BenchmarkFullSizeLookup opens the database and looks up a large project's packages,
// of which one in forty has advisories.
func BenchmarkFullSizeLookup(b *testing.B) {
	m := newMachine(b, feedtest.LoopbackEnv(b))
	m.load(false, fullSizeExport(b))
	s := m.open()
	reviewed, err := s.Heads(record.OSV, func(h store.Head) bool { return record.IsGHSA(h.ID) && !h.Withdrawn })
	if s.Close(); err != nil {
		b.Fatal(err)
	}
	names := make([]string, 4000)
	for i := range names {
		if names[i] = fmt.Sprint("fx-absent-", i); i%40 == 0 {
			names[i] = reviewed[i%len(reviewed)].Affected[0].Package
		}
	}
	b.ReportAllocs()
	for b.Loop() {
		db, err := advisories.Open(m.Path)
		for i := 0; err == nil && i < len(names); i++ {
			_, err = db.Lookup(names[i])
		}
		if err != nil {
			b.Fatal(err)
		}
		db.Close()
	}
}
