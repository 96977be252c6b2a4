package syntax

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

// declareImports comes first, because an import is visible above its statement.
func (l *lowerer) declareImports(tree *js.AST) {
	for _, statement := range tree.List {
		if s, ok := statement.(*js.ImportStmt); ok {
			for _, alias := range append(s.List, js.Alias{Binding: s.Default}) {
				if alias.Binding != nil {
					l.imported[string(alias.Binding)] = l.Node(Join, string(alias.Binding))
				}
			}
		}
	}
}

func (l *lowerer) importOf(specifier key, flags Flags) *Node {
	n := l.keyed(Import, specifier)
	n.Flags |= flags
	l.module.Imports = append(l.module.Imports, n)
	return n
}

// take is the part of a module that an import or a re-export names.
func (l *lowerer) take(module *Node, alias js.Alias) *Node {
	name := alias.Name
	if name == nil {
		name = alias.Binding
	}
	if string(name) == "*" {
		return module
	}
	l.meet(name)
	return l.member(module, key{text: unquote(name)})
}

func (l *lowerer) importStatement(s *js.ImportStmt) {
	l.meet(s.Module)
	module := l.importOf(key{text: unquote(s.Module)}, 0)
	if s.Default != nil {
		l.imported[string(s.Default)].connect(l.member(module, key{text: "default"}))
	}
	for _, alias := range s.List {
		if alias.Binding != nil {
			l.imported[string(alias.Binding)].connect(l.take(module, alias))
		}
	}
	l.meet(s.Module)
}

func (l *lowerer) export(name string, value *Node) {
	l.exportEntries = append(l.exportEntries, l.keyed(Entry, key{text: name}, value))
}

func (l *lowerer) exportStatement(s *js.ExportStmt, tree *js.AST) {
	l.isESM = true
	defer func() { l.justMade = madeObject{} }()
	l.seek("export")
	switch {
	case s.Module != nil:
		l.meet(s.Module)
		module := l.importOf(key{text: unquote(s.Module)}, 0)
		for _, alias := range s.List {
			if alias.Name == nil && string(alias.Binding) == "*" {
				// A module's own exports win over these, wherever they stand.
				all := l.Node(Spread, "", l.without(module, []key{{text: "default"}}))
				l.exportEntries = append([]*Node{all}, l.exportEntries...)
			} else if alias.Binding != nil {
				l.export(unquote(alias.Binding), l.reference(l.take(module, alias)))
			}
		}
		l.meet(s.Module)
	case s.Default:
		value := l.Node(Join, "")
		l.export("default", value)
		value.connect(l.expression(s.Decl))
	case s.Decl != nil:
		l.expression(s.Decl)
		for _, v := range declaredBy(s.Decl) {
			variable := l.variable(v)
			l.export(string(v.Data), variable)
			l.exportEntries[len(l.exportEntries)-1].offset = variable.offset
		}
	default:
		for _, alias := range s.List {
			if alias.Binding != nil {
				l.meet(alias.Binding)
				l.export(unquote(alias.Binding), l.reference(l.topLevel(tree, alias)))
			}
		}
	}
}

func (l *lowerer) topLevel(tree *js.AST, alias js.Alias) *Node {
	name := string(alias.Name)
	if alias.Name == nil {
		name = string(alias.Binding)
	}
	if imported := l.imported[name]; imported != nil {
		return imported
	}
	for _, v := range tree.Declared {
		if string(v.Data) == name {
			return l.variable(v)
		}
	}
	return l.undefined()
}

func declaredBy(declaration js.INode) []*js.Var {
	var names []*js.Var
	switch d := declaration.(type) {
	case *js.Var:
		if d != nil {
			names = append(names, d)
		}
	case *js.FuncDecl:
		return declaredBy(d.Name)
	case *js.ClassDecl:
		return declaredBy(d.Name)
	case *js.VarDecl:
		for _, item := range d.List {
			names = append(names, declaredBy(item.Binding)...)
		}
	case *js.BindingArray:
		for _, item := range d.List {
			names = append(names, declaredBy(item.Binding)...)
		}
		names = append(names, declaredBy(d.Rest)...)
	case *js.BindingObject:
		for _, item := range d.List {
			names = append(names, declaredBy(item.Value.Binding)...)
		}
		names = append(names, declaredBy(d.Rest)...)
	}
	return names
}

// isModuleExports reports whether e is module.exports, and if so moves past it.
func (l *lowerer) isModuleExports(e js.IExpr) bool {
	var object js.IExpr
	var name []byte
	switch member := e.(type) {
	case *js.DotExpr:
		object, name = member.X, tokenOf(member.Y)
	case *js.IndexExpr:
		if literal, ok := member.Y.(*js.LiteralExpr); ok {
			object, name = member.X, literal.Data
		}
	}
	if l.globalName(object) != "module" || unquote(name) != "exports" {
		return false
	}
	l.meet(name)
	return true
}

func (l *lowerer) exportsObject() *Node {
	if l.firstExports == nil {
		l.firstExports = l.Node(Object, "")
	}
	return l.firstExports
}

func (l *lowerer) finishExports() {
	m := l.module
	// The exports may be set through another name for "module".
	isHandedOn := func(module *Node) bool {
		return module.In[0].Op == Global && slices.ContainsFunc(module.Users, func(e Edge) bool { return e.User.Op == Call })
	}
	if len(m.Stores["exports"]) > 0 || slices.ContainsFunc(m.Members["module"], isHandedOn) {
		l.commonJS.connect(l.Opaque(Any, "exports that are set in a way that is not followed"))
	}
	if l.isESM {
		l.Node(Lose, "", l.commonJS)
		m.Namespace = l.Node(Object, "", l.exportEntries...)
		m.Exports = m.Namespace
		return
	}
	if !l.replacesExports || l.firstExports != nil {
		l.commonJS.connect(l.exportsObject())
	}
	l.offset = l.commonJS.In[0].offset
	m.Exports = l.Node(Join, "", l.commonJS)
	// Node gives module.exports as the default export; compilers give its "default" if it has one.
	main := l.Node(Default, "", l.member(l.commonJS, key{text: "default"}), l.commonJS)
	m.Namespace = l.Node(Object, "", l.Node(Spread, "", l.commonJS), l.keyed(Entry, key{text: "default"}, main))
}

// Exported returns the node that stands where the module exports name, or else Top.
func (m *Module) Exported(name string) *Node {
	if m.Namespace != nil {
		for _, entry := range m.Namespace.In {
			if entry.Op == Entry && entry.Text == name {
				return entry
			}
		}
	}
	if stores := m.Stores[name]; len(stores) > 0 {
		return stores[0]
	}
	return m.Top
}
