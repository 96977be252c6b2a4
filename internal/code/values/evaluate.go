package values

import (
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/syntax"
)

// Of returns what n can be. It is empty for code that nothing reaches.
func (s *Solver) Of(n *syntax.Node) []Value {
	out := s.valuesOf(n)
	s.run()
	return out.items
}

func (s *Solver) valuesOf(n *syntax.Node) *set[Value] {
	// A chain of variables shares one answer.
	for hops := 0; n.Op == syntax.Join && len(n.In) == 1 && hops < 8; hops++ {
		n = n.In[0]
	}
	return answer(s, s.values, n, tooMuch(n), func(out *set[Value]) { s.evaluate(n, out) })
}

func (s *Solver) evaluate(n *syntax.Node, out *set[Value]) {
	switch n.Op {
	case syntax.Literal:
		out.add(Value{Type: n.Type, Text: n.Text, Node: n})
	case syntax.Opaque:
		out.add(Value{Kind: Unknown, Type: n.Type, Text: n.Text, Node: n})
	case syntax.Global:
		out.add(Value{Kind: Foreign, Package: Globals, Node: n})
	case syntax.Object, syntax.Array, syntax.Function:
		out.add(Value{Kind: Own, Node: n})
	case syntax.Join:
		for _, input := range n.In {
			s.valuesOf(input).each(out.add)
		}
	case syntax.Or, syntax.And, syntax.Coalesce, syntax.Default, syntax.Settle:
		s.choose(n, out)
	case syntax.Concat:
		s.concat(n, n.In, n.Text, out)
	case syntax.Member:
		s.valuesOf(n.In[0]).each(func(object Value) {
			s.keysOf(n).each(func(key string) {
				if n.Is(syntax.Computed) && object.Kind == Own && strings.Contains(key, Gap) {
					out.add(undefined(n))
				}
				s.property(object, key, n, func(v Value) { out.add(v.defined()) })
			})
		})
	case syntax.Param:
		callers := s.callersOf(n.In[0])
		callers.each(func(caller place) { s.argument(n, caller, out) })
		s.atRest = append(s.atRest, func() {
			// That no caller was found is not taken as proof that there is none.
			if len(callers.items) == 0 && n.Index != syntax.Receiver {
				out.add(unknown(n, "a parameter of a function that nothing was seen to call"))
			}
		})
	case syntax.Call:
		s.valuesOf(n.In[0]).each(func(callee Value) { s.result(n, callee, out) })
	case syntax.Import:
		s.keysOf(n).each(func(specifier string) { s.load(n, specifier, out) })
	default:
		out.add(unknown(n, "an expression that is not followed"))
	}
}

// choose evaluates the operators that give their second input only for some values of their first.
func (s *Solver) choose(n *syntax.Node, out *set[Value]) {
	second := once(func() { s.valuesOf(n.In[1]).each(out.add) })
	s.valuesOf(n.In[0]).each(func(v Value) {
		passesOn := No
		switch {
		case n.Op == syntax.Or:
			passesOn = v.Truthy().Not()
		case n.Op == syntax.And:
			passesOn = v.Truthy()
		case n.Op == syntax.Settle:
			passesOn = Certain(v.Is(syntax.Function))
		case v.IsUndefined(), n.Op == syntax.Coalesce && v.isNullish():
			passesOn = Yes
		case v.MayBeObject():
			passesOn = Maybe
		}
		if passesOn != No {
			second()
		}
		if n.Op == syntax.And && passesOn == Maybe {
			v = Value{Type: syntax.Boolean, Text: "false", Node: n}
		}
		if passesOn != Yes {
			out.add(v)
		}
	})
}

// keysOf returns the keys that a node can have, or the specifiers that an import can.
func (s *Solver) keysOf(n *syntax.Node) *set[string] {
	return answer(s, s.keys, n, Gap, func(out *set[string]) {
		if !n.Is(syntax.Computed) {
			out.add(n.Text)
			return
		}
		s.valuesOf(n.In[len(n.In)-1]).each(func(v Value) {
			isSymbol := v.Type == syntax.Symbol || (v.Package == Globals && strings.HasPrefix(v.Text, ".Symbol"))
			switch {
			case isSymbol:
				out.add("Symbol()")
			case (v.Type == syntax.Number || v.Type == syntax.Integer) && v.Kind != Constant:
				out.add(anyIndex)
			default:
				out.add(textOf(v))
			}
		})
	})
}

