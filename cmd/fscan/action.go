package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/fscan-dev/fscan/internal/files/atomicfile"
	"github.com/fscan-dev/fscan/report"
)

// addActionFlags serves action.yml, which always runs the fscan of its own version.
// The flags are hidden, and no part of the command's contract.
func (f *scanFlags) addActionFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.counts, "counts", "", "write the report's counts to `FILE`, as NAME=VALUE lines")
	flags.BoolVar(&f.BlockExisting, "block-existing", false, "with --since, let the ref's findings block too")
	flags.Lookup("counts").Hidden, flags.Lookup("block-existing").Hidden = true, true
}

// writeCounts serves runners that have no JSON parser.
func (f *scanFlags) writeCounts(r *report.Report) error {
	if f.counts == "" {
		return nil
	}
	severities := map[string]int{}
	for i := range r.Findings {
		severities[r.Findings[i].Advisory.Severity]++
	}
	missingInputs := 0
	for _, problem := range r.Problems {
		// Every other problem means that a lockfile or a source went unread.
		if problem.Code != "unreadable-range" {
			missingInputs++
		}
	}
	return atomicfile.Write(f.counts, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "complete=%t\nmissing-inputs=%d\nfindings=%d\nblocking=%d\nignored=%d\ncritical=%d\nhigh=%d\nmedium=%d\nlow=%d\n",
			r.Complete, missingInputs, len(r.Findings), r.Blocking(), len(r.Ignored),
			severities["critical"], severities["high"], severities["medium"], severities["low"])
		return err
	})
}
