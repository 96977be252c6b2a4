package rules

import (
	"regexp/syntax"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Limits on one file, which keep the time and memory of decoding in proportion to its size.
const (
	maxEntries       = 10_000
	maxPatternLength = 2000
	// maxPatternSteps bounds all regular expressions together, once their repetitions are spelled out.
	maxPatternSteps = 1_000_000
)

// checkLimits looks at node and all below it, and adds the size of their regular expressions to steps.
func checkLimits(node *yaml.Node, steps *int) error {
	entries := len(node.Content)
	if node.Kind == yaml.MappingNode {
		entries /= 2
	}
	if entries > maxEntries {
		return faultAt(node.Line, "this has more than %d entries; split it", maxEntries)
	}
	if node.Kind == yaml.MappingNode {
		if err := checkMapping(node, steps); err != nil {
			return err
		}
	}
	for _, child := range node.Content {
		if err := checkLimits(child, steps); err != nil {
			return err
		}
	}
	return nil
}

func checkMapping(node *yaml.Node, steps *int) error {
	// The decoder would report every pair of equal keys.
	lines := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		if first, isRepeated := lines[key.Value]; isRepeated {
			return faultAt(key.Line, "the key %q is already defined at line %d; remove one", key.Value, first)
		}
		lines[key.Value] = key.Line
		if !slices.Contains([]string{"command", "matches", "not-matches"}, key.Value) {
			continue
		}
		if len(value.Value) > maxPatternLength {
			return faultAt(value.Line, "this regular expression is longer than %d bytes; split it", maxPatternLength)
		}
		if *steps += stepsOf(value.Value); *steps > maxPatternSteps {
			return faultAt(value.Line, "the regular expressions up to here repeat too much; write * or + for large counts")
		}
	}
	return nil
}

// stepsOf is 0 for what is no regular expression, which decoding then refuses.
func stepsOf(pattern string) int {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return 0
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return 0
	}
	steps := len(program.Inst)
	for _, instruction := range program.Inst {
		steps += len(instruction.Rune)
	}
	return steps
}
