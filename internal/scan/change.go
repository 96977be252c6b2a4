package scan

import (
	"context"
	"fmt"
	"slices"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/review"
	"github.com/fscan-dev/fscan/internal/scan/inputs"
	"github.com/fscan-dev/fscan/internal/scan/since"
	"github.com/fscan-dev/fscan/internal/upgrade"
)

// markExisting marks the matches that the ref of --since had too, and returns all that it had.
func (s *Scanner) markExisting(ctx context.Context, in *inputs.Input, now matches) (since.Findings, error) {
	if in.Ref == nil {
		return nil, nil
	}
	needsUsage := slices.ContainsFunc(now.findings(), func(f *facts.Finding) bool { return since.NeedsUsage(f, in.Policy) })
	before := since.Findings{}
	for _, old := range in.Ref.Before {
		chosen := in.Choose(old)
		found, err := s.match(in, old, chosen)
		if err == nil && needsUsage && chosen != nil {
			base := in.Ref.Base
			err = s.addUsage(ctx, in, base.Root, base.WithInstallOf(s.disk.Folder(base.Root, nil)), chosen, found)
		}
		if err != nil {
			return nil, err
		}
		for m := range found.all() {
			if !m.undecided {
				wasReported := !m.isExcused() && !m.advisory.Unconfirmed && !in.Policy.Omits(m.Finding)
				before.Add(m.Finding, wasReported)
			}
		}
	}
	for m := range now.all() {
		m.Existing = before.Has(m.Finding, in.Policy)
	}
	markTraded(in, now, before)
	return before, nil
}

// markTraded marks the matches that the change brings by a trade.
func markTraded(in *inputs.Input, now matches, before since.Findings) {
	scopes := before.Scopes()
	for _, p := range now.packages {
		isBrought := func(m match) bool { return !m.advisory.Unconfirmed && before.Lacks(m.Finding) }
		if scopes[p.name] == nil || !slices.ContainsFunc(p.matches, isBrought) {
			continue
		}
		from := upgrade.TradedFrom(in.Ref.Before, in.Whole, p.name, p.version, "", confirmed(p.known))
		for _, m := range p.matches {
			// What only development had pays for nothing in production.
			m.Traded = isBrought(m) && slices.ContainsFunc(from, func(old string) bool {
				scope, hadFindings := scopes[p.name][old]
				return hadFindings && !since.ReachesProduction(scope, m.Package.Scope)
			})
		}
	}
}

// addChange adds what the change does to a lockfile: the findings it clears, and its review.
func (s *Scanner) addChange(ctx context.Context, in *inputs.Input, now matches, before since.Findings, result *part) error {
	if in.Ref == nil || in.Kind == inputs.Pins {
		return nil
	}
	if in.Kind == inputs.Program {
		// A pin that was dropped, or became a range, clears nothing.
		isReplaced := func(f facts.Finding) bool { return slices.Contains(in.Replaced, f.Package.Version) }
		result.cleared, _ = lists.Partition(before.Cleared(now.findings()), isReplaced)
		return nil
	}
	// A project that is still there has only lost its lockfile, and none of its flaws.
	if in.Kind != inputs.Removed || !in.HasManifest() {
		isToldByPin := func(f facts.Finding) bool { return f.Package.Name == in.OwnManager.Package }
		result.cleared = slices.DeleteFunc(before.Cleared(now.findings()), isToldByPin)
	}
	if in.Ref.Err != nil {
		result.Warn(facts.UnreadableBase, in.Path, 0, fmt.Sprintf(
			"the lockfile in %s cannot be read, so its findings count as new and the change is not reviewed: %v", s.options.Since, in.Ref.Err))
		return nil
	}
	var failed error
	inquiry := s.inquiry(ctx, in, result.cleared, &failed)
	changes, problems := in.Ref.Review(in.Whole, in.Path, in.Policy, inquiry)
	if result.lockfile != nil {
		result.lockfile.NotVerified = inquiry.NotVerified
	}
	result.changes = changes
	result.Problems = append(result.Problems, problems...)
	return failed
}

// addBundledMalware adds a problem for each bundled copy that the change brings, and that may be malware.
func (s *Scanner) addBundledMalware(in *inputs.Input, result *part) error {
	if in.Ref == nil || in.Kind != inputs.Present {
		return nil
	}
	problems, err := review.BundledMalware(review.Input{Before: in.Ref.Before, After: in.Whole, Path: in.Path}, s.advisories.hasMalware)
	result.Problems = append(result.Problems, problems...)
	return err
}
