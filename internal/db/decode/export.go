package decode

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/zip"
	"golang.org/x/sync/errgroup"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

const (
	// MaxRecordBytes is the size of the largest record that is read.
	MaxRecordBytes = 16 << 20
	// maxRecordValues bounds what one record can cost, since "{}," stands for a whole entry.
	maxRecordValues = 100_000
	// Real records shrink to about a third. An archive may expand this many times
	// over, and by a little more so that small ones are never refused.
	maxExpansion   = 40
	expansionGrace = 64 << 20
	entriesPerPart = 512
	maxWorkers     = 4
)

// Export is the content of an OSV export.
type Export struct {
	Records *store.Batch
	// Rejected is the first record that could not be read, if any.
	Rejected error
}

// OSVExport converts OSV's zip of records, on several cores.
func OSVExport(ctx context.Context, file *os.File) (*Export, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	entries, err := jsonEntries(file, info.Size())
	if err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), maxWorkers))
	var parts []*Export
	budget := record.NewStoredBudget()
	for chunk := range slices.Chunk(entries, entriesPerPart) {
		part := &Export{Records: store.NewBatch(record.OSV)}
		parts = append(parts, part)
		group.Go(func() error {
			defer clear(chunk) // the zip's directory takes 60 MB, and so shrinks as the records grow
			return part.add(ctx, chunk, budget)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return joinParts(parts)
}

func (e *Export) add(ctx context.Context, entries []*zip.File, budget *record.Budget) error {
	var data bytes.Buffer
	for _, entry := range entries {
		if err := readEntry(ctx, entry, &data); err != nil {
			return err
		}
		r, err := ExportedOSV(data.Bytes())
		if err != nil {
			e.Rejected = cmp.Or(e.Rejected, fmt.Errorf("%s in the zip: %w", entry.Name, err))
			continue
		}
		if err := budget.Spend(&r); err != nil {
			return err
		}
		e.Records.Add(&r)
	}
	return nil
}

func joinParts(parts []*Export) (*Export, error) {
	whole := &Export{Records: store.NewBatch(record.OSV)}
	for _, part := range parts {
		whole.Records.Append(part.Records)
		whole.Rejected = cmp.Or(whole.Rejected, part.Rejected)
	}
	if whole.Records.Count() == 0 {
		return nil, cmp.Or(whole.Rejected, errors.New("the zip holds no OSV records about npm packages; the export to use is npm/all.zip"))
	}
	return whole, nil
}

// EachZipped calls read with each JSON file of a zip.
func EachZipped(ctx context.Context, file *os.File, read func(name string, content io.Reader) error) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	entries, err := jsonEntries(file, info.Size())
	if err != nil {
		return err
	}
	var data bytes.Buffer
	for _, entry := range entries {
		if err := readEntry(ctx, entry, &data); err != nil {
			return err
		}
		if err := read(entry.Name, &data); err != nil {
			return err
		}
	}
	return nil
}

// jsonEntries returns a zip's JSON files, if their stated sizes are sane.
func jsonEntries(file io.ReaderAt, size int64) ([]*zip.File, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is extracted
		return nil, fmt.Errorf("not a whole zip file (%w); download it again", err)
	}
	entries := slices.DeleteFunc(archive.File, func(f *zip.File) bool {
		return !strings.HasSuffix(f.Name, ".json") || strings.HasPrefix(path.Base(f.Name), "._") // macOS adds those
	})
	var expanded uint64
	for _, f := range entries {
		if max(f.UncompressedSize64, f.CompressedSize64) > MaxRecordBytes {
			return nil, fmt.Errorf("%s in the zip expands to more than %d MB, too large for a record", f.Name, MaxRecordBytes>>20)
		}
		expanded += f.UncompressedSize64
	}
	if expanded > uint64(size)*maxExpansion+expansionGrace {
		return nil, fmt.Errorf("the zip expands to %d MB, too large for an export of its size", expanded>>20)
	}
	return entries, nil
}

// readEntry replaces data with an entry's content. The library stops at the stated size.
func readEntry(ctx context.Context, entry *zip.File, data *bytes.Buffer) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	data.Reset()
	content, err := entry.Open()
	if err == nil {
		defer content.Close()
		_, err = data.ReadFrom(content)
	}
	if err != nil {
		return fmt.Errorf("%s in the zip is damaged (%w); download it again", entry.Name, err)
	}
	return nil
}

// checkRecordSize counts values by their commas, which is quick and errs on the high side.
func checkRecordSize(data []byte) error {
	if len(data) > MaxRecordBytes || bytes.Count(data, []byte(",")) > maxRecordValues {
		return fmt.Errorf("a record has more than %d MB or %s values; split it", MaxRecordBytes>>20, plaintext.Number(maxRecordValues))
	}
	return nil
}

// ExportedOSV converts a record that OSV itself serves, keeping what fscan shows. Of a
// malware report, 97% of the export, that is neither its description nor its references.
func ExportedOSV(data []byte) (record.Record, error) {
	if err := checkRecordSize(data); err != nil {
		return record.Record{}, err
	}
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
