package advisories

import "time"

// Severity is how bad an advisory is.
type Severity string

// Unknown is for an advisory with neither a label nor a CVSS vector.
const (
	Unknown  Severity = "unknown"
	Low      Severity = "low"
	Medium   Severity = "medium"
	High     Severity = "high"
	Critical Severity = "critical"
)

// Advisory is one flaw in one package, merged from every source that knows it.
type Advisory struct {
	// ID is the GHSA id where there is one. Aliases holds the others, sorted.
	ID      string
	Aliases []string
	// SharedAliases holds the aliases that another advisory of the package has too, and
	// that are not known to be about this one. An ignore by such an alias must not cover
	// it. The value is the ID that the alias is about, or several if that is unclear.
	SharedAliases map[string][]string
	Package       string

	Summary string
	// Description is Markdown. Only Database.Find fills it in.
	Description string

	URL      string
	Severity Severity
	// Score is the CVSS base score of Vector, or 0 if there is none.
	Score  float64
	Vector string
	CWEs   []string
	// Malware advisories are always Critical.
	Malware bool

	// A version is affected if it is in Versions or in any of Ranges.
	Ranges     []Range
	Versions   []string
	Unreadable []Unreadable

	// Published is the earliest date that any source gives.
	Published time.Time
	Modified  time.Time
	// Sources names the sources that know the advisory, sorted.
	Sources []string
	// Unconfirmed is set when only the limbo source, which anyone can write to, has it.
	Unconfirmed bool

	// Exploited is set for a flaw in CISA's catalogue of known exploitation.
	Exploited bool
	// EPSS is the chance of exploitation in the next 30 days, or 0 if unknown.
	EPSS float64
}

// Range is an interval in SemVer order, so it holds the prereleases inside it.
type Range struct {
	// From is the lower bound, included unless FromExclusive; empty for none.
	From          string
	FromExclusive bool
	// To is the upper bound, excluded unless ToInclusive; empty for none.
	To          string
	ToInclusive bool
	// Fixed is the version that the source names as the fix, if it names one.
	Fixed string
}

// Unreadable is a statement of affected versions that could not be understood.
type Unreadable struct {
	// Text is the range as its author wrote it.
	Text string
	// Patched lists the versions named as fixes, lowest first.
	Patched []string
}
