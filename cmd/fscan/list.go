package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/fscan-dev/fscan/internal/render/list"
	"github.com/fscan-dev/fscan/internal/scan"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/report"
)

func (a *app) listCommand() *cobra.Command {
	var f optionFlags
	format := report.Console
	command := &cobra.Command{
		Use:   "list [PATH...]",
		Short: "List every package in the lockfiles",
		Long:  "List every package in the lockfiles, with its scope, source and line.\nIt needs no database and no network.",
		RunE: func(command *cobra.Command, paths []string) error {
			options, err := a.options(command, &f, paths)
			if err != nil {
				return err
			}
			listing, err := scan.List(command.Context(), scan.Options(options))
			if err != nil {
				return err
			}
			defer a.printNotices(listing.Warnings, listing.Problems)
			a.exit = f.exitCode(false, listing.Complete)
			return a.print(func(w io.Writer) error {
				if format == report.JSON {
					return plaintext.WriteJSON(w, listing)
				}
				return list.Write(w, listing)
			})
		},
	}
	addChoice(command, &format, "format", []report.Format{report.Console, report.JSON}, "the `FORMAT`: console or json")
	f.addOmit(command)
	f.addReading(command)
	f.addInstalled(command)
	acceptDatabaseFlags(command)
	return command
}

// acceptDatabaseFlags lets a command that needs no database take the flags that a
// script or alias gives to every call.
func acceptDatabaseFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.String("db", "", "no effect")
	flags.Bool("offline", false, "no effect")
	flags.Lookup("db").Hidden, flags.Lookup("offline").Hidden = true, true
}
