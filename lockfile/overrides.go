package lockfile

import (
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/js/project"
)

// dropped is the override by which pnpm removes a dependency.
const dropped = "-"

// declaredOverrides lists the overrides in the project's own files.
func (c *comparison) declaredOverrides() []project.Override {
	rules := c.manager().ReadOverrides(c.fsys, c.beside())
	for i := range rules {
		rules[i].File = c.beside(rules[i].File)
	}
	return rules
}

// setOverrides puts rules in force.
func (c *comparison) setOverrides(rules []project.Override) {
	c.overrides = c.manager().NewOverrides(rules, &c.Graph)
}

// Len counts the packages.
func (g *Graph) Len() int { return len(g.Packages) }

// Identify returns a package's Name, Version and Dir.
func (g *Graph) Identify(index int) (name, version, dir string) {
	p := &g.Packages[index]
	return p.Name, p.Version, p.Dir
}

// Reached marks the packages in start, and all that they lead to.
func (g *Graph) Reached(start []int) []bool {
	below := make([]bool, len(g.Packages))
	g.reach(below, start, AnyEdge)
	return below
}

// overrideSpec returns what a rule asks for. "$name" stands for the project's own request.
func (c *comparison) overrideSpec(rule project.Override) string {
	if name, ok := strings.CutPrefix(rule.Spec, "$"); ok {
		if specs := c.specsOf(c.manifests[0])[name]; len(specs) > 0 {
			return c.throughCatalog(name, specs[0])
		}
	}
	return c.throughCatalog(rule.Name, rule.Spec)
}

// wanted returns what the manager looks for when package from asks for name at
// spec: the request after catalogs, and after the narrowest override that applies.
func (c *comparison) wanted(from int, name, spec string) string {
	spec = c.throughCatalog(name, spec)
	rule, ok := c.overrides.For(from, name, spec)
	if culprit := c.overrides.PastLimit; culprit != nil && c.refusal == nil {
		c.refusal = &Error{Path: culprit.File, Line: culprit.Line, Message: project.ErrTooManyPairs.Error()}
	}
	if ok {
		return c.overrideSpec(rule)
	}
	return spec
}

func overrideKey(rule project.Override) string {
	var key strings.Builder
	for _, parent := range rule.Parents {
		key.WriteString(request(parent.Name, parent.Range) + ">")
	}
	return key.String() + request(rule.Name, rule.Range)
}

// unappliedOverride is the gap for a rule that the lockfile was not written under.
func (c *comparison) unappliedOverride(rule project.Override) Gap {
	fault := "was written without this override"
	if c.Format == PNPM && path.Base(rule.File) == project.FileName {
		fault += ", which pnpm 11 and later read only from " + project.PNPMSettings
	}
	gap := c.staleGap(rule.File, declaration{name: rule.Name, spec: c.overrideSpec(rule), line: rule.Line}, fault)
	gap.Name = overrideKey(rule)
	return gap
}

// compareOverrides serves the formats that record the overrides they were written under.
// A new rule that every locked version fits changes no install.
func (c *comparison) compareOverrides(locked []project.Override) {
	declared := c.declaredOverrides()
	if len(declared) == 0 && (len(locked) == 0 || !c.isStrict()) {
		return
	}
	needed := map[string][]int{}
	for _, p := range c.Packages {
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
		same := isLocked && (sameRequest(spec, rule.Spec) || spec == c.overrideSpec(rule))
		moves := func(to int) bool {
			wanted := c.overrideSpec(rule)
			return !isVersioned(wanted) || !c.answers(to, rule.Name, wanted)
		}
		switch {
		case same || !slices.ContainsFunc(needed[rule.Name], moves):
		case seen[key]:
			c.addMinorGap(c.unappliedOverride(rule))
		default:
			c.addGap(c.unappliedOverride(rule))
		}
		seen[key] = true
	}
	for _, rule := range locked {
		if key := overrideKey(rule); !seen[key] && (len(needed[rule.Name]) > 0 || rule.Spec == dropped) {
			c.addMinorGap(c.entryGap(key, rule.Spec, rule.Line, "is an override that the project no longer has"))
		}
	}
}
