package fit

import (
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/code/syntax"
	"github.com/fscan-dev/fscan/internal/code/values"
	"github.com/fscan-dev/fscan/internal/lists"
)

// The steps of a route that are not names.
const (
	callStep = "()"
	newStep  = "new()"
)

// maxSteps bounds a route, which a loop could grow for ever.
const maxSteps = 5

// route is the members and calls that lead from an import to a value.
type route []string

func isCall(step string) bool { return step == callStep || step == newStep }

func (r route) then(step string) route { return append(slices.Clip(r), step) }

func (r route) startsWith(start route) bool {
	return len(start) <= len(r) && slices.Equal(start, r[:len(start)])
}

func (r route) hasCall() bool { return slices.ContainsFunc(r, isCall) }

// isOnResult reports whether the last step is taken on what a call gave.
func (r route) isOnResult() bool { return len(r) > 0 && r[:len(r)-1].hasCall() }

// use is a node that takes the last step of a route.
type use struct {
	node  *syntax.Node
	route route
}

// uses is all that some code does with one import.
type uses struct {
	code
	imported *syntax.Node
	steps    []use
	// tests ask whether a value is there. In handedOn it goes out of sight, and in picks a member has a computed name.
	tests, handedOn, picks []use
	// supplied are the members that the code sets itself.
	supplied []route
}

func usesOf(importer code, imported *syntax.Node) *uses {
	u := &uses{code: importer, imported: imported}
	u.follow(imported, nil)
	return u
}

func (u *uses) follow(origin *syntax.Node, to route) {
	places, escapes := u.Places(origin)
	for _, escape := range escapes {
		u.handedOn = append(u.handedOn, use{escape, to})
	}
	for _, place := range places {
		if place.IsTested {
			u.tests = append(u.tests, use{place, to})
		}
		for _, edge := range place.Users {
			u.visit(edge, to)
		}
	}
}

func (u *uses) visit(edge syntax.Edge, to route) {
	switch user := edge.User; {
	case user.Op == syntax.Spread, user.Op == syntax.Merge && edge.Index == 1 && !user.In[0].Is(syntax.Constructs):
		u.handedOn = append(u.handedOn, use{user, to})
	case user.Op == syntax.Call && edge.Index == 1 && u.wantsFunction(user):
		u.take(user, to, callStep)
	case edge.Index != 0:
	case user.Op == syntax.Store:
		u.supplied = append(u.supplied, to.then(user.Text))
	case user.Op == syntax.Default:
		u.tests = append(u.tests, use{user, to})
	case user.Op == syntax.Member && !user.Is(syntax.Element):
		u.read(user, to)
	case user.Op == syntax.Call && user.Is(syntax.Constructs):
		u.take(user, to, newStep)
	case user.Op == syntax.Call && !isSpelledOut(user):
		u.take(user, to, callStep)
	}
}

// wantsFunction reports whether a call is of one of Node's wrappers, which throw if they are given no function.
func (u *uses) wantsFunction(call *syntax.Node) bool {
	return slices.ContainsFunc(u.Of(call.In[0]), func(callee values.Value) bool {
		return callee.Package == "node:util" && (callee.Text == ".promisify" || callee.Text == ".callbackify")
	})
}

// isSpelledOut reports whether a call only stands for what f.call() or f.apply() does.
func isSpelledOut(call *syntax.Node) bool {
	return slices.ContainsFunc(call.In[0].Users, func(edge syntax.Edge) bool {
		return edge.User.Op == syntax.Member && (edge.User.Text == "call" || edge.User.Text == "apply")
	})
}

func (u *uses) read(member *syntax.Node, to route) {
	isPromise := to.hasCall() || (len(to) == 0 && u.imported.Is(syntax.Dynamic))
	switch {
	case strings.Contains(member.Text, syntax.AnyKey):
		u.picks = append(u.picks, use{member, to})
	case isPromise && slices.Contains([]string{"then", "catch", "finally"}, member.Text):
	default:
		u.take(member, to, member.Text)
	}
}

func (u *uses) take(n *syntax.Node, from route, step string) {
	if len(from) >= maxSteps {
		u.handedOn = append(u.handedOn, use{n, from})
		return
	}
	u.steps = append(u.steps, use{n, from.then(step)})
	// What one call gives is followed, and no more.
	if !isCall(step) || !from.hasCall() {
		u.follow(n, from.then(step))
	}
}

// isIdle reports whether a name is taken and then left, which does no harm unless Node links it.
func (u *uses) isIdle(step use, how style) bool {
	isLinked := how == native && !u.imported.Is(syntax.Dynamic) && step.node.In[0] == u.imported
	return step.node.Op == syntax.Member && step.node.Text != syntax.HasInstance && !isLinked && len(u.Mentions(step.node)) == 0
}

// isTested reports whether the code asks for the value of a step before it relies on it, or takes the step in a branch after any such test.
func (u *uses) isTested(step use) bool {
	return slices.ContainsFunc(u.tests, func(test use) bool {
		if len(test.route) == 0 || isCall(test.route[len(test.route)-1]) {
			return len(test.route) == 0 && decides(test, step)
		}
		return step.route.startsWith(test.route) || decides(test, step)
	})
}

func decides(test, step use) bool {
	inSameBody := test.node.Module == step.node.Module && test.node.Within == step.node.Within
	return step.node.IsGuarded && inSameBody && test.node.Before(step.node)
}

// mayBeOther reports whether a step may be taken on something else than this import gives.
func (u *uses) mayBeOther(step use) bool {
	subject := step.node.In[0]
	if step.node.Op == syntax.Call && u.wantsFunction(step.node) {
		subject = step.node.In[1]
	}
	target := u.tree.Resolve(u.imported.Module.File, u.imported.Text)
	return slices.ContainsFunc(u.Of(subject), func(v values.Value) bool {
		isOurs := v.Node == u.imported || (v.IsResult() && v.Package == target.Package)
		return !isOurs && !v.IsUndefined() && v.Type != syntax.Null && v.Kind != values.Changed
	})
}

// areAlternatives reports whether the code takes whichever of some ways to one node works, as in `(x.default || x)()`.
func (u *uses) areAlternatives(ways []use) bool {
	isDefault := func(way use) bool { return slices.Contains(way.route, "default") }
	byInterop := slices.ContainsFunc(ways, isDefault) && lists.Count(ways, isDefault) < len(ways)
	return len(ways) > 1 && (byInterop || slices.ContainsFunc(u.tests, func(test use) bool { return !test.route.hasCall() }))
}
