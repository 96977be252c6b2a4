package inputs

import (
	"fmt"
	"slices"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/review"
	"github.com/fscan-dev/fscan/internal/scan/notices"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
	"github.com/fscan-dev/fscan/lockfile"
)

// gaps tells where a lockfile does not say what would be installed.
func (s *Selection) gaps(in *Input) notices.List {
	var unlocked, outdated, missing []facts.Notice
	notice := func(code facts.NoticeCode, gap lockfile.Gap) facts.Notice {
		return facts.Notice{Code: code, Path: s.pathOf(in, gap.Path), Line: gap.Line, Message: gap.Message}
	}
	var opened []lockfile.Gap
	gaps := in.Whole.Gaps
	if in.Ref != nil {
		opened, gaps = review.Unlocked(in.Ref.Before, in.Whole)
	}
	for _, gap := range opened {
		unlocked = append(unlocked, notice(facts.UnlockedChange, gap))
	}
	staleCode, damageCode := facts.OutdatedLockfile, facts.MissingEntry
	switch in.Whole.Format {
	case lockfile.Installed:
		staleCode, damageCode = facts.AlteredPackage, facts.UnreadablePackage
	case lockfile.CycloneDX, lockfile.SPDX:
		damageCode = facts.IncompleteSBOM
	}
	for _, gap := range gaps {
		if gap.Stale {
			outdated = append(outdated, notice(staleCode, gap))
		} else {
			missing = append(missing, notice(damageCode, gap))
		}
	}
	if in.Whole.Format == lockfile.Installed {
		return notices.List{Warnings: outdated, Problems: missing}
	}
	n := notices.List{
		Warnings: firstFew(outdated, in.Path, "declared dependencies"),
		Problems: slices.Concat(
			firstFew(unlocked, in.Path, "declared dependencies"), firstFew(missing, in.Path, "needed packages"),
			review.Mismatches(in.Whole, in.Path)),
	}
	offerExclude(in.target, in.Name, n.Warnings)
	offerExclude(in.target, in.Name, n.Problems)
	return n
}

// firstFew keeps the gaps of one lockfile from flooding the report.
func firstFew(gaps []facts.Notice, path, what string) []facts.Notice {
	const most = 10
	more := len(gaps) - most
	if more <= 1 {
		return gaps
	}
	message := fmt.Sprintf("%s more %s have no entry either", plaintext.Number(more), what)
	return append(gaps[:most], facts.Notice{Code: gaps[0].Code, Path: path, Message: message})
}
