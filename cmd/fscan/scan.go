package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fscan-dev/fscan"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/internal/scan"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/report"
)

type scanFlags struct {
	optionFlags
	counts  string
	format  report.Format
	outputs []string
	verbose bool
	terms   policy.Terms
}

func (a *app) scanCommand() *cobra.Command {
	f := &scanFlags{format: report.Console}
	command := &cobra.Command{
		Use:   "fscan [PATH...]",
		Short: "Scan JavaScript lockfiles for vulnerable packages",
		Long: `fscan scans the lockfiles of npm, pnpm, yarn, bun and deno for vulnerable
packages, and says what to upgrade to. A PATH is a folder to search, a lockfile,
an SBOM, a package as NAME@VERSION, or - for standard input. The default is ./

Exit codes:
  0  complete, and nothing blocks
  1  a finding blocks
  2  nothing could be scanned
  3  nothing blocks, but the scan is incomplete`,
		Example: `  fscan ./
  fscan --omit dev --fail-on high
  fscan --since origin/main -o sarif=fscan.sarif
  fscan --history ~/src/*`,
		Args: refuseMistypedCommand,
		RunE: func(command *cobra.Command, paths []string) error { return a.scan(command, f, paths) },
		// Paths, beside the subcommands that cobra adds.
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
	}
	flags := command.Flags()
	flags.SortFlags = false
	formats := choice[report.Format]{choices: report.Formats()}.words()
	addChoice(command, &f.format, "format", report.Formats(), "the report's `FORMAT`: "+strings.Join(formats, ", "))
	flags.StringArrayVarP(&f.outputs, "output", "o", nil, "write the report to `FILE`; FORMAT=FILE writes that format as well (repeatable)")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "show every finding, with all its paths and links")
	f.addPolicy(command)
	f.addAccept(command)
	flags.StringVar(&f.Since, "since", "", "only findings that `GITREF` did not have can block; policy is read from it too")
	addChoice(command, &f.Review, "review", []string{policy.ReviewWarn, policy.ReviewBlock},
		"with --since, whether a flagged change blocks; `MODE` is warn (default) or block")
	flags.BoolVar(&f.AllowUnverified, "allow-unverified", false, "with --since, accept what fscan cannot verify, once a maintainer has looked")
	f.addReading(command)
	f.addInstalled(command)
	flags.BoolVar(&f.History, "history", false, "search every commit's lockfiles, for malware unless --only says otherwise")
	flags.Var((*date)(&f.HistoryFrom), "history-from", "with --history, keep only what was there on or after `DATE`")
	f.addMatching(command)
	f.addActionFlags(command)
	flags.Bool("version", false, "print fscan's version")
	return command
}

// refuseMistypedCommand tells a mistyped command from a missing path.
func refuseMistypedCommand(command *cobra.Command, args []string) error {
	if len(args) == 0 || args[0] == "-" || strings.ContainsAny(args[0], `/\.@:`) {
		return nil
	}
	if _, err := os.Lstat(args[0]); err == nil {
		return nil
	}
	command.SuggestionsMinimumDistance = 2
	hint := "name a project's folder or a lockfile"
	if suggestions := command.SuggestionsFor(args[0]); len(suggestions) > 0 {
		hint = "did you mean fscan " + suggestions[0] + "?"
	}
	return usageError(command, fmt.Errorf("%s does not exist, and is not a command; %s", args[0], hint))
}

func (a *app) scan(command *cobra.Command, f *scanFlags, paths []string) error {
	outputs, err := planOutputs(f.format, f.outputs)
	if err != nil {
		return err
	}
	options, err := a.options(command, &f.optionFlags, paths)
	if err != nil {
		return err
	}
	options.Components = slices.ContainsFunc(outputs, func(o output) bool { return o.format == report.HTML })
	options.Licenses = slices.ContainsFunc(outputs, func(o output) bool { return o.format == report.CycloneDX || o.format == report.SPDX })
	a.spareInputs(options)
	if slices.ContainsFunc(outputs, func(o output) bool { return o.file != "" }) {
		options.OnRead = a.spared.add
	}
	if err := a.refuseOverwrites(outputs); err != nil {
		return err
	}
	accepted, err := a.accept(command, f, options, outputs)
	defer a.printAccepted(accepted) // After the report, which would scroll it away.
	if err != nil {
		return err
	}
	// The scan after --accept shows what the next one will, with the advisories that it has just refreshed.
	options.Refresh = options.Refresh && accepted == nil
	r, err := fscan.Scan(command.Context(), options)
	// Only now is it known which settings and source the scan reads.
	if err = cmp.Or(a.refuseOverwrites(outputs), err); err != nil {
		return err
	}
	if outputs[0] != (output{format: report.Console}) {
		a.printNotices(r.Warnings, r.Problems)
	}
	a.exit = f.exitCode(r.Blocking() > 0, r.Complete)
	err = a.writeReports(r, outputs, report.Options{
		Version: buildVersion(), Now: a.now(), RepositoryPath: scan.Options(options).RepositoryPaths(),
		ReadFile: os.ReadFile, Verbose: f.verbose,
	})
	if err != nil {
		return err
	}
	return f.writeCounts(r)
}

// printNotices tells standard error what no console report is there to show.
func (a *app) printNotices(warnings, problems []report.Notice) {
	for _, warning := range warnings {
		fmt.Fprintln(a.stderr, "fscan: warning:", plaintext.Line(warning.String()))
	}
	for _, problem := range problems {
		fmt.Fprintln(a.stderr, "fscan: incomplete:", plaintext.Line(problem.String()))
	}
}
