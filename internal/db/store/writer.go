package store

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/fscan-dev/fscan/internal/db/record"
)

// Writer holds the right to change a database. Readers never wait for it.
type Writer struct {
	// Store is the database as it stands, once Load or Repair has been called.
	*Store
	lock *flock.Flock
	// repaired makes the next commit write the file even if it changes nothing.
	repaired bool
	backup   *Store
}

// ErrBusy is returned when another writer outlasts the context.
var ErrBusy = errors.New("another fscan is updating the database")

// Lock waits until no other process is writing the database, and calls waiting
// first if one is. The lock ends with the process, however that ends.
func Lock(ctx context.Context, path string, waiting func()) (*Writer, error) {
	path = resolve(path)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("the database %s is a folder or a device; give --db or FSCAN_DB the name of a file", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, WriteError(path, err)
	}
	lock := flock.New(path+lockSuffix, flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		waiting()
		_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, ErrBusy
	case err != nil:
		return nil, WriteError(path, err)
	}
	_ = os.Remove(path + tempSuffix) // left by a writer that was killed, if there at all
	// A folder that cannot be written is found out now, and not after every download.
	if err := os.WriteFile(path+tempSuffix, nil, 0o666); err != nil {
		_ = lock.Close() // the process's end releases it otherwise
		return nil, WriteError(path, err)
	}
	_ = os.Remove(path + tempSuffix) // if this fails, so does the commit
	return &Writer{Store: &Store{path: path}, lock: lock}, nil
}

// WriteError words a failure to write the database, or a file beside it.
func WriteError(path string, err error) error {
	if errors.Is(err, syscall.ENOSPC) {
		return fmt.Errorf("cannot write the database %s: the disk is full; "+
			"free some space, or choose another file with --db or FSCAN_DB", path)
	}
	return fmt.Errorf("cannot write the database %s: %w; choose a place that can be written with --db or FSCAN_DB", path, err)
}

// Load opens the database and checks all of it, so that no damage is carried into
// the next file.
func (w *Writer) Load() error {
	s, err := OpenOrEmpty(w.path)
	if err != nil {
		return err
	}
	w.Store = s
	if !s.Exists() { // deleted, perhaps; its local records must not go with it
		w.tables = make(map[string]*table)
		w.repaired = w.restoreLocal()
	}
	return s.Check()
}

// Unlock closes the database and lets the next writer in.
func (w *Writer) Unlock() {
	w.closeFiles()
	_ = w.lock.Close() // the process's end releases it otherwise
}

func (w *Writer) closeFiles() {
	w.Close()
	if w.backup != nil {
		w.backup.Close()
	}
}

// Commit stores the changes, all or none. If no record changes, only the small
// status file is written. The writer can go on to another commit.
func (w *Writer) Commit(changes ...Change) error {
	next := manifest{generation: w.generation, sources: w.Sources()}
	edits := make(map[string]edit)
	for _, s := range next.sources {
		edits[s.Name] = edit{base: w.tables[s.Name], count: s.Count}
	}
	rewrite := w.repaired
	for _, c := range changes {
		next.sources = slices.DeleteFunc(next.sources, func(s Source) bool { return s.Name == c.Source })
		if c.Forget {
			rewrite = rewrite || w.tables[c.Source] != nil
			continue
		}
		e, err := w.plan(c)
		if err != nil {
			return w.damaged(err)
		}
		edits[c.Source] = e
		next.sources = append(next.sources, Source{Name: c.Source, Count: e.count, Status: c.Status})
		rewrite = rewrite || len(e.entries) > 0 || e.base != w.tables[c.Source] || !w.Exists() && !c.Status.UpdatedAt.IsZero()
	}
	order := record.Sources()
	slices.SortStableFunc(next.sources, func(a, b Source) int { return slices.Index(order, a.Name) - slices.Index(order, b.Name) })

	if rewrite {
		next.generation = rand.Uint64() | 1 // 0 stands for no database
		if err := w.rewrite(next, edits); err != nil {
			return WriteError(w.path, err)
		}
	}
	err := w.replace(w.path+statusSuffix, func(out *bufio.Writer) error {
		_, err := out.Write(append(header(statusMagic, formatVersion), next.trailer(statusMagic)...))
		return err
	})
	if err != nil && !rewrite { // a new database has the statuses itself
		return WriteError(w.path, err)
	}
	w.closeFiles()
	s, err := OpenOrEmpty(w.path)
	if err == nil {
		w.Store, w.repaired, w.backup = s, false, nil
	}
	return err
}

func (w *Writer) rewrite(next manifest, edits map[string]edit) error {
	err := w.replace(w.path, func(out *bufio.Writer) error {
		defer w.closeFiles() // Windows cannot replace an open file
		return writeDatabase(out, next, edits)
	})
	if err != nil {
		return err
	}
	return w.backUpLocal()
}

// backUpLocal copies the local source of the new database to a database of its own.
func (w *Writer) backUpLocal() error {
	s, err := Open(w.path)
	if err != nil {
		return err
	}
	defer s.Close()
	local := s.tables[record.Local]
	if local == nil {
		if err := os.Remove(w.path + backupSuffix); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	return w.replace(w.path+backupSuffix, func(out *bufio.Writer) error {
		m := manifest{generation: s.generation, sources: []Source{s.Source(record.Local)}}
		return writeDatabase(out, m, map[string]edit{record.Local: {base: local}})
	})
}

func writeDatabase(out *bufio.Writer, m manifest, edits map[string]edit) error {
	offset, _ := out.Write(header(databaseMagic, formatVersion))
	m.sources = slices.Clone(m.sources)
	for i, s := range m.sources {
		var l layout
		if e := edits[s.Name]; e.base != nil || len(e.entries) > 0 {
			var err error
			if l, err = writeTable(out, e.base, e.entries); err != nil {
				return err
			}
		}
		l.offset = offset
		offset += l.size()
		m.sources[i].layout = l
	}
	_, err := out.Write(m.trailer(databaseMagic))
	return err
}

// createFile is replaced by the test of a full disk.
var createFile = func(path string) (syncWriter, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

type syncWriter interface {
	io.WriteCloser
	Sync() error
}

// replace writes a file beside the database and renames it into place. The lock
// lets every writer use one temporary name, so killed ones leave no pile behind.
func (w *Writer) replace(path string, write func(*bufio.Writer) error) error {
	temp := w.path + tempSuffix
	file, err := createFile(temp)
	if err != nil {
		return err
	}
	defer os.Remove(temp)
	defer file.Close()
	if old, err := os.Stat(w.path); err == nil {
		_ = os.Chmod(temp, old.Mode().Perm()) // some file systems have no modes
	}
	out := bufio.NewWriterSize(file, 256<<10)
	for _, step := range []func() error{func() error { return write(out) }, out.Flush, file.Sync, file.Close} {
		if err := step(); err != nil {
			return err
		}
	}
	return renameOverReaders(temp, path)
}
