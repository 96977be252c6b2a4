package html

import (
	"index/suffixarray"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/render"
)

// nameIndex has the packages that a search must know by more than a card's text: those with an alias, and direct ones.
type nameIndex map[placedName][]*facts.Component

type placedName struct{ lockfile, name string }

func newNameIndex(lockfiles []facts.Lockfile) nameIndex {
	index := nameIndex{}
	for _, l := range lockfiles {
		for i := range l.Components {
			if c := &l.Components[i]; c.Direct || len(c.Aliases) > 0 {
				index[placedName{l.Path, c.Name}] = append(index[placedName{l.Path, c.Name}], c)
			}
		}
	}
	return index
}

// aliasesOf lists the other names by which the finding's package is asked for.
func (index nameIndex) aliasesOf(f *facts.Finding) []string {
	for _, c := range index[placedName{f.Lockfile, f.Package.Name}] {
		if c.Version == f.Package.Version {
			return c.Aliases
		}
	}
	return nil
}

// leadingTo spells the packages that lead to a finding in the ways that its paths do not.
func (index nameIndex) leadingTo(f *facts.Finding) []string {
	names := slices.Clone(f.Via)
	add := func(c *facts.Component) {
		for _, name := range slices.Concat([]string{c.Name}, c.Aliases) {
			names = append(names, name+"@"+c.Version)
		}
	}
	for _, name := range f.Via {
		// Of two versions that workspaces declare, only a path tells which one leads here.
		if direct, _ := lists.Partition(index[placedName{f.Lockfile, name}], isDirect); len(direct) == 1 && name != f.Package.Name {
			add(direct[0])
		}
	}
	for _, step := range slices.Concat(f.Paths...) {
		name := step[:max(strings.LastIndex(step, "@"), 0)]
		for _, c := range index[placedName{f.Lockfile, name}] {
			if c.NameAtVersion() == step {
				add(c)
			}
		}
	}
	return lists.Distinct(names)
}

func isDirect(c *facts.Component) bool { return c.Direct }

// NamesWithinText lists the scanned packages that a search for text would find by
// accident, as "express" in "Regular Expression". The script matches them exactly.
func (p *page) NamesWithinText() []string {
	var texts, names []string
	for _, c := range p.Cards {
		texts = append(texts, slices.Concat(c.Findings[0].Paths...)...)
		for _, f := range c.Findings {
			texts = append(texts, f.Package.Name, f.Advisory.Summary, render.UsageNote(&f))
		}
	}
	index := suffixarray.New([]byte(strings.ToLower(strings.Join(lists.Distinct(texts), "\n"))))
	for _, l := range p.Report.Lockfiles {
		for _, c := range l.Components {
			if c.Source == "registry" && len(index.Lookup([]byte(strings.ToLower(c.Name)), 1)) > 0 {
				names = append(names, c.Name)
			}
		}
	}
	return lists.Distinct(names)
}
