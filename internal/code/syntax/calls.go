package syntax

import (
	"path"
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

// calleeName returns the name of the function or method that a call's callee spells.
func calleeName(callee js.IExpr) string {
	switch x := callee.(type) {
	case *js.DotExpr:
		return string(tokenOf(x.Y))
	case *js.GroupExpr:
		return calleeName(x.X)
	case *js.CommaExpr:
		// Compilers write (0, a.b)() to call without a receiver.
		if _, isConstant := x.List[0].(*js.LiteralExpr); isConstant && len(x.List) == 2 {
			return calleeName(x.List[1])
		}
	}
	return string(tokenOf(callee))
}

func isCallOf(e js.IExpr, name string) bool {
	call, ok := e.(*js.CallExpr)
	return ok && calleeName(call.X) == name
}

// callWith makes a call that stands where its callee's name does.
func (l *lowerer) callWith(callee *Node, args *js.Args) *Node {
	call := l.Node(Call, "", callee)
	call.Flags = Written
	if args == nil {
		return call
	}
	for i, arg := range args.List {
		value := l.expression(arg.Value)
		if arg.Rest {
			value = l.element(value)
			if !call.Is(Rest) {
				call.Flags |= Rest
				call.Index = int32(i)
			}
		}
		call.connect(value)
	}
	return call
}

func (l *lowerer) call(x *js.CallExpr) *Node {
	if n := l.moduleCall(x); n != nil {
		return n
	}
	if n := l.helperCall(x); n != nil {
		return n
	}
	if n := l.builtinCall(x); n != nil {
		return n
	}
	if literal, ok := x.X.(*js.LiteralExpr); ok && literal.TokenType == js.SuperToken && l.function.super != nil {
		l.meet(literal.Data)
		call := l.callWith(l.function.super, &x.Args)
		call.Flags |= Constructs
		l.function.base.connect(call)
		return call
	}
	callee := markTested(l.expression(x.X), x.Optional)
	call := l.callWith(callee, &x.Args)
	call.IsGuarded = call.IsGuarded || x.Optional
	if callee.Op != Member || callee.In[0].Op == Global {
		return call
	}
	after := l.offset
	defer func() { l.offset = after }()
	l.offset = call.offset
	if result := l.expandMethod(call, callee.In[0], callee.Text); result != nil {
		call.Flags |= Expanded
		return l.Node(Join, "", call, result)
	}
	return call
}

// moduleCall lowers import() and require().
func (l *lowerer) moduleCall(x *js.CallExpr) *Node {
	if len(x.Args.List) == 0 {
		return nil
	}
	name, first := calleeName(x.X), x.Args.List[0].Value
	variable, isVariable := x.X.(*js.Var)
	_, isMember := x.X.(*js.DotExpr)
	switch {
	case isGlobImport(x.X):
		// Which files it loads is not worked out: it may be any of the package's.
		l.expression(first)
		folder := l.Literal(String, path.Join("/", l.module.File.Owner.Dir)+"/")
		return l.importOf(key{node: l.Node(Concat, "", folder, l.Opaque(String, "a glob"))}, 0)
	case name == "import" && !isMember:
		return l.importOf(l.computedKey(first), Dynamic)
	case isVariable && (name == "require" || name == "__require" || l.loaders[declaration(variable)]),
		isMember && name == "require",
		isCallOf(x.X, "createRequire"):
		return l.importOf(l.computedKey(first), Required)
	}
	return nil
}

// isGlobImport reports whether callee is Vite's import.meta.glob or webpack's require.context.
func isGlobImport(callee js.IExpr) bool {
	member, ok := callee.(*js.DotExpr)
	if !ok {
		return false
	}
	_, isMeta := member.X.(*js.ImportMetaExpr)
	return isMeta && calleeName(member) == "glob" || calleeName(member.X) == "require" && calleeName(member) == "context"
}

// builtinCall lowers the global functions that only move values about, or returns nil.
func (l *lowerer) builtinCall(x *js.CallExpr) *Node {
	name := l.globalName(x.X)
	if member, ok := x.X.(*js.DotExpr); ok && l.globalName(member.X) != "" {
		name = l.globalName(member.X) + "." + calleeName(member)
	}
	if variable, ok := x.X.(*js.Var); ok && slices.Contains([]string{"__decorateClass", "__decorateParam"}, string(variable.Data)) {
		// esbuild's helpers would join every decorated class of the file.
		call := l.callWith(l.Opaque(Any, "a decorator"), &x.Args)
		return call.In[min(2, len(call.In)-1)]
	}
	build := builtin(name)
	if build == nil || len(x.Args.List) == 0 || slices.ContainsFunc(x.Args.List, func(arg js.Arg) bool { return arg.Rest }) {
		return nil
	}
	l.seek(calleeName(x.X))
	var args []*Node
	for _, arg := range x.Args.List {
		args = append(args, l.expression(arg.Value))
	}
	return build(l, args)
}

func builtin(name string) func(*lowerer, []*Node) *Node {
	switch name {
	case "Object.freeze", "Object.seal", "Object.preventExtensions", "Promise.resolve", "Promise.all", "structuredClone":
		// A clone is taken for the original, which can only add to what either may hold.
		return func(_ *lowerer, args []*Node) *Node { return args[0] }
	case "Object.create":
		return func(l *lowerer, args []*Node) *Node {
			if len(args) > 1 {
				l.Node(Lose, "", l.Node(Join, "", args...))
				return l.Opaque(Any, "Object.create")
			}
			return l.without(args[0], nil)
		}
	case "Object.assign":
		return (*lowerer).objectAssign
	case "Object.values":
		return func(l *lowerer, args []*Node) *Node { return l.arrayOf(l.member(args[0], key{text: AnyKey})) }
	case "Object.entries":
		return func(l *lowerer, args []*Node) *Node {
			name, value := l.Opaque(String, "the keys of an object"), l.member(args[0], key{text: AnyKey})
			return l.arrayOf(l.Node(Array, "", l.Node(Entry, "0", name), l.Node(Entry, "1", value)))
		}
	case "Object.keys":
		return func(l *lowerer, _ []*Node) *Node { return l.arrayOf(l.Opaque(String, "the keys of an object")) }
	case "Object.defineProperty", "Reflect.defineProperty", "Reflect.set":
		return func(l *lowerer, args []*Node) *Node {
			args = append(args, l.undefined(), l.undefined())
			value := args[2]
			if name != "Reflect.set" {
				getter := l.Node(Call, "", l.Node(Member, "get", args[2]))
				value = l.Node(Default, "", l.Node(Member, "value", args[2]), getter)
			}
			l.store(args[0], keyOf(args[1]), value)
			return args[0]
		}
	}
	return nil
}

func keyOf(n *Node) key {
	if n.Op == Literal {
		return key{text: n.Text}
	}
	return key{node: n}
}

func (l *lowerer) objectAssign(args []*Node) *Node {
	target := args[0]
	for _, from := range args[1:] {
		if target.Op == Object {
			target.connect(l.Node(Spread, "", from))
		} else {
			l.module.Merges = append(l.module.Merges, l.Node(Merge, "", target, from))
		}
	}
	return target
}

// expandMethod spells out what a method of arrays, promises, functions or a framework does, and
// returns its result, or nil for any other method. The receiver's type is not known yet, so the
// call itself stays too, in case the method is the project's own.
func (l *lowerer) expandMethod(call, receiver *Node, name string) *Node {
	args := call.In[1:]
	if call.Is(Rest) && name != "push" && name != "call" {
		return nil
	}
	arg := func(i int) *Node {
		if i < len(args) {
			return args[i]
		}
		return l.undefined()
	}
	callback := func(function *Node, args ...*Node) *Node {
		return l.Node(Call, "", append([]*Node{function}, args...)...)
	}
	visit := func() *Node {
		list := l.Opaque(Any, "a list")
		if arg(0).Op == Function {
			list = receiver
		}
		return callback(arg(0), l.element(receiver), l.Opaque(Any, "an index"), list)
	}
	nothing := l.Node(Join, "")
	switch name {
	case "forEach", "some", "every", "findIndex":
		visit()
		return l.Opaque(Any, name)
	case "map":
		return l.Node(Join, "", l.arrayOf(visit()))
	case "filter":
		visit()
		return l.arrayOf(l.element(receiver))
	case "find":
		visit()
		return l.Node(Join, "", l.element(receiver), l.undefined())
	case "push", "unshift":
		for _, value := range args {
			l.Node(Store, AnyKey, receiver, value)
		}
		return nothing
	}
	if l.expander.Expand(&l.Builder, receiver, name, arg) {
		return nothing
	}
	var result *Node
	switch name {
	case "then":
		result = l.Node(Join, "", callback(arg(0), receiver), callback(arg(1), l.Opaque(Any, "a caught error")))
	case "catch":
		result = l.Node(Join, "", receiver, callback(arg(0), l.Opaque(Any, "a caught error")))
	case "call":
		result = callback(receiver, args[min(1, len(args)):]...)
		result.Flags, result.Index = call.Flags, max(call.Index-1, 0)
	case "apply":
		result = callback(receiver, l.element(arg(1)))
		result.Flags = Rest | Written
	case "bind":
		result = receiver
		if len(args) > 1 {
			l.Node(Lose, "", l.Node(Join, "", append([]*Node{receiver}, args...)...))
			result = l.Opaque(Any, "a bound function")
		}
	default:
		return nil
	}
	call.Flags |= Replaced
	return result
}
