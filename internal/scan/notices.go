package scan

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/files/discover"
)

// notices gathers warnings, and the problems that make a scan incomplete.
type notices struct {
	warnings, problems []facts.Notice
	accounts           []inputAccount
}

func (n *notices) warn(code facts.NoticeCode, path string, line int, message string) {
	n.warnings = append(n.warnings, facts.Notice{Code: code, Path: path, Line: line, Message: message})
}

func (n *notices) problem(code facts.NoticeCode, path string, line int, message string) {
	n.problems = append(n.problems, facts.Notice{Code: code, Path: path, Line: line, Message: message})
}

func (n *notices) include(other notices) {
	n.warnings = append(n.warnings, other.warnings...)
	n.problems = append(n.problems, other.problems...)
	n.accounts = append(n.accounts, other.accounts...)
}

// offerExclude gives the notices about a file of t the exclude entry that skips it, if
// it looks like a fixture.
func offerExclude(t *target, name string, list []facts.Notice) {
	entry, isFixture := discover.ExcludeFor(name)
	if !isFixture || t.isFile {
		return
	}
	for i := range list {
		list[i].Exclude = entry
	}
}

// ordered sorts notices by place, without repeats.
func ordered(list []facts.Notice) []facts.Notice {
	list = append([]facts.Notice{}, list...)
	slices.SortFunc(list, func(a, b facts.Notice) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Code, b.Code), strings.Compare(a.Message, b.Message))
	})
	return slices.Compact(list)
}

// failure is the error of a scan whose problems left nothing to report on.
func failure(problems []facts.Notice) error {
	var errs []error
	for _, problem := range ordered(problems) {
		errs = append(errs, errors.New(problem.String()))
	}
	return errors.Join(errs...)
}
