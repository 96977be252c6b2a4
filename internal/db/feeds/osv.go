package feeds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

const (
	osvBucket = "https://storage.googleapis.com/osv-vulnerabilities"
	// The export is quicker than the changed records once there are this many, and
	// they are this share of all. At 50 Mbit/s and 100 ms the two ways meet near a twentieth.
	exportAbove, exportShare = 2000, 20
	// wholeListEvery is how often a scan reads all of the list, which alone shows what has vanished.
	wholeListEvery = 7 * 24 * time.Hour
)

type osvState struct {
	// Bucket is the fingerprint of the address that the rest belongs to.
	Bucket string
	// Seen is the newest time in any list. Every change up to Stored is in the database.
	Seen, Stored micros
	WholeListAt  time.Time `json:",omitzero"`
	// ETag is that of the last list that left nothing to do. WholeETag is set if all of it was read.
	ETag, WholeETag string
}

func osvAddress(t *task, file string) string {
	return t.address("FSCAN_OSV_URL", osvBucket) + "/npm/" + file
}

// fetchOSV downloads the export once. From then on it compares OSV's list of records
// with the database, and fetches what differs.
func fetchOSV(ctx context.Context, t *task) (update, error) {
	if t.store.Source(record.OSV).Count == 0 {
		return firstDownload(ctx, t)
	}
	state, err := loadOSVState(t)
	if err != nil {
		return update{}, err
	}
	whole := !t.InScan || !t.within(state.WholeListAt, wholeListEvery)
	u, err := followList(ctx, t, state, whole)
	if errors.Is(err, errFarLonger) {
		fmt.Fprintln(t.Log, "The database has only a part of OSV's advisories, so this refresh takes the time it needs.")
		return followList(ctx, t, state, true)
	}
	return u, err
}

// followList reads the whole list or its head, and catches up with it.
func followList(ctx context.Context, t *task, state osvState, whole bool) (update, error) {
	var list *osvList
	var err error
	routine := !whole && !t.Stale
	if routine {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, t.budget)
		defer cancel()
	} else if t.InScan && t.Stale {
		fmt.Fprintln(t.Log, "The advisories from OSV are too old to scan by, so this refresh takes the time it needs.")
	}
	if whole {
		list, err = readWholeList(ctx, t, state.WholeETag)
	} else {
		list, err = readListHead(ctx, t, state.ETag, state.Stored)
	}
	if err != nil {
		return update{}, err
	}
	if list != nil {
		return catchUp(ctx, t, list, state, routine)
	}
	if whole {
		state.WholeListAt = t.Now()
	}
	return update{State: saveState(state)}, nil
}

// loadOSVState works out a state from the records where there is none, as after an import.
func loadOSVState(t *task) (osvState, error) {
	state, bucket := loadState[osvState](t.State), fingerprint(osvAddress(t, ""))
	if state.Bucket == bucket {
		return state, nil
	}
	updated, now := t.store.Source(record.OSV).UpdatedAt, t.Now()
	fresh := osvState{Bucket: bucket}
	if state.Bucket == "" {
		fresh.WholeListAt = updated
	}
	_, err := t.store.Heads(record.OSV, func(h store.Head) bool {
		if !record.InFuture(h.Modified, now) {
			fresh.Seen = max(fresh.Seen, microsOf(h.Modified))
		}
		return false
	})
	fresh.Stored = min(fresh.Seen, microsOf(updated))
	return fresh, err
}

// catchUp fetches what differs from list: record by record or, if that is quicker, in the export.
func catchUp(ctx context.Context, t *task, list *osvList, state osvState, routine bool) (update, error) {
	diff, err := compareWithStore(t, list, state.Seen)
	if err != nil {
		return update{}, err
	}
	u := update{batch: store.NewBatch(record.OSV)}
	if list.newest > 0 { // unless the clock is so far behind that all lie in the future
		u.Newest = list.newest.time()
	}
	many := len(diff.changed) > max(exportAbove, t.store.Source(record.OSV).Count/exportShare)
	leavesGap := diff.older > 0 && list.oldest > state.Stored
	tookExport := many && !routine || leavesGap
	if tookExport {
		export, grew, err := downloadExport(ctx, t,
			"OSV has changed much. Downloading its npm advisories (about 220 MB) again from %s to %s.\n")
		if err != nil {
			return update{soon: grew}, err
		}
		if export.Rejected != nil {
			return update{}, export.Rejected
		}
		exported := listOfExport(export.Records, t.Now())
		if diff, err = compareAfterExport(t, exported, diff, state.Seen); err != nil {
			return update{}, err
		}
		u.batch, state.Seen = export.Records, max(state.Seen, exported.newest)
		u.batch.DeleteFunc(func(h store.Head) bool { return diff.ahead[h.ID] })
	}
	state.Seen, state.ETag, state.WholeETag = max(state.Seen, list.newest), "", ""

	fetched := fetchChanged(ctx, t, diff)
	ranOut := ctx.Err() != nil && len(fetched.records) > 0
	if fetched.failure != nil && !ranOut && !tookExport {
		return update{}, fetched.failure
	}
	for i := range fetched.records {
		u.batch.Add(&fetched.records[i])
	}
	if err := cmp.Or(fetched.failure, fetched.rejected); err != nil {
		u.Partial, u.State, u.Note = true, saveState(state), plaintext.Count(fetched.left, "changed record")+" not fetched yet"
		u.soon = ranOut && fetched.left > httpclient.Connections
		if ranOut {
			err = fmt.Errorf("time ran out with %s to fetch; run `fscan db sync` to finish", plaintext.Count(fetched.left, "record"))
		}
		return u, err
	}

	u.Delete = slices.Concat(diff.gone, fetched.missing)
	if u.Note = diff.note(len(u.Delete)); t.InScan && len(u.Delete) > 0 {
		fmt.Fprintf(t.Log, "osv: %s.\n", u.Note)
	}
	if !fetched.behind {
		state.Stored, state.ETag = max(state.Stored, list.newest), list.etag
		if list.whole {
			state.WholeListAt = t.Now()
		}
		if list.whole && diff.older == 0 {
			state.WholeETag = list.etag
		}
	}
	u.State = saveState(state)
	return u, nil
}

