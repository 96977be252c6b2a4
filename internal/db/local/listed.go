package local

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"

	"github.com/fscan-dev/fscan/internal/db/decode/malwarelist"
	"github.com/fscan-dev/fscan/internal/db/record"
)

func (im *importer) readMalwareList(path string, file io.Reader) error {
	data, err := readText(path, file, malwarelist.MaxBytes)
	if err != nil {
		return err
	}
	list, err := malwarelist.Read(path, data)
	if err != nil {
		return err
	}
	result := Imported{Path: path, Rows: list.Rows, SafeColumns: list.SafeColumns}
	origin := importName(path)
	records := make([]record.Record, 0, len(list.Packages))
	for name, versions := range list.Packages {
		r := listedRecord(name, versions, origin)
		if err := im.budget.Spend(&r); err != nil {
			return fmt.Errorf("%s: %w; split it", path, err)
		}
		if versions.Every {
			result.EveryVersion++
		}
		records = append(records, r)
	}
	im.addLocal(result, records)
	return nil
}

func isListed(r record.Record) bool { return record.IsListed(r.ID) && len(r.Affected) == 1 }

// listedRecord has no dates: when the malware appeared is not known, so --as-of keeps it.
// Its id follows from the package's name, so two lists that name one package give one finding.
func listedRecord(name string, versions malwarelist.Versions, list string) record.Record {
	affected := record.Affected{Package: name, Versions: versions.Exact}
	if versions.Every {
		affected.Ranges = []record.Range{{}}
	}
	sum := sha256.Sum256([]byte(name))
	return record.Record{
		ID:       fmt.Sprintf("%s%X", record.ListedPrefix, sum[:6]),
		Summary:  fmt.Sprintf("%s is listed as malware in %s", name, list),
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
