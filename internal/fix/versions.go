package fix

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/upgrade"
)

// candidates lists the published versions above floor that are safe or a trade,
// lowest first. The only prerelease among them can be the target.
func (s *solver) candidates(
	ctx context.Context, id manager.PackageID, floor, target string, known []advisories.Advisory,
) ([]string, error) {
	published, err := s.registry.Versions(ctx, id.Name)
	if err != nil {
		return nil, err
	}
	published = slices.DeleteFunc(slices.Clone(published), func(v semver.Version) bool { return v.Prerelease != "" })
	if v, ok := semver.Parse(target); ok && v.Prerelease != "" {
		if found, _ := s.registry.Release(ctx, manager.PackageID{Name: id.Name, Version: target}); found != nil {
			published = append(published, v)
			slices.SortFunc(published, semver.Version.Compare)
		}
	}
	var candidates []string
	rule := upgrade.RuleUpTo(latestRelease(published), id.Version, known)
	for _, v := range published {
		version := v.String()
		if isBelow(floor, version) && version != id.Version && rule.Allows(version) {
			candidates = append(candidates, version)
		}
	}
	return candidates, nil
}

// firstUsable returns the lowest of versions that fits and can take the place of the
// installed one, or "". It also says why it passed over the first that it did.
func (s *solver) firstUsable(
	ctx context.Context, installed manager.PackageID, versions []string, fits func(*manager.Release) bool,
) (version string, skipped *refusal.Refusal, err error) {
	all := versions
	check := func(version string) (bool, error) {
		id := manager.PackageID{Name: installed.Name, Version: version}
		r, err := s.registry.Release(ctx, id)
		var why *refusal.Refusal
		switch {
		case err != nil:
			return false, err
		case r == nil:
			why = unpublished(id)
		case fits != nil && !fits(r):
			return false, nil
		case r.Deprecated.Value != "" && !s.isAllDeprecated(ctx, installed, version, all):
			why = refusal.New(refusal.Deprecated, "Upgrade by hand if you accept that, or replace the package.",
				"%s is deprecated: %q.", id, firstSentence(r.Deprecated.Value))
		case s.tooNew[id]:
			why = tooNew(id.String())
		case s.unfit[id] != nil:
			why = refusal.Of(s.unfit[id])
		}
		skipped = cmp.Or(skipped, why)
		return why == nil, nil
	}

	// Engines mostly rise with the version, which would mislead the search by halving, so they are checked apart.
	runs := func(version string) bool {
		why := s.checkEngines(ctx, installed, s.registry.Cached(manager.PackageID{Name: installed.Name, Version: version}))
		skipped = cmp.Or(skipped, why)
		return why == nil
	}

	// A question may cost a run of the manager, so a long search goes on by halving.
	const oneByOne = 2
	for asked := 0; len(versions) > 0 && asked < oneByOne; versions = versions[1:] {
		if !s.registry.IsComplete(installed.Name) {
			asked++
		}
		if ok, err := check(versions[0]); err != nil || ok && runs(versions[0]) {
			return versions[0], skipped, err
		}
	}
	// Each major line is searched by itself, since a fix may reach an old line and skip the next.
	for len(versions) > 0 && version == "" {
		line := sameLine(versions, versions[0])
		versions = versions[len(line):]
		if ok, err := check(line[len(line)-1]); err != nil {
			return "", skipped, err
		} else if !ok {
			continue
		}
		i := sort.Search(len(line)-1, func(i int) (ok bool) {
			if err == nil {
				ok, err = check(line[i])
			}
			return ok
		})
		if err != nil || runs(line[i]) {
			version = line[i]
		} else if last := line[len(line)-1]; runs(last) {
			version = last // Its makers took that back.
		}
	}
	return version, skipped, err
}

// sameLine returns those of versions that are no major upgrade from version, or to it.
func sameLine(versions []string, version string) []string {
	return slices.DeleteFunc(slices.Clone(versions), func(other string) bool { return upgrade.IsMajor(version, other) })
}

// isAllDeprecated reports whether the installed version and the last on version's line
// are deprecated too. Then nothing is lost by taking it, and the managers do.
func (s *solver) isAllDeprecated(ctx context.Context, installed manager.PackageID, version string, versions []string) bool {
	line := sameLine(versions, version)
	for _, other := range []string{line[len(line)-1], installed.Version} {
		if r, _ := s.registry.Release(ctx, manager.PackageID{Name: installed.Name, Version: other}); r == nil || r.Deprecated.Value == "" {
			return false
		}
	}
	return true
}

func firstSentence(s string) string {
	s, _, _ = strings.Cut(s, ". ")
	return fmt.Sprintf("%.120s", strings.TrimSuffix(s, "."))
}

func tooNew(what string) *refusal.Refusal {
	return refusal.New(refusal.TooNew, "Run fscan fix again when it is old enough, or exempt it in the package manager's settings.",
		"%s is held back by the project's minimum release age.", what)
}

func unpublished(id manager.PackageID) *refusal.Refusal {
	return refusal.New(refusal.Unpublished, "Run fscan fix again when the registry has it.",
		"%s is not published in the project's registry.", id)
}

func isBelow(version, other string) bool {
	v, ok := semver.ParseLoose(version)
	w, otherOK := semver.ParseBound(other)
	return ok && otherOK && v.Compare(w) < 0
}
