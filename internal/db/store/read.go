package store

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fscan-dev/fscan/internal/db/record"
)

// Package returns a source's live records about a package. Each has only that
// package's entry in Affected, and may lack its Details.
func (s *Store) Package(source, name string) ([]record.Record, error) {
	records, err := s.indexed(source, kindPackage, name)
	for i := range records {
		records[i].Affected = slices.DeleteFunc(records[i].Affected, func(a record.Affected) bool { return a.Package != name })
	}
	return slices.DeleteFunc(records, func(r record.Record) bool { return len(r.Affected) == 0 }), err
}

// Withdrawn returns a source's withdrawn records with this id.
func (s *Store) Withdrawn(source, id string) ([]record.Record, error) {
	return s.indexed(source, kindWithdrawn, id)
}

func (s *Store) indexed(source string, kind byte, subject string) ([]record.Record, error) {
	t := s.tables[source]
	if t == nil {
		return nil, nil
	}
	f, err := t.loadFilter()
	if err != nil || !f.mayHave(subjectHash(kind, subject)) {
		return nil, s.damaged(err)
	}
	records, err := t.indexed(indexKey(kind, subject, ""))
	return records, s.damaged(err)
}

func (t *table) indexed(prefix []byte) ([]record.Record, error) {
	var records []record.Record
	err := t.walk(prefix, t.cachedBlock, func(e entry) (err error) {
		name := e.key[len(prefix):]
		if len(e.value) == 0 {
			if e.value, err = t.get(recordKey(name)); err != nil {
				return err
			}
		}
		r, err := decodeRecord(beforeSeparator(name), e.value)
		records = append(records, r)
		return err
	})
	if err != nil {
		return nil, err
	}
	return records, nil
}

// Record returns the whole record with this id.
func (s *Store) Record(source, id string) (r record.Record, found bool, err error) {
	t := s.tables[source]
	if t == nil {
		return r, false, nil
	}
	// The separator sorts first, so any record with this id is first under its prefix.
	err = t.walk(recordKey([]byte(id)), t.cachedBlock, func(e entry) (err error) {
		if stored := beforeSeparator(e.key[1:]); string(stored) == id {
			if r, err = decodeRecord(stored, e.value); err != nil {
				return err
			}
			found = true
		}
		return errStop
	})
	return r, found, s.damaged(err)
}

// Head is the part of a record that is cheap to read.
type Head struct {
	ID        string
	Aliases   []string
	Modified  time.Time
	Withdrawn bool
}

func (e entry) head() (Head, error) {
	d := decoder{rest: e.value}
	h := Head{ID: string(beforeSeparator(e.key[1:])), Withdrawn: d.int()&flagWithdrawn != 0, Modified: d.time(), Aliases: d.strings()}
	return h, d.err
}

// Heads visits every record of a source in the order of their ids, and returns in
// full those for which want is true.
func (s *Store) Heads(source string, want func(Head) bool) ([]record.Record, error) {
	t := s.tables[source]
	if t == nil {
		return nil, nil
	}
	var wanted []record.Record
	err := t.scan([]byte{kindRecord}, func(e entry) error {
		if h, err := e.head(); err != nil || !want(h) {
			return err
		}
		r, err := decodeRecord(beforeSeparator(e.key[1:]), e.value)
		wanted = append(wanted, r)
		return err
	})
	return wanted, s.damaged(err)
}

// Contains reports whether any of a source's records matches. It reads no further than the first.
func (s *Store) Contains(source string, matches func(*record.Record) bool) (bool, error) {
	t := s.tables[source]
	if t == nil {
		return false, nil
	}
	found := errors.New("found")
	err := t.scan([]byte{kindRecord}, func(e entry) error {
		r, err := decodeRecord(beforeSeparator(e.key[1:]), e.value)
		if err == nil && matches(&r) {
			return found
		}
		return err
	})
	if errors.Is(err, found) {
		return true, nil
	}
	return false, s.damaged(err)
}

// Records returns all of a source's records, sorted by id.
func (s *Store) Records(source string) ([]record.Record, error) {
	return s.Heads(source, func(Head) bool { return true })
}

// Check compares every part of the file with its checksum.
func (s *Store) Check() error {
	for _, t := range s.tables {
		if err := t.check(); err != nil {
			return s.damaged(err)
		}
	}
	return nil
}

// Verify checks every checksum, and that every entry can be decoded and found.
func (s *Store) Verify() error {
	for _, source := range s.sources {
		if t := s.tables[source.Name]; t != nil {
			if err := t.verify(source); err != nil {
				return s.damaged(fmt.Errorf("in source %s, %w", source.Name, err))
			}
		}
	}
	return nil
}

func (t *table) verify(source Source) error {
	f, err := t.loadFilter()
	if err != nil {
		return err
	}
	var last []byte
	count := 0
	err = t.scan(nil, func(e entry) error {
		if bytes.Compare(last, e.key) >= 0 || e.key[0] != kindRecord && !f.mayHave(subjectHash(e.key[0], e.key[1:])) {
			return errors.New("an entry cannot be looked up")
		}
		last = append(last[:0], e.key...)
		if len(e.value) == 0 {
			return nil
		}
		r, err := decodeRecord(nil, e.value)
		if e.key[0] == kindRecord && counts(source.Name, &r) {
			count++
		}
		return err
	})
	if err == nil && count != source.Count {
		return fmt.Errorf("%d records are listed and %d are there", source.Count, count)
	}
	return err
}
