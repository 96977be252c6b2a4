package syntax

import (
	"bytes"
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"github.com/fscan-dev/fscan/internal/usage/source"
)

// lowerer turns one syntax tree into nodes. It visits the tree in the order of the text,
// because the tree has no positions: the builder's offset follows the tokens as they are met.
type lowerer struct {
	Builder
	code []byte
	// cursor is the end of the last token met.
	cursor    int
	variables map[*js.Var]*Node
	// imported holds the variables of import statements, which the parser takes for globals.
	imported map[string]*Node
	loaders  map[*js.Var]bool
	global   *Node
	function frame
	// justMade is set while the last statement is one that made an object.
	justMade madeObject
	depth    int
	// eval stands where the file uses eval, if it does.
	eval *Node
	err  error

	exportEntries []*Node
	isESM         bool
	// commonJS is module.exports, and firstExports the object that it starts as.
	commonJS, firstExports *Node
	replacesExports        bool
}

// frame is what the function being lowered gives meaning to.
type frame struct {
	// node and result belong to the innermost function; arrows inherit the rest.
	node, result *Node
	this, super  *Node
	// isBorrowed is set for a method of an object literal, which frameworks and spreads move to other objects.
	isBorrowed bool
	// owner is the function that "arguments" belongs to.
	owner *Node
	// base joins the results of super(…).
	base *Node
}

func lower(file *source.File, tree *js.AST, code []byte, lines lineFinder) (*Module, error) {
	m := Placeholder(file)
	m.lines, m.Members, m.Stores = lines, map[string][]*Node{}, map[string][]*Node{}
	l := &lowerer{
		Builder: Builder{module: m}, code: code,
		variables: map[*js.Var]*Node{}, imported: map[string]*Node{}, loaders: map[*js.Var]bool{},
	}
	l.global, l.commonJS = l.Node(Global, ""), l.Node(Join, "")
	l.declareImports(tree)
	for _, statement := range tree.List {
		switch s := statement.(type) {
		case *js.ImportStmt:
			l.importStatement(s)
		case *js.ExportStmt:
			l.exportStatement(s, tree)
		default:
			l.statement(s)
		}
	}
	l.finishExports()
	if l.eval != nil {
		// Evaluated code can read and set every variable.
		for _, variable := range slices.Concat(slices.Collect(maps.Values(l.variables)), slices.Collect(maps.Values(l.imported))) {
			At(l.eval).Node(Lose, "", variable)
			variable.connect(At(l.eval).Opaque(Any, "eval"))
		}
	}
	return m, l.err
}

// meet moves to a token that is a slice of the code.
func (l *lowerer) meet(token []byte) {
	if len(token) == 0 {
		return
	}
	offset := int(reflect.ValueOf(token).Pointer() - reflect.ValueOf(l.code).Pointer())
	if offset >= 0 && offset < len(l.code) {
		l.offset, l.cursor = int32(offset), offset+len(token)
	}
}

// seek moves to the next token that reads as text. Only comments, keywords and
// punctuation can come before it, since every other token is met.
func (l *lowerer) seek(text string) {
	const maxTokensBetween = 200
	for at, tokens := l.cursor, 0; at < len(l.code) && tokens < maxTokensBetween; {
		rest, length := l.code[at:], 1
		switch {
		case rest[0] <= ' ':
			at++
			continue
		case bytes.HasPrefix(rest, []byte("//")):
			length = bytes.IndexByte(rest, '\n')
		case bytes.HasPrefix(rest, []byte("/*")):
			length = bytes.Index(rest, []byte("*/")) + 2
		case source.IsWordByte(rest[0]):
			for length < len(rest) && source.IsWordByte(rest[length]) {
				length++
			}
			tokens++
		default:
			tokens++
		}
		if length < 0 {
			return
		}
		if string(rest[:length]) == text {
			l.offset, l.cursor = int32(at), at+length
			return
		}
		at += length
	}
}

// enter counts one level of nesting, and reports whether it is within the limit. Long chains
// of calls and operators nest in the tree but not in the text, hence the wider limit.
func (l *lowerer) enter() bool {
	if l.depth++; l.depth > 10*MaxDepth {
		l.err = errTooDeep
	}
	return l.err == nil
}

