package match

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/usage/rules"
)

// Words returns names of options, members and packages. Code that helps to meet c spells one of them.
func Words(set *rules.Set, c *rules.Condition) []string { return wordsOf(set, c, false) }

func wordsOf(set *rules.Set, c *rules.Condition, hasKey bool) []string {
	var words []string
	if c.Where != nil {
		keys := lastKeys(c.Where)
		words, hasKey = keys, hasKey || len(keys) > 0 && !passesWhenMissing(c.Where)
	}
	for _, part := range slices.Concat(c.All, c.Any, set.Way(c.Way)) {
		words = append(words, wordsOf(set, part, hasKey)...)
	}
	if hasKey {
		return words
	}
	for _, name := range slices.Concat(c.Method, c.Property) {
		words = append(words, strings.TrimPrefix(name, "*"))
	}
	for _, text := range slices.Concat(c.Use, c.Call, c.Assign, c.Plugin) {
		export, _ := rules.ParseExport(text)
		names := slices.DeleteFunc(export.Steps, func(step string) bool { return step == values.CallStep || step == values.ChainStep })
		names = append([]string{export.Package}, names...)
		words = append(words, strings.Split(names[len(names)-1], "|")...)
	}
	if c.Route {
		words = append(words, "fastify")
	}
	return words
}

func lastKeys(test *rules.Test) []string {
	var keys []string
	for _, option := range test.Option {
		if steps := namedSteps(option); len(steps) > 0 {
			keys = append(keys, steps[len(steps)-1])
		}
	}
	for _, part := range slices.Concat(test.All, test.Any) {
		keys = append(keys, lastKeys(part)...)
	}
	return keys
}

// namedSteps returns the keys of an option's path, without the wildcards.
func namedSteps(option string) []string {
	return slices.DeleteFunc(strings.Split(option, "."), func(step string) bool { return step == "*" || step == "[]" })
}
