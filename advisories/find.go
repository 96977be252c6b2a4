package advisories

import (
	"bytes"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/baseline"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

// Find returns the advisories that have id, in any letter case, as their ID or an
// alias: one for each package, in order of package, with their descriptions. It
// reads the whole database, so it is far slower than Lookup.
func (db *Database) Find(id string) ([]Advisory, error) {
	id = strings.TrimSpace(id)
	// An EU id may be known only from the row about its CVE.
	rows, err := db.store.Heads(record.EUVD, hasAnyID([]string{id}))
	if err != nil {
		return nil, err
	}
	ids := []string{id}
	for _, row := range rows {
		ids = append(ids, row.ID)
	}
	names, err := db.packagesWith(ids)
	if err != nil {
		return nil, err
	}
	var found []Advisory
	for _, name := range names {
		all, err := db.lookup(name, true)
		if err != nil {
			return nil, err
		}
		for _, a := range all {
			if isAmong(id, a.ID, a.Aliases) {
				found = append(found, a)
			}
		}
	}
	return found, nil
}

func isAmong(id, own string, aliases []string) bool {
	return strings.EqualFold(id, own) || slices.ContainsFunc(aliases, func(alias string) bool { return strings.EqualFold(id, alias) })
}

func hasAnyID(ids []string) func(*store.Head) bool {
	var wanted [][]byte
	for _, id := range ids {
		wanted = append(wanted, []byte(id))
	}
	isWanted := func(id []byte) bool {
		return slices.ContainsFunc(wanted, func(w []byte) bool { return bytes.EqualFold(w, id) })
	}
	return func(h *store.Head) bool { return isWanted(h.ID) || slices.ContainsFunc(h.Aliases, isWanted) }
}

// packagesWith returns the packages named by any record that has one of ids.
func (db *Database) packagesWith(ids []string) ([]string, error) {
	records := slices.DeleteFunc(baseline.All(), func(r record.Record) bool {
		return !slices.ContainsFunc(ids, func(id string) bool { return isAmong(id, r.ID, r.Aliases) })
	})
	for _, source := range advisorySources {
		stored, err := db.store.Heads(source, hasAnyID(ids))
		if err != nil {
			return nil, err
		}
		records = append(records, stored...)
	}
	var names []string
	for _, r := range records {
		for _, a := range r.Affected {
			names = append(names, a.Package)
		}
	}
	return sortedSet(names), nil
}

// addDetails fetches the descriptions, which the store keeps out of a scan's way.
func (db *Database) addDetails(reports []*report) error {
	for _, r := range reports {
		whole, _, err := db.store.Record(r.source, r.ID)
		if err != nil {
			return err
		}
		r.Details = whole.Details
	}
	return nil
}
