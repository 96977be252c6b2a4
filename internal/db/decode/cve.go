package decode

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/js/purl"
)

// cveRecord is a record in CVE JSON 5.
type cveRecord struct {
	Metadata struct {
		ID        string `json:"cveId"`
		State     string `json:"state"`
		Assigner  string `json:"assignerOrgId"`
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
	Product       string       `json:"product"`
	Repository    string       `json:"repo"`
	DefaultStatus string       `json:"defaultStatus"`
	Versions      []cveVersion `json:"versions"`
}

// A Resolver returns the npm package that a GitHub repository, such as "nodejs/undici",
// publishes under a name, or "". Either argument may be empty.
type Resolver func(repository, name string) string

// CVE converts a record in CVE JSON 5. One that names no npm package
// for certain has no Affected.
func CVE(data []byte, resolve Resolver) (record.Record, error) {
	var cve cveRecord
	if err := JSON(data, &cve); err != nil {
		return record.Record{}, fmt.Errorf("not a CVE record: %w", err)
	}
	if !isCVEID(cve.Metadata.ID) {
		return record.Record{}, errors.New("not a CVE record: cveMetadata.cveId is not a CVE id")
	}
	cna := cve.Containers.CNA
	if cve.Metadata.Assigner == OpenJS {
		resolveProducts(cna.Affected, cna.References, resolve)
	}
	r := newCVERecord(cve.Metadata.ID, cna.Descriptions, cna.References, cna.Affected)
	r.Summary = cmp.Or(strings.TrimSpace(cna.Title), r.Summary)
	r.Published, r.Modified = cmp.Or(Time(cve.Metadata.Published), Time(cna.Public)), Time(cve.Metadata.Updated)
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
		if ghsa := FindGHSAID(reference.URL); ghsa != "" && !slices.Contains(r.Linked, ghsa) {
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

// resolveProducts gives a package URL to the products that have none and can be traced to
// a package. It is for the OpenJS Foundation's records, whose products are its own projects.
func resolveProducts(products []cveProduct, references []cveReference, resolve Resolver) {
	for i, p := range products {
		if p.npmName() != "" || p.PackageURL != "" && repositoryAt(p.PackageURL) == "" {
			continue
		}
		names := slices.DeleteFunc([]string{strings.TrimSpace(p.PackageName), strings.TrimSpace(p.Product)}, isEmpty)
		repositories := []string{cmp.Or(repositoryAt(p.Repository), repositoryAt(p.CollectionURL), repositoryAt(p.PackageURL))}
		if repositories[0] != "" {
			names = append(names, "") // a repository with one package needs no name
		} else {
			for _, reference := range references {
				repositories = append(repositories, repositoryAt(reference.URL))
			}
		}
		resolved := ""
		for _, repository := range repositories {
			for _, name := range names {
				resolved = cmp.Or(resolved, resolve(repository, name))
			}
		}
		if resolved != "" {
			products[i].PackageURL = purl.Format(resolved, "")
		}
	}
}

func isEmpty(text string) bool { return text == "" }

var repositoryPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:pkg:github|(?:[a-z+]+://)?(?:www\.)?github\.com)/([\w.-]+/[\w.-]+)`)
})

// repositoryAt returns "owner/name" for an address on GitHub, and "" for any other.
func repositoryAt(address string) string {
	if match := repositoryPattern().FindStringSubmatch(strings.TrimSpace(address)); match != nil {
		return strings.TrimSuffix(match[1], ".git")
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
