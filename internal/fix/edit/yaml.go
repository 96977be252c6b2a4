package edit

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
)

// parseYAML returns the top mapping, which is empty for a file with no content.
// An edit needs the library's nodes for their columns, quotes and anchors.
func parseYAML(text []byte) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 {
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	}
	return document.Content[0], nil
}

func isYAMLString(node doctree.Node) bool {
	return node.Kind() == doctree.Scalar && !slices.Contains([]string{"", "~", "null"}, node.Text())
}

// descendYAML follows path as far as it exists, and returns what is left of it.
func descendYAML(n *yaml.Node, path []string) (key, value *yaml.Node, rest []string) {
	for len(path) > 0 && n.Kind == yaml.MappingNode {
		i := 0
		for i+1 < len(n.Content) && n.Content[i].Value != path[0] {
			i += 2
		}
		if i+1 >= len(n.Content) {
			break
		}
		key, n, path = n.Content[i], n.Content[i+1], path[1:]
		if n.Kind == yaml.AliasNode {
			n = n.Alias
		}
	}
	return key, n, path
}

func setYAML(text []byte, path []string, value string) ([]byte, error) {
	root, err := parseYAML(text)
	if err != nil {
		return nil, err
	}
	key, n, rest := descendYAML(root, path)
	switch {
	case len(rest) == 0 && n.Kind == yaml.ScalarNode:
		return replaceScalar(text, n, value)
	case len(rest) == 0:
	case n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle != 0:
		member := "'" + value + "'"
		for i := len(rest) - 1; i > 0; i-- {
			member = "{" + QuoteYAML(rest[i]) + ": " + member + "}"
		}
		member = QuoteYAML(rest[0]) + ": " + member
		if len(n.Content) > 0 {
			member += ", "
		}
		at := offsetOf(text, n.Line, n.Column) + 1
		return splice(text, at, at, member), nil
	case n == root:
		return insertBlock(text, len(text), 0, rest, value), nil
	case n.Kind == yaml.MappingNode:
		last := n
		for len(last.Content) > 0 {
			last = last.Content[len(last.Content)-1]
		}
		return insertBlock(text, offsetOf(text, last.Line+1, 1), n.Content[0].Column-1, rest, value), nil
	case n.Tag == "!!null" && n.Value == "":
		return insertBlock(text, offsetOf(text, key.Line+1, 1), key.Column+1, rest, value), nil
	}
	return nil, errors.New("something else is there")
}

// replaceScalar keeps the scalar's quotes and anchor, and the comment after it.
func replaceScalar(text []byte, n *yaml.Node, value string) ([]byte, error) {
	start := offsetOf(text, n.Line, n.Column)
	if n.Anchor != "" {
		start += len("&" + n.Anchor)
	}
	i := bytes.Index(text[start:], []byte(n.Value))
	if i < 0 {
		return nil, errors.New("the value is not written on one line")
	}
	if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) == 0 {
		value = QuoteYAML(value)
	}
	return splice(text, start+i, start+i+len(n.Value), value), nil
}

func insertBlock(text []byte, at, indent int, path []string, value string) []byte {
	newline := textfile.LineEnding(text)
	var block strings.Builder
	for i, key := range path {
		if i > 0 || at > 0 && text[at-1] != '\n' {
			block.WriteString(newline)
		}
		block.WriteString(strings.Repeat(" ", indent+2*i) + QuoteYAML(key) + ":")
	}
	return splice(text, at, at, block.String()+" "+QuoteYAML(value)+newline)
}

// QuoteYAML writes s as a scalar, with quotes only if it needs them.
func QuoteYAML(s string) string {
	quoted, _ := yaml.Marshal(s) // A string cannot fail.
	return strings.TrimSuffix(string(quoted), "\n")
}

// offsetOf converts a position, counted in characters from 1, to a byte offset.
func offsetOf(text []byte, line, column int) int {
	offset := 0
	for ; line > 1; line-- {
		i := bytes.IndexByte(text[offset:], '\n')
		if i < 0 {
			return len(text)
		}
		offset += i + 1
	}
	for ; column > 1; column-- {
		_, size := utf8.DecodeRune(text[offset:])
		offset += size
	}
	return offset
}

// deleteYAML removes a scalar that is written on one line. It returns the text as it
// is if there is none at the path.
func deleteYAML(text []byte, path []string) []byte {
	root, err := parseYAML(text)
	if err != nil {
		return text
	}
	parentKey, parent, _ := descendYAML(root, path[:len(path)-1])
	key, value, rest := descendYAML(root, path)
	if len(rest) > 0 || value.Kind != yaml.ScalarNode {
		return text
	}
	start, end := offsetOf(text, key.Line, key.Column), offsetOf(text, value.Line, value.Column)
	i := bytes.Index(text[end:], []byte(value.Value))
	if i < 0 || end < start {
		return text
	}
	end += i + len(value.Value)
	if value.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		end++
	}
	if parent.Style&yaml.FlowStyle != 0 {
		commaBefore, commaAfter := -1, -1
		if before := bytes.TrimRight(text[:start], " \t\r\n"); bytes.HasSuffix(before, []byte(",")) {
			commaBefore = len(before) - 1
		}
		if after := bytes.TrimLeft(text[end:], " \t"); bytes.HasPrefix(after, []byte(",")) {
			commaAfter = len(text) - len(after)
		}
		return cutMember(text, start, end, commaBefore, commaAfter)
	}
	text = cut(text, start, end)
	if len(parent.Content) == 2 && parentKey != nil {
		start = offsetOf(text, parentKey.Line, parentKey.Column)
		text = cut(text, start, start+bytes.IndexByte(text[start:], ':')+1)
	}
	return text
}
