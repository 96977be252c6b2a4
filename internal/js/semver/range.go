package semver

import (
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
)

// Range is a dependency's version range, such as "^1.2.0 || 2.x".
type Range struct {
	// A version is allowed if it passes every comparator of some alternative.
	alternatives [][]comparator
}

// comparator is one condition of a range, such as ">=1.2".
type comparator struct {
	// text is spelt so that the library gives it npm's meaning.
	text string
	// bound is set if the text names a whole version.
	bound         Version
	includesBound bool
	// constraint asks the library when first needed: most ranges are only recognised.
	constraint func() (*semver.Constraints, error)
}

var (
	operators  = []string{"", "=", "<", "<=", ">", ">=", "~", "~>", "^"}
	anyVersion = []string{"*", ">=0", ">=0.0", ">=0.0.0"}
)

// ParseRange reads a range as npm does. Tags, addresses and protocols are not ranges.
//
// The library is not asked whether s is a range, since it also accepts commas,
// "!=", "1.x.3" and package names such as "v8-to-istanbul".
func ParseRange(s string) (Range, bool) {
	var r Range
	for text := range strings.SplitSeq(s, "||") {
		alternative, ok := parseAlternative(strings.Fields(text))
		if !ok {
			return Range{}, false
		}
		r.alternatives = append(r.alternatives, alternative)
	}
	// npm reads "* || 1.0.0-rc" as "*", which allows no prerelease.
	if slices.ContainsFunc(r.alternatives, func(alternative []comparator) bool { return len(alternative) == 0 }) {
		r.alternatives = [][]comparator{nil}
	}
	return r, true
}

func parseAlternative(words []string) ([]comparator, bool) {
	if len(words) == 3 && words[1] == "-" {
		words = []string{">=" + words[0], "<=" + words[2]}
	}
	var alternative []comparator
	for i := 0; i < len(words); i++ {
		bound := strings.TrimLeft(words[i], "<>=~^")
		operator := strings.TrimSuffix(words[i], bound)
		if bound == "" && i+1 < len(words) { // As in ">= 1.2".
			i++
			bound = words[i]
		}
		c, ok := parseComparator(operator, bound)
		if !ok || !slices.Contains(operators, operator) {
			return nil, false
		}
		if !slices.Contains(anyVersion, c.text) {
			c.constraint = lazyConstraint(c.text)
			alternative = append(alternative, c)
		}
	}
	return alternative, true
}

// partialVersion matches "1", "1.2", "1.x" and "*", and captures the numbers.
var partialVersion = lazyPattern(`^v?(?:(\d+(?:\.\d+)?)|[xX*])(?:\.[xX*])*(?:\+[A-Za-z\d.-]+)?$`)

func parseComparator(operator, bound string) (comparator, bool) {
	if v, ok := Parse(bound); ok {
		if strings.HasPrefix(operator, "~") && v.release() == (Version{}) {
			return comparator{text: ">=" + bound + " <0.1.0", bound: v}, true // The library reads ~0.0.0 as any version.
		}
		return comparator{text: operator + bound, bound: v, includesBound: operator != "<" && operator != ">"}, true
	}
	m := partialVersion().FindStringSubmatch(bound)
	if m == nil || strings.Count(bound, ".") > 2 {
		return comparator{}, false
	}
	switch numbers := m[1]; {
	case numbers != "":
		_, ok := Parse(numbers + strings.Repeat(".0", 2-strings.Count(numbers, ".")))
		return comparator{text: operator + numbers}, ok
	case operator == "<" || operator == ">": // The library misreads an operator before a wildcard.
		return comparator{text: "<0.0.0-0"}, true
	}
	return comparator{text: "*"}, true
}

// Allows reports whether npm would install v for r.
func (r Range) Allows(v Version) bool {
	return slices.ContainsFunc(r.alternatives, func(alternative []comparator) bool {
		return admitsPrerelease(alternative, v) && !slices.ContainsFunc(alternative, func(c comparator) bool { return !c.holds(v) })
	})
}

// admitsPrerelease is npm's rule that a prerelease needs a bound that is a
// prerelease of the same release: ^1.2.3-beta allows 1.2.3-rc, and not 1.3.0-rc.
func admitsPrerelease(alternative []comparator, v Version) bool {
	return v.Prerelease == "" || slices.ContainsFunc(alternative, func(c comparator) bool {
		return c.bound.Prerelease != "" && c.bound.release() == v.release()
	})
}

func (c comparator) holds(v Version) bool {
	if c.includesBound && v == c.bound {
		return true // The commonest question of a lockfile, and the library is slow to set up.
	}
	constraint, err := c.constraint()
	return err == nil && constraint.Check(v.forLibrary())
}

func lazyConstraint(text string) func() (*semver.Constraints, error) {
	return sync.OnceValues(func() (*semver.Constraints, error) {
		constraint, err := semver.NewConstraint(text)
		if err == nil {
			constraint.IncludePrerelease = true // admitsPrerelease has npm's rule.
		}
		return constraint, err
	})
}