func (l *lowerer) undefined() *Node { return l.Literal(Undefined, "undefined") }

func declaration(v *js.Var) *js.Var {
	for v.Link != nil {
		v = v.Link
	}
	return v
}

// variable returns the node of a declared or imported variable, or nil for a global.
func (l *lowerer) variable(v *js.Var) *Node {
	if v = declaration(v); v.Decl == js.NoDecl {
		return l.imported[string(v.Data)]
	}
	n := l.variables[v]
	if n == nil {
		n = l.Node(Join, string(v.Data))
		l.variables[v] = n
	}
	return n
}

// globalName returns the name of the global that e is, or "".
func (l *lowerer) globalName(e js.IExpr) string {
	if v, ok := e.(*js.Var); ok && l.variable(v) == nil {
		return string(v.Data)
	}
	return ""
}

func (l *lowerer) statements(list []js.IStmt) {
	for _, statement := range list {
		l.statement(statement)
	}
}

func (l *lowerer) statement(statement js.IStmt) {
	defer func() { l.depth-- }()
	if !l.enter() {
		return
	}
	made := l.justMade
	l.justMade = madeObject{}
	switch s := statement.(type) {
	case *js.BlockStmt:
		if s != nil {
			l.statements(s.List)
		}
	case *js.ExprStmt:
		if !l.overwrite(made, s.Value) {
			l.expression(s.Value)
		}
	case *js.VarDecl:
		l.declare(s, nil)
	case *js.FuncDecl:
		l.expression(s)
	case *js.ClassDecl:
		l.expression(s)
	case *js.IfStmt:
		l.expression(s.Cond)
		l.statement(s.Body)
		l.statement(s.Else)
	case *js.DoWhileStmt:
		l.statement(s.Body)
		l.expression(s.Cond)
	case *js.WhileStmt:
		l.expression(s.Cond)
		l.statement(s.Body)
	case *js.ForStmt:
		l.expression(s.Init)
		l.expression(s.Cond)
		l.expression(s.Post)
		l.statement(s.Body)
	case *js.ForInStmt:
		l.loopVariable(s.Init, l.Opaque(String, "the keys of an object"))
		l.expression(s.Value)
		l.statement(s.Body)
	case *js.ForOfStmt:
		element := l.Node(Join, "")
		l.loopVariable(s.Init, element)
		element.connect(l.element(l.expression(s.Value)))
		l.statement(s.Body)
	case *js.SwitchStmt:
		l.expression(s.Init)
		for _, clause := range s.List {
			l.expression(clause.Cond)
			l.statements(clause.List)
		}
	case *js.ReturnStmt:
		if value := l.expression(s.Value); l.function.result != nil {
			l.function.result.connect(value)
		}
	case *js.ThrowStmt:
		l.Node(Lose, "", l.expression(s.Value))
	case *js.TryStmt:
		l.statement(s.Body)
		l.bind(s.Binding, l.Opaque(Any, "a caught error"))
		l.statement(s.Catch)
		l.statement(s.Finally)
	case *js.LabelledStmt:
		l.statement(s.Value)
	case *js.DirectivePrologueStmt:
		l.meet(s.Value)
	case *js.WithStmt:
		l.err = errors.New("uses a with statement")
	}
}

func (l *lowerer) loopVariable(target js.IExpr, value *Node) {
	if declared, ok := target.(*js.VarDecl); ok {
		l.declare(declared, value)
	} else {
		l.assign(target, value)
	}
}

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
	chosen.connect(l.expression(item.Default))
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
		l.store(l.expression(t.X), l.dotKey(t.Y), value)
	case *js.IndexExpr:
		l.store(l.expression(t.X), l.computedKey(t.Y), value)
	case *js.GroupExpr:
		l.assign(t.X, value)
	case *js.BinaryExpr:
		chosen := l.Node(Default, "", value)
		l.assign(t.X, chosen)
		chosen.connect(l.expression(t.Y))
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
