package action_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/dev/feedtest"
	"github.com/fscan-dev/fscan/internal/dev/testenv"
)

// staleCache leaves in the cache only a database that is ten days old, and returns today's key.
func (f *fixture) staleCache() (dayKey string) {
	f.osv.Put(feedtest.Padding()...)
	f.run()
	dayKey = f.cache[0].key

	old := feedtest.OSVRecord("GHSA-5555-5555-5555", "fx-other", "2.0.0", time.Now().AddDate(0, 0, -10))
	export, folder := filepath.Join(f.t.TempDir(), "all.zip"), f.t.TempDir()
	writeFile(f.t, export, string(feedtest.FullExport(f.t, old)))
	must(f.t, exec.Command(testenv.Binary(f.t), "db", "import", export, "--db", filepath.Join(folder, "advisories.db")).Run())
	f.cache = []cacheEntry{{regexp.MustCompile(`\d{4}-\d\d-\d\d$`).ReplaceAllString(dayKey, "2000-01-01"), folder}}
	return dayKey
}

func TestAStaleCacheCatchesUpAndIsSaved(t *testing.T) {
	f := newFixture(t, project(".", "fx-old"))
	f.push()
	dayKey := f.staleCache()
	r := f.run()
	r.expect(t, verdict{"1", "1", "1", 1})
	if r.outputs["complete"] != "true" || f.cache[0].key != dayKey {
		t.Errorf("got complete=%s and the cache %v", r.outputs["complete"], f.cache)
	}
}

func TestAnUnfinishedRunSavesWhatItFetched(t *testing.T) {
	f := newFixture(t, project(".", "fx-old").and(files{"web/package-lock.json": "{"}))
	f.push()
	f.run().expect(t, verdict{"1", "1", "1", 0})
	if len(f.cache) != 1 || !strings.Contains(f.cache[0].key, "unfinished") {
		t.Fatalf("got the cache %v", f.cache)
	}
	f.osv.Requests()
	f.run().expect(t, verdict{"1", "1", "1", 0}) // The runner fails a test that saves one key twice.

	f.commit(files{"web/package-lock.json": ""})
	f.push()
	f.run().expect(t, verdict{"1", "1", "1", 1})
	if requests := f.osv.Requests(); slices.Contains(requests, "all.zip") || strings.Contains(f.cache[0].key, "unfinished") {
		t.Errorf("fetched %q, and left the cache %v", requests, f.cache)
	}
}

func TestOnline(t *testing.T) {
	f := newFixture(t, project(".", "fx-old"))
	f.push()
	f.inputs["online"] = "true"
	f.run().expect(t, verdict{"1", "1", "1", 1})
	if requests := f.osv.Requests(); slices.Contains(requests, "all.zip") {
		t.Errorf("fetched %q", requests)
	}

	f.inputs["online"] = "false"
	f.run().expect(t, verdict{"1", "1", "1", 1})
	if len(f.cache) != 2 {
		t.Errorf("the online run's cache took the place of the full one: %v", f.cache)
	}
}
