package syntax

import (
	"path"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// key is a property's name, or the node that computes it.
type key struct {
	text string
	node *Node
}

func indexKey(i int) string { return strconv.Itoa(i) }

func (b *Builder) keyed(op Op, k key, inputs ...*Node) *Node {
	if k.node == nil {
		if op == Entry || op == Store {
			b.module.Keys[k.text] = true
		}
		return b.Node(op, k.text, inputs...)
	}
	n := b.Node(op, AnyKey, append(inputs, k.node)...)
	n.Flags = Computed
	return n
}

func (l *lowerer) member(object *Node, k key) *Node {
	n := l.keyed(Member, k, object)
	l.module.Members[n.Text] = append(l.module.Members[n.Text], n)
	return n
}

func (b *Builder) store(object *Node, k key, value *Node) *Node {
	n := b.keyed(Store, k, object, value)
	b.module.Stores[n.Text] = append(b.module.Stores[n.Text], n)
	return n
}

func (l *lowerer) entry(k key, value *Node) *Node {
	n := l.keyed(Entry, k, value)
	l.module.Entries = append(l.module.Entries, n)
	return n
}

func (l *lowerer) element(of *Node) *Node {
	n := l.Node(Member, AnyKey, of)
	n.Flags = Element
	return n
}

func (l *lowerer) arrayOf(elements ...*Node) *Node {
	array := l.Node(Array, "")
	for _, element := range elements {
		array.connect(l.Node(Entry, AnyKey, element))
	}
	return array
}

func (l *lowerer) reference(variable *Node) *Node {
	n := l.Node(Join, variable.Text, variable)
	n.Flags = Reference
	return n
}

func tokenOf(e js.IExpr) []byte {
	switch name := e.(type) {
	case js.LiteralExpr:
		return name.Data
	case *js.LiteralExpr:
		return name.Data
	case *js.Var:
		return name.Data
	}
	return nil
}

func (l *lowerer) dotKey(name js.IExpr) key {
	text := string(tokenOf(name))
	l.seek(strings.TrimPrefix(text, "#"))
	return key{text: text}
}

func (l *lowerer) computedKey(e js.IExpr) key {
	if literal, ok := e.(*js.LiteralExpr); ok && (literal.TokenType == js.StringToken || js.IsNumeric(literal.TokenType)) {
		l.meet(literal.Data)
		return key{text: unquote(literal.Data)}
	}
	return key{node: l.expression(e)}
}

func (l *lowerer) propertyKey(name *js.PropertyName) key {
	switch {
	case name == nil:
		return key{text: AnyKey}
	case name.Computed != nil:
		return l.computedKey(name.Computed)
	}
	if cursor := l.cursor; !l.meet(name.Literal.Data) {
		// The key of a shorthand is a copy, and its token is met again as the variable.
		l.seek(string(name.Literal.Data))
		l.cursor = cursor
	}
	return key{text: unquote(name.Literal.Data)}
}

// expression lowers e, which is undefined if it is nil.
func (l *lowerer) expression(e js.IExpr) *Node {
	defer func() { l.depth-- }()
	if !l.enter() {
		return l.undefined()
	}
	if l.isModuleExports(e) {
		return l.commonJS
	}
	switch x := e.(type) {
	case nil:
		return l.undefined()
	case *js.Var:
		return l.name(x)
	case *js.LiteralExpr:
		return l.literal(x)
	case *js.GroupExpr:
		return l.expression(x.X)
	case *js.DotExpr:
		if _, ok := x.X.(*js.ImportMetaExpr); ok {
			return l.location(l.dotKey(x.Y).text)
		}
		if instance := l.prototype(x); instance != nil {
			l.dotKey(x.Y)
			return l.Node(Join, "", instance)
		}
		return l.member(markTested(l.expression(x.X), x.Optional), l.dotKey(x.Y))
	case *js.IndexExpr:
		return l.member(l.expression(x.X), l.computedKey(x.Y))
	case *js.ObjectExpr:
		return l.object(x)
	case *js.ArrayExpr:
		return l.array(x)
	case *js.TemplateExpr:
		return l.template(x)
	case *js.CallExpr:
		return l.call(x)
	case *js.NewExpr:
		call := l.callWith(l.expression(x.X), x.Args)
		call.Flags |= Constructs
		return call
	case *js.UnaryExpr:
		return l.unary(x)
	case *js.BinaryExpr:
		return l.binary(x)
	case *js.CondExpr:
		l.tested(x.Cond)
		return l.Node(Join, "", l.guarded(x.X), l.guarded(x.Y))
	case *js.CommaExpr:
		var last *Node
		for _, item := range x.List {
			last = l.expression(item)
		}
		return last
	case *js.YieldExpr:
		if l.function.awaitsByYield {
			return l.await("yield", x.X)
		}
		l.Node(Lose, "", l.expression(x.X))
		return l.Opaque(Any, "a generator")
	case *js.ArrowFunc:
		arrow := l.Node(Function, "")
		arrow.Flags = RefusesNew
		return l.functionOf(arrow, x.Params, x.Body, l.function, false)
	case *js.FuncDecl:
		if instance := l.instanceOf(x.Name); instance != nil {
			return l.constructorFunction(x, instance)
		}
		return l.namedFunction(x, nil)
	case *js.ClassDecl:
		return l.class(x)
	case *js.VarDecl:
		l.declare(x, nil)
		return l.undefined()
	}
	return l.Opaque(Any, "an expression that is not followed")
}

func (l *lowerer) name(v *js.Var) *Node {
	name := string(v.Data)
	l.seek(name)
	if variable := l.variable(v); variable != nil {
		return l.reference(variable)
	}
	switch name {
	case "undefined":
		return l.undefined()
	case "Infinity", "NaN":
		return l.Literal(Number, name)
	case "exports":
		return l.Node(Join, "", l.exportsObject(), l.commonJS)
	case "__dirname", "__filename":
		return l.location(name[2:])
	case "globalThis", "global", "window", "self":
		return l.global
	case "eval":
		l.eval = l.undefined()
	case "arguments":
		if l.function.owner != nil {
			return l.arrayOf(l.parameter(l.function.owner, 0, Rest))
		}
	}
	return l.member(l.global, key{text: name})
}

// location gives import.meta's paths and their kin. They start at the root of the file system.
func (l *lowerer) location(name string) *Node {
	switch name {
	case "dirname", "dir":
		return l.Literal(String, path.Join("/", path.Dir(l.module.File.Path)))
	case "filename":
		return l.Literal(String, "/"+l.module.File.Path)
	case "url":
		return l.Literal(String, "file:///"+l.module.File.Path)
	}
	return l.Opaque(Any, "the environment")
}

func (l *lowerer) literal(x *js.LiteralExpr) *Node {
	l.meet(x.Data)
	switch {
	case x.TokenType == js.StringToken:
		n := l.Literal(String, unquote(x.Data))
		l.module.Strings = append(l.module.Strings, n)
		return n
	case js.IsNumeric(x.TokenType):
		return l.Literal(Number, numberText(string(x.Data)))
	case x.TokenType == js.TrueToken || x.TokenType == js.FalseToken:
		return l.Literal(Boolean, string(x.Data))
	case x.TokenType == js.NullToken:
		return l.Literal(Null, "null")
	case x.TokenType == js.RegExpToken:
		return l.Literal(Regexp, string(x.Data))
	case (x.TokenType == js.ThisToken || x.TokenType == js.SuperToken) && l.function.this != nil:
		return l.function.this
	case x.TokenType == js.ThisToken && l.function.owner != nil:
		l.function.owner.Flags |= ReadsThis
	}
	return l.Opaque(Any, "this")
}

func (l *lowerer) template(x *js.TemplateExpr) *Node {
	var parts []*Node
	if x.Tag != nil {
		parts = append(parts, l.expression(x.Tag), l.Opaque(Any, "a template"))
	}
	text := func(token []byte, closing int) {
		l.meet(token)
		if x.Tag == nil {
			parts = append(parts, l.Literal(String, unescape(string(token[1:len(token)-closing]))))
		}
	}
	for _, part := range x.List {
		text(part.Value, len("${"))
		parts = append(parts, l.expression(part.Expr))
	}
	text(x.Tail, len("`"))
	switch {
	case x.Tag != nil:
		return l.Node(Call, "", parts...)
	case len(parts) == 1:
		l.module.Strings = append(l.module.Strings, parts[0])
		return parts[0]
	}
	n := At(parts[0]).Node(Concat, "", parts...)
	n.Type = String
	return n
}

func (l *lowerer) object(x *js.ObjectExpr) *Node {
	l.seek("{")
	object := l.Node(Object, "")
	for _, property := range x.List {
		if method, ok := property.Value.(*js.MethodDecl); ok {
			k := l.propertyKey(&method.Name.PropertyName)
			object.connect(l.keyed(Entry, k, l.method(method, frame{this: object, isBorrowed: true})))
			continue
		}
		if property.Spread {
			object.connect(l.Node(Spread, "", l.expression(property.Value)))
			continue
		}
		k := l.propertyKey(property.Name)
		if function, ok := property.Value.(*js.FuncDecl); ok {
			object.connect(l.keyed(Entry, k, l.namedFunction(function, object)))
		} else if k.text == "__proto__" {
			object.connect(l.Node(Spread, "", l.expression(property.Value)))
		} else {
			object.connect(l.entry(k, l.expression(property.Value)))
		}
	}
	return object
}

func (l *lowerer) array(x *js.ArrayExpr) *Node {
	l.seek("[")
	array := l.Node(Array, "")
	spread := false
	for i, item := range x.List {
		value, position := l.expression(item.Value), indexKey(i)
		if item.Spread {
			value, spread = l.element(value), true
		}
		if spread {
			position = AnyKey
		}
		array.connect(l.Node(Entry, position, value))
	}
	return array
}
