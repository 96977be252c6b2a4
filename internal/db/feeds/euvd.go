package feeds

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/record"
)

const (
	euvdURL      = "https://euvdservices.enisa.europa.eu"
	euvdPageSize = 100
	// euvdMostResults is far more than one CNA has: beyond it the filter was ignored.
	euvdMostResults = 100 * euvdPageSize
)

// fetchEUVD gives the OpenJS Foundation's CVEs their EU ids. The order of results
// is not promised, so paging may miss one: rows are added and never removed.
func fetchEUVD(ctx context.Context, t *task) (update, error) {
	rows := map[string]record.Record{}
	for number, count := 0, 0; ; number++ {
		page, err := getEUVDPage(ctx, t, number)
		if err != nil {
			return update{}, err
		}
		for _, item := range page.Items {
			for _, cve := range item.Aliases {
				known := rows[cve].Aliases
				if t.CVEs[cve] && strings.HasPrefix(item.ID, "EUVD-") && !slices.Contains(known, item.ID) {
					rows[cve] = record.Record{ID: cve, Aliases: slices.Sorted(slices.Values(append(known, item.ID)))}
				}
			}
		}
		count += len(page.Items)
		switch {
		case *page.Total == 0 && number == 0:
			return update{}, refuseEmpty(t, "EUVD")
		case len(page.Items) == 0:
			return update{}, fmt.Errorf("EUVD's list ended early, after %d entries", count)
		case count >= *page.Total:
			return update{Records: slices.Collect(maps.Values(rows))}, nil
		}
	}
}

func getEUVDPage(ctx context.Context, t *task, number int) (decode.EUVDPage, error) {
	address := t.address("FSCAN_EUVD_URL", euvdURL) + fmt.Sprintf("/api/search?assigner=openjs&size=%d&page=%d", euvdPageSize, number)
	reply, err := t.Client.Get(ctx, httpclient.Request{URL: address})
	if err != nil {
		return decode.EUVDPage{}, err
	}
	var page decode.EUVDPage
	if err := decode.JSON(reply.Body, &page); err != nil {
		return decode.EUVDPage{}, fmt.Errorf("EUVD's reply is not a page of results: %w", err)
	}
	if page.Total == nil || *page.Total > euvdMostResults {
		return decode.EUVDPage{}, errors.New("EUVD did not list the OpenJS Foundation's entries")
	}
	return page, nil
}
