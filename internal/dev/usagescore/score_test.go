package main

import (
	"io"
	"strings"
	"testing"

	"github.com/fscan-dev/fscan/report"
)

func TestOneFalseNotInUseMissesTheTarget(t *testing.T) {
	results := []result{
		{label{want: report.InUse}, report.InUse},
		{label{want: report.NotInUse, firm: true}, report.NotInUse},
		{label{want: report.NotInUse}, report.UsageUnknown},
	}
	var table strings.Builder
	if !writeTable(&table, results) {
		t.Errorf("right answers missed a target:\n%s", &table)
	}
	if writeTable(&table, append(results, result{label{want: report.UsageUnknown}, report.NotInUse})) {
		t.Errorf("a false not-in-use met the targets:\n%s", &table)
	}
}

func TestEachFaultOnADependencyMissesTheTarget(t *testing.T) {
	inUse, notInUse := report.Usage{Status: report.InUse}, report.Usage{Status: report.NotInUse}
	tools := report.Usage{Status: report.UsageUnknown, LoadedBy: report.LoadedByTools}
	right := []dependencyResult{
		{"in-use", "E", inUse}, {"in-use", "D", notInUse}, {"runs-as-tool", "A-prod-tool", notInUse}, {"not-in-use", "C", tools},
	}
	if !writeDependencyTable(io.Discard, right) || writeDependencyTable(io.Discard, nil) {
		t.Error("right answers must meet the targets, and no answers must not")
	}
	for _, wrong := range []dependencyResult{
		{"in-use", "D", tools}, {"in-use", "E", notInUse}, {"runs-as-tool", "A-prod-tool", tools}, {"not-in-use", "C-option", inUse},
	} {
		if writeDependencyTable(io.Discard, append(right, wrong)) {
			t.Errorf("%+v met the targets", wrong)
		}
	}
}

func TestSettledShares(t *testing.T) {
	all, production := settledShares([]report.Finding{
		{Package: report.Package{Scope: "prod"}},
		{Package: report.Package{Scope: "prod"}, Usage: &report.Usage{Status: report.UsageUnknown, LoadedBy: report.LoadedByApp}},
		{Package: report.Package{Scope: "prod"}, Usage: &report.Usage{Status: report.NotInUse}},
		{Package: report.Package{Scope: "dev"}, Usage: &report.Usage{Status: report.UsageUnknown, LoadedBy: report.LoadedByTools}},
	})
	if all != (share{2, 4}) || production != (share{1, 3}) {
		t.Errorf("settled are %s, and in production %s", all, production)
	}
}