// compareAfterExport returns what is left to do once an export is stored. The export and
// the list are written apart, so the list may know of later changes.
func compareAfterExport(t *task, exported *osvList, listed *osvDiff, seen micros) (*osvDiff, error) {
	later, floor := map[string]micros{}, map[string]micros{}
	for id, listedAt := range listed.changed {
		if exportedAt, ok := exported.modified[id]; !ok || exportedAt < listedAt {
			later[id], floor[id] = listedAt, max(listed.floor[id], exportedAt)
		}
	}
	diff, err := compareWithStore(t, exported, seen)
	if err != nil {
		return nil, err
	}
	// Either may be the old one, so only a record's own file proves that it is gone.
	diff.doubtful = slices.DeleteFunc(append(diff.gone, diff.doubtful...), func(id string) bool { _, wanted := later[id]; return wanted })
	diff.gone, diff.changed = nil, later
	maps.Copy(diff.floor, floor)
	return diff, nil
}

// fetchedRecords is what came of asking for records one by one.
type fetchedRecords struct {
	records []record.Record
	// missing lists the doubtful records whose files are gone.
	missing []string
	left    int
	// behind says that a cache served a record older than the list said, so it must be asked for again.
	behind bool
	// rejected is one record's fault, which does not hold back the others. failure stops all.
	rejected, failure error
}

func fetchChanged(ctx context.Context, t *task, diff *osvDiff) fetchedRecords {
	ids := slices.Sorted(maps.Keys(diff.changed)) // GHSA comes before MAL, and there are far fewer of them
	// More doubts than this are a fault of the list, and wait for a newer one.
	ids = append(ids, diff.doubtful[:min(len(diff.doubtful), exportAbove)]...)
	result := fetchedRecords{left: len(ids)}
	bar := newProgress(t.Config, recordCount, 0, int64(len(ids)))
	defer bar.close()
	address := func(id string) string { return osvAddress(t, url.PathEscape(id)+".json") }
	result.failure = fetchEach(ctx, t.Client, ids, address, func(id string, r record.Record, fault error) {
		bar.add(1)
		listedAt, isListed := diff.changed[id]
		floor, hasFloor := diff.floor[id]
		switch {
		case !isListed && httpclient.HasStatus(fault, http.StatusNotFound):
			result.missing = append(result.missing, id)
		case fault != nil:
			result.rejected = cmp.Or(result.rejected, fmt.Errorf("record %s: %w", id, fault))
			return
		case !hasFloor || microsOf(r.Modified) >= floor:
			result.records = append(result.records, r)
		}
		result.behind = result.behind || isListed && microsOf(r.Modified) < listedAt
		result.left--
	})
	return result
}

// fetchEach fetches OSV records side by side, and calls take with one at a time. Its fault is
// that of a record which is missing or malformed. Any other error ends the work, and is returned.
func fetchEach(ctx context.Context, client *httpclient.Client, ids []string, address func(id string) string,
	take func(id string, r record.Record, fault error),
) error {
	var mutex sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(httpclient.Connections)
	for _, id := range ids {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			reply, err := client.Get(ctx, httpclient.Request{URL: address(id), MaxBytes: decode.MaxRecordBytes})
			if err != nil && !httpclient.HasStatus(err, http.StatusNotFound) {
				return err
			}
			mutex.Lock()
			defer mutex.Unlock()
			var r record.Record
			if err == nil {
				if r, err = decode.ExportedOSV(reply.Body); err == nil && r.ID != id {
					err = fmt.Errorf("its file holds %s", r.ID)
				}
			}
			take(id, r, err)
			return nil
		})
	}
	return group.Wait()
}

func firstDownload(ctx context.Context, t *task) (update, error) {
	export, grew, err := downloadExport(ctx, t, "Downloading OSV's npm advisories (about 220 MB) from %s to %s. "+
		"Later syncs fetch only what changed.\n"+
		"For an answer without the download, scan with --online, which tells OSV your packages' names.\n")
	if err != nil {
		return update{soon: grew}, err
	}
	// With no older data to keep, all but a malformed record is better than nothing.
	u := update{batch: export.Records, Replace: true, State: []byte{}, Partial: export.Rejected != nil}
	u.Newest = export.Records.Newest(t.Now())
	if newest := microsOf(u.Newest); !u.Partial && !record.InFuture(u.Newest, t.Now()) {
		u.State = saveState(osvState{Bucket: fingerprint(osvAddress(t, "")), Seen: newest, Stored: newest, WholeListAt: t.Now()})
	}
	return u, export.Rejected
}

// downloadExport first prints announcement, a format for the address and the database. With
// an error, it reports whether the download got further than the last.
func downloadExport(ctx context.Context, t *task, announcement string) (export *decode.Export, grew bool, err error) {
	d := download{task: t, address: osvAddress(t, "all.zip"), path: t.Path + ".download"}
	fmt.Fprintf(t.Log, announcement, httpclient.Redact(d.address), t.Path)
	if grew, err := d.run(ctx); err != nil {
		return nil, grew, err
	}
	defer d.discard()
	file, err := os.Open(d.path)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	if export, err = decode.OSVExport(ctx, file); err != nil {
		return nil, false, fmt.Errorf("%s: %w", httpclient.Redact(d.address), err)
	}
	return export, false, nil
}
