// Package doctree parses JSON, YAML and Yarn 1 text into one compact tree of
// maps, lists and text that remembers lines.
package doctree

import (
	"fmt"
	"hash/maphash"
	"iter"
	"math/bits"
	"sync"
	"unsafe"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// MaxDepth is the deepest nesting that is accepted.
const MaxDepth = 1000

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
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

func errTruncated(line int) *Error {
	return &Error{line, "the file is truncated: it ends in the middle of a value"}
}

func errTooDeep(line int) *Error {
	return &Error{line, fmt.Sprintf("nesting is deeper than the limit of %d levels", MaxDepth)}
}

// span is a range of the source or, past its end, of the unescaped text.
type span struct{ start, end uint32 }

// record holds no pointers, so the garbage collector never scans a tree.
type record struct {
	key, text span
	line      uint32
	next      uint32 // the index after the last descendant
	kind      Kind
}

// tree lists its nodes in document order, each parent before its children.
type tree struct {
	source    string
	unescaped []byte
	records   []record
}

// newTree shares memory with data, which must not change afterwards.
func newTree(data []byte, nodes int) *tree {
	if nodes >= worthReusing {
		if records, ok := spareRecords.Get().(*[]record); ok && cap(*records) >= nodes {
			return &tree{source: view(data), records: *records}
		}
	}
	return &tree{source: view(data), records: make([]record, 0, nodes)}
}

// spareRecords holds the nodes of released trees, a third of what a read allocates.
var spareRecords sync.Pool

const worthReusing = 4096

// Release lets a later parse reuse the memory of n's whole file. Text that was
// taken from its nodes stays valid; the nodes themselves must not be used again.
func (n Node) Release() {
	if records := n.tree.records[:0]; cap(records) >= worthReusing {
		spareRecords.Put(&records)
	}
	n.tree.records = nil
}

func view(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

func spanOf(start, end int) span { return span{uint32(start), uint32(end)} }

func (t *tree) text(s span) string {
	size := uint32(len(t.source))
	if s.end <= size {
		return t.source[s.start:s.end]
	}
	return view(t.unescaped[s.start-size : s.end-size])
}

// store keeps text that does not appear literally in the source.
func (t *tree) store(text string) span {
	start := len(t.source) + len(t.unescaped)
	t.unescaped = append(t.unescaped, text...)
	return spanOf(start, start+len(text))
}

// add appends a node. A map or list is finished by close, after its children.
func (t *tree) add(kind Kind, key, text span, line int) int {
	index := len(t.records)
	t.records = append(t.records, record{key: key, text: text, line: uint32(line), next: uint32(index + 1), kind: kind})
	return index
}

func (t *tree) close(index int) { t.records[index].next = uint32(len(t.records)) }

// Node is a value in a document. The zero Node is absent: it has no text and no
// children, so lookups can be chained.
type Node struct {
	tree  *tree
	index uint32
}

// Kind returns the node's shape.
func (n Node) Kind() Kind {
	if n.tree == nil {
		return Absent
	}
	return n.tree.records[n.index].kind
}

// Exists reports whether the node is in the document.
func (n Node) Exists() bool { return n.tree != nil }

// Key returns the node's key in its map.
func (n Node) Key() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.text(n.tree.records[n.index].key)
}

// Text returns a scalar's text, and "" for any other node.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.text(n.tree.records[n.index].text)
}

// True reports whether the node is the scalar true.
func (n Node) True() bool { return n.Text() == "true" }

// Line returns the line, from 1, of the node's key, or of its value if it has none.
func (n Node) Line() int {
	if n.tree == nil {
		return 0
	}
	return int(n.tree.records[n.index].line)
}

// All yields the children of a map or list, in order.
func (n Node) All() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.tree == nil {
			return
		}
		records := n.tree.records
		for i, end := n.index+1, records[n.index].next; i < end; i = records[i].next {
			if !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Len counts the node's children.
func (n Node) Len() int {
	count := 0
	for range n.All() {
		count++
	}
	return count
}

// Get returns the last child with that key. It takes time linear in Len.
func (n Node) Get(key string) Node {
	var found Node
	for child := range n.All() {
		if s := n.tree.records[child.index].key; int(s.end-s.start) == len(key) && n.tree.text(s) == key {
			found = child
		}
	}
	return found
}

// CheckKeys returns an *Error if a map at or below n has a key twice.
func (n Node) CheckKeys() error {
	if n.tree == nil {
		return nil
	}
	for i := n.index; i < n.tree.records[n.index].next; i++ {
		if r := &n.tree.records[i]; r.kind == Map && r.next > i+2 {
			if first, second := (Node{n.tree, i}).repeatedKey(); second.Exists() {
				return DuplicateKey(second.Key(), first.Line(), second.Line())
			}
		}
	}
	return nil
}

// DuplicateKey returns the error for a key that is on both lines.
func DuplicateKey(key string, first, second int) *Error {
	return &Error{second, fmt.Sprintf("duplicate key %.200q, first seen on line %d, as a bad merge leaves", plaintext.WithoutSecrets(key), first)}
}

func (n Node) repeatedKey() (first, second Node) {
	// Most maps are sorted or small, and need no hash table.
	sorted, count, previous := true, 0, ""
	var keys [16]string
	for child := range n.All() {
		key := child.Key()
		sorted = sorted && (count == 0 || previous < key)
		if count < len(keys) {
			keys[count] = key
		}
		previous = key
		count++
	}
	if sorted || count <= len(keys) && distinct(keys[:count]) {
		return Node{}, Node{}
	}
	// Open addressing over node indexes: a Go map here was 7% of a whole read.
	seed, slots := maphash.MakeSeed(), make([]uint32, 2<<bits.Len(uint(count)))
	mask := uint64(len(slots) - 1)
	for child := range n.All() {
		key := child.Key()
		slot := maphash.String(seed, key) & mask
		for ; slots[slot] != 0; slot = (slot + 1) & mask {
			if earlier := (Node{n.tree, slots[slot]}); earlier.Key() == key {
				return earlier, child
			}
		}
		slots[slot] = child.index
	}
	return Node{}, Node{}
}

func distinct(keys []string) bool {
	for i, key := range keys {
		for _, other := range keys[:i] {
			if key == other {
				return false
			}
		}
	}
	return true
}
