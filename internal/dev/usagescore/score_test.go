package main

import (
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
