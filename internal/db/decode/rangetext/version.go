package rangetext

import (
	"strconv"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/semver"
)

// written is a version as it was typed, perhaps with parts left out.
type written struct {
	semver.Version
	// parts counts the numbers given: 1 for "4" and "4.x", 3 for "4.1.2".
	parts    int
	wildcard bool
}

// Bound reads one version, padding "1" or "1.2" with zeros. Unlike npm's loose
// mode it refuses other schemes' versions, dates and commit hashes.
func Bound(text string) (semver.Version, bool) {
	w, ok := parseWritten(strings.TrimSpace(text))
	return w.Version, ok && !w.wildcard
}

// LineEnd returns the version just above a wildcard such as "2.*" or "2.1.x".
func LineEnd(text string) (semver.Version, bool) {
	w, ok := parseWritten(strings.TrimSpace(text))
	if !ok || !w.wildcard {
		return semver.Version{}, false
	}
	return *w.end(w.parts), true
}

func parseWritten(text string) (written, bool) {
	text = strings.TrimPrefix(strings.TrimPrefix(text, "v"), "V")
	text, _, _ = strings.Cut(text, "+")
	core, prerelease, hasPrerelease := strings.Cut(text, "-")
	fields := strings.Split(core, ".")
	if len(fields) > 3 {
		return written{}, false
	}
	var w written
	var numbers [3]uint64
	for i, field := range fields {
		if i > 0 && (field == "x" || field == "X" || field == "*") {
			w.wildcard = true
			continue
		}
		n, err := strconv.ParseUint(field, 10, 52)
		if err != nil || w.wildcard {
			return written{}, false
		}
		numbers[i] = n
		w.parts++
	}
	const longestMajor = 4 // A longer number on its own is a commit hash or a date.
	if len(fields) == 1 && len(core) > longestMajor {
		return written{}, false
	}
	w.Version = semver.Version{Major: numbers[0], Minor: numbers[1], Patch: numbers[2]}
	if !hasPrerelease {
		return w, true
	}
	var ok bool
	w.Version, ok = semver.Parse(w.String() + "-" + prerelease)
	return w, ok && w.parts == 3
}

// end returns the lowest version that differs from w in its first parts numbers.
func (w written) end(parts int) *semver.Version {
	switch parts {
	case 1:
		return prereleasesOf(semver.Version{Major: w.Major + 1})
	case 2:
		return prereleasesOf(semver.Version{Major: w.Major, Minor: w.Minor + 1})
	}
	return prereleasesOf(semver.Version{Major: w.Major, Minor: w.Minor, Patch: w.Patch + 1})
}

// start returns w as a lower bound. Zero is below everything, prereleases too.
func (w written) start() *semver.Version {
	if w.Compare(semver.Version{}) == 0 {
		return nil
	}
	return &w.Version
}

// through returns the span that ends with w, or with all of the line it names.
func (w written) through() span {
	if w.parts < 3 {
		return span{to: w.end(w.parts)}
	}
	return span{to: &w.Version, toInclusive: true}
}
