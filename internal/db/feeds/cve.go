package feeds

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

const (
	cveServicesURL = "https://cveawg.mitre.org/api/cve"
	cveWorkers     = 4
	// titleBudget is how long a scan waits for titles, which it can do without.
	titleBudget = 2 * time.Second
)

var errBadCVERecord = errors.New("CVE Services sent an unusable reply")

// cveState holds, by CVE id, the fingerprint of the NVD entry that was last
// completed from CVE Services.
type cveState map[string]string

// fetchCVE lists the OpenJS Foundation's CVEs at NVD, and completes the new and
// changed ones from CVE Services. A CVE is never unpublished, only rejected, so
// one that is missing from the list is kept.
func fetchCVE(ctx context.Context, t *task) (update, error) {
	listed, err := listNVD(ctx, t)
	if err != nil {
		return update{}, err
	}
	state := loadState[cveState](t)
	if state == nil {
		state = cveState{}
	}
	var needVersions, needTitle []*nvdEntry
	var u update
	for _, entry := range slices.Backward(listed) { // NVD lists the newest last.
		switch {
		case state[entry.ID] == entry.fingerprint:
		case entry.Withdrawn:
			u.Records, state[entry.ID] = append(u.Records, entry.Record), entry.fingerprint
		case entry.HasVersions:
			needTitle = append(needTitle, entry)
		default:
			needVersions = append(needVersions, entry)
		}
	}
	err = completeEntries(ctx, t, needVersions)
	if err == nil {
		if t.InScan {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, titleBudget)
			defer cancel()
		}
		_ = completeEntries(ctx, t, needTitle) // Those left are counted below, and tried again.
	}
	untitled := 0
	for _, entry := range slices.Concat(needVersions, needTitle) {
		switch {
		case entry.completed:
			state[entry.ID] = entry.fingerprint
		case entry.HasVersions:
			untitled++
		default:
			continue
		}
		if len(entry.Affected) > 0 || entry.Withdrawn {
			u.Records = append(u.Records, entry.Record)
		} else {
			u.Delete = append(u.Delete, entry.ID)
		}
	}
	if u.Note = decode.UndatedNote(u.Records); untitled > 0 {
		u.Note = strings.TrimPrefix(u.Note+"; ", "; ") + plaintext.Count(untitled, "title") + " not yet fetched from CVE Services"
	}
	u.State, u.Partial = saveState(state), err != nil
	return u, err
}

// completeEntries fetches the entries' CVE records. It stops at the first error
// that says more about the service than about one record.
func completeEntries(ctx context.Context, t *task, entries []*nvdEntry) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cveWorkers)
	var refused error
	var once sync.Once
	for _, entry := range entries {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			full, err := getCVERecord(ctx, t, entry.ID)
			switch {
			case err == nil:
				entry.Complete(full)
				entry.completed = true
			case !httpclient.HasStatus(err, http.StatusNotFound) && !errors.Is(err, errBadCVERecord):
				return err
			case entry.HasVersions, entry.HasProducts && !errors.Is(err, errBadCVERecord):
				entry.completed = !errors.Is(err, errBadCVERecord)
			default:
				once.Do(func() { refused = err })
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return refused
}

func getCVERecord(ctx context.Context, t *task, id string) (record.Record, error) {
	reply, err := t.Client.Get(ctx, httpclient.Request{URL: t.address("FSCAN_CVE_URL", cveServicesURL) + "/" + id})
	if err != nil {
		return record.Record{}, err
	}
	r, err := decode.CVE(reply.Body)
	if err == nil && r.ID != id {
		err = fmt.Errorf("it is the record of %s", r.ID)
	}
	if err != nil {
		return record.Record{}, fmt.Errorf("%w for %s: %w", errBadCVERecord, id, err)
	}
	return r, nil
}
