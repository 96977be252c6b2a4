// Package review says what a change to a lockfile would install: which packages
// differ from the ref's, which of them ask for a person's eye, and which cannot be
// trusted at all. It works on graphs, and only Hosts.AddSettings reads files.
package review

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/lockfile"
)

// Input is one lockfile before and after a change.
type Input struct {
	// Before is what the ref had in the lockfile's place: nothing for a new one, and
	// several where workspaces gave up their own.
	Before []*lockfile.Graph
	// After is nil if the change removes the lockfile.
	After *lockfile.Graph
	// Path is the lockfile's path in the report.
	Path string
	// KnownHosts gives the hosts that the ref knows besides the public ones and those
	// of Before. It is called only if there is another, and may be nil.
	KnownHosts func() Hosts
	// Inquiry is nil if no registry is asked.
	Inquiry *Inquiry
}

// Compare returns the packages that differ, flagged ones first and then by name,
// and a problem for each whose content cannot be trusted to be what the ref had.
func Compare(in Input) (changes []facts.Change, problems []facts.Notice) {
	c := newComparison(in)
	var differences []*difference
	for _, name := range c.names {
		if d := c.comparePackage(name); d != nil {
			differences = append(differences, d)
		}
	}
	c.askRegistry(differences)
	changes = make([]facts.Change, len(differences))
	for i, via := range c.causes(differences) {
		changes[i] = differences[i].describe(in.Path, via)
	}
	slices.SortFunc(changes, func(a, b facts.Change) int {
		return cmp.Or(facts.CompareChanges(a, b), strings.Compare(a.Name, b.Name))
	})
	return changes, withoutRepeats(append(c.problems, c.unverifiedEntries()...))
}

type comparison struct {
	Input
	// names lists the packages of both sides, and byName holds their entries.
	names  []string
	byName map[string]*difference
	// sameManager is set if one package manager wrote both sides, and sameFormat if it
	// used one version of its format. Only then do they say the same things in the same words.
	sameManager, sameFormat bool
	// comparesScripts is set if both sides record install scripts.
	comparesScripts bool
	// hashKind is that of After's hashes, or empty if it has none.
	hashKind string
	// These are worked out when first needed.
	ownHosts, moreHosts func() Hosts
	dependents          map[*lockfile.Graph][][]lockfile.Dependent

	problems []facts.Notice
}

func newComparison(in Input) *comparison {
	in.After = cmp.Or(in.After, &lockfile.Graph{})
	c := &comparison{
		Input: in, byName: make(map[string]*difference, len(in.After.Packages)),
		sameManager: true, sameFormat: true, comparesScripts: in.After.RecordsInstallScripts,
		ownHosts:   sync.OnceValue(func() Hosts { return hostsOf(in.Before) }),
		moreHosts:  func() Hosts { return nil },
		dependents: map[*lockfile.Graph][][]lockfile.Dependent{},
	}
	if in.KnownHosts != nil {
		c.moreHosts = sync.OnceValue(in.KnownHosts)
	}
	for e := range entriesOf(in.After) {
		d := c.differenceOf(e)
		d.after = append(d.after, e)
		if c.hashKind == "" && len(e.Hashes) > 0 {
			c.hashKind = kindOf(e.Hashes[0])
		}
	}
	for _, g := range in.Before {
		c.sameManager = c.sameManager && g.Format == in.After.Format
		c.sameFormat = c.sameFormat && c.sameManager && g.Version == in.After.Version
		c.comparesScripts = c.comparesScripts && g.RecordsInstallScripts
		for e := range entriesOf(g) {
			d := c.differenceOf(e)
			d.before = append(d.before, e)
		}
	}
	return c
}

func (c *comparison) differenceOf(e entry) *difference {
	d := c.byName[e.name()]
	if d == nil {
		d = &difference{name: e.name()}
		c.byName[d.name], c.names = d, append(c.names, d.name)
	}
	return d
}

// difference is how the entries of one package differ.
type difference struct {
	name          string
	before, after []entry
	// added holds those of after that are new or flagged, and dropped those of before that are gone.
	added, dropped []entry
	flags          []facts.ChangeFlag
	// flaggedLine, host and gained belong to the flags.
	flaggedLine int
	host        string
	gained      []string
	// published is the date of the latest new version, if the registry gave one.
	published time.Time
	// These are filled when a downgrade is in question.
	lowestBefore, highestAfter map[request]string
}

// comparePackage returns nil if a package's versions, sources and flags are the same.
func (c *comparison) comparePackage(name string) *difference {
	d := c.byName[name]
	if slices.EqualFunc(d.before, d.after, isUntouched) {
		return nil
	}
	past, kept := c.pastOf(d.before), map[release]bool{}
	for _, e := range d.after {
		flags := c.inspect(d, e, past)
		if len(flags) > 0 {
			d.flags, d.flaggedLine = append(d.flags, flags...), cmp.Or(d.flaggedLine, e.Line)
		}
		if len(flags) > 0 || !past.releases[c.releaseOf(e)] {
			d.added = append(d.added, e)
		}
		kept[c.releaseOf(e)] = true
	}
	d.dropped = slices.DeleteFunc(slices.Clone(d.before), func(e entry) bool { return kept[c.releaseOf(e)] })
	if len(d.added)+len(d.dropped) == 0 {
		return nil
	}
	return d
}

func (d *difference) describe(path string, via []string) facts.Change {
	change := facts.Change{
		Lockfile: path, Name: strings.Clone(d.name), From: versionsOf(d.before), To: versionsOf(d.after),
		Line: d.flaggedLine, Scope: string(lockfile.Dev), Via: append([]string{}, via...), Flags: []facts.ChangeFlag{},
		Host: strings.Clone(d.host), Gained: slices.Compact(slices.Sorted(slices.Values(d.gained))),
	}
	change.Published = d.published
	for _, flag := range flagOrder {
		if slices.Contains(d.flags, flag) {
			change.Flags = append(change.Flags, flag)
		}
	}
	subjects := d.dropped
	if len(d.added) > 0 {
		subjects, change.Line = d.added, cmp.Or(change.Line, d.added[0].Line)
	}
	for _, e := range subjects {
		change.Direct = change.Direct || e.direct
		if change.Scope == string(lockfile.Dev) || e.Scope == lockfile.Prod {
			change.Scope = string(e.Scope)
		}
	}
	if change.Direct {
		change.Via = []string{change.Name}
	}
	return change
}

// versionsOf lists the distinct versions of entries, in order. One that the file does
// not give is shown as its source, such as "git".
func versionsOf(entries []entry) []string {
	versions := make([]string, len(entries))
	for i, e := range entries {
		versions[i] = strings.Clone(cmp.Or(e.version(), string(e.Source)))
	}
	slices.SortFunc(versions, semver.Order)
	return slices.Compact(versions)
}