// anyIndex is the key of a number that is not known. It is no name, but any position in an array.
const anyIndex = "0" + Gap

// textOf gives a value as part of a string.
func textOf(v Value) string {
	if v.Kind == Constant || v.Kind == Partial {
		return v.defined().Text
	}
	return Gap
}

func (s *Solver) load(n *syntax.Node, specifier string, out *set[Value]) {
	if strings.Contains(specifier, Gap) {
		out.add(unknown(n, "a module whose name is computed"))
		return
	}
	target := s.Program.resolve(n, specifier)
	switch {
	case target.Package != "":
		v := Value{Kind: Foreign, Package: target.Package, Node: n}
		if target.Subpath != "" {
			v.Text = "/" + target.Subpath
		}
		out.add(v)
	case target.File == nil:
		out.add(unknown(n, "a module that was not found"))
	case s.Module(target.File).Problem != "":
		out.add(unknown(n, path.Base(target.File.Path)+", which "+s.Module(target.File).Problem))
	case n.Is(syntax.Required):
		s.valuesOf(s.Module(target.File).Exports).each(out.add)
	default:
		s.valuesOf(s.Module(target.File).Namespace).each(out.add)
	}
}

// argument adds what one caller gives for a parameter.
func (s *Solver) argument(param *syntax.Node, caller place, out *set[Value]) {
	call, index, rest := caller.node, int(param.Index), param.Is(syntax.Rest)
	switch {
	case caller.escape != none:
		out.add(unknown(param, "a parameter of a function whose callers are not all known"))
	case index == syntax.Receiver && call.Is(syntax.Constructs) && param.In[0].Is(syntax.Constructs):
	case index == syntax.Receiver:
		if call.Op == syntax.Call && call.In[0].Op == syntax.Member {
			s.valuesOf(call.In[0].In[0]).each(out.add)
		} else if len(call.In) > 1 || call.In[0].Op != syntax.Function {
			out.add(unknown(param, "this"))
		}
	case call.Op == syntax.Register:
		if index == 0 {
			out.add(Value{Kind: Instance, Node: call})
		}
		if index == 1 || (index == 0 && rest) {
			s.valuesOf(call.In[1]).each(out.add)
		}
		if index > 1 {
			out.add(unknown(param, call.Text))
		}
	default:
		for i, argument := range call.In[1:] {
			if reaches(call, i, param) {
				s.valuesOf(argument).each(out.add)
			}
		}
		if argument, _ := call.Argument(index); argument == nil && !rest {
			out.add(undefined(call))
		}
	}
}

// reaches reports whether argument i of a call can become param.
func reaches(call *syntax.Node, i int, param *syntax.Node) bool {
	index := int(param.Index)
	if index != syntax.Receiver && call.Is(syntax.Rest) && i >= int(call.Index) {
		return index >= int(call.Index) || param.Is(syntax.Rest)
	}
	return i == index || (i > index && param.Is(syntax.Rest))
}

// result adds what a call gives when callee is called.
func (s *Solver) result(call *syntax.Node, callee Value, out *set[Value]) {
	switch {
	case callee.Is(syntax.Function):
		if call.Is(syntax.Constructs) && !callee.Node.Is(syntax.Constructs) {
			out.add(unknown(call, "a constructor function"))
		}
		s.valuesOf(callee.Node.In[0]).each(out.add)
	case !callee.IsOpen() || call.Is(syntax.Replaced):
	case call.Is(syntax.Expanded) && callee.Text == arrayMethod:
	case s.Program.framework.Result(s, call, callee, out.add):
	case callee.Kind == Foreign:
		s.foreignResult(call, callee, out)
	case callee.Kind == Changed:
		out.add(callee)
	default:
		out.add(unknown(callee.Node, callee.Origin()))
	}
}

// IsUnknown reports whether n may be an object whose origin is not known at all.
func (s *Solver) IsUnknown(n *syntax.Node) bool {
	found := s.Of(n)
	return len(found) == 0 || slices.ContainsFunc(found, func(v Value) bool { return v.MayBeObject() && v.Kind != Foreign })
}
