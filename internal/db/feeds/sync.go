package feeds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fscan-dev/fscan/internal/db/baseline"
	"github.com/fscan-dev/fscan/internal/db/feeds/httpclient"
	"github.com/fscan-dev/fscan/internal/db/local"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

// Outcome is how a sync went for one source.
type Outcome struct {
	Source string
	// Count is the number of records now stored.
	Count int
	// Complete is set if the source is up to date. If it is not, Err or Note says why.
	Complete bool
	Err      error
	Note     string
}

// Sync brings the named sources up to date, or all that are on by default. It
// repairs a damaged database first. Sources fail apart, in their outcomes.
func Sync(ctx context.Context, cfg Config, names []string) ([]Outcome, error) {
	cfg = cfg.withDefaults()
	for _, name := range names {
		if !slices.Contains(Names(), name) {
			return nil, fmt.Errorf("there is no source %q to sync; choose from %s", name, strings.Join(Names(), ", "))
		}
	}
	w, err := local.OpenForWriting(ctx, cfg.local())
	if err != nil {
		return nil, err
	}
	defer w.Unlock()
	if len(names) == 0 {
		// Whoever has limbo's records has opted in before.
		cfg.Limbo = cfg.Limbo || !w.Source(record.Limbo).UpdatedAt.IsZero()
		names = cfg.defaultSources(false)
	}
	s := &syncer{Config: cfg, writer: w}
	if err := s.run(ctx, names); err != nil {
		return nil, err
	}
	for i, o := range s.outcomes {
		s.outcomes[i].Count = w.Source(o.Source).Count
	}
	return s.outcomes, nil
}

func (c Config) withDefaults() Config {
	if c.Now == nil {
		c.Now = time.Now
	}
	c.Log = &sharedLog{out: cmp.Or(c.Log, io.Discard)}
	if c.Packages != nil {
		c.Packages = sync.OnceValue(c.Packages)
	}
	c.budget = cmp.Or(c.budget, scanBudget)
	return c
}

func (c Config) local() local.Config { return local.Config{Path: c.Path, Now: c.Now, Log: c.Log} }

// sharedLog lets sources that run side by side write to one log.
type sharedLog struct {
	mutex sync.Mutex
	out   io.Writer
}

func (l *sharedLog) Write(p []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.out.Write(p)
}

// syncer is one sync, under the writer's lock.
type syncer struct {
	Config
	writer         *store.Writer
	inScan, forced bool
	client         *httpclient.Client
	outcomes       []Outcome
}

func (c Config) clientOptions(inScan bool) httpclient.Options {
	options := c.patience
	options.UserAgent, options.SpoolFolder = "fscan/"+cmp.Or(c.Version, "dev"), filepath.Dir(c.Path)
	if inScan {
		options.Connect = cmp.Or(options.Connect, 3*time.Second)
		options.Silence = cmp.Or(options.Silence, scanBudget)
		options.MaxRetryAfter = cmp.Or(options.MaxRetryAfter, scanBudget)
	}
	return options
}

func (s *syncer) run(ctx context.Context, names []string) error {
	s.client = httpclient.New(s.clientOptions(s.inScan))
	defer s.client.Close()
	if slices.Contains(names, record.Snapshot) {
		return s.syncSnapshot(ctx)
	}
	advisories := slices.DeleteFunc(sources(), func(src source) bool {
		return record.Enriches(src.name) || !slices.Contains(names, src.name)
	})
	if err := s.fetchAll(ctx, advisories, nil); err != nil {
		return err
	}
	return s.enrich(ctx, names)
}

// enrich runs the enriching sources among names, now that the CVE ids are known. In
// a scan it adds those that are not due but lack rows for new ids.
func (s *syncer) enrich(ctx context.Context, names []string) error {
	allowed := names
	if s.inScan {
		allowed = s.defaultSources(true)
	}
	enrichers := slices.DeleteFunc(sources(), func(src source) bool {
		return !record.Enriches(src.name) || !slices.Contains(allowed, src.name)
	})
	if len(enrichers) == 0 {
		return nil
	}
	cves, err := s.knownCVEs(s.writer.Store)
	if err != nil {
		return err
	}
	current := cves.digest()
	enrichers = slices.DeleteFunc(enrichers, func(src source) bool {
		stored := s.writer.Source(src.name)
		return !slices.Contains(names, src.name) && (stored.CVEs == current || s.resting(stored))
	})
	if s.inScan && s.networkIsDead() {
		for i := range enrichers {
			enrichers[i].fetch = func(context.Context, *task) (update, error) {
				return update{Partial: true, Note: "put off, since the other services did not answer"}, nil
			}
		}
	}
	return s.fetchAll(ctx, enrichers, cves)
}

// networkIsDead reports whether several services were tried and every one timed out.
func (s *syncer) networkIsDead() bool {
	return len(s.outcomes) > 1 && !slices.ContainsFunc(s.outcomes, func(o Outcome) bool {
		return !errors.Is(o.Err, context.DeadlineExceeded)
	})
}

type cveSet map[string]bool

func (set cveSet) digest() string { return digest(slices.Sorted(maps.Keys(set))) }

