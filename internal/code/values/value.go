package values

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
)

// Kind is what is known of a value.
type Kind uint8

// The kinds.
const (
	// Constant is the primitive Text, of Type.
	Constant Kind = iota
	// Partial is a string of which some parts are known: Text, with a Gap for each of the others.
	Partial
	// Own is the object, array or function that Node makes.
	Own
	// Foreign comes from Package, by the members and calls in Text, such as ".create().listen".
	// Node is the import or the last of those calls.
	Foreign
	// Instance is what the Register in Node gives its plugin, or its member Text.
	Instance
	// Unknown is any value of Type. Text completes "comes from".
	Unknown
	// Changed is whatever unseen code wrote into an object that was handed to it at Node.
	// With a Text, it is whatever a limit left out.
	Changed
)

// Gap stands for an unknown part of a string.
const Gap = syntax.AnyKey

// Value is one thing that an expression can be.
type Value struct {
	Kind    Kind
	Type    syntax.Type
	Text    string
	Package string
	// IsObject is set for a Foreign value that the Framework knows to be an object, and whose keys it can tell.
	IsObject bool
	// IsSetting is set for an environment variable, which is no object or function.
	IsSetting bool
	// Node is where the value comes from.
	Node *syntax.Node
}

// Globals is the Package of the global object.
const Globals = "node:global"

// Truth is a three-valued answer, ordered so that "or" is max and "and" is min.
type Truth uint8

// The answers.
const (
	No Truth = iota
	Maybe
	Yes
)

// Certain turns a bool into a Truth.
func Certain(b bool) Truth {
	if b {
		return Yes
	}
	return No
}

// Not negates t.
func (t Truth) Not() Truth { return Yes - t }

// Truthy says whether JavaScript takes the value for true.
func (v Value) Truthy() Truth {
	switch v.Kind {
	case Constant:
		if v.Type == syntax.String {
			return Certain(v.Text != "")
		}
		return Certain(!v.isNullish() && v.Text != "false" && v.Text != "0" && v.Text != "NaN")
	case Partial, Own, Instance:
		return Yes
	}
	return max(Maybe, Certain(v.IsObject))
}

// IsOpen reports whether the value is out of the analysis's sight.
func (v Value) IsOpen() bool { return v.Kind >= Foreign }

// MayBeObject reports whether the value is out of sight, and need not be a primitive.
func (v Value) MayBeObject() bool { return v.IsOpen() && v.Type == syntax.Any }

// IsUndefined reports whether the value is undefined, or a key that is not there.
func (v Value) IsUndefined() bool { return v.Type == syntax.Undefined || v.Type == syntax.Absent }

func (v Value) isNullish() bool { return v.IsUndefined() || v.Type == syntax.Null }

// Is reports whether the value is the project's own object, array or function, as op says.
func (v Value) Is(op syntax.Op) bool { return v.Kind == Own && v.Node.Op == op }

func (v Value) parameters() []*syntax.Node {
	var params []*syntax.Node
	if v.Is(syntax.Function) {
		for _, edge := range v.Node.Users {
			if edge.User.Op == syntax.Param {
				params = append(params, edge.User)
			}
		}
	}
	return params
}

// Origin says where an open value comes from, in words that complete "comes from".
func (v Value) Origin() string {
	switch {
	case v.Kind == Foreign && v.Package == Globals:
		name, _, _ := strings.Cut(strings.TrimPrefix(v.Text, "."), "(")
		return "the global " + name
	case v.Kind == Foreign:
		return "the package " + v.Package
	case v.Kind == Instance:
		return "the " + v.Node.Text + " instance"
	case v.Kind == Changed && v.Text == "":
		return "an object that other code may change"
	case v.Kind == Partial:
		return "a string that is put together at run time"
	}
	return v.Text
}

func unknown(at *syntax.Node, origin string) Value {
	return Value{Kind: Unknown, Text: origin, Node: at}
}

// tooMuch stands for the values that a limit left out. Like Changed, it is no proof of anything.
func tooMuch(at *syntax.Node) Value {
	return Value{Kind: Changed, Text: "more code than the limits allow to be followed", Node: at}
}

func absent(from *syntax.Node) Value { return Value{Type: syntax.Absent, Node: from} }

func undefined(at *syntax.Node) Value {
	return Value{Type: syntax.Undefined, Text: "undefined", Node: at}
}

// defined turns an absent key into the undefined that reading it gives.
func (v Value) defined() Value {
	if v.Type == syntax.Absent {
		return undefined(v.Node)
	}
	return v
}

// keysMeet says whether two keys, either of which may have gaps, are the same key.
func keysMeet(a, b string) Truth {
	aGaps, bGaps := strings.Contains(a, Gap), strings.Contains(b, Gap)
	switch {
	case !aGaps && !bGaps:
		return Certain(a == b)
	case aGaps && bGaps:
		return Maybe
	case bGaps:
		a, b = b, a
	}
	prefix, suffix := a[:strings.Index(a, Gap)], a[strings.LastIndex(a, Gap)+1:]
	return min(Maybe, Certain(strings.HasPrefix(b, prefix) && strings.HasSuffix(b, suffix)))
}

// isAmong reports whether word is one of those in list.
func isAmong(word, list string) bool {
	for range source.WordsIn([]byte(list), word) {
		return !strings.Contains(word, " ")
	}
	return false
}
