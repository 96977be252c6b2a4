package values

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/syntax"
)

// The steps of a path that are not names.
const (
	// CallStep is a call, with or without "new".
	CallStep = "()"
	// ChainStep is any number of further members and calls.
	ChainStep = "**"
)

// Doubt is a place where something that was being followed went out of sight.
type Doubt struct {
	Node *syntax.Node
	// What reads on from the place, as in "hands it to code that is not followed".
	What string
	// IsComputed is set where a member is picked by a name that is not known.
	IsComputed bool
}

// Trail is a part of a package, followed through the project from where it is imported.
type Trail struct {
	// Origins are the nodes at which the part is obtained.
	Origins []*syntax.Node
	Doubts  []Doubt
	// IsSelf accepts the members that are the package again, besides "default".
	IsSelf func(member string) bool
	// called is set once the path has passed a call. Results, such as a server or a
	// chain, are handed to other packages all the time, so that alone raises no doubt.
	called bool
	// Stray is a place where such a result went out of sight, if one did.
	Stray *syntax.Node
}

// visit shows see every use of the trail's part, and returns a trail with the doubts that this raised.
func (s *Solver) visit(t Trail, see func(user *syntax.Node, index int)) Trail {
	next := Trail{Doubts: slices.Clip(t.Doubts), called: t.called, Stray: t.Stray}
	doubt := func(n *syntax.Node, what string) {
		if t.called {
			next.Stray = n
		} else {
			next.Doubts = append(next.Doubts, Doubt{Node: n, What: what})
		}
	}
	origins := slices.Clone(t.Origins)
	seen := map[place]bool{}
	for i := 0; i < len(origins); i++ {
		places := s.placesOf(origins[i])
		s.run()
		for _, p := range places.items {
			if seen[p] {
				continue
			}
			seen[p] = true
			switch {
			case p.escape == exported:
				doubt(p.node, "exports it, or loads it, in a way that is not followed")
			case p.escape > stored && p.node.Module.Problem != "":
				doubt(p.node, p.node.Module.Problem)
			case p.escape > stored, p.escape == stored && !isSharedObject(p.node.In[0]):
				doubt(p.node, "hands it to code that is not followed")
			case p.escape == none && p.node.Op == syntax.Register:
				see(p.node, 0)
			}
			for _, edge := range p.users() {
				switch user := edge.User; {
				case user.Op == syntax.Spread && len(user.Users) > 0:
					origins = append(origins, user.Users[0].User)
				case user.Op == syntax.Merge && edge.Index == 1 && !user.In[0].Is(syntax.Constructs):
					doubt(user, "copies its members to another object")
				case user.Op == syntax.Member && edge.Index == 0 && !t.called && t.isSelf(user.Text):
					origins = append(origins, user)
				default:
					see(user, edge.Index)
				}
			}
		}
	}
	return next
}

// isSharedObject reports whether n is one of the objects on which projects put things for their own code
// to read. What is put on another package's object, such as app.locals, may be read by anything.
func isSharedObject(n *syntax.Node) bool {
	return n.Op == syntax.Global || (n.Op == syntax.Member && (n.Text == "prototype" || n.Text == "globalProperties"))
}

func (t Trail) isSelf(member string) bool {
	return member == "default" || (t.IsSelf != nil && t.IsSelf(member))
}

// Step follows a trail through one member, call or chain. A name may list several, as in "a|b".
func (s *Solver) Step(t Trail, step string) Trail {
	if step == ChainStep {
		return s.chain(t)
	}
	names := strings.Split(step, "|")
	// The member that is asked for may be named like its package, as minimatch's Minimatch is.
	isSelf := t.isSelf
	t.IsSelf = func(member string) bool { return isSelf(member) && !slices.Contains(names, member) }
	var found []*syntax.Node
	var computed []Doubt
	next := s.visit(t, func(user *syntax.Node, index int) {
		switch {
		case index != 0:
		case step == CallStep:
			if user.Op == syntax.Call {
				found = append(found, user)
			}
		case user.Op == syntax.Member && !user.Is(syntax.Element):
			switch s.Reads(user, names) {
			case Yes:
				found = append(found, user)
			case Maybe:
				if !t.called || IsCalled(user) {
					computed = append(computed, Doubt{user, "picks a member by a computed name", true})
				}
			}
		}
	})
	next.Origins, next.Doubts = found, append(next.Doubts, computed...)
	next.called = next.called || step == CallStep
	return next
}

