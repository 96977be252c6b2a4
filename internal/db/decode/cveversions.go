package decode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/decode/rangetext"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

const (
	statusAffected   = "affected"
	statusUnaffected = "unaffected"
)

// cveVersion is one item of a product's versions in CVE JSON 5.
type cveVersion struct {
	Version         string `json:"version"`
	Status          string `json:"status"`
	Type            string `json:"versionType"`
	LessThan        string `json:"lessThan"`
	LessThanOrEqual string `json:"lessThanOrEqual"`
	Changes         []struct {
		At     string `json:"at"`
		Status string `json:"status"`
	} `json:"changes"`
}

// edge is a place between versions: just below or just above one, or at either
// end of them all.
type edge struct {
	end     int // -1 below every version, 1 above every version
	version semver.Version
	above   int // 1 just above version, 0 just below it
}

func (e edge) compare(f edge) int {
	return cmp.Or(cmp.Compare(e.end, f.end), e.version.Compare(f.version), cmp.Compare(e.above, f.above))
}

// span gives a status to the versions between two edges.
type span struct {
	from, to edge
	status   string
}

// affectedVersions applies the CVE 5 rules: the first item that holds a version
// decides its status, and defaultStatus decides for the rest.
func (p cveProduct) affectedVersions() ([]record.Range, []record.Unreadable) {
	var spans []span
	var unreadable, commits []record.Unreadable
	fixes := p.namedFixes()
	for _, item := range p.Versions {
		read, ok := item.spans(fixes)
		doubt := record.Unreadable{Text: item.String(), Patched: rangetext.Patched(cmp.Or(fixes, item.LessThan))}
		switch {
		case slices.ContainsFunc(read, span.isUnknown):
			doubt.Patched = rangetext.Patched(cmp.Or(item.LessThan, fixes))
			unreadable = append(unreadable, doubt)
		case ok, item.Status == statusUnaffected && len(item.Changes) == 0:
		case item.Type == "git":
			commits = append(commits, doubt)
		default:
			unreadable = append(unreadable, doubt)
		}
		spans = append(spans, read...)
	}
	spans = append(spans, span{edge{end: -1}, edge{end: 1}, p.DefaultStatus})
	ranges := affectedRanges(spans, rangetext.Patched(fixes))
	switch {
	case len(ranges)+len(unreadable) > 0:
		return ranges, unreadable // Commits only repeat what the versions say.
	case len(commits) > 0:
		return nil, commits
	case p.DefaultStatus == statusUnaffected && len(p.Versions) > 0:
		return nil, nil
	}
	return nil, []record.Unreadable{{Text: "no affected versions are given", Patched: rangetext.Patched(fixes)}}
}

func (s span) isUnknown() bool { return s.status != statusAffected && s.status != statusUnaffected }

// namedFixes lists, as text, the versions at which p is said to be unaffected.
func (p cveProduct) namedFixes() string {
	var fixes []string
	add := func(text, status string) {
		v, ok := rangetext.Bound(strings.TrimLeft(text, ">= "))
		if ok && status == statusUnaffected && v.Compare(semver.Version{}) != 0 {
			fixes = append(fixes, v.String())
		}
	}
	for _, item := range p.Versions {
		add(item.Version, item.Status)
		for _, change := range item.Changes {
			add(change.At, change.Status)
		}
	}
	return strings.Join(fixes, ", ")
}

func (v cveVersion) String() string {
	text := v.Version
	if v.LessThan != "" {
		text += " < " + v.LessThan
	} else if v.LessThanOrEqual != "" {
		text += " <= " + v.LessThanOrEqual
	}
	if v.Status != statusAffected {
		text += " (status " + cmp.Or(v.Status, "not given") + ")"
	}
	return strings.TrimSpace(text)
}

// spans returns what v says, in the order in which it applies.
func (v cveVersion) spans(fixes string) ([]span, bool) {
	if v.LessThan == "" && v.LessThanOrEqual == "" {
		return v.spansWithoutLimit(fixes)
	}
	from, fromOK := v.lowerEdge()
	to, toOK := v.upperEdge()
	if !fromOK || !toOK || from.compare(to) >= 0 {
		return nil, false
	}
	list := []span{{from, to, v.Status}}
	for _, change := range v.Changes {
		at, ok := rangetext.Bound(change.At)
		if !ok {
			return nil, false
		}
		if start := (edge{version: at}); start.compare(from) > 0 {
			list = append(list, span{start, to, change.Status})
		} else {
			list[0].status = change.Status
		}
	}
	// The last change at or below a version decides.
	slices.SortStableFunc(list, func(a, b span) int { return b.from.compare(a.from) })
	return list, true
}

