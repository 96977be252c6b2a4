package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// The exit codes, which are the same for every command and format.
const (
	exitOK         = 0
	exitBlocked    = 1
	exitFailed     = 2
	exitIncomplete = 3
)

// version is set by the release build.
var version string

// app is the world that the commands run in.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	getwd          func() (string, error)
	now            func() time.Time

	// exit is the code to end with if the command returns no error.
	exit int
	// spared are the files that a failed scan must not remove: those that it read, or has written itself.
	spared fileList
}

func (a *app) run(ctx context.Context, args []string) int {
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...))
	if command, err := root.ExecuteContextC(ctx); err != nil {
		if command == root {
			err = errors.Join(err, a.removeEarlierReports(root, args))
		}
		a.printError(err)
		return exitFailed
	}
	return a.exit
}

func (a *app) rootCommand() *cobra.Command {
	root := a.scanCommand()
	root.Version = buildVersion()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(a.listCommand(), a.whyCommand(), a.fixCommand(), a.explainCommand(), a.dbCommand())
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	requireSubcommands(root)
	return root
}

// requireSubcommands makes a missing or mistyped subcommand an error. Cobra would
// print the help and succeed, and a script would take that for a pass.
func requireSubcommands(root *cobra.Command) {
	for _, command := range root.Commands() {
		if command.Name() == "help" {
			command.Args = func(_ *cobra.Command, args []string) error {
				if _, rest, _ := root.Find(args); len(rest) > 0 {
					return usageError(root, fmt.Errorf("there is no command %q", rest[0]))
				}
				return nil
			}
		}
		if command.Runnable() {
			continue
		}
		command.Args = cobra.ArbitraryArgs
		command.RunE = func(command *cobra.Command, args []string) error {
			names := lists.Map(command.Commands(), (*cobra.Command).Name)
			fault := "a subcommand is missing"
			if len(args) > 0 {
				fault = fmt.Sprintf("unknown command %q", args[0])
			}
			return usageError(command, fmt.Errorf("%s; use one of: %s", fault, strings.Join(names, ", ")))
		}
	}
}

func usageError(command *cobra.Command, err error) error {
	return fmt.Errorf("%w (see %s --help)", err, command.CommandPath())
}

// printError prints each of several joined errors on a line of its own.
func (a *app) printError(err error) {
	var joined interface{ Unwrap() []error }
	if errors.As(err, &joined) && errors.Join(joined.Unwrap()...).Error() == err.Error() {
		for _, each := range joined.Unwrap() {
			a.printError(each)
		}
		return
	}
	fmt.Fprintln(a.stderr, "fscan:", plaintext.Line(err.Error()))
}

func buildVersion() string {
	if version != "" {
		return strings.TrimPrefix(version, "v")
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.0.0-dev"
}
