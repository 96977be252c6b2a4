// Package record defines what fscan keeps of one source's record of an
// advisory: the value that feeds produce and the store holds.
package record

import "time"

// Record is one advisory as one source tells it, before any merging.
type Record struct {
	ID      string
	Aliases []string
	// Linked holds the GHSA ids that a CVE record links to. A link is not proof
	// of an alias.
	Linked []string
	// Origin is the part of the source it came from: a repository, or an import.
	Origin string

	Summary string
	Details string
	URL     string
	// Severity is the source's own label in lower case, with "medium" for
	// "moderate"; empty if it gives none.
	Severity string
	Vector   string
	Score    float64
	CWEs     []string

	Published time.Time
	Modified  time.Time
	// Withdrawn marks a withdrawn or rejected record. It is kept, with or without
	// Affected, so that it can hide other sources' copies.
	Withdrawn bool

	Affected []Affected
}

// Affected lists the versions of one npm package that a record covers.
type Affected struct {
	Package    string
	Ranges     []Range
	Versions   []string
	Unreadable []Unreadable
}

// Range is an interval in SemVer order. Its fields are those of advisories.Range.
type Range struct {
	From          string
	FromExclusive bool
	To            string
	ToInclusive   bool
	Fixed         string
}

// Unreadable is a range that could not be read. Its fields are those of
// advisories.Unreadable.
type Unreadable struct {
	Text    string
	Patched []string
}
