package main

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
	"time"

	"github.com/spf13/cobra"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/db/feeds"
	"github.com/fscan-dev/fscan/internal/scan"
)

// builtinDB stands for the baseline alone in place of a database file.
const builtinDB = "builtin"

// dataFlags choose the advisories.
type dataFlags struct {
	db               string
	offline, refresh bool
	maxAge           age
	required         []string
	asOf             date
	earlyWarnings    scan.EarlyWarnings
}

// addDatabase declares the flags of every command that reads advisories.
func (f *dataFlags) addDatabase(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.db, "db", "", "the database `FILE`, or builtin for the baseline alone (default $FSCAN_DB, else in the user's cache)")
	flags.BoolVar(&f.offline, "offline", false, "do not use the network for advisories")
	flags.BoolVar(&f.refresh, "refresh", false, "refresh the advisories first, however young they are")
}

// addMatching declares those too, and the flags that say which advisories count.
func (f *dataFlags) addMatching(command *cobra.Command) {
	f.addDatabase(command)
	flags := command.Flags()
	f.maxAge = age(7 * day)
	flags.Var(&f.maxAge, "max-age", "a required source older than `DURATION` makes the scan incomplete; 0 is no limit")
	flags.StringSliceVar(&f.required, "require-source", nil, "the `NAME` of a source that must be fresh (repeatable; default osv)")
	flags.Var(&f.asOf, "as-of", "use only advisories published by the end of `DATE`, in UTC")
	f.addEarlyWarnings(command)
}

func (f *dataFlags) addEarlyWarnings(command *cobra.Command) {
	addChoice(command, &f.earlyWarnings, "early-warnings", []scan.EarlyWarnings{scan.Warn, scan.Block}, "also show unreviewed advisories of any package; `MODE` is warn or block")
	command.Flags().Lookup("early-warnings").NoOptDefVal = string(scan.Warn)
}

// databasePath returns the database file that --db or the environment names, or builtinDB.
func (a *app) databasePath(flag string) (string, error) {
	if path := cmp.Or(flag, a.getenv("FSCAN_DB")); path != "" {
		return path, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache folder for the database (%w); name a file with --db or FSCAN_DB, or use --db builtin", err)
	}
	return filepath.Join(cache, "fscan", "advisories.db"), nil
}

func (a *app) feedsConfig(path string) feeds.Config {
	return feeds.Config{Path: path, Getenv: a.getenv, Now: a.now, Log: a.stderr, Terminal: isTerminal(a.stderr), Version: buildVersion()}
}

// openAdvisories refreshes the database if that is due, and opens it. The caller
// must close the Database of the result.
func (a *app) openAdvisories(ctx context.Context, f *dataFlags) (scan.Options, error) {
	options := scan.Options{AsOf: time.Time(f.asOf), EarlyWarnings: f.earlyWarnings, MaxAge: time.Duration(f.maxAge), Required: f.required}
	path, err := a.databasePath(f.db)
	if err = cmp.Or(err, f.check()); err != nil {
		return options, err
	}
	if path == builtinDB {
		options.Database, options.Now = advisories.Builtin(), a.now()
		return options, nil
	}
	if options.Required == nil {
		options.Required = []string{"osv"}
	}
	options.SyncErrors = map[string]string{}
	if !f.offline {
		config := a.feedsConfig(path)
		config.Limbo = f.earlyWarnings != "" || slices.Contains(f.required, "limbo")
		for _, failure := range feeds.Refresh(ctx, config, f.refresh) {
			options.SyncErrors[failure.Source] = failure.Err.Error()
		}
	}
	options.Now = a.now()
	options.Database, err = advisories.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		// The report says which required sources are missing.
		options.Database, err = advisories.Builtin(), nil
	}
	return options, err
}

func (f *dataFlags) check() error {
	if f.refresh && f.offline {
		return errors.New("--refresh needs the network, which --offline forbids; drop one of the two")
	}
	names := slices.Compact(slices.Sorted(slices.Values(append(feeds.Names(), builtinDB, "local"))))
	if f.required != nil && len(f.required) == 0 {
		return fmt.Errorf("--require-source is empty; use one of: %s", strings.Join(names, ", "))
	}
	for _, name := range f.required {
		if !slices.Contains(names, name) {
			return fmt.Errorf("--require-source: there is no source %q; use one of: %s", name, strings.Join(names, ", "))
		}
	}
	return nil
}
