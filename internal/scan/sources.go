package scan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/advisories"
	"github.com/fscan-dev/fscan/internal/db/record"
	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/scan/notices"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// clockSkew is how far in the future data may be dated before it is distrusted.
const clockSkew = 24 * time.Hour

// describeSources says how fresh each source is, and notes those that are not.
func (a *Advisories) describeSources(n *notices.List) facts.Database {
	var database facts.Database
	if !a.options.AsOf.IsZero() {
		database.AsOf = a.options.AsOf.Format(time.DateOnly)
	}
	sources := slices.Clone(a.Sources())
	expected := slices.Clone(a.required)
	if a.options.EarlyWarnings != "" {
		expected = append(expected, record.Limbo)
	}
	for _, name := range expected {
		if !slices.ContainsFunc(sources, func(source advisories.Source) bool { return source.Name == name }) {
			sources = append(sources, advisories.Source{Name: name})
		}
	}
	for _, source := range sources {
		required := slices.Contains(a.required, source.Name)
		if source.Name == record.Limbo && a.options.EarlyWarnings == "" && !required {
			continue
		}
		a.noteFrozen(source, required, n)
		database.Sources = append(database.Sources, facts.Source{
			Name: source.Name, Advisories: source.Advisories, UpdatedAt: source.UpdatedAt.UTC().Truncate(time.Second),
			Stale: a.noteAge(source, required, n), Error: cmp.Or(a.SyncErrors[source.Name], source.Error),
		})
	}
	a.noteSyncErrors(n)
	if a.lacksMalware {
		n.Problem(facts.NoMalwareData, "", 0, "this is a search for malware, and the advisories in use hold no malware reports; "+
			"use a database after fscan db sync, or add a vendor's list with fscan db import --malware")
	}
	if err := a.OnlineError(); err != nil {
		n.Problem(facts.OnlineFailed, "", 0, err.Error())
	}
	return database
}

// noteFrozen tells of a source that was synced from a server that has stopped updating.
func (a *Advisories) noteFrozen(source advisories.Source, required bool, n *notices.List) {
	if source.FrozenSince.IsZero() {
		return
	}
	fault := fmt.Sprintf(
		"the %s source's newest record is from %s, so its server seems to have stopped updating; check the mirror that you sync from",
		source.Name, source.FrozenSince.UTC().Format(time.DateOnly))
	if required && a.options.MaxAge >= 0 {
		n.Problem(facts.FrozenSource, "", 0, fault)
	} else {
		n.Warn(facts.FrozenSource, "", 0, fault)
	}
}

// noteAge reports whether the source is stale.
func (a *Advisories) noteAge(source advisories.Source, required bool, n *notices.List) bool {
	name := source.Name
	age := a.now.Sub(source.UpdatedAt)
	remedy := "run fscan db sync, or fscan db import with a snapshot from another machine"
	if name == record.Limbo {
		remedy = "run fscan db sync --source limbo" // a plain sync leaves it out
	}
	var fault string
	switch {
	case source.Online:
		return source.UpdatedAt.IsZero() // OnlineError says why.
	case source.UpdatedAt.IsZero():
		if required {
			n.Problem(facts.MissingSource, "", 0, fmt.Sprintf(
				"the %s source has never been synced, so its advisories were not checked; %s", name, remedy))
		} else if name == record.Limbo {
			n.Warn(facts.MissingSource, "", 0, "the limbo source has never been synced, so there are no early warnings; "+remedy)
		}
		return true
	case a.options.MaxAge < 0, !required && (name == record.Builtin || name == record.Local):
		return false // No sync renews those two.
	case age < -clockSkew:
		fault = fmt.Sprintf("the %s source is dated %s, in the future; check the clock, then %s",
			name, source.UpdatedAt.UTC().Format(time.DateOnly), remedy)
	case age > a.options.MaxAge:
		fault = fmt.Sprintf("the %s source is stale: %s old, past --max-age; %s", name, plaintext.Duration(age), remedy)
	default:
		return false
	}
	if required {
		n.Problem(facts.StaleSource, "", 0, fault)
	} else {
		n.Warn(facts.StaleSource, "", 0, fault)
	}
	return true
}

// noteSyncErrors gives one warning for each cause, since a dead network fails all alike.
func (a *Advisories) noteSyncErrors(n *notices.List) {
	byCause := map[string][]string{}
	for name, cause := range a.SyncErrors {
		byCause[cause] = append(byCause[cause], name)
	}
	for cause, names := range byCause {
		slices.Sort(names)
		n.Warn(facts.RefreshFailed, "", 0, fmt.Sprintf("could not refresh %s: %s", strings.Join(names, ", "), cause))
	}
}
