package advisories

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/baseline"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

// Find returns the advisories that have id, in any letter case, as their ID or an
// alias: one for each package, in order of package and then Node.js, with their descriptions. It
// reads the whole database, so it is far slower than Lookup.
func (db *Database) Find(id string) ([]Advisory, error) {
	id = strings.TrimSpace(id)
	// An EU id may be known only from the row about its CVE.
	rows, err := db.store.Heads(record.EUVD, hasAnyID(id))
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
		found = append(found, all...)
	}
	ofNode, err := db.nodeFlaws(true)
	isOther := func(a Advisory) bool { return !hasAnyID(id)(store.Head{ID: a.ID, Aliases: a.Aliases}) }
	if found = slices.DeleteFunc(append(found, ofNode...), isOther); len(found) == 0 {
		return nil, err
	}
	return found, err
}

// hasAnyID returns a test for a record that has one of ids, in any letter case.
func hasAnyID(ids ...string) func(store.Head) bool {
	isWanted := func(id string) bool {
		return slices.ContainsFunc(ids, func(wanted string) bool { return strings.EqualFold(wanted, id) })
	}
	return func(h store.Head) bool { return isWanted(h.ID) || slices.ContainsFunc(h.Aliases, isWanted) }
}

// packagesWith returns the packages named by any record that has one of ids.
func (db *Database) packagesWith(ids []string) ([]string, error) {
	wanted := hasAnyID(ids...)
	records := slices.DeleteFunc(baseline.All(), func(r record.Record) bool { return !wanted(store.Head{ID: r.ID, Aliases: r.Aliases}) })
	for _, source := range advisorySources {
		if db.asksOnline(source) {
			continue
		}
		stored, err := db.store.Heads(source, wanted)
		if err != nil {
			return nil, err
		}
		records = append(records, stored...)
	}
	if db.online != nil {
		// A service may know an id only as an alias, in the records of the packages found so far.
		for _, name := range packagesOf(records) {
			db.online.Package(name)
		}
		for _, id := range ids {
			records = append(records, db.online.Named(id)...)
		}
	}
	return packagesOf(records), nil
}

func packagesOf(records []record.Record) []string {
	var names []string
	for _, r := range records {
		for _, a := range r.Affected {
			names = append(names, a.Package)
		}
	}
	return sortedSet(names)
}

// addDetails fetches the descriptions, which the store keeps out of a scan's way.
func (db *Database) addDetails(reports []*report) error {
	for _, r := range reports {
		if db.asksOnline(r.source) {
			continue // its records come whole
		}
		whole, _, err := db.store.Record(r.source, r.ID)
		if err != nil {
			return err
		}
		r.Details = whole.Details
	}
	return nil
}
