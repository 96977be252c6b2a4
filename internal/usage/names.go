package usage

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/usage/match"
	"github.com/fscan-dev/fscan/internal/usage/rules"
)

// names are what a condition speaks of.
type names struct {
	// packages are those whose imports it follows, and dependents those that it accounts for.
	packages, dependents []string
	// words has one that any code that meets it must spell.
	words []string
	// members are the exports and methods that it looks for.
	members []string
	// concernsPackage is unset if it follows only other packages, as after a slip of the pen.
	concernsPackage bool
	// readsCommands is set if it looks at the project's commands.
	readsCommands bool
	// concernsTool is set if it looks at a command or a file of settings of the package itself.
	concernsTool bool
	// looksByName is set if it looks for a member on any object.
	looksByName bool
}

func (b *batch) namedBy(condition *rules.Condition, name string) names {
	named := names{packages: []string{name}, words: match.Words(b.rules, condition), readsCommands: b.packages[name].Command}
	// A package that re-exports this one is followed as if it were this one.
	named.dependents = slices.Clone(b.packages[name].Also)
	for c := range b.rules.Conditions(condition) {
		named.dependents = append(named.dependents, c.Through...)
		named.readsCommands = named.readsCommands || c.Command != nil
		for _, text := range slices.Concat(c.Use, c.Call, c.Assign, c.Plugin) {
			export, _ := rules.ParseExport(text)
			if !slices.Contains(named.packages, export.Package) {
				named.packages = append(named.packages, export.Package)
			}
			for _, step := range export.Steps {
				if step != values.CallStep && step != values.ChainStep {
					named.members = append(named.members, strings.Split(step, "|")...)
				}
			}
			named.concernsPackage = named.concernsPackage || b.isKin(export.Package, name)
		}
		named.members = append(named.members, c.Method...)
		named.looksByName = named.looksByName || c.Method != nil || c.Property != nil
		named.concernsTool = named.concernsTool || (c.Through == nil && (c.Command != nil || c.File != nil))
		isByName := c.Method != nil || c.Property != nil || c.Route || c.Command != nil || c.File != nil
		named.concernsPackage = named.concernsPackage || isByName || c.Through != nil
	}
	slices.Sort(named.members)
	named.members = slices.Compact(named.members)
	return named
}
