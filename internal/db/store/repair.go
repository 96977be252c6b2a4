package store

import (
	"errors"
	"os"
	"slices"

	"github.com/fscan-dev/fscan/internal/db/record"
)

// Loss is what a repair could not keep.
type Loss struct {
	// Damaged says that there was something to repair.
	Damaged bool
	// Sources lists those whose records are gone.
	Sources []string
	// Unknown is set when nothing tells which sources the database had.
	Unknown bool
}

// Repair is Load for a database that may be damaged. It keeps every source that
// is whole, and takes the local records from their copy if need be. A source that is
// lost keeps an Error that says so. The next commit writes the result.
func (w *Writer) Repair() (Loss, error) {
	var damage *DamageError
	if err := w.Load(); !errors.As(err, &damage) {
		return Loss{}, err
	}
	loss := Loss{Damaged: true}
	if !w.Exists() { // not even the manifest could be read
		status, known := readStatus(w.path)
		if errors.Is(damage.Err, errForeign) && !endsLikeDatabase(w.path) {
			return Loss{}, damage // someone else's file is not ours to overwrite
		}
		w.sources, w.tables, loss.Unknown = status.sources, make(map[string]*table), !known
	}
	for i, s := range w.sources {
		t := w.tables[s.Name]
		if t != nil && t.check() == nil || t == nil && w.Exists() {
			continue
		}
		delete(w.tables, s.Name)
		w.sources[i] = Source{Name: s.Name}
		if s.Count > 0 {
			w.sources[i].Error = "its records were lost when the database was damaged"
			loss.Sources = append(loss.Sources, s.Name)
		}
	}
	if (loss.Unknown || slices.Contains(loss.Sources, record.Local)) && w.restoreLocal() {
		loss.Unknown = false
		loss.Sources = slices.DeleteFunc(loss.Sources, func(name string) bool { return name == record.Local })
	}
	w.repaired = true
	return loss, nil
}

func (w *Writer) restoreLocal() bool {
	backup, err := Open(w.path + backupSuffix)
	if err != nil {
		return false
	}
	w.backup = backup
	t := backup.tables[record.Local]
	if t == nil || t.check() != nil {
		return false
	}
	w.tables[record.Local] = t
	w.sources = slices.DeleteFunc(w.sources, func(s Source) bool { return s.Name == record.Local })
	w.sources = append(w.sources, backup.Source(record.Local))
	return true
}

func endsLikeDatabase(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return false
	}
	end := make([]byte, len(databaseMagic))
	_, err = file.ReadAt(end, info.Size()-int64(len(end)))
	return err == nil && string(end) == databaseMagic
}
