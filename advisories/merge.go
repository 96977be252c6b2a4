package advisories

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/record"
)

// A report is one source's record. A live one has one Affected: the package at hand.
type report struct {
	source string
	*record.Record
}

func appendReports(reports []*report, source string, records []record.Record) []*report {
	for i := range records {
		reports = append(reports, &report{source: source, Record: &records[i]})
	}
	return reports
}

// reviewed is true of OSV's records, and of imported copies of GitHub's reviewed ones.
func (r *report) reviewed() bool {
	return r.source == record.OSV || r.source == record.Local && r.Reviewed
}

// rank orders reports by whose word counts first.
func (r *report) rank() int {
	if r.reviewed() {
		return 0
	}
	return 1 + slices.Index([]string{record.GitHub, record.CVE, record.Local, record.Builtin, record.Limbo}, r.source)
}

func byRank(a, b *report) int {
	return cmp.Or(cmp.Compare(a.rank(), b.rank()), b.Modified.Compare(a.Modified))
}

// A group is the reports of one advisory.
type group struct {
	id string
	// live holds the reports that stand, and hidden those that are withdrawn or overruled.
	live, hidden []*report
	// reviewed is the newest reviewed record with the group's own id, if there is one.
	reviewed *report
}

// merge turns the reports about one package into advisories, sorted by ID.
func merge(name string, reports []*report) []Advisory {
	slices.SortStableFunc(reports, byRank)
	var groups []*group
	byID := make(map[string]*group, len(reports))
	var limbo []*report
	for _, r := range reports {
		if r.source == record.Limbo {
			limbo = append(limbo, r)
			continue
		}
		if byID[r.ID] == nil {
			byID[r.ID] = &group{id: r.ID}
			groups = append(groups, byID[r.ID])
		}
		byID[r.ID].add(r)
	}
	// Of two CVEs that link to one GHSA, the older has the better claim to it.
	slices.SortFunc(groups, func(a, b *group) int { return compareIDs(a.id, b.id) })
	for _, g := range groups {
		g.applyWithdrawals(byID)
	}
	groups = joinGHSAs(groups)
	groups = attachLimbo(groups, byID, limbo)

	var merged []Advisory
	for _, g := range groups {
		if len(g.live) == 0 {
			continue
		}
		a := g.advisory(name)
		// Two GHSAs stay two advisories, so ignoring one must not ignore the other.
		a.Aliases = slices.DeleteFunc(a.Aliases, func(id string) bool {
			return record.IsGHSA(id) && byID[id] != nil && len(byID[id].live) > 0
		})
		merged = append(merged, a)
	}
	slices.SortFunc(merged, func(a, b Advisory) int { return strings.Compare(a.ID, b.ID) })
	markSharedAliases(merged, byID)
	return merged
}

