package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fscan-dev/fscan"
	"github.com/fscan-dev/fscan/internal/render"
	"github.com/fscan-dev/fscan/internal/scan"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

func (f *scanFlags) addAccept(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.terms.Reason, "accept", "", "add an ignore with this `REASON` to the policy for each blocking finding but malware")
	flags.Var((*date)(&f.terms.Until), "until", "with --accept, the last `DATE` on which the ignores hold")
	flags.StringVar(&f.terms.Owner, "owner", "", "with --accept, the `NAME` of who answers for them")
}

// accept writes the ignores of --accept, if it is given, and returns the lines that tell of it.
// It does so for the files that it wrote even if another failed.
func (a *app) accept(command *cobra.Command, f *scanFlags, options fscan.Options, outputs []output) ([]string, error) {
	switch given := command.Flags().Changed; {
	case !given("accept") && slices.ContainsFunc([]string{"until", "owner"}, given):
		return nil, errors.New("--until and --owner describe the ignores that --accept writes; add --accept REASON")
	case !given("accept"):
		return nil, nil
	case given("owner") && strings.TrimSpace(f.terms.Owner) == "":
		return nil, errors.New("--owner is empty; name a person or a team")
	}
	backlog, err := scan.PlanBacklog(command.Context(), scan.Options(options), f.terms)
	if err = cmp.Or(a.refuseOverwrites(outputs), err); err != nil {
		return nil, err
	}
	if !backlog.Report.Complete && !f.allowIncomplete {
		a.printNotices(nil, backlog.Report.Problems)
		return nil, errors.New("nothing was accepted, since findings may be missing; mend the problems, or add --allow-incomplete")
	}
	var lines []string
	for _, file := range backlog.Files {
		if err := file.Write(); err != nil {
			return lines, err
		}
		lines = append(lines, render.DescribeAcceptance(file.Path, file.Added, file.Renewed, f.terms.Until.Format(time.DateOnly)))
	}
	return append(lines, render.AcceptanceNotes(backlog.Report, len(lines) > 0)...), nil
}

func (a *app) printAccepted(lines []string) {
	for _, line := range lines {
		fmt.Fprintln(a.stderr, "fscan:", plaintext.Line(line))
	}
}
