package doctree

import "bytes"

// Span says where a node of a JSON document is written, in bytes from its start.
type Span struct {
	// KeyStart is the start of the node's key, or of its value if it has none.
	KeyStart   int
	Start, End int
}

// ParseJSONWithSpans is [ParseJSON] for callers that edit the text. Its nodes have a [Node.Span].
func ParseJSONWithSpans(data []byte) (Node, error) {
	t := newTree(data, 0)
	t.keepsSpans = true
	return t.parseJSON(data)
}

// Span returns the node's place. It is zero unless the node comes from [ParseJSONWithSpans].
func (n Node) Span() Span {
	if n.tree == nil || !n.tree.keepsSpans {
		return Span{}
	}
	return n.tree.spans[n.index]
}

// CommaAfter returns the offset of the comma that follows the span in the parsed data, or -1.
func (s Span) CommaAfter(data []byte) int {
	rest := bytes.TrimSpace(data[s.End:])
	for size := commentSize(rest); size > 0; size = commentSize(rest) {
		rest = bytes.TrimSpace(rest[size:])
	}
	if !bytes.HasPrefix(rest, []byte(",")) {
		return -1
	}
	return len(bytes.TrimRight(data, " \t\r\n")) - len(rest)
}
