package advisories

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

// When a fix turns out to be incomplete, a second CVE and a second GHSA follow the first
// pair. They link to each other, so OSV lists all four as aliases. This file tells them apart.

const (
	// followUpAfter is how long after a review a wider CVE is a new flaw, and not a worse copy.
	followUpAfter = 90 * 24 * time.Hour
	// clearGap is the least time between two dates for their order to prove anything.
	clearGap = 30 * 24 * time.Hour
)

// followsUp reports whether g is a CVE that came long after the review of ghsa and
// reaches past its fix. CVE-2026-4800 (lodash below 4.18.0) links only to a GHSA of
// 2021 (below 4.17.21), whose ranges must not overrule it.
func (g *group) followsUp(ghsa *group) bool {
	review := ghsa.reviewed
	if review == nil || review.Published.IsZero() || !record.IsCVE(g.id) {
		return false
	}
	return slices.ContainsFunc(g.live, func(r *report) bool {
		return r.Published.Sub(review.Published) >= followUpAfter && reachesPast(r.Affected[0], review.Affected)
	})
}

// reachesPast reports whether later covers a version that earlier leaves out, above the end of one of its ranges.
func reachesPast(later record.Affected, earlier []record.Affected) bool {
	var wide, narrow Advisory
	wide.setVersions([]record.Affected{later})
	narrow.setVersions(slices.DeleteFunc(slices.Clone(earlier), func(a record.Affected) bool { return a.Package != later.Package }))

	// Two sets of versions can differ only at a bound of one of them, or just above it.
	ends := slices.Clone(narrow.Versions)
	bounds := slices.Concat(wide.Versions, narrow.Versions)
	for _, r := range narrow.Ranges {
		ends, bounds = append(ends, cmp.Or(r.To, r.From)), append(bounds, r.To)
	}
	for _, r := range wide.Ranges {
		bounds = append(bounds, r.From, r.To)
	}
	for _, bound := range bounds {
		v, ok := semver.ParseBound(bound)
		if !ok {
			continue
		}
		next := semver.Version{Major: v.Major, Minor: v.Minor, Patch: v.Patch + 1}
		for _, version := range []string{v.String(), next.String()} {
			pastAnEnd := slices.ContainsFunc(ends, func(end string) bool { return compareBounds(version, end) >= 0 })
			if pastAnEnd && !narrow.Affects(version) && (wide.Affects(version) || wide.Undecided(version)) {
				return true
			}
		}
	}
	return false
}

// published returns the earliest date that the group's own id was published on.
func (g *group) published() (first time.Time) {
	if g == nil {
		return first
	}
	for _, r := range g.live {
		if r.ID == g.id && !r.Published.IsZero() && (first.IsZero() || r.Published.Before(first)) {
			first = r.Published
		}
	}
	return first
}

// markSharedAliases sets SharedAliases in the advisories of one package.
func markSharedAliases(merged []Advisory, byID map[string]*group) {
	holders := make(map[string][]string)
	for _, a := range merged {
		for _, id := range sortedSet(append([]string{a.ID}, a.Aliases...)) {
			if record.IsCVE(id) && !a.Unconfirmed {
				holders[id] = append(holders[id], a.ID)
			}
		}
	}
	subjects := subjectsOf(holders, byID)
	for i := range merged {
		a := &merged[i]
		for _, alias := range a.Aliases {
			about := subjects[alias]
			if len(about) > 0 && slices.Contains(holders[alias], a.ID) && !slices.Equal(about, []string{a.ID}) {
				if a.SharedAliases == nil {
					a.SharedAliases = make(map[string][]string)
				}
				a.SharedAliases[alias] = about
			}
		}
	}
}

// subjectsOf returns, for each CVE that several advisories hold, the one that it is
// about, or all of them if that is unclear.
func subjectsOf(holders map[string][]string, byID map[string]*group) map[string][]string {
	var shared []string
	for cve, ids := range holders {
		if len(ids) > 1 {
			shared = append(shared, cve)
		}
	}
	slices.SortFunc(shared, compareIDs)
	subjects := make(map[string][]string)
	claimedBy := make(map[string]string)
	for _, cve := range shared {
		// An advisory that a CVE of an earlier year is about is not about this one too.
		free := slices.DeleteFunc(slices.Clone(holders[cve]), func(id string) bool {
			return claimedBy[id] != "" && yearOf(claimedBy[id]) < yearOf(cve)
		})
		subject := subjectByDate(cve, free, byID)
		switch rival := claimedBy[subject]; {
		case subject == "":
			subjects[cve] = holders[cve]
		case rival != "": // one of the two claims is wrong
			subjects[cve], subjects[rival] = holders[cve], holders[rival]
		default:
			subjects[cve], claimedBy[subject] = []string{subject}, cve
		}
	}
	return subjects
}

// subjectByDate returns the advisory that was published when the CVE was, or "" if none stands out.
func subjectByDate(cve string, ids []string, byID map[string]*group) string {
	dateOf := func(id string) time.Time { return byID[id].published() }
	switch {
	case slices.Contains(ids, cve):
		return cve
	case slices.ContainsFunc(ids, func(id string) bool { return dateOf(id).IsZero() }):
		return ""
	}
	date, year := dateOf(cve), yearOf(cve)
	dated := !date.IsZero()
	if !dated {
		// The id gives the year in which it was reserved, and its advisory came no sooner.
		date = time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)
		ids = slices.DeleteFunc(ids, func(id string) bool { return dateOf(id).Before(date) })
	}
	distance := func(id string) time.Duration { return dateOf(id).Sub(date).Abs() }
	slices.SortFunc(ids, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	if len(ids) == 0 {
		return ""
	}
	if len(ids) > 1 {
		bothInItsYear := !dated && dateOf(ids[1]).Year() == year
		if bothInItsYear || distance(ids[1])-distance(ids[0]) < clearGap {
			return ""
		}
	}
	return ids[0]
}

func yearOf(cve string) int {
	text, _, _ := strings.Cut(strings.TrimPrefix(cve, "CVE-"), "-")
	year, _ := strconv.Atoi(text) // 0 for a malformed id
	return year
}
