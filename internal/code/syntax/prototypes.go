package syntax

import (
	"bytes"

	"github.com/tdewolff/parse/v2/js"

	"github.com/fscan-dev/fscan/internal/code/source"
)

// A declared function whose prototype its file names is lowered as a class is: one object stands for the
// prototype and for all instances. Its "this" may also be whatever it is called on, as in Base.call(this).

func namesWithPrototype(code []byte) map[string]bool {
	names := map[string]bool{}
	for before := range bytes.SplitSeq(code, []byte(".prototype")) {
		start := len(before)
		for start > 0 && source.IsWordByte(before[start-1]) {
			start--
		}
		names[string(before[start:])] = true
	}
	return names
}

// instanceOf returns the object of a constructor function, or nil for any other name.
func (l *lowerer) instanceOf(name *js.Var) *Node {
	if name == nil {
		return nil
	}
	name = declaration(name)
	if name.Decl != js.FunctionDecl || !l.constructors[string(name.Data)] {
		return nil
	}
	if l.instances[name] == nil {
		l.instances[name] = l.Node(Object, "")
	}
	return l.instances[name]
}

// prototype returns the object that e stands for if it is A.prototype, or else nil.
func (l *lowerer) prototype(e js.IExpr) *Node {
	member, ok := e.(*js.DotExpr)
	if !ok || string(tokenOf(member.Y)) != "prototype" {
		return nil
	}
	name, _ := member.X.(*js.Var)
	return l.instanceOf(name)
}

func (l *lowerer) constructorFunction(x *js.FuncDecl, instance *Node) *Node {
	l.seek("function")
	function := l.Node(Function, "")
	function.Flags = Constructs
	l.bind(x.Name, function)
	return l.functionOf(function, x.Params, x.Body, frame{this: instance, owner: function, isBorrowed: true}, x.Generator)
}

// assigned lowers the right side of an assignment. A function that is put on a prototype is a method.
func (l *lowerer) assigned(x *js.BinaryExpr) *Node {
	if x.Op != js.EqToken {
		return l.guarded(x.Y)
	}
	target, isMember := x.X.(*js.DotExpr)
	if method, isFunction := x.Y.(*js.FuncDecl); isMember && isFunction {
		if instance := l.prototype(target.X); instance != nil {
			return l.namedFunction(method, instance)
		}
	}
	return l.expression(x.Y)
}

func (l *lowerer) assignMember(target *js.DotExpr, value *Node) {
	instance := l.prototype(target)
	object := l.expression(target.X)
	name := l.dotKey(target.Y)
	l.store(object, name, value)
	// Inheritance is not followed: the methods of either side may use what the other holds.
	switch {
	case instance != nil:
		l.Node(Merge, "", instance, value)
		l.Node(Lose, "", l.Node(Join, "", instance, value))
	case name.text == "__proto__":
		l.Node(Lose, "", l.Node(Join, "", object, value))
	}
}
