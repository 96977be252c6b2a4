package decode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/record"
)

// OpenJS is the id of the OpenJS Foundation's CNA.
const OpenJS = "ce714d77-add3-4f53-aff5-83d477b104bb"

// NVDPage is one page of NVD's list.
type NVDPage struct {
	// Entries are the OpenJS Foundation's, of the Size on this page and the Total on all.
	Entries     []NVDEntry
	Size, Total int
}

// NVDEntry is a CVE as NVD lists it: with no title, and perhaps no versions.
type NVDEntry struct {
	record.Record
	// HasProducts says that NVD has what the CVE record says is affected, and
	// HasVersions that some of it is readable versions of an npm package.
	HasProducts, HasVersions bool
}

// NVD converts a reply of NVD's API.
func NVD(data []byte, resolve Resolver) (NVDPage, error) {
	var reply nvdReply
	if err := JSON(data, &reply); err != nil {
		return NVDPage{}, err
	}
	page := NVDPage{Size: len(reply.Items), Total: reply.Total}
	for _, item := range reply.Items {
		if item.CVE.Source == OpenJS && isCVEID(item.CVE.ID) {
			page.Entries = append(page.Entries, item.CVE.entry(resolve))
		}
	}
	return page, nil
}

type nvdReply struct {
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

func (c nvdCVE) entry(resolve Resolver) NVDEntry {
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
	resolveProducts(products, c.References, resolve)
	r := newCVERecord(c.ID, c.Descriptions, c.References, products)
	r.Published, r.Modified = Time(c.Published), Time(c.Modified)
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
	return NVDEntry{Record: r, HasProducts: len(products) > 0, HasVersions: hasRanges(r)}
}

func hasRanges(r record.Record) bool {
	return slices.ContainsFunc(r.Affected, func(a record.Affected) bool { return len(a.Ranges) > 0 })
}

// Complete fills what NVD's entry lacks from the CVE record.
func (e *NVDEntry) Complete(full record.Record) {
	e.Withdrawn = full.Withdrawn
	e.Summary, e.Details = cmp.Or(full.Summary, e.Summary), cmp.Or(e.Details, full.Details)
	cveScore{full.Vector, lenient[float64]{full.Score}, full.Severity}.fill(&e.Record)
	if !e.HasVersions && len(full.Affected) > 0 {
		e.Affected = full.Affected
	}
	if len(e.Linked) == 0 {
		e.Linked = full.Linked
	}
	if len(e.CWEs) == 0 {
		e.CWEs = full.CWEs
	}
	if e.Published.IsZero() || !full.Published.IsZero() && full.Published.Before(e.Published) {
		e.Published = full.Published
	}
}
