// Package store keeps advisory records in one immutable file of sorted, compressed,
// checksummed blocks, a table for each source. docs/development/advisory-data.md has the format.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// The files that are kept beside a database, by suffix.
const (
	// statusSuffix holds statuses newer than the manifest's, so that a sync that finds
	// nothing new need not rewrite the database.
	statusSuffix = ".status"
	// backupSuffix holds a copy of the local records, which no sync could bring back.
	backupSuffix = ".local"
	lockSuffix   = ".lock"
	tempSuffix   = ".tmp"
)

// DamageError is a database that fails its checks.
type DamageError struct {
	Path string
	Err  error
}

func (e *DamageError) Error() string {
	if errors.Is(e.Err, errForeign) {
		return fmt.Sprintf("the database %s is damaged, or is not an fscan database; "+
			"check the path, or delete the file and run `fscan db sync`", e.Path)
	}
	return fmt.Sprintf("the database %s is damaged (%v); run `fscan db sync` to repair it, or `fscan db import` with a snapshot",
		e.Path, e.Err)
}

// Store is an open database. It is safe for concurrent use. The zero Store is empty.
type Store struct {
	path string
	file *openFile
	manifest
	tables map[string]*table
}

// Open reads the list of sources and no more. A missing file is fs.ErrNotExist.
func Open(path string) (*Store, error) {
	s, err := OpenOrEmpty(path)
	if err == nil && !s.Exists() {
		return nil, missingError(path)
	}
	return s, err
}

type missingError string

func (e missingError) Error() string {
	return "there is no database at " + string(e) + "; run `fscan db sync` to make one"
}
func (missingError) Unwrap() error { return fs.ErrNotExist }

// OpenOrEmpty is Open, except that a missing file gives a store with no records,
// which still knows the attempts that failed to make it.
func OpenOrEmpty(path string) (*Store, error) {
	path = resolve(path)
	// The status is read first: should a writer come between, the database is the
	// newer of the two, and its own manifest is up to date.
	status, hasStatus := readStatus(path)
	s := &Store{path: path}
	switch file, err := os.Open(path); {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
	case err != nil:
		return nil, fmt.Errorf("cannot open the database: %w; choose another file with --db or FSCAN_DB", err)
	default:
		if err := s.load(file, hasStatus); err != nil {
			file.Close()
			return nil, err
		}
	}
	if hasStatus && status.generation == s.generation {
		s.sources = status.sources
	}
	return s, nil
}

// load takes a status file beside it as proof that the file was once a database.
func (s *Store) load(file *os.File, hasStatus bool) error {
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return fmt.Errorf("the database %s is a folder; give --db or FSCAN_DB the name of a file", s.path)
	}
	m, err := readManifest(file, databaseMagic)
	if newer := (*NewerError)(nil); errors.As(err, &newer) {
		return err
	} else if hasStatus && errors.Is(err, errForeign) {
		return s.damaged(errors.New("its header is gone"))
	} else if err != nil {
		return s.damaged(err)
	}
	s.file, s.manifest, s.tables = newOpenFile(file), m, make(map[string]*table)
	for _, source := range m.sources {
		if source.layout.size() > 0 {
			s.tables[source.Name] = openTable(s.file, source.layout)
		}
	}
	return nil
}

// resolve follows a link to the database, so that a writer replaces the file and
// not the link, and every name for it shares one lock.
func resolve(path string) string {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return target
		}
	}
	return path
}

// readStatus reads the status file. Without it the manifest's older dates apply,
// which can only make data look staler, so its faults are not errors.
func readStatus(path string) (manifest, bool) {
	file, err := os.Open(path + statusSuffix)
	if err != nil {
		return manifest{}, false
	}
	defer file.Close()
	m, err := readManifest(file, statusMagic)
	return m, err == nil
}

func (s *Store) damaged(err error) error {
	if err == nil {
		return nil
	}
	return &DamageError{Path: s.path, Err: err}
}

// Close closes the file.
func (s *Store) Close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}

// Exists reports whether there is a database file.
func (s *Store) Exists() bool { return s.file != nil }

// Sources lists the sources that were ever stored or tried.
func (s *Store) Sources() []Source { return slices.Clone(s.sources) }

// Source returns one source, which is empty if it was never stored or tried.
func (s *Store) Source(name string) Source {
	for _, source := range s.sources {
		if source.Name == name {
			return source
		}
	}
	return Source{Name: name}
}
