package doctree

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// ParseYarn parses the syntax of Yarn 1's lockfile: "key value" lines, and maps
// opened by "key:" and held together by indentation. A top-level key is given as
// written, since it is a list of patterns.
func ParseYarn(data []byte) (Node, error) {
	t := newTree(data, bytes.Count(data, []byte{'\n'})+2)
	// A level's indent is that of its keys, or -1 before the first of them.
	type level struct{ index, indent, parentIndent int }
	open := []level{{t.add(Map, "", "", 1), -1, -1}}
	for next, line := 0, 1; next < len(data); line++ {
		start, end := next, len(data)
		if i := strings.IndexByte(t.source[start:], '\n'); i >= 0 {
			end = start + i
		}
		next = end + 1
		at := skipBlanks(t.source[:end], start)
		for end > at && data[end-1] <= ' ' {
			end--
		}
		if at == end || data[at] == '#' {
			continue
		}
		indent := at - start
		for indent <= open[len(open)-1].parentIndent {
			t.close(open[len(open)-1].index)
			open = open[:len(open)-1]
		}
		current := &open[len(open)-1]
		if current.indent < 0 {
			current.indent = indent
		}
		key, value, opens, ok := yarnLine(t.source[:end], at, len(open) == 1)
		switch {
		case !ok && next > len(data):
			return Node{}, errTruncated(line)
		case !ok || indent != current.indent:
			return Node{}, &Error{Line: line, Message: "invalid yarn.lock syntax"}
		case t.isPastLimit():
			return Node{}, errTooManyValues(line)
		case !opens:
			t.add(Scalar, key, value, line)
		case len(open) == MaxDepth:
			return Node{}, errTooDeep(line)
		default:
			open = append(open, level{t.add(Map, key, "", line), -1, indent})
		}
	}
	for _, l := range slices.Backward(open) {
		t.close(l.index)
	}
	return Node{tree: t}, nil
}

func skipBlanks(s string, at int) int {
	for at < len(s) && (s[at] == ' ' || s[at] == '\t') {
		at++
	}
	return at
}

// yarnLine reads the line that starts at s[at] and ends with s.
func yarnLine(s string, at int, top bool) (key, value string, opens, ok bool) {
	end := len(s)
	if top {
		header := s[at:]
		if i := strings.Index(header, " #"); i >= 0 && !strings.HasSuffix(header, `":`) {
			header = strings.TrimRight(header[:i], " \t")
		}
		return strings.TrimSuffix(header, ":"), "", true, len(header) > 1 && header[len(header)-1] == ':'
	}
	if s[at] == '"' || s[at] == '\'' {
		if key, at, ok = yarnString(s, at); !ok {
			return key, value, false, false
		}
	} else {
		start := at
		for at < end && s[at] > ' ' && s[at] != ':' {
			at++
		}
		key = s[start:at]
	}
	colon := at < end && s[at] == ':'
	if colon {
		at++
	}
	switch at = skipBlanks(s, at); {
	case at == end || s[at] == '#':
		return key, value, true, colon
	case s[at] == '"' || s[at] == '\'':
		value, at, ok = yarnString(s, at)
		at = skipBlanks(s, at)
		return key, value, false, ok && (at == end || s[at] == '#')
	}
	text, _, _ := strings.Cut(s[at:], " #")
	return key, strings.TrimRight(text, " \t"), false, true
}

// yarnString reads the quoted string at s[open] and returns where it ends.
func yarnString(s string, open int) (text string, end int, ok bool) {
	if s[open] == '\'' {
		text, _, ok = strings.Cut(s[open+1:], "'")
		return text, open + len(text) + 2, ok
	}
	closing := closingQuote(s, open)
	if closing == len(s) {
		return "", len(s), false
	}
	if strings.IndexByte(s[open:closing], '\\') >= 0 {
		if unescaped, err := strconv.Unquote(s[open : closing+1]); err == nil {
			return unescaped, closing + 1, true
		}
	}
	return s[open+1 : closing], closing + 1, true
}
