package doctree

import (
	"bytes"
	"errors"

	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlValue is a node that can still grow, since TOML may add to a table anywhere in the file.
type tomlValue struct {
	kind      Kind
	key, text string
	line      int
	children  []*tomlValue
	byKey     map[string]*tomlValue
}

type tomlReader struct {
	data []byte
	// line is the line of the byte at offset. Keys are met in the order of the file.
	offset, line int
}

// ParseTOML parses a TOML file. Of a repeated key, the last value wins.
func ParseTOML(data []byte) (Node, error) {
	var parser unstable.Parser
	parser.Reset(data)
	r := tomlReader{data: data, line: 1}
	top := &tomlValue{kind: Map, line: 1}
	table := top
	for parser.NextExpression() {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.KeyValue:
			r.fill(r.find(table, expression), expression.Value())
		case unstable.Table:
			table = r.find(top, expression)
		case unstable.ArrayTable:
			list := r.find(top, expression)
			list.kind = List
			table = list.add("", r.line)
		}
	}
	if err := parser.Error(); err != nil {
		if syntax, ok := errors.AsType[*unstable.ParserError](err); ok && len(syntax.Highlight) > 0 {
			r.line = parser.Shape(parser.Range(syntax.Highlight)).Start.Line
		}
		return Node{}, &Error{Line: r.line, Message: "invalid TOML"}
	}
	t := newTree(data, 0)
	if err := top.addTo(t, 0); err != nil {
		return Node{}, err
	}
	return Node{tree: t}, nil
}

func (v *tomlValue) add(key string, line int) *tomlValue {
	child := &tomlValue{kind: Map, key: key, line: line}
	v.children = append(v.children, child)
	return child
}

// find follows an expression's dotted key from v, and adds what is missing.
func (r *tomlReader) find(v *tomlValue, expression *unstable.Node) *tomlValue {
	for keys := expression.Key(); keys.Next(); {
		if offset := int(keys.Node().Raw.Offset); offset > r.offset {
			r.line += bytes.Count(r.data[r.offset:offset], []byte{'\n'})
			r.offset = offset
		}
		if v.kind == List && len(v.children) > 0 {
			v = v.children[len(v.children)-1]
		}
		if v.byKey == nil {
			v.byKey = map[string]*tomlValue{}
		}
		key := string(keys.Node().Data)
		if v.byKey[key] == nil {
			v.byKey[key] = v.add(key, r.line)
		}
		v = v.byKey[key]
	}
	return v
}

func (r *tomlReader) fill(v *tomlValue, value *unstable.Node) {
	*v = tomlValue{kind: Map, key: v.key, line: r.line}
	switch value.Kind {
	case unstable.InlineTable:
		for pairs := value.Children(); pairs.Next(); {
			r.fill(r.find(v, pairs.Node()), pairs.Node().Value())
		}
	case unstable.Array:
		v.kind = List
		for items := value.Children(); items.Next(); {
			r.fill(v.add("", r.line), items.Node())
		}
	default:
		v.kind = Scalar
		v.text = string(value.Data)
	}
}

func (v *tomlValue) addTo(t *tree, depth int) error {
	if depth == MaxDepth {
		return errTooDeep(v.line)
	}
	index := t.add(v.kind, v.key, v.text, v.line)
	for _, child := range v.children {
		if err := child.addTo(t, depth+1); err != nil {
			return err
		}
	}
	t.close(index)
	return nil
}
