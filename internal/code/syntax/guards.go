package syntax

import "github.com/tdewolff/parse/v2/js"

// enterBody starts the body of a function, and returns what ends it.
func (l *lowerer) enterBody(function *Node, context frame) (leave func()) {
	outer := l.function
	before := l.Builder
	l.function = context
	l.function.exits = 0
	l.within = function
	l.isGuarded = false
	l.isCaught = false
	return func() {
		l.function = outer
		l.within = before.within
		l.isGuarded = before.isGuarded
		l.isCaught = before.isCaught
	}
}

// guard starts code that runs only under a condition, and returns what ends it.
func (l *lowerer) guard() (leave func()) {
	wasGuarded := l.isGuarded
	l.isGuarded = true
	return func() { l.isGuarded = wasGuarded }
}

func (l *lowerer) guarded(e js.IExpr) *Node {
	defer l.guard()()
	return l.expression(e)
}

func (l *lowerer) branch(statements ...js.IStmt) {
	defer l.guard()()
	l.statements(statements)
}

// isCheckForNew reports whether a condition is !(this instanceof A), after which a constructor starts over with "new".
func isCheckForNew(condition js.IExpr) bool {
	not, ok := condition.(*js.UnaryExpr)
	if !ok || not.Op != js.NotToken {
		return false
	}
	group, ok := not.X.(*js.GroupExpr)
	if !ok {
		return false
	}
	test, ok := group.X.(*js.BinaryExpr)
	return ok && test.Op == js.InstanceofToken && string(tokenOf(test.X)) == "this"
}

// tested lowers an expression of which the code asks whether it has a value.
func (l *lowerer) tested(e js.IExpr) *Node { return markTested(l.expression(e), true) }

func markTested(n *Node, isTested bool) *Node {
	if !isTested {
		return n
	}
	n.IsTested = true
	if n.Op == And || n.Op == Or {
		markTested(n.In[1], true)
	}
	return n
}

func (l *lowerer) tryStatement(s *js.TryStmt) {
	wasCaught := l.isCaught
	l.isCaught = wasCaught || s.Catch != nil
	l.statement(s.Body)
	l.bind(s.Binding, l.Opaque(Any, "a caught error"))
	l.branch(s.Catch)
	l.isCaught = wasCaught
	l.statement(s.Finally)
}
