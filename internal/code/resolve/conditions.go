package resolve

import (
	"slices"

	"github.com/fscan-dev/fscan/internal/files/doctree"
)

var (
	nodeConditions = []string{"node", "node-addons", "default"}
	// These hold by a flag, by Node's version, or in another runtime.
	possibleConditions = []string{"module-sync", "development", "production", "bun", "deno"}
)

// choose looks name up in "exports" or "imports". It returns the targets that Node takes, and those that other settings would.
func (c Conditions) choose(patterns map[string]doctree.Node, name string) (taken, others []string) {
	for _, format := range c.formats() {
		taken = append(taken, substitute(patterns, name, func(value doctree.Node) []string {
			return firstTarget(value, format)
		})...)
		others = append(others, substitute(patterns, name, func(value doctree.Node) []string {
			return c.possibleTargets(value, format)
		})...)
	}
	others = slices.DeleteFunc(others, func(target string) bool { return slices.Contains(taken, target) })
	return slices.Compact(taken), others
}

func (c Conditions) formats() []string {
	switch {
	case c.Import == c.Require:
		return []string{"require", "import"}
	case c.Import:
		return []string{"import"}
	}
	return []string{"require"}
}

// holds reports whether Node takes a condition. The items of a list have none.
func holds(condition, format string) bool {
	return condition == "" || condition == format || slices.Contains(nodeConditions, condition)
}

func firstTarget(value doctree.Node, format string) []string {
	if value.Kind() == doctree.Scalar {
		return targetsOf(value)
	}
	for branch := range value.All() {
		if !holds(branch.Key(), format) {
			continue
		}
		if target := firstTarget(branch, format); target != nil {
			return target
		}
	}
	return nil
}

func (c Conditions) possibleTargets(value doctree.Node, format string) []string {
	if value.Kind() == doctree.Scalar {
		return targetsOf(value)
	}
	var targets []string
	for branch := range value.All() {
		condition := branch.Key()
		// Bundlers and their plugins bring conditions of any name.
		if holds(condition, format) || slices.Contains(possibleConditions, condition) || (c.Bundler && condition != "types") {
			targets = append(targets, c.possibleTargets(branch, format)...)
		}
		if !c.Bundler && holds(condition, format) && firstTarget(branch, format) != nil {
			break
		}
	}
	return targets
}
