package local

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/record"
)

func (im *importer) readMalwareList(path string, file io.Reader) error {
	data, err := readText(path, file)
	if err != nil {
		return err
	}
	list, err := decode.MalwareList(path, string(data))
	if err != nil {
		return err
	}
	records := make(map[string]record.Record)
	for _, entry := range list.Entries {
		records[entry.Name] = mergeListed(records[entry.Name], listedRecord(entry, importName(path)))
	}
	result := Imported{Path: path, Skipped: list.OtherEcosystems}
	for _, r := range records {
		if len(r.Affected[0].Ranges) > 0 {
			result.EveryVersion++
		}
	}
	im.addLocal(result, slices.Collect(maps.Values(records)))
	return nil
}

func isListed(r record.Record) bool { return record.IsListed(r.ID) && len(r.Affected) == 1 }

// listedRecord has no dates: when the malware appeared is not known, so --as-of keeps it.
// Its id follows from the package's name, so two lists that name one package give one finding.
func listedRecord(entry decode.ListedPackage, list string) record.Record {
	affected := record.Affected{Package: entry.Name, Versions: entry.Versions}
	if len(entry.Versions) == 0 {
		affected.Ranges = []record.Range{{}}
	}
	sum := sha256.Sum256([]byte(entry.Name))
	return record.Record{
		ID:       fmt.Sprintf("%s%X", record.ListedPrefix, sum[:6]),
		Summary:  fmt.Sprintf("%s is listed as malware in %s", entry.Name, list),
		CWEs:     []string{"CWE-506"},
		Affected: []record.Affected{affected},
	}
}

func mergeListed(old, r record.Record) record.Record {
	affected := r.Affected[0]
	for _, before := range old.Affected {
		affected.Versions = slices.Concat(before.Versions, affected.Versions)
		if len(affected.Ranges) == 0 {
			affected.Ranges = before.Ranges
		}
	}
	slices.Sort(affected.Versions)
	affected.Versions = slices.Compact(affected.Versions)
	r.Affected = []record.Affected{affected}
	return r
}
