package feeds

import (
	"context"
	"errors"
	"fmt"

	"github.com/fscan-dev/fscan/internal/db/record"
)

const kevURL = "https://www.cisa.gov/sites/default/files/feeds/known_exploited_vulnerabilities.json"

func kevSource() source { return source{name: record.KEV, fetch: fetchKEV} }

// fetchKEV marks the CVEs in CISA's catalogue of known exploited vulnerabilities.
func fetchKEV(ctx context.Context, j *job) (update, error) {
	return fetchRows(ctx, j, j.address("FSCAN_KEV_URL", kevURL), func(body []byte) ([]record.Record, error) {
		var catalogue struct {
			Entries []struct {
				CVE string `json:"cveID"`
			} `json:"vulnerabilities"`
		}
		switch err := decodeLeniently(body, &catalogue); {
		case err != nil:
			return nil, fmt.Errorf("CISA's reply is not the KEV catalogue: %w", err)
		case catalogue.Entries == nil:
			return nil, errors.New("CISA's reply is not the KEV catalogue: it has no vulnerabilities")
		case len(catalogue.Entries) == 0:
			return nil, refuseEmpty(j, "CISA")
		}
		var rows []record.Record
		for _, entry := range catalogue.Entries {
			if j.CVEs[entry.CVE] {
				rows = append(rows, record.Record{ID: entry.CVE, Exploited: true})
			}
		}
		return rows, nil
	})
}