// Reads says whether a Member or Store has one of names as its key.
func (s *Solver) Reads(member *syntax.Node, names []string) Truth {
	if !member.Is(syntax.Computed) && member.Text != Gap {
		return Certain(slices.Contains(names, member.Text))
	}
	keys := s.keysOf(member)
	s.run()
	if len(keys.items) == 0 {
		return Maybe
	}
	truth := No
	for _, key := range keys.items {
		for _, name := range names {
			truth = max(truth, keysMeet(key, name))
		}
	}
	return truth
}

// KnowsPartOfKey reports whether a Member's key may be name, and a start or an end of it is known.
func (s *Solver) KnowsPartOfKey(member *syntax.Node, name string) bool {
	if !member.Is(syntax.Computed) {
		return false
	}
	keys := s.keysOf(member)
	s.run()
	return slices.ContainsFunc(keys.items, func(key string) bool {
		isOpenAtBothEnds := strings.HasPrefix(key, Gap) && strings.HasSuffix(key, Gap)
		return !isOpenAtBothEnds && keysMeet(key, name) != No
	})
}

// IsCalled reports whether n is directly the callee of a call.
func IsCalled(n *syntax.Node) bool {
	return slices.ContainsFunc(n.Users, func(edge syntax.Edge) bool { return edge.User.Op == syntax.Call && edge.Index == 0 })
}

// chain adds all that members and calls lead to. A call of value() ends a chain.
func (s *Solver) chain(t Trail) Trail {
	all := t
	all.Origins = slices.Clone(t.Origins)
	seen := map[*syntax.Node]bool{}
	for len(t.Origins) > 0 {
		var found []*syntax.Node
		t = s.visit(t, func(user *syntax.Node, index int) {
			isLink := user.Op == syntax.Call || (user.Op == syntax.Member && user.Text != "value" && !user.Is(syntax.Element))
			if index == 0 && isLink && !seen[user] {
				seen[user] = true
				found = append(found, user)
			}
		})
		t.Origins, t.called = found, true
		all.Origins = append(all.Origins, found...)
	}
	all.Doubts, all.Stray, all.called = t.Doubts, t.Stray, true
	return all
}

// Uses returns the nodes with op that have the trail's part as their first input.
func (s *Solver) Uses(t Trail, op ...syntax.Op) ([]*syntax.Node, Trail) {
	var found []*syntax.Node
	next := s.visit(t, func(user *syntax.Node, index int) {
		if index == 0 && slices.Contains(op, user.Op) {
			found = append(found, user)
		}
	})
	return found, next
}

// MayReach reports whether the value of origin goes out of sight anywhere but in a call of a package that isUnrelated accepts.
func (s *Solver) MayReach(origin *syntax.Node, isUnrelated func(name string) bool) bool {
	places := s.placesOf(origin)
	s.run()
	return slices.ContainsFunc(places.items, func(p place) bool {
		if p.escape == none {
			return slices.ContainsFunc(p.node.Users, func(edge syntax.Edge) bool {
				return edge.User.Op == syntax.Register && edge.Index == 0
			})
		}
		return p.node.Op != syntax.Call || slices.ContainsFunc(s.Of(p.node.In[0]), func(callee Value) bool {
			return callee.IsOpen() && (callee.Kind != Foreign || !isUnrelated(callee.Package))
		})
	})
}

// Mentions returns the places where the value of origin is named, or origin itself if no variable holds it.
// It is empty for an import that is never used.
func (s *Solver) Mentions(origin *syntax.Node) []*syntax.Node {
	var found []*syntax.Node
	seen := map[*syntax.Node]bool{}
	var follow func(n *syntax.Node)
	follow = func(n *syntax.Node) {
		isVariable := n.Op == syntax.Join && n.Text != "" && !n.Is(syntax.Reference)
		seen[n] = true
		if (len(n.Users) == 0 && !isVariable) || n.Is(syntax.Reference) {
			found = append(found, n)
			return
		}
		for _, edge := range n.Users {
			user := edge.User
			isImportedName := user.Op == syntax.Member && n.Op == syntax.Import
			if user.Op != syntax.Join && !isImportedName {
				found = append(found, n)
			} else if !seen[user] {
				follow(user)
			}
		}
	}
	follow(origin)
	return found
}

// Places returns the nodes that the value of origin can be, and those at which it goes out of sight.
func (s *Solver) Places(origin *syntax.Node) (seen, escapes []*syntax.Node) {
	places := s.placesOf(origin)
	s.run()
	for _, p := range places.items {
		if p.escape == none {
			seen = append(seen, p.node)
		} else {
			escapes = append(escapes, p.node)
		}
	}
	return seen, escapes
}

// IsLost reports whether code that is not seen is handed the value of origin, and may write to it.
func (s *Solver) IsLost(origin *syntax.Node) bool {
	places := s.placesOf(origin)
	s.run()
	return slices.ContainsFunc(places.items, func(p place) bool { return p.escape == lost })
}
