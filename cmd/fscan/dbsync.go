package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fscan-dev/fscan"
	"github.com/fscan-dev/fscan/internal/db/feeds"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

func (a *app) dbSyncCommand(f *dbFlags) *cobra.Command {
	var names []string
	var options optionFlags
	command := &cobra.Command{
		Use:   "sync",
		Short: "Bring the database up to date, and repair it if it is damaged",
		Long: `Bring the database up to date, and repair it if it is damaged.

The first sync downloads OSV's npm export, about 220 MB; later ones fetch only what
changed. With FSCAN_SNAPSHOT_URL set and no --source, that snapshot is fetched instead.

A source that fails keeps its old data. The exit code is 0 if every source is up to
date, 3 if some are not, and 2 if all failed.`,
		Example: "  fscan db sync\n  fscan db sync --source cve --source github",
		Args:    takes(0, 0, "no arguments; choose sources with --source"),
		RunE: func(command *cobra.Command, _ []string) error {
			options.Database, options.Offline = f.db, f.offline
			outcomes, err := fscan.Sync(command.Context(), a.inWorld(options.Options), names...)
			return cmp.Or(err, a.reportSync(outcomes))
		},
	}
	command.Flags().StringSliceVar(&names, "source", nil,
		"sync only the source with this `NAME` (repeatable): "+strings.Join(feeds.Names(), ", "))
	completions := cobra.FixedCompletions(feeds.Names(), cobra.ShellCompDirectiveNoFileComp)
	_ = command.RegisterFlagCompletionFunc("source", completions) // the flag exists
	options.addEarlyWarnings(command, "also sync the limbo source; `MODE` matters only to scans")
	return command
}

func (a *app) reportSync(outcomes []fscan.Synced) error {
	var lines []string
	for _, o := range outcomes {
		state := "up to date"
		switch {
		case o.Err != nil:
			state = "failed"
		case !o.Complete:
			state = "not finished"
		}
		if slices.Contains(record.Sources(), o.Source) {
			state += ", " + countRecords(o.Source, o.Count)
		}
		if o.Note != "" {
			state += " (" + o.Note + ")"
		}
		lines = append(lines, fmt.Sprintf("%-8s %s", o.Source, state))
	}
	err := a.printLines(lines...)
	for _, o := range outcomes {
		if !o.Complete {
			a.exit = exitIncomplete
			a.printError(fmt.Errorf("%s: %w", o.Source, cmp.Or(o.Err, errors.New("not finished; the next sync carries on"))))
		}
	}
	return err
}

// countRecords words a count of advisories, or of the CVEs that a source has rows about.
func countRecords(source string, n int) string {
	if record.Enriches(source) {
		return plaintext.Count(n, "CVE")
	}
	return plaintext.Count(n, "advisory")
}
