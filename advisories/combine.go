package advisories

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

// advisory combines the group's live reports. Each text comes from the first in
// rank that has it.
func (g *group) advisory(name string) Advisory {
	slices.SortStableFunc(g.live, func(a, b *report) int {
		// Among equals, the record that has the advisory's own id speaks first.
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), compareBools(b.ID == g.id, a.ID == g.id))
	})
	a := Advisory{ID: g.id, Package: name, Severity: Unknown, Unconfirmed: g.live[0].source == record.Limbo}
	for _, r := range g.live {
		a.Sources = append(a.Sources, r.source)
		if !r.Published.IsZero() && (a.Published.IsZero() || r.Published.Before(a.Published)) {
			a.Published = r.Published
		}
	}
	a.Sources = sortedSet(a.Sources)

	// Anyone can write to limbo, so beside another source it has no further say.
	trusted := g.live
	if !a.Unconfirmed {
		trusted = slices.DeleteFunc(slices.Clone(trusted), func(r *report) bool { return r.source == record.Limbo })
	}
	for _, r := range trusted {
		a.describe(r)
	}
	for _, r := range g.hidden {
		a.Aliases = append(append(a.Aliases, r.ID), r.Aliases...)
	}
	if a.URL == "" && !record.IsMAL(g.id) { // a MAL id that OSV did not bring may be private
		a.URL = record.Page(g.id)
	}
	if a.Malware {
		a.Severity = Critical
	}
	a.setVersions(g.deciding(trusted))
	return a
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// describe fills in from r what a lacks.
func (a *Advisory) describe(r *report) {
	a.Aliases = append(append(a.Aliases, r.ID), r.Aliases...)
	a.Summary = cmp.Or(a.Summary, r.Summary)
	a.Description = cmp.Or(a.Description, r.Details)
	a.URL = cmp.Or(a.URL, r.page())
	if len(a.CWEs) == 0 {
		a.CWEs = r.CWEs
	}
	if r.Modified.After(a.Modified) {
		a.Modified = r.Modified
	}
	a.Malware = a.Malware || isMalware(r.Record)

	if a.Severity != Unknown && a.Score > 0 {
		return
	}
	score := r.Score
	if score <= 0 || score > 10 {
		score = baseScore(r.Vector)
	}
	if a.Score == 0 && score > 0 {
		a.Score, a.Vector = score, r.Vector
	}
	if a.Severity == Unknown {
		a.Severity = severityOf(r.Severity, score)
	}
}

// page returns the address of the record's web page, if it has one.
func (r *report) page() string {
	switch {
	case r.reviewed() && record.IsGHSA(r.ID):
		return record.Page(r.ID)
	case r.source == record.OSV:
		return record.OSVPage(r.ID)
	case strings.HasPrefix(r.URL, "https://") || strings.HasPrefix(r.URL, "http://"):
		return r.URL
	}
	return ""
}

// withoutEmptyRanges moves to Unreadable each range that is fixed, or ends, in the version
// where it starts. One of the two bounds is a mistake, so neither vouches for any version.
func withoutEmptyRanges(a record.Affected) record.Affected {
	ranges := a.Ranges
	a.Ranges = nil
	for _, r := range ranges {
		endsAtStart := !r.ToInclusive && semver.Same(r.From, r.To)
		if r.From != "" && (endsAtStart || semver.Same(r.From, r.Fixed)) {
			a.Unreadable = append(slices.Clip(a.Unreadable), record.EmptyRange(r.From))
		} else {
			a.Ranges = append(a.Ranges, r)
		}
	}
	return a
}

func readable(a record.Affected) bool {
	return len(a.Ranges)+len(a.Versions) > 0 && len(a.Unreadable) == 0
}

// deciding returns the statements of affected versions that count. Those of a
// reviewed record win, except over OSV's other records and the user's own, unless
// the user's is a copy of that same GHSA. With no reviewed record, or one
// that is not readable throughout, all count.
func (g *group) deciding(reports []*report) []record.Affected {
	overrules := g.reviewed != nil && !g.reviewed.Withdrawn && readable(withoutEmptyRanges(g.reviewed.Affected[0]))
	var statements []record.Affected
	for _, r := range reports {
		independent := r.source == record.OSV && r.ID != g.id ||
			r.source == record.Local && (r.ID != g.id || !record.IsGHSA(g.id))
		if !overrules || r == g.reviewed || independent {
			statements = append(statements, withoutEmptyRanges(r.Affected[0]))
		}
	}
	return statements
}

// setVersions takes the union of the statements. What one could not say readably
// is dropped if another is readable throughout.
func (a *Advisory) setVersions(statements []record.Affected) {
	settled := slices.ContainsFunc(statements, readable)
	for _, s := range statements {
		for _, r := range s.Ranges {
			if !slices.Contains(a.Ranges, Range(r)) {
				a.Ranges = append(a.Ranges, Range(r))
			}
		}
		a.Versions = append(a.Versions, s.Versions...)
		for _, u := range s.Unreadable {
			same := func(other Unreadable) bool { return other.Text == u.Text && slices.Equal(other.Patched, u.Patched) }
			if !settled && !slices.ContainsFunc(a.Unreadable, same) {
				a.Unreadable = append(a.Unreadable, Unreadable(u))
			}
		}
	}
	slices.SortStableFunc(a.Ranges, func(x, y Range) int { return compareBounds(x.From, y.From) })
	slices.SortFunc(a.Versions, compareBounds)
	a.Versions = slices.Compact(a.Versions)
}

// compareBounds orders versions, with an absent one first.
func compareBounds(a, b string) int {
	x, hasX := semver.ParseBound(a)
	y, hasY := semver.ParseBound(b)
	return cmp.Or(compareBools(hasX, hasY), x.Compare(y), strings.Compare(a, b))
}
