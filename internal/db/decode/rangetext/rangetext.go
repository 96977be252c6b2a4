// Package rangetext reads the version ranges that maintainers type, as free
// text, into their advisories. What it cannot read with confidence it refuses.
package rangetext

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

// Add reads one statement of vulnerable and patched versions into a, as ranges
// or else as unreadable text.
func Add(a *record.Affected, vulnerable, patched string) {
	ranges, ok := Read(vulnerable, patched)
	if !ok {
		a.Unreadable = append(a.Unreadable, record.Unreadable{Text: strings.TrimSpace(vulnerable), Patched: Patched(patched)})
	}
	for _, r := range ranges {
		if !slices.Contains(a.Ranges, r) {
			a.Ranges = append(a.Ranges, r)
		}
	}
}

// Read returns the intervals that vulnerable describes, lowest first. The
// versions in patched close those that have no end, and are their fixes.
func Read(vulnerable, patched string) ([]record.Range, bool) {
	spans, ok := parseSpans(vulnerable)
	if !ok {
		return nil, false
	}
	fixes, understood := parseFixes(patched)
	var parts []span
	for _, s := range separateLines(spans) {
		if s.to == nil && !understood {
			return nil, false // It ends somewhere, and we cannot tell where.
		}
		parts = append(parts, s.without(fixes)...)
	}
	slices.SortStableFunc(parts, func(a, b span) int { return compareBounds(a.from, b.from) })
	var ranges []record.Range
	for _, s := range parts {
		if r := s.asRange(fixes); !slices.Contains(ranges, r) {
			ranges = append(ranges, r)
		}
	}
	return ranges, true
}

// Patched returns the versions that text names as fixes, lowest first. It
// returns none if it could read only some of them.
func Patched(text string) []string {
	fixes, _ := parseFixes(text)
	var names []string
	for _, fix := range fixes {
		names = append(names, fix.String())
	}
	return names
}

// NameFixes gives each range that ends without a fix the first patched version above it.
func NameFixes(ranges []record.Range, patched string) {
	fixes, _ := parseFixes(patched)
	for i, r := range ranges {
		if to, ends := semver.Parse(r.To); ends && r.Fixed == "" {
			ranges[i].Fixed = span{to: &to, toInclusive: r.ToInclusive}.asRange(fixes).Fixed
		}
	}
}

// span is an interval of versions. A nil bound is no bound.
type span struct {
	from, to                   *semver.Version
	fromExclusive, toInclusive bool
}

// compareBounds orders versions, with nil below all.
func compareBounds(a, b *semver.Version) int {
	switch {
	case a == nil && b == nil:
		return 0
	case a == nil:
		return -1
	case b == nil:
		return 1
	}
	return a.Compare(*b)
}

// endsBefore reports whether all of s is below v.
func (s span) endsBefore(v semver.Version) bool {
	if s.to == nil {
		return false
	}
	order := s.to.Compare(v)
	return order < 0 || order == 0 && !s.toInclusive
}

func (s span) isEmpty() bool {
	if s.from == nil || s.to == nil {
		return false
	}
	return s.endsBefore(*s.from) || s.fromExclusive && s.from.Compare(*s.to) == 0
}

func (s span) asRange(fixes []semver.Version) record.Range {
	r := record.Range{FromExclusive: s.fromExclusive, ToInclusive: s.toInclusive}
	if s.from != nil {
		r.From = s.from.String()
	}
	if s.to != nil {
		r.To = s.to.String()
	}
	if i := slices.IndexFunc(fixes, s.endsBefore); i >= 0 {
		r.Fixed = fixes[i].String()
	}
	// Kept as it was said, so that a look-up can tell it from a range with no fix.
	if s.to == nil && s.from != nil && !s.fromExclusive && slices.Contains(fixes, *s.from) {
		r.Fixed = r.From
	}
	return r
}

// separateLines reads several upper bounds as one for each release line:
// "<1.4.2, <2.1.1" is [0, 1.4.2) and [2.0.0, 2.1.1).
func separateLines(spans []span) []span {
	var uppers, others []span
	for _, s := range spans {
		if s.from == nil && s.to != nil {
			uppers = append(uppers, s)
		} else {
			others = append(others, s)
		}
	}
	slices.SortFunc(uppers, func(a, b span) int { return compareBounds(a.to, b.to) })
	for i := 1; i < len(uppers); i++ {
		next := uppers[i]
		next.from = lineAfter(*uppers[i-1].to, *next.to)
		if !next.isEmpty() {
			uppers[i] = next
		}
	}
	return append(uppers, others...)
}

// without takes the patched releases out of s. A fix holds to the end of its
// release line: "<2.8.0" patched in 2.5.3 and 2.7.1 is [0, 2.5.3) and [2.6.0, 2.7.1).
func (s span) without(fixes []semver.Version) []span {
	var parts []span
	for i, fix := range fixes {
		if compareBounds(s.from, &fix) >= 0 || s.endsBefore(fix) {
			continue
		}
		if s.to != nil && s.to.Compare(fix) > 0 && lineAfter(fix, *s.to) == nil {
			continue // Later releases of the same line are said to be vulnerable.
		}
		parts = append(parts, span{from: s.from, fromExclusive: s.fromExclusive, to: &fix})
		var resume *semver.Version
		for _, later := range fixes[i+1:] {
			if resume == nil {
				resume = lineAfter(fix, later)
			}
		}
		if s.to != nil && (resume == nil || s.endsBefore(*resume)) {
			resume = lineAfter(fix, *s.to)
		}
		s.from, s.fromExclusive = resume, false
		if resume == nil || s.isEmpty() {
			return parts
		}
		if slices.ContainsFunc(fixes, func(v semver.Version) bool { return v.Compare(*resume) == 0 }) {
			s.from = prereleasesOf(*resume)
		}
	}
	return append(parts, s)
}

// lineAfter returns the start of the release line that follows v's, where lines
// are as coarse as what sets v apart from the higher version later. It returns
// nil if both are on one minor line.
func lineAfter(v, later semver.Version) *semver.Version {
	var start semver.Version
	switch {
	case later.Major > v.Major:
		start = semver.Version{Major: v.Major + 1}
	case later.Minor > v.Minor:
		start = semver.Version{Major: v.Major, Minor: v.Minor + 1}
	default:
		return nil
	}
	if later.Compare(start) < 0 {
		return prereleasesOf(start)
	}
	return &start
}

// prereleasesOf returns the lowest prerelease of v.
func prereleasesOf(v semver.Version) *semver.Version {
	return &semver.Version{Major: v.Major, Minor: v.Minor, Patch: v.Patch, Prerelease: "0"}
}
