package feeds

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/record"
)

const (
	kevURL    = "https://www.cisa.gov/sites/default/files/feeds/known_exploited_vulnerabilities.json"
	kevMirror = "https://raw.githubusercontent.com/cisagov/kev-data/develop/known_exploited_vulnerabilities.json"
	epssURL   = "https://epss.empiricalsecurity.com/epss_scores-current.csv.gz"
)

// fetchKEV marks the CVEs in CISA's catalogue of known exploited vulnerabilities.
func fetchKEV(ctx context.Context, t *task) (update, error) {
	if address := t.address("FSCAN_KEV_URL", ""); address != "" { // whoever names an address wants no other
		return fetchRows(ctx, t, "KEV", address, decode.KEV)
	}
	u, err := fetchRows(ctx, t, "KEV", cmp.Or(t.kevAddress, kevURL), decode.KEV)
	if err == nil || errors.Is(err, context.DeadlineExceeded) {
		return u, err
	}
	// CISA refuses some cloud addresses, and keeps the same file on GitHub.
	u, mirrorErr := fetchRows(ctx, t, "KEV", cmp.Or(t.kevMirror, kevMirror), decode.KEV)
	if mirrorErr != nil {
		return update{}, fmt.Errorf("%w; and from its mirror, %w", err, mirrorErr)
	}
	return u, nil
}

// fetchEPSS gives CVEs FIRST's estimate of their chance of being exploited.
func fetchEPSS(ctx context.Context, t *task) (update, error) {
	return fetchRows(ctx, t, "EPSS", t.address("FSCAN_EPSS_URL", epssURL), decode.EPSS)
}

// rowParser returns a file's rows about the wanted CVEs, and the number of all its rows.
type rowParser func(file []byte, wanted map[string]bool) (rows []record.Record, total int, err error)

// fetchRows replaces a source's rows with those in one file. The request is
// conditional unless rows about new CVE ids are needed.
func fetchRows(ctx context.Context, t *task, service, address string, parse rowParser) (update, error) {
	request := httpclient.Request{URL: address}
	if !t.NewCVEs {
		request.ETag = loadState[string](t.State)
	}
	reply, err := t.Client.Get(ctx, request)
	if err != nil || reply.NotModified() {
		return update{}, err
	}
	rows, total, err := parse(reply.Body, t.CVEs)
	if err != nil {
		return update{}, fmt.Errorf("the %s file cannot be read: %w", service, err)
	}
	if total == 0 {
		return update{}, refuseEmpty(t, service)
	}
	return update{Records: rows, Replace: true, State: saveState(reply.Header.Get("ETag"))}, nil
}

// refuseEmpty returns an error for a well-formed but empty list from a service
// that has given rows before.
func refuseEmpty(t *task, service string) error {
	stored, err := t.Stored()
	if len(stored) > 0 {
		return fmt.Errorf("%s sent an empty list", service)
	}
	return err
}
