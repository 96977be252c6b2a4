package advisories

import (
	"slices"

	"github.com/fscan-dev/fscan/internal/js/semver"
)

// Affects reports whether version is known to be affected. Text that is not a
// version never is.
func (a Advisory) Affects(version string) bool {
	v, ok := semver.ParseLoose(version)
	return ok && a.affects(v)
}

func (a *Advisory) affects(v semver.Version) bool {
	return slices.ContainsFunc(a.Ranges, func(r Range) bool { return r.holds(v) }) ||
		slices.ContainsFunc(a.Versions, func(text string) bool {
			listed, ok := semver.ParseBound(text)
			return ok && listed.Compare(v) == 0
		})
}

// holds takes a bound that is not a version as no bound, to err towards a finding.
func (r Range) holds(v semver.Version) bool {
	if from, ok := semver.ParseBound(r.From); ok && (r.From != "0" || r.FromExclusive) {
		if order := v.Compare(from); order < 0 || order == 0 && r.FromExclusive {
			return false
		}
	}
	to, ok := semver.ParseBound(r.To)
	order := v.Compare(to)
	return !ok || order < 0 || order == 0 && r.ToInclusive
}

// Undecided reports whether version may be affected by a range that could not be
// read: it is not known to be affected, and is not at or past that range's patch.
func (a Advisory) Undecided(version string) bool {
	if len(a.Unreadable) == 0 {
		return false
	}
	v, ok := semver.ParseLoose(version)
	return ok && !a.affects(v) && slices.ContainsFunc(a.Unreadable, func(u Unreadable) bool { return !u.patchedAt(v) })
}

// patchedAt reports whether v has one of the patches. With patches 4.2.1 and 5.0.3,
// 4.3.0 has one and 5.0.1 has none. With 1.2.5 and 1.4.2, 1.2.6 has and 1.3.0 may not.
func (u Unreadable) patchedAt(v semver.Version) bool {
	var below, above *semver.Version
	for _, text := range u.Patched {
		switch patch, ok := semver.ParseBound(text); {
		case !ok:
		case patch.Compare(v) <= 0 && (below == nil || patch.Compare(*below) > 0):
			below = &patch
		case patch.Compare(v) > 0 && (above == nil || patch.Compare(*above) < 0):
			above = &patch
		}
	}
	switch {
	case below == nil || above == nil || below.Compare(v) == 0:
		return below != nil
	case above.SameLine(v):
		return below.Major == v.Major && below.Minor == v.Minor && above.Minor != v.Minor
	}
	return below.SameLine(v)
}

// FixedIn returns the fix that closes the range that version is in, or "" if there
// is none. Where another of the advisory's ranges holds that fix, it goes on to the
// fix for that one.
func (a Advisory) FixedIn(version string) string {
	v, ok := semver.ParseLoose(version)
	for ok {
		var next semver.Version
		text := ""
		for _, r := range a.Ranges {
			fix, named := semver.ParseBound(r.Fixed)
			if named && fix.Compare(v) > 0 && r.holds(v) && (text == "" || fix.Compare(next) < 0) {
				next, text = fix, r.Fixed
			}
		}
		if text == "" || !a.affects(next) {
			return text
		}
		v = next
	}
	return ""
}
