package fscan

import (
	"cmp"
	"context"
	"errors"

	"github.com/fscan-dev/fscan/internal/db/feeds"
	"github.com/fscan-dev/fscan/internal/scan"
)

// Synced is how a sync went for one source.
type Synced struct {
	Source string
	// Count is the number of records now stored.
	Count int
	// Complete is set if the source is up to date. If it is not, Err or Note says why.
	Complete bool
	Err      error
	Note     string
}

// Sync brings the named sources of options.Database up to date, or with no names all
// that a scan with those options would use. It repairs a damaged database first.
//
// A source that fails keeps its old data, and the others go on. An error means that
// none could be synced, or that ctx ended; the outcomes are returned all the same.
func Sync(ctx context.Context, options Options, sources ...string) ([]Synced, error) {
	if options.Offline {
		return nil, errors.New("db sync needs the network, which --offline forbids; use fscan db import with a snapshot")
	}
	config, err := scan.Options(options).FeedsWithFile()
	if err != nil {
		return nil, err
	}
	outcomes, err := feeds.Sync(ctx, config, sources)
	var synced []Synced
	allFailed := errors.New("no source could be synced, and the old data is kept; try again, or use fscan db import with a snapshot")
	for _, o := range outcomes {
		synced = append(synced, Synced{Source: o.Source, Count: o.Count, Complete: o.Complete, Err: o.Err, Note: o.Note})
		if o.Err == nil {
			allFailed = nil
		}
	}
	return synced, cmp.Or(ctx.Err(), err, allFailed)
}
