package project

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/semver"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// Override is one rule by which a project replaces the requests for a package.
type Override struct {
	// Place leads to the rule's own value.
	Place
	Line int
	// Selector is the package that is replaced, and Parents those that it must be under.
	Selector
	Parents []Selector
	// Spec is what is asked for instead.
	Spec string
}

// Selector is a package's name, and the range that narrows it, if any.
type Selector struct{ Name, Range string }

// ReadOverrides lists the overrides that the manager reads for the project in dir.
func (m Manager) ReadOverrides(fsys fs.FS, dir string) []Override {
	var overrides []Override
	for _, place := range m.Overrides {
		section := place.Read(fsys, dir)
		for _, override := range OverridesIn(place.File, section) {
			override.Place = place.Below(override.Keys...)
			overrides = append(overrides, override)
		}
		if m.overriding.readsOnePlace && section.Exists() {
			break
		}
	}
	return overrides
}

// maxOverrideDepth is how deep rules are looked for. Each keeps the keys above it.
const maxOverrideDepth = 32

// OverridesIn lists the rules in one section of a file, with Keys that start below the section.
func OverridesIn(file string, section doctree.Node) []Override {
	var overrides []Override
	var collect func(node doctree.Node, keys []string, parents []Selector)
	collect = func(node doctree.Node, above []string, parents []Selector) {
		for rule := range node.All() {
			keys := append(slices.Clip(above), rule.Key())
			steps := append(slices.Clip(parents), selectors(rule.Key())...)
			steps = steps[max(len(steps)-maxOverrideDepth, 0):]
			if last := len(steps) - 1; rule.Kind() == doctree.Scalar && last >= 0 {
				overrides = append(overrides, Override{Place{file, keys}, rule.Line(), steps[last], steps[:last], rule.Text()})
			} else if len(keys) < maxOverrideDepth {
				collect(rule, keys, steps)
			}
		}
	}
	collect(section, nil, nil)
	return overrides
}

// selectors splits an override's key, whichever manager's it is: "a", "a@<2",
// "b>a" or "**/b/@scope/a". npm's ".", which stands for the key above, has none.
func selectors(key string) []Selector {
	var steps []Selector
	start := 0
	for i := 0; i <= len(key); i++ {
		step := key[start:i]
		if i < len(key) {
			// In "b@1>a" the > names a child; in "a@>1" and "a@1 || >2" it starts a range.
			startsChild := key[i] == '>' && step != "" && !strings.ContainsRune("@ |", rune(key[i-1]))
			endsStep := key[i] == '/' && (!strings.HasPrefix(step, "@") || strings.Contains(step, "/"))
			if !startsChild && !endsStep {
				continue
			}
		}
		if start = i + 1; step != "" && step != "." && step != "**" {
			name, request := spec.SplitName(step)
			steps = append(steps, Selector{name, request})
		}
	}
	return steps
}

// overriding holds the ways in which the managers' overrides differ.
type overriding struct {
	// reachesDeep is set if a rule under a parent also takes the requests of all that the parent leads to.
	reachesDeep bool
	// sparesProject is set if the project's own requests are left alone.
	sparesProject bool
	// matchesText is set if a selector's range must be the very text of a request or version, and the first rule wins.
	matchesText bool
	// readsOnePlace is set if only the first place that exists is read.
	readsOnePlace bool
}

// Graph tells which package is under which. A *lockfile.Graph is one. Package 0 is the project.
type Graph interface {
	Len() int
	// Identify returns a package's name and version, and a workspace's folder.
	Identify(index int) (name, version, dir string)
	// Reached marks the packages in start, and all that they lead to.
	Reached(start []int) []bool
}

// Overrides decides which of a project's rules apply to a request. It is not safe for concurrent use.
type Overrides struct {
	// ByName holds the rules, in order, by the name that they replace.
	ByName map[string][]Override
	// PastLimit is set, to a rule, once ranges have met requests in too many ways for the answers to hold.
	PastLimit *Override

	overriding
	graph    Graph
	ranges   semver.Ranges
	overlaps map[[2]string]bool
	below    map[Selector][]bool
}

const (
	// maxNamesakes bounds the rules for one name, and maxRangeSize the text of each.
	maxNamesakes = 256
	maxRangeSize = 1024
	// maxParents is how many parents get a search of what lies below them. A rule under a further one applies everywhere.
	maxParents = 256
	maxPairs   = 20_000
)

// ErrTooManyPairs explains Overrides.PastLimit.
var ErrTooManyPairs = fmt.Errorf("the overrides' ranges meet requests in more than the limit of %d ways; merge the overrides", maxPairs)

