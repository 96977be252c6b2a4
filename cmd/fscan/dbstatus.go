package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/fscan-dev/fscan"
	"github.com/fscan-dev/fscan/internal/scan"

	"github.com/fscan-dev/fscan/internal/render/dbstatus"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

func (a *app) dbStatusCommand(f *dbFlags) *cobra.Command {
	format := "console"
	command := &cobra.Command{
		Use:   "status",
		Short: "Show each source's count, age and last error",
		Args:  takes(0, 0, "no arguments; name a database with --db"),
		RunE: func(*cobra.Command, []string) error {
			config, err := scan.Options(a.inWorld(fscan.Options{Database: f.db})).Feeds()
			if err != nil {
				return err
			}
			status, err := dbstatus.Read(config.Path)
			if err != nil {
				return err
			}
			if format == "json" {
				return a.print(func(w io.Writer) error { return plaintext.WriteJSON(w, status) })
			}
			return a.printLines(status.Lines(a.now())...)
		},
	}
	addChoice(command, &format, "format", []string{"console", "json"}, "the `FORMAT` to print: console or json")
	return command
}
