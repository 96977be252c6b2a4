package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fscan-dev/fscan/internal/render/why"
	"github.com/fscan-dev/fscan/internal/scan"
)

func (a *app) whyCommand() *cobra.Command {
	var f optionFlags
	command := &cobra.Command{
		Use:   "why NAME[@VERSION] [PATH]",
		Short: "Show how a package got in",
		Long: `Print the tree from each workspace down to a package. A branch that was already
drawn is marked (*). VERSION may be a range. It exits 2 if the package is absent.`,
		Example: "  fscan why qs\n  fscan why @fastify/reply-from@12.6.5 services/gateway",
		Args: func(command *cobra.Command, args []string) error {
			if len(args) == 0 || len(args) > 2 {
				return usageError(command, fmt.Errorf("why takes a package and at most one path, not %d arguments", len(args)))
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			options, err := a.options(command, &f, args[1:])
			if err != nil {
				return err
			}
			graphs, problems, err := scan.Graphs(command.Context(), scan.Options(options))
			if err != nil {
				return err
			}
			a.printNotices(nil, problems)
			query := why.ParseQuery(args[0])
			if found, others := query.Find(graphs); !found && len(others) > 0 {
				return fmt.Errorf("%s is not in any lockfile that was read; these are: %s", args[0], strings.Join(others, ", "))
			} else if !found {
				return fmt.Errorf("%s is not in any lockfile that was read; fscan list shows what is", args[0])
			}
			a.exit = f.exitCode(false, len(problems) == 0)
			return a.print(func(w io.Writer) error { return query.Write(w, graphs) })
		},
	}
	f.addReading(command)
	f.addInstalled(command)
	acceptDatabaseFlags(command)
	return command
}
