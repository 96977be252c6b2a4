package feeds

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/record"
)

const (
	euvdURL      = "https://euvdservices.enisa.europa.eu"
	euvdPageSize = 100
	// euvdMostResults is far more than one CNA has: beyond it the filter was ignored.
	euvdMostResults = 100 * euvdPageSize
)

func euvdSource() source { return source{name: record.EUVD, fetch: fetchEUVD} }

type euvdPage struct {
	Total *int `json:"total"`
	Items []struct {
		ID      string      `json:"id"`
		Aliases euvdAliases `json:"aliases"`
	} `json:"items"`
}

// euvdAliases is one string of lines in the API, and an array in its mirrors.
type euvdAliases []string

func (a *euvdAliases) UnmarshalJSON(data []byte) error {
	var lines string
	if decodeLeniently(data, &lines) != nil {
		return decodeLeniently(data, (*[]string)(a))
	}
	*a = strings.Fields(lines)
	return nil
}

// fetchEUVD gives the OpenJS Foundation's CVEs their EU ids. The order of results
// is not promised, so paging may miss one: rows are added and never removed.
func fetchEUVD(ctx context.Context, j *job) (update, error) {
	rows := map[string]record.Record{}
	for number, count := 0, 0; ; number++ {
		page, err := getEUVDPage(ctx, j, number)
		if err != nil {
			return update{}, err
		}
		for _, item := range page.Items {
			for _, cve := range item.Aliases {
				if known := rows[cve].Aliases; j.CVEs[cve] && strings.HasPrefix(item.ID, "EUVD-") && !slices.Contains(known, item.ID) {
					rows[cve] = record.Record{ID: cve, Aliases: slices.Sorted(slices.Values(append(known, item.ID)))}
				}
			}
		}
		count += len(page.Items)
		switch {
		case *page.Total == 0 && number == 0:
			return update{}, refuseEmpty(j, "EUVD")
		case len(page.Items) == 0:
			return update{}, fmt.Errorf("EUVD's list ended early, after %d entries", count)
		case count >= *page.Total:
			return update{Records: slices.Collect(maps.Values(rows))}, nil
		}
	}
}

func getEUVDPage(ctx context.Context, j *job, number int) (euvdPage, error) {
	address := fmt.Sprintf("%s/api/search?assigner=openjs&size=%d&page=%d", j.address("FSCAN_EUVD_URL", euvdURL), euvdPageSize, number)
	reply, err := j.Client.Get(ctx, httpclient.Request{URL: address})
	if err != nil {
		return euvdPage{}, err
	}
	var page euvdPage
	if err := decodeLeniently(reply.Body, &page); err != nil {
		return euvdPage{}, fmt.Errorf("EUVD's reply is not a page of results: %w", err)
	}
	if page.Total == nil || *page.Total > euvdMostResults {
		return euvdPage{}, errors.New("EUVD did not list the OpenJS Foundation's entries")
	}
	return page, nil
}
