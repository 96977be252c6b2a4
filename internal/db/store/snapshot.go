package store

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/fscan-dev/fscan/internal/db/record"
)

// After its header, a snapshot is one gzip stream of frames, each a length and
// that many bytes. A frame's first byte says what it is.
const (
	frameSource = 's' // a name, a date and a note; the records that follow are its own
	frameRecord = 'r' // an id and a record
	frameEnd    = 'e'
)

const (
	maxFrameBytes = 32 << 20
	// maxFrameElements is above what any import makes of one record.
	maxFrameElements = 1_100_000
	// Together these hold a hostile snapshot to a few hundred megabytes of memory.
	maxSnapshotBytes   = 256 << 20
	maxSnapshotRecords = 2_000_000
)

// IsSnapshot reports whether a file that begins with start is a snapshot.
func IsSnapshot(start []byte) bool { return bytes.HasPrefix(start, []byte(snapshotMagic)) }

// IsDatabase reports whether a file that begins with start is a database.
func IsDatabase(start []byte) bool { return bytes.HasPrefix(start, []byte(databaseMagic)) }

// WriteSnapshot writes every source's records and date. Errors and sync state
// belong to one machine, and are left out.
func (s *Store) WriteSnapshot(w io.Writer) error {
	if _, err := w.Write(header(snapshotMagic, formatVersion)); err != nil {
		return err
	}
	packer, err := gzip.NewWriterLevel(w, 7)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(packer, 64<<10)
	var frame, framed encoder
	emit := func() {
		framed = framed[:0]
		framed.bytes(frame)
		_, _ = out.Write(framed) // Flush reports it
	}
	for _, source := range s.sources {
		t := s.tables[source.Name]
		if !slices.Contains(record.Sources(), source.Name) || t == nil && source.UpdatedAt.IsZero() {
			continue
		}
		frame = append(frame[:0], frameSource)
		frame.string(source.Name)
		frame.time(source.UpdatedAt)
		frame.string(source.Note)
		emit()
		if t == nil {
			continue
		}
		err := t.scan([]byte{kindRecord}, func(e entry) error {
			frame = append(frame[:0], frameRecord)
			frame.bytes(beforeSeparator(e.key[1:]))
			frame = append(frame, e.value...)
			emit()
			return nil
		})
		if err != nil {
			return s.damaged(err)
		}
	}
	frame = append(frame[:0], frameEnd)
	emit()
	if err := out.Flush(); err != nil {
		return err
	}
	return packer.Close()
}

// Snapshot is what a snapshot holds.
type Snapshot struct {
	// Changes replace each source but local.
	Changes []Change
	// Local records are to be added to the user's own. LocalAt is their date.
	Local   []record.Record
	LocalAt time.Time
}

// ReadSnapshot reads and checks a whole snapshot. name is for errors.
func ReadSnapshot(name string, r io.Reader) (*Snapshot, error) {
	snapshot, err := readSnapshot(name, r)
	var newer *NewerError
	switch {
	case err == nil || errors.As(err, &newer):
		return snapshot, err
	case errors.Is(err, record.ErrOverBudget):
		return nil, fmt.Errorf("the snapshot %s: %w; make another with fewer imports", name, err)
	case errors.Is(err, errForeign):
		return nil, fmt.Errorf("%s is not a snapshot; make one with `fscan db export`", name)
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("it is cut short")
	}
	return nil, fmt.Errorf("the snapshot %s is damaged (%w); copy it again, or make another with `fscan db export`", name, err)
}

func readSnapshot(name string, r io.Reader) (*Snapshot, error) {
	if err := checkHeader(name, snapshotMagic, r); err != nil {
		return nil, err
	}
	unpacker, err := gzip.NewReader(r)
	if err != nil {
		return nil, err
	}
	in := bufio.NewReaderSize(unpacker, 64<<10)
	reader := snapshotReader{stored: record.NewStoredBudget(), local: record.NewSnapshotBudget()}
	var frame []byte
	for frames, total := 0, uint64(0); ; frames++ {
		size, err := binary.ReadUvarint(in)
		if err != nil {
			return nil, err
		}
		if total += size; size == 0 || size > maxFrameBytes || total > maxSnapshotBytes || frames > maxSnapshotRecords {
			return nil, errors.New("it expands to more than any snapshot holds")
		}
		frame = slices.Grow(frame[:0], int(size))[:size]
		if _, err := io.ReadFull(in, frame); err != nil {
			return nil, err
		}
		if frame[0] == frameEnd {
			break
		}
		if err := reader.take(frame); err != nil {
			return nil, err
		}
	}
	// gzip compares its checksum only on reaching the end.
	if _, err := in.ReadByte(); err == nil {
		return nil, errMalformed
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return &reader.Snapshot, nil
}

type snapshotReader struct {
	Snapshot
	seen []string
	// take's destination for records; nil for a source that this fscan does not know.
	add func(*record.Record)
	// budget is the one of the two that add spends from.
	budget, stored, local *record.Budget
}

func (s *snapshotReader) take(frame []byte) error {
	d := decoder{rest: frame[1:], maxElements: maxFrameElements}
	switch {
	case frame[0] == frameRecord && len(s.seen) > 0:
		id := d.bytes()
		r := d.record(id)
		if d.err != nil || s.add == nil {
			return d.err
		}
		if err := s.budget.Spend(&r); err != nil {
			return err
		}
		s.add(&r)
		return nil
	case frame[0] != frameSource:
		return errMalformed
	}
	name, status := d.string(), Status{UpdatedAt: d.time(), Note: d.string()}
	if slices.Contains(s.seen, name) || len(s.seen) > 100 {
		return errMalformed
	}
	s.seen, s.add = append(s.seen, name), nil
	s.budget = s.stored
	if name == record.Local {
		s.budget = s.local
		s.LocalAt, s.add = status.UpdatedAt, func(r *record.Record) { s.Local = append(s.Local, *r) }
	} else if slices.Contains(record.Sources(), name) {
		batch := NewBatch(name)
		s.Changes, s.add = append(s.Changes, Change{Source: name, Status: status, Records: batch, Replace: true}), batch.Add
	}
	return d.err
}
