package semver

import "strings"

// Ranges remembers the ranges that it has parsed, since many packages ask in the same words.
type Ranges map[string]*Range

// Parse is ParseRange.
func (r Ranges) Parse(text string) (Range, bool) {
	parsed, ok := r[text]
	if !ok {
		if allowed, isRange := ParseRange(text); isRange {
			parsed = &allowed
		}
		r[text] = parsed
	}
	if parsed == nil {
		return Range{}, false
	}
	return *parsed, true
}

// Excludes reports whether text is a range that version is certainly outside.
func (r Ranges) Excludes(text, version string) bool {
	// The managers let "*" keep a prerelease. The rest spares most requests a parse.
	if text == "" || text == "*" || strings.TrimLeft(text, "^~") == version {
		return false
	}
	allowed, isRange := r.Parse(text)
	installed, isVersion := ParseLoose(version)
	return isRange && isVersion && !allowed.Allows(installed)
}
