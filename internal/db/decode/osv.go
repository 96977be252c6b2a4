package decode

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/fscan-dev/fscan/internal/db/record"
)

// ErrNotOSV is wrapped by the error for JSON that is not an OSV record.
var ErrNotOSV = errors.New("not an OSV record")

// osvCore is what fscan keeps of every OSV record, malware reports included.
type osvCore struct {
	ID        string        `json:"id"`
	Modified  string        `json:"modified"`
	Published string        `json:"published"`
	Withdrawn string        `json:"withdrawn"`
	Aliases   []string      `json:"aliases"`
	Summary   string        `json:"summary"`
	Severity  []osvSeverity `json:"severity"`
	Affected  []osvAffected `json:"affected"`
}

type osvRecord struct {
	osvCore
	Details    string `json:"details"`
	References []struct {
		Type string `json:"type"`
		URL  string `json:"url"`
	} `json:"references"`
	Specific struct {
		Severity lenient[string]   `json:"severity"`
		CWEs     lenient[[]string] `json:"cwe_ids"`
		Reviewed lenient[bool]     `json:"github_reviewed"`
	} `json:"database_specific"`
}

type osvSeverity struct {
	Type  string `json:"type"`
	Score string `json:"score"`
}

type osvAffected struct {
	Package struct {
		Ecosystem string `json:"ecosystem"`
		Name      string `json:"name"`
	} `json:"package"`
	Severity []osvSeverity `json:"severity"`
	Ranges   []osvRange    `json:"ranges"`
	Versions []string      `json:"versions"`
	Specific struct {
		LastKnown lenient[string] `json:"last_known_affected_version_range"`
	} `json:"database_specific"`
}

// recordFromOSV converts one OSV record. A record about no npm package has no
// Affected. An npm entry that gives no versions readably becomes Unreadable.
func recordFromOSV(data []byte) (record.Record, error) {
	var in osvRecord
	if err := json.Unmarshal(data, &in, jsontext.AllowInvalidUTF8(true)); err != nil {
		return record.Record{}, fmt.Errorf("%w: %w", ErrNotOSV, err)
	}
	r, err := in.convert()
	if err != nil {
		return record.Record{}, err
	}
	r.Details = in.Details
	r.Severity = severityLabel(in.Specific.Severity.value)
	r.CWEs = in.Specific.CWEs.value
	r.Reviewed = in.Specific.Reviewed.value && record.IsGHSA(r.ID)
	if r.Reviewed {
		return r, nil // its page follows from its id
	}
	for _, reference := range in.References {
		own := strings.HasSuffix(reference.URL, "/"+r.ID)
		if own || r.URL == "" && reference.Type == "ADVISORY" {
			r.URL = reference.URL
		}
		if own {
			break
		}
	}
	return r, nil
}

func (in *osvCore) convert() (record.Record, error) {
	if in.ID == "" || strings.ContainsFunc(in.ID, func(r rune) bool { return r <= ' ' }) {
		return record.Record{}, fmt.Errorf(`%w: it has no valid "id"`, ErrNotOSV)
	}
	r := record.Record{
		ID: in.ID, Aliases: in.Aliases, Summary: in.Summary, Vector: bestVector(in.Severity),
		Published: Time(in.Published), Modified: Time(in.Modified), Withdrawn: in.Withdrawn != "",
	}
	places := map[string]int{} // since a record can name thousands of packages
	for i := range in.Affected {
		entry := &in.Affected[i]
		if !strings.EqualFold(entry.Package.Ecosystem, "npm") || entry.Package.Name == "" {
			continue
		}
		if r.Vector == "" {
			r.Vector = bestVector(entry.Severity)
		}
		place, seen := places[entry.Package.Name]
		if !seen {
			place = len(r.Affected)
			places[entry.Package.Name] = place
			r.Affected = append(r.Affected, record.Affected{Package: entry.Package.Name})
		}
		addOSVVersions(&r.Affected[place], entry)
	}
	for i := range r.Affected {
		a := &r.Affected[i]
		if len(a.Ranges)+len(a.Versions)+len(a.Unreadable) == 0 {
			a.Unreadable = []record.Unreadable{{Text: "no npm versions given"}}
		}
	}
	return r, nil
}

// bestVector prefers CVSS 3, which more tools and reports take, to 4 and then 2.
func bestVector(scores []osvSeverity) string {
	for _, kind := range []string{"CVSS_V3", "CVSS_V4", "CVSS_V2"} {
		if i := slices.IndexFunc(scores, func(s osvSeverity) bool { return s.Type == kind }); i >= 0 {
			return scores[i].Score
		}
	}
	return ""
}
