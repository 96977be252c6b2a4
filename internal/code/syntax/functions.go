package syntax

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

func (l *lowerer) parameter(function *Node, index int, flags Flags) *Node {
	n := l.Node(Param, "", function)
	n.Index, n.Flags = int32(index), flags
	return n
}

// functionOf fills in a Function node.
func (l *lowerer) functionOf(function *Node, params js.Params, body js.BlockStmt, context frame, generator bool) *Node {
	defer l.enterBody(function, context)()
	l.function.node, l.function.result = function, l.Node(Join, "")
	if context.owner == function && context.this != nil && context.isBorrowed {
		l.function.this = l.Node(Join, "", context.this, l.parameter(function, Receiver, 0))
	}
	if generator {
		l.Node(Lose, "", l.function.result)
		function.connect(l.Opaque(Any, "a generator"))
	} else {
		function.connect(l.function.result)
	}
	for i, param := range params.List {
		l.bindElement(param, l.parameter(function, i, 0))
	}
	if params.Rest != nil {
		l.bind(params.Rest, l.arrayOf(l.parameter(function, len(params.List), Rest)))
	}
	l.statements(body.List)
	function.Flags |= limitsOf(body, l.function.exits > 0)
	switch {
	case function.Is(Constructs):
		l.function.result.connect(context.this)
	case !alwaysLeaves(&body):
		l.function.result.connect(l.undefined())
	}
	return function
}

// limitsOf says which calls of a function its body refuses.
func limitsOf(body js.BlockStmt, returns bool) (limits Flags) {
	for _, statement := range body.List {
		switch s := statement.(type) {
		case *js.ThrowStmt:
			if !returns {
				limits |= Throws
			}
		case *js.ExprStmt:
			// Babel compiles a class to a function that starts so.
			if isCallOf(s.Value, "_classCallCheck") {
				limits |= NeedsNew
			}
		}
	}
	return limits
}

// alwaysLeaves reports whether every way through a statement returns or throws.
func alwaysLeaves(statement js.IStmt) bool {
	switch s := statement.(type) {
	case *js.ReturnStmt, *js.ThrowStmt:
		return true
	case *js.BlockStmt:
		return s != nil && slices.ContainsFunc(s.List, alwaysLeaves)
	case *js.IfStmt:
		return alwaysLeaves(s.Body) && alwaysLeaves(s.Else)
	case *js.TryStmt:
		return alwaysLeaves(s.Body) && (s.Catch == nil || alwaysLeaves(s.Catch))
	}
	return false
}

func (l *lowerer) namedFunction(x *js.FuncDecl, this *Node) *Node {
	l.seek("function")
	function := l.Node(Function, "")
	if x.Async || x.Generator {
		function.Flags = RefusesNew
	}
	l.bind(x.Name, function)
	return l.functionOf(function, x.Params, x.Body, frame{this: this, owner: function, isBorrowed: true}, x.Generator)
}

// method returns the value of a method's key, which for a getter is its result.
func (l *lowerer) method(x *js.MethodDecl, context frame) *Node {
	context.owner = l.Node(Function, "")
	function := l.functionOf(context.owner, x.Params, x.Body, context, x.Generator)
	switch {
	case x.Get:
		return l.Node(Call, "", function)
	case x.Set:
		l.Node(Lose, "", function)
		return l.Opaque(Any, "a setter")
	}
	return function
}

// class lowers a class to a function that returns one object, which stands for all its
// instances. A subclass also writes its members to its base's object, whose methods may read them.
func (l *lowerer) class(x *js.ClassDecl) *Node {
	l.seek("class")
	class, instance := l.Node(Function, ""), l.Node(Object, "")
	class.Flags = Constructs | NeedsNew
	l.bind(x.Name, class)
	context := frame{this: instance, owner: class}
	if x.Extends != nil {
		context.super, context.base = l.expression(x.Extends), l.Node(Join, "")
		context.this = l.Node(Join, "", instance, context.base)
		l.Node(Merge, "", class, context.super)
	}
	for _, element := range x.List {
		l.classElement(element, class, instance, context)
	}
	if len(class.In) == 0 {
		if context.super != nil {
			call := At(class).Node(Call, "", context.super, l.parameter(class, 0, 0), l.parameter(class, 1, 0), l.parameter(class, 2, 0))
			call.Flags = Constructs
			context.base.connect(call)
			l.Node(Lose, "", l.parameter(class, 3, Rest))
		}
		class.connect(context.this)
	}
	return class
}

func (l *lowerer) classElement(element js.ClassElement, class, instance *Node, context frame) {
	name, static := element.Name, element.Static || element.StaticBlock != nil
	if element.Method != nil {
		name, static = element.Method.Name, element.Method.Static
	}
	if static {
		context = frame{this: class, isBorrowed: true}
	}
	// Fields are set when the class is constructed. Static ones are set earlier, so this holds of them too.
	defer l.enterBody(class, context)()
	if element.StaticBlock != nil {
		l.statement(element.StaticBlock)
		return
	}
	var k key
	if name.Private != nil {
		k = l.dotKey(name.Private)
	} else {
		k = l.propertyKey(&name.PropertyName)
	}
	var value *Node
	switch {
	case element.Method == nil:
		value = l.expression(element.Init)
	case k.text == "constructor" && !static && len(class.In) == 0:
		l.functionOf(class, element.Method.Params, element.Method.Body, context, false)
		return
	default:
		value = l.method(element.Method, context)
	}
	if static {
		l.store(class, k, value)
		return
	}
	instance.connect(l.keyed(Entry, k, value))
	if context.base != nil {
		l.keyed(Store, k, context.base, value)
	}
}
