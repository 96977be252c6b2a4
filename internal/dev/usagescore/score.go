package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/fscan-dev/fscan/report"
)

// label is one row of labels.tsv. Firm is what triggers.tsv says of its advisory.
type label struct {
	repo, folder, pkg, advisory string
	want                        report.UsageStatus
	firm                        bool
}

type result struct {
	label
	got report.UsageStatus
}

// readTable returns the rows of a TSV file, by the names in its first line.
func readTable(name string) ([]map[string]string, error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var header []string
	var rows []map[string]string
	for line := range strings.Lines(string(text)) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if header == nil {
			header = cells
			continue
		}
		row := map[string]string{}
		for i, cell := range cells[:min(len(cells), len(header))] {
			row[header[i]] = cell
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func readLabels(dir string) ([]result, error) {
	triggers, err := readTable(filepath.Join(dir, "triggers.tsv"))
	if err != nil {
		return nil, err
	}
	firm := map[string]bool{}
	for _, row := range triggers {
		firm[row["id"]] = firm[row["id"]] || row["firm"] == "yes"
	}
	rows, err := readTable(filepath.Join(dir, "labels.tsv"))
	var results []result
	for _, row := range rows {
		l := label{row["repo"], row["folder"], row["package"], row["advisory"], report.UsageStatus(row["label"]), firm[row["advisory"]]}
		results = append(results, result{label: l})
	}
	return results, err
}

// measure is the share of the results that among accepts for which fscan said got.
type measure struct {
	name, target string
	among        func(result) bool
	got          report.UsageStatus
	isMet        func(share float64) bool
}

// writeTable reports whether every target is met.
func writeTable(w io.Writer, results []result) bool {
	measures := []measure{{
		"Labels other than `not-in-use` that were called `not-in-use`", "none",
		func(r result) bool { return r.want != report.NotInUse }, report.NotInUse, func(share float64) bool { return share == 0 },
	}, {
		"`in-use` labels that were found", "85% or more",
		func(r result) bool { return r.want == report.InUse }, report.InUse, func(share float64) bool { return share >= 0.85 },
	}, {
		"`not-in-use` labels with a firm trigger that were settled", "75% or more",
		func(r result) bool { return r.want == report.NotInUse && r.firm }, report.NotInUse,
		func(share float64) bool { return share >= 0.75 },
	}, {
		"Labels other than `in-use` that were called `in-use`", "3% or fewer",
		func(r result) bool { return r.want != report.InUse }, report.InUse, func(share float64) bool { return share <= 0.03 },
	}}
	fmt.Fprintln(w, "| Measure | Result | Target |\n| --- | --- | --- |")
	allMet := true
	for _, m := range measures {
		count, total := 0, 0
		for _, r := range results {
			if m.among(r) {
				total++
				if r.got == m.got {
					count++
				}
			}
		}
		share := float64(count) / float64(total)
		allMet = allMet && m.isMet(share)
		fmt.Fprintf(w, "| %s | %d of %d (%.0f%%) | %s |\n", m.name, count, total, 100*share, m.target)
	}
	return allMet
}
