// Package rules reads the files that say when an advisory applies to a project's code.
// docs/usage.md describes their format, and schema/usage-rules.schema.json checks it.
package rules

import (
	"regexp"

	"go.yaml.in/yaml/v3"
)

// file is one file of rules.
type file struct {
	Packages map[string]Package      `yaml:"packages"`
	Ways     map[string][]*Condition `yaml:"ways"`
	Rules    []*Rule                 `yaml:"rules"`
}

// Package is what rules need to know of a package itself.
type Package struct {
	// Names are the exports that are the package again, besides "default" and its name in camel case.
	Names List `yaml:"names"`
	// Global is the global variable that the package may set.
	Global string `yaml:"global"`
	// Also lists packages with the same exports.
	Also List `yaml:"also"`
	// Whole is set for a package that has a file for each function. It lists the subpaths that hold more than one.
	Whole List `yaml:"whole"`
	// Chains are the paths that give an object with the package's functions as methods.
	Chains        List `yaml:"chains"`
	ReadsOnly     bool `yaml:"reads-only"`
	BuildsSchemas bool `yaml:"builds-schemas"`
	// Command is set if the analysis knows what the package's own command does.
	Command bool `yaml:"command-is-modelled"`
	// Passive lists the dependents that meet no trigger of the package by themselves.
	Passive List `yaml:"passive"`
	// Wrappers lists the packages that use it for the project in ways that no rule models.
	Wrappers List `yaml:"wrappers"`
}

// Kind is the sort of condition that an advisory has.
type Kind string

// The kinds. The first three differ only for the reader.
const (
	Option Kind = "option"
	Call   Kind = "call"
	Import Kind = "import"
	Always Kind = "always"
	Other  Kind = "other"
)

// Rule is the trigger of one advisory on one or more packages.
type Rule struct {
	IDs        List   `yaml:"ids"`
	Packages   List   `yaml:"package"`
	Kind       Kind   `yaml:"kind"`
	Trigger    string `yaml:"trigger"`
	Workaround string `yaml:"workaround"`
	// Firm is set when code that does not meet When is known to be safe.
	Firm bool       `yaml:"firm"`
	When *Condition `yaml:"when"`

	file string
	line int
}

// Condition is something that a project's code may do. It has exactly one of the fields from All to Command.
type Condition struct {
	All      []*Condition `yaml:"all"`
	Any      []*Condition `yaml:"any"`
	Way      string       `yaml:"way"`
	Use      List         `yaml:"use"`
	Call     List         `yaml:"call"`
	Assign   List         `yaml:"assign"`
	Plugin   List         `yaml:"plugin"`
	Method   List         `yaml:"method"`
	Property List         `yaml:"property"`
	Route    bool         `yaml:"route"`
	File     List         `yaml:"file"`
	Command  *Pattern     `yaml:"command"`

	// On lists the packages whose objects have the Method or Property, where its name is a common one.
	On List `yaml:"on"`
	// Options is the argument that holds the options, and Under the key of it that does.
	Options int    `yaml:"options"`
	Under   string `yaml:"under"`
	// As names the one option that the argument is the value of.
	As string `yaml:"as"`
	// Except lists the packages whose objects, given in place of options, are no options.
	Except List `yaml:"except"`
	// OrAbsent counts a missing File as one that sets nothing.
	OrAbsent bool `yaml:"or-absent"`

	// If must hold too, and adds no evidence.
	If    *Condition `yaml:"if"`
	Where *Test      `yaml:"where"`
	// Unsure is the reason why a match leaves the verdict unknown.
	Unsure string `yaml:"unsure"`
	// Says is what the evidence says of a match, in place of the usual words.
	Says string `yaml:"says"`
	// OwnInput is set if a match reaches the flaw with nothing but what the developer wrote, such as the ids of schemas.
	OwnInput bool `yaml:"own-input"`
	// Through lists the dependents whose use of the package this condition accounts for.
	Through List `yaml:"through"`

	line int
}

// Test is a condition on the values that a call or a registration is given.
// It holds if one value, of those that Argument and Option lead to, passes all the rest.
type Test struct {
	Argument *int `yaml:"argument"`
	// Prefix takes the prefixes of a registration and of the plugins around it as the values.
	Prefix bool `yaml:"prefix"`
	Option List `yaml:"option"`

	Is         List     `yaml:"is"`
	IsNot      List     `yaml:"is-not"`
	Equals     Scalars  `yaml:"equals"`
	NotEquals  Scalars  `yaml:"not-equals"`
	Matches    *Pattern `yaml:"matches"`
	NotMatches *Pattern `yaml:"not-matches"`
	// From and NotFrom name packages, or globals such as fetch, that a value comes from.
	From    List     `yaml:"from"`
	NotFrom List     `yaml:"not-from"`
	Above   *float64 `yaml:"above"`
	All     []*Test  `yaml:"all"`
	Any     []*Test  `yaml:"any"`
	// AwaitsBefore holds if the function awaits something after the call, and only then uses these members of its result, or hands it on.
	AwaitsBefore List `yaml:"awaits-before"`

	line int
}

// Qualities returns the words that Is and IsNot accept.
func Qualities() []string {
	return []string{
		"missing", "present", "truthy", "falsy", "string", "number", "integer", "boolean", "function", "array", "object", "regexp",
		"dynamic", "dynamic-text",
	}
}

// List is a list of strings, or one string by itself.
type List []string

// UnmarshalYAML implements yaml.Unmarshaler.
func (l *List) UnmarshalYAML(node *yaml.Node) error {
	return asSequence(node).Decode((*[]string)(l))
}

func asSequence(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.SequenceNode {
		return node
	}
	return &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{node}}
}

// Scalar is a constant to compare with. The string "true" is not true.
type Scalar struct {
	Text     string
	IsString bool
}

// Scalars is a list of constants, or one by itself.
type Scalars []Scalar

// UnmarshalYAML implements yaml.Unmarshaler.
func (s *Scalars) UnmarshalYAML(node *yaml.Node) error {
	for _, item := range asSequence(node).Content {
		if item.Kind != yaml.ScalarNode {
			return faultAt(item.Line, "this is not a constant; write a string, a number, true or false")
		}
		*s = append(*s, Scalar{item.Value, item.Tag == "!!str"})
	}
	return nil
}

// Pattern is a regular expression in Go's syntax.
type Pattern struct{ *regexp.Regexp }

// UnmarshalYAML implements yaml.Unmarshaler.
func (p *Pattern) UnmarshalYAML(node *yaml.Node) (err error) {
	if p.Regexp, err = regexp.Compile(node.Value); err != nil || node.Kind != yaml.ScalarNode {
		return faultAt(node.Line, "%q is not a regular expression; write one in Go's syntax, in single quotes", node.Value)
	}
	return nil
}
