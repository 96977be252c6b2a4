package syntax

import (
	"bytes"
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"github.com/fscan-dev/fscan/internal/code/source"
)

// lowerer turns one syntax tree into nodes. It visits the tree in the order of the text,
// because the tree has no positions: the builder's offset follows the tokens as they are met.
type lowerer struct {
	Builder
	expander Expander
	code     []byte
	// cursor is the end of the last token met.
	cursor    int
	variables map[*js.Var]*Node
	// imported holds the variables of import statements, which the parser takes for globals.
	imported map[string]*Node
	loaders  map[*js.Var]bool
	// instances holds, for each constructor function, the object that stands for its prototype and all that it makes.
	instances map[*js.Var]*Node
	// constructors are the names that stand before ".prototype".
	constructors map[string]bool
	global       *Node
	function     frame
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
	// isBorrowed is set for a method that may be called on other objects: a static one, or one of an object literal.
	isBorrowed bool
	// owner is the function that "arguments" belongs to.
	owner *Node
	// base joins the results of super(…).
	base *Node
	// exits counts the statements met so far that skip what follows them.
	exits int
	// awaitsByYield is set in what an async function was compiled to.
	awaitsByYield bool
}

func lower(file *source.File, tree *js.AST, code []byte, lines lineFinder, expander Expander) (*Module, error) {
	m := Placeholder(file)
	m.lines, m.Members, m.Stores = lines, map[string][]*Node{}, map[string][]*Node{}
	l := &lowerer{
		Builder: Builder{module: m}, code: code, expander: expander,
		variables: map[*js.Var]*Node{}, imported: map[string]*Node{}, loaders: map[*js.Var]bool{},
		instances: map[*js.Var]*Node{}, constructors: namesWithPrototype(code),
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

// meet moves to a token, and reports whether it could: the token must be a slice of the code.
func (l *lowerer) meet(token []byte) bool {
	offset := int(reflect.ValueOf(token).Pointer() - reflect.ValueOf(l.code).Pointer())
	if len(token) == 0 || offset < 0 || offset >= len(l.code) {
		return false
	}
	l.offset, l.cursor = int32(offset), offset+len(token)
	return true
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
	} else if l.module.Nodes > MaxNodes {
		l.err = errTooDense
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
	l.isGuarded = l.isGuarded || l.function.exits > 0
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
		l.tested(s.Cond)
		exits := l.function.exits
		l.branch(s.Body)
		if isCheckForNew(s.Cond) {
			l.function.exits = exits
		}
		l.branch(s.Else)
	case *js.DoWhileStmt:
		l.branch(s.Body)
		l.expression(s.Cond)
	case *js.WhileStmt:
		l.expression(s.Cond)
		l.branch(s.Body)
	case *js.ForStmt:
		l.expression(s.Init)
		l.expression(s.Cond)
		l.guarded(s.Post)
		l.branch(s.Body)
	case *js.ForInStmt:
		l.loopVariable(s.Init, l.Opaque(String, "the keys of an object"))
		l.expression(s.Value)
		l.branch(s.Body)
	case *js.ForOfStmt:
		element := l.Node(Join, "")
		l.loopVariable(s.Init, element)
		element.connect(l.element(l.expression(s.Value)))
		l.branch(s.Body)
	case *js.SwitchStmt:
		l.expression(s.Init)
		for _, clause := range s.List {
			l.guarded(clause.Cond)
			l.branch(clause.List...)
		}
	case *js.ReturnStmt:
		if value := l.expression(s.Value); l.function.result != nil {
			l.function.result.connect(value)
		}
		l.function.exits++
	case *js.ThrowStmt:
		l.Node(Lose, "", l.expression(s.Value))
	case *js.TryStmt:
		l.tryStatement(s)
	case *js.LabelledStmt:
		l.branch(s.Value)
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