// NewOverrides prepares rules for the requests in a graph that this manager wrote.
func (m Manager) NewOverrides(rules []Override, graph Graph) *Overrides {
	o := &Overrides{
		ByName: map[string][]Override{}, overriding: m.overriding, graph: graph,
		ranges: semver.Ranges{}, overlaps: map[[2]string]bool{}, below: map[Selector][]bool{},
	}
	for _, rule := range rules {
		if len(o.ByName[rule.Name]) < maxNamesakes {
			rule.Spec = rule.Spec[:min(len(rule.Spec), maxRangeSize)]
			rule.Range = rule.Range[:min(len(rule.Range), maxRangeSize)]
			o.ByName[rule.Name] = append(o.ByName[rule.Name], rule)
		}
	}
	return o
}

// For returns the rule that wins when package from asks for name: the narrowest that applies.
func (o *Overrides) For(from int, name, request string) (winner Override, ok bool) {
	narrowness := func(rule Override) int { return 2*len(rule.Parents) + min(len(rule.Range), 1) }
	for _, rule := range o.ByName[name] {
		mayWin := !ok || (!o.matchesText && narrowness(rule) > narrowness(winner))
		if mayWin && o.Applies(rule, from, request) {
			winner, ok = rule, true
		}
	}
	return winner, ok
}

// Applies reports whether a rule takes in the request, for the rule's name, that package from makes.
func (o *Overrides) Applies(rule Override, from int, request string) bool {
	if from == 0 && o.sparesProject {
		return false
	}
	return o.takesIn(rule, request) && o.IsUnderParent(rule, from)
}

// IsUnderParent reports whether the requests of package from are within a rule's reach.
// Only the nearest parent is looked at.
func (o *Overrides) IsUnderParent(rule Override, from int) bool {
	if len(rule.Parents) == 0 {
		return true
	}
	parent := rule.Parents[len(rule.Parents)-1]
	if !o.reachesDeep {
		return o.isParent(parent, from)
	}
	below, ok := o.below[parent]
	if !ok && len(o.below) < maxParents {
		var start []int
		for i := range o.graph.Len() {
			if o.isParent(parent, i) {
				start = append(start, i)
			}
		}
		below = o.graph.Reached(start)
		o.below[parent] = below
	}
	return from >= len(below) || below[from]
}

func (o *Overrides) isParent(parent Selector, index int) bool {
	name, version, dir := o.graph.Identify(index)
	if name != parent.Name {
		return false
	}
	if o.matchesText {
		return parent.Range == "" || isSameText(parent.Range, version) || parent.Range == "workspace:"+dir
	}
	return !o.ranges.Excludes(parent.Range, version)
}

// isSameText compares requests as Yarn Berry does, for which "npm:" goes without saying.
func isSameText(first, second string) bool {
	return spec.TrimNPM(first) == spec.TrimNPM(second)
}

// takesIn reports whether a rule's range takes in a request.
func (o *Overrides) takesIn(rule Override, request string) bool {
	if rule.Range == "" {
		return true
	}
	if o.matchesText {
		return isSameText(rule.Range, request)
	}
	pair := [2]string{rule.Range, request}
	if _, known := o.overlaps[pair]; !known && o.PastLimit == nil {
		if len(o.overlaps) < maxPairs {
			o.overlaps[pair] = o.overlap(rule.Range, request)
		} else {
			o.PastLimit = new(rule)
		}
	}
	return o.overlaps[pair]
}

var boundPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+(\.\d+){0,2}(-[0-9A-Za-z.-]+)?`) })

// overlap reports whether some version is in both ranges. The lowest such version
// is a bound of one of them, or the next above a bound, so only those are tried.
func (o *Overrides) overlap(first, second string) bool {
	const maxBounds = 64
	one, firstIsRange := o.ranges.Parse(first)
	other, secondIsRange := o.ranges.Parse(second)
	if !firstIsRange || !secondIsRange {
		return first == second
	}
	isInBoth := func(v semver.Version) bool { return one.Allows(v) && other.Allows(v) }
	return slices.ContainsFunc(boundPattern().FindAllString("0.0.0 "+first+" "+second, maxBounds), func(bound string) bool {
		v, _ := semver.ParseBound(bound)
		return slices.ContainsFunc([]semver.Version{
			v, {Major: v.Major, Minor: v.Minor, Patch: v.Patch + 1}, {Major: v.Major, Minor: v.Minor + 1}, {Major: v.Major + 1},
		}, isInBoth)
	})
}