// spansWithoutLimit reads an item that by the rules is one version, and in
// practice may be "0" for all versions or a range in free text.
func (v cveVersion) spansWithoutLimit(fixes string) ([]span, bool) {
	text := strings.TrimSpace(v.Version)
	if text == "0" && v.Status == statusAffected {
		text = "*"
	}
	if one, ok := rangetext.Bound(text); ok && !strings.Contains(text, "-") {
		return []span{{edge{version: one}, edge{version: one, above: 1}, v.Status}}, true
	}
	if v.Status != statusAffected {
		fixes = ""
	}
	ranges, ok := rangetext.Read(text, fixes)
	var list []span
	for _, r := range ranges {
		list = append(list, span{edgeAt(r.From, r.FromExclusive, -1), edgeAt(r.To, r.ToInclusive, 1), v.Status})
	}
	return list, ok
}

// edgeAt returns the edge beside a bound, or the given end if there is no bound.
func edgeAt(bound string, above bool, end int) edge {
	version, ok := semver.Parse(bound)
	switch {
	case !ok:
		return edge{end: end}
	case above:
		return edge{version: version, above: 1}
	}
	return edge{version: version}
}

func (v cveVersion) lowerEdge() (edge, bool) {
	text := strings.TrimSpace(strings.TrimPrefix(v.Version, ">="))
	if slices.Contains([]string{"0", "*", "", "-", "n/a", "unspecified"}, strings.ToLower(text)) {
		return edge{end: -1}, true
	}
	version, ok := rangetext.Bound(strings.TrimRight(text, ".x*"))
	if !ok || strings.Contains(text, "-") {
		version, ok = rangetext.Bound(text)
	}
	return edge{version: version}, ok
}

func (v cveVersion) upperEdge() (edge, bool) {
	limit := cmp.Or(v.LessThan, v.LessThanOrEqual)
	text := strings.TrimLeft(limit, "<= ")
	if text == "*" {
		return edge{end: 1}, true
	}
	if end, ok := rangetext.LineEnd(text); ok {
		return edge{version: end}, true
	}
	version, ok := rangetext.Bound(text)
	if v.LessThan == "" || strings.HasPrefix(limit, "<=") {
		return edge{version: version, above: 1}, ok
	}
	return edge{version: version}, ok
}

// affectedRanges returns the versions whose first span is an affected one.
// The last span must hold every version.
func affectedRanges(spans []span, fixes []string) []record.Range {
	var edges []edge
	for _, s := range spans {
		edges = append(edges, s.from, s.to)
	}
	slices.SortFunc(edges, edge.compare)
	affectedAbove := func(e edge) bool {
		i := slices.IndexFunc(spans, func(s span) bool { return s.from.compare(e) <= 0 && e.compare(s.to) < 0 })
		return i >= 0 && spans[i].status == statusAffected
	}
	// An excluded limit is itself the fix, unless it only stands for the end of a line.
	fixAbove := func(e edge) string {
		if e.above == 0 && e.version.Prerelease != "0" {
			return e.version.String()
		}
		for _, fix := range fixes {
			if at := edgeAt(fix, false, -1); at.compare(e) >= 0 && !affectedAbove(at) {
				return fix
			}
		}
		return ""
	}
	var ranges []record.Range
	inside := false
	for _, e := range edges {
		if affectedAbove(e) == inside {
			continue
		}
		if inside = !inside; inside {
			ranges = append(ranges, record.Range{})
		}
		r := &ranges[len(ranges)-1]
		switch {
		case e.end != 0:
		case inside:
			r.From, r.FromExclusive = e.version.String(), e.above == 1
		default:
			r.To, r.ToInclusive, r.Fixed = e.version.String(), e.above == 1, fixAbove(e)
		}
	}
	return ranges
}
