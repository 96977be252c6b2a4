package scan

import (
	"slices"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/scan/history"
	"github.com/fscan-dev/fscan/internal/scan/inputs"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
)

// affected returns the packages of g that a wanted advisory affects, or may affect.
func (s *Scanner) affected(g *lockfile.Graph) ([]matcher.Result, error) {
	known, _, err := s.advisories.of(g)
	for name, list := range known {
		if known[name] = s.options.wanted(list); len(known[name]) == 0 {
			delete(known, name)
		}
	}
	return matcher.Match(g, known), err
}

// addPeriods says when the history had each package that a past version stands for.
func addPeriods(in *inputs.Input, found matches) {
	if in.Kind != inputs.Past {
		return
	}
	byRelease := map[string]*history.Held{}
	for _, held := range in.Version.Held {
		byRelease[held.Name+"@"+held.Version] = &held
	}
	for i := range found.packages {
		p := &found.packages[i]
		if p.held = byRelease[p.name+"@"+p.version]; p.held == nil {
			continue
		}
		for _, m := range p.matches {
			m.Periods = p.held.Periods
			m.Refs = p.held.Refs
		}
	}
}

// hasLeft reports whether the history shows that the project has moved on from p.
func (p *matchedPackage) hasLeft() bool {
	if p.held == nil || p.held.AtHead {
		return false
	}
	isOpen := slices.ContainsFunc(p.held.Periods, func(period facts.Period) bool { return period.RemovedIn == "" })
	endsUnreadable := isOpen && len(p.held.Refs) == 0
	return !endsUnreadable
}

// pastAdvice is that on a version which the project has moved on from.
func pastAdvice(f *facts.Finding) (list []facts.Advice) {
	if f.Advisory.Malware {
		list = append(list, facts.Advice{Code: facts.AdviceMalwareGone})
	}
	if len(f.Refs) > 0 {
		list = append(list, facts.Advice{Code: facts.AdviceOnOtherRefs})
	}
	if list == nil {
		return []facts.Advice{{Code: facts.AdviceGone}}
	}
	return list
}

// trimPast drops what the several versions of one file would each repeat.
func trimPast(in *inputs.Input, result *part) {
	if in.Kind != inputs.Past {
		return
	}
	for i := range result.Problems {
		result.Problems[i].Line = 0
	}
	if !in.Version.Latest {
		result.lockfile = nil
		result.Warnings = nil
	}
}
