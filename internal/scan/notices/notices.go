// Package notices gathers what a scan has to tell besides its findings, and decides
// whether it is complete.
package notices

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
)

// List gathers warnings, and the problems that make a scan incomplete.
type List struct {
	Warnings, Problems []facts.Notice
	Accounts           []Account
}

// Warn adds a warning.
func (n *List) Warn(code facts.NoticeCode, path string, line int, message string) {
	n.Warnings = append(n.Warnings, facts.Notice{Code: code, Path: path, Line: line, Message: message})
}

// Problem adds a problem.
func (n *List) Problem(code facts.NoticeCode, path string, line int, message string) {
	n.Problems = append(n.Problems, facts.Notice{Code: code, Path: path, Line: line, Message: message})
}

// Include adds all that other has.
func (n *List) Include(other List) {
	n.Warnings = append(n.Warnings, other.Warnings...)
	n.Problems = append(n.Problems, other.Problems...)
	n.Accounts = append(n.Accounts, other.Accounts...)
}

// Lift turns the problems of one code into warnings.
func (n *List) Lift(code facts.NoticeCode) {
	lifted, kept := lists.Partition(n.Problems, func(problem facts.Notice) bool { return problem.Code == code })
	n.Warnings = append(n.Warnings, lifted...)
	n.Problems = kept
}

// Ordered sorts notices by place, without repeats.
func Ordered(list []facts.Notice) []facts.Notice {
	list = append([]facts.Notice{}, list...)
	slices.SortFunc(list, func(a, b facts.Notice) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Code, b.Code), strings.Compare(a.Message, b.Message))
	})
	return slices.Compact(list)
}

// Failure is the error of a scan whose problems left nothing to report on.
func Failure(problems []facts.Notice) error {
	var errs []error
	for _, problem := range Ordered(problems) {
		errs = append(errs, errors.New(problem.String()))
	}
	return errors.Join(errs...)
}

// UnreadableFolder notes a folder that could not be searched.
func (n *List) UnreadableFolder(path string, cause error) {
	n.Problem(facts.UnreadableFolder, path, 0, fmt.Sprintf("cannot be read: %v; grant access to it, or skip it with --exclude", cause))
}

// UnreadablePolicy notes a project that a sweep searches without its policy.
func (n *List) UnreadablePolicy(path string, cause error) {
	n.Problem(facts.UnreadablePolicy, path, 0, "was searched without its own policy, which cannot be read: "+cause.Error())
}
