package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/fscan-dev/fscan"
	"github.com/fscan-dev/fscan/internal/scan"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// dbFlags are those of every db subcommand.
type dbFlags struct {
	db      string
	offline bool
}

func (a *app) dbCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "db",
		Short: "Sync, inspect, import and export the advisory database",
		Long: `Sync, inspect, import and export the advisory database.

A scan keeps the database fresh by itself. These commands are for CI, for teams that
share one sync, for machines with no network, and for advisories of your own.`,
	}
	var f dbFlags
	flags := command.PersistentFlags()
	flags.StringVar(&f.db, "db", "", "the database `FILE` (default $FSCAN_DB, else in the user's cache)")
	// Only sync uses the network, but a script may pass --offline to everything.
	flags.BoolVar(&f.offline, "offline", false, "do not use the network")
	flags.Lookup("offline").Hidden = true
	command.AddCommand(a.dbSyncCommand(&f), a.dbStatusCommand(&f), a.dbImportCommand(&f),
		a.dbRemoveCommand(&f), a.dbExportCommand(&f), a.dbVerifyCommand(&f))
	return command
}

// databaseFile returns the file that --db or the environment names. The baseline alone is an error.
func (a *app) databaseFile(f *dbFlags) (string, error) {
	config, err := scan.Options(a.inWorld(fscan.Options{Database: f.db})).FeedsWithFile()
	return config.Path, err
}

// takes checks that a command has from least to most arguments, described by what.
func takes(least, most int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return usageError(command, fmt.Errorf("%s takes %s", command.CommandPath(), what))
		}
		return nil
	}
}

// printLines prints a db command's result.
func (a *app) printLines(lines ...string) error {
	return a.print(func(w io.Writer) error {
		for _, line := range lines {
			if _, err := fmt.Fprintln(w, plaintext.Line(line)); err != nil {
				return err
			}
		}
		return nil
	})
}
