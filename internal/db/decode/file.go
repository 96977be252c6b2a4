package decode

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/files/textfile"
)

// ErrNoAdvisory is wrapped by the error for JSON of some other kind.
var ErrNoAdvisory = errors.New("not an OSV, CVE 5 or GitHub advisory record")

// File converts a file of OSV, CVE 5 or GitHub records, telling them apart by content. path is for errors.
func File(path string, data []byte, resolve Resolver, budget *record.Budget) ([]record.Record, error) {
	if start := bytes.TrimSpace(data); len(start) == 0 || start[0] != '{' && start[0] != '[' {
		return nil, fmt.Errorf("%s is not advisory JSON, an OSV export or a snapshot; "+
			"for a list of malicious packages, add --malware", path)
	}
	file := advisoryFile{resolve: resolve, budget: budget}
	// Several values in a row are JSON Lines, or pages that `gh api --paginate` joined.
	decoder := newDecoder(data)
	for {
		value, err := decoder.ReadValue()
		var syntax *jsontext.SyntacticError
		if errors.As(err, &syntax) {
			line := textfile.LineAt(data, int(syntax.ByteOffset))
			return nil, fmt.Errorf("%s:%d: malformed JSON (%w); mend the file and import it again", path, line, syntax.Err)
		} else if err != nil {
			return file.records, nil // the end of data, which is all in memory
		}
		err = file.add(value, 0)
		switch {
		case errors.Is(err, record.ErrOverBudget):
			return nil, fmt.Errorf("%s: %w; import it in parts, or OSV's export as its zip", path, err)
		case err != nil && len(file.records) > 0:
			// It is not wrapped, since this is no longer some other kind of file.
			return nil, fmt.Errorf("%s: item %d: %s", path, len(file.records)+1, err.Error())
		case err != nil:
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
}

// newDecoder does not look for repeated names, which takes memory for each. The decoding of a record does.
func newDecoder(data []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// advisoryFile gathers the records of one file.
type advisoryFile struct {
	resolve Resolver
	budget  *record.Budget
	records []record.Record
}

// isPresent notes that an object has a member, without a copy of its value.
type isPresent bool

func (p *isPresent) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

// add converts a record of any known kind, or a list of them. depth counts the lists around it.
func (f *advisoryFile) add(value jsontext.Value, depth int) error {
	if value.Kind() == '[' {
		return f.addList(value, depth)
	}
	var fields struct {
		CVE      isPresent      `json:"cveMetadata"`
		GHSA     isPresent      `json:"ghsa_id"`
		Vulns    jsontext.Value `json:"vulns"` // a reply of OSV's query API
		Modified isPresent      `json:"modified"`
		Affected isPresent      `json:"affected"`
	}
	if JSON(value, &fields) != nil {
		return ErrNoAdvisory
	}
	if fields.Vulns != nil {
		return f.addList(fields.Vulns, depth)
	}
	if !fields.GHSA && !fields.CVE && !fields.Modified && !fields.Affected {
		return ErrNoAdvisory
	}
	if err := checkRecordSize(value); err != nil {
		return err
	}
	found := make([]record.Record, 1)
	var err error
	switch {
	case bool(fields.GHSA):
		found, err = GitHubList(slices.Concat([]byte("["), value, []byte("]")), func(name string) string { return name })
	case bool(fields.CVE):
		found[0], err = CVE(value, f.resolve)
	default:
		found[0], err = recordFromOSV(value)
	}
	if err != nil {
		return err
	}
	for i := range found {
		if err := f.budget.Spend(&found[i]); err != nil {
			return err
		}
	}
	f.records = append(f.records, found...)
	return nil
}

func (f *advisoryFile) addList(list jsontext.Value, depth int) error {
	const maxDepth = 2 // a list of pages of records
	// A list costs as much as a record, so that a file of empty ones ends soon.
	if err := f.budget.Spend(&record.Record{}); err != nil {
		return err
	}
	decoder := newDecoder(list)
	if start, err := decoder.ReadToken(); err != nil || start.Kind() != '[' || depth >= maxDepth {
		return ErrNoAdvisory
	}
	for decoder.PeekKind() != ']' {
		value, err := decoder.ReadValue()
		if err == nil {
			err = f.add(value, depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
