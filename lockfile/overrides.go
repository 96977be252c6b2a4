package lockfile

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/js/semver"
)

// maxParents is how many parents of overrides get a search of what lies below them.
// An override under any further one is taken to apply everywhere.
const maxParents = 256

// dropped is the override by which pnpm removes a dependency.
const dropped = "-"

// declaredOverrides lists the overrides in the project's own files.
func (b *builder) declaredOverrides() []project.Override {
	var rules []project.Override
	for _, place := range b.manager().Overrides {
		section := b.section(place.File, place.Keys...)
		rules = append(rules, project.OverridesIn(b.beside(place.File), section)...)
		if b.Format == Bun && section.Exists() {
			break // Bun reads "resolutions" only if there is no "overrides".
		}
	}
	return rules
}

// setOverrides indexes the rules, in order, by the name that they replace.
func (b *builder) setOverrides(rules []project.Override) {
	b.overrides = map[string][]project.Override{}
	for _, rule := range rules {
		if len(b.overrides[rule.Name]) < maxNamesakes {
			rule.Spec, rule.Range = truncated(rule.Spec), truncated(rule.Range)
			b.overrides[rule.Name] = append(b.overrides[rule.Name], rule)
		}
	}
}

// overrideSpec returns what a rule asks for. "$name" stands for the project's own request.
func (b *builder) overrideSpec(rule project.Override) string {
	if name, ok := strings.CutPrefix(rule.Spec, "$"); ok {
		if specs := b.specsOf(b.manifests[0])[name]; len(specs) > 0 {
			return b.throughCatalog(name, specs[0])
		}
	}
	return b.throughCatalog(rule.Name, rule.Spec)
}

// wanted returns what the manager looks for when package from asks for name at
// spec: the request after catalogs, and after the narrowest override that applies.
func (b *builder) wanted(from int, name, spec string) string {
	spec = b.throughCatalog(name, spec)
	if from == 0 && b.Format == Yarn {
		return spec // Yarn 1 leaves the project's own requests alone.
	}
	wanted, best := spec, -1
	for _, rule := range b.overrides[name] {
		narrowness := 2*len(rule.Parents) + min(len(rule.Range), 1)
		if narrowness > best && b.narrowsTo(rule, spec) && b.isUnder(from, rule.Parents) {
			wanted, best = b.overrideSpec(rule), narrowness
		}
	}
	return wanted
}

// isUnder reports whether an override with these parents reaches the requests of
// package from. Only the nearest parent is looked at.
func (b *builder) isUnder(from int, parents []project.Selector) bool {
	if len(parents) == 0 {
		return true
	}
	parent := parents[len(parents)-1]
	if b.Format != NPM && b.Format != Yarn {
		return b.selects(parent, from)
	}
	below, ok := b.below[parent]
	if !ok && len(b.below) < maxParents {
		var start []int
		for i := range b.Packages {
			if b.selects(parent, i) {
				start = append(start, i)
			}
		}
		below = make([]bool, len(b.Packages))
		b.reach(below, start, AnyEdge)
		remember(&b.below, parent, below)
	}
	return from >= len(below) || below[from]
}

func (b *builder) selects(selector project.Selector, index int) bool {
	p := &b.Packages[index]
	return p.Name == selector.Name && !b.excludes(selector.Range, p.Version)
}

var boundPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+(\.\d+){0,2}(-[0-9A-Za-z.-]+)?`) })

// narrowsTo reports whether an override's range takes in a request. Past a limit it makes Read fail.
func (b *builder) narrowsTo(rule project.Override, spec string) bool {
	const maxPairs = 20_000
	pair := [2]string{rule.Range, spec}
	overlaps, known := b.overlaps[pair]
	switch {
	case rule.Range == "":
		return true
	case known || b.refusal != nil:
	case len(b.overlaps) < maxPairs:
		overlaps = b.overlap(rule.Range, spec)
		remember(&b.overlaps, pair, overlaps)
	default:
		message := fmt.Sprintf("the overrides' ranges meet requests in more than the limit of %d ways; merge the overrides", maxPairs)
		b.refusal = &Error{Path: rule.File, Line: rule.Line, Message: message}
	}
	return overlaps
}

// overlap reports whether some version is in both ranges. The lowest such version
// is a bound of one of them, or the next above a bound, so only those are tried.
func (b *builder) overlap(first, second string) bool {
	const maxBounds = 64
	one, firstIsRange := b.parseRange(first)
	other, secondIsRange := b.parseRange(second)
	if !firstIsRange || !secondIsRange {
		return first == second
	}
	return slices.ContainsFunc(boundPattern().FindAllString("0.0.0 "+first+" "+second, maxBounds), func(bound string) bool {
		v, _ := semver.ParseBound(bound)
		return slices.ContainsFunc([]semver.Version{
			v, {Major: v.Major, Minor: v.Minor, Patch: v.Patch + 1}, {Major: v.Major, Minor: v.Minor + 1}, {Major: v.Major + 1},
		}, func(v semver.Version) bool { return one.Allows(v) && other.Allows(v) })
	})
}

func overrideKey(rule project.Override) string {
	var key strings.Builder
	for _, parent := range rule.Parents {
		key.WriteString(request(parent.Name, parent.Range) + ">")
	}
	return key.String() + request(rule.Name, rule.Range)
}

// unappliedOverride is the gap for a rule that the lockfile was not written under.
func (b *builder) unappliedOverride(rule project.Override) Gap {
	fault := "was written without this override"
	if b.Format == PNPM && path.Base(rule.File) == project.FileName {
		fault += ", which pnpm 11 and later read only from " + project.PNPMSettings
	}
	gap := b.staleGap(rule.File, declaration{name: rule.Name, spec: b.overrideSpec(rule), line: rule.Line}, fault)
	gap.Name = overrideKey(rule)
	return gap
}

// compareOverrides serves the formats that record the overrides they were written under.
// A new rule that every locked version fits changes no install.
func (b *builder) compareOverrides(locked []project.Override) {
	declared := b.declaredOverrides()
	if len(declared) == 0 && (len(locked) == 0 || !b.strict) {
		return
	}
	needed := map[string][]int{}
	for _, p := range b.Packages {
		for _, d := range p.Dependencies {
			if targets := needed[d.Name]; len(targets) < maxNamesakes && !slices.Contains(targets, d.To) {
				needed[d.Name] = append(targets, d.To)
			}
		}
	}
	lockedSpecs := map[string]string{}
	for _, rule := range locked {
		lockedSpecs[overrideKey(rule)] = rule.Spec
	}
	// Where several places have a rule, the managers' versions differ on which wins.
	seen := map[string]bool{}
	for _, rule := range declared {
		key := overrideKey(rule)
		spec, isLocked := lockedSpecs[key]
		same := isLocked && (sameRequest(spec, rule.Spec) || spec == b.overrideSpec(rule))
		moves := func(to int) bool {
			wanted := b.overrideSpec(rule)
			return !isVersioned(wanted) || !b.answers(to, rule.Name, wanted)
		}
		switch {
		case same || !slices.ContainsFunc(needed[rule.Name], moves):
		case seen[key]:
			b.addMinorGap(b.unappliedOverride(rule))
		default:
			b.addGap(b.unappliedOverride(rule))
		}
		seen[key] = true
	}
	for _, rule := range locked {
		if key := overrideKey(rule); !seen[key] && (len(needed[rule.Name]) > 0 || rule.Spec == dropped) {
			b.addMinorGap(b.entryGap(key, rule.Spec, rule.Line, "is an override that the project no longer has"))
		}
	}
}
