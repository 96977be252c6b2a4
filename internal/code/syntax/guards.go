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
	return func() {
		l.function = outer
		l.within = before.within
		l.isGuarded = before.isGuarded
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
