package edit

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
)

func isJSONString(text []byte, node doctree.Node) bool {
	return node.Kind() == doctree.Scalar && text[node.Span().Start] == '"'
}

func setJSON(text []byte, path []string, value string) ([]byte, error) {
	root, err := doctree.ParseJSONWithSpans(text)
	if err != nil {
		return nil, err
	}
	node, rest := descend(root, path)
	span := node.Span()
	if len(rest) == 0 && isJSONString(text, node) {
		return splice(text, span.Start, span.End, QuoteJSON(value)), nil
	}
	if len(rest) == 0 || node.Kind() != doctree.Map {
		return nil, errors.New("something else is there")
	}

	newline, unit := layoutOf(text, root)
	lineAt := func(depth int) string { return newline + strings.Repeat(unit, depth) }
	member := QuoteJSON(value)
	for i, key := range slices.Backward(rest) {
		depth := len(path) - len(rest) + i + 1
		member = lineAt(depth) + QuoteJSON(key) + ": " + member
		if i > 0 {
			member = "{" + member + lineAt(depth-1) + "}"
		}
	}
	if members := slices.Collect(node.All()); len(members) > 0 {
		end := members[len(members)-1].Span().End
		return splice(text, end, end, ","+member), nil
	}
	if hasComments := len(bytes.TrimSpace(text[span.Start+1:span.End-1])) > 0; hasComments {
		return splice(text, span.Start+1, span.Start+1, member), nil
	}
	return splice(text, span.Start+1, span.End-1, member+lineAt(len(path)-len(rest))), nil
}

// layoutOf returns a file's line ending and one step of its indentation. A file on one line has neither.
func layoutOf(text []byte, root doctree.Node) (newline, unit string) {
	members := slices.Collect(root.All())
	if len(members) == 0 {
		return "", ""
	}
	before := text[root.Span().Start:members[0].Span().KeyStart]
	lineBreak := bytes.LastIndexByte(before, '\n')
	if lineBreak < 0 {
		return "", ""
	}
	return textfile.LineEnding(text), string(before[lineBreak+1:])
}

// QuoteJSON leaves < and > as they are, which ranges need to stay readable.
func QuoteJSON(s string) string {
	quoted, _ := jsontext.AppendQuote(nil, s) // Invalid UTF-8 is replaced.
	return string(quoted)
}

// deleteJSON returns the text as it is if the path is not there.
func deleteJSON(text []byte, path []string) []byte {
	root, _ := doctree.ParseJSONWithSpans(text)
	above, key := path[:len(path)-1], path[len(path)-1]
	parent, rest := descend(root, above)
	if len(rest) > 0 || parent.Kind() != doctree.Map {
		return text
	}
	commaBefore := -1
	for member := range parent.All() {
		span := member.Span()
		if member.Key() != key {
			commaBefore = span.CommaAfter(text)
			continue
		}
		around := slices.Concat(text[parent.Span().Start:span.KeyStart], text[span.End:parent.Span().End])
		if isAlone := len(bytes.Trim(around, "{}, \t\r\n")) == 0; isAlone && len(above) > 0 {
			return deleteJSON(text, above)
		}
		return cutMember(text, span.KeyStart, span.End, commaBefore, span.CommaAfter(text))
	}
	return text
}
