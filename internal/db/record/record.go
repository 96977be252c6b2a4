// Package record defines what fscan keeps of one source's record of an
// advisory: the value that feeds produce and the store holds.
package record

import (
	"io"
	"net/url"
	"strings"
	"time"
)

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
	// Reviewed marks a record that says it is from GitHub's reviewed database.
	Reviewed bool

	Affected []Affected

	// Exploited and EPSS are set in the rows of the kev and epss sources. A row is
	// a Record whose ID is a CVE id; the rows of euvd give the EU id as an alias.
	Exploited bool
	EPSS      float64
}

// The names of the sources.
const (
	Builtin = "builtin"
	OSV     = "osv"
	CVE     = "cve"
	GitHub  = "github"
	Limbo   = "limbo"
	Local   = "local"
	Node    = "node"
	EUVD    = "euvd"
	KEV     = "kev"
	EPSS    = "epss"
	// Snapshot holds no records: it is the status of FSCAN_SNAPSHOT_URL.
	Snapshot = "snapshot"
)

// Sources returns the names of the sources that a database can hold, in the
// order in which they are shown.
func Sources() []string {
	return []string{OSV, CVE, GitHub, Limbo, Local, Node, EUVD, KEV, EPSS}
}

// Enriches reports whether a source holds rows about CVE ids, not advisories.
func Enriches(source string) bool {
	return source == EUVD || source == KEV || source == EPSS
}

// IsGHSA reports whether id is a GitHub advisory id.
func IsGHSA(id string) bool { return strings.HasPrefix(id, "GHSA-") }

// IsCVE reports whether id is a CVE id.
func IsCVE(id string) bool { return strings.HasPrefix(id, "CVE-") }

// IsMAL reports whether id is that of a malware report.
func IsMAL(id string) bool { return strings.HasPrefix(id, "MAL-") }

// InFuture reports whether a record's date is later than clocks can disagree by.
func InFuture(date, now time.Time) bool { return date.Sub(now) > time.Hour }

// Service stands in for the stored osv source by asking about one scan's packages.
// A failure shows in Status, and never in a look-up.
type Service interface {
	// Package returns the live records about a package, each with only its entry in Affected.
	Package(name string) []Record
	// Withdrawn returns the withdrawn records with this id that bear on a package asked about.
	Withdrawn(id string) []Record
	// Named returns records whose packages are those to search for this id.
	Named(id string) []Record
	// Status returns the number of live records at hand and their date, which is zero after a failure.
	Status() (count int, at time.Time, err error)
}

// UseService puts service in place of the osv source of db, an *advisories.Database that is
// not in use yet. That package sets it, so that --online adds nothing to its public API.
var UseService func(db io.Closer, service Service)

// ListedPrefix starts the id of a record made from an imported malware list.
const ListedPrefix = "MAL-LOCAL-"

// IsListed reports whether id is that of a record made from an imported malware list.
func IsListed(id string) bool { return strings.HasPrefix(id, ListedPrefix) }

// Page returns the public page of a GHSA, CVE, EUVD or MAL id, or "" for any other.
func Page(id string) string {
	switch {
	case url.QueryEscape(id) != id || IsListed(id):
		return ""
	case IsGHSA(id):
		return "https://github.com/advisories/" + id
	case IsCVE(id):
		return "https://www.cve.org/CVERecord?id=" + id
	case strings.HasPrefix(id, "EUVD-"):
		return "https://euvd.enisa.europa.eu/vulnerability/" + id
	case IsMAL(id):
		return OSVPage(id)
	}
	return ""
}

// OSVPage returns the page that osv.dev has for each of its records.
func OSVPage(id string) string { return "https://osv.dev/vulnerability/" + url.PathEscape(id) }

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

// EmptyRange stands for a range that is fixed in the version that introduces it.
func EmptyRange(version string) Unreadable {
	return Unreadable{Text: "introduced " + version + ", fixed " + version}
}

// Entry returns the record's entry for a package, which it adds if there is none.
func (r *Record) Entry(name string) *Affected {
	for i := range r.Affected {
		if r.Affected[i].Package == name {
			return &r.Affected[i]
		}
	}
	r.Affected = append(r.Affected, Affected{Package: name})
	return &r.Affected[len(r.Affected)-1]
}
