// Package semver reads and orders versions and ranges as npm does.
//
// Masterminds/semver does the work. This layer mends the places where it differs
// from npm, and the tests hold the result equal to tables computed by npm's own
// library. One difference stays: npm rounds prerelease numbers from 2^53 up.
package semver

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
)

// maxNumber is npm's limit, the largest exact JavaScript integer.
const maxNumber = 1<<53 - 1

// Version is a version without its build text, which takes no part in ordering.
// Unlike the library's, two that are equal in order are equal by ==.
type Version struct {
	Major, Minor, Patch uint64
	Prerelease          string
}

// Parse reads a version by npm's strict rules, which allow a "v" and blanks around it.
func Parse(s string) (Version, bool) {
	if v, ok := parsePlain(s); ok {
		return v, true
	}
	v, err := semver.StrictNewVersion(strings.TrimPrefix(strings.TrimSpace(s), "v"))
	if err != nil || max(v.Major(), v.Minor(), v.Patch()) > maxNumber {
		return Version{}, false
	}
	return Version{v.Major(), v.Minor(), v.Patch(), v.Prerelease()}, true
}

// parsePlain reads the usual "1.2.3". The library's allocations for those were a tenth of a large scan.
func parsePlain(s string) (Version, bool) {
	var numbers [3]uint64
	for i := range numbers {
		digits, rest, hasDot := strings.Cut(s, ".")
		number, err := strconv.ParseUint(digits, 10, 53)
		if isPadded := len(digits) > 1 && digits[0] == '0'; err != nil || isPadded || hasDot != (i < 2) {
			return Version{}, false
		}
		numbers[i], s = number, rest
	}
	return Version{numbers[0], numbers[1], numbers[2], ""}, true
}

// ParseLoose also reads the forms published before npm enforced SemVer, such as
// "3.0.0rc5" and "01.2.3".
func ParseLoose(s string) (Version, bool) {
	v, short, ok := parseLoose(s)
	return v, ok && !short
}

// ParseBound reads a bound of an advisory's range: loosely, and with "1.2" as 1.2.0.
func ParseBound(s string) (Version, bool) {
	v, _, ok := parseLoose(s)
	return v, ok
}

var (
	looseVersion = lazyPattern(`^[v=\s]*(\d+)(\.\d+)?(\.\d+)?([A-Za-z-][A-Za-z\d.-]*)?(\+.*)?$`)
	paddedNumber = lazyPattern(`^0+(\d+)$`)
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// parseLoose respells s as strict SemVer, for the library to read. A short
// version has fewer than three numbers.
func parseLoose(s string) (v Version, short, ok bool) {
	if v, ok := Parse(s); ok || s == "" || len(s) > semver.MaxVersionLen {
		return v, false, ok
	}
	m := looseVersion().FindStringSubmatch(strings.TrimSpace(s))
	if m == nil {
		return Version{}, false, false
	}
	major, minor, patch, suffix, build := m[1], m[2], m[3], m[4], m[5]
	prerelease, hasHyphen := strings.CutPrefix(suffix, "-")
	short = patch == ""
	if short && suffix != "" && (minor == "" || !hasHyphen) {
		return Version{}, false, false // A commit hash or a date, such as 3469357cff39.
	}
	strict := unpadded(major + cmp.Or(minor, ".0") + cmp.Or(patch, ".0"))
	if suffix != "" {
		strict += "-" + unpadded(cmp.Or(prerelease, "-")) // npm reads "1.2.3-" as "1.2.3--".
	}
	v, ok = Parse(strict + build)
	return v, short, ok
}

// unpadded drops the leading zeros of the numbers in a text such as "01.rc.007".
func unpadded(dotted string) string {
	parts := strings.Split(dotted, ".")
	for i, part := range parts {
		parts[i] = paddedNumber().ReplaceAllString(part, "$1")
	}
	return strings.Join(parts, ".")
}

// Compare returns -1, 0 or 1 as v is below, equal to or above w.
func (v Version) Compare(w Version) int {
	// The numbers settle nearly every comparison, and converting costs far more.
	byNumbers := cmp.Or(cmp.Compare(v.Major, w.Major), cmp.Compare(v.Minor, w.Minor), cmp.Compare(v.Patch, w.Patch))
	if byNumbers != 0 || v == w {
		return byNumbers
	}
	return v.forLibrary().Compare(w.forLibrary())
}

// SameLine reports whether v and w share a major version or, below 1.0, a minor.
func (v Version) SameLine(w Version) bool {
	return v.Major == w.Major && (v.Major > 0 || v.Minor == w.Minor)
}

func (v Version) String() string { return v.forLibrary().Original() }

func (v Version) forLibrary() *semver.Version {
	return semver.New(v.Major, v.Minor, v.Patch, v.Prerelease, "")
}

// release returns v without its prerelease.
func (v Version) release() Version { return Version{v.Major, v.Minor, v.Patch, ""} }

// Same reports whether two texts spell one version, as "1.2.3" and "v1.2.3+build" do.
func Same(a, b string) bool {
	if a == b {
		return true
	}
	v, vOK := ParseLoose(a)
	w, wOK := ParseLoose(b)
	return vOK && wOK && v == w
}

// Order sorts version texts: by SemVer order, and those that are not versions last.
func Order(a, b string) int {
	v, vOK := ParseLoose(a)
	w, wOK := ParseLoose(b)
	switch {
	case vOK && wOK:
		return cmp.Or(v.Compare(w), strings.Compare(a, b))
	case vOK:
		return -1
	case wOK:
		return 1
	}
	return strings.Compare(a, b)
}
