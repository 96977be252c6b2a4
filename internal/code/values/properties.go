package values

import (
	"strings"

	"github.com/fscan-dev/fscan/internal/code/syntax"
)

// arrayMethod is the origin of a member of an array that is no element.
const arrayMethod = "a method of an array"

// Property returns what reading a key of v can give. The key may be syntax.AnyKey. The result must not be changed.
func (s *Solver) Property(v Value, key string) []Value {
	if v.Is(syntax.Object) && !isPrototypeKey(key) {
		// The usual case needs no copy.
		known := s.propertyOf(v.Node, key)
		s.run()
		return known.items
	}
	var found []Value
	s.WatchProperty(v, key, func(item Value) { found = append(found, item) })
	s.run()
	return found
}

// property shows see what reading a key of object, at the node at, can give.
func (s *Solver) property(object Value, key string, at *syntax.Node, see func(Value)) {
	switch {
	case object.Is(syntax.Array) && key == "length":
		see(Value{Kind: Unknown, Type: syntax.Integer, Text: "the length of an array", Node: at})
	case object.Is(syntax.Array) && !isIndex(key) && isArrayMethod(key):
		see(unknown(at, arrayMethod))
	case object.Kind == Own && !object.Is(syntax.Array) && at.Is(syntax.Element):
		see(unknown(at, "an iterator"))
	case object.Kind == Own && isPrototypeKey(key):
		see(unknown(at, "a prototype"))
	case object.Kind == Own:
		s.propertyOf(object.Node, key).each(see)
	case object.Kind == Foreign:
		s.foreignProperty(object, key, at, see)
	case object.Kind == Instance && object.Text == "":
		see(Value{Kind: Instance, Text: key, Node: object.Node})
	case object.Kind == Changed:
		see(object)
	case object.MayBeObject():
		see(unknown(object.Node, object.Origin()))
	case strings.HasPrefix(object.Text, fileScheme) && (key == "href" || key == "pathname"):
		see(stringValue(at, strings.TrimPrefix(object.Text, fileScheme)))
	case object.isNullish() || object.Type == syntax.Boolean || !isPrimitiveMember(key):
		see(absent(object.Node))
	default:
		see(unknown(at, "a method of a string or number"))
	}
}

func isPrototypeKey(key string) bool {
	return key == "prototype" || key == "constructor" || key == "__proto__" || key == "toString" || key == "hasOwnProperty"
}

func isIndex(key string) bool {
	return strings.Contains(key, Gap) || (key != "" && strings.Trim(key, "0123456789") == "")
}

func isArrayMethod(key string) bool {
	return isAmong(key, `at concat copyWithin entries every fill filter find findIndex findLast findLastIndex flat flatMap
		forEach includes indexOf join keys lastIndexOf map pop push reduce reduceRight reverse shift slice some sort splice toReversed
		toSorted toSpliced toString unshift values with`)
}

func isPrimitiveMember(key string) bool {
	if isIndex(key) || strings.HasPrefix(key, "to") || strings.HasPrefix(key, "trim") {
		return true
	}
	return isAmong(key, `at charAt charCodeAt codePointAt concat constructor endsWith exec flags includes indexOf lastIndexOf
		length localeCompare match matchAll normalize padEnd padStart repeat replace replaceAll search slice source split startsWith substr
		substring test valueOf`)
}

// propertyOf joins what an object is made with and what is written to it later.
func (s *Solver) propertyOf(container *syntax.Node, key string) *set[Value] {
	return answer(s, s.properties, slot{container, key}, tooMuch(container), func(out *set[Value]) {
		if container.Op == syntax.Function {
			out.add(absent(container))
		} else {
			s.initial(container, key, len(container.In)-1, out)
		}
		// Nothing can write to the namespace of a module.
		if container == container.Module.Namespace {
			return
		}
		s.writesTo(container).each(func(w write) {
			switch {
			case w.escaped:
				out.add(Value{Kind: Changed, Node: w.node})
			case w.node.Op == syntax.Merge:
				s.copied(w.node.In[1], key, out, func() {})
			default:
				s.keysOf(w.node).each(func(written string) { s.held(container, w.node, w.node.In[1], written, key, out) })
			}
		})
	})
}

// initial looks for key in the entries of a literal, from last down, since later ones win.
func (s *Solver) initial(container *syntax.Node, key string, last int, out *set[Value]) {
	for i := last; i >= 0; i-- {
		entry := container.In[i]
		if entry.Op == syntax.Entry && !entry.Is(syntax.Computed) {
			if s.held(container, entry, entry.In[0], entry.Text, key, out) == Yes {
				return
			}
			continue
		}
		earlier := once(func() { s.initial(container, key, i-1, out) })
		if entry.Op == syntax.Spread {
			s.copied(entry.In[0], key, out, earlier)
			return
		}
		s.keysOf(entry).each(func(written string) {
			if s.held(container, entry, entry.In[0], written, key, out) != Yes {
				earlier()
			}
		})
		return
	}
	if !strings.Contains(key, Gap) {
		out.add(absent(container))
	}
}

// held adds value, which is written under one key, if another may read it.
func (s *Solver) held(container, writer, value *syntax.Node, written, read string, out *set[Value]) Truth {
	isArray := container.Op == syntax.Array
	meet := slotsMeet(container, written, read)
	switch {
	case meet == No:
	case meet == Yes || isArray || strings.Contains(read, Gap):
		s.valuesOf(value).each(out.add)
	default:
		out.add(unknown(writer, "a key that is computed at run time"))
	}
	return meet
}

func slotsMeet(container *syntax.Node, written, read string) Truth {
	if container.Op == syntax.Array && (strings.Contains(written, Gap) || strings.Contains(read, Gap)) {
		return min(Maybe, Certain(isIndex(written) && isIndex(read)))
	}
	if written == anyIndex || read == anyIndex {
		return min(Maybe, Certain(isIndex(written) && isIndex(read)))
	}
	return keysMeet(written, read)
}

// copied adds key of each value of from, as a spread does, and calls lacking if one may not have it.
func (s *Solver) copied(from *syntax.Node, key string, out *set[Value], lacking func()) {
	if strings.Contains(key, Gap) {
		lacking()
	}
	s.valuesOf(from).each(func(object Value) {
		if object.Kind != Own && !object.MayBeObject() {
			lacking()
			return
		}
		s.WatchProperty(object, key, func(v Value) {
			if v.Type == syntax.Absent || (v.IsOpen() && object.IsOpen()) {
				lacking()
			}
			if v.Type != syntax.Absent {
				out.add(v)
			}
		})
	})
}

// write is a Store or Merge into an object, or the place where the object escaped.
type write struct {
	node    *syntax.Node
	escaped bool
}

func (s *Solver) writesTo(container *syntax.Node) *set[write] {
	return answer(s, s.writes, container, write{container, true}, func(out *set[write]) {
		s.placesOf(container).each(func(p place) {
			if p.escape == lost && container.Op != syntax.Function {
				out.add(write{p.node, true})
			}
			for _, edge := range p.users() {
				switch user := edge.User; {
				case edge.Index != 0:
				case user.Op == syntax.Store, user.Op == syntax.Merge:
					out.add(write{node: user})
				case user.Op == syntax.Member && container.Op == syntax.Array && (user.Text == "splice" || user.Text == "fill"):
					out.add(write{user, true})
				}
			}
		})
	})
}
