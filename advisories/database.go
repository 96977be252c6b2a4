// Package advisories says what is known against an npm package.
//
// A [Database] is the baseline built into this package, with or without a file
// that `fscan db sync` keeps up to date. It merges the records of all sources into
// one [Advisory] for each flaw. Nothing here uses the network.
package advisories

import (
	"io"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/db/baseline"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

// Database looks up advisories. It is safe for concurrent use.
type Database struct {
	store *store.Store
	// online, if it is not nil, takes the place of the stored osv source.
	online record.Service
}

// Builtin returns the baseline alone: advisories for Fastify and its plugins.
func Builtin() *Database { return &Database{store: new(store.Store)} }

// Open returns the database file at path together with the baseline. If there is
// no such file, the error is [io/fs.ErrNotExist]. Damage is an error, here or from
// the look-up that meets it, and never a smaller result.
func Open(path string) (*Database, error) {
	s, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	return &Database{store: s}, nil
}

func init() {
	record.UseService = func(db io.Closer, service record.Service) { db.(*Database).online = service }
}

func (db *Database) asksOnline(source string) bool { return db.online != nil && source == record.OSV }

// Close closes the file.
func (db *Database) Close() error { return db.store.Close() }

// Source is one of the places that a database's advisories come from.
type Source struct {
	Name string
	// Advisories counts the records that are not withdrawn.
	Advisories int
	// UpdatedAt is the last successful sync, or zero if there has been none.
	UpdatedAt time.Time
	// Error says why a later sync failed, and Note what the last one left undone.
	Error string
	Note  string
	// FrozenSince is the date of its newest record, if a download or refresh found that
	// over 14 days old, as at a mirror that has stopped.
	FrozenSince time.Time
	// Online says that the source was asked about the packages that were looked up.
	// Advisories then counts only their records.
	Online bool
}

// Sources lists the baseline, as "builtin", and then each source that has been
// synced, imported or tried.
func (db *Database) Sources() []Source {
	sources := []Source{{Name: record.Builtin, Advisories: baseline.Count(), UpdatedAt: baseline.Date()}}
	if db.online != nil {
		count, at, err := db.online.Status()
		osv := Source{Name: record.OSV, Advisories: count, UpdatedAt: at, Online: true}
		if err != nil {
			osv.Error = err.Error()
		}
		sources = append(sources, osv)
	}
	for _, s := range db.store.Sources() {
		if slices.Contains(record.Sources(), s.Name) && !db.asksOnline(s.Name) {
			sources = append(sources, Source{
				Name: s.Name, Advisories: s.Count, UpdatedAt: s.UpdatedAt, Error: s.Error, Note: s.Note, FrozenSince: s.FrozenSince(),
			})
		}
	}
	return sources
}

// Lookup returns the advisories for a package, whatever its version, sorted by ID.
// Names are case-sensitive, but for those of imported malware lists. Withdrawn advisories are left out.
func (db *Database) Lookup(name string) ([]Advisory, error) { return db.lookup(name, false) }

// advisorySources are the stored sources that hold advisories, not rows about them.
var advisorySources = [...]string{record.OSV, record.GitHub, record.CVE, record.Local, record.Limbo}

func (db *Database) lookup(name string, describe bool) ([]Advisory, error) {
	reports := appendReports(nil, record.Builtin, baseline.Lookup(name))
	for _, source := range advisorySources {
		records, err := db.live(source, name)
		if err != nil {
			return nil, err
		}
		reports = appendReports(reports, source, records)
	}
	if len(reports) == 0 {
		return nil, nil
	}
	reports, err := db.addWithdrawals(reports)
	if err != nil {
		return nil, err
	}
	return db.advisoriesOf(name, reports, describe)
}

// advisoriesOf merges the reports about one package, and adds what other sources say of their CVEs.
func (db *Database) advisoriesOf(name string, reports []*report, describe bool) ([]Advisory, error) {
	if describe {
		if err := db.addDetails(reports); err != nil {
			return nil, err
		}
	}
	merged := merge(name, reports)
	for i := range merged {
		if !describe {
			merged[i].Description = ""
		}
		if err := db.enrich(&merged[i]); err != nil {
			return nil, err
		}
	}
	return merged, nil
}

func (db *Database) live(source, name string) ([]record.Record, error) {
	if db.asksOnline(source) {
		return db.online.Package(name), nil
	}
	records, err := db.store.Package(source, name)
	lower := strings.ToLower(name)
	if err != nil || source != record.Local || lower == name {
		return records, err
	}
	// A malware list's names are stored in lower case.
	listed, err := db.store.Package(source, lower)
	return append(records, slices.DeleteFunc(listed, func(r record.Record) bool { return !record.IsListed(r.ID) })...), err
}

func (db *Database) withdrawn(source, id string) ([]record.Record, error) {
	if db.asksOnline(source) {
		return db.online.Withdrawn(id), nil
	}
	return db.store.Withdrawn(source, id)
}

// addWithdrawals looks up by id the withdrawn records that bear on reports, since
// a rejected CVE names no package.
func (db *Database) addWithdrawals(reports []*report) ([]*report, error) {
	var ids []string
	for _, r := range reports {
		ids = append(append(append(ids, r.ID), r.Aliases...), r.Linked...)
	}
	for _, id := range sortedSet(ids) {
		for _, source := range advisorySources {
			records, err := db.withdrawn(source, id)
			if err != nil {
				return nil, err
			}
			reports = appendReports(reports, source, records)
		}
	}
	return reports, nil
}

// enrich applies the rows that euvd, kev and epss have about a's CVE ids.
func (db *Database) enrich(a *Advisory) error {
	for _, id := range append([]string{a.ID}, a.Aliases...) {
		if !record.IsCVE(id) {
			continue
		}
		for _, source := range [...]string{record.EUVD, record.KEV, record.EPSS} {
			row, _, err := db.store.Record(source, id)
			if err != nil {
				return err
			}
			a.Aliases = append(a.Aliases, row.Aliases...)
			if about, shared := a.SharedAliases[id]; shared {
				for _, alias := range row.Aliases {
					a.SharedAliases[alias] = about
				}
			}
			a.Exploited = a.Exploited || row.Exploited
			a.EPSS = max(a.EPSS, row.EPSS)
		}
	}
	a.Aliases = slices.DeleteFunc(sortedSet(a.Aliases), func(id string) bool { return id == a.ID })
	return nil
}

func sortedSet(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
}
