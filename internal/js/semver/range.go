package semver

import (
	"slices"
	"strings"
)

// Range is a dependency's version range, such as "^1.2.0 || 2.x".
type Range struct {
	// A version is allowed if it passes every comparator of some alternative.
	alternatives [][]comparator
}

type comparator struct {
	operator string // <, <=, >, >=, or empty for equality
	version  Version
}

// lowest is the prerelease that sorts below all others.
const lowest = "0"

// ParseRange reads a range as npm does. Tags, addresses and protocols are not ranges.
func ParseRange(s string) (Range, bool) {
	var r Range
	for text := range strings.SplitSeq(s, "||") {
		set, ok := parseAlternative(strings.Fields(text))
		if !ok {
			return Range{}, false
		}
		r.alternatives = append(r.alternatives, slices.DeleteFunc(set, func(c comparator) bool {
			return c == comparator{">=", Version{}}
		}))
	}
	if slices.ContainsFunc(r.alternatives, func(set []comparator) bool { return len(set) == 0 }) {
		r.alternatives = [][]comparator{nil}
	}
	return r, true
}

func parseAlternative(words []string) ([]comparator, bool) {
	if len(words) == 3 && words[1] == "-" {
		words = []string{">=" + words[0], "<=" + words[2]}
	}
	var set []comparator
	for i := 0; i < len(words); i++ {
		text := strings.TrimLeft(words[i], "<>=~^")
		operator := strings.TrimSuffix(words[i], text)
		if text == "" && i+1 < len(words) {
			i++
			text = words[i]
		}
		bound, ok := parsePartial(text)
		if !ok {
			return nil, false
		}
		expanded, ok := bound.expand(operator)
		if !ok {
			return nil, false
		}
		set = append(set, expanded...)
	}
	return set, true
}

// partial is a version of which only the first few numbers are given, as in "1.x".
type partial struct {
	Version
	given int
}

func parsePartial(s string) (partial, bool) {
	if v, ok := Parse(s); ok {
		return partial{v, 3}, true
	}
	s, _, _ = strings.Cut(strings.TrimPrefix(s, "v"), "+")
	var numbers [3]uint64
	given := 0
	for i, part := range strings.Split(s, ".") {
		if i >= len(numbers) {
			return partial{}, false
		}
		if part == "x" || part == "X" || part == "*" {
			continue
		}
		n, ok := parseNumber(part, false)
		if !ok || given != i {
			return partial{}, false
		}
		numbers[i] = n
		given++
	}
	return partial{Version{Major: numbers[0], Minor: numbers[1], Patch: numbers[2]}, given}, true
}

// past returns the lowest version that differs from p in its first n numbers.
func (p partial) past(n int) Version {
	switch n {
	case 1:
		return Version{Major: p.Major + 1, Prerelease: lowest}
	case 2:
		return Version{Major: p.Major, Minor: p.Minor + 1, Prerelease: lowest}
	}
	return Version{Major: p.Major, Minor: p.Minor, Patch: p.Patch + 1, Prerelease: lowest}
}

func (p partial) expand(operator string) ([]comparator, bool) {
	if !slices.Contains([]string{"", "=", "<", "<=", ">", ">=", "~", "~>", "^"}, operator) {
		return nil, false
	}
	keeping := func(n int) ([]comparator, bool) {
		return []comparator{{">=", p.Version}, {"<", p.past(min(n, p.given))}}, true
	}
	switch {
	case p.given == 0 && (operator == "<" || operator == ">"):
		return []comparator{{"<", Version{Prerelease: lowest}}}, true
	case p.given == 0:
		return nil, true
	case operator == "^" && p.Major > 0:
		return keeping(1)
	case operator == "^" && p.Minor > 0, operator == "~", operator == "~>":
		return keeping(2)
	case operator == "^":
		return keeping(3)
	case p.given == 3 || operator == ">=":
		return []comparator{{strings.TrimPrefix(operator, "="), p.Version}}, true
	case operator == ">":
		next := p.past(p.given)
		next.Prerelease = ""
		return []comparator{{">=", next}}, true
	case operator == "<":
		p.Prerelease = lowest
		return []comparator{{"<", p.Version}}, true
	case operator == "<=":
		return []comparator{{"<", p.past(p.given)}}, true
	}
	return keeping(p.given)
}

// Allows reports whether npm would install v for r. A prerelease is allowed only
// by a bound that is a prerelease of the same release.
func (r Range) Allows(v Version) bool {
	return slices.ContainsFunc(r.alternatives, func(set []comparator) bool {
		admitted := v.Prerelease == ""
		for _, c := range set {
			if !c.holds(v) {
				return false
			}
			admitted = admitted || c.version.Prerelease != "" && c.version.compareRelease(v) == 0
		}
		return admitted
	})
}

func (c comparator) holds(v Version) bool {
	switch v.Compare(c.version) {
	case -1:
		return strings.HasPrefix(c.operator, "<")
	case 1:
		return strings.HasPrefix(c.operator, ">")
	}
	return c.operator != "<" && c.operator != ">"
}