// compareIDs puts CVE ids in the order of their years and numbers.
func compareIDs(a, b string) int {
	const year = len("CVE-2026")
	return cmp.Or(strings.Compare(a[:min(year, len(a))], b[:min(year, len(b))]), cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

// add takes a report with the group's id. Reports come in rank order.
func (g *group) add(r *report) {
	// When one id was imported twice, its newer edition stands.
	superseded := r.source == record.Local && slices.ContainsFunc(slices.Concat(g.live, g.hidden), func(other *report) bool {
		return other.source == record.Local && other.Modified.After(r.Modified)
	})
	if g.reviewed == nil && r.reviewed() {
		g.reviewed = r
	}
	if r.Withdrawn || superseded {
		g.hidden = append(g.hidden, r)
	} else {
		g.live = append(g.live, r)
	}
}

func (g *group) hide(overruled func(*report) bool) {
	g.live = slices.DeleteFunc(g.live, func(r *report) bool {
		if !overruled(r) {
			return false
		}
		g.hidden = append(g.hidden, r)
		return true
	})
}

func (g *group) withdrawnByReview() bool { return g.reviewed != nil && g.reviewed.Withdrawn }

// retracted reports whether a source has withdrawn the group's own id, and no
// reviewed record says otherwise.
func (g *group) retracted() bool {
	if g == nil || g.reviewed != nil {
		return g != nil && g.reviewed.Withdrawn
	}
	return slices.ContainsFunc(g.hidden, func(r *report) bool { return r.Withdrawn && r.ID == g.id })
}

// rejected reports whether r names CVEs, and all of them are rejected.
func rejected(r *report, byID map[string]*group) bool {
	cves := slices.DeleteFunc(slices.Clone(r.Aliases), func(id string) bool { return !record.IsCVE(id) })
	return len(cves) > 0 && !slices.ContainsFunc(cves, func(id string) bool { return !byID[id].retracted() })
}

// applyWithdrawals hides the copies that a withdrawal overrules. A reviewed one
// hides every copy of its GHSA. The CNA's or the maintainer's hides the baseline's
// copy, but not what the other of the two still publishes.
func (g *group) applyWithdrawals(byID map[string]*group) {
	switch {
	case g.withdrawnByReview():
		g.hide(func(r *report) bool { return r.source != record.Local || record.IsGHSA(g.id) })
	case g.reviewed == nil:
		g.hide(func(r *report) bool { return r.source == record.Builtin && (g.retracted() || rejected(r, byID)) })
	}
}

// names reports whether any of the group's records has an id that matches.
func (g *group) names(matches func(id string) bool) bool {
	has := func(r *report) bool { return matches(r.ID) || slices.ContainsFunc(r.Aliases, matches) }
	return slices.ContainsFunc(g.live, has) || slices.ContainsFunc(g.hidden, has)
}

func is(id string) func(string) bool { return func(other string) bool { return other == id } }

func (g *group) links(id string) bool {
	return slices.ContainsFunc(g.live, func(r *report) bool { return slices.Contains(r.Linked, id) })
}

// joinGHSAs moves each group that is not a GHSA into the GHSA that it belongs to.
func joinGHSAs(groups []*group) []*group {
	var ghsas, others []*group
	for _, g := range groups {
		if record.IsGHSA(g.id) {
			ghsas = append(ghsas, g)
		} else if len(g.live) > 0 {
			others = append(others, g)
		}
	}
	others = slices.DeleteFunc(others, func(g *group) bool {
		hosts := g.hosts(ghsas)
		for _, host := range hosts {
			host.live, host.hidden = append(host.live, g.live...), append(host.hidden, g.hidden...)
		}
		return len(hosts) > 0
	})
	return append(ghsas, others...)
}

// hosts returns the GHSAs that g is part of. A CVE record that only restates a
// GHSA which review has withdrawn is hidden with it.
func (g *group) hosts(ghsas []*group) []*group {
	var naming, linked []*group
	restatesWithdrawn := false
	for _, ghsa := range ghsas {
		named := ghsa.names(is(g.id)) || g.names(is(ghsa.id))
		links := g.links(ghsa.id) && (named || !ghsa.names(record.IsCVE))
		switch {
		case !named && !links, g.followsUp(ghsa):
		case ghsa.withdrawnByReview():
			restatesWithdrawn = restatesWithdrawn || links
		case len(ghsa.live) == 0 && (!named || !links): // retracted, and too loosely tied to lend its id
		case named && links:
			return []*group{ghsa}
		case named:
			naming = append(naming, ghsa)
		case links:
			linked = append(linked, ghsa)
		}
	}
	switch {
	case len(naming) > 0:
		return naming
	case len(linked) > 0:
		return linked[:1]
	case restatesWithdrawn:
		g.hide(func(r *report) bool { return r.source == record.CVE || r.source == record.Builtin })
	}
	return nil
}

// attachLimbo adds limbo's reports last, so that they cannot join or split the
// others. One that no other source knows becomes a group of its own.
func attachLimbo(groups []*group, byID map[string]*group, limbo []*report) []*group {
	known := len(groups)
	for _, r := range limbo {
		if r.Withdrawn || byID[r.ID].retracted() && len(byID[r.ID].live) == 0 {
			continue
		}
		i := slices.IndexFunc(groups[:known], func(g *group) bool { return len(g.live) > 0 && g.id == r.ID })
		if i < 0 {
			i = slices.IndexFunc(groups[:known], func(g *group) bool { return g.confirms(r) })
		}
		if i >= 0 {
			groups[i].live = append(groups[i].live, r)
		} else if !rejected(r, byID) {
			groups = append(groups, &group{id: r.ID, live: []*report{r}})
		}
	}
	return groups
}

// confirms reports whether g, which has no GHSA of its own, is the flaw that a limbo
// report describes.
func (g *group) confirms(r *report) bool {
	if len(g.live) == 0 || record.IsGHSA(g.id) {
		return false
	}
	return slices.Contains(r.Aliases, g.id) || g.names(is(r.ID)) || g.links(r.ID) && !slices.ContainsFunc(r.Aliases, record.IsCVE)
}
