package feeds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/record"
)

const (
	nvdURL      = "https://services.nvd.nist.gov/rest/json/cves/2.0"
	openJSOrgID = "ce714d77-add3-4f53-aff5-83d477b104bb"
	nvdPageSize = 2000
	// nvdMostResults is far more than one CNA has: beyond it the filter was ignored.
	nvdMostResults = 20 * nvdPageSize
)

type nvdPage struct {
	Total int `json:"totalResults"`
	Items []struct {
		CVE nvdCVE `json:"cve"`
	} `json:"vulnerabilities"`
}

type nvdCVE struct {
	ID           string         `json:"id"`
	Source       string         `json:"sourceIdentifier"`
	Published    string         `json:"published"`
	Modified     string         `json:"lastModified"`
	Status       string         `json:"vulnStatus"`
	Descriptions []cveText      `json:"descriptions"`
	References   []cveReference `json:"references"`
	Weaknesses   []struct {
		Description []cveText `json:"description"`
	} `json:"weaknesses"`
	Metrics struct {
		V31 []nvdMetric `json:"cvssMetricV31"`
		V30 []nvdMetric `json:"cvssMetricV30"`
		V40 []nvdMetric `json:"cvssMetricV40"`
	} `json:"metrics"`
	Affected lenient[[]struct {
		Source   string       `json:"source"`
		Products []cveProduct `json:"affectedData"`
	}] `json:"affected"`
}

type nvdMetric struct {
	Source string   `json:"source"`
	Data   cveScore `json:"cvssData"`
}

// nvdEntry is a CVE as NVD lists it: with no title, and perhaps no versions.
type nvdEntry struct {
	record.Record
	fingerprint string
	// hasProducts says that NVD has what the CVE record says is affected, and
	// hasVersions that some of it is readable versions of an npm package.
	hasProducts, hasVersions bool
	completed                bool
}

// listNVD returns every CVE of the OpenJS Foundation's CNA, rejected ones included.
func listNVD(ctx context.Context, j *job) ([]*nvdEntry, error) {
	request := httpclient.Request{MaxBytes: 256 << 20}
	pause := cmp.Or(j.patience.Backoff, 6*time.Second) // NVD allows 5 requests in 30 s, or 50 with a key.
	if key := strings.TrimSpace(j.Getenv("NVD_API_KEY")); key != "" {
		request.Secret, pause = map[string]string{"apiKey": key}, pause/10
	}
	var entries []*nvdEntry
	for start := 0; ; {
		request.URL = fmt.Sprintf("%s?sourceIdentifier=%s&resultsPerPage=%d&startIndex=%d",
			j.address("FSCAN_NVD_URL", nvdURL), openJSOrgID, nvdPageSize, start)
		page, err := getNVDPage(ctx, j, request)
		if err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			if item.CVE.Source == openJSOrgID && isCVEID(item.CVE.ID) {
				entries = append(entries, item.CVE.entry())
			}
		}
		start += len(page.Items)
		switch {
		case len(entries) == 0 && start >= page.Total, page.Total > nvdMostResults:
			return nil, errors.New("NVD did not list the OpenJS Foundation's CVEs")
		case start >= page.Total:
			return entries, nil
		case len(page.Items) == 0:
			return nil, fmt.Errorf("NVD's list ended after %d of %d CVEs", start, page.Total)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, fmt.Errorf("no time was left for the rest of NVD's list: %w", ctx.Err())
		}
	}
}

func getNVDPage(ctx context.Context, j *job, request httpclient.Request) (nvdPage, error) {
	reply, err := j.Client.Get(ctx, request)
	if refusal, ok := errors.AsType[*httpclient.StatusError](err); ok && refusal.Header.Get("Message") != "" {
		err = fmt.Errorf("%w: %s", err, refusal.Header.Get("Message"))
	}
	if err != nil {
		return nvdPage{}, err
	}
	var page nvdPage
	if err := decodeLeniently(reply.Body, &page); err != nil {
		return nvdPage{}, fmt.Errorf("NVD's reply is not a list of CVEs: %w", err)
	}
	if page.Total == 0 {
		return nvdPage{}, errors.New("NVD's reply lists no CVEs")
	}
	return page, nil
}

func (c nvdCVE) entry() *nvdEntry {
	var products, othersProducts []cveProduct
	for _, a := range c.Affected.value {
		if a.Source == c.Source {
			products = append(products, a.Products...)
		} else {
			othersProducts = append(othersProducts, a.Products...)
		}
	}
	if len(products) == 0 {
		products = othersProducts
	}
	r := newCVERecord(c.ID, c.Descriptions, c.References, products)
	r.Published, r.Modified = parseTime(c.Published), parseTime(c.Modified)
	r.Withdrawn = strings.EqualFold(c.Status, "Rejected")
	metrics := slices.Concat(c.Metrics.V31, c.Metrics.V30, c.Metrics.V40)
	if own := slices.IndexFunc(metrics, func(m nvdMetric) bool { return m.Source == c.Source }); len(metrics) > 0 {
		metrics[max(own, 0)].Data.fill(&r)
	}
	for _, weakness := range c.Weaknesses {
		for _, d := range weakness.Description {
			r.CWEs = appendCWE(r.CWEs, d.Value)
		}
	}
	return &nvdEntry{Record: r, fingerprint: fingerprint(r), hasProducts: len(products) > 0, hasVersions: hasRanges(r)}
}

func hasRanges(r record.Record) bool {
	return slices.ContainsFunc(r.Affected, func(a record.Affected) bool { return len(a.Ranges) > 0 })
}
