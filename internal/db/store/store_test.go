package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fscan-dev/fscan/internal/db/record"
)

var synced = Status{UpdatedAt: time.Date(2026, 12, 1, 6, 0, 0, 5, time.UTC)}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func openWriter(t testing.TB, path string) *Writer {
	t.Helper()
	w := must(Lock(t.Context(), path, func() {}))(t)
	must(w.Repair())(t)
	return w
}

func commit(t testing.TB, path string, changes ...Change) {
	t.Helper()
	w := openWriter(t, path)
	defer w.Unlock()
	if err := w.Commit(changes...); err != nil {
		t.Fatal(err)
	}
}

func replace(source string, records ...record.Record) Change {
	return Change{Source: source, Status: synced, Records: NewBatch(source, records...), Replace: true}
}

func flaw(id, name string) record.Record {
	return record.Record{ID: id, Summary: "A flaw in " + name, Affected: []record.Affected{{Package: name, Ranges: []record.Range{{To: "2.0.0", Fixed: "2.0.0"}}}}}
}

func flaws(n int) []record.Record {
	records := make([]record.Record, n)
	for i := range records {
		records[i] = flaw(fmt.Sprintf("%s-%05d", []string{"GHSA", "MAL"}[i%2], i), fmt.Sprintf("fx-%d", i/2))
	}
	return records
}

func TestEveryFieldSurvives(t *testing.T) {
	want := record.Record{
		ID: "GHSA-1", Aliases: []string{"CVE-1"}, Linked: []string{"GHSA-2"}, Origin: "fx/repo", Summary: "Malicious code in fx-a (npm)",
		Details: "More", URL: "https://example.com", Severity: "low", Vector: "CVSS:3.1/…", Score: 3.7, CWEs: []string{"CWE-1"},
		Published: time.Date(1969, 1, 2, 3, 4, 5, 6, time.UTC), Modified: time.Unix(0, 0).UTC(), Withdrawn: true, Reviewed: true, Exploited: true, EPSS: 0.00042,
		Affected: []record.Affected{{
			Package: "fx-a", Versions: []string{"1.0.0"}, Unreadable: []record.Unreadable{{Text: "old ones", Patched: []string{"3.0.0"}}},
			Ranges: []record.Range{{From: "1.0.0", FromExclusive: true, To: "2.0.0", ToInclusive: true, Fixed: "2.0.5"}, {To: "0.5.0"}, {To: "0.6.0", Fixed: "0.6.0"}},
		}},
	}
	for field, value := range reflect.ValueOf(want).Fields() {
		if value.IsZero() {
			t.Errorf("this test does not set %s", field.Name)
		}
	}
	status := Status{UpdatedAt: synced.UpdatedAt, AttemptedAt: want.Published, RetryAt: want.Modified, Error: "e", Note: "n", State: []byte("s"), CVEs: "c", Route: "r"}
	path := filepath.Join(t.TempDir(), "db")
	commit(t, path, Change{Source: record.GitHub, Status: status, Records: NewBatch(record.GitHub, want)})
	s := must(Open(path))(t)
	defer s.Close()
	if got := must(s.Withdrawn(record.GitHub, want.ID))(t); !reflect.DeepEqual(got, []record.Record{want}) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if got := s.Source(record.GitHub).Status; !reflect.DeepEqual(got, status) {
		t.Errorf("got %+v\nwant %+v", got, status)
	}
}

// Random upserts, deletions and replacements must leave the store equal to a map.
func TestChangesAgreeWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	path := filepath.Join(t.TempDir(), "db")
	model := make(map[string]record.Record)
	const names = 500
	randomID := func() string { return fmt.Sprintf("%s-%d", []string{"GHSA", "MAL"}[random.IntN(2)], random.IntN(1500)) }
	for round := range 40 {
		c := Change{Source: record.OSV, Status: synced, Records: NewBatch(record.OSV), Replace: round%17 == 16}
		if c.Replace {
			clear(model)
		}
		for range []int{0, 3, 700}[random.IntN(3)] {
			c.Delete = append(c.Delete, randomID())
			delete(model, c.Delete[len(c.Delete)-1])
		}
		for range []int{0, 1, 10, 1000}[random.IntN(4)] {
			r := flaw(randomID(), fmt.Sprint("fx-", random.IntN(names)))
			r.Withdrawn, r.Details = random.IntN(10) == 0, strings.Repeat("x", random.IntN(60))
			c.Records.Add(&r)
			model[r.ID] = r
		}
		commit(t, path, c)

		s := must(Open(path))(t)
		if err := s.Verify(); err != nil {
			t.Fatalf("round %d: %v", round, err)
		}
		var want []record.Record
		byName := make(map[string][]string)
		for _, id := range slices.Sorted(maps.Keys(model)) {
			r := model[id]
			want = append(want, r)
			if !r.Withdrawn {
				byName[r.Affected[0].Package] = append(byName[r.Affected[0].Package], id)
			} else if len(must(s.Withdrawn(record.OSV, id))(t)) != 1 {
				t.Fatalf("round %d: %s is not withdrawn", round, id)
			}
		}
		if got := must(s.Records(record.OSV))(t); !reflect.DeepEqual(got, want) {
			t.Fatalf("round %d: got %d records, want %d", round, len(got), len(want))
		}
		for i := range names {
			name := fmt.Sprint("fx-", i)
			if got := idsOf(must(s.Package(record.OSV, name))(t)); !slices.Equal(got, byName[name]) {
				t.Fatalf("round %d: %s has %v, want %v", round, name, got, byName[name])
			}
		}
		s.Close()
	}
}

