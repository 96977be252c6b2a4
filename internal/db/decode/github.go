package decode

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/decode/rangetext"
	"github.com/fscan-dev/fscan/internal/db/record"
)

// githubAdvisory is a repository advisory in GitHub's REST API.
type githubAdvisory struct {
	ID          string `json:"ghsa_id"`
	CVE         string `json:"cve_id"`
	URL         string `json:"html_url"`
	Summary     string `json:"summary"`
	Description string `json:"description"`
	Severity    string `json:"severity"`
	State       string `json:"state"`
	Published   string `json:"published_at"`
	Updated     string `json:"updated_at"`
	Withdrawn   string `json:"withdrawn_at"`
	Identifiers []struct {
		Value string `json:"value"`
	} `json:"identifiers"`
	CWEIDs []string `json:"cwe_ids"`
	CWEs   []struct {
		ID string `json:"cwe_id"`
	} `json:"cwes"`
	Scores struct {
		V3 githubScore `json:"cvss_v3"`
		V4 githubScore `json:"cvss_v4"`
	} `json:"cvss_severities"`
	OldScore        githubScore `json:"cvss"`
	Vulnerabilities []struct {
		Package struct {
			Ecosystem string `json:"ecosystem"`
			Name      string `json:"name"`
		} `json:"package"`
		Range   string `json:"vulnerable_version_range"`
		Patched string `json:"patched_versions"`
		// FirstPatched takes the place of Patched in GitHub's global database.
		FirstPatched string `json:"first_patched_version"`
	} `json:"vulnerabilities"`
}

type githubScore struct {
	Vector string           `json:"vector_string"`
	Score  lenient[float64] `json:"score"`
}

// GitHubList converts a list of repository advisories, leaving out those that were never
// published. packageFor turns a name as it was typed into the package meant, or "" to leave it out.
func GitHubList(data []byte, packageFor func(name string) string) ([]record.Record, error) {
	var list []githubAdvisory
	if err := List(data, &list); err != nil {
		return nil, fmt.Errorf("not a list of GitHub advisories: %w", err)
	}
	var records []record.Record
	for _, a := range list {
		if FindGHSAID(a.ID) == "" {
			return nil, errors.New("not a GitHub advisory: ghsa_id is not a GHSA id")
		}
		if a.State == "published" || a.State == "withdrawn" || a.Withdrawn != "" || a.State == "" && a.Published != "" {
			records = append(records, a.record(packageFor))
		}
	}
	return records, nil
}

func (a githubAdvisory) record(packageFor func(name string) string) record.Record {
	r := record.Record{
		ID:        FindGHSAID(a.ID),
		Summary:   strings.TrimSpace(a.Summary),
		Details:   strings.TrimSpace(a.Description),
		URL:       a.URL,
		Severity:  severityLabel(a.Severity),
		Published: Time(a.Published),
		Modified:  Time(a.Updated),
		Withdrawn: a.State == "withdrawn" || a.Withdrawn != "",
	}
	cve := a.CVE
	for _, id := range a.Identifiers {
		if isCVEID(id.Value) {
			cve = cmp.Or(cve, id.Value)
		}
	}
	if isCVEID(cve) {
		r.Aliases = []string{cve}
	}
	for _, s := range []githubScore{a.Scores.V3, a.Scores.V4, a.OldScore} {
		if r.Vector == "" && s.Vector != "" {
			r.Vector, r.Score = s.Vector, s.Score.value
		}
	}
	for _, id := range a.CWEIDs {
		r.CWEs = appendCWE(r.CWEs, id)
	}
	for _, cwe := range a.CWEs {
		r.CWEs = appendCWE(r.CWEs, cwe.ID)
	}
	for _, v := range a.Vulnerabilities {
		if !strings.EqualFold(strings.TrimSpace(v.Package.Ecosystem), "npm") {
			continue
		}
		for typed := range strings.SplitSeq(v.Package.Name, ",") {
			if name := packageFor(strings.Trim(typed, " \t\r\n`'\"")); name != "" {
				rangetext.Add(r.Entry(name), v.Range, cmp.Or(v.Patched, v.FirstPatched))
			}
		}
	}
	return r
}
