// Bench measures fscan beside osv-scanner and prints the table of
// docs/performance.md; see docs/development/benchmark.md.
// Run it on Linux, from the repository's root:
//
//	go run ./internal/dev/bench
//
// It exits with 1 if a target is missed, and with 2 if it cannot measure or the
// two tools disagree without a known reason.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"
)

// row is one line of the table.
type row struct {
	work, measured, target string
	met                    bool
}

// suite is a group of rows that -rows can select.
type suite struct {
	name    string
	measure func(*bench) ([]row, error)
}

func suites() []suite {
	return []suite{
		{"findings", (*bench).findingsRows},
		{"typical", (*bench).typicalRows},
		{"largest", (*bench).largestRows},
		{"small-data", (*bench).smallDataRows},
		{"startup", (*bench).startupRows},
		{"tenfold", (*bench).tenfoldRows},
		{"since", (*bench).sinceRows},
		{"registry", (*bench).registryRows},
		{"usage", (*bench).usageRows},
		{"loads", (*bench).loadsRows},
		{"history", (*bench).historyRows},
		{"installed", (*bench).installedRows},
		{"growth", (*bench).growthRows},
		{"thousand", (*bench).thousandRows},
		{"import", (*bench).importRows},
		{"refresh", (*bench).refreshRows},
	}
}

func main() {
	log.SetFlags(0)
	var names []string
	for _, s := range suites() {
		names = append(names, s.name)
	}
	var b bench
	rows := flag.String("rows", strings.Join(names, ","), "what to measure, separated by commas")
	flag.StringVar(&b.corpus, "corpus", cmp.Or(os.Getenv("FSCAN_BENCH_CORPUS"), "../shared"), "`folder` of lockfiles and advisories (FSCAN_BENCH_CORPUS)")
	flag.StringVar(&b.peerFolder, "peer", cmp.Or(os.Getenv("FSCAN_BENCH_PEER"), ".ci/tools/peer"), "`folder` that keeps osv-scanner and the exports; what it lacks is made (FSCAN_BENCH_PEER)")
	flag.StringVar(&b.fscan, "fscan", "", "`program` to measure, in place of a build of this checkout")
	flag.IntVar(&b.runs, "runs", 21, "timed runs of each quick command")
	flag.IntVar(&b.slowRuns, "slow-runs", 3, "timed runs of osv-scanner, and of fscan's long jobs")
	flag.Parse()

	selected := strings.Split(*rows, ",")
	for _, name := range selected {
		if !slices.Contains(names, name) {
			log.Printf("bench: -rows has no %q; choose from %s", name, strings.Join(names, ", "))
			os.Exit(2)
		}
	}
	if flag.NArg() > 0 || b.runs < 1 || b.slowRuns < 1 {
		flag.Usage()
		os.Exit(2)
	}

	table, err := b.measureAll(selected)
	writeTable(os.Stdout, table)
	if err != nil {
		log.Printf("bench: %v", err)
		os.Exit(2)
	}
	if slices.ContainsFunc(table, func(r row) bool { return !r.met }) {
		os.Exit(1)
	}
}

// measureAll returns the rows it has even with an error, since they cost minutes.
func (b *bench) measureAll(selected []string) (table []row, err error) {
	if b.work, err = os.MkdirTemp("", "fscan-bench-"); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.work)) }()
	if err := b.prepare(); err != nil {
		return nil, err
	}
	for _, s := range suites() {
		if !slices.Contains(selected, s.name) {
			continue
		}
		log.Printf("== %s", s.name)
		rows, err := s.measure(b)
		if err != nil {
			return table, fmt.Errorf("%s: %w", s.name, err)
		}
		table = append(table, rows...)
	}
	return table, nil
}

func writeTable(w io.Writer, table []row) {
	if len(table) == 0 {
		return
	}
	fmt.Fprintln(w, "| Work | Measured | Target | Result |\n| --- | --- | --- | --- |")
	for _, r := range table {
		result := "**missed**"
		if r.met {
			result = "met"
		}
		fmt.Fprintf(w, "| %s | %s | %s | %s |\n", r.work, r.measured, r.target, result)
	}
}
