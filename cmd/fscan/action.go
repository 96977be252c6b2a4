package main

import (
	"fmt"
	"io"
	"maps"
	"slices"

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
	flagged, blockingChanges := 0, 0
	for _, change := range r.Changes {
		if len(change.Flags) > 0 {
			flagged++
		}
		if change.Blocking {
			blockingChanges++
		}
	}
	counts := map[string]int{
		"missing-inputs": r.MissingInputs(), "findings": len(r.Findings), "blocking": r.Blocking(), "ignored": len(r.Ignored),
		"critical": severities["critical"], "high": severities["high"], "medium": severities["medium"], "low": severities["low"],
		"changes": len(r.Changes), "flagged": flagged, "blocking-changes": blockingChanges,
	}
	return atomicfile.Write(f.counts, func(w io.Writer) error {
		lines := fmt.Sprintf("complete=%t\n", r.Complete)
		for _, name := range slices.Sorted(maps.Keys(counts)) {
			lines += fmt.Sprintf("%s=%d\n", name, counts[name])
		}
		_, err := io.WriteString(w, lines)
		return err
	})
}
