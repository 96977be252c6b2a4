// Package syntax parses a source file into a small graph that says where values go.
//
// Statements and order are left out, and of conditions only that there is one. A variable is one node that joins all that is ever
// assigned to it; destructuring, classes, exports and the built-in functions that only move values
// about are spelled with the same few operations, so that the analysis has few cases.
package syntax

import (
	"cmp"

	"github.com/fscan-dev/fscan/internal/code/source"
)

// Op is what a node does with its inputs.
type Op uint8

// The operations. A key is the node's Text, or its last input if it is Computed.
const (
	Literal  Op = iota // the constant Text, of Type
	Opaque             // some value of Type; Text says where it comes from
	Global             // the global object
	Join               // any of its inputs
	Or                 // In[0] || In[1]
	And                // In[0] && In[1]
	Coalesce           // In[0] ?? In[1]
	Default            // In[0], or In[1] where that is undefined
	Concat             // its inputs as one string, or the result of the operator Text on two of them
	Object             // made of Entry and Spread inputs
	Array              // made of Entry inputs
	Entry              // In[0] under a key
	Spread             // every key of In[0]
	Member             // reads a key of In[0]
	Store              // writes In[1] to a key of In[0]
	Merge              // copies every key of In[1] to In[0]
	Function           // returns In[0]
	Param              // parameter Index of the function In[0]
	Call               // calls In[0] with the other inputs
	Register           // the framework Text calls the plugin In[0] with an instance and the options In[1]; it may add inputs
	Settle             // In[0]; for a function, In[1], which is what calling it gives
	Import             // the module Text, or In[0] if it is Computed
	Lose               // hands In[0] to code that is not seen
)

// Type is a JavaScript type.
type Type uint8

// The types. Absent is the value of a key that an object lacks.
const (
	Any Type = iota
	String
	Number
	Integer
	Boolean
	Null
	Undefined
	Absent
	Regexp
	Symbol
)

// Flags qualify a node.
type Flags uint16

// The flags.
const (
	Computed Flags = 1 << iota
	// Rest marks a Param that stands for all arguments from Index on, or a Call whose argument Index is spread.
	Rest
	// Constructs marks a Call with "new", or a Function that is a class.
	Constructs
	// Required marks an Import by require().
	Required
	// Expanded marks a call of a built-in method, such as forEach, whose effect is also spelled out in other nodes.
	Expanded
	// Replaced is set with Expanded where those nodes give the result too.
	Replaced
	// Reference marks a Join that is a mention of a variable.
	Reference
	// Element marks a Member that stands for iteration, as in for-of and forEach.
	Element
	// Kept marks a Store by a framework that does nothing else with the value.
	Kept
	// Written marks a Call that stands in the source, and is not made up to say where a value goes.
	Written
	// ReadsThis marks a Function whose "this" is not followed.
	ReadsThis
	// Wrapped marks an Import by require() that a compiler's helper makes a namespace of. Index is 1 if it does so as Node would.
	Wrapped
	// Dynamic marks an Import by import().
	Dynamic
	// NeedsNew marks a Function that throws without "new", and RefusesNew one that throws with it.
	NeedsNew
	RefusesNew
	// Throws marks a Function that never returns.
	Throws
)

// Receiver is the Index of the Param that stands for "this".
const Receiver = -1

// AnyKey is the key of an element or property whose name is not known.
const AnyKey = "\x00"

// HasInstance is the key of the Member that instanceof reads of its right side.
const HasInstance = "[Symbol.hasInstance]"

// Node is one operation.
type Node struct {
	Op     Op
	Type   Type
	Flags  Flags
	Index  int32
	Text   string
	In     []*Node
	Users  []Edge
	Module *Module
	// Within is the function whose body holds the node, or nil for what runs on load.
	Within *Node
	offset int32
	// IsGuarded is set if a condition may keep the node from running when that body does.
	IsGuarded bool
	// IsCaught is set in either half of a try and catch of that body.
	IsCaught bool
	// IsTested is set if the code asks whether the node has a value, or of what type.
	IsTested bool
}

