package policy

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fscan-dev/fscan/internal/facts"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

// Ignore excuses the findings that meet all of its non-empty conditions.
type Ignore struct {
	path         string
	line, column int

	id          string
	name        string
	namePattern *regexp.Regexp
	// versions is as written; allowed is set if it may be read as a range.
	versions  string
	allowed   *semver.Range
	workspace string
	scope     string
	// project is a folder, relative to that of path.
	project string
	// via names direct dependencies.
	via []string

	reason, owner, justification string
	// until is the date as its author gave it; end is the first moment past it.
	until string
	end   time.Time
	// otherLanguage is set for an id of another ecosystem, which is never unused here.
	otherLanguage bool
}

// matches tests the conditions that the index of ignores does not.
func (i *Ignore) matches(f *facts.Finding) bool {
	isBlanket := i.id == "" && (i.name == "" || i.namePattern != nil)
	switch {
	case f.Advisory.Malware && (isBlanket || i.via != nil):
		return false
	case i.via != nil && !slices.ContainsFunc(f.Via, func(name string) bool { return slices.Contains(i.via, name) }):
		return false
	case i.namePattern != nil && !i.namePattern.MatchString(f.Package.Name):
		return false
	case i.versions == "" || i.versions == f.Package.Version:
		return true
	}
	v, isVersion := semver.ParseLoose(f.Package.Version)
	return i.allowed != nil && isVersion && i.allowed.Allows(v)
}

// A package of unknown scope may ship, so only a production ignore covers it.
func (i *Ignore) coversScope(scope string) bool {
	return i.scope == "" || (i.scope == "dev") == (scope == "dev")
}

func (i *Ignore) expired(now time.Time) bool {
	return !i.end.IsZero() && !now.Before(i.end)
}

// coversProject reports whether f is in the folder that i names, if any. Both their paths start from workDir.
func (i *Ignore) coversProject(f *facts.Finding, workDir string) bool {
	from := func(dir, name string) string {
		if filepath.IsAbs(name) {
			return filepath.Clean(name)
		}
		return filepath.Join(dir, name)
	}
	return i.project == "" || from(filepath.Dir(from(workDir, i.path)), i.project) == filepath.Dir(from(workDir, f.Lockfile))
}

func (i *Ignore) String() string {
	if i.until == "" {
		return i.conditions()
	}
	return i.conditions() + " until " + i.until
}

// conditions says what i covers.
func (i *Ignore) conditions() string {
	text := cmp.Or(i.id, "every advisory")
	for _, condition := range [][2]string{
		{" on ", i.name}, {"@", i.versions}, {" via ", strings.Join(i.via, ", ")},
		{" in project ", i.project}, {" in workspace ", i.workspace}, {" in scope ", i.scope},
	} {
		if condition[1] != "" {
			text += condition[0] + condition[1]
		}
	}
	return text
}

// subject is the advisory and package that a rule names. Either may be empty, for any.
type subject struct{ id, name string }

func subjectOf(id, name string) subject { return subject{strings.ToUpper(strings.TrimSpace(id)), name} }

// index finds the rules of a list that name a subject, without reading them all.
type index map[subject][]int

// lookUp returns, in order, the positions of the rules for any of the ids and names.
func (x index) lookUp(ids, names []string) []int {
	var positions []int
	for _, id := range ids {
		for _, name := range names {
			positions = append(positions, x[subjectOf(id, name)]...)
		}
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}

func idsOf(a facts.Advisory) []string { return append([]string{a.ID}, a.Aliases...) }

// ignoreList is the ignores of one file.
type ignoreList struct {
	all   []*Ignore
	index index
}

func newIgnoreList(all []*Ignore) ignoreList {
	list := ignoreList{all, index{}}
	for position, i := range all {
		key := subjectOf(i.id, i.name)
		if i.namePattern != nil {
			key.name = ""
		}
		list.index[key] = append(list.index[key], position)
	}
	return list
}

// IgnoresOf returns the ignores that are about an advisory of the package with this
// name, whatever their other conditions.
func (p Policy) IgnoresOf(name string, a facts.Advisory) []*Ignore {
	var found []*Ignore
	for _, list := range p.ignores {
		for _, position := range list.index.lookUp(append(idsOf(a), ""), []string{name, ""}) {
			found = append(found, list.all[position])
		}
	}
	return found
}

func (p Policy) allIgnores() []*Ignore {
	var all []*Ignore
	for _, list := range p.ignores {
		all = append(all, list.all...)
	}
	return all
}
