package project

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/js/spec"
)

// Read returns the section of the project in dir. It is absent if the file is
// absent or malformed: the package manager will say what is wrong.
func (p Place) Read(fsys fs.FS, dir string) doctree.Node {
	var node doctree.Node
	text, err := ReadText(fsys, path.Join(dir, p.File))
	switch {
	case err != nil:
	case strings.HasPrefix(path.Ext(p.File), ".json"):
		node, _ = parseJSON(text)
	default:
		if documents, _ := doctree.ParseYAML(text); len(documents) > 0 {
			node = documents[0]
		}
	}
	for _, key := range p.Keys {
		node = node.Get(key)
	}
	return node
}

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
		for _, override := range OverridesIn(place.File, place.Read(fsys, dir)) {
			override.Keys = slices.Concat(place.Keys, override.Keys)
			overrides = append(overrides, override)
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
			keys, steps := append(slices.Clip(above), rule.Key()), append(slices.Clip(parents), selectors(rule.Key())...)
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