func idsOf(records []record.Record) []string {
	var ids []string
	for _, r := range records {
		ids = append(ids, r.ID)
	}
	return ids
}

func TestNothingNewLeavesTheFileAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	records := flaws(300)
	commit(t, path, replace(record.OSV, records...))
	before := must(os.ReadFile(path))(t)
	later := Status{UpdatedAt: synced.UpdatedAt.Add(time.Hour)}
	commit(t, path, replace(record.OSV, records...), replace(record.KEV))
	commit(t, path, Change{Source: record.OSV, Status: later, Records: NewBatch(record.OSV, records[7]), Delete: []string{"GHSA-absent"}})
	if !bytes.Equal(before, must(os.ReadFile(path))(t)) {
		t.Error("the database was rewritten")
	}
	date := func() time.Time {
		s := must(Open(path))(t)
		defer s.Close()
		return s.Source(record.OSV).UpdatedAt
	}
	if !date().Equal(later.UpdatedAt) {
		t.Errorf("the date is %v", date())
	}

	// A status file must never lend its dates to another database.
	other := filepath.Join(t.TempDir(), "db")
	commit(t, other, replace(record.OSV, records[0]))
	if err := os.Rename(other, path); err != nil {
		t.Fatal(err)
	}
	if !date().Equal(synced.UpdatedAt) {
		t.Errorf("the date is %v", date())
	}
	os.Remove(path)
	if s := must(OpenOrEmpty(path))(t); len(s.Sources()) > 0 {
		t.Errorf("a deleted database has %v", s.Sources())
	}
	if _, err := Open(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

// damage returns a copy of data with one seeded fault. Half of them fall near the
// end, where the index, filter and manifest are.
func damage(random *rand.Rand, data []byte) []byte {
	at := random.IntN(len(data))
	if random.IntN(2) == 0 {
		at = len(data) - 1 - random.IntN(min(len(data), 2500))
	}
	data = slices.Clone(data)
	switch random.IntN(5) {
	case 0:
		return data[:at]
	case 1:
		return slices.Delete(data, at, min(len(data), at+1+random.IntN(100)))
	case 2:
		clear(data[at:min(len(data), at+512)])
	}
	data[at] ^= 1 << random.IntN(8)
	return data
}

func TestDamageIsAnErrorAndNeverFewerRecords(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	commit(t, path, replace(record.OSV, flaws(600)...), replace(record.CVE, flaw("CVE-1", "fx-0")))
	whole := must(os.ReadFile(path))(t)
	read := func() (all []record.Record, err error) {
		s, err := Open(path)
		if err != nil {
			return nil, err
		}
		defer s.Close()
		for i := 0; i < 300; i += 7 {
			for _, source := range record.Sources() {
				records, err := s.Package(source, fmt.Sprint("fx-", i))
				if err != nil {
					return nil, err
				}
				all = append(all, records...)
			}
		}
		return all, nil
	}
	want := must(read())(t)
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 500 {
		damaged := damage(random, whole)
		if err := os.WriteFile(path, damaged, 0o666); err != nil {
			t.Fatal(err)
		}
		got, err := read()
		if err == nil && !reflect.DeepEqual(got, want) || err != nil && !strings.Contains(err.Error(), "run `fscan db sync`") {
			t.Fatalf("round %d: %d of %d records, error %v", round, len(got), len(want), err)
		}
		if s, err := Open(path); err == nil {
			if s.Verify() == nil && !bytes.Equal(damaged, whole) {
				t.Fatalf("round %d: Verify missed the damage", round)
			}
			s.Close()
		}
	}
}

func TestRepairKeepsLocalRecords(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 40 {
		path := filepath.Join(t.TempDir(), "db")
		commit(t, path, replace(record.OSV, flaws(20)...), replace(record.Local, flaws(30)...))
		data := damage(random, must(os.ReadFile(path))(t))
		if round == 0 {
			data = []byte("overwritten from its first byte to its last")
		}
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		commit(t, path)
		s := must(Open(path))(t)
		if err := s.Verify(); err != nil || len(must(s.Records(record.Local))(t)) != 30 {
			t.Fatalf("round %d: local is %+v, error %v", round, s.Source(record.Local), err)
		}
		if osv := s.Source(record.OSV); osv.Count != 20 && (osv.Count != 0 || !osv.UpdatedAt.IsZero() || osv.Error == "") {
			t.Fatalf("round %d: osv was lost in silence: %+v", round, osv)
		}
		s.Close()
	}
}

func TestRepairSaysWhatItCannotKeep(t *testing.T) {
	for name, c := range map[string]struct {
		remove []string
		want   Loss
	}{
		"no copy":        {[]string{backupSuffix}, Loss{Damaged: true, Sources: []string{record.Local}}},
		"nothing beside": {[]string{backupSuffix, statusSuffix}, Loss{Damaged: true, Unknown: true}},
	} {
		path := filepath.Join(t.TempDir(), "db")
		commit(t, path, replace(record.Local, flaws(3)...))
		for _, suffix := range c.remove {
			os.Remove(path + suffix)
		}
		if err := os.Truncate(path, 30); err != nil {
			t.Fatal(err)
		}
		w := must(Lock(t.Context(), path, func() {}))(t)
		if got := must(w.Repair())(t); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v", name, got)
		}
		w.Unlock()
	}
}

