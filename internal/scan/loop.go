package scan

import (
	"context"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/policy"
	"github.com/fscan-dev/fscan/internal/scan/inputs"
	"github.com/fscan-dev/fscan/internal/scan/notices"
)

// part is one input's share of the report.
type part struct {
	kind inputs.Kind
	// kept is the input itself, under Scanner.KeepProjects.
	kept *inputs.Input
	// lockfile is nil for an input that the report does not list.
	lockfile                         *facts.Lockfile
	policy                           facts.Policy
	findings, ignored, earlyWarnings []facts.Finding
	upgrades                         []facts.Upgrade
	changes                          []facts.Change
	cleared                          []facts.Finding
	// policyFile is the absolute path that its policy has, or would have.
	policyFile string
	// The ignores that named a finding, and those about an advisory that was left out.
	matchedIgnores   []ignoreUse
	uncertainIgnores []*policy.Ignore
	notices.List
}

// each is the inventory: it calls visit for every input of the scan.
func (s *Scanner) each(ctx context.Context, changed Overlay, visit func(*inputs.Input) (*part, error)) ([]*part, notices.List, error) {
	if s.options.History {
		return inputs.EachPast(ctx, s.selection, s.affected, visit)
	}
	return inputs.Each(ctx, s.selection, changed, visit)
}

// check takes one input of any kind through the steps of a scan. It returns nil if
// there is nothing to tell of it.
func (s *Scanner) check(ctx context.Context, in *inputs.Input, changed Overlay) (*part, error) {
	// Match.
	found, err := s.match(in, in.Whole, in.Chosen)
	if err != nil {
		return nil, err
	}
	if in.Kind == inputs.Pins && len(found.packages) == 0 {
		return nil, nil
	}

	// Evidence: what the source does, what the ref had, and when the history had it.
	if err := s.addUsageFromDisk(ctx, in, changed, found); err != nil {
		return nil, err
	}
	before, err := s.markExisting(ctx, in, found)
	if err != nil {
		return nil, err
	}
	addPeriods(in, found)

	// Plan.
	s.plan(in, found)

	// Policy.
	result := s.applyPolicy(in, found)

	// Report.
	result.lockfile = s.describeLockfile(in, &result.List)
	if err := s.noteRuntime(in, &result.List); err != nil {
		return nil, err
	}
	if err := s.addChange(ctx, in, found, before, result); err != nil {
		return nil, err
	}
	if err := s.addBundledMalware(in, result); err != nil {
		return nil, err
	}
	trimPast(in, result)
	if s.KeepProjects && in.Kind == inputs.Present {
		result.kept = in
	}
	return result, nil
}
