package feeds

import (
	"context"
	"errors"
	"maps"
	"os"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/fscan-dev/fscan/internal/db/decode"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

// The cache is a database of its own beside the real one. Its one source is not called
// osv, so nothing can take these few records for all of OSV.
const (
	onlineSuffix = ".online"
	onlineSource = "online"
)

// onlineCache keeps records from OSV's API between runs. It is only a cache: what cannot
// be read is fetched again. A record's Origin is the edition that a query listed.
type onlineCache struct {
	path  string
	store *store.Store
	state onlineState

	unsaved           []record.Record
	changed, readOnly bool
}

type onlineState struct {
	// Service is the fingerprint of the address that the cache belongs to.
	Service string
	// Checked holds when each id that no query listed was last asked for.
	Checked map[string]time.Time
}

func openOnlineCache(database, service string) *onlineCache {
	c := &onlineCache{path: database + onlineSuffix, store: new(store.Store)}
	c.state = onlineState{Service: fingerprint(service), Checked: map[string]time.Time{}}
	if s, err := store.Open(c.path); err == nil {
		if stored, ours := c.stateIn(s); ours {
			c.store = s
			maps.Copy(c.state.Checked, stored.Checked)
		} else {
			s.Close()
		}
	}
	return c
}

func (c *onlineCache) stateIn(s *store.Store) (state onlineState, ours bool) {
	err := json.Unmarshal(s.Source(onlineSource).State, &state)
	return state, err == nil && state.Service == c.state.Service
}

func (c *onlineCache) close() { c.store.Close() }

// current returns the kept record if it is the edition that a query listed.
func (c *onlineCache) current(listed osvMention) (record.Record, bool) {
	r, found, err := c.store.Record(onlineSource, listed.ID)
	return r, found && err == nil && listed.Modified != "" && r.Origin == listed.Modified
}

// keep takes a fetched record, unless it lags behind the edition that was listed.
func (c *onlineCache) keep(r record.Record, listed string) {
	if !r.Modified.Before(decode.Time(listed).Truncate(time.Second)) {
		r.Origin = listed
		c.unsaved, c.changed = append(c.unsaved, r), true
	}
}

// checked reports whether an unlisted id was asked for lately, and returns any record of it.
func (c *onlineCache) checked(id string, cfg Config) (record.Record, bool) {
	r, _, err := c.store.Record(onlineSource, id)
	listedSince := r.Origin != ""
	return r, err == nil && !listedSince && cfg.within(c.state.Checked[id], freshFor)
}

// noteChecked takes the record of an unlisted id, which is empty if OSV has none.
func (c *onlineCache) noteChecked(id string, r record.Record, now time.Time) {
	r.ID = id
	c.state.Checked[id], c.unsaved, c.changed = now, append(c.unsaved, r), true
}

// save writes what is new. After one failure it stops trying.
func (c *onlineCache) save(ctx context.Context, cfg Config) error {
	if !c.changed || c.readOnly {
		return nil
	}
	c.close() // Windows cannot replace an open file
	err := c.write(ctx, cfg)
	c.unsaved, c.changed, c.readOnly, c.store = nil, false, err != nil, new(store.Store)
	if s, openErr := store.Open(c.path); err == nil && openErr == nil {
		c.store = s
	}
	if errors.Is(err, store.ErrBusy) {
		return nil
	}
	return err
}

func (c *onlineCache) write(ctx context.Context, cfg Config) error {
	ctx, cancel := context.WithTimeout(ctx, cfg.budget)
	defer cancel()
	w, err := store.Lock(ctx, c.path, func() {})
	if err != nil {
		return err
	}
	defer w.Unlock()
	if _, err := w.Repair(); err != nil {
		// Repair spares a file that it cannot recognise, but this one is only a cache.
		if os.Remove(c.path) != nil || w.Load() != nil {
			return err
		}
	}
	_, ours := c.stateIn(w.Store)
	maps.DeleteFunc(c.state.Checked, func(_ string, at time.Time) bool { return !cfg.within(at, freshFor) })
	return w.Commit(store.Change{
		Source: onlineSource, Records: store.NewBatch(onlineSource, c.unsaved...), Replace: !ours,
		Status: store.Status{UpdatedAt: cfg.Now().UTC(), State: saveState(c.state)},
	})
}
