// Package edit changes single values of JSON and YAML files, and keeps every other byte.
package edit

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/fscan-dev/fscan/internal/files/doctree"
)

// Files holds the text of the files that a fix may change, by slash-separated
// path from the lockfile's folder. The texts are never modified in place.
type Files map[string][]byte

// Field is one string in a JSON or YAML file.
type Field struct {
	File  string
	Path  []string
	Value string
}

// ByteOrderMark is how some editors start a file.
const ByteOrderMark = "\ufeff"

// Fields lists the strings at or below a path, in the file's order. A file that
// is absent or malformed has none: the package manager will say what is wrong.
// The items of a YAML list are under the key "-", and those of a JSON list are left out.
func (f Files) Fields(file string, path ...string) []Field {
	text := bytes.TrimPrefix(f[file], []byte(ByteOrderMark))
	isJSON := strings.HasSuffix(file, ".json")
	var root doctree.Node
	isString := func(node doctree.Node) bool { return isJSONString(text, node) }
	if isJSON {
		root, _ = doctree.ParseJSONWithSpans(text)
	} else if documents, _ := doctree.ParseYAML(text); len(documents) > 0 {
		root = documents[0]
		isString = isYAMLString
	}
	var found []Field
	var collect func(node doctree.Node, path []string)
	collect = func(node doctree.Node, path []string) {
		if isString(node) {
			found = append(found, Field{File: file, Path: slices.Clone(path), Value: node.Text()})
		}
		for child := range node.All() {
			if node.Kind() == doctree.Map {
				collect(child, append(slices.Clip(path), child.Key()))
			} else if !isJSON {
				collect(child, append(slices.Clip(path), "-"))
			}
		}
	}
	if node, rest := descend(root, path); len(rest) == 0 {
		collect(node, path)
	}
	return found
}

// descend follows path as far as it exists, and returns what is left of it.
func descend(node doctree.Node, path []string) (doctree.Node, []string) {
	for ; len(path) > 0 && node.Get(path[0]).Exists(); path = path[1:] {
		node = node.Get(path[0])
	}
	return node, path
}

// Get returns the string at exactly this path.
func (f Files) Get(file string, path ...string) (Field, bool) {
	found := f.Fields(file, path...)
	if len(found) != 1 || len(found[0].Path) != len(path) {
		return Field{}, false
	}
	return found[0], true
}

// Set writes one string, adding the keys that lead to it. Every other byte of
// the file stays as it is.
func (f Files) Set(to Field) error {
	text, hasMark := bytes.CutPrefix(f[to.File], []byte(ByteOrderMark))
	set := setYAML
	if strings.HasSuffix(to.File, ".json") {
		set = setJSON
	}
	text, err := set(text, to.Path, to.Value)
	if err != nil {
		return fmt.Errorf("%s: cannot set %s: %w", to.File, strings.Join(to.Path, "."), err)
	}
	if hasMark {
		text = append([]byte(ByteOrderMark), text...)
	}
	if got, _ := (Files{to.File: text}).Get(to.File, to.Path...); got.Value != to.Value {
		return fmt.Errorf("%s: cannot set %s without rewriting the file", to.File, strings.Join(to.Path, "."))
	}
	f[to.File] = text
	return nil
}

func splice(text []byte, start, end int, with string) []byte {
	return slices.Concat(text[:start], []byte(with), text[end:])
}

// With returns a copy of f in which one file has another text.
func (f Files) With(name string, text []byte) Files {
	f = maps.Clone(f)
	f[name] = text
	return f
}

// FS returns the files for reading.
func (f Files) FS() fs.FS {
	fsys := fstest.MapFS{}
	for name, text := range f {
		if text != nil {
			fsys[name] = &fstest.MapFile{Data: text}
		}
	}
	return fsys
}

// Delete removes one string, and the keys that then lead to nothing. Comments and
// every other byte stay.
func (f Files) Delete(file string, path ...string) error {
	text, hasMark := bytes.CutPrefix(f[file], []byte(ByteOrderMark))
	remove := deleteYAML
	if strings.HasSuffix(file, ".json") {
		remove = deleteJSON
	}
	text = remove(text, path)
	if hasMark {
		text = append([]byte(ByteOrderMark), text...)
	}
	before := f.Fields(file)
	want := slices.DeleteFunc(slices.Clone(before), func(field Field) bool { return slices.Equal(field.Path, path) })
	same := func(a, b Field) bool { return a.Value == b.Value && slices.Equal(a.Path, b.Path) }
	if len(want) == len(before) || !slices.EqualFunc(Files{file: text}.Fields(file), want, same) {
		return fmt.Errorf("%s: cannot remove %s without rewriting the file", file, strings.Join(path, "."))
	}
	f[file] = text
	return nil
}

// cut removes a part of a text, and its line if nothing else is on it.
func cut(text []byte, start, end int) []byte {
	lineStart := bytes.LastIndexByte(text[:start], '\n') + 1
	rest := bytes.TrimLeft(text[end:], " \t")
	end = len(text) - len(rest)
	line, after, _ := bytes.Cut(rest, []byte("\n"))
	if len(bytes.TrimSpace(text[lineStart:start]))+len(bytes.TrimSpace(line)) == 0 {
		start, end = lineStart, len(text)-len(after)
	}
	return splice(text, start, end, "")
}

// cutMember removes a member of a list in braces, with the comma after it or else the
// one before it. Each comma is at -1 if there is none.
func cutMember(text []byte, start, end, commaBefore, commaAfter int) []byte {
	switch {
	case commaAfter >= 0:
		return cut(splice(text, commaAfter, commaAfter+1, ""), start, end)
	case commaBefore < 0:
		return cut(text, start, end)
	case len(bytes.Trim(text[commaBefore:start], ", ")) == 0:
		return splice(text, commaBefore, end, "")
	}
	return splice(cut(text, start, end), commaBefore, commaBefore+1, "")
}
