// Package semver reads and orders versions and ranges exactly as npm does.
//
// It is written by hand because the Go libraries differ from npm on prereleases,
// wildcards and pre-SemVer versions, and compile regular expressions at start-up.
// The tests hold it equal to tables computed by npm's own library.
package semver

import (
	"cmp"
	"strconv"
	"strings"
)

// npm's limits: the longest version, and the largest exact JavaScript integer.
const (
	maxLength = 256
	maxNumber = 1<<53 - 1
)

// Version is a version without its build text, which takes no part in ordering.
type Version struct {
	Major, Minor, Patch uint64
	Prerelease          string
}

// Parse reads a version by npm's strict rules.
func Parse(s string) (Version, bool) {
	if len(s) > maxLength {
		return Version{}, false
	}
	v, parts, ok := parse(strings.TrimPrefix(strings.TrimSpace(s), "v"), false)
	return v, ok && parts == 3
}

// ParseLoose also reads the forms published before npm enforced SemVer, such as
// "3.0.0rc5" and "01.2.3".
func ParseLoose(s string) (Version, bool) {
	v, parts, ok := parseLoose(s)
	return v, ok && parts == 3
}

// ParseBound reads a bound of an advisory's range: loosely, and with "1.2" as 1.2.0.
func ParseBound(s string) (Version, bool) {
	v, parts, ok := parseLoose(s)
	// A commit hash can look like a number followed by a loose prerelease.
	return v, ok && (parts == 3 || v.Prerelease == "" || parts == 2 && strings.Contains(s, "-"))
}

func parseLoose(s string) (v Version, parts int, ok bool) {
	if len(s) > maxLength {
		return Version{}, 0, false
	}
	return parse(strings.TrimLeft(strings.TrimSpace(s), "v= \t"), true)
}

// parse reads one to three numbers and what follows them.
func parse(s string, loose bool) (v Version, parts int, ok bool) {
	s, build, hasBuild := strings.Cut(s, "+")
	if hasBuild && !validIdentifiers(build, true) {
		return Version{}, 0, false
	}
	var numbers [3]uint64
	for {
		end := 0
		for end < len(s) && isDigit(s[end]) {
			end++
		}
		if numbers[parts], ok = parseNumber(s[:end], loose); !ok {
			return Version{}, 0, false
		}
		parts++
		s = s[end:]
		if parts == 3 || !strings.HasPrefix(s, ".") {
			break
		}
		s = s[1:]
	}
	v = Version{Major: numbers[0], Minor: numbers[1], Patch: numbers[2]}
	switch {
	case s == "":
		return v, parts, true
	case len(s) > 1 && s[0] == '-':
		v.Prerelease = s[1:]
	case loose:
		v.Prerelease = s
	}
	if !validIdentifiers(v.Prerelease, loose) {
		return Version{}, 0, false
	}
	return v, parts, true
}

func parseNumber(digits string, leadingZeros bool) (uint64, bool) {
	if !isNumeric(digits) || !leadingZeros && len(digits) > 1 && digits[0] == '0' {
		return 0, false
	}
	n, err := strconv.ParseUint(digits, 10, 64)
	return n, err == nil && n <= maxNumber
}

func validIdentifiers(s string, leadingZeros bool) bool {
	for id := range strings.SplitSeq(s, ".") {
		if id == "" || !leadingZeros && len(id) > 1 && id[0] == '0' && isNumeric(id) {
			return false
		}
		for i := range len(id) {
			if c := id[i]; !isDigit(c) && c != '-' && (c|0x20 < 'a' || c|0x20 > 'z') {
				return false
			}
		}
	}
	return true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNumeric(s string) bool {
	for i := range len(s) {
		if !isDigit(s[i]) {
			return false
		}
	}
	return s != ""
}

// Compare returns -1, 0 or 1 as v is below, equal to or above w.
func (v Version) Compare(w Version) int {
	if c := v.compareRelease(w); c != 0 || v.Prerelease == w.Prerelease {
		return c
	}
	a, b := v.Prerelease, w.Prerelease
	if a == "" || b == "" {
		return cmp.Compare(len(b), len(a)) // A release is above its prereleases.
	}
	for a != "" && b != "" {
		var x, y string
		x, a, _ = strings.Cut(a, ".")
		y, b, _ = strings.Cut(b, ".")
		if c := compareIdentifiers(x, y); c != 0 {
			return c
		}
	}
	return cmp.Compare(len(a), len(b))
}

func (v Version) compareRelease(w Version) int {
	return cmp.Or(cmp.Compare(v.Major, w.Major), cmp.Compare(v.Minor, w.Minor), cmp.Compare(v.Patch, w.Patch))
}

func compareIdentifiers(x, y string) int {
	switch xNumeric, yNumeric := isNumeric(x), isNumeric(y); {
	case xNumeric && yNumeric:
		// npm compares them as JavaScript numbers, which round above 2^53.
		a, _ := strconv.ParseFloat(x, 64)
		b, _ := strconv.ParseFloat(y, 64)
		return cmp.Compare(a, b)
	case xNumeric:
		return -1
	case yNumeric:
		return 1
	}
	return strings.Compare(x, y)
}

// SameLine reports whether v and w share a major version or, below 1.0, a minor.
func (v Version) SameLine(w Version) bool {
	return v.Major == w.Major && (v.Major > 0 || v.Minor == w.Minor)
}

func (v Version) String() string {
	s := strconv.FormatUint(v.Major, 10) + "." + strconv.FormatUint(v.Minor, 10) + "." + strconv.FormatUint(v.Patch, 10)
	if v.Prerelease != "" {
		s += "-" + v.Prerelease
	}
	return s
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
