package decode

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/fscan-dev/fscan/internal/db/record"
)

// ErrNoAdvisory is wrapped by the error for JSON of some other kind.
var ErrNoAdvisory = errors.New("not an OSV, CVE 5 or GitHub advisory record")

// File converts a file of OSV, CVE 5 or GitHub records, telling them apart by content. path is for errors.
func File(path string, data []byte, resolve Resolver) ([]record.Record, error) {
	if start := bytes.TrimSpace(data); len(start) == 0 || start[0] != '{' && start[0] != '[' {
		return nil, fmt.Errorf("%s is not advisory JSON, an OSV export or a snapshot; "+
			"for a list of malicious packages, add --malware", path)
	}
	var records []record.Record
	// Several values in a row are JSON Lines, or pages that `gh api --paginate` joined.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true))
	for {
		value, err := decoder.ReadValue()
		var syntax *jsontext.SyntacticError
		if errors.As(err, &syntax) {
			line := 1 + bytes.Count(data[:min(int(syntax.ByteOffset), len(data))], []byte("\n"))
			return nil, fmt.Errorf("%s:%d: malformed JSON (%w); mend the file and import it again", path, line, syntax.Err)
		} else if err != nil {
			return records, nil // the end of data, which is all in memory
		}
		found, err := recordsFromJSON(value, resolve)
		if err != nil && len(records) > 0 {
			err = errors.New(err.Error()) // no longer some other kind of file
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		records = append(records, found...)
	}
}

// recordsFromJSON converts a record of any known kind, or a list of them.
func recordsFromJSON(value jsontext.Value, resolve Resolver) ([]record.Record, error) {
	if value.Kind() == '[' {
		return recordsFromList(value, resolve)
	}
	var fields struct {
		CVE      jsontext.Value `json:"cveMetadata"`
		GHSA     jsontext.Value `json:"ghsa_id"`
		Vulns    jsontext.Value `json:"vulns"` // a reply of OSV's query API
		Modified jsontext.Value `json:"modified"`
		Affected jsontext.Value `json:"affected"`
	}
	if json.Unmarshal(value, &fields, jsontext.AllowInvalidUTF8(true)) != nil {
		return nil, ErrNoAdvisory
	}
	switch {
	case fields.GHSA != nil:
		return GitHubList(slices.Concat([]byte("["), value, []byte("]")), func(name string) string { return name })
	case fields.Vulns != nil:
		return recordsFromList(fields.Vulns, resolve)
	case fields.CVE != nil:
		r, err := CVE(value, resolve)
		return []record.Record{r}, err
	case fields.Modified == nil && fields.Affected == nil:
		return nil, ErrNoAdvisory
	}
	r, err := recordFromOSV(value)
	return []record.Record{r}, err
}

func recordsFromList(list jsontext.Value, resolve Resolver) ([]record.Record, error) {
	var values []jsontext.Value
	if json.Unmarshal(list, &values, jsontext.AllowInvalidUTF8(true)) != nil {
		return nil, ErrNoAdvisory
	}
	var records []record.Record
	for i, value := range values {
		found, err := recordsFromJSON(value, resolve)
		if err != nil && i > 0 {
			return nil, fmt.Errorf("item %d: %s", i+1, err.Error()) // no longer some other kind of file
		} else if err != nil {
			return nil, err
		}
		records = append(records, found...)
	}
	return records, nil
}
