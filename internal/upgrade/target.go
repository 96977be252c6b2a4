// Package upgrade turns findings into an upgrade plan: the one version to move
// each package to, and the way there as far as a lockfile can tell. It does no I/O.
package upgrade

import (
	"slices"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

// Target returns the lowest version above the installed one that some advisory
// names as a fix and that none of known affects. Where every such version is
// affected, it returns the lowest that leaves only advisories with no fix, and
// their ids. It returns "" where no version is an improvement.
func Target(installed string, known []advisories.Advisory) (to string, remaining []string) {
	from, ok := semver.ParseLoose(installed)
	if !ok {
		return "", nil
	}
	fixes := fixesAbove(from, known)
	isClean := func(version string) bool {
		for i := range known {
			if known[i].Affects(version) || known[i].Undecided(version) {
				return false
			}
		}
		return true
	}
	if i := slices.IndexFunc(fixes, isClean); i >= 0 {
		return fixes[i], nil
	}
	for _, fix := range fixes {
		if remaining, ok := leavesOnlyUnfixed(installed, fix, known); ok {
			return fix, remaining
		}
	}
	return "", affecting(installed, known)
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

// leavesOnlyUnfixed reports whether moving to version clears something and keeps
// nothing that a later version fixes, and returns what it keeps.
func leavesOnlyUnfixed(installed, version string, known []advisories.Advisory) (remaining []string, ok bool) {
	for i := range known {
		switch a := &known[i]; {
		case !a.Affects(version):
			ok = ok || a.Affects(installed)
		case a.Malware || a.FixedIn(version) != "":
			return nil, false
		default:
			remaining = append(remaining, a.ID)
		}
	}
	return remaining, ok
}

func affecting(version string, known []advisories.Advisory) []string {
	var ids []string
	for i := range known {
		if known[i].Affects(version) {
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
