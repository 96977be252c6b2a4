package values

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/syntax"
)

// escape says how a value leaves the code that can be followed.
type escape uint8

const (
	none escape = iota
	// stored: it is put on a foreign object, and is followed from there by the key's name.
	stored
	// shown: code that is not seen may read or call it, but does not write to it.
	shown
	// exported is shown to whoever imports the file.
	exported
	// lost: code that is not seen may do anything with it.
	lost
)

// place is a node that a value can be, or the node at which it escapes.
type place struct {
	node   *syntax.Node
	escape escape
}

func (p place) users() []syntax.Edge {
	if p.escape != none {
		return nil
	}
	return p.node.Users
}

// placesOf follows the value of origin forwards.
func (s *Solver) placesOf(origin *syntax.Node) *set[place] {
	return answer(s, s.places, origin, place{origin, lost}, func(out *set[place]) {
		add := func(p place) {
			// Tests hand everything to assertions and mocks, which changes nothing in the program.
			if p.escape == none || !p.node.Module.File.Test || origin.Module.File.Test || p.node == p.node.Module.Top {
				out.add(p)
			}
		}
		out.add(place{node: origin})
		out.each(func(p place) {
			if p.escape != none {
				return
			}
			if m := p.node.Module; p.node == m.Exports || p.node == m.Namespace {
				s.linksTo(m).each(func(link place) {
					if link.escape != none || m.Exports == m.Namespace || link.node.Is(syntax.Required) == (p.node == m.Exports) {
						add(link)
					}
				})
			}
			for _, edge := range p.node.Users {
				s.step(origin, edge, add)
			}
		})
	})
}

// step follows a value along one edge.
func (s *Solver) step(origin *syntax.Node, edge syntax.Edge, add func(place)) {
	user := edge.User
	switch user.Op {
	case syntax.Join, syntax.Or, syntax.Coalesce, syntax.Default, syntax.Settle:
		add(place{node: user})
	case syntax.And:
		if edge.Index == 1 {
			add(place{node: user})
		}
	case syntax.Entry:
		if edge.Index == 0 && len(user.Users) > 0 {
			s.keysOf(user).each(func(key string) { s.readsOf(user.Users[0].User, key).each(add) })
		}
	case syntax.Store:
		if edge.Index == 1 {
			s.keysOf(user).each(func(key string) { s.putOn(user, key, add) })
		}
	case syntax.Function:
		s.callersOf(user).each(func(caller place) {
			if caller.node.Op != syntax.Register || caller.escape != none {
				add(caller)
			}
		})
	case syntax.Call:
		if edge.Index > 0 {
			s.valuesOf(user.In[0]).each(func(callee Value) { s.pass(origin, user, edge.Index-1, callee, add) })
		}
		if edge.Index == 1 && user.Is(syntax.Replaced) && isAmong(user.In[0].Text, "call apply bind") {
			s.valuesOf(user.In[0].In[0]).each(func(function Value) { becomeThis(function, user, add) })
		}
	case syntax.Member:
		if edge.Index == 0 && origin.Op == syntax.Object && IsCalled(user) {
			s.valuesOf(user).each(func(method Value) { becomeThis(method, user, add) })
		}
	case syntax.Register:
		s.passToPlugin(origin, edge, add)
	case syntax.Lose:
		add(place{user, lost})
	}
}

// becomeThis follows a value that a function is called on, at the node at.
func becomeThis(function Value, at *syntax.Node, add func(place)) {
	if function.Is(syntax.Function) && function.Node.Is(syntax.ReadsThis) {
		add(place{at, lost})
	}
	for _, param := range function.parameters() {
		if param.Index == syntax.Receiver {
			add(place{node: param})
		}
	}
}

// putOn follows a value that a Store or Merge writes under key.
func (s *Solver) putOn(writer *syntax.Node, key string, add func(place)) {
	byName := once(func() {
		if strings.Contains(key, Gap) {
			add(place{writer, lost})
			return
		}
		if !writer.Is(syntax.Kept) {
			add(place{writer, stored})
		}
		s.readsByName(key, add)
	})
	s.valuesOf(writer.In[0]).each(func(object Value) {
		if object.Kind == Own {
			s.readsOf(object.Node, key).each(add)
		} else if object.Kind == Changed && object.Text != "" {
			add(place{writer, lost})
		} else if object.IsOpen() {
			byName()
		}
	})
}

// readsByName finds every read of key from an object that is not the project's own.
func (s *Solver) readsByName(key string, add func(place)) {
	for _, module := range s.Modules(s.Program.Tree.Mentioning(strings.TrimPrefix(key, "#"))) {
		if module.Problem != "" && module.File.SearchedOnly == "" {
			add(place{module.Top, lost})
		}
		for _, member := range module.Members[key] {
			s.valuesOf(member.In[0]).each(func(object Value) {
				if object.IsOpen() {
					add(place{node: member})
				}
			})
		}
	}
}

// pass follows a value that is argument i of a call.
func (s *Solver) pass(origin, call *syntax.Node, i int, callee Value, add func(place)) {
	treatment := s.Program.framework.Treats(call, callee, i)
	switch {
	case callee.Is(syntax.Function):
		for _, param := range callee.parameters() {
			if reaches(call, i, param) {
				add(place{node: param})
			}
		}
	case !callee.IsOpen() || treatment == SpelledOut || isSpelledOut(origin, call, i):
	case treatment == Returns:
		add(place{node: call})
	case s.onlyReads(call, callee, treatment):
		add(place{call, shown})
	default:
		add(place{call, lost})
	}
}

