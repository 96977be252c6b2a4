package syntax

import "github.com/tdewolff/parse/v2/js"

// declare binds each declared name to its initial value, or to value if that is given.
func (l *lowerer) declare(declared *js.VarDecl, value *Node) {
	for _, item := range declared.List {
		name, isName := item.Binding.(*js.Var)
		switch {
		case value != nil:
			l.bind(item.Binding, value)
		case isName && isCallOf(item.Default, "createRequire"):
			l.loaders[declaration(name)] = true
			fallthrough
		default:
			initial := l.Node(Join, "")
			l.bind(item.Binding, initial)
			value := l.expression(item.Default)
			initial.connect(value)
			if !isName {
				continue
			}
			// As in `var a = a || {}`, a var can be read before it is set.
			if variable := l.variable(name); declared.TokenType == js.VarToken && len(variable.Users) > 0 {
				variable.connect(l.undefined())
			}
			if declared.TokenType == js.ConstToken && value.Op == Object && len(declared.List) == 1 {
				l.justMade = madeObject{declaration(name), value}
			}
		}
	}
}

// madeObject is a constant, and the object literal that it was given.
type madeObject struct {
	name   *js.Var
	object *Node
}

// overwrite takes `name.key = constant`, right after the literal, as one more entry
// of it. Nothing can have seen the earlier value, which is then not among the key's.
func (l *lowerer) overwrite(made madeObject, e js.IExpr) bool {
	assignment, ok := e.(*js.BinaryExpr)
	if !ok || assignment.Op != js.EqToken || made.name == nil {
		return false
	}
	target, isMember := assignment.X.(*js.DotExpr)
	if _, isConstant := assignment.Y.(*js.LiteralExpr); !isMember || !isConstant {
		return false
	}
	if name, ok := target.X.(*js.Var); !ok || declaration(name) != made.name {
		return false
	}
	made.object.connect(l.entry(l.dotKey(target.Y), l.expression(assignment.Y)))
	l.justMade = made
	return true
}

func (l *lowerer) bind(binding js.IBinding, value *Node) {
	switch b := binding.(type) {
	case *js.Var:
		if b != nil {
			l.assign(b, value)
		}
	case *js.BindingArray:
		for i, item := range b.List {
			l.bindElement(item, l.member(value, key{text: indexKey(i)}))
		}
		if b.Rest != nil {
			l.bind(b.Rest, l.arrayOf(l.element(value)))
		}
	case *js.BindingObject:
		var taken []key
		for _, item := range b.List {
			k := l.propertyKey(item.Key)
			taken = append(taken, k)
			l.bindElement(item.Value, l.member(value, k))
		}
		if b.Rest != nil {
			l.bind(b.Rest, l.without(value, taken))
		}
	}
}

func (l *lowerer) bindElement(item js.BindingElement, value *Node) {
	if item.Default == nil {
		l.bind(item.Binding, value)
		return
	}
	chosen := l.Node(Default, "", value)
	l.bind(item.Binding, chosen)
	chosen.connect(l.guarded(item.Default))
}

// without is the object that "...rest" collects.
func (l *lowerer) without(value *Node, taken []key) *Node {
	rest := l.Node(Object, "", l.Node(Spread, "", value))
	for _, k := range taken {
		if k.node == nil {
			rest.connect(l.keyed(Entry, k, l.Literal(Absent, "")))
		}
	}
	return rest
}

// assign makes value flow to a variable, a property or a pattern.
func (l *lowerer) assign(target js.IExpr, value *Node) {
	if l.isModuleExports(target) {
		l.replacesExports = true
		l.commonJS.connect(l.Node(Join, "", value))
		return
	}
	switch t := target.(type) {
	case *js.Var:
		l.seek(string(t.Data))
		if variable := l.variable(t); variable != nil {
			variable.connect(value)
		} else if string(t.Data) == "exports" {
			l.commonJS.connect(value)
		} else {
			l.store(l.global, key{text: string(t.Data)}, value)
		}
	case *js.DotExpr:
		l.assignMember(t, value)
	case *js.IndexExpr:
		l.store(l.expression(t.X), l.computedKey(t.Y), value)
	case *js.GroupExpr:
		l.assign(t.X, value)
	case *js.BinaryExpr:
		chosen := l.Node(Default, "", value)
		l.assign(t.X, chosen)
		chosen.connect(l.guarded(t.Y))
	case *js.ArrayExpr:
		for i, item := range t.List {
			if item.Spread {
				l.assign(item.Value, l.arrayOf(l.element(value)))
			} else {
				l.assign(item.Value, l.member(value, key{text: indexKey(i)}))
			}
		}
	case *js.ObjectExpr:
		for _, item := range t.List {
			switch {
			case item.Spread:
				l.assign(item.Value, l.without(value, nil))
			case item.Init != nil:
				l.assign(&js.BinaryExpr{X: item.Value, Y: item.Init}, l.member(value, l.propertyKey(item.Name)))
			default:
				l.assign(item.Value, l.member(value, l.propertyKey(item.Name)))
			}
		}
	}
}
