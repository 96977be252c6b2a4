package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/db/feeds/publishers"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/db/store"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// noSummary stands in until someone writes one. The table takes only facts from
// the sources, since not all of them allow their text to be passed on.
const noSummary = "See the advisory for details"

// regenerate returns the rows for the database's advisories. It keeps what the
// old rows say, except for versions, and tells review what it did.
func regenerate(dbPath string, old []row, review io.Writer) ([]row, error) {
	names, err := coveredPackages(dbPath, old)
	if err != nil {
		return nil, err
	}
	db, err := advisories.Open(dbPath)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	var rows []row
	for _, name := range names {
		known, err := db.Lookup(name)
		if err != nil {
			return nil, err
		}
		ofPackage := slices.DeleteFunc(slices.Clone(old), func(r row) bool { return r.name != name })
		rows = append(rows, packageRows(known, ofPackage, func(id, what string) {
			fmt.Fprintf(review, "- %s\n", plaintext.Line(fmt.Sprintf("`%s` in `%s` %s", id, name, what)))
		})...)
	}
	return rows, nil
}

// coveredPackages returns those of the old rows and all of Fastify's own.
func coveredPackages(dbPath string, old []row) ([]string, error) {
	var names []string
	for _, r := range old {
		names = append(names, r.name)
	}
	s, err := store.Open(dbPath)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	for _, source := range []string{record.OSV, record.CVE, record.GitHub} {
		records, err := s.Records(source)
		if err != nil {
			return nil, err
		}
		for _, r := range records {
			for _, a := range r.Affected {
				if publishers.InOrganisation(r.Origin) || strings.HasPrefix(a.Package, "@"+publishers.Organisation+"/") {
					names = append(names, a.Package)
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// packageRows keeps the old advisories in their order and puts new ones after them.
func packageRows(known []advisories.Advisory, old []row, report func(id, what string)) []row {
	var kept, added []row
	position := map[string]int{}
	claimed := map[string]bool{}
	for _, a := range known {
		first := slices.IndexFunc(old, func(r row) bool { return r.id == a.ID })
		if first < 0 {
			first = slices.IndexFunc(old, func(r row) bool { return slices.Contains(a.Aliases, r.id) })
		}
		intervals, exact := intervalsOf(a)
		if first < 0 {
			if exact {
				added = append(added, rowsOf(a, row{}, intervals)...)
				report(a.ID, "is new and needs a summary in our own words")
			} else {
				report(a.ID, "was left out: the table cannot hold its versions exactly")
			}
			continue
		}
		var before []interval
		for _, r := range old {
			if r.id == old[first].id {
				before = append(before, r.interval)
			}
		}
		switch {
		case !exact:
			intervals = before
			report(a.ID, "keeps its versions: the table cannot hold the sources' exactly")
		case !slices.Equal(intervals, before):
			report(a.ID, "has new versions")
		}
		position[a.ID], claimed[old[first].id] = first, true
		kept = append(kept, rowsOf(a, old[first], intervals)...)
	}
	for _, r := range old {
		if !claimed[r.id] {
			claimed[r.id] = true
			report(r.id, "was removed: it is withdrawn, rejected or part of another")
		}
	}
	slices.SortStableFunc(kept, func(a, b row) int { return cmp.Compare(position[a.id], position[b.id]) })
	slices.SortStableFunc(added, func(a, b row) int { return strings.Compare(a.published, b.published) })
	return append(kept, added...)
}

// intervalsOf returns an advisory's versions, and whether they are exactly that.
func intervalsOf(a advisories.Advisory) (intervals []interval, exact bool) {
	exact = len(a.Unreadable) == 0
	for _, r := range a.Ranges {
		i := interval{introduced: cmp.Or(r.From, "0"), fixed: r.Fixed}
		if r.ToInclusive {
			i.lastAffected = r.To
		}
		exact = exact && !r.FromExclusive && (r.ToInclusive || r.To == r.Fixed)
		intervals = append(intervals, i)
	}
	// Sources often say the same in two ways, as with "< 1.2.4" and "<= 1.2.3".
	intervals = slices.DeleteFunc(slices.Clone(intervals), func(i interval) bool {
		return i.fixed != "" && i.lastAffected != "" && slices.Contains(intervals, interval{introduced: i.introduced, fixed: i.fixed})
	})
	for _, version := range a.Versions {
		if !(advisories.Advisory{Ranges: a.Ranges}).Affects(version) {
			intervals = append(intervals, interval{introduced: version, lastAffected: version})
		}
	}
	return intervals, exact
}

// rowsOf fills in from a what r lacks, and repeats it for each interval.
func rowsOf(a advisories.Advisory, r row, intervals []interval) []row {
	var aliases []string
	for _, id := range slices.Concat(strings.Split(r.aliases, ","), []string{r.id}, a.Aliases) {
		if id != "" && id != a.ID && !slices.Contains(aliases, id) {
			aliases = append(aliases, id)
		}
	}
	r.id, r.aliases, r.name = a.ID, strings.Join(aliases, ","), a.Package
	if r.severity == "" && r.vector == "" && a.Severity != advisories.Unknown && !a.Malware {
		r.severity = string(a.Severity)
	}
	if r.vector == "" && r.score == "" && a.Score > 0 {
		r.vector, r.score = a.Vector, strconv.FormatFloat(a.Score, 'f', 1, 64)
	}
	if day := a.Published.Format(time.DateOnly); !a.Published.IsZero() && (r.published == "" || day < r.published) {
		r.published = day
	}
	r.cwes, r.summary, r.url = cmp.Or(r.cwes, strings.Join(a.CWEs, ",")), cmp.Or(r.summary, noSummary), cmp.Or(r.url, a.URL)
	var rows []row
	for _, r.interval = range intervals {
		rows = append(rows, r)
	}
	return rows
}
