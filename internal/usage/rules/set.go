package rules

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
)

//go:embed builtin/*.yaml
var embedded embed.FS

// sharedFile holds the built-in packages and ways. The other built-in files hold only rules.
const sharedFile = "builtin/ways.yaml"

// builtinFile is decoded only when an advisory that it names is looked up.
type builtinFile struct {
	name   string
	text   []byte
	decode func() *file
}

var builtinFiles = sync.OnceValue(func() []builtinFile {
	names, _ := fs.Glob(embedded, "builtin/*.yaml")
	var files []builtinFile
	for _, name := range names {
		text, _ := embedded.ReadFile(name)
		files = append(files, builtinFile{name, text, sync.OnceValue(func() *file {
			f, err := decode(text)
			if err != nil {
				panic(located(name, err)) // A test decodes every built-in file.
			}
			return f
		})})
	}
	return files
})

func shared() *file {
	files := builtinFiles()
	return files[slices.IndexFunc(files, func(f builtinFile) bool { return f.name == sharedFile })].decode()
}

// Set is the built-in rules and any that were added. The zero value has the built-in ones.
// It never changes, and is safe for concurrent use.
type Set struct{ added []*file }

// With returns the set with the rules in data, which win over earlier ones. Name is for errors.
func (s *Set) With(name string, data []byte) (*Set, error) {
	f, err := decode(data)
	if err != nil {
		return nil, located(name, err)
	}
	next := &Set{append(slices.Clip(s.added), f)}
	if err := next.checkWays(f); err != nil {
		return nil, located(name, err)
	}
	return next, nil
}

// maxConditions bounds a rule once its ways are spelled out, which also ends a way that includes itself.
const maxConditions = 1000

func (s *Set) checkWays(f *file) error {
	var conditions []*Condition
	for _, name := range slices.Sorted(maps.Keys(f.Ways)) {
		conditions = append(conditions, f.Ways[name]...)
	}
	for _, rule := range f.Rules {
		conditions = append(conditions, rule.When)
	}
	for _, top := range conditions {
		count := 0
		for c := range s.Conditions(top) {
			if c.Way != "" && s.Way(c.Way) == nil {
				return faultAt(c.line, `there is no way called %q; define it under "ways:", or use one that docs/usage.md lists`, c.Way)
			}
			if count++; count > maxConditions {
				return faultAt(top.line, "this has more than %d conditions, or a way that includes itself; simplify it", maxConditions)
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

// Find returns the rule for a package and any id of an advisory, or nil.
func (s *Set) Find(name string, ids []string) *Rule {
	files := slices.Clone(s.added)
	slices.Reverse(files)
	for _, builtin := range builtinFiles() {
		if slices.ContainsFunc(ids, func(id string) bool { return bytes.Contains(builtin.text, []byte(id)) }) {
			files = append(files, builtin.decode())
		}
	}
	for _, f := range files {
		for _, rule := range slices.Backward(f.Rules) {
			isNamed := func(id string) bool {
				return slices.ContainsFunc(ids, func(other string) bool { return strings.EqualFold(id, other) })
			}
			if slices.Contains(rule.Packages, name) && slices.ContainsFunc(rule.IDs, isNamed) {
				return rule
			}
		}
	}
	return nil
}

// Trigger returns the condition of a rule for one of its packages. For one of kind always that
// gives none, it is the way named after the package, or else any use of it.
func (s *Set) Trigger(rule *Rule, name string) *Condition {
	switch {
	case rule.When != nil:
		return rule.When
	case s.Way(name) != nil:
		return &Condition{Way: name}
	}
	return &Condition{Use: List{name}}
}

// Builtin decodes and checks every built-in rule.
func Builtin() ([]*Rule, error) {
	var all []*Rule
	for _, builtin := range builtinFiles() {
		f, err := decode(builtin.text)
		if err == nil {
			err = new(Set).checkWays(f)
		}
		if err != nil {
			return nil, located(builtin.name, err)
		}
		if builtin.name != sharedFile && (f.Ways != nil || f.Packages != nil) {
			return nil, fmt.Errorf("%s: packages and ways belong in %s", builtin.name, sharedFile)
		}
		all = append(all, f.Rules...)
	}
	return all, nil
}
