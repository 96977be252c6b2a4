package feeds

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fscan-dev/fscan/internal/db/local"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

const (
	// freshFor is how long a scan uses data without refreshing it.
	freshFor = 6 * time.Hour
	// urgentFreshFor takes its place for osv under Config.Urgent. OSV exports this often.
	urgentFreshFor = 15 * time.Minute
	// restFor is how long scans leave a source alone after an attempt that fell short.
	// A service's Retry-After lengthens it, up to longestRest.
	restFor     = 15 * time.Minute
	longestRest = 24 * time.Hour
	// scanBudget bounds one source's routine refresh inside a scan. One that would be
	// stale gets catchUpBudgets of them or, if the scan requires it, all it needs.
	scanBudget     = 8 * time.Second
	catchUpBudgets = 15
)

// Refresh brings up to date, for a scan, the sources that are due, or all of them
// with force. It returns those whose last attempt failed, now or a short while ago.
func Refresh(ctx context.Context, cfg Config, force bool) []Failure {
	cfg = cfg.withDefaults()
	if cfg.Online != nil {
		var asking sync.WaitGroup
		asking.Go(func() { cfg.Online.prefetch(cfg.packages()) })
		defer cfg.Online.Ask(cfg.packages()) // the rest of it depends on what the other sources bring
		defer asking.Wait()
	}
	wanted := cfg.defaultSources(true)
	before, err := store.OpenOrEmpty(cfg.Path)
	if err != nil {
		return nil // the scan meets the same error when it opens the database
	}
	anyDue := force || slices.ContainsFunc(wanted, func(name string) bool { return cfg.due(before.Source(name)) }) || cfg.lacksRows(before)
	before.Close()
	if !anyDue {
		return failuresOf(before, wanted)
	}

	// With nothing to scan by, it is worth waiting for another process's download.
	lockCtx := ctx
	if !cfg.lacksData(before) {
		var cancel context.CancelFunc
		lockCtx, cancel = context.WithTimeout(ctx, cfg.budget)
		defer cancel()
	}
	w, err := local.Lock(lockCtx, cfg.local())
	if err != nil {
		return []Failure{{Source: wanted[0], Err: err}}
	}
	defer w.Unlock()
	if err := w.Load(); err != nil {
		return []Failure{{Source: wanted[0], Err: err}}
	}
	due := slices.DeleteFunc(slices.Clone(wanted), func(name string) bool {
		justTried := !w.Source(name).AttemptedAt.Equal(before.Source(name).AttemptedAt)
		return !cfg.due(w.Source(name)) && (!force || justTried)
	})
	if len(due) > 0 || cfg.Online != nil {
		s := &syncer{Config: cfg, writer: w, inScan: true, forced: force}
		if err := s.run(ctx, due); err != nil {
			return []Failure{{Source: wanted[0], Err: err}}
		}
	}
	return failuresOf(w.Store, wanted)
}

// lacksData reports whether a scan by s would be incomplete for want of a required source.
func (c Config) lacksData(s *store.Store) bool {
	return c.Online == nil && !hasMainData(s) || slices.ContainsFunc(c.Required, func(name string) bool {
		return slices.Contains(Names(), name) && (name != record.OSV || c.Online == nil) && c.stale(s.Source(name))
	})
}

// lacksRows reports whether --online has brought CVEs that an enriching source has not been read for.
func (c Config) lacksRows(s *store.Store) bool {
	if c.Online == nil || c.snapshotURL() != "" {
		return false
	}
	cves, err := c.knownCVEs(s)
	return err == nil && slices.ContainsFunc(Names(), func(name string) bool {
		return record.Enriches(name) && s.Source(name).CVEs != cves.digest() && !c.resting(s.Source(name))
	})
}

func hasMainData(s *store.Store) bool {
	return s.Source(record.OSV).Count > 0 || !s.Source(record.Snapshot).UpdatedAt.IsZero()
}

func failuresOf(s *store.Store, names []string) []Failure {
	var failures []Failure
	for _, name := range names {
		if message := s.Source(name).Error; message != "" {
			failures = append(failures, Failure{Source: name, Err: errors.New(message)})
		}
	}
	// A dead network is one fault, and the same message for all makes it one warning.
	reached := func(f Failure) bool { return !s.Source(f.Source).NoContact }
	mainSourcesFailed := len(failures) > 1 && failures[0].Source == record.OSV && failures[1].Source == record.CVE
	if mainSourcesFailed && !slices.ContainsFunc(failures, reached) {
		dead := fmt.Errorf("the network seems to be down (%w); `fscan db sync` tries again", failures[0].Err)
		for i := range failures {
			failures[i].Err = dead
		}
	}
	return failures
}

// defaultSources returns what a sync covers when no source is named.
func (c Config) defaultSources(inScan bool) []string {
	if c.snapshotURL() != "" {
		return []string{record.Snapshot}
	}
	return slices.DeleteFunc(Names(), func(name string) bool {
		needsToken := name == record.GitHub && inScan // without one, the allowance is too small
		replaced := name == record.OSV && c.Online != nil
		return replaced || name == record.Limbo && !c.Limbo || needsToken && githubToken(c) == ""
	})
}

func (c Config) due(s store.Source) bool {
	if s.Name == record.GitHub && s.Error == "" && ownRepositoryIsDue(c, s) {
		return true
	}
	period := freshFor
	if c.Urgent && s.Name == record.OSV {
		period = urgentFreshFor
	}
	return (c.stale(s) || !c.within(s.UpdatedAt, period)) && !c.resting(s)
}

// stale reports whether the scan would find a source absent or too old.
func (c Config) stale(s store.Source) bool {
	return s.UpdatedAt.IsZero() || c.MaxAge > 0 && !c.within(s.UpdatedAt, c.MaxAge)
}

// resting keeps a scan from waiting for the dead network that the one before it met, unless the
// user has changed the way there.
func (c Config) resting(s store.Source) bool {
	rest := max(restFor, min(s.RetryAt.Sub(s.AttemptedAt), longestRest))
	return s.AttemptedAt.After(s.UpdatedAt) && c.within(s.AttemptedAt, rest) && s.Route == c.route()
}

// within allows for clocks that disagree a little; a date well ahead is not fresh.
func (c Config) within(t time.Time, period time.Duration) bool {
	age := c.Now().Sub(t)
	return age < period && age > -time.Hour
}

// route is a digest of the settings that decide whether the services can be reached.
func (c Config) route() string {
	var settings []string
	for _, name := range []string{"OSV", "NVD", "CVE", "GITHUB", "LIMBO", "NODE", "NODE_SCHEDULE", "EUVD", "KEV", "EPSS", "SNAPSHOT"} {
		settings = append(settings, c.Getenv("FSCAN_"+name+"_URL"))
	}
	for _, name := range []string{"HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "FSCAN_SNAPSHOT_TOKEN"} {
		settings = append(settings, cmp.Or(c.Getenv(name), c.Getenv(strings.ToLower(name))))
	}
	return digest(settings)[:6] // too short to confirm a guess at a secret
}

func digest(list []string) string {
	sum := sha256.Sum256([]byte(strings.Join(list, "\n")))
	return hex.EncodeToString(sum[:8])
}
