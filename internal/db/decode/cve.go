package decode

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/js/purl"
)

// cveRecord is a record in CVE JSON 5.
type cveRecord struct {
	Metadata struct {
		ID        string `json:"cveId"`
		State     string `json:"state"`
		Published string `json:"datePublished"`
		Updated   string `json:"dateUpdated"`
	} `json:"cveMetadata"`
	Containers struct {
		CNA cveContainer   `json:"cna"`
		ADP []cveContainer `json:"adp"`
	} `json:"containers"`
}

type cveContainer struct {
	Title        string         `json:"title"`
	Public       string         `json:"datePublic"`
	Descriptions []cveText      `json:"descriptions"`
	References   []cveReference `json:"references"`
	Affected     []cveProduct   `json:"affected"`
	ProblemTypes []struct {
		Descriptions []struct {
			CWE string `json:"cweId"`
		} `json:"descriptions"`
	} `json:"problemTypes"`
	Metrics []struct {
		V31 cveScore `json:"cvssV3_1"`
		V30 cveScore `json:"cvssV3_0"`
		V40 cveScore `json:"cvssV4_0"`
	} `json:"metrics"`
}

type cveText struct {
	Lang  string `json:"lang"`
	Value string `json:"value"`
}

type cveReference struct {
	URL string `json:"url"`
}

type cveScore struct {
	Vector   string           `json:"vectorString"`
	Score    lenient[float64] `json:"baseScore"`
	Severity string           `json:"baseSeverity"`
}

type cveProduct struct {
	PackageURL    string       `json:"packageURL"`
	CollectionURL string       `json:"collectionURL"`
	PackageName   string       `json:"packageName"`
	DefaultStatus string       `json:"defaultStatus"`
	Versions      []cveVersion `json:"versions"`
}

// CVE converts a record in CVE JSON 5. One that names no npm package
// for certain has no Affected.
func CVE(data []byte) (record.Record, error) {
	var cve cveRecord
	if err := JSON(data, &cve); err != nil {
		return record.Record{}, fmt.Errorf("not a CVE record: %w", err)
	}
	if !isCVEID(cve.Metadata.ID) {
		return record.Record{}, errors.New("not a CVE record: cveMetadata.cveId is not a CVE id")
	}
	cna := cve.Containers.CNA
	r := newCVERecord(cve.Metadata.ID, cna.Descriptions, cna.References, cna.Affected)
	r.Summary = cmp.Or(strings.TrimSpace(cna.Title), r.Summary)
	r.Published, r.Modified = cmp.Or(parseTime(cve.Metadata.Published), parseTime(cna.Public)), parseTime(cve.Metadata.Updated)
	r.Withdrawn = strings.EqualFold(cve.Metadata.State, "REJECTED")
	// Others' additions count only where the CNA is silent.
	for _, container := range append([]cveContainer{cna}, cve.Containers.ADP...) {
		for _, m := range container.Metrics {
			cmp.Or(m.V31, m.V30, m.V40).fill(&r)
		}
		if len(r.CWEs) > 0 {
			continue
		}
		for _, problem := range container.ProblemTypes {
			for _, d := range problem.Descriptions {
				r.CWEs = appendCWE(r.CWEs, d.CWE)
			}
		}
	}
	return r, nil
}

// newCVERecord builds what CVE Services and NVD give in the same shape.
func newCVERecord(id string, descriptions []cveText, references []cveReference, products []cveProduct) record.Record {
	r := record.Record{ID: id, URL: record.Page(id)}
	if len(descriptions) > 0 {
		english := slices.IndexFunc(descriptions, func(d cveText) bool { return strings.HasPrefix(d.Lang, "en") })
		r.Details = strings.TrimSpace(descriptions[max(english, 0)].Value)
		r.Summary = openingOf(r.Details)
	}
	for _, reference := range references {
		if ghsa := findGHSAID(reference.URL); ghsa != "" && !slices.Contains(r.Linked, ghsa) {
			r.Linked = append(r.Linked, ghsa)
		}
	}
	for _, product := range products {
		name := product.npmName()
		if name == "" {
			continue
		}
		if ranges, unreadable := product.affectedVersions(); len(ranges)+len(unreadable) > 0 {
			a := r.Entry(name)
			a.Ranges, a.Unreadable = append(a.Ranges, ranges...), append(a.Unreadable, unreadable...)
		}
	}
	return r
}

// fill gives r this score unless it has one.
func (s cveScore) fill(r *record.Record) {
	if r.Vector == "" && r.Severity == "" {
		r.Vector, r.Score, r.Severity = s.Vector, s.Score.value, severityLabel(s.Severity)
	}
}

// npmName returns the npm package that p is, or "" unless that is certain.
func (p cveProduct) npmName() string {
	if p.PackageURL != "" {
		name, _, _ := purl.Parse(p.PackageURL) // "" for another ecosystem
		return name
	}
	collection, err := url.Parse(p.CollectionURL)
	if err != nil {
		return ""
	}
	host := "." + strings.ToLower(collection.Hostname())
	if strings.HasSuffix(host, ".npmjs.com") || strings.HasSuffix(host, ".npmjs.org") {
		return strings.TrimSpace(p.PackageName)
	}
	return ""
}

// openingOf returns the start of a description, to stand in for a title.
func openingOf(description string) string {
	const longest = 120
	words := strings.Fields(description)
	length := 0
	for i, word := range words {
		if length += len(word) + 1; length > longest && i > 0 {
			return strings.Join(words[:i], " ") + "…"
		}
	}
	return strings.Join(words, " ")
}
