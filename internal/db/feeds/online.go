package feeds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fscan-dev/fscan/internal/db/baseline"
	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

// osvAPISilence is longer than the 35 s for which the API works on a batch.
const osvAPISilence = 45 * time.Second

// Online stands in for the osv source by asking OSV's API about one scan's packages.
// It is a [record.Service], and safe for concurrent use. After a failure it asks
// nothing more, and Err says that what it has is incomplete.
type Online struct {
	// ctx is kept because look-ups, which may have to ask, take none.
	ctx    context.Context
	cfg    Config
	client *httpclient.Client
	base   string

	mutex sync.Mutex
	cache *onlineCache
	// records holds by id all that is known to be current, withdrawn ones too.
	records map[string]record.Record
	// ids has a key for each package that was asked about.
	ids map[string][]string
	// settled holds the packages whose withdrawals were looked for as well.
	settled map[string]bool
	named   map[string][]record.Record
	err     error
}

// NewOnline sends nothing yet. Close the result.
func NewOnline(ctx context.Context, cfg Config) *Online {
	cfg = cfg.withDefaults()
	options := cfg.clientOptions(true)
	options.Silence, options.SpoolFolder = cmp.Or(cfg.patience.Silence, osvAPISilence), ""
	base := cfg.address("FSCAN_OSV_API_URL", osvAPIURL)
	return &Online{
		ctx: ctx, cfg: cfg, client: httpclient.New(options), base: base, cache: openOnlineCache(cfg.Path, base),
		records: map[string]record.Record{}, ids: map[string][]string{}, settled: map[string]bool{}, named: map[string][]record.Record{},
	}
}

// Close releases the connections and the cache.
func (o *Online) Close() {
	o.client.Close()
	o.cache.close()
}

// Err returns the failure, if there was one. Read it after the last look-up.
func (o *Online) Err() error {
	_, _, err := o.Status()
	return err
}

// Status returns the number of live records at hand, and their date.
func (o *Online) Status() (count int, at time.Time, err error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for _, r := range o.records {
		if !r.Withdrawn && len(r.Affected) > 0 {
			count++
		}
	}
	if o.err != nil {
		return count, time.Time{}, fmt.Errorf("OSV's API gave no complete answer: %w", o.err)
	}
	return count, o.cfg.Now().UTC(), nil
}

// Ask fetches in one go what look-ups of these packages will need.
func (o *Online) Ask(names []string) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return o.settled[name] })
	if len(names) == 0 {
		return
	}
	o.step(func() error { return o.query(names) })
	o.step(func() error { return o.findWithdrawals(names) })
	for _, name := range names {
		o.settled[name] = true
	}
}

// prefetch is the part of Ask that need not wait for the other sources.
func (o *Online) prefetch(names []string) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.step(func() error { return o.query(names) })
}

// step runs work unless there was a failure, and keeps what it fetched for later runs.
func (o *Online) step(work func() error) {
	if o.err != nil {
		return
	}
	o.err = work()
	if err := o.cache.save(o.ctx, o.cfg); err != nil {
		fmt.Fprintf(o.cfg.Log, "warning: OSV's records are not kept for the next scan: %v\n", err)
	}
}

// query lists the records of the packages, and fetches those that the cache lacks.
func (o *Online) query(names []string) error {
	names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool {
		_, asked := o.ids[name]
		return asked || name == ""
	})
	found, err := queryOSV(o.ctx, o.client, o.base, names)
	if err != nil {
		return err
	}
	wanted := make(map[string]string)
	for _, name := range names {
		var ids []string
		for _, mention := range found[name] {
			ids = append(ids, mention.ID)
			if r, cached := o.cache.current(mention); cached {
				o.records[r.ID] = r
			} else {
				wanted[mention.ID] = mention.Modified
			}
		}
		o.ids[name] = slices.Compact(slices.Sorted(slices.Values(ids)))
	}
	var lost error
	err = o.fetch(slices.Sorted(maps.Keys(wanted)), func(id string, r record.Record, fault error) {
		if fault != nil {
			lost = cmp.Or(lost, fmt.Errorf("record %s: %w", id, fault))
			return
		}
		o.records[id] = r
		o.cache.keep(r, wanted[id])
	})
	return cmp.Or(err, lost, o.checkRecords(names))
}

// checkRecords returns an error if a record does not name a package that it was listed for.
func (o *Online) checkRecords(names []string) error {
	for _, name := range names {
		for _, id := range o.ids[name] {
			r := o.records[id]
			namesIt := slices.ContainsFunc(r.Affected, func(a record.Affected) bool { return strings.EqualFold(a.Package, name) })
			if !r.Withdrawn && !namesIt {
				return fmt.Errorf("record %s is listed for %s, and does not name it", id, name)
			}
		}
	}
	return nil
}