// Edge says that a node is input Index of User.
type Edge struct {
	User  *Node
	Index int
}

// Is reports whether the node has flag.
func (n *Node) Is(flag Flags) bool { return n.Flags&flag != 0 }

// Before reports whether the node stands before another of the same module.
func (n *Node) Before(other *Node) bool { return n.offset < other.offset }

// Argument returns argument i of a call. It is nil if there is none, and spread is set if that cannot be told.
func (n *Node) Argument(i int) (argument *Node, spread bool) {
	if n.Is(Rest) && i >= int(n.Index) {
		return nil, true
	}
	if i+1 < len(n.In) {
		return n.In[i+1], false
	}
	return nil, false
}

func (n *Node) connect(input *Node) {
	// Nobody asks where a primitive goes.
	if input.Op != Literal && input.Op != Opaque && input.Op != Global && input.Op != Concat {
		input.Users = append(input.Users, Edge{n, len(n.In)})
	}
	n.In = append(n.In, input)
}

// Module is one parsed file.
type Module struct {
	File *source.File
	// Problem says why the file was not parsed, to follow its name in a sentence. Then only Top is set.
	Problem string
	// Top stands for the file's first line.
	Top *Node
	// Namespace is what import gives, and Exports what require gives.
	Namespace, Exports *Node
	Imports            []*Node
	// Members and Stores hold those nodes by key; computed ones are under AnyKey.
	Members, Stores map[string][]*Node
	// Strings holds the literals that are neither keys nor the names of imports.
	Strings []*Node
	// Entries holds those of object literals.
	Entries []*Node
	// Keys holds the names that any Entry or Store has.
	Keys   map[string]bool
	Merges []*Node
	Awaits []Await
	// Nodes counts those that were made for it, even if it then got a Problem.
	Nodes int

	lines lineFinder
}

// Await is one await expression.
type Await struct {
	// Start and End stand for its ends; Function is the one it is in, or nil.
	Start, End, Function *Node
}

// Builder makes nodes in a module, at a position.
type Builder struct {
	module    *Module
	offset    int32
	within    *Node
	isGuarded bool
	isCaught  bool
}

// At returns a builder of nodes that stand where n does.
func At(n *Node) *Builder { return &Builder{n.Module, n.offset, n.Within, n.IsGuarded, n.IsCaught} }

// Node makes a node.
func (b *Builder) Node(op Op, text string, inputs ...*Node) *Node {
	b.module.Nodes++
	n := &Node{Op: op, Text: text, Module: b.module, offset: b.offset, Within: b.within, IsGuarded: b.isGuarded, IsCaught: b.isCaught}
	n.In = make([]*Node, 0, len(inputs))
	for _, input := range inputs {
		n.connect(input)
	}
	return n
}

// Literal makes a constant.
func (b *Builder) Literal(t Type, text string) *Node {
	n := b.Node(Literal, text)
	n.Type = t
	return n
}

// Opaque makes a value that is not known. Its origin completes "comes from".
func (b *Builder) Opaque(t Type, origin string) *Node {
	n := b.Node(Opaque, origin)
	n.Type = t
	return n
}

// Store makes a write of value to object, under the key that name gives.
func (b *Builder) Store(object, name, value *Node) *Node { return b.store(object, keyOf(name), value) }

// Placeholder returns a module without content, for nodes that stand for what a framework does with file.
func Placeholder(file *source.File) *Module {
	m := &Module{File: file, Keys: map[string]bool{}}
	m.Top = &Node{Op: Opaque, Module: m, offset: -1}
	return m
}

// Detached reads a key of object for a question's sake. Values are not followed forwards into it.
func (b *Builder) Detached(key string, object *Node) *Node {
	n := b.Node(Member, key)
	n.In = []*Node{object}
	return n
}

// Compare orders nodes by file and position.
func Compare(a, b *Node) int {
	return cmp.Or(cmp.Compare(a.Module.File.Path, b.Module.File.Path), cmp.Compare(a.offset, b.offset))
}
