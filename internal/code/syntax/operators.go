package syntax

import (
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// await takes a promise for the value that it gives.
func (l *lowerer) await(keyword string, promise js.IExpr) *Node {
	l.seek(keyword)
	start := l.undefined()
	value := l.expression(promise)
	l.module.Awaits = append(l.module.Awaits, Await{start, l.undefined(), l.function.node})
	return value
}

func (l *lowerer) unary(x *js.UnaryExpr) *Node {
	switch x.Op {
	case js.AwaitToken:
		return l.await("await", x.X)
	case js.DeleteToken:
		l.assign(x.X, l.undefined())
		return l.Opaque(Boolean, "an operator")
	case js.PreIncrToken, js.PreDecrToken, js.PostIncrToken, js.PostDecrToken:
		result := l.Opaque(Number, "arithmetic")
		l.assign(x.X, result)
		return result
	}
	operand := markTested(l.expression(x.X), x.Op == js.TypeofToken || x.Op == js.NotToken)
	isNumber := operand.Op == Literal && operand.Type == Number
	switch {
	case x.Op == js.VoidToken:
		return l.undefined()
	case x.Op == js.TypeofToken:
		return l.Opaque(String, "an operator")
	case x.Op == js.NotToken && isNumber:
		return l.Literal(Boolean, strconv.FormatBool(operand.Text == "0"))
	case x.Op == js.NotToken:
		return l.Opaque(Boolean, "a condition")
	case x.Op == js.NegToken && isNumber && operand.Text != "0":
		return l.Literal(Number, strings.TrimPrefix("-"+operand.Text, "--"))
	}
	return l.Opaque(Number, "arithmetic")
}

func (l *lowerer) binary(x *js.BinaryExpr) *Node {
	switch x.Op {
	case js.EqToken, js.OrEqToken, js.AndEqToken, js.NullishEqToken:
		value := l.Node(Join, "")
		var before *Node
		if x.Op != js.EqToken {
			cursor := l.cursor
			before = l.expression(x.X)
			l.cursor = cursor
		}
		l.assign(x.X, value)
		value.connect(l.assigned(x))
		if before != nil {
			return l.Node(Join, "", before, value)
		}
		return value
	case js.AddEqToken, js.SubEqToken, js.MulEqToken, js.DivEqToken, js.ModEqToken, js.ExpEqToken,
		js.LtLtEqToken, js.GtGtEqToken, js.GtGtGtEqToken, js.BitAndEqToken, js.BitOrEqToken, js.BitXorEqToken:
		result := l.Opaque(Any, "a calculation")
		l.assign(x.X, result)
		l.expression(x.Y)
		return result
	}
	lowerLeft, lowerRight := l.expression, l.expression
	if x.Op == js.OrToken || x.Op == js.AndToken || x.Op == js.NullishToken {
		lowerLeft, lowerRight = l.tested, l.guarded
	}
	left := lowerLeft(x.X)
	right := lowerRight(x.Y)
	markTested(left, right.Op == Literal && (right.Type == Undefined || right.Type == Null))
	switch x.Op {
	case js.OrToken:
		return l.Node(Or, "", left, right)
	case js.AndToken:
		return l.Node(And, "", left, right)
	case js.NullishToken:
		return l.Node(Coalesce, "", left, right)
	case js.AddToken:
		return l.Node(Concat, "+", left, right)
	case js.MulToken, js.SubToken, js.DivToken, js.ExpToken:
		return l.Node(Concat, x.Op.String(), left, right)
	case js.InstanceofToken:
		l.Node(Member, HasInstance, right)
	case js.ModToken:
		return l.Opaque(Number, "arithmetic")
	case js.BitOrToken, js.BitAndToken, js.BitXorToken, js.LtLtToken, js.GtGtToken, js.GtGtGtToken:
		return l.Opaque(Integer, "arithmetic")
	}
	return l.Opaque(Boolean, "a comparison")
}
