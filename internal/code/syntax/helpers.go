package syntax

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// helperCall lowers the functions that TypeScript, Babel, SWC, esbuild and Rollup add to what they compile, or returns nil.
// Following their bodies would mix up all the modules that pass through one.
func (l *lowerer) helperCall(x *js.CallExpr) *Node {
	args := x.Args.List
	if len(args) == 0 || slices.ContainsFunc(args, func(arg js.Arg) bool { return arg.Rest }) {
		return nil
	}
	// Rollup tells the copies of a helper apart by a suffix, as in _interopDefault$1.
	name, _, _ := strings.Cut(calleeName(x.X), "$")
	first := args[0].Value
	switch name {
	case "__importDefault", "__importStar", "__toESM", "_interopRequireDefault", "_interopRequireWildcard",
		"_interop_require_default", "_interop_require_wildcard",
		"_interopDefaultLegacy", "_interopDefaultCompat", "_interopNamespace", "_interopNamespaceDefault", "_interopNamespaceCompat":
		module := l.asNamespace(l.expression(first))
		if name == "__toESM" && len(args) > 1 && module.Op == Import {
			module.Index = 1
		}
		return module
	case "_interopDefault":
		// Old versions of Rollup give the default export, and new ones an object that has it.
		module := l.asNamespace(l.expression(first))
		return l.Node(Join, "", module, l.member(module, key{text: "default"}))
	case "__awaiter", "__async":
		if body, ok := args[len(args)-1].Value.(*js.FuncDecl); ok && body.Generator && len(args) > 2 {
			return l.asyncBody(body, args[1].Value)
		}
	case "__toCommonJS":
		return l.expression(first)
	case "__exportStar", "_export_star":
		if len(args) == 2 {
			module := l.expression(first)
			l.Node(Merge, "", l.expression(args[1].Value), module)
			return module
		}
	case "__export":
		if len(args) == 2 {
			return l.exportGetters(first, args[1].Value)
		}
	}
	return nil
}

// asyncBody lowers the generator that an async function was compiled to. It runs at once, with the "this" around it.
func (l *lowerer) asyncBody(body *js.FuncDecl, arguments js.IExpr) *Node {
	given := l.element(l.expression(arguments))
	context := l.function
	context.awaitsByYield = true
	call := l.Node(Call, "", l.functionOf(l.Node(Function, ""), body.Params, body.Body, context, false), given)
	call.Flags = Written | Rest
	return call
}

// asNamespace turns what require gave into what import would.
func (l *lowerer) asNamespace(module *Node) *Node {
	if module.Op == Import {
		if module.Is(Required) {
			module.Flags ^= Required | Wrapped
		}
		return module
	}
	return l.Node(Join, "", module, l.Node(Object, "", l.keyed(Entry, key{text: "default"}, module)))
}

// exportGetters lowers esbuild's __export(target, { name: () => value }), or returns nil for anything else.
func (l *lowerer) exportGetters(target, getters js.IExpr) *Node {
	literal, ok := getters.(*js.ObjectExpr)
	if !ok || slices.ContainsFunc(literal.List, func(property js.Property) bool { return property.Name == nil }) {
		return nil
	}
	object := l.expression(target)
	for _, property := range literal.List {
		name := l.propertyKey(property.Name)
		l.store(object, name, l.Node(Call, "", l.expression(property.Value)))
	}
	return l.undefined()
}
