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
	"time"

	"github.com/fscan-dev/fscan/internal/db/local"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
)

const (
	// freshFor is how long a scan uses data without refreshing it.
	freshFor = 6 * time.Hour
	// restFor is how long scans leave a source alone after an attempt that fell short.
	// A service's Retry-After lengthens it, up to longestRest.
	restFor     = 15 * time.Minute
	longestRest = 24 * time.Hour
	// scanBudget bounds a refresh inside a scan, apart from the first download.
	scanBudget = 8 * time.Second
)

// Refresh brings up to date, for a scan, the sources that are due, or all of them
// with force. It returns those whose last attempt failed, now or a short while ago.
func Refresh(ctx context.Context, cfg Config, force bool) []Failure {
	cfg = cfg.withDefaults()
	wanted := cfg.defaultSources(true)
	before, err := store.OpenOrEmpty(cfg.Path)
	if err != nil {
		return nil // the scan meets the same error when it opens the database
	}
	before.Close()
	if !force && !slices.ContainsFunc(wanted, func(name string) bool { return cfg.due(before.Source(name)) }) {
		return failuresOf(before, wanted)
	}

	// With nothing to scan by, it is worth waiting for another process's download.
	lockCtx := ctx
	if hasMainData(before) {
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
	if len(due) > 0 {
		s := &syncer{Config: cfg, writer: w, inScan: true}
		if err := s.run(ctx, due); err != nil {
			return []Failure{{Source: due[0], Err: err}}
		}
	}
	return failuresOf(w.Store, wanted)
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
		return name == record.Limbo && !c.Limbo || needsToken && githubToken(c) == ""
	})
}

func (c Config) due(s store.Source) bool {
	return !c.within(s.UpdatedAt, freshFor) && !c.resting(s)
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
	for _, name := range []string{"OSV", "NVD", "CVE", "GITHUB", "LIMBO", "EUVD", "KEV", "EPSS", "SNAPSHOT"} {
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
