package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"
)

// formatVersion is that of the database, of its status file and of snapshots.
const formatVersion = 1

// Each file opens with its magic, its format version and a checksum of the two.
const (
	databaseMagic = "fscan-db"
	statusMagic   = "fscan-st"
	snapshotMagic = "fscan-sn"
	headerBytes   = 16
	// A file with a manifest ends with its length, its checksum and the magic again.
	footerBytes = 16
)

var errForeign = errors.New("it does not begin like an fscan database")

// NewerError is a file in a format that only a later fscan can read.
type NewerError struct {
	Path    string
	Version int
}

func (e *NewerError) Error() string {
	return fmt.Sprintf("%s is in format %d, and this fscan reads up to format %d; upgrade fscan", e.Path, e.Version, formatVersion)
}

func appendUint32(b []byte, n int) []byte { return binary.LittleEndian.AppendUint32(b, uint32(n)) }
func uint32At(b []byte) int               { return int(binary.LittleEndian.Uint32(b)) }

func header(magic string, version int) []byte {
	h := appendUint32([]byte(magic), version)
	return appendUint32(h, checksum(h))
}

func checkHeader(path, magic string, r io.Reader) error {
	h := make([]byte, headerBytes)
	n, err := io.ReadFull(r, h)
	switch {
	case !bytes.HasPrefix([]byte(magic), h[:min(n, len(magic))]):
		return errForeign
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it is cut short")
	case err != nil:
		return err
	case uint32At(h[12:]) != checksum(h[:12]):
		return errors.New("its header fails its checksum")
	case uint32At(h[8:]) > formatVersion:
		return &NewerError{Path: path, Version: uint32At(h[8:])}
	}
	return nil
}

// Status is what is known of a source beside its records.
type Status struct {
	// UpdatedAt is the last successful sync, and AttemptedAt the last that was tried.
	UpdatedAt, AttemptedAt time.Time
	// RetryAt is when the service asked to be tried again, if it did.
	RetryAt time.Time
	// Newest is the date of the newest record that the last download or refresh found.
	// An import leaves it zero.
	Newest time.Time
	// Error says why the last attempt failed.
	Error, Note string
	// NoContact says that it failed because the service was not reached or did not answer.
	NoContact bool
	// State is the source's own.
	State []byte
	// CVEs is a digest of the ids that an enriching source last kept rows for, and
	// Route one of the addresses and proxies of the last attempt.
	CVEs, Route string
}

// frozenAfter is far longer than OSV ever goes without a new record.
const frozenAfter = 14 * 24 * time.Hour

// FrozenSince returns Newest if the last sync found nothing from the 14 days before it, as
// at a mirror that has stopped. Otherwise it is zero.
func (s Status) FrozenSince() time.Time {
	if s.UpdatedAt.Sub(s.Newest) > frozenAfter {
		return s.Newest
	}
	return time.Time{}
}

// Source describes one source in a database.
type Source struct {
	Name string
	// Count leaves out withdrawn records.
	Count int
	Status
	layout layout
}

// manifest lists the sources. generation tells one database file from the next.
type manifest struct {
	generation uint64
	sources    []Source
}

func (l *layout) fields() []*int {
	return []*int{&l.offset, &l.blocks, &l.index, &l.filter, &l.indexSum, &l.filterSum, &l.keys}
}

// trailer returns the manifest with the footer.
func (m manifest) trailer(magic string) []byte {
	var e encoder
	e.uint(m.generation)
	e.int(len(m.sources))
	for _, s := range m.sources {
		e.string(s.Name)
		e.int(s.Count)
		e.time(s.UpdatedAt)
		e.time(s.AttemptedAt)
		e.time(s.RetryAt)
		// The list may grow: a reader takes the texts that it knows, and the others as empty.
		e.strings([]string{
			s.Error, s.Note, string(s.State), s.CVEs, s.Route, strconv.FormatBool(s.NoContact), s.Newest.UTC().Format(time.RFC3339),
		})
		for _, field := range s.layout.fields() {
			e.int(*field)
		}
	}
	return append(appendUint32(appendUint32(e, len(e)), checksum(e)), magic...)
}

func (d *decoder) source() Source {
	s := Source{Name: d.string(), Count: d.int()}
	s.UpdatedAt, s.AttemptedAt, s.RetryAt = d.time(), d.time(), d.time()
	var texts [7]string
	copy(texts[:], d.strings())
	s.Error, s.Note, s.CVEs, s.Route, s.NoContact = texts[0], texts[1], texts[3], texts[4], texts[5] == "true"
	s.Newest, _ = time.Parse(time.RFC3339, texts[6]) // zero if absent
	if texts[2] != "" {
		s.State = []byte(texts[2])
	}
	for _, field := range s.layout.fields() {
		*field = d.int()
	}
	return s
}

func readManifest(file *os.File, magic string) (manifest, error) {
	info, err := file.Stat()
	if err != nil {
		return manifest{}, err
	}
	if err := checkHeader(file.Name(), magic, io.NewSectionReader(file, 0, headerBytes)); err != nil {
		return manifest{}, err
	}
	end := info.Size() - footerBytes
	footer := make([]byte, footerBytes)
	if _, err := file.ReadAt(footer, max(end, headerBytes)); err != nil || string(footer[8:]) != magic {
		return manifest{}, errors.New("its end is missing")
	}
	start := end - int64(binary.LittleEndian.Uint32(footer))
	if start < headerBytes {
		return manifest{}, errors.New("its list of sources is cut short")
	}
	data := make([]byte, end-start)
	if _, err := file.ReadAt(data, start); err != nil || checksum(data) != uint32At(footer[4:]) {
		return manifest{}, errors.New("its list of sources fails its checksum")
	}
	d := &decoder{rest: data}
	m := manifest{generation: d.uint(), sources: decodeList(d, (*decoder).source)}
	for _, s := range m.sources {
		if magic == databaseMagic && int64(s.layout.offset)+int64(s.layout.size()) > start {
			return manifest{}, errors.New("a part of it is missing")
		}
	}
	return m, d.err
}