func TestOtherFilesAreNotOverwritten(t *testing.T) {
	for want, content := range map[string][]byte{
		"not an fscan database": []byte(`{"name": "fx-app"}`),
		"is in format 2":        append(header(databaseMagic, 2), "whatever comes later"...),
	} {
		path := filepath.Join(t.TempDir(), "db")
		if err := os.WriteFile(path, content, 0o666); err != nil {
			t.Fatal(err)
		}
		w := must(Lock(t.Context(), path, func() {}))(t)
		if _, err := w.Repair(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		w.Unlock()
	}
}

type fullDisk struct{ syncWriter }

func (fullDisk) Write([]byte) (int, error) { return 0, &fs.PathError{Op: "write", Err: syscall.ENOSPC} }

func TestFullDiskKeepsTheOldData(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	commit(t, path, replace(record.OSV, flaws(10)...))
	before := must(os.ReadFile(path))(t)
	original := createFile
	defer func() { createFile = original }()
	createFile = func(path string) (syncWriter, error) {
		file, err := original(path)
		return fullDisk{file}, err
	}
	w := openWriter(t, path)
	defer w.Unlock()
	if err := w.Commit(replace(record.OSV, flaws(20)...)); err == nil || !strings.Contains(err.Error(), "the disk is full") {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(path + tempSuffix); err == nil || !bytes.Equal(before, must(os.ReadFile(path))(t)) {
		t.Error("the database changed, or a temporary file is left")
	}
}

func TestDamagedSnapshotsAreRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	commit(t, path, replace(record.OSV, flaws(200)...), replace(record.Local, flaws(2)...))
	s := must(Open(path))(t)
	defer s.Close()
	var whole bytes.Buffer
	if err := s.WriteSnapshot(&whole); err != nil {
		t.Fatal(err)
	}
	want := must(ReadSnapshot("x", bytes.NewReader(whole.Bytes())))(t)
	if want.Changes[0].Records.Count() != 200 || len(want.Local) != 2 {
		t.Fatalf("got %+v", want)
	}
	random := rand.New(rand.NewPCG(7, 8))
	for round := range 200 {
		// gzip's own header has bytes that mean nothing.
		if got, err := ReadSnapshot("x", bytes.NewReader(damage(random, whole.Bytes()))); err == nil && !reflect.DeepEqual(got, want) {
			t.Fatalf("round %d: a damaged snapshot was read", round)
		}
	}
	if _, err := ReadSnapshot("x", bytes.NewReader(header(snapshotMagic, 2))); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("got %v", err)
	}
}

func FuzzDecodeRecord(f *testing.F) {
	for _, r := range flaws(2) {
		var e encoder
		e.record(&r)
		f.Add([]byte(e))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := decodeRecord(nil, data)
		if err != nil {
			return
		}
		var once, twice encoder
		once.record(&r)
		r = must(decodeRecord(nil, once))(t)
		if twice.record(&r); !bytes.Equal(once, twice) {
			t.Errorf("%+v does not survive encoding", r)
		}
	})
}
