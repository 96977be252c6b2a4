package doctree

import (
	"cmp"
	"strconv"
	"strings"
)

// Lines splits a file of settings as its readers do, for whom a lone CR ends a line too.
func Lines(data []byte) []string {
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n")
}

// ParseINI parses an .npmrc into a map, in which a key may be repeated.
// A section is a map under a key that keeps its brackets.
func ParseINI(data []byte) Node {
	t := newTree(data, 0)
	top := t.add(Map, "", "", 1)
	section := top
	for i, line := range Lines(data) {
		key, value, _ := strings.Cut(line, "=")
		if _, rest, closed := strings.Cut(line, "]"); closed && line[0] == '[' && strings.TrimSpace(rest) == "" {
			if section != top {
				t.close(section)
			}
			section = t.add(Map, strings.TrimSpace(line), "", i+1)
		} else if key = strings.TrimSuffix(iniText(key), "[]"); key != "" {
			t.add(Scalar, key, cmp.Or(iniText(value), "true"), i+1)
		}
	}
	if section != top {
		t.close(section)
	}
	t.close(top)
	return Node{tree: t}
}

// iniText returns a key or value without its comment, quotes and escapes.
func iniText(text string) string {
	text = strings.TrimSpace(text)
	if unquoted, err := strconv.Unquote(text); err == nil && text[0] == '"' {
		return unquoted
	}
	if comment := strings.IndexAny(text, "#;"); comment >= 0 {
		return iniText(text[:comment])
	}
	return strings.Trim(text, `"'`)
}

// ParseYarnRC parses the "key value" lines of Yarn 1's settings into a map, and passes over any other line.
func ParseYarnRC(data []byte) Node {
	t := newTree(data, 0)
	top := t.add(Map, "", "", 1)
	for i, line := range Lines(data) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if key, value, opens, ok := yarnLine(line, 0, false); ok && !opens {
			t.add(Scalar, key, value, i+1)
		}
	}
	t.close(top)
	return Node{tree: t}
}
