package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

// smallestExport is the fewest records that a zip must have to be taken for OSV's 230,000.
const smallestExport = 1000

// readZip takes a large zip of OSV's records for its export, and any other for a folder of advisories.
func (im *importer) readZip(ctx context.Context, path string, file *os.File) error {
	export, err := decode.OSVExport(ctx, file)
	if errors.Is(err, decode.ErrNotOSV) || (err == nil && export.Records.Count() < smallestExport) {
		return im.readSmallZip(ctx, path, file)
	}
	if err == nil {
		err = export.Rejected
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	im.osvIsZip = true
	return im.replace(path, store.Change{
		Source: record.OSV, Status: store.Status{UpdatedAt: export.Records.Newest(im.Now())}, Records: export.Records, Replace: true,
	})
}

func (im *importer) readSmallZip(ctx context.Context, path string, file *os.File) error {
	var records []record.Record
	err := decode.EachZipped(ctx, file, func(name string, content io.Reader) error {
		found, err := im.readAdvisoryFile(name+" in the zip", content)
		records = append(records, found...)
		return im.passOverOtherJSON(err)
	})
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	im.addLocal(Imported{Path: path}, records)
	return nil
}
