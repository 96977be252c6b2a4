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

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/db/feeds"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/text/terminal"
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
	online   *feeds.Online
	// lacksMalware is set for a search for malware in advisories that know of none.
	lacksMalware bool
	// byPackage holds a packageAdvisories for each name that has any.
	byPackage sync.Map
	// node reads the source of that name when a scan first meets a pin.
	node func() (advisories.Node, error)
}

// question is what a run will ask of the advisories, so that a refresh can put that first.
type question struct {
	// packages is called only if a refresh needs the names.
	packages func() []string
	id       string
}

// OpenAdvisoriesFor opens the advisories to look for one by its id. The caller must Close them.
func OpenAdvisoriesFor(ctx context.Context, options Options, id string) (*Advisories, error) {
	return openAdvisories(ctx, options, question{id: id})
}

// openAdvisories refreshes the database if that is due, and opens it.
func openAdvisories(ctx context.Context, options Options, q question) (*Advisories, error) {
	options, err := options.settled()
	if err = cmp.Or(err, options.checkSources()); err != nil {
		return nil, err
	}
	config, err := options.Feeds()
	if err != nil {
		return nil, err
	}
	if options.Online && config.Path == record.Builtin {
		return nil, errors.New("--online asks OSV, and --db builtin is the baseline alone; drop one of the two")
	}
	a := &Advisories{Database: advisories.Builtin(), SyncErrors: map[string]string{}, options: options, required: options.RequireSources}
	if config.Path != record.Builtin && a.required == nil {
		a.required = []string{record.OSV}
	}
	if options.EarlyWarnings == Block {
		// A gate on a source that is absent would pass everything.
		a.required = append(slices.Clone(a.required), record.Limbo)
	}
	if config.Path != record.Builtin {
		if !options.Offline {
			a.refresh(ctx, config, q)
		}
		if err := a.open(config.Path); err != nil {
			a.Close()
			return nil, err
		}
	}
	if slices.Contains(options.Only, onlyMalware) {
		hasMalware, err := a.HasMalware()
		if err != nil {
			a.Close()
			return nil, err
		}
		a.lacksMalware = !hasMalware
	}
	a.node = sync.OnceValues(a.Node)
	a.now = options.Now()
	a.sources = a.Sources()
	return a, nil
}

func (a *Advisories) refresh(ctx context.Context, config feeds.Config, q question) {
	config.Packages = q.packages
	config.Required = a.required
	config.MaxAge = max(a.options.MaxAge, 0)
	config.Urgent = a.options.Since != "" || a.options.History || a.options.Installed
	if a.options.Online {
		a.online = feeds.NewOnline(ctx, config)
		config.Online = a.online
		for _, id := range append([]string{q.id}, a.options.Only...) {
			if id != "" && id != onlyMalware {
				a.online.AskAbout(id)
			}
		}
	}
	for _, failure := range feeds.Refresh(ctx, config, a.options.Refresh) {
		a.SyncErrors[failure.Source] = failure.Err.Error()
	}
}

func (a *Advisories) open(path string) error {
	// Without the file, the report says which required sources are missing.
	if database, err := advisories.Open(path); err == nil {
		a.Database = database
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if a.online != nil {
		record.UseService(a.Database, a.online)
	}
	return nil
}

// OnlineError returns why OSV's answers so far are incomplete, if it was asked.
func (a *Advisories) OnlineError() error {
	if a.online == nil {
		return nil
	}
	return a.online.Err()
}

// Close releases the database and the connections.
func (a *Advisories) Close() {
	a.Database.Close()
	if a.online != nil {
		a.online.Close()
	}
}

// Feeds returns what syncing needs. Its Path is record.Builtin for the baseline alone.
func (o Options) Feeds() (feeds.Config, error) {
	o, err := o.settled()
	config := feeds.Config{
		Path: cmp.Or(o.Database, o.Getenv("FSCAN_DB")), Getenv: o.Getenv, Now: o.Now, Version: o.Version,
		Log: o.Log, Terminal: terminal.Is(o.Log),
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
	if o.Online && o.Offline {
		return errors.New("--online needs the network, which --offline forbids; drop one of the two")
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
