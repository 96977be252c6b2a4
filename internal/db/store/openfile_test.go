package store

import (
	"path/filepath"
	"testing"

	"github.com/fscan-dev/fscan/internal/db/record"
)

// On Windows the commit must wait until the reader lets go of the file by itself.
func TestLongReaderDoesNotHoldUpAWriter(t *testing.T) {
	for _, releaseFirst := range []bool{false, true} {
		path := filepath.Join(t.TempDir(), "db")
		commit(t, path, replace(record.OSV, flaw("GHSA-old", "fx-a")))
		reader := must(Open(path))(t)
		if releaseFirst {
			reader.file.release()
		}
		commit(t, path, replace(record.OSV, flaw("GHSA-new", "fx-a")))
		for want, s := range map[string]*Store{"GHSA-old": reader, "GHSA-new": must(Open(path))(t)} {
			if got := must(s.Package(record.OSV, "fx-a"))(t); len(got) != 1 || got[0].ID != want {
				t.Errorf("got %+v, want %s", got, want)
			}
			if err := s.Close(); err != nil {
				t.Error(err)
			}
		}
	}
}
