package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/report"
)

// The rows that say how many commits the others are out of.
const (
	reviewed       = "Commits replayed"
	recordsScripts = "Commits whose format records install scripts"
)

var rows = []string{
	reviewed, recordsScripts, string(facts.AddressMismatch), string(facts.ContentChanged), string(facts.UnlockedChange),
	string(facts.UnverifiedChange),
	string(report.InstallScript), string(report.NewSource), string(report.NewHost),
	string(report.HashWeakened), string(report.GainedDependency), string(report.Downgrade),
}

// tally counts commits, by their format and by what came up in them.
type tally map[lockfile.Format]map[string]int

func (t tally) add(format lockfile.Format, seen map[string]bool) {
	if t[format] == nil {
		t[format] = map[string]int{}
	}
	for row := range seen {
		t[format][row]++
	}
}

func (t tally) total(row string) (sum int) {
	for _, counts := range t {
		sum += counts[row]
	}
	return sum
}

func (t tally) write(w io.Writer) {
	formats := slices.Sorted(maps.Keys(t))
	fmt.Fprint(w, "| |")
	for _, format := range formats {
		fmt.Fprintf(w, " %s |", format)
	}
	fmt.Fprintf(w, " All | Rate |\n|%s\n", strings.Repeat(" --- |", len(formats)+3))
	for _, row := range rows {
		title, outOf := "`"+row+"`", t.total(reviewed)
		if row == reviewed || row == recordsScripts {
			title = row
		} else if row == string(report.InstallScript) {
			outOf = t.total(recordsScripts)
		}
		fmt.Fprintf(w, "| %s |", title)
		for _, format := range formats {
			fmt.Fprintf(w, " %d |", t[format][row])
		}
		fmt.Fprintf(w, " %d | %.1f%% |\n", t.total(row), 100*float64(t.total(row))/float64(max(outOf, 1)))
	}
}
