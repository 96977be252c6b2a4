package scan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/scan/notices"
)

// The values of Options.Only that are not ids.
const (
	onlyMalware = "malware"
	onlyAll     = "all"
)

// settledOnly returns the values of Only in one spelling. Where all count it is empty, and not nil.
func (o Options) settledOnly() ([]string, error) {
	if o.Only == nil && o.History {
		return []string{onlyMalware}, nil
	}
	settled := []string{}
	for _, value := range o.Only {
		switch value = strings.TrimSpace(value); strings.ToLower(value) {
		case "":
			return nil, errors.New("--only is empty; give malware, or an advisory's id")
		case onlyAll:
			return []string{}, nil
		case onlyMalware:
			value = onlyMalware
		}
		settled = append(settled, value)
	}
	return settled, nil
}

// wants reports whether Options.Only lets an advisory count.
func (o Options) wants(a advisories.Advisory) bool {
	return len(o.Only) == 0 || slices.ContainsFunc(o.Only, func(value string) bool {
		return (value == onlyMalware && a.Malware) || hasID(value, a.ID, a.Aliases)
	})
}

func (o Options) wanted(list []advisories.Advisory) []advisories.Advisory {
	return slices.DeleteFunc(slices.Clone(list), func(a advisories.Advisory) bool { return !o.wants(a) })
}

func hasID(id, own string, aliases []string) bool {
	is := func(other string) bool { return strings.EqualFold(id, other) }
	return is(own) || slices.ContainsFunc(aliases, is)
}

// unknownIDs notes each id of Options.Only that no advisory has, since a scan for it
// would be clean whatever is installed.
func (s *Scanner) unknownIDs(parts []*part, n *notices.List) error {
	for _, id := range s.options.Only {
		isAbout := func(f facts.Finding) bool { return hasID(id, f.Advisory.ID, f.Advisory.Aliases) }
		// Find reads the whole database, which a finding makes needless.
		if id == onlyMalware || slices.ContainsFunc(parts, func(p *part) bool { return slices.ContainsFunc(p.findings, isAbout) }) {
			continue
		}
		found, err := s.advisories.Find(id)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(found, s.advisories.counts) {
			n.Problem(facts.UnknownAdvisory, "", 0, fmt.Sprintf(
				"--only %s: no advisory in use has this id, so nothing was checked for it; check its spelling, or run fscan db sync", id))
		}
	}
	return nil
}
