package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fscan-dev/fscan/internal/db/local"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

func (a *app) dbImportCommand(f *dbFlags) *cobra.Command {
	var malware bool
	command := &cobra.Command{
		Use:   "import PATH...",
		Short: "Add advisories from an OSV export, a snapshot, JSON files or a malware list",
		Long: `Add advisories from files. All of them are stored, or none.

  An OSV export (npm/all.zip)      replaces source osv, dated by its newest record
  A snapshot from fscan db export  replaces the sources it has, and keeps their dates
  OSV, CVE 5 or GitHub JSON        files, folders and zips of under 1,000 records
                                   are added to source local
  A list, with --malware           name@version lines, a CSV or Markdown table, or JSON,
                                   is added to source local

No sync or snapshot removes what you add to local; fscan db remove does.`,
		Example: "  fscan db import team.snapshot\n  fscan db import --malware worm.csv",
		Args:    takes(1, math.MaxInt, "one or more files or folders"),
		RunE: func(command *cobra.Command, paths []string) error {
			path, err := a.databaseFile(f)
			if err != nil {
				return err
			}
			imported, err := local.Import(command.Context(), a.localConfig(path), paths, malware)
			if err != nil {
				return err
			}
			var lines []string
			for _, i := range imported {
				if i.Warning != "" {
					fmt.Fprintf(a.stderr, "warning: %s: %s\n", plaintext.Line(i.Path), i.Warning)
				}
				lines = append(lines, describeImport(i, malware))
				if malware {
					lines = append(lines, describeRows(i))
				}
			}
			return a.printLines(lines...)
		},
	}
	command.Flags().BoolVar(&malware, "malware", false, "the files list malicious packages and their versions")
	return command
}

func (a *app) localConfig(path string) local.Config {
	return local.Config{Path: path, Now: a.now, Log: a.stderr}
}

func describeImport(i local.Imported, malware bool) string {
	what := countRecords(i.Source, i.Count)
	if malware {
		what = plaintext.Count(i.Count, "malicious package")
	} else if i.IsSchedule {
		what = plaintext.Count(i.Count, "release line")
	}
	if i.Withdrawn > 0 {
		what += " and " + plaintext.Count(i.Withdrawn, "withdrawal")
	}
	line := fmt.Sprintf("Imported %s from %s into %s.", what, i.Path, i.Source)
	if !i.Date.IsZero() {
		line += " Its date is " + i.Date.Format(time.DateOnly) + "."
	}
	if i.EveryVersion > 0 {
		line += fmt.Sprintf(" Every version is flagged for %s listed without one.", plaintext.Count(i.EveryVersion, "package"))
	}
	if i.Skipped > 0 {
		line += fmt.Sprintf(" Skipped %s naming no npm package for certain.", plaintext.Count(i.Skipped, "entry"))
	}
	if i.Name != "" && i.Count+i.Withdrawn > 0 {
		line += " To undo: fscan db remove " + plaintext.ShellWord(i.Name)
	}
	return line
}

// describeRows says what became of each row of a malware list.
func describeRows(i local.Imported) string {
	line := fmt.Sprintf("Read %s of %s.", plaintext.Number(i.Rows.Checked), plaintext.Count(i.Rows.Seen, "row"))
	var leftOut []string
	for _, reason := range slices.Sorted(maps.Keys(i.Rows.LeftOut)) {
		leftOut = append(leftOut, plaintext.Count(i.Rows.LeftOut[reason], string(reason)))
	}
	if len(leftOut) > 0 {
		line += " Left out: " + strings.Join(leftOut, ", ") + "."
	}
	for _, title := range i.SafeColumns {
		line += fmt.Sprintf(" Versions under %.80q are not flagged.", title)
	}
	return line
}

func (a *app) dbRemoveCommand(f *dbFlags) *cobra.Command {
	var wholeSource bool
	command := &cobra.Command{
		Use:   "remove NAME",
		Short: "Take an import, or a whole source, out of the database",
		Long: `Take an import, or a whole source, out of the database.

An import is named after its file or folder; fscan db status lists them.`,
		Example: "  fscan db remove worm.csv\n  fscan db remove --source limbo",
		Args:    takes(1, 1, "the name of one import or source"),
		RunE: func(command *cobra.Command, args []string) error {
			path, err := a.databaseFile(f)
			if err != nil {
				return err
			}
			remove := local.Remove
			if wholeSource {
				remove = local.RemoveSource
			}
			removed, err := remove(command.Context(), a.localConfig(path), args[0])
			if err != nil {
				return err
			}
			return a.printLines(fmt.Sprintf("Removed %s: %s.", args[0], plaintext.Count(removed, "record")))
		},
	}
	command.Flags().BoolVar(&wholeSource, "source", false, "NAME is a source, such as limbo or local, and not an import")
	return command
}