func (o *Online) fetch(ids []string, take func(id string, r record.Record, fault error)) error {
	return fetchEach(o.ctx, o.client, ids, func(id string) string { return o.base + "/v1/vulns/" + url.PathEscape(id) }, take)
}

// findWithdrawals asks by id for the GHSAs that only other sources have. A query leaves
// out withdrawn records, and in a synced scan those hide the other sources' copies.
func (o *Online) findWithdrawals(names []string) error {
	var ids []string
	for _, id := range o.otherSourcesGHSAs(names) {
		if _, known := o.records[id]; known {
			continue
		}
		if r, checked := o.cache.checked(id, o.cfg); !checked {
			ids = append(ids, id)
		} else if r.Withdrawn {
			o.records[id] = r
		}
	}
	var malformed error
	err := o.fetch(ids, func(id string, r record.Record, fault error) {
		if fault != nil && !httpclient.HasStatus(fault, http.StatusNotFound) {
			malformed = cmp.Or(malformed, fmt.Errorf("record %s: %w", id, fault))
			return
		}
		if r.Withdrawn {
			o.records[id] = r
		}
		o.cache.noteChecked(id, r, o.cfg.Now())
	})
	return cmp.Or(err, malformed)
}

func (o *Online) otherSourcesGHSAs(names []string) []string {
	db, err := store.OpenOrEmpty(o.cfg.Path)
	if err != nil {
		return nil // the scan meets the same error
	}
	defer db.Close()
	var ids []string
	for _, name := range names {
		records := baseline.Lookup(name)
		for _, source := range []string{record.CVE, record.GitHub, record.Limbo, record.Local} {
			stored, _ := db.Package(source, name) // as above
			records = append(records, stored...)
		}
		for _, r := range records {
			ids = append(append(ids, r.ID), r.Linked...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(ids, func(id string) bool { return !record.IsGHSA(id) }))))
}

// Package returns the live records about a package, each with only that package's entry.
func (o *Online) Package(name string) []record.Record {
	o.Ask([]string{name})
	o.mutex.Lock()
	defer o.mutex.Unlock()
	var records []record.Record
	for _, id := range o.ids[name] {
		r := o.records[id]
		i := slices.IndexFunc(r.Affected, func(a record.Affected) bool { return a.Package == name })
		if i >= 0 && !r.Withdrawn {
			r.Affected = r.Affected[i : i+1]
			records = append(records, r)
		}
	}
	return records
}

// Withdrawn returns the withdrawn record with this id, if Package came across it.
func (o *Online) Withdrawn(id string) []record.Record {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if r := o.records[id]; r.Withdrawn {
		return []record.Record{r}
	}
	return nil
}

// AskAbout fetches what a search for an advisory's id will need, so that a refresh
// after it finds the rows about its CVEs.
func (o *Online) AskAbout(id string) {
	var names []string
	for _, r := range o.Named(id) {
		for _, a := range r.Affected {
			names = append(names, a.Package)
		}
	}
	o.prefetch(names)
}

// Named returns the record with this id, in any letter case, and those of its aliases. The API
// has no search by alias, so the records at hand are searched too.
func (o *Online) Named(id string) []record.Record {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	id = cmp.Or(decode.FindGHSAID(id), strings.ToUpper(strings.TrimSpace(id)))
	if _, asked := o.named[id]; !asked && id != "" {
		o.fetchNamed(id)
	}
	found := slices.Clone(o.named[id])
	for _, r := range o.records {
		if slices.ContainsFunc(r.Aliases, func(alias string) bool { return strings.EqualFold(alias, id) }) {
			found = append(found, r)
		}
	}
	return found
}

func (o *Online) fetchNamed(id string) {
	o.named[id] = nil
	var aliases []string
	var malformed error
	take := func(asked string, r record.Record, fault error) {
		// For an id that is only an alias, the API's 404 names the records that have it.
		if refusal, missing := errors.AsType[*httpclient.StatusError](fault); missing {
			for word := range strings.FieldsSeq(string(refusal.Body)) {
				aliases = append(aliases, decode.FindGHSAID(word))
			}
		} else if fault != nil {
			malformed = cmp.Or(malformed, fmt.Errorf("record %s: %w", asked, fault))
		}
		o.named[id], aliases = append(o.named[id], r), append(aliases, r.Aliases...)
	}
	o.step(func() error { return cmp.Or(o.fetch([]string{id}, take), malformed) })
	others := slices.DeleteFunc(slices.Clone(aliases), func(alias string) bool { return alias == "" || alias == id || record.IsCVE(alias) })
	o.step(func() error { return cmp.Or(o.fetch(others, take), malformed) })
}

// heads returns the ids of the records at hand.
func (o *Online) heads() []store.Head {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	var heads []store.Head
	for _, r := range o.records {
		heads = append(heads, store.Head{ID: r.ID, Aliases: r.Aliases, Withdrawn: r.Withdrawn})
	}
	return heads
}
