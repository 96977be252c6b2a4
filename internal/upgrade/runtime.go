package upgrade

import (
	"slices"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

// supportedTarget returns the lowest version above the installed one that is in a supported line and has no
// known flaw, or else the fewest. A line that has ended only looks safe, since nobody lists its flaws.
func supportedTarget(installed string, known []advisories.Advisory, supported []semver.Version) (to string) {
	if len(supported) == 0 {
		return ""
	}
	from, _ := semver.ParseLoose(installed)
	candidates := fixesAbove(from, known)
	for _, first := range supported {
		candidates = append(candidates, first.String())
	}
	slices.SortFunc(candidates, semver.Order)
	fewest := countPossible(installed, known)
	for _, candidate := range candidates {
		v, _ := semver.Parse(candidate)
		if left := countPossible(candidate, known); left < fewest && v.Compare(from) > 0 && slices.ContainsFunc(supported, v.SameLine) {
			to, fewest = candidate, left
		}
	}
	return to
}
