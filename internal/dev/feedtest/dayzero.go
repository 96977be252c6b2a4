package feedtest

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// File stands in for a service that is one file with an ETag.
type File struct {
	Service
	body []byte
}

// Set replaces the file.
func (f *File) Set(body []byte) { f.Change(func() { f.body = body }) }

// newFile serves body at every address. One that says "current" redirects, as EPSS's does.
func newFile(t testing.TB, body []byte) *File {
	f := &File{body: body}
	f.start(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "current") {
			w.Header().Set("Location", "epss_scores-2026-12-01.csv.gz")
			w.WriteHeader(http.StatusFound)
			return
		}
		serveTagged(w, r, etagOf(f.body), f.body)
	})
	return f
}

// EUVD stands in for ENISA's search.
type EUVD struct {
	Service
	// PageSize caps the pages.
	PageSize int
	items    []json.RawMessage
}

// Add gives a CVE its EU id.
func (e *EUVD) Add(euvd, cve string) {
	e.AddJSON(fmt.Appendf(nil, `{"id":%q,"assigner":"openjs","datePublished":"Dec 1, 2026, 10:15:08 AM","aliases":%q}`, euvd, cve+"\n"))
}

// AddJSON adds recorded items.
func (e *EUVD) AddJSON(items ...json.RawMessage) {
	e.Change(func() { e.items = append(e.items, items...) })
}

func (e *EUVD) serve(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/api/search" || r.URL.Query().Get("assigner") != "openjs" {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	size := min(number(r, "size", 10), e.PageSize)
	fmt.Fprintf(w, `{"items":%s,"total":%d}`, mustJSON(window(e.items, number(r, "page", 0)*size, size)), len(e.items))
}

// KEVCatalogue returns a catalogue of exploited CVEs.
func KEVCatalogue(cves ...string) []byte {
	entries := []json.RawMessage{}
	for _, cve := range cves {
		entries = append(entries, fmt.Appendf(nil, `{"cveID":%q,"dateAdded":"2026-12-02"}`, cve))
	}
	return fmt.Appendf(nil, `{"catalogVersion":"2026.12.02","count":%d,"vulnerabilities":%s}`, len(entries), mustJSON(entries))
}

// EPSSScores returns the compressed file of these CVEs' scores.
func EPSSScores(scores map[string]float64) []byte {
	var file bytes.Buffer
	text := gzip.NewWriter(&file)
	fmt.Fprint(text, "#model_version:v2026.06.15,score_date:2026-12-01T12:00:24Z\ncve,epss,percentile\n")
	for _, cve := range slices.Sorted(maps.Keys(scores)) {
		fmt.Fprintf(text, "%s,%g,0.5\n", cve, scores[cve])
	}
	text.Close()
	return file.Bytes()
}

// LimboFeed returns Limbowatch's feed of these advisories. It converts only a
// range of the form "< X".
func LimboFeed(advisories ...Advisory) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, a := range advisories {
		ranges := ""
		fixed, converted := strings.CutPrefix(a.Range, "< ")
		if converted {
			ranges = fmt.Sprintf(`"ranges":[{"type":"ECOSYSTEM","events":[{"introduced":"0"},{"fixed":%q}]}],`, fixed)
		}
		entry, err := archive.Create(a.GHSA + ".json")
		if err != nil {
			panic(err)
		}
		fmt.Fprintf(entry, `{"schema_version":"1.6.0","id":%q,"modified":"2026-12-01T09:00:00Z","published":"2026-12-01T09:00:00Z",
"aliases":%s,"affected":[{"package":{"ecosystem":"npm","name":%q},%s
"database_specific":{"vulnerable_version_range":%q,"patched_versions":%q,"range_converted":%t,"name_valid":%t}}],
"database_specific":{"limbowatch":{"severity":"medium","cwe_ids":["CWE-400"]}}}`,
			a.GHSA, mustJSON(strings.Fields(a.CVE)), a.Package, ranges, a.Range, a.Patched, converted, !strings.Contains(a.Package, " "))
	}
	archive.Close()
	return file.Bytes()
}

// The two files of the Node.js project, with one made-up flaw.
const (
	NodeIndex    = `{"1": {"cve": [], "vulnerable": "20.x || 22.x", "patched": "^20.2.0 || ^22.1.0", "severity": "high"}}`
	NodeSchedule = `{"v20": {"start": "2023-04-18", "end": "2026-04-30"}, "v22": {"start": "2024-04-24", "end": "2027-04-30"}}`
)

// Services is a stand-in for every source, each on an origin of its own.
type Services struct {
	OSV                   *OSV
	CVE                   *CVE
	GitHub                *GitHub
	EUVD                  *EUVD
	Limbowatch, KEV, EPSS *File
	Node, NodeSchedule    *File
	// Env points every source at its stand-in, and has the token for GitHub.
	Env Env
}

// NewServices starts the stand-ins. OSV and CVE need a record before they can be synced.
func NewServices(t testing.TB) *Services {
	s := &Services{
		OSV: NewOSV(t), CVE: NewCVE(t), GitHub: NewGitHub(t), EUVD: &EUVD{PageSize: 100},
		Limbowatch: newFile(t, LimboFeed()), KEV: newFile(t, KEVCatalogue()), EPSS: newFile(t, EPSSScores(nil)),
		Node: newFile(t, []byte(NodeIndex)), NodeSchedule: newFile(t, []byte(NodeSchedule)),
	}
	s.EUVD.start(t, s.EUVD.serve)
	s.Env = s.OSV.Env()
	maps.Copy(s.Env, Env{
		"FSCAN_NVD_URL":           s.CVE.NVD.URL + "/rest/json/cves/2.0",
		"FSCAN_CVE_URL":           s.CVE.Services.URL,
		"FSCAN_GITHUB_URL":        s.GitHub.URL,
		"FSCAN_LIMBO_URL":         s.Limbowatch.URL + "/osv/npm/all.zip",
		"FSCAN_NODE_URL":          s.Node.URL + "/index.json",
		"FSCAN_NODE_SCHEDULE_URL": s.NodeSchedule.URL + "/schedule.json",
		"FSCAN_EUVD_URL":          s.EUVD.URL,
		"FSCAN_KEV_URL":           s.KEV.URL + "/known_exploited_vulnerabilities.json",
		"FSCAN_EPSS_URL":          s.EPSS.URL + "/epss_scores-current.csv.gz",
		"GITHUB_TOKEN":            GitHubToken,
	})
	return s
}
