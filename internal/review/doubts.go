package review

import (
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/review/steering"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/lockfile"
)

// newDoubts returns the doubts that a change brings. What is merged never comes up again.
func newDoubts(before []*lockfile.Graph, after *lockfile.Graph) (doubts []lockfile.Doubt) {
	seen := map[string]bool{}
	for _, g := range before {
		for _, d := range g.Doubts {
			seen[d.Identity] = true
		}
	}
	for _, d := range after.Doubts {
		if !seen[d.Identity] {
			seen[d.Identity] = true
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// unverifiedEntries returns a problem for each new doubt, apart from the bundled copies.
func (c *comparison) unverifiedEntries() (problems []facts.Notice) {
	for _, d := range newDoubts(c.Before, c.After) {
		if d.Bundled == "" {
			problems = append(problems, steering.Unverified(c.Path, d.Line, d.Message))
		}
	}
	const most = 10
	if more := len(problems) - most; more > 1 {
		message := plaintext.Number(more) + " more entries or fields cannot be verified either"
		return append(problems[:most], steering.Unverified(c.Path, problems[most].Line, message))
	}
	return problems
}

// BundledMalware returns a problem for each new bundled copy of unknown version whose name has a malware report.
func BundledMalware(in Input, hasMalware func(name string) (bool, error)) (problems []facts.Notice, err error) {
	for _, d := range newDoubts(in.Before, in.After) {
		if d.Bundled == "" {
			continue
		}
		isReported, err := hasMalware(d.Bundled)
		if err != nil {
			return nil, err
		}
		if isReported {
			problems = append(problems, steering.Unverified(in.Path, d.Line, d.Message+", and some version of that package is malware"))
		}
	}
	return problems, nil
}
