package rules

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// MaxSize is the size in bytes of the largest file of rules.
const MaxSize = 1 << 20

type fault struct {
	line    int
	message string
}

func (f *fault) Error() string { return f.message }

func faultAt(line int, format string, args ...any) error {
	return &fault{line, fmt.Sprintf(format, args...)}
}

// located puts the file and the line before an error.
func located(name string, err error) error {
	var f *fault
	if errors.As(err, &f) {
		return fmt.Errorf("%s:%d: %s", name, f.line, f.message)
	}
	line, cause := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if found := regexp.MustCompile(`line (\d+): (.*)`).FindStringSubmatch(cause); found != nil {
		line, _ = strconv.Atoi(found[1])
		cause = found[2]
	}
	if strings.HasPrefix(cause, "cannot unmarshal") {
		return fmt.Errorf("%s:%d: this value has the wrong type; docs/usage.md lists what each key takes", name, line)
	}
	return fmt.Errorf("%s:%d: %s; correct the YAML, and put names that start with @ or * in quotes", name, line, cause)
}

func decode(data []byte) (*file, error) {
	if len(data) > MaxSize {
		return nil, faultAt(1, "the file is larger than %d MB; split it", MaxSize>>20)
	}
	var root yaml.Node
	if err := yaml.Unmarshal(data, &root); err != nil {
		return nil, err
	}
	if len(root.Content) == 0 {
		return nil, faultAt(1, `the file is empty; list rules under "rules:"`)
	}
	if err := checkLimits(&root, new(int)); err != nil {
		return nil, err
	}
	if err := checkShape(root.Content[0], reflect.TypeFor[file]()); err != nil {
		return nil, err
	}
	var f file
	return &f, root.Decode(&f)
}

