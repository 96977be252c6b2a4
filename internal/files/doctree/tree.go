// Package doctree parses JSON, YAML and Yarn 1 text into one tree of
// maps, lists and text that remembers lines. A tree shares memory with the
// bytes it was parsed from, which must not change afterwards.
package doctree

import (
	"fmt"
	"iter"
	"slices"
	"unsafe"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// MaxDepth is the deepest nesting that is accepted.
const MaxDepth = 1000

// MaxValues is the most maps, lists and scalars that a file may hold. A real lockfile has about
// 20,000 to the megabyte, while a file such as [0,0,…] would take ninety times its size in memory.
const MaxValues = 2_000_000

// Kind is the shape of a node.
type Kind uint8

// Numbers and booleans are scalars, with their text as written.
const (
	Absent Kind = iota
	Scalar
	Map
	List
)

// Error says where and why text could not be parsed.
type Error struct {
	Line    int
	Message string
	// TooLarge is set if the text may be well formed, and holds more than is read.
	TooLarge bool
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

func errTruncated(line int) *Error {
	return &Error{Line: line, Message: "the file is truncated: it ends in the middle of a value"}
}

func errTooDeep(line int) *Error {
	return &Error{Line: line, Message: fmt.Sprintf("nesting is deeper than the limit of %d levels", MaxDepth)}
}

func errTooManyValues(line int) *Error {
	return &Error{Line: line, Message: fmt.Sprintf("the file holds more values than the limit of %d", MaxValues), TooLarge: true}
}

type record struct {
	key, text string
	line      uint32
	next      uint32 // the index after the last descendant
	children  uint32
	kind      Kind
	// quoted and literal are as IsQuoted and IsJSONLiteral say.
	quoted, literal bool
}

// tree lists its nodes in document order, each parent before its children.
type tree struct {
	source  string
	records []record
	// spans has an entry for each record, if keepsSpans is set. A scan has no use for them.
	spans      []Span
	keepsSpans bool
}

// newTree shares memory with data, since a copy adds a tenth to the scan of a large lockfile.
func newTree(data []byte, expectedNodes int) *tree {
	return &tree{source: unsafe.String(unsafe.SliceData(data), len(data)), records: make([]record, 0, min(expectedNodes, MaxValues+1))}
}

func (t *tree) isPastLimit() bool { return len(t.records) > MaxValues }

// add appends a node. A map or list is finished by close, after its children.
func (t *tree) add(kind Kind, key, text string, line int) int {
	index := len(t.records)
	t.records = append(t.records, record{key: key, text: text, line: uint32(line), next: uint32(index + 1), kind: kind})
	return index
}

func (t *tree) close(index int) {
	r := &t.records[index]
	r.next = uint32(len(t.records))
	for i := uint32(index + 1); i < r.next; i = t.records[i].next {
		r.children++
	}
}

// Node is a value in a document. The zero Node is absent: it has no text and no
// children, so lookups can be chained.
type Node struct {
	tree  *tree
	index uint32
}

var absent record

func (n Node) record() *record {
	if n.tree == nil {
		return &absent
	}
	return &n.tree.records[n.index]
}

// Kind returns the node's shape.
func (n Node) Kind() Kind { return n.record().kind }

// Exists reports whether the node is in the document.
func (n Node) Exists() bool { return n.tree != nil }

// Key returns the node's key in its map.
func (n Node) Key() string { return n.record().key }

// Text returns a scalar's text, and "" for any other node.
func (n Node) Text() string { return n.record().text }

// True reports whether the node is the scalar true.
func (n Node) True() bool { return n.Text() == "true" }

// IsQuoted reports whether a value of JSON or YAML is in quotes, and so is a string whatever it spells.
func (n Node) IsQuoted() bool { return n.record().quoted }

// IsJSONLiteral reports whether a value is one of JSON's numbers or booleans, or its null.
func (n Node) IsJSONLiteral() bool { return n.record().literal }

// Line returns the line, from 1, of the node's key, or of its value if it has none.
func (n Node) Line() int { return int(n.record().line) }

// All yields the children of a map or list, in order.
func (n Node) All() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, end := n.index+1, n.record().next; i < end; i = n.tree.records[i].next {
			if !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Len counts the node's children.
func (n Node) Len() int { return int(n.record().children) }

// Size counts the node and all below it.
func (n Node) Size() int { return int(n.record().next - n.index) }

// Get returns the last child with that key. It takes time linear in Len.
func (n Node) Get(key string) Node {
	var found Node
	for child := range n.All() {
		if child.Key() == key {
			found = child
		}
	}
	return found
}

// CheckKeys returns an *Error if a map at or below n has a key twice.
func (n Node) CheckKeys() error {
	for i, end := n.index, n.record().next; i < end; i++ {
		node := Node{n.tree, i}
		if node.Kind() != Map || node.hasPlainlyDistinctKeys() {
			continue
		}
		lines := make(map[string]int, node.Len())
		for child := range node.All() {
			if first, seen := lines[child.Key()]; seen {
				return DuplicateKey(child.Key(), first, child.Line())
			}
			lines[child.Key()] = child.Line()
		}
	}
	return nil
}

// hasPlainlyDistinctKeys spares most maps of a lockfile a hash table: they are small, or sorted.
func (n Node) hasPlainlyDistinctKeys() bool {
	const small = 16
	keys, previous := make([]string, 0, small), ""
	for child := range n.All() {
		key := child.Key()
		if n.Len() <= small {
			if slices.Contains(keys, key) {
				return false
			}
			keys = append(keys, key)
		} else if previous >= key {
			return false
		}
		previous = key
	}
	return true
}

// DuplicateKey returns the error for a key that is on both lines.
func DuplicateKey(key string, first, second int) *Error {
	key = plaintext.WithoutSecrets(key)
	return &Error{Line: second, Message: fmt.Sprintf("duplicate key %.200q, first seen on line %d, as a bad merge leaves", key, first)}
}
