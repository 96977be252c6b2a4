package feedtest

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// OSV serves records as OSV's bucket does: all.zip, modified_id.csv and one file a
// record, with ETags and ranges. It answers OSV's query API too. It is safe for concurrent use.
type OSV struct {
	// URL is the value for FSCAN_OSV_URL and FSCAN_OSV_API_URL.
	URL string
	Link
	// RecordsPerReply makes the API page its results, and leave queries for a later reply. Set it first.
	RecordsPerReply int

	t         testing.TB
	mutex     sync.Mutex
	records   map[string][]byte
	modified  map[string]string
	packages  map[string][]string
	export    []byte
	cached    map[string][]byte
	requests  []string
	intercept func(http.ResponseWriter, *http.Request, []byte) bool
}

// NewOSV starts a server with these JSON records. It stops when the test ends.
func NewOSV(t testing.TB, records ...[]byte) *OSV {
	t.Helper()
	o := &OSV{t: t, records: make(map[string][]byte), modified: make(map[string]string), cached: make(map[string][]byte)}
	o.Put(records...)
	server := httptest.NewServer(o.Carry(http.HandlerFunc(o.serve)))
	t.Cleanup(server.Close)
	o.URL = server.URL
	return o
}

// Env is LoopbackEnv with this server as the osv source.
func (o *OSV) Env() Env {
	env := LoopbackEnv(o.t)
	env["FSCAN_OSV_URL"], env["FSCAN_OSV_API_URL"] = o.URL, o.URL
	return env
}

// ReadFolder returns the JSON files of a folder, for NewOSV or Put.
func ReadFolder(t testing.TB, folder string) [][]byte {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(folder, "*.json"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no records in %s: %v", folder, err)
	}
	records := make([][]byte, len(paths))
	for i, path := range paths {
		if records[i], err = os.ReadFile(path); err != nil {
			t.Fatal(err)
		}
	}
	return records
}

// OSVRecord returns a high-severity record for the versions of a package below fixed.
func OSVRecord(id, name, fixed string, modified time.Time) []byte {
	return fmt.Appendf(nil, `{"id":%q,"modified":%[2]q,"published":%[2]q,"summary":"A flaw in %[3]s","details":"More about the flaw.",
"affected":[{"package":{"ecosystem":"npm","name":%[3]q},"ranges":[{"type":"SEMVER","events":[{"introduced":"0"},{"fixed":%[4]q}]}]}],
"database_specific":{"severity":"HIGH","github_reviewed":true}}`, id, modified.UTC().Format(time.RFC3339Nano), name, fixed)
}

// Put adds records, or replaces those with the same ids.
func (o *OSV) Put(records ...[]byte) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for _, data := range records {
		var head struct{ ID, Modified string }
		if err := json.Unmarshal(data, &head); err != nil {
			o.t.Errorf("not an OSV record: %v", err)
		}
		o.records[head.ID], o.modified[head.ID], o.export, o.packages = data, head.Modified, nil, nil
	}
}

// Remove makes records vanish.
func (o *OSV) Remove(ids ...string) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for _, id := range ids {
		delete(o.records, id)
		o.export, o.packages = nil, nil
	}
}

// Intercept lets a handler answer first, given the body that would be sent. It
// returns whether it has answered; nil ends the interception.
func (o *OSV) Intercept(handler func(w http.ResponseWriter, r *http.Request, body []byte) bool) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.intercept = handler
}

// Requests returns the names of the files asked for since the last call.
func (o *OSV) Requests() []string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	requests := o.requests
	o.requests = nil
	return requests
}

// Export returns all.zip.
func (o *OSV) Export() []byte {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.file("all.zip")
}

// List returns modified_id.csv as it is now.
func (o *OSV) List() []byte {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.file("modified_id.csv")
}

// Cache serves body under a file's name, as a cache with an old or cut copy does, or as the
// bucket does with the file of a record that has vanished. A nil body ends that.
func (o *OSV) Cache(name string, body []byte) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.cached[name] = body
}

func (o *OSV) serve(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/npm/")
	o.mutex.Lock()
	o.requests = append(o.requests, name)
	body, intercept := o.cached[name], o.intercept
	if strings.HasPrefix(name, "/v1/") {
		body = o.api(r)
	} else if body == nil {
		body = o.file(name)
	}
	o.mutex.Unlock()
	w.Header().Set("ETag", fmt.Sprintf(`"%08x"`, crc32.ChecksumIEEE(body)))
	switch {
	case intercept != nil && intercept(w, r, body):
	case body == nil:
		http.NotFound(w, r)
	default:
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(body))
	}
}

func (o *OSV) file(name string) []byte {
	switch name {
	case "all.zip":
		if o.export == nil {
			o.export = o.zip()
		}
		return o.export
	case "modified_id.csv":
		var lines []string
		for id := range o.records {
			lines = append(lines, o.modified[id]+","+id+"\n")
		}
		slices.Sort(lines)
		slices.Reverse(lines)
		return []byte(strings.Join(lines, ""))
	}
	return o.records[strings.TrimSuffix(name, ".json")]
}

func (o *OSV) zip() []byte {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for _, id := range slices.Sorted(maps.Keys(o.records)) {
		entry, err := archive.Create(id + ".json")
		if err == nil {
			_, err = entry.Write(o.records[id])
		}
		if err != nil {
			o.t.Error(err)
		}
	}
	if err := archive.Close(); err != nil {
		o.t.Error(err)
	}
	return buffer.Bytes()
}
