package doctree

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// ParseJSON parses one JSON value, allowing comments and trailing commas.
// Repeated keys are left to Node.CheckKeys.
func ParseJSON(data []byte) (Node, error) {
	return newTree(data, bytes.Count(data, []byte{':'})+16).parseJSON(data)
}

func (t *tree) parseJSON(data []byte) (Node, error) {
	err := t.readJSON(data)
	if err != nil && !t.isPastLimit() {
		if plain := blankExtensions(data); !bytes.Equal(plain, data) {
			t = &tree{source: string(plain), records: t.records[:0], keepsSpans: t.keepsSpans}
			err = t.readJSON(plain)
		}
	}
	if err != nil {
		return Node{}, err
	}
	return Node{tree: t}, nil
}

func (t *tree) readJSON(data []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var (
		open            []int
		key             string
		keyStart        int
		wantKey, hasKey bool
		line, counted   = 1, 0
	)
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return t.jsonError(err)
		}
		kind, end := token.Kind(), int(decoder.InputOffset())
		// Only white space and a separator lie between two tokens.
		start, tokenLine := counted, line
		for ; data[start] <= ' ' || data[start] == ',' || data[start] == ':'; start++ {
			if data[start] == '\n' {
				tokenLine++
			}
		}
		nodeLine := tokenLine
		if hasKey {
			nodeLine = line
		} else {
			keyStart = start
		}
		line, counted = tokenLine, end

		switch kind {
		case '{', '[':
			if len(open) == MaxDepth {
				return errTooDeep(line)
			}
			shape := Map
			if kind == '[' {
				shape = List
			}
			open = append(open, t.add(shape, key, "", nodeLine))
		case '}', ']':
			t.close(open[len(open)-1])
			if t.keepsSpans {
				t.spans[open[len(open)-1]].End = end
			}
			open = open[:len(open)-1]
		case '"':
			text := t.source[start+1 : end-1]
			if bytes.IndexByte(data[start:end], '\\') >= 0 {
				text = token.String()
			}
			if wantKey {
				key, wantKey, hasKey = text, false, true
				continue
			}
			t.add(Scalar, key, text, nodeLine)
		case 'n':
			t.add(Scalar, key, "", nodeLine)
		default:
			t.add(Scalar, key, t.source[start:end], nodeLine)
		}
		if last := &t.records[len(t.records)-1]; last.kind == Scalar && kind != '}' && kind != ']' {
			last.quoted, last.literal = kind == '"', kind != '"'
		}
		if t.keepsSpans && len(t.spans) < len(t.records) {
			t.spans = append(t.spans, Span{KeyStart: keyStart, Start: start, End: end})
		}
		if t.isPastLimit() {
			return errTooManyValues(line)
		}
		if len(open) == 0 {
			break
		}
		key, hasKey, wantKey = "", false, t.records[open[len(open)-1]].kind == Map
	}
	if rest := strings.TrimLeft(t.source[counted:], " \t\r\n"); rest != "" {
		return &Error{Line: t.lineAt(len(data) - len(rest)), Message: "invalid JSON: text follows the end of the document"}
	}
	return nil
}

func (t *tree) lineAt(offset int) int {
	return 1 + strings.Count(t.source[:min(offset, len(t.source))], "\n")
}

func (t *tree) lastLine() int { return t.lineAt(len(strings.TrimRight(t.source, " \t\r\n"))) }

func (t *tree) jsonError(err error) error {
	var syntax *jsontext.SyntacticError
	if errors.Is(err, io.ErrUnexpectedEOF) || !errors.As(err, &syntax) ||
		strings.TrimSpace(t.source[min(int(syntax.ByteOffset), len(t.source)):]) == "" {
		return errTruncated(t.lastLine())
	}
	return &Error{Line: t.lineAt(int(syntax.ByteOffset)), Message: "invalid JSON: " + syntax.Err.Error()}
}

// blankExtensions returns a copy of data with spaces in place of comments and
// trailing commas, so that offsets and lines stay. The hujson library does the
// same several times slower than the whole parse; FuzzJSON holds the two equal.
func blankExtensions(data []byte) []byte {
	text, out := string(data), bytes.Clone(data)
	comma, afterValue := -1, false
	for i := 0; i < len(out); i++ {
		switch c := out[i]; c {
		case ' ', '\t', '\r', '\n':
			continue
		case '/':
			if size := commentSize(out[i:]); size > 0 {
				for j := i; j < i+size; j++ {
					if out[j] != '\n' {
						out[j] = ' '
					}
				}
				continue
			}
		case ',':
			if afterValue {
				comma, afterValue = i, false
				continue
			}
		case '}', ']':
			if comma >= 0 {
				out[comma] = ' '
			}
		case '"':
			i = closingQuote(text, i)
		}
		comma, afterValue = -1, i < len(out) && out[i] != '{' && out[i] != '[' && out[i] != ','
	}
	return out
}

// closingQuote returns the index of the quote that ends the string opened at
// s[open], or len(s).
func closingQuote(s string, open int) int {
	for i := open + 1; ; i++ {
		next := strings.IndexByte(s[i:], '"')
		if next < 0 {
			return len(s)
		}
		i += next
		backslashes := 0
		for s[i-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return i
		}
	}
}

// commentSize measures the comment that data starts with. One that is never
// closed keeps its last byte, so that the parse fails.
func commentSize(data []byte) int {
	switch {
	case bytes.HasPrefix(data, []byte("//")):
		if end := bytes.IndexByte(data, '\n'); end >= 0 {
			return end
		}
		return len(data)
	case bytes.HasPrefix(data, []byte("/*")):
		if end := bytes.Index(data[2:], []byte("*/")); end >= 0 {
			return end + 4
		}
		data[len(data)-1] = '/'
		return len(data) - 1
	}
	return 0
}