// checkShape refuses unknown keys and empty values, either of which would silently change a rule.
func checkShape(node *yaml.Node, t reflect.Type) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case node.Kind == yaml.AliasNode:
		return faultAt(node.Line, `YAML aliases are not read; share a condition under "ways:"`)
	case node.Tag == "!!null" || node.Kind != yaml.ScalarNode && len(node.Content) == 0 && t != reflect.TypeFor[Package]():
		return faultAt(node.Line, "this value is empty; fill it in or remove it")
	case node.Kind == yaml.SequenceNode && t.Kind() == reflect.Slice:
		for _, item := range node.Content {
			if err := checkShape(item, t.Elem()); err != nil {
				return err
			}
		}
	case node.Kind == yaml.MappingNode && (t.Kind() == reflect.Map || t.Kind() == reflect.Struct):
		for pair := range slices.Chunk(node.Content, 2) {
			valueType, err := typeOfKey(pair[0], t)
			if err == nil {
				err = checkShape(pair[1], valueType)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func typeOfKey(key *yaml.Node, t reflect.Type) (reflect.Type, error) {
	if t.Kind() == reflect.Map {
		return t.Elem(), nil
	}
	var known []string
	for field := range t.Fields() {
		if name := field.Tag.Get("yaml"); name != "" && name == key.Value {
			return field.Type, nil
		} else if name != "" {
			known = append(known, name)
		}
	}
	return nil, faultAt(key.Line, "unknown key %q; use one of: %s", key.Value, strings.Join(known, ", "))
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (r *Rule) UnmarshalYAML(node *yaml.Node) error {
	type plain Rule
	if err := node.Decode((*plain)(r)); err != nil {
		return err
	}
	r.line = node.Line
	switch {
	case len(r.IDs) == 0 || len(r.Packages) == 0 || r.Trigger == "":
		return faultAt(r.line, `the rule is incomplete; give it "ids", "package" and "trigger"`)
	case !slices.Contains([]Kind{Option, Call, Import, Always, Other}, r.Kind):
		return faultAt(r.line, "the rule's kind is %q; use option, call, import, always or other", r.Kind)
	case r.Kind == Other && r.When != nil:
		return faultAt(r.When.line, `a rule of kind other is never judged; remove "when" or change the kind`)
	case r.Kind != Other && r.Kind != Always && r.When == nil:
		return faultAt(r.line, `a rule of kind %s needs a condition; add "when"`, r.Kind)
	}
	return nil
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (c *Condition) UnmarshalYAML(node *yaml.Node) error {
	type plain Condition
	if err := node.Decode((*plain)(c)); err != nil {
		return err
	}
	c.line = node.Line
	const selectors = "all any way use call assign plugin method property route file command"
	count := 0
	for pair := range slices.Chunk(node.Content, 2) {
		if slices.Contains(strings.Fields(selectors), pair[0].Value) && pair[1].Value != "false" {
			count++
		}
	}
	switch {
	case count != 1:
		return faultAt(c.line, "a condition needs exactly one of: %s", strings.ReplaceAll(selectors, " ", ", "))
	case c.Where != nil && (c.Use != nil || c.Property != nil || c.Command != nil || c.All != nil):
		return faultAt(c.Where.line, `this condition has no values to test; use "where" with one that has, such as call or plugin`)
	case c.OwnInput && c.Unsure != "":
		return faultAt(c.line, `an unsure match says nothing of its input; remove "own-input" or "unsure"`)
	case c.Options < 0:
		return faultAt(c.line, `"options" is negative; count arguments from 0`)
	}
	for _, text := range slices.Concat(c.Use, c.Call, c.Assign) {
		if _, ok := ParseExport(text); !ok {
			return faultAt(c.line, `%q names no export; write it as "package", "package:name" or "package:name().method"`, text)
		}
	}
	for _, name := range slices.Concat(c.Method, c.Property) {
		if name = strings.TrimPrefix(name, "*"); name == "" || strings.ContainsAny(name, "*.(): |") {
			return faultAt(c.line, `%q is no member's name; write one name, perhaps after a *`, name)
		}
	}
	for _, glob := range c.File {
		if _, err := path.Match(glob, ""); err != nil {
			return faultAt(c.line, `%q is no pattern of file names; write one such as "next.config.*"`, glob)
		}
	}
	return nil
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (t *Test) UnmarshalYAML(node *yaml.Node) error {
	type plain Test
	if err := node.Decode((*plain)(t)); err != nil {
		return err
	}
	t.line = node.Line
	for _, quality := range slices.Concat(t.Is, t.IsNot) {
		if !slices.Contains(Qualities(), quality) {
			return faultAt(t.line, "a value cannot be %q; use one of: %s", quality, strings.Join(Qualities(), ", "))
		}
	}
	switch {
	case t.Argument != nil && *t.Argument < 0:
		return faultAt(t.line, `"argument" is negative; count arguments from 0`)
	case !t.Compares() && t.All == nil && t.Any == nil && t.AwaitsBefore == nil:
		return faultAt(t.line, "this tests nothing; add a comparison such as is, equals or matches")
	}
	return nil
}

// Compares reports whether the test says anything of a value by itself.
func (t *Test) Compares() bool {
	return t.Is != nil || t.IsNot != nil || t.Equals != nil || t.NotEquals != nil || t.Matches != nil || t.NotMatches != nil ||
		t.From != nil || t.NotFrom != nil || t.Above != nil
}

// Export is a part of a package: "lodash:chain().omit" has the steps "chain", "()" and "omit".
type Export struct {
	Package string
	Steps   []string
}

// ParseExport reads the text of a use, call or assign condition.
func ParseExport(text string) (Export, bool) {
	name, steps, hasSteps := strings.Cut(text, ":")
	export := Export{Package: name}
	if hasSteps {
		export.Steps = strings.Split(strings.TrimPrefix(strings.ReplaceAll(steps, "()", ".()"), "."), ".")
	}
	isBad := func(step string) bool {
		return step == "" || step != "()" && step != "**" && strings.ContainsAny(step, "()* :")
	}
	hasSubpath := strings.Count(name, "/") > 1 || strings.Contains(name, "/") && !strings.HasPrefix(name, "@")
	return export, name != "" && !hasSubpath && !slices.ContainsFunc(export.Steps, isBad)
}
