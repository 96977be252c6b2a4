package feeds

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/record"
)

// listedPrefix starts the id of a record made from a malware list. The rest follows
// from the package's name, so two lists that name one package give one finding.
const listedPrefix = "MAL-LOCAL-"

func isListed(r record.Record) bool {
	return strings.HasPrefix(r.ID, listedPrefix) && len(r.Affected) == 1
}

// listedRecord has no dates: when the malware appeared is not known, so --as-of keeps it.
func listedRecord(entry listedPackage, list string) record.Record {
	affected := record.Affected{Package: entry.name, Versions: entry.versions}
	if len(entry.versions) == 0 {
		affected.Ranges = []record.Range{{}}
	}
	return record.Record{
		ID:       listedPrefix + strings.ToUpper(digest([]string{entry.name})[:12]),
		Summary:  fmt.Sprintf("%s is listed as malware in %s", entry.name, list),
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
