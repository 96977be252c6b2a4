package decode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

type osvRange struct {
	Type   string     `json:"type"`
	Events []osvEvent `json:"events"`
}

type osvEvent struct {
	Introduced   string `json:"introduced"`
	Fixed        string `json:"fixed"`
	LastAffected string `json:"last_affected"`
	Limit        string `json:"limit"`
}

// eventKind is in the order in which events at one version apply.
type eventKind int

const (
	eventFixed eventKind = iota
	eventIntroduced
	eventLastAffected
	eventLimit
)

func (k eventKind) String() string {
	return [...]string{"fixed", "introduced", "last_affected", "limit"}[k]
}

// rangeEvent is an event with its version. An empty text is below every version.
type rangeEvent struct {
	kind    eventKind
	text    string
	version semver.Version
}

// addOSVVersions adds what one entry of a record says to its package's versions.
func addOSVVersions(to *record.Affected, entry *osvAffected) {
	for _, version := range entry.Versions {
		if _, ok := semver.ParseBound(version); ok {
			to.Versions = append(to.Versions, version)
		} else if len(entry.Ranges) == 0 {
			to.Unreadable = append(to.Unreadable, record.Unreadable{Text: version})
		}
	}
	for _, r := range entry.Ranges {
		if r.Type == "GIT" {
			continue
		}
		intervals, empty := r.intervals(entry.Specific.LastKnown.value)
		to.Ranges, to.Unreadable = append(to.Ranges, intervals...), append(to.Unreadable, empty...)
		if len(intervals)+len(empty) == 0 {
			to.Unreadable = append(to.Unreadable, r.unreadable())
		}
	}
}

// events returns the range's events as written, with no versions yet.
func (r osvRange) events() []rangeEvent {
	events := make([]rangeEvent, 0, len(r.Events))
	for _, e := range r.Events {
		for _, event := range [...]rangeEvent{
			{kind: eventIntroduced, text: e.Introduced}, {kind: eventFixed, text: e.Fixed},
			{kind: eventLastAffected, text: e.LastAffected}, {kind: eventLimit, text: e.Limit},
		} {
			if event.text != "" {
				events = append(events, event)
			}
		}
	}
	return events
}

// intervals applies the events in version order. lastKnown is GitHub's bound for
// a range that has no closing event. It returns nothing for a range that it cannot read.
func (r osvRange) intervals(lastKnown string) (intervals []record.Range, empty []record.Unreadable) {
	events := r.events()
	unlimited, closed := false, false
	for i := range events {
		e := &events[i]
		switch {
		case e.kind == eventIntroduced && e.text == "0":
			e.text = ""
		case e.kind == eventFixed && e.text == "0": // where the range starts, so it would vouch for every version
			return nil, []record.Unreadable{{Text: r.unreadable().Text}}
		case e.kind == eventLimit && e.text == "*":
			e.text, unlimited = "", true
		default:
			var ok bool
			if e.version, e.text, ok = osvBound(e.text); !ok {
				return nil, nil
			}
		}
	}
	slices.SortStableFunc(events, func(a, b rangeEvent) int {
		if a.text == "" || b.text == "" {
			return cmp.Compare(len(a.text), len(b.text))
		}
		return cmp.Or(a.version.Compare(b.version), cmp.Compare(a.kind, b.kind))
	})

	var limit *rangeEvent
	var strayFix string // the last fix that had no interval to close
	open := false
	for i, e := range events {
		switch {
		case e.kind == eventLimit:
			limit = &events[i]
		case e.kind == eventFixed && !open:
			strayFix = e.text
		case e.kind == eventIntroduced && strayFix != "" && strayFix == e.text:
			// Fixed where it is introduced: one of the two is a mistake, so neither vouches for any version.
			empty = append(empty, record.EmptyRange(e.text))
		case e.kind == eventIntroduced && !open:
			intervals, open = append(intervals, record.Range{From: e.text}), true
		case e.kind != eventIntroduced && open:
			last := &intervals[len(intervals)-1]
			last.To, last.ToInclusive = e.text, e.kind == eventLastAffected
			if e.kind == eventFixed {
				last.Fixed = e.text
			}
			open, closed = false, true
		}
	}
	if len(intervals) == 0 {
		return nil, empty
	}
	if rest, isBound := strings.CutPrefix(strings.TrimSpace(lastKnown), "<"); isBound && !closed {
		rest, inclusive := strings.CutPrefix(rest, "=")
		if _, text, ok := osvBound(strings.TrimSpace(rest)); ok {
			intervals[0].To, intervals[0].ToInclusive = text, inclusive
		}
	}
	if limit != nil && !unlimited {
		cutAt(intervals, *limit)
	}
	return intervals, empty
}

// cutAt ends every interval before limit; one that starts later becomes empty.
func cutAt(intervals []record.Range, limit rangeEvent) {
	for i := range intervals {
		r := &intervals[i]
		to, bounded := semver.ParseBound(r.To)
		if order := to.Compare(limit.version); !bounded || order > 0 || order == 0 && r.ToInclusive {
			r.To, r.ToInclusive, r.Fixed = limit.text, false, ""
		}
	}
}

// osvBound reads a bound, and spells a short or loose one in full.
func osvBound(text string) (semver.Version, string, bool) {
	v, ok := semver.ParseBound(text)
	return v, v.String(), ok
}

func (r osvRange) unreadable() record.Unreadable {
	var u record.Unreadable
	var words []string
	var patched []semver.Version
	for _, e := range r.events() {
		words = append(words, e.kind.String()+" "+e.text)
		if v, ok := semver.ParseBound(e.text); ok && e.kind == eventFixed {
			patched = append(patched, v)
		}
	}
	slices.SortFunc(patched, semver.Version.Compare)
	for _, v := range patched {
		u.Patched = append(u.Patched, v.String())
	}
	u.Text = cmp.Or(strings.Join(words, ", "), "a range with no events")
	return u
}
