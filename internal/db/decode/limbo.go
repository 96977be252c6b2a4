package decode

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/decode/rangetext"
	"github.com/fscan-dev/fscan/internal/db/record"
)

// LimboFeed returns the npm records in Limbowatch's zip, and counts those that made no sense.
func LimboFeed(ctx context.Context, feed []byte) (records []record.Record, unreadable int, err error) {
	entries, err := jsonEntries(bytes.NewReader(feed), int64(len(feed)))
	if err != nil {
		return nil, 0, err
	}
	var data bytes.Buffer
	for _, entry := range entries {
		if err := readEntry(ctx, entry, &data); err != nil {
			return nil, 0, err
		}
		if r, err := recordFromLimbo(data.Bytes()); err != nil {
			unreadable++
		} else if len(r.Affected) > 0 {
			records = append(records, r)
		}
	}
	if unreadable == len(entries) {
		return nil, 0, errors.New("it holds no advisories")
	}
	return records, unreadable, nil
}

// limboExtras is what Limbowatch adds to an OSV record.
type limboExtras struct {
	Specific struct {
		Limbowatch struct {
			Severity lenient[string]   `json:"severity"`
			CWEs     lenient[[]string] `json:"cwe_ids"`
		} `json:"limbowatch"`
	} `json:"database_specific"`
	Affected []struct {
		Specific struct {
			Range     lenient[string] `json:"vulnerable_version_range"`
			Patched   lenient[string] `json:"patched_versions"`
			NameValid lenient[*bool]  `json:"name_valid"`
		} `json:"database_specific"`
	} `json:"affected"`
}

func recordFromLimbo(data []byte) (record.Record, error) {
	if err := checkRecordSize(data); err != nil {
		return record.Record{}, err
	}
	r, err := recordFromOSV(data)
	if err != nil || len(r.Affected) == 0 {
		return r, err
	}
	var core osvCore
	var extras limboExtras
	if err := errors.Join(JSON(data, &core), JSON(data, &extras)); err != nil {
		return record.Record{}, err
	}
	if FindGHSAID(r.ID) != r.ID {
		return record.Record{}, errors.New("its id is not a GHSA id")
	}
	r.Reviewed, r.Affected = false, nil
	r.Severity, r.CWEs = severityLabel(extras.Specific.Limbowatch.Severity.value), extras.Specific.Limbowatch.CWEs.value
	for i := range core.Affected {
		entry, raw := &core.Affected[i], extras.Affected[i].Specific
		valid := entry.Package.Name != "" && (raw.NameValid.value == nil || *raw.NameValid.value)
		switch {
		case !valid || !strings.EqualFold(entry.Package.Ecosystem, "npm"):
		case len(entry.Ranges)+len(entry.Versions) == 0:
			rangetext.Add(r.Entry(entry.Package.Name), raw.Range.value, raw.Patched.value)
		default:
			a := r.Entry(entry.Package.Name)
			before := len(a.Ranges)
			addOSVVersions(a, entry)
			rangetext.NameFixes(a.Ranges[before:], raw.Patched.value)
		}
	}
	return r, nil
}
