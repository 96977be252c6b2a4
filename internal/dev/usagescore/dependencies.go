package main

import (
	"fmt"
	"io"
	"log"
	"path/filepath"
	"slices"

	"github.com/fscan-dev/fscan/report"
)

// dependencyResult is one row of dependency-labels.tsv, with what a scan said of it.
type dependencyResult struct {
	label, tier string
	got         report.Usage
}

// scoreDependencies scans each installed repository once. A label that the scan has no finding for is logged and left out.
func (s *scorer) scoreDependencies(w io.Writer) (bool, error) {
	rows, err := readTable(filepath.Join(s.corpus, "usage", "dependency-labels.tsv"))
	if err != nil {
		return false, err
	}
	var results []dependencyResult
	for _, row := range rows {
		findings, err := s.scan(checkout(s.installed, row["repo"], row["folder"]))
		if err != nil {
			return false, err
		}
		name := fmt.Sprintf("%s, %s@%s, %s", row["repo"], row["package"], row["version"], row["advisory"])
		i := slices.IndexFunc(findings, func(f report.Finding) bool {
			hasID := f.Advisory.ID == row["advisory"] || slices.Contains(f.Advisory.Aliases, row["advisory"])
			return hasID && f.Package.Name == row["package"] && f.Package.Version == row["version"] && f.Usage != nil
		})
		if i < 0 {
			log.Printf("%s: the scan has no such finding", name)
			continue
		}
		r := dependencyResult{row["label"], row["tier"], *findings[i].Usage}
		for _, fault := range dependencyFaults() {
			if fault.among(r) && fault.isFault(r.got) {
				log.Printf("%s: labelled %s (%s), got %s, loaded by %s. %s", name, r.label, r.tier, r.got.Status, r.got.LoadedBy, r.got.Reason)
			}
		}
		results = append(results, r)
	}
	fmt.Fprintf(w, "%d of %d labels on dependencies have a finding.\n\n", len(results), len(rows))
	return writeDependencyTable(w, results), nil
}

// dependencyFault is a wrong answer, which at most a percentage of some labels may get.
type dependencyFault struct {
	name    string
	among   func(dependencyResult) bool
	isFault func(report.Usage) bool
	percent int
}

func dependencyFaults() []dependencyFault {
	isTools := func(u report.Usage) bool { return u.LoadedBy == report.LoadedByTools }
	return []dependencyFault{{
		"`in-use` labels that were called `tools`",
		func(r dependencyResult) bool { return r.label == "in-use" }, isTools, 0,
	}, {
		"`in-use` labels outside tier D that were called `not-in-use`",
		func(r dependencyResult) bool { return r.label == "in-use" && r.tier != "D" },
		func(u report.Usage) bool { return u.Status == report.NotInUse }, 0,
	}, {
		"Labels of tier A-prod-tool that were called `tools`",
		func(r dependencyResult) bool { return r.tier == "A-prod-tool" }, isTools, 0,
	}, {
		"Labels of tiers B, C and C-option that were called `in-use`",
		func(r dependencyResult) bool { return slices.Contains([]string{"B", "C", "C-option"}, r.tier) },
		func(u report.Usage) bool { return u.Status == report.InUse }, 5,
	}}
}

// writeDependencyTable reports whether every target is met. One that no label tests is not.
func writeDependencyTable(w io.Writer, results []dependencyResult) bool {
	fmt.Fprintln(w, "| Measure | Result | Target |\n| --- | --- | --- |")
	allMet := true
	for _, fault := range dependencyFaults() {
		var faults share
		for _, r := range results {
			if fault.among(r) {
				faults.add(fault.isFault(r.got))
			}
		}
		allMet = allMet && faults.total > 0 && faults.percent() <= float64(fault.percent)
		fmt.Fprintf(w, "| %s | %s | at most %d%% |\n", fault.name, faults, fault.percent)
	}
	return allMet
}
