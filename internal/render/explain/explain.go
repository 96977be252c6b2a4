// Package explain presents all that is known of one advisory, for fscan explain.
package explain

import (
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/scan"
)

// Explanation is the JSON form of fscan explain. Fields are only ever added.
type Explanation struct {
	SchemaVersion int `json:"schemaVersion"`
	// Advisories has one entry for each advisory and package. A CVE id can belong
	// to several advisories.
	Advisories []Advisory `json:"advisories"`
}

// Advisory is what a scan reports of an advisory, and the rest.
type Advisory struct {
	facts.Advisory
	Modified string `json:"modified,omitempty"`
	// Unconfirmed is set when only the limbo source has it.
	Unconfirmed bool         `json:"unconfirmed,omitzero"`
	Package     string       `json:"package"`
	Ranges      []Range      `json:"ranges"`
	Versions    []string     `json:"versions"`
	Unreadable  []Unreadable `json:"unreadable"`
	// Fixes lists every version that is named as a fix, lowest first.
	Fixes []string `json:"fixes"`
	// Trigger is when the flaw applies, where a usage rule says.
	Trigger    string `json:"trigger,omitempty"`
	Workaround string `json:"workaround,omitempty"`
	// Usage is set if a folder was named.
	Usage *facts.Usage `json:"usage,omitempty"`
	// Description is Markdown.
	Description string `json:"description"`
}

// Range is an interval of affected versions.
type Range struct {
	// Range is written as in ">=1.0.0 <1.2.3", or "*". It holds its prereleases.
	Range   string `json:"range"`
	FixedIn string `json:"fixedIn,omitempty"`
}

// Unreadable is a statement of affected versions that could not be understood.
type Unreadable struct {
	Text    string   `json:"text"`
	Patched []string `json:"patched"`
}

// New explains the advisories, each with its trigger, found in a database that has these sources.
func New(found []advisories.Advisory, triggers []scan.Trigger, sources []advisories.Source) Explanation {
	e := Explanation{SchemaVersion: facts.SchemaVersion}
	for i, a := range found {
		entry := Advisory{
			Advisory: scan.Describe(a, sources), Modified: day(a.Modified), Unconfirmed: a.Unconfirmed,
			Package: a.Package, Versions: a.Versions, Description: a.Description,
			Trigger: triggers[i].Trigger, Workaround: triggers[i].Workaround, Usage: triggers[i].Usage,
		}
		for _, r := range a.Ranges {
			entry.Ranges = append(entry.Ranges, Range{Range: rangeText(r), FixedIn: r.Fixed})
			if r.Fixed != "" {
				entry.Fixes = append(entry.Fixes, r.Fixed)
			}
		}
		for _, u := range a.Unreadable {
			entry.Unreadable, entry.Fixes = append(entry.Unreadable, Unreadable(u)), append(entry.Fixes, u.Patched...)
		}
		slices.SortFunc(entry.Fixes, semver.Order)
		entry.Fixes = slices.Compact(entry.Fixes)
		e.Advisories = append(e.Advisories, entry)
	}
	slices.SortStableFunc(e.Advisories, func(a, b Advisory) int { return strings.Compare(a.ID, b.ID) })
	return e
}

func day(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.DateOnly)
}

func rangeText(r advisories.Range) string {
	lower, upper := ">=", "<"
	if r.FromExclusive {
		lower = ">"
	}
	if r.ToInclusive {
		upper = "<="
	}
	switch {
	case r.From == "" && r.To == "":
		return "*"
	case r.From == "":
		return upper + r.To
	case r.To == "":
		return lower + r.From
	case r.From == r.To && r.ToInclusive && !r.FromExclusive:
		return r.From
	}
	return lower + r.From + " " + upper + r.To
}
