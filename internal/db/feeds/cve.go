package feeds

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/feeds/publishers"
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
// completed from CVE Services. For one that named no package, that of the table follows.
type cveState map[string]string

// fetchCVE lists the OpenJS Foundation's CVEs at NVD, and completes the new and
// changed ones from CVE Services. A CVE is never unpublished, only rejected, so
// one that is missing from the list is kept.
func fetchCVE(ctx context.Context, t *task) (update, error) {
	table, tableErr := publishers.Load(t.Getenv)
	if tableErr != nil { // the github source reports it
		table = publishers.BuiltIn()
	}
	listed, err := listNVD(ctx, t, table.Resolve)
	if err != nil {
		return update{}, err
	}
	stored, err := t.Stored()
	if err != nil {
		return update{}, err
	}
	isStored := make(map[string]bool)
	for _, r := range stored {
		isStored[r.ID] = true
	}
	tablePrint := fingerprint(*table)
	state := loadState[cveState](t.State)
	if state == nil {
		state = cveState{}
	}
	var needVersions, needTitle []*nvdEntry
	var u update
	for _, entry := range slices.Backward(listed) { // NVD lists the newest last.
		switch entry.fingerprint = fingerprint(entry.Record); {
		case state[entry.ID] == entry.fingerprint && isStored[entry.ID]:
		case state[entry.ID] == entry.fingerprint+tablePrint: // it named no package, and the table is still the same
		case entry.Withdrawn:
			u.Records, state[entry.ID] = append(u.Records, entry.Record), entry.fingerprint
		case entry.HasVersions:
			needTitle = append(needTitle, entry)
		default:
			needVersions = append(needVersions, entry)
		}
	}
	err = completeEntries(ctx, t, table.Resolve, needVersions)
	if err == nil {
		if t.InScan {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, titleBudget)
			defer cancel()
		}
		_ = completeEntries(ctx, t, table.Resolve, needTitle) // Those left are counted below, and tried again.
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
			u.Delete, state[entry.ID] = append(u.Delete, entry.ID), entry.fingerprint+tablePrint
		}
	}
	if u.Note = joinNotes(decode.UndatedNote(u.Records), unresolvedNote(listed, state, tablePrint)); untitled > 0 {
		u.Note = joinNotes(u.Note, plaintext.Count(untitled, "title")+" not yet fetched from CVE Services")
	}
	u.State, u.Partial = saveState(state), err != nil
	return u, err
}

// unresolvedNote counts the CVEs that were left out because no npm package could be found for them.
func unresolvedNote(listed []*nvdEntry, state cveState, tablePrint string) string {
	var ids []string
	for _, entry := range slices.Backward(listed) {
		if state[entry.ID] == entry.fingerprint+tablePrint {
			ids = append(ids, entry.ID)
		}
	}
	if len(ids) == 0 {
		return ""
	}
	return fmt.Sprintf("left out %s naming no known npm package: %s", plaintext.Count(len(ids), "CVE"), plaintext.FirstThree(ids))
}

// completeEntries fetches the entries' CVE records. It stops at the first error
// that says more about the service than about one record.
func completeEntries(ctx context.Context, t *task, resolve decode.Resolver, entries []*nvdEntry) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cveWorkers)
	var refused error
	var once sync.Once
	for _, entry := range entries {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			full, err := getCVERecord(ctx, t, resolve, entry.ID)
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

func getCVERecord(ctx context.Context, t *task, resolve decode.Resolver, id string) (record.Record, error) {
	reply, err := t.Client.Get(ctx, httpclient.Request{URL: t.address("FSCAN_CVE_URL", cveServicesURL) + "/" + id})
	if err != nil {
		return record.Record{}, err
	}
	r, err := decode.CVE(reply.Body, resolve)
	if err == nil && r.ID != id {
		err = fmt.Errorf("it is the record of %s", r.ID)
	}
	if err != nil {
		return record.Record{}, fmt.Errorf("%w for %s: %w", errBadCVERecord, id, err)
	}
	return r, nil
}
