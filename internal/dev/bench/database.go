package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

const changedRecords = 100

// fullImport measures importing the full-size export into a new database.
func (b *bench) fullImport() (cost sample, database string, err error) {
	export, err := b.export(fullSize)
	if err != nil {
		return cost, "", err
	}
	database = filepath.Join(b.work, "import", "advisories.db")
	cost, err = b.slow(command{
		args:   []string{b.fscan, "db", "import", export, "--db", database},
		before: func() error { return os.RemoveAll(filepath.Dir(database)) },
	}, nil)
	return cost, database, err
}

func (b *bench) importRows() ([]row, error) {
	cost, database, err := b.fullImport()
	if err != nil {
		return nil, err
	}
	store, err := os.Stat(database)
	if err != nil {
		return nil, err
	}
	inflating, err := inProcess(b.slowRuns, func() error {
		return eachRecord(filepath.Join(b.peerFolder, fullSize.export), func(string, []byte) error { return nil })
	})
	if err != nil {
		return nil, err
	}
	times, size := ratio(cost.wall, inflating), float64(store.Size())/megabyte
	return []row{
		{"Import of the full-size export", fmt.Sprintf("%.2f times inflating it on one core: %s (%s of CPU) against %s", times, brief(cost.wall), brief(cost.cpu), brief(inflating)), "at most 2 times", times <= 2},
		{"The same, peak memory", fmt.Sprintf("%.0f MB", cost.peak/megabyte), "under 300 MB", cost.peak < 300*megabyte},
		{"The same, size of the store", fmt.Sprintf("%.1f MB", size), "under 60 MB", size < 60},
	}, nil
}

// eachRecord inflates an export. The text is valid only during the call.
func eachRecord(export string, visit func(id string, text []byte) error) error {
	archive, err := zip.OpenReader(export)
	if err != nil {
		return err
	}
	defer archive.Close()
	var text bytes.Buffer
	for _, file := range archive.File {
		record, err := file.Open()
		if err != nil {
			return err
		}
		text.Reset()
		_, err = io.Copy(&text, record)
		record.Close()
		if err == nil {
			err = visit(strings.TrimSuffix(file.Name, ".json"), text.Bytes())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// bucket is OSV's bucket before and after some records change.
type bucket struct {
	export        string
	before, after []byte
	changed       map[string][]byte
	// moved switches to the later state; fetched counts the records asked for.
	moved   atomic.Bool
	fetched atomic.Int64
}

// newBucket changes records spread evenly over the export, and so over the store.
func newBucket(export string, total int, now time.Time) (*bucket, error) {
	k := &bucket{export: export, changed: map[string][]byte{}}
	var before, after []string
	modified := now.UTC().Format(time.RFC3339)
	err := eachRecord(export, func(id string, text []byte) error {
		var record entry
		if err := json.Unmarshal(text, &record); err != nil {
			return err
		}
		line := record.text("modified") + "," + id + "\n"
		before = append(before, line)
		if len(before)%(total/changedRecords) == 0 {
			record["modified"], record["summary"] = encode(modified), encode("Revised: "+record.text("summary"))
			k.changed["/npm/"+id+".json"] = encode(record)
			line = modified + "," + id + "\n"
		}
		after = append(after, line)
		return nil
	})
	k.before, k.after = newestFirst(before), newestFirst(after)
	return k, err
}

func newestFirst(lines []string) []byte {
	slices.Sort(lines)
	slices.Reverse(lines)
	return []byte(strings.Join(lines, ""))
}

func (k *bucket) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch path, moved := r.URL.Path, k.moved.Load(); {
	case path == "/npm/all.zip" && !moved:
		http.ServeFile(w, r, k.export)
	case path == "/npm/modified_id.csv":
		index := k.before
		if moved {
			index = k.after
		}
		http.ServeContent(w, r, path, time.Time{}, bytes.NewReader(index))
	case k.changed[path] != nil && moved:
		k.fetched.Add(1)
		http.ServeContent(w, r, path, time.Time{}, bytes.NewReader(k.changed[path]))
	default:
		http.NotFound(w, r)
	}
}

func (b *bench) refreshRows() ([]row, error) {
	full, _, err := b.fullImport()
	if err != nil {
		return nil, err
	}
	osv, err := newBucket(filepath.Join(b.peerFolder, fullSize.export), fullSize.records, time.Now())
	if err != nil {
		return nil, err
	}
	server := httptest.NewServer(osv)
	defer server.Close()

	synced, refreshed := filepath.Join(b.work, "synced"), filepath.Join(b.work, "refreshed")
	sync := func(folder string) command {
		return command{
			args: []string{b.fscan, "db", "sync", "--source", "osv", "--db", filepath.Join(folder, "advisories.db")},
			env:  []string{"FSCAN_OSV_URL=" + server.URL},
		}
	}
	if _, err := sync(synced).run(nil); err != nil {
		return nil, err
	}
	osv.moved.Store(true)
	refresh := sync(refreshed)
	refresh.before = func() error { return replaceFolder(refreshed, os.DirFS(synced)) }
	cost, err := b.slow(refresh, nil)
	if err != nil {
		return nil, err
	}
	if got, want := osv.fetched.Load(), int64(changedRecords*b.slowRuns); got != want {
		return nil, fmt.Errorf("%d refreshes fetched %d records, not %d", b.slowRuns, got, want)
	}
	share := ratio(cost.wall, full.wall)
	return []row{{"A refresh that changes 100 records", fmt.Sprintf("%.2f of a full import: %s against %s", share, brief(cost.wall), brief(full.wall)), "under 0.20", share < 0.2}}, nil
}

func replaceFolder(folder string, content fs.FS) error {
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	return os.CopyFS(folder, content)
}
