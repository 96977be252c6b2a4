package feeds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

const (
	nvdURL = "https://services.nvd.nist.gov/rest/json/cves/2.0"
	// nvdSilence is how long NVD, which is often slow, may take to answer when there is time.
	nvdSilence  = time.Minute
	nvdPageSize = 2000
	// nvdMostResults is far more than one CNA has: beyond it the filter was ignored.
	nvdMostResults = 20 * nvdPageSize
)

// nvdEntry is a listed CVE on its way to being completed from CVE Services.
type nvdEntry struct {
	decode.NVDEntry
	fingerprint string
	completed   bool
}

// listNVD returns every CVE of the OpenJS Foundation's CNA, rejected ones included.
func listNVD(ctx context.Context, t *task, resolve decode.Resolver) ([]*nvdEntry, error) {
	request := httpclient.Request{MaxBytes: 128 << 20}
	client := t.Client
	if t.Time == 0 || t.Time > t.budget && failedAlone(t) {
		client = client.WithSilence(cmp.Or(t.patience.Silence, nvdSilence))
		defer client.Close()
	}
	pause := cmp.Or(t.patience.Backoff, 6*time.Second) // NVD allows 5 requests in 30 s, or 50 with a key.
	if key := strings.TrimSpace(t.Getenv("NVD_API_KEY")); key != "" {
		request.Secret, pause = map[string]string{"apiKey": key}, pause/10
	}
	var entries []*nvdEntry
	for start := 0; ; {
		request.URL = fmt.Sprintf("%s?sourceIdentifier=%s&resultsPerPage=%d&startIndex=%d",
			t.address("FSCAN_NVD_URL", nvdURL), decode.OpenJS, nvdPageSize, start)
		page, err := getNVDPage(ctx, client, request, resolve)
		if err != nil {
			return nil, err
		}
		for _, listed := range page.Entries {
			entries = append(entries, &nvdEntry{NVDEntry: listed})
		}
		start += page.Size
		switch {
		case len(entries) == 0 && start >= page.Total, page.Total > nvdMostResults:
			return nil, errors.New("NVD did not list the OpenJS Foundation's CVEs")
		case start >= page.Total:
			return entries, nil
		case page.Size == 0:
			return nil, fmt.Errorf("NVD's list ended after %d of %d CVEs", start, page.Total)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, fmt.Errorf("no time was left for the rest of NVD's list: %w", ctx.Err())
		}
	}
}

// failedAlone reports whether another source answered when this one was last tried. If
// none did, the network is more likely dead than NVD slow, and a scan should not wait.
func failedAlone(t *task) bool {
	own := t.store.Source(record.CVE)
	return own.Error != "" && slices.ContainsFunc(t.store.Sources(), func(other store.Source) bool {
		return other.UpdatedAt.After(own.AttemptedAt.Add(-restFor)) && other.Name != record.Local
	})
}

func getNVDPage(ctx context.Context, client *httpclient.Client, request httpclient.Request,
	resolve decode.Resolver,
) (decode.NVDPage, error) {
	reply, err := client.Get(ctx, request)
	if refusal, ok := errors.AsType[*httpclient.StatusError](err); ok && refusal.Header.Get("Message") != "" {
		err = fmt.Errorf("%w: %s", err, refusal.Header.Get("Message"))
	}
	if err != nil {
		return decode.NVDPage{}, err
	}
	page, err := decode.NVD(reply.Body, resolve)
	if err != nil {
		return decode.NVDPage{}, fmt.Errorf("NVD's reply is not a list of CVEs: %w", err)
	}
	if page.Total == 0 {
		return decode.NVDPage{}, errors.New("NVD's reply lists no CVEs")
	}
	return page, nil
}
