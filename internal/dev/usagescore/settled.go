package main

import (
	"fmt"
	"io"

	"github.com/fscan-dev/fscan/report"
)

// share counts how many of some things pass a test.
type share struct{ count, total int }

func (s *share) add(passes bool) {
	s.total++
	if passes {
		s.count++
	}
}

func (s share) percent() float64 { return 100 * float64(s.count) / float64(max(s.total, 1)) }

func (s share) String() string {
	return fmt.Sprintf("%d of %d (%.0f%%)", s.count, s.total, s.percent())
}

func (s *scorer) scoreSettled(w io.Writer) (bool, error) {
	fmt.Fprintln(w, "| Application | Settled | Settled in production |\n| --- | --- | --- |")
	var together []report.Finding
	for _, folder := range s.applications {
		findings, err := s.scan(folder)
		if err != nil {
			return false, err
		}
		all, production := settledShares(findings)
		fmt.Fprintf(w, "| %s | %s | %s |\n", folder, all, production)
		together = append(together, findings...)
	}
	const target, productionTarget = 55, 40
	all, production := settledShares(together)
	fmt.Fprintf(w, "| All | %s | %s |\n| Target | %d%% | %d%% |\n", all, production, target, productionTarget)
	return all.percent() >= target && production.percent() >= productionTarget, nil
}

func settledShares(findings []report.Finding) (all, production share) {
	for _, f := range findings {
		isSettled := f.Usage != nil && f.Usage.Settled()
		all.add(isSettled)
		if f.Package.Scope == "prod" {
			production.add(isSettled)
		}
	}
	return all, production
}
