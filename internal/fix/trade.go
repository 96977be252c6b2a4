package fix

import (
	"context"
	"slices"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/upgrade"
	"github.com/fscan-dev/fscan/lockfile"
)

// isTraded reports whether a finding of after is the price of a trade.
func isTraded(before, after *state, f *facts.Finding) bool {
	if after.advisoriesOf == nil {
		return false
	}
	known, err := after.advisoriesOf(f.Package.Name)
	if err != nil {
		return false
	}
	latest := after.latestOf(f.Package.Name)
	return len(upgrade.TradedFrom([]*lockfile.Graph{before.graph}, after.graph, f.Package.Name, f.Package.Version, latest, known)) > 0
}

// latestOf returns the registry's latest release of a package, or "" if there is no answer.
func (s *session) latestOf(ctx context.Context, name string) string {
	published, _ := s.registry.Versions(ctx, name)
	return latestRelease(published)
}

// latestRelease takes versions that are in order.
func latestRelease(published []semver.Version) string {
	for _, v := range slices.Backward(published) {
		if v.Prerelease == "" {
			return v.String()
		}
	}
	return ""
}

// brings returns the findings that the trades made for a need bring in.
func (a *attempt) brings(n need) []facts.Finding {
	return slices.DeleteFunc(addedFindings(a.current, a.state), func(f facts.Finding) bool {
		isOwn := f.Package.Name == n.Name && f.Package.Version == successor(a.current, a.state, n.PackageID)
		return !isOwn && !hasNeed(a.causesOf(idOf(&f)), n.PackageID)
	})
}
