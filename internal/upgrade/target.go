// Package upgrade turns findings into an upgrade plan: the one version to move
// each package to, and the way there as far as a lockfile can tell.
package upgrade

import (
	"cmp"
	"slices"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/severity"
)

// Target returns the version to move to, and the ids of the advisories that it
// leaves. Of the safe versions above the installed one that some advisory names as
// a fix, it is the lowest that leaves the fewest. It is "" where none is an improvement.
func Target(installed string, known []advisories.Advisory) (to string, remaining []string) {
	from, ok := semver.ParseLoose(installed)
	if !ok {
		return "", nil
	}
	fewest := countPossible(installed, known)
	for _, fix := range fixesAbove(from, known) {
		if fewest == 0 {
			break
		}
		if left := countPossible(fix, known); left < fewest && Obstacle(installed, fix, known) == nil {
			to, fewest = fix, left
		}
	}
	return to, affecting(cmp.Or(to, installed), known)
}

// Obstacle is the rule for a safe target, which a scan and fscan fix share. It returns
// the worst advisory that may affect version and that the installed one lacks, or nil.
// Malware is always an obstacle.
//
// With a low flaw fixed in 1.1.0 and a critical one from 1.0.5 on, 1.0.0 must not move to 1.1.0.
func Obstacle(installed, version string, known []advisories.Advisory) (worst *advisories.Advisory) {
	for i := range known {
		a := &known[i]
		if a.Malware && a.Affects(version) {
			return a
		}
		isNew := a.Affects(version) && !a.Affects(installed) || a.Undecided(version) && !mayAffect(a, installed)
		if isNew && (worst == nil || severity.Compare(string(a.Severity), string(worst.Severity)) < 0) {
			worst = a
		}
	}
	return worst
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
