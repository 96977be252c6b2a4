package feeds

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

const maxTextBytes = 128 << 20

var errNoAdvisory = errors.New("not an OSV, CVE 5 or GitHub advisory record")

// readFolder imports the JSON files under a folder. One that is malformed stops the
// import; one that is some other kind of JSON is passed over aloud.
func (im *importer) readFolder(folder string) error {
	var records []record.Record
	files := 0
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		hidden := name != "." && strings.HasPrefix(filepath.Base(name), ".")
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case entry.IsDir() && (hidden || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.IsDir() || hidden || !strings.EqualFold(filepath.Ext(name), ".json"):
			return nil
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		found, err := readAdvisoryFile(path, file)
		if errors.Is(err, errNoAdvisory) {
			fmt.Fprintf(im.Log, "warning: skipped %s\n", plaintext.Line(err.Error()))
			return nil
		}
		records, files = append(records, found...), files+1
		return err
	})
	if err != nil {
		return err
	}
	if files == 0 {
		return fmt.Errorf("%s holds no .json files of OSV, CVE 5 or GitHub advisories; name a zip or a snapshot itself, not its folder", folder)
	}
	im.addLocal(Imported{Path: folder}, records)
	return nil
}

// readText returns a text file as UTF-8, whatever editor saved it.
func readText(path string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxTextBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxTextBytes {
		return nil, fmt.Errorf("%s is larger than %d MB; split it", path, maxTextBytes>>20)
	}
	if data, err = textfile.Decode(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

func readAdvisoryFile(path string, r io.Reader) ([]record.Record, error) {
	data, err := readText(path, r)
	if err != nil {
		return nil, err
	}
	if start := bytes.TrimSpace(data); len(start) == 0 || start[0] != '{' && start[0] != '[' {
		return nil, fmt.Errorf("%s is not advisory JSON, an OSV export or a snapshot; for a list of malicious packages, add --malware", path)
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
		found, err := recordsFromJSON(value)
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
func recordsFromJSON(value jsontext.Value) ([]record.Record, error) {
	if value.Kind() == '[' {
		return recordsFromList(value)
	}
	var fields struct {
		CVE      jsontext.Value `json:"cveMetadata"`
		GHSA     jsontext.Value `json:"ghsa_id"`
		Vulns    jsontext.Value `json:"vulns"` // a reply of OSV's query API
		Modified jsontext.Value `json:"modified"`
		Affected jsontext.Value `json:"affected"`
	}
	if json.Unmarshal(value, &fields, jsontext.AllowInvalidUTF8(true)) != nil {
		return nil, errNoAdvisory
	}
	convert := recordFromOSV
	switch {
	case fields.GHSA != nil:
		return recordsFromGitHub(append(append([]byte{'['}, value...), ']'))
	case fields.Vulns != nil:
		return recordsFromList(fields.Vulns)
	case fields.CVE != nil:
		convert = recordFromCVE
	case fields.Modified == nil && fields.Affected == nil:
		return nil, errNoAdvisory
	}
	r, err := convert(value)
	return []record.Record{r}, err
}

func recordsFromList(list jsontext.Value) ([]record.Record, error) {
	var values []jsontext.Value
	if json.Unmarshal(list, &values, jsontext.AllowInvalidUTF8(true)) != nil {
		return nil, errNoAdvisory
	}
	var records []record.Record
	for i, value := range values {
		found, err := recordsFromJSON(value)
		if err != nil && i > 0 {
			return nil, fmt.Errorf("item %d: %s", i+1, err.Error()) // no longer some other kind of file
		} else if err != nil {
			return nil, err
		}
		records = append(records, found...)
	}
	return records, nil
}
