package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/render/explain"
	"github.com/fscan-dev/fscan/internal/scan"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/report"
)

func (a *app) explainCommand() *cobra.Command {
	var f optionFlags
	format := report.Console
	command := &cobra.Command{
		Use:   "explain ID [PATH]",
		Short: "Show all that is known of one advisory, and whether some code meets it",
		Long: `Show an advisory's description, affected versions, fixes, scores, sources and
dates, when its flaw applies, and any workaround. ID is any of its ids, in any
letter case. It exits 2 if none has that id.

Given the folder of a package.json or deno.json, it also says whether that code
uses the flaw, whatever version is installed.`,
		Example: "  fscan explain CVE-2026-120215 ./\n  fscan explain ghsa-h3vp-4jfr-v364 --offline --format json",
		Args: func(command *cobra.Command, args []string) error {
			if len(args) == 0 || len(args) > 2 || strings.TrimSpace(args[0]) == "" {
				return usageError(command, errors.New("explain takes one GHSA, CVE, EUVD or MAL id, and perhaps a project's folder"))
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			options, err := a.options(command, &f, args[1:])
			if err != nil {
				return err
			}
			known, err := scan.OpenAdvisoriesFor(command.Context(), scan.Options(options), args[0])
			if err != nil {
				return err
			}
			defer known.Close()
			for _, source := range slices.Sorted(maps.Keys(known.SyncErrors)) {
				fmt.Fprintf(a.stderr, "warning: %s could not be refreshed: %s\n", source, plaintext.Line(known.SyncErrors[source]))
			}
			found, err := known.Find(args[0])
			if err = cmp.Or(err, known.OnlineError()); err != nil {
				return err
			}
			if len(found) == 0 {
				return unknownAdvisory(args[0], known.Sources())
			}
			triggers, err := scan.Triggers(command.Context(), scan.Options(options), found)
			if err != nil {
				return err
			}
			for _, trigger := range triggers {
				for _, w := range trigger.Warnings {
					fmt.Fprintf(a.stderr, "warning: %s:%d: %s\n", plaintext.Line(w.Path), w.Line, plaintext.Line(w.Message))
				}
			}
			explanation := explain.New(found, triggers, known.Sources())
			return a.print(func(w io.Writer) error {
				if format == report.JSON {
					return plaintext.WriteJSON(w, explanation)
				}
				return explanation.Write(w, a.width())
			})
		},
	}
	addChoice(command, &format, "format", []report.Format{report.Console, report.JSON}, "the `FORMAT`: console or json")
	command.Flags().StringVar(&f.Config, "config", "", "take further usage rules from the policy in `FILE`")
	f.addDatabase(command)
	f.addEarlyWarnings(command, earlyWarningsUsage)
	return command
}

func unknownAdvisory(id string, sources []advisories.Source) error {
	var searched []string
	for _, s := range sources {
		if s.Advisories > 0 {
			searched = append(searched, s.Name)
		}
	}
	return fmt.Errorf("no npm advisory has the id %q (searched: %s); it may be withdrawn, or newer than the data, which fscan db sync updates",
		id, strings.Join(searched, ", "))
}