// knownCVEs returns the CVE ids of all advisories, those that --online has fetched included.
func (c Config) knownCVEs(s *store.Store) (cveSet, error) {
	cves := make(cveSet)
	add := func(h store.Head) bool {
		for _, id := range append([]string{h.ID}, h.Aliases...) {
			if !h.Withdrawn && record.IsCVE(id) {
				cves[id] = true
			}
		}
		return false
	}
	for _, r := range baseline.All() {
		add(store.Head{ID: r.ID, Aliases: r.Aliases})
	}
	for _, name := range slices.DeleteFunc(record.Sources(), record.Enriches) {
		if _, err := s.Heads(name, add); err != nil {
			return nil, err
		}
	}
	if c.Online != nil {
		c.Online.prefetch(c.packages())
		for _, h := range c.Online.heads() {
			add(h)
		}
	}
	if cache, err := store.Open(c.Path + onlineSuffix); err == nil {
		defer cache.Close()
		_, _ = cache.Heads(onlineSource, add) // only a cache
	}
	return cves, nil
}

// fetchAll runs sources side by side and stores what they bring in one commit.
func (s *syncer) fetchAll(ctx context.Context, list []source, cves cveSet) error {
	if len(list) == 0 {
		return nil
	}
	changes, outcomes := make([]store.Change, len(list)), make([]Outcome, len(list))
	var running sync.WaitGroup
	for i, src := range list {
		running.Go(func() { changes[i], outcomes[i] = s.fetch(ctx, src, cves) })
	}
	running.Wait()
	s.outcomes = append(s.outcomes, outcomes...)
	return s.writer.Commit(append(changes, local.ForgetSnapshot())...)
}

func (s *syncer) fetch(ctx context.Context, src source, cves cveSet) (store.Change, Outcome) {
	stored, current := s.writer.Source(src.name), cves.digest()
	allowed, fetchCtx := s.timeFor(stored), ctx
	if !src.ownClock {
		var cancel context.CancelFunc
		fetchCtx, cancel = withTime(ctx, allowed)
		defer cancel()
	}
	u, err := src.fetch(fetchCtx, &task{
		Config: s.Config, Client: s.client, State: stored.State,
		InScan: s.inScan, Forced: s.forced, Stale: s.stale(stored), Time: allowed,
		Stored: func() ([]record.Record, error) { return s.writer.Records(src.name) },
		CVEs:   cves, NewCVEs: cves != nil && stored.CVEs != current,
		store: s.writer.Store,
	})

	change := store.Change{Source: src.name, Status: s.attempted(stored.Status, err, u.soon || ctx.Err() != nil)}
	outcome := Outcome{Source: src.name, Err: err}
	if err != nil && !u.Partial {
		return change, outcome
	}
	if cves != nil {
		u.Records = slices.DeleteFunc(u.Records, func(row record.Record) bool { return !cves[row.ID] })
	}
	change.Records, change.Delete, change.Replace = u.batch, u.Delete, u.Replace
	if u.batch == nil {
		change.Records = store.NewBatch(src.name, u.Records...)
	}
	if u.State != nil {
		change.Status.State = u.State
	}
	change.Status.Newest = cmp.Or(u.Newest, change.Status.Newest)
	change.Status.Note, outcome.Note = u.Note, u.Note
	if outcome.Complete = !u.Partial; outcome.Complete {
		change.Status.UpdatedAt, change.Status.CVEs = change.Status.AttemptedAt, current
		outcome.Note = joinNotes(u.Note, frozenNote(change.Status))
		change.Status.Note = outcome.Note
	}
	return change, outcome
}

// frozenNote is what `db sync` and `db status` say where a scan warns of a frozen source.
func frozenNote(status store.Status) string {
	if status.FrozenSince().IsZero() {
		return ""
	}
	return "its newest record is from " + status.Newest.UTC().Format(time.DateOnly) + ", so its server seems to have stopped updating"
}

// timeFor returns how long a source may take, or 0 for as long as it needs. Each has its
// own time, so that none takes another's.
func (s *syncer) timeFor(stored store.Source) time.Duration {
	switch stale := s.stale(stored); {
	case !s.inScan, stale && slices.Contains(s.Required, stored.Name):
		return 0
	case stale && !stored.AttemptedAt.IsZero(): // so that a slow link does not keep it stale for ever
		return catchUpBudgets * s.budget
	}
	return s.budget
}

// withTime limits ctx, unless allowed is 0.
func withTime(ctx context.Context, allowed time.Duration) (context.Context, context.CancelFunc) {
	if allowed == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, allowed)
}

// attempted notes an attempt in a status. With soon, the source gets no rest.
func (s *syncer) attempted(status store.Status, err error, soon bool) store.Status {
	status.AttemptedAt, status.RetryAt, status.Route, status.Error = s.Now().UTC(), time.Time{}, s.route(), ""
	if soon {
		status.Route = ""
	}
	if status.NoContact = httpclient.NoContact(err); err != nil {
		status.Error = err.Error()
	}
	if refusal, ok := errors.AsType[*httpclient.StatusError](err); ok {
		if wait, told := httpclient.RetryAfter(refusal.Header); told {
			status.RetryAt = status.AttemptedAt.Add(wait)
		}
	}
	return status
}
