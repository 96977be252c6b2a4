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
	"strings"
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
	// Past this many changed records, db sync takes the whole export again.
	osvReloadAbove = 2000
	osvConnections = 16
)

func osvAddress(t *task, file string) string {
	return t.address("FSCAN_OSV_URL", osvBucket) + "/npm/" + file
}

// fetchOSV downloads the export once. From then on it compares the list of all
// records with the store, which also shows the records that have vanished.
func fetchOSV(ctx context.Context, t *task) (update, error) {
	stored := t.store.Source(record.OSV).Count
	if stored == 0 {
		return reloadOSV(ctx, t, stored)
	}
	address := osvAddress(t, "modified_id.csv")
	reply, err := t.Client.Get(ctx, httpclient.Request{URL: address, ETag: string(t.State), MaxBytes: 256 << 20})
	if httpclient.HasStatus(err, http.StatusNotFound) {
		return update{}, fmt.Errorf("%w; a mirror must serve that list and each record beside all.zip, "+
			"or else use `fscan db import` with the zip", err)
	} else if err != nil || reply.NotModified() {
		return update{}, err
	}
	changed, err := parseOSVList(string(reply.Body))
	if err != nil {
		return update{}, fmt.Errorf("%s: %w", httpclient.Redact(address), err)
	}
	var gone []string
	listed := len(changed)
	// Malware reports are 97% of the export, and would hide the loss of all the rest.
	total, flaws, listedFlaws := 0, 0, 0
	for id := range changed {
		if !record.IsMAL(id) {
			listedFlaws++
		}
	}
	_, err = t.store.Heads(record.OSV, func(h store.Head) bool {
		if total++; !record.IsMAL(h.ID) {
			flaws++
		}
		if modified, ok := changed[h.ID]; !ok {
			gone = append(gone, h.ID)
		} else if modified <= h.Modified.UnixMicro() {
			delete(changed, h.ID)
		}
		return false
	})
	if err != nil {
		return update{}, err
	}
	if err := cmp.Or(checkShrink(total, listed, "record"), checkShrink(flaws, listedFlaws, "non-malware record")); err != nil {
		return update{}, err
	}
	if len(changed) > osvReloadAbove && !t.InScan {
		return reloadOSV(ctx, t, stored)
	}

	u, err := fetchOSVRecords(ctx, t, changed)
	u.State = []byte{}
	if u.Partial || err != nil {
		return u, err
	}
	u.Delete = gone
	// A cache may serve a record older than the list says. Then the list must be read again.
	if !slices.ContainsFunc(u.Records, func(r record.Record) bool { return r.Modified.UnixMicro() < changed[r.ID] }) {
		u.State = append(u.State, reply.Header.Get("ETag")...)
	}
	return u, nil
}

// parseOSVList returns each id's time of modification, in microseconds.
func parseOSVList(text string) (map[string]int64, error) {
	listed := make(map[string]int64, strings.Count(text, "\n"))
	number := 0
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		when, id, _ := strings.Cut(line, ",")
		modified, err := time.Parse(time.RFC3339, when)
		if err != nil || id == "" {
			return nil, fmt.Errorf("line %d is not a time and an id", number)
		}
		listed[id] = modified.UnixMicro()
	}
	if len(listed) == 0 {
		return nil, errors.New("it lists no records")
	}
	return listed, nil
}

// checkShrink refuses to lose much of the source at once, which is more likely a
// fault of the service or of a mirror than news.
func checkShrink(before, after int, noun string) error {
	if lost := before - after; lost > 20 && lost > before/4 {
		return fmt.Errorf("the service has %s where the database has %s, so the old data is kept; "+
			"if that is right, run `fscan db remove --source osv` and sync again",
			plaintext.Count(after, noun), plaintext.Number(before))
	}
	return nil
}

// fetchOSVRecords fetches records one by one. A record that is missing or malformed,
// or a budget that runs out, does not hold back the others.
func fetchOSVRecords(ctx context.Context, t *task, changed map[string]int64) (update, error) {
	ids := slices.Sorted(maps.Keys(changed)) // GHSA comes before MAL, and there are far fewer of them

	var u update
	var mutex sync.Mutex
	var rejected error
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(osvConnections)
	for _, id := range ids {
		if groupCtx.Err() != nil {
			break
		}
		group.Go(func() error {
			address := osvAddress(t, url.PathEscape(id)+".json")
			reply, err := t.Client.Get(groupCtx, httpclient.Request{URL: address, MaxBytes: decode.MaxRecordBytes})
			if err != nil && !httpclient.HasStatus(err, http.StatusNotFound) {
				return err
			}
			var r record.Record
			if err == nil {
				if r, err = decode.ExportedOSV(reply.Body); err == nil && r.ID != id {
					err = fmt.Errorf("its file holds %s", r.ID)
				}
			}
			mutex.Lock()
			defer mutex.Unlock()
			if err != nil {
				rejected = cmp.Or(rejected, fmt.Errorf("record %s: %w", id, err))
			} else {
				u.Records = append(u.Records, r)
			}
			return nil
		})
	}
	err := group.Wait()
	left := len(ids) - len(u.Records)
	if err != nil && (ctx.Err() == nil || len(u.Records) == 0) {
		return update{}, err
	}
	if left > 0 {
		u.Partial, u.Note = true, plaintext.Count(left, "changed record")+" not fetched yet"
		u.soon = ctx.Err() != nil && left > osvConnections
		if ctx.Err() != nil {
			rejected = fmt.Errorf("time ran out with %s to fetch; run `fscan db sync` to finish", plaintext.Count(left, "record"))
		}
	}
	return u, rejected
}

func reloadOSV(ctx context.Context, t *task, stored int) (update, error) {
	d := download{task: t, address: osvAddress(t, "all.zip"), path: t.Path + ".download"}
	fmt.Fprintf(t.Log, "Downloading OSV's npm advisories (about 220 MB) from %s to %s. Later syncs fetch only what changed.\n",
		httpclient.Redact(d.address), t.Path)
	if grew, err := d.run(ctx); err != nil {
		return update{soon: grew}, err
	}
	defer d.discard()
	file, err := os.Open(d.path)
	if err != nil {
		return update{}, err
	}
	defer file.Close()
	export, err := decode.OSVExport(ctx, file)
	if err == nil && stored > 0 {
		err = cmp.Or(export.Rejected, checkShrink(stored, export.Records.Count(), "record"))
	}
	if err != nil {
		return update{}, fmt.Errorf("%s: %w", httpclient.Redact(d.address), err)
	}
	// With no older data to keep, all but a malformed record is better than nothing.
	return update{batch: export.Records, Replace: true, State: []byte{}, Partial: export.Rejected != nil}, export.Rejected
}
