// Package upgrade turns findings into an upgrade plan: the one version to move
// each package to, and the way there as far as a lockfile can tell.
package upgrade

import (
	"cmp"
	"slices"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

// Target returns the version to move to, and the ids of the installed version's advisories that it
// leaves. It is a safe version if one is an improvement, or else a trade, or else "".
func Target(installed string, known []advisories.Advisory) (to string, remaining []string) {
	if _, ok := semver.ParseLoose(installed); !ok {
		return "", nil
	}
	rule := RuleFor(installed, known)
	if to = rule.safe; to == "" {
		to = rule.bestTrade()
	}
	return to, affectingBoth(installed, cmp.Or(to, installed), known)
}

// bestFix returns, of the allowed versions above from that some advisory names as a fix,
// the lowest that leaves the fewest advisories. It is "" where none is an improvement.
func bestFix(from string, known []advisories.Advisory, isAllowed func(version string) bool) (to string) {
	start, ok := semver.ParseLoose(from)
	if !ok {
		return ""
	}
	fewest := countPossible(from, known)
	for _, fix := range fixesAbove(start, known) {
		if fewest == 0 {
			break
		}
		if left := countPossible(fix, known); left < fewest && isAllowed(fix) {
			to, fewest = fix, left
		}
	}
	return to
}

// Obstacle returns what keeps a version from being safe: the worst advisory that it brings, or nil.
// Malware is always an obstacle.
//
// With a low flaw fixed in 1.1.0 and a critical one from 1.0.5 on, 1.0.0 must not move to 1.1.0.
func Obstacle(installed, version string, known []advisories.Advisory) *advisories.Advisory {
	for i := range known {
		if a := &known[i]; a.Malware && a.Affects(version) {
			return a
		}
	}
	if brought := Brings(installed, version, known); len(brought) > 0 {
		return &brought[0]
	}
	return nil
}

func mayAffect(a *advisories.Advisory, version string) bool {
	return a.Affects(version) || a.Undecided(version)
}

func countPossible(version string, known []advisories.Advisory) (count int) {
	for i := range known {
		if mayAffect(&known[i], version) {
			count++
		}
	}
	return count
}

// fixesAbove lists the named fixes above from, lowest first. For a user of
// releases, prereleases come last.
func fixesAbove(from semver.Version, known []advisories.Advisory) []string {
	var fixes []semver.Version
	add := func(text string) {
		if v, ok := semver.ParseBound(text); ok && v.Compare(from) > 0 {
			fixes = append(fixes, v)
		}
	}
	for i := range known {
		for _, r := range known[i].Ranges {
			if r.Fixed != "" {
				add(r.Fixed)
			}
		}
		for _, u := range known[i].Unreadable {
			for _, patched := range u.Patched {
				add(patched)
			}
		}
	}
	slices.SortFunc(fixes, semver.Version.Compare)
	fixes = slices.Compact(fixes)

	releases := make([]string, 0, len(fixes))
	var prereleases []string
	for _, v := range fixes {
		if v.Prerelease != "" && from.Prerelease == "" {
			prereleases = append(prereleases, v.String())
		} else {
			releases = append(releases, v.String())
		}
	}
	return append(releases, prereleases...)
}

func affectingBoth(installed, version string, known []advisories.Advisory) []string {
	var ids []string
	for i := range known {
		if known[i].Affects(installed) && known[i].Affects(version) {
			ids = append(ids, known[i].ID)
		}
	}
	return ids
}

// IsMajor reports whether going from one version to the other changes the major
// version, or the minor one below 1.0.
func IsMajor(from, to string) bool {
	v, fromOK := semver.ParseLoose(from)
	w, toOK := semver.ParseLoose(to)
	return fromOK && toOK && !v.SameLine(w)
}
