package rules

import (
	"maps"
	"slices"
	"strings"
)

// Set is the built-in rules and any that were added. The zero value has the built-in ones.
// It never changes, and is safe for concurrent use.
type Set struct{ added []*file }

// With returns the set with the rules in data, which win over earlier ones. Name is for errors.
func (s *Set) With(name string, data []byte) (*Set, error) {
	f, err := decode(data)
	if err != nil {
		return nil, located(name, err)
	}
	for _, rule := range f.Rules {
		rule.file = name
	}
	next := &Set{append(slices.Clip(s.added), f)}
	if err := next.checkWays(f); err != nil {
		return nil, located(name, err)
	}
	return next, nil
}

// maxConditions bounds a rule once its ways are spelled out, which also ends a way that includes itself.
const maxConditions = 1000

// maxConditionsInFile bounds all of a file's rules and ways in the same way.
const maxConditionsInFile = 1_000_000

func (s *Set) checkWays(f *file) error {
	var conditions []*Condition
	for _, name := range slices.Sorted(maps.Keys(f.Ways)) {
		conditions = append(conditions, f.Ways[name]...)
	}
	for _, rule := range f.Rules {
		conditions = append(conditions, rule.When)
	}
	total := 0
	for _, top := range conditions {
		count := 0
		for c := range s.Conditions(top) {
			if c.Way != "" && s.Way(c.Way) == nil {
				return faultAt(c.line, `there is no way called %q; define it under "ways:", or use one that docs/usage.md lists`,
					c.Way)
			}
			if count++; count > maxConditions {
				return faultAt(top.line, "this has more than %d conditions, or a way that includes itself; simplify it", maxConditions)
			}
		}
		if err := s.checkOwnInput(top); err != nil {
			return err
		}
		if total += count; total > maxConditionsInFile {
			return faultAt(top.line, "with their ways spelled out, the file has more than %d conditions; simplify it", maxConditionsInFile)
		}
	}
	return nil
}

// checkOwnInput refuses own-input inside "all" or "if", where it would count as a condition that does not hold.
func (s *Set) checkOwnInput(top *Condition) error {
	for c := range s.Conditions(top) {
		for inner := range s.Conditions(&Condition{All: c.All, If: c.If}) {
			if inner.OwnInput {
				return faultAt(c.line, `"own-input" stands inside "all" or "if"; move it to the condition that has them`)
			}
		}
	}
	return nil
}

// Conditions yields top and every condition below it, through ways too.
func (s *Set) Conditions(top *Condition) func(func(*Condition) bool) {
	return func(yield func(*Condition) bool) {
		for pending := []*Condition{top}; len(pending) > 0; pending = pending[1:] {
			if c := pending[0]; c != nil {
				if !yield(c) {
					return
				}
				pending = append(pending, slices.Concat(c.All, c.Any, s.Way(c.Way), []*Condition{c.If})...)
			}
		}
	}
}

// Way returns the conditions of a way in. Files add to a way that is already there.
func (s *Set) Way(name string) []*Condition {
	conditions := shared().Ways[name]
	for _, f := range s.added {
		conditions = append(slices.Clip(conditions), f.Ways[name]...)
	}
	return conditions
}

// Packages returns what is known of each package. A later file's entry replaces an earlier one.
func (s *Set) Packages() map[string]Package {
	packages := maps.Clone(shared().Packages)
	for _, f := range s.added {
		maps.Copy(packages, f.Packages)
	}
	return packages
}

// Added returns the rules that are not built in and have any of an advisory's ids, in the order in which they were read.
func (s *Set) Added(ids []string) []*Rule {
	var found []*Rule
	for _, f := range s.added {
		for _, rule := range f.Rules {
			if slices.ContainsFunc(ids, rule.hasID) {
				found = append(found, rule)
			}
		}
	}
	return found
}

func (r *Rule) hasID(id string) bool {
	return slices.ContainsFunc(r.IDs, func(own string) bool { return strings.EqualFold(own, id) })
}

// Place returns where an added rule is written.
func (r *Rule) Place() (file string, line int) { return r.file, r.line }

// Find returns the rule for a package and any id of an advisory, or nil.
func (s *Set) Find(name string, ids []string) *Rule {
	for _, rule := range slices.Backward(s.Added(ids)) {
		if slices.Contains(rule.Packages, name) {
			return rule
		}
	}
	for _, id := range ids {
		for _, rule := range builtinRules(name) {
			if rule.hasID(id) && slices.Contains(rule.Packages, name) {
				return rule
			}
		}
	}
	return nil
}

// Trigger returns the condition of a rule for one of its packages. For one of kind always that
// gives none, it is the way named after the package, and any other use of it.
func (s *Set) Trigger(rule *Rule, name string) *Condition {
	anyUse := &Condition{Use: List{name}}
	switch {
	case rule.When != nil:
		return rule.When
	case s.Way(name) != nil:
		return &Condition{Any: []*Condition{{Way: name}, anyUse}}
	}
	return anyUse
}
