package scan

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/discover"
	"github.com/fscan-dev/fscan/report"
)

// notices gathers warnings, and the problems that make a scan incomplete.
type notices struct {
	warnings, problems []report.Notice
	accounts           []inputAccount
}

func (n *notices) warn(code, path string, line int, message string) {
	n.warnings = append(n.warnings, report.Notice{Code: code, Path: path, Line: line, Message: message})
}

func (n *notices) problem(code, path string, line int, message string) {
	n.problems = append(n.problems, report.Notice{Code: code, Path: path, Line: line, Message: message})
}

func (n *notices) include(other notices) {
	n.warnings = append(n.warnings, other.warnings...)
	n.problems = append(n.problems, other.problems...)
	n.accounts = append(n.accounts, other.accounts...)
}

// offerExclude gives the notices about a file of t the exclude entry that skips it, if
// it looks like a fixture.
func offerExclude(t *target, name string, list []report.Notice) {
	entry, isFixture := discover.ExcludeFor(name)
	if !isFixture || t.isFile {
		return
	}
	for i := range list {
		list[i].Exclude = entry
	}
}

// ordered sorts notices by place, without repeats.
func ordered(list []report.Notice) []report.Notice {
	list = append([]report.Notice{}, list...)
	slices.SortFunc(list, func(a, b report.Notice) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line),
			strings.Compare(a.Code, b.Code), strings.Compare(a.Message, b.Message))
	})
	return slices.Compact(list)
}

// failure is the error of a scan whose problems left nothing to report on.
func failure(problems []report.Notice) error {
	var errs []error
	for _, problem := range ordered(problems) {
		errs = append(errs, errors.New(problem.String()))
	}
	return errors.Join(errs...)
}
