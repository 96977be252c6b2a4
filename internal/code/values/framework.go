package values

import (
	"github.com/fscan-dev/fscan/internal/code/source"
	"github.com/fscan-dev/fscan/internal/code/syntax"
)

// Framework says what packages, whose code is never read, do with a project's code and values.
// Result and Property are called while an answer grows, so of the solver they may use only Watch, WatchProperty and Modules.
type Framework interface {
	syntax.Expander
	// Link adds nodes for the files that the framework loads by itself. It is called once, with a solver that is then thrown away.
	Link(s *Solver)
	// Result shows see what a call of an open callee gives, and reports whether the framework knows.
	Result(s *Solver, call *syntax.Node, callee Value, see func(Value)) bool
	// Property does the same for a key of a Foreign value, which is read at the node at.
	Property(s *Solver, object Value, key string, at *syntax.Node, see func(Value)) bool
	// Treats says what an open callee does with argument i of a call.
	Treats(call *syntax.Node, callee Value, i int) Treatment
}

// Treatment is what code that is not seen does with a value that it is handed.
type Treatment uint8

// The treatments.
const (
	MayChange Treatment = iota
	OnlyReads
	Returns
	// SpelledOut is no more than the nodes from Expand say.
	SpelledOut
)

// Watch shows see each value of n, as it is found.
func (s *Solver) Watch(n *syntax.Node, see func(Value)) { s.valuesOf(n).each(see) }

// WatchProperty does the same for a key of object.
func (s *Solver) WatchProperty(object Value, key string, see func(Value)) {
	s.property(object, key, object.Node, see)
}

// ImplyFile makes an import of file that stands in no source.
func (p *Program) ImplyFile(b *syntax.Builder, file *source.File) *syntax.Node {
	n := b.Node(syntax.Import, file.Path)
	p.impliedFiles[n] = file
	p.implied[file] = append(p.implied[file], n)
	return n
}

// ImplyPackage does the same for a package.
func (p *Program) ImplyPackage(b *syntax.Builder, name string) *syntax.Node {
	n := b.Node(syntax.Import, name)
	p.impliedPackages[name] = append(p.impliedPackages[name], n)
	return n
}

// Implied returns the imports of a package that a framework makes for the project.
func (p *Program) Implied(name string) []*syntax.Node { return p.impliedPackages[name] }
