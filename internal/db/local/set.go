package local

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

// localSet is the local source while it is being changed.
type localSet struct {
	records   map[localKey]record.Record
	updatedAt time.Time
	changed   bool
}

type localKey struct{ id, origin string }

func loadLocal(s *store.Store) (*localSet, error) {
	records, err := s.Records(record.Local)
	set := &localSet{records: make(map[localKey]record.Record), updatedAt: s.Source(record.Local).UpdatedAt}
	for _, r := range records {
		set.records[localKey{r.ID, r.Origin}] = r
	}
	return set, err
}

// add puts r in place of the record that the same import has under its id. The
// entries of a malware list add up, since two lists may share a file name.
func (l *localSet) add(r record.Record, at time.Time) {
	key := localKey{r.ID, r.Origin}
	if old, exists := l.records[key]; exists && isListed(r) {
		r = mergeListed(old, r)
	}
	l.records[key], l.changed = r, true
	if at.After(l.updatedAt) {
		l.updatedAt = at
	}
}

// addSnapshot adds a snapshot's local records, but not over the user's own.
func (l *localSet) addSnapshot(snapshot *store.Snapshot, now time.Time) {
	for _, r := range snapshot.Local {
		old, exists := l.records[localKey{r.ID, r.Origin}]
		isNewer := r.Modified.After(old.Modified) || record.InFuture(old.Modified, now)
		if !exists || isListed(r) || isNewer {
			l.add(r, snapshot.LocalAt)
		}
	}
}

func (l *localSet) removeIf(matches func(origin string) bool) int {
	before := len(l.records)
	maps.DeleteFunc(l.records, func(key localKey, _ record.Record) bool { return matches(key.origin) })
	l.changed = l.changed || len(l.records) < before
	return before - len(l.records)
}

func (l *localSet) changes() []store.Change {
	if !l.changed {
		return nil
	}
	return []store.Change{{
		Source: record.Local, Status: store.Status{UpdatedAt: l.updatedAt}, Forget: len(l.records) == 0,
		Records: store.NewBatch(record.Local, slices.Collect(maps.Values(l.records))...), Replace: true,
	}}
}

// Stored is one import in the local source.
type Stored struct {
	Name    string `json:"name"`
	Records int    `json:"records"`
}

// Imports lists the imports of a database, sorted by name.
func Imports(s *store.Store) ([]Stored, error) {
	records, err := s.Records(record.Local)
	counts := make(map[string]int)
	for _, r := range records {
		counts[r.Origin]++
	}
	imports := []Stored{}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		imports = append(imports, Stored{Name: name, Records: counts[name]})
	}
	return imports, err
}

// importName is what an import is called: the last element of its path.
func importName(path string) string {
	absolute, _ := filepath.Abs(path) // empty on an error
	return filepath.Base(cmp.Or(absolute, path))
}
