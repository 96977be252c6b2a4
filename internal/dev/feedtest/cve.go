package feedtest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// OpenJS is the id of the OpenJS Foundation's CNA.
const OpenJS = "ce714d77-add3-4f53-aff5-83d477b104bb"

// CVE stands in for NVD and CVE Services, which serve the same records.
type CVE struct {
	NVD, Services Service

	// PageSize caps NVD's pages. WithVersions puts the affected versions in them.
	PageSize     int
	WithVersions bool
	// Used counts NVD's requests in the current 30 seconds, which only a test ends.
	Used int

	records map[string][]byte
}

type cveFields struct {
	Metadata struct {
		CveID, State, AssignerOrgID, DatePublished, DateUpdated string
	} `json:"cveMetadata"`
	Containers struct {
		CNA struct{ Descriptions, References, Affected json.RawMessage }
	}
}

// NewCVE starts both servers, with no records.
func NewCVE(t testing.TB) *CVE {
	c := &CVE{PageSize: 2000, WithVersions: true, records: map[string][]byte{}}
	c.NVD.start(t, c.serveNVD)
	c.Services.start(t, func(w http.ResponseWriter, r *http.Request) {
		if data := c.records[strings.TrimPrefix(r.URL.Path, "/")]; data != nil {
			_, _ = w.Write(data)
		} else {
			http.Error(w, `{"error":"CVE_RECORD_DNE"}`, http.StatusNotFound)
		}
	})
	return c
}

// CVERecord returns a record of the OpenJS Foundation in CVE JSON 5.
func CVERecord(id, linkedGHSA, name, from, fixed string) []byte {
	return fmt.Appendf(nil, `{"dataType":"CVE_RECORD","dataVersion":"5.2",
"cveMetadata":{"cveId":%q,"assignerOrgId":%q,"state":"PUBLISHED",
"datePublished":"2026-12-01T10:00:00.000Z","dateUpdated":"2026-12-01T10:00:00.000Z"},
"containers":{"cna":{"title":"The title of %[1]s","descriptions":[{"lang":"en","value":"The description of %[1]s."}],
"references":[{"url":"https://github.com/fx/fx/security/advisories/%[3]s"}],
"metrics":[{"cvssV3_1":{"vectorString":"CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H","baseScore":7.5,"baseSeverity":"HIGH"}}],
"problemTypes":[{"descriptions":[{"cweId":"CWE-400"}]}],
"affected":[{"packageURL":"pkg:npm/%[4]s","defaultStatus":"unaffected","versions":[
{"versionType":"semver","status":"affected","version":%[5]q,"lessThan":%[6]q},
{"versionType":"semver","status":"unaffected","version":%[6]q}]}]}}}`,
		id, OpenJS, linkedGHSA, name, from, fixed)
}

// RejectedCVE returns what is left of a record of the OpenJS Foundation once it is rejected.
func RejectedCVE(id string) []byte {
	return fmt.Appendf(nil, `{"dataType":"CVE_RECORD","dataVersion":"5.2",
"cveMetadata":{"cveId":%q,"assignerOrgId":%q,"state":"REJECTED","dateUpdated":"2026-12-20T10:00:00"},
"containers":{"cna":{"rejectedReasons":[{"lang":"en","value":"Not a flaw."}]}}}`, id, OpenJS)
}

// Put adds records in CVE JSON 5, or replaces those with the same ids.
func (c *CVE) Put(records ...[]byte) {
	c.NVD.Change(func() {
		c.Services.Change(func() {
			for _, data := range records {
				c.records[fieldsOf(data).Metadata.CveID] = data
			}
		})
	})
}

func fieldsOf(data []byte) (fields cveFields) {
	if err := json.Unmarshal(data, &fields); err != nil {
		panic(err)
	}
	return fields
}

func (c *CVE) serveNVD(w http.ResponseWriter, r *http.Request) {
	limit := 5
	if r.Header.Get("apiKey") != "" {
		limit = 50
	}
	if c.Used++; c.Used > limit {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	var items []json.RawMessage
	for _, id := range slices.Sorted(maps.Keys(c.records)) {
		if fields := fieldsOf(c.records[id]); fields.Metadata.AssignerOrgID == r.URL.Query().Get("sourceIdentifier") {
			items = append(items, c.nvdItem(fields))
		}
	}
	start := number(r, "startIndex", 0)
	page := window(items, start, min(number(r, "resultsPerPage", 2000), c.PageSize))
	fmt.Fprintf(w, `{"resultsPerPage":%d,"startIndex":%d,"totalResults":%d,"format":"NVD_CVE","vulnerabilities":%s}`,
		len(page), start, len(items), mustJSON(page))
}

func (c *CVE) nvdItem(fields cveFields) []byte {
	meta, cna := fields.Metadata, fields.Containers.CNA
	status, affected := "Received", ""
	if meta.State == "REJECTED" {
		status = "Rejected"
	} else if c.WithVersions {
		affected = fmt.Sprintf(`,"affected":[{"source":%q,"affectedData":%s}]`, meta.AssignerOrgID, mustJSON(cna.Affected))
	}
	return fmt.Appendf(nil, `{"cve":{"id":%q,"sourceIdentifier":%q,"published":%q,"lastModified":%q,"vulnStatus":%q,
"descriptions":%s,"references":%s,"metrics":{"ssvcV203":[{"ssvcData":{}}]}%s}}`,
		meta.CveID, meta.AssignerOrgID, strings.TrimSuffix(meta.DatePublished, "Z"), strings.TrimSuffix(meta.DateUpdated, "Z"),
		status, mustJSON(cna.Descriptions), mustJSON(cna.References), affected)
}
