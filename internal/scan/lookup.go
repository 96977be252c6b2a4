package scan

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/lockfile"
	"github.com/fscan-dev/fscan/matcher"
)

// packageAdvisories is what the database has on one package.
type packageAdvisories struct {
	// leftOut holds those that are too new for AsOf, or unconfirmed and not asked for.
	counted, leftOut []advisories.Advisory
}

func (a *Advisories) counts(advisory advisories.Advisory) bool {
	tooNew := !a.options.AsOf.IsZero() && !advisory.Published.Before(a.options.AsOf.AddDate(0, 0, 1))
	notAskedFor := advisory.Unconfirmed && a.options.EarlyWarnings == ""
	return !tooNew && !notAskedFor
}

// lookUp lets many lockfiles share one reading of each package's advisories.
func (a *Advisories) lookUp(name string) (packageAdvisories, error) {
	if cached, ok := a.byPackage.Load(name); ok {
		return cached.(packageAdvisories), nil
	}
	var known packageAdvisories
	all, err := a.Lookup(name)
	for _, advisory := range all {
		if a.counts(advisory) {
			known.counted = append(known.counted, advisory)
		} else {
			known.leftOut = append(known.leftOut, advisory)
		}
	}
	// A history asks for the same names again and again.
	if err == nil && (len(all) > 0 || a.options.History) {
		a.byPackage.Store(strings.Clone(name), known)
	}
	return known, err
}

// of returns the advisories of the registry packages of g, by name, and those left out.
func (a *Advisories) of(g *lockfile.Graph) (counted map[string][]advisories.Advisory, leftOut []advisories.Advisory, err error) {
	counted = map[string][]advisories.Advisory{}
	names := matcher.Names(g)
	if a.online != nil {
		a.online.Ask(names)
	}
	for _, name := range names {
		known, err := a.lookUp(name)
		if err != nil {
			return nil, nil, err
		}
		if len(known.counted)+len(known.leftOut) > 0 {
			counted[name] = known.counted
			leftOut = append(leftOut, known.leftOut...)
		}
	}
	return counted, leftOut, nil
}

// hasMalware reports whether any version of a package has a confirmed report of malware.
func (a *Advisories) hasMalware(name string) (bool, error) {
	if a.online != nil {
		a.online.Ask([]string{name})
	}
	known, err := a.lookUp(name)
	return slices.ContainsFunc(confirmed(known.counted), func(advisory advisories.Advisory) bool { return advisory.Malware }), err
}

// confirmed leaves out what anyone could have published, which must not steer upgrades.
func confirmed(list []advisories.Advisory) []advisories.Advisory {
	return slices.DeleteFunc(slices.Clone(list), func(a advisories.Advisory) bool { return a.Unconfirmed })
}

// Describe returns what a report says of an advisory in a database with these sources.
func Describe(a advisories.Advisory, sources []advisories.Source) facts.Advisory {
	// Only a copy of OSV that is newer than the advisory can show that OSV lacks it.
	osvIsNewer := slices.ContainsFunc(sources, func(s advisories.Source) bool {
		return s.Name == record.OSV && !a.Published.IsZero() && cmp.Or(s.FrozenSince, s.UpdatedAt).After(a.Published)
	})
	onlyLocal := slices.Equal(a.Sources, []string{record.Local})
	described := facts.Advisory{
		ID: a.ID, Aliases: a.Aliases, Summary: a.Summary, URL: a.URL, Sources: a.Sources,
		Severity: string(a.Severity), Score: a.Score, Vector: a.Vector, CWEs: a.CWEs,
		Malware: a.Malware, Exploited: a.Exploited, EPSS: a.EPSS,
		NotInOSV: osvIsNewer && !slices.Contains(a.Sources, record.OSV) && !onlyLocal,
	}
	if !a.Published.IsZero() {
		described.Published = a.Published.UTC().Format(time.DateOnly)
	}
	return described
}