// isSpelledOut reports whether other nodes already say what a built-in method does with argument i.
func isSpelledOut(origin, call *syntax.Node, i int) bool {
	if !call.Is(syntax.Expanded) {
		return false
	}
	method := call.In[0].Text
	if method == "push" || method == "unshift" {
		return true
	}
	if method == "call" || method == "apply" || method == "bind" {
		return false
	}
	isData := origin.Op == syntax.Object || origin.Op == syntax.Array
	return !isData && (i == 0 || method == "then")
}

func (s *Solver) passToPlugin(origin *syntax.Node, edge syntax.Edge, add func(place)) {
	register := edge.User
	switch edge.Index {
	case 0:
		// What is no plugin went to some other method called "register".
		if (origin.Op == syntax.Object && origin != origin.Module.Namespace) || origin.Op == syntax.Array || origin.Is(syntax.Constructs) {
			add(place{register, shown})
		}
	case 1:
		s.valuesOf(register.In[0]).each(func(plugin Value) {
			s.unwrap(plugin, func(plugin Value) {
				if !plugin.Is(syntax.Function) {
					add(place{register, shown})
					return
				}
				for _, param := range plugin.parameters() {
					if param.Index == 1 || (param.Index == 0 && param.Is(syntax.Rest)) {
						add(place{node: param})
					}
				}
			})
		})
	}
}

// unwrap gives a module's default export in its place, as register does.
func (s *Solver) unwrap(plugin Value, see func(Value)) {
	if plugin.Is(syntax.Object) {
		s.propertyOf(plugin.Node, "default").each(see)
	} else {
		see(plugin)
	}
}

// callersOf finds the calls and registrations of a function, and its escapes.
func (s *Solver) callersOf(function *syntax.Node) *set[place] {
	return answer(s, s.callers, function, place{function, lost}, func(out *set[place]) {
		s.placesOf(function).each(func(p place) {
			if p.escape != none {
				out.add(p)
			}
			if p.escape == none && p.node.Op == syntax.Register {
				out.add(p)
			}
			for _, edge := range p.users() {
				switch user := edge.User; {
				case edge.Index != 0:
				case user.Op == syntax.Call, user.Op == syntax.Register:
					out.add(place{node: user})
				case user.Op == syntax.Member && user.Text == "prototype":
					// A decorator, which is handed the prototype, may set any field.
					out.add(place{user, shown})
					if slices.ContainsFunc(user.Users, func(e syntax.Edge) bool { return e.User.Op == syntax.Call }) {
						out.add(place{user, lost})
					}
				}
			}
		})
	})
}

// Callers returns the calls and registrations of a function that were seen. There may be others.
func (s *Solver) Callers(function *syntax.Node) []*syntax.Node {
	callers := s.callersOf(function)
	s.run()
	var seen []*syntax.Node
	for _, caller := range callers.items {
		if caller.escape == none {
			seen = append(seen, caller.node)
		}
	}
	return seen
}

// readsOf finds the nodes that read a key of container, and the escapes of container, which take the key along.
// A Register among them takes the key "default" as its plugin.
func (s *Solver) readsOf(container *syntax.Node, key string) *set[place] {
	return answer(s, s.reads, slot{container, key}, place{container, lost}, func(out *set[place]) {
		s.placesOf(container).each(func(p place) {
			if p.escape != none {
				out.add(p)
			}
			for _, edge := range p.users() {
				s.readThrough(container, key, edge, out)
			}
		})
	})
}

func (s *Solver) readThrough(container *syntax.Node, key string, edge syntax.Edge, out *set[place]) {
	switch user := edge.User; {
	case user.Op == syntax.Member && edge.Index == 0:
		if container.Op == syntax.Array && mayHandOutElements(user) {
			out.add(place{user, lost})
		}
		if container.Op == syntax.Array || !user.Is(syntax.Element) {
			s.keysOf(user).each(func(read string) {
				if slotsMeet(container, key, read) != No {
					out.add(place{node: user})
				}
			})
		}
	case user.Op == syntax.Spread && len(user.Users) > 0:
		if into := user.Users[0]; !isOverridden(into, key) {
			s.readsOf(into.User, key).each(out.add)
		}
	case user.Op == syntax.Merge && edge.Index == 1:
		s.putOn(user, key, out.add)
	case user.Op == syntax.Register && edge.Index == 0 && key == "default":
		out.add(place{node: user})
	}
}

// isOverridden reports whether a later entry of an object literal sets key again.
func isOverridden(spread syntax.Edge, key string) bool {
	return key != Gap && slices.ContainsFunc(spread.User.In[spread.Index+1:], func(entry *syntax.Node) bool {
		return entry.Op == syntax.Entry && entry.Text == key
	})
}

// mayHandOutElements reports whether member is a method of arrays whose effect is not spelled out.
func mayHandOutElements(member *syntax.Node) bool {
	if !isArrayMethod(member.Text) || slices.Contains([]string{"includes", "indexOf", "lastIndexOf", "join", "toString"}, member.Text) {
		return false
	}
	return !slices.ContainsFunc(member.Users, func(edge syntax.Edge) bool { return edge.Index == 0 && edge.User.Is(syntax.Expanded) })
}
