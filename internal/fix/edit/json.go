package edit

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

func walkJSON(text []byte, path []string, visit func(path []string, value string)) {
	root, err := hujson.Parse(text)
	if err != nil {
		return
	}
	var walk func(v *hujson.Value, path []string)
	walk = func(v *hujson.Value, path []string) {
		if s, ok := JSONString(v); ok {
			visit(path, s)
		}
		for key, value := range JSONMembers(v) {
			walk(value, append(path[:len(path):len(path)], key))
		}
	}
	if v, rest := DescendJSON(&root, path); len(rest) == 0 {
		walk(v, path)
	}
}

// JSONMembers yields the members of v, if it is an object.
func JSONMembers(v *hujson.Value) func(yield func(string, *hujson.Value) bool) {
	return func(yield func(string, *hujson.Value) bool) {
		object, ok := v.Value.(*hujson.Object)
		for i := 0; ok && i < len(object.Members); i++ {
			key, _ := JSONString(&object.Members[i].Name)
			ok = yield(key, &object.Members[i].Value)
		}
	}
}

// JSONString returns the text of v, if it is a string.
func JSONString(v *hujson.Value) (string, bool) {
	if literal, ok := v.Value.(hujson.Literal); ok && literal.Kind() == '"' {
		return literal.String(), true
	}
	return "", false
}

// DescendJSON follows path as far as it exists, and returns what is left of it.
func DescendJSON(v *hujson.Value, path []string) (*hujson.Value, []string) {
	for ; len(path) > 0; path = path[1:] {
		var next *hujson.Value
		for key, value := range JSONMembers(v) {
			// The last of two equal keys wins, as in JavaScript.
			if key == path[0] {
				next = value
			}
		}
		if next == nil {
			break
		}
		v = next
	}
	return v, path
}

func setJSON(text []byte, path []string, value string) ([]byte, error) {
	root, err := hujson.Parse(text)
	if err != nil {
		return nil, err
	}
	v, rest := DescendJSON(&root, path)
	if _, isString := JSONString(v); isString && len(rest) == 0 {
		return splice(text, v.StartOffset, v.EndOffset, QuoteJSON(value)), nil
	}
	object, ok := v.Value.(*hujson.Object)
	if !ok || len(rest) == 0 {
		return nil, errors.New("something else is there")
	}

	// A file on one line stays on one line.
	newline, unit := "", ""
	if top := root.Value.(*hujson.Object); len(top.Members) > 0 {
		before := top.Members[0].Name.BeforeExtra
		if i := bytes.LastIndexByte(before, '\n'); i >= 0 {
			newline, unit = LineEnding(text), string(before[i+1:])
		}
	}
	lineAt := func(depth int) string { return newline + strings.Repeat(unit, depth) }
	member := QuoteJSON(value)
	for i := len(rest) - 1; i >= 0; i-- {
		depth := len(path) - len(rest) + i + 1
		member = lineAt(depth) + QuoteJSON(rest[i]) + ": " + member
		if i > 0 {
			member = "{" + member + lineAt(depth-1) + "}"
		}
	}
	if n := len(object.Members); n > 0 {
		end := object.Members[n-1].Value.EndOffset
		return splice(text, end, end, ","+member), nil
	}
	if len(bytes.TrimSpace(object.AfterExtra)) > 0 {
		return splice(text, v.StartOffset+1, v.StartOffset+1, member), nil
	}
	return splice(text, v.StartOffset+1, v.EndOffset-1, member+lineAt(len(path)-len(rest))), nil
}

// QuoteJSON leaves < and > as they are, which ranges need to stay readable.
func QuoteJSON(s string) string {
	return strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(string(hujson.String(s)))
}

// deleteJSON returns the text as it is if the path is not there.
func deleteJSON(text []byte, path []string) []byte {
	root, err := hujson.Parse(text)
	if err != nil {
		return text
	}
	parent, rest := DescendJSON(&root, path[:len(path)-1])
	object, ok := parent.Value.(*hujson.Object)
	if !ok || len(rest) > 0 {
		return text
	}
	commaAfter := func(i int) int {
		if i < 0 {
			return -1
		}
		value := object.Members[i].Value
		if at := value.EndOffset + len(value.AfterExtra); text[at] == ',' {
			return at
		}
		return -1
	}
	for i, member := range object.Members {
		if key, _ := JSONString(&member.Name); key != path[len(path)-1] {
			continue
		}
		hasComments := len(bytes.TrimSpace(slices.Concat(member.Name.BeforeExtra, member.Value.AfterExtra, object.AfterExtra))) > 0
		isOnlyChild := len(object.Members) == 1 && len(path) > 1
		if isOnlyChild && !hasComments {
			return deleteJSON(text, path[:len(path)-1])
		}
		return cutMember(text, member.Name.StartOffset, member.Value.EndOffset, commaAfter(i-1), commaAfter(i))
	}
	return text
}
