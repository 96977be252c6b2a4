package main

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/fscan-dev/fscan/internal/fix"
	"github.com/fscan-dev/fscan/internal/render/fixview"
	"github.com/fscan-dev/fscan/internal/scan"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/internal/text/terminal"
	"github.com/fscan-dev/fscan/report"
)

type fixFlags struct {
	optionFlags
	options     fix.Options
	format      report.Format
	pullRequest string
}

func (a *app) fixCommand() *cobra.Command {
	f := &fixFlags{format: report.Console}
	command := &cobra.Command{
		Use:   "fix [PATH]",
		Short: "Apply the smallest upgrades that clear the findings",
		Long: `fscan fix upgrades vulnerable packages with the project's own package manager
(npm, pnpm, yarn or bun), in a temporary copy and with scripts off. It scans the
result, and writes back only what cleared findings.

Where an upgrade leaves a declared range, it compares each use of the package with
the new version. If a line would break, it tries a lower safe version, or leaves
the finding and names the line. It runs none of the project's code, except for the
command that you give to --verify.

It changes lockfiles and manifests, not node_modules. The package manager always
uses its registry: --offline concerns the advisories alone. The exit code is that
of a scan of the result.`,
		Example: `  fscan fix --dry-run
  fscan fix --omit dev --package fastify
  fscan fix --major --verify "npm test"
  fscan fix --major --allow-breaking --package express
  fscan fix --prune-overrides
  fscan fix --major --overrides --format markdown > pull-request.md`,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) > 1 {
				return usageError(command, fmt.Errorf("fix takes one PATH, not %d; name a package with --package", len(args)))
			}
			return nil
		},
		RunE: func(command *cobra.Command, paths []string) error { return a.fix(command, f, paths) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&f.options.DryRun, "dry-run", false, "show the plan and the diff, and change nothing")
	flags.BoolVar(&f.options.Major, "major", false, "allow a new major version, or a new minor one below 1.0")
	flags.BoolVar(&f.options.Overrides, "overrides", false, "add an override where no upgrade of a parent admits the fix")
	flags.BoolVar(&f.options.AllowBreaking, "allow-breaking", false,
		"apply an upgrade that is known to break a line, and list the lines to change")
	flags.StringVar(&f.options.Verify, "verify", "", "keep only the upgrades with which this shell `COMMAND` passes, in an installed copy")
	flags.BoolVar(&f.options.PruneOverrides, "prune-overrides", false, "remove the overrides that no longer change or guard anything")
	flags.StringArrayVar(&f.options.Packages, "package", nil, "fix only the package with this `NAME` (repeatable)")
	flags.StringArrayVar(&f.options.PassEnv, "pass-env", nil, "give the package manager the variable with this `NAME` (repeatable)")
	addChoice(command, &f.format, "format", []report.Format{report.Console, report.JSON, report.Markdown},
		"the `FORMAT`: console, json, or markdown for a pull request")
	flags.StringVar(&f.pullRequest, "pull-request-files", "", "write what the Action makes a pull request from to `FOLDER`")
	flags.Lookup("pull-request-files").Hidden = true
	f.addPolicy(command)
	f.addReading(command)
	f.addMatching(command)
	return command
}

func (a *app) fix(command *cobra.Command, f *fixFlags, paths []string) error {
	scanOptions, err := a.options(command, &f.optionFlags, paths)
	if err != nil {
		return err
	}
	scanner, err := scan.Open(command.Context(), scan.Options(scanOptions))
	if err != nil {
		return err
	}
	defer scanner.Close()
	scanner.KeepProjects = true

	options := f.options
	options.Scan, options.WorkDir, options.Environ = scanner.Scan, scanOptions.Dir, os.Environ()
	options.Progress = func(message string) { fmt.Fprintln(a.stderr, "fscan:", plaintext.Line(message)) }
	// A signal ends the work, not the process, so that the copy is removed and the
	// files are never half written.
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	result, err := fix.Run(ctx, options)
	stop()
	if err != nil {
		return err
	}

	for _, name := range options.Packages {
		named := func(finding report.Finding) bool { return finding.Package.Name == name }
		if !slices.ContainsFunc(result.Fixed, named) && !slices.ContainsFunc(result.Scan.Findings, named) {
			options.Progress("warning: --package " + name + " matches no finding")
		}
	}
	if err := writePullRequest(f.pullRequest, scanOptions.Dir, result); err != nil {
		return err
	}
	a.printNotices(result.Scan.Warnings, result.Scan.Problems)
	a.exit = f.exitCode(result.Scan.Blocking() > 0, result.Scan.Complete)
	return a.print(func(w io.Writer) error {
		switch f.format {
		case report.JSON:
			return plaintext.WriteJSON(w, result)
		case report.Markdown:
			return fixview.WriteMarkdown(w, result)
		default:
			return fixview.WriteConsole(terminal.NewWriter(w, min(a.width(), terminal.MaxWidth), a.wantsColor()), result)
		}
	})
}
