package feeds

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/flate"
	"golang.org/x/sync/errgroup"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

const (
	maxRecordBytes = 16 << 20
	// Real records shrink to about a third. An archive may expand this many times
	// over, and by a little more so that small ones are never refused.
	maxExpansion   = 40
	expansionGrace = 64 << 20
	entriesPerPart = 512
	maxWorkers     = 4
)

// export is the content of an OSV export.
type export struct {
	batch  *store.Batch
	newest time.Time
	// rejected is the first record that could not be read, if any.
	rejected error
}

// exportPart is a run of entries, still compressed, for one worker to convert.
type exportPart struct {
	entries []*zip.File
	packed  [][]byte
	result  *export
}

// readExport converts an export on several cores, in bounded memory.
func readExport(ctx context.Context, file *os.File) (*export, error) {
	// The archive's directory alone takes 60 MB, which the collector's default would double.
	defer debug.SetGCPercent(debug.SetGCPercent(50))
	entries, err := exportEntries(file)
	if err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	parts := make(chan exportPart)
	for range min(runtime.GOMAXPROCS(0), maxWorkers) {
		group.Go(func() error {
			var decoder exportDecoder
			for part := range parts {
				if err := decoder.convert(part); err != nil {
					return err
				}
			}
			return nil
		})
	}
	var results []*export
	group.Go(func() error {
		defer close(parts)
		for len(entries) > 0 {
			part, err := nextPart(entries)
			if err != nil {
				return err
			}
			clear(entries[:len(part.entries)]) // the directory shrinks as the batch grows
			entries, results = entries[len(part.entries):], append(results, part.result)
			select {
			case parts <- part:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return joinParts(results)
}

func joinParts(parts []*export) (*export, error) {
	whole := &export{batch: store.NewBatch(record.OSV)}
	for _, part := range parts {
		whole.batch.Append(part.batch)
		whole.rejected = cmp.Or(whole.rejected, part.rejected)
		if part.newest.After(whole.newest) {
			whole.newest = part.newest
		}
	}
	if whole.batch.Count() == 0 {
		return nil, cmp.Or(whole.rejected, errors.New("the zip holds no OSV records about npm packages; the export to use is npm/all.zip"))
	}
	return whole, nil
}

// exportEntries returns an archive's JSON files, if their stated sizes are sane.
func exportEntries(file *os.File) ([]*zip.File, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(&readAhead{file: file}, info.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is extracted
		return nil, fmt.Errorf("not a whole zip file (%w); download it again", err)
	}
	entries := slices.DeleteFunc(archive.File, func(f *zip.File) bool {
		return !strings.HasSuffix(f.Name, ".json") || strings.HasPrefix(path.Base(f.Name), "._") // macOS adds those
	})
	var expanded uint64
	for _, f := range entries {
		if expanded += f.UncompressedSize64; max(f.UncompressedSize64, f.CompressedSize64) > maxRecordBytes {
			return nil, fmt.Errorf("%s in the zip expands to more than %d MB, too large for a record; use OSV's own export", f.Name, maxRecordBytes>>20)
		}
	}
	if expanded > uint64(info.Size())*maxExpansion+expansionGrace {
		return nil, fmt.Errorf("the zip expands to %d MB, too large for an export of its size; use OSV's own export", expanded>>20)
	}
	return entries, nil
}

func nextPart(entries []*zip.File) (exportPart, error) {
	part := exportPart{result: &export{batch: store.NewBatch(record.OSV)}}
	for size := 0; len(part.entries) < min(len(entries), entriesPerPart) && size < 1<<20; {
		f := entries[len(part.entries)]
		packed := make([]byte, f.CompressedSize64)
		raw, err := f.OpenRaw()
		if err == nil {
			_, err = io.ReadFull(raw, packed)
		}
		if err != nil {
			return part, damagedEntry(f, err)
		}
		part.entries, part.packed, size = append(part.entries, f), append(part.packed, packed), size+len(packed)
	}
	return part, nil
}

func damagedEntry(f *zip.File, err error) error {
	return fmt.Errorf("%s in the zip is damaged (%w); download it again", f.Name, err)
}

// readAhead serves one goroutine's small, mostly sequential reads from large ones.
type readAhead struct {
	file   *os.File
	window []byte
	start  int64
}

func (r *readAhead) ReadAt(p []byte, offset int64) (int, error) {
	const size = 64 << 10
	if offset < r.start || offset+int64(len(p)) > r.start+int64(len(r.window)) {
		if len(p) >= size {
			return r.file.ReadAt(p, offset)
		}
		r.window = slices.Grow(r.window[:0], size)[:size]
		n, err := r.file.ReadAt(r.window, offset)
		if r.window, r.start = r.window[:n], offset; n < len(p) {
			return copy(p, r.window), err
		}
	}
	return copy(p, r.window[offset-r.start:]), nil
}

// exportDecoder converts the records of OSV's export, reusing its buffers.
type exportDecoder struct {
	packed   bytes.Reader
	inflater io.ReadCloser
	buffer   []byte
}

func (d *exportDecoder) convert(part exportPart) error {
	for i, f := range part.entries {
		data, err := d.inflate(f, part.packed[i])
		if err != nil {
			return damagedEntry(f, err)
		}
		r, err := d.decode(data)
		if err != nil {
			part.result.rejected = cmp.Or(part.result.rejected, fmt.Errorf("%s in the zip: %w", f.Name, err))
			continue
		}
		part.result.batch.Add(&r)
		if r.Modified.After(part.result.newest) {
			part.result.newest = r.Modified
		}
	}
	return nil
}

// inflate never reads past an entry's stated size, so one that lies costs nothing.
func (d *exportDecoder) inflate(f *zip.File, packed []byte) ([]byte, error) {
	data := packed
	switch f.Method {
	case zip.Store:
	case zip.Deflate:
		d.packed.Reset(packed)
		if d.inflater == nil {
			d.inflater = flate.NewReader(&d.packed)
		} else if err := d.inflater.(flate.Resetter).Reset(&d.packed, nil); err != nil {
			return nil, err
		}
		d.buffer = slices.Grow(d.buffer[:0], int(f.UncompressedSize64)+1)[:f.UncompressedSize64+1]
		n, err := io.ReadFull(d.inflater, d.buffer)
		if err == nil {
			return nil, errors.New("it expands past its stated size")
		}
		data = d.buffer[:n]
	default:
		return nil, zip.ErrAlgorithm
	}
	if uint64(len(data)) != f.UncompressedSize64 || crc32.ChecksumIEEE(data) != f.CRC32 {
		return nil, zip.ErrChecksum
	}
	return data, nil
}

// decode keeps what fscan shows. Of a malware report, 97% of the export, that is
// neither its description nor its references.
func (d *exportDecoder) decode(data []byte) (record.Record, error) {
	if bytes.Contains(data[:min(len(data), 96)], []byte(`"MAL-`)) {
		var in osvCore
		if json.Unmarshal(data, &in, jsontext.AllowInvalidUTF8(true)) == nil && record.IsMAL(in.ID) {
			return in.convert()
		}
	}
	r, err := recordFromOSV(data)
	if record.IsMAL(r.ID) {
		r.Details, r.Severity, r.CWEs = "", "", nil
	}
	r.URL = "" // its page follows from its id
	return r, err
}
