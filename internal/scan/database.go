package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/db/feeds"
	"github.com/fscan-dev/fscan/internal/db/record"
)

// Advisories is the database of one run, with the rules for which advisories count.
type Advisories struct {
	*advisories.Database
	// SyncErrors says why each source's refresh failed, if it did.
	SyncErrors map[string]string

	options Options
	// now is taken once, after the refresh.
	now time.Time
	// A required source that is absent or too old is a problem.
	required []string
	sources  []advisories.Source
	// byPackage holds a packageAdvisories for each name that has any.
	byPackage sync.Map
}

// OpenAdvisories refreshes the database if that is due, and opens it. The caller must
// Close the result.
func OpenAdvisories(ctx context.Context, options Options) (*Advisories, error) {
	options, err := options.settled()
	if err = cmp.Or(err, options.checkSources()); err != nil {
		return nil, err
	}
	config, err := options.Feeds()
	if err != nil {
		return nil, err
	}
	a := &Advisories{Database: advisories.Builtin(), SyncErrors: map[string]string{}, options: options, required: options.RequireSources}
	if config.Path != record.Builtin {
		if a.required == nil {
			a.required = []string{record.OSV}
		}
		if !options.Offline {
			for _, failure := range feeds.Refresh(ctx, config, options.Refresh) {
				a.SyncErrors[failure.Source] = failure.Err.Error()
			}
		}
		// Without the file, the report says which required sources are missing.
		if database, err := advisories.Open(config.Path); err == nil {
			a.Database = database
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	a.now, a.sources = options.Now(), a.Sources()
	return a, nil
}

// Feeds returns what syncing needs. Its Path is record.Builtin for the baseline alone.
func (o Options) Feeds() (feeds.Config, error) {
	o, err := o.settled()
	logFile, isFile := o.Log.(*os.File)
	config := feeds.Config{
		Path: cmp.Or(o.Database, o.Getenv("FSCAN_DB")), Getenv: o.Getenv, Now: o.Now, Version: o.Version,
		Log: o.Log, Terminal: isFile && term.IsTerminal(int(logFile.Fd())),
		Limbo: o.EarlyWarnings != "" || slices.Contains(o.RequireSources, record.Limbo),
	}
	if err != nil || config.Path != "" {
		return config, err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return config, fmt.Errorf("there is no cache folder for the database (%w); name a file with --db or FSCAN_DB, or use --db builtin", err)
	}
	config.Path = filepath.Join(cache, "fscan", "advisories.db")
	return config, nil
}

// FeedsWithFile is Feeds for work that the baseline alone cannot serve.
func (o Options) FeedsWithFile() (feeds.Config, error) {
	config, err := o.Feeds()
	if config.Path == record.Builtin {
		err = errors.New("builtin is the baseline inside fscan, not a database file; name a file with --db or FSCAN_DB")
	}
	return config, err
}

func (o Options) checkSources() error {
	if o.Refresh && o.Offline {
		return errors.New("--refresh needs the network, which --offline forbids; drop one of the two")
	}
	names := slices.Compact(slices.Sorted(slices.Values(append(feeds.Names(), record.Builtin, record.Local))))
	if o.RequireSources != nil && len(o.RequireSources) == 0 {
		return fmt.Errorf("--require-source is empty; use one of: %s", strings.Join(names, ", "))
	}
	for _, name := range o.RequireSources {
		if !slices.Contains(names, name) {
			return fmt.Errorf("--require-source: there is no source %q; use one of: %s", name, strings.Join(names, ", "))
		}
	}
	return nil
}
