package doctree

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"
)

// subsetParser reads the YAML that pnpm, Yarn and formatters write, over twenty
// times faster than the library. Each method returns false on meeting anything
// else, valid or not, and the library then reads the whole file. FuzzYAML holds
// the two equal.
type subsetParser struct {
	*tree
	// at is the next byte to read, in the line that spans start to end.
	at, start, end int
	// nextStart is where the following line starts.
	nextStart, line int
	// indent is the column of the node being read; -1 where a document ends.
	indent int
}

func parseYAMLSubset(data []byte) ([]Node, bool) {
	if !isPlainText(data) {
		return nil, false
	}
	p := subsetParser{tree: newTree(data, bytes.Count(data, []byte{'\n'})*9/8+16)}
	var documents []Node
	for p.nextLine(); p.at < len(p.source); {
		if p.indent < 0 {
			if p.source[p.at:p.end] != "---" {
				return nil, false
			}
			p.nextLine()
			continue
		}
		documents = append(documents, Node{p.tree, uint32(len(p.records))})
		if !p.startsPair() || !p.mapping("", p.line, 0) || p.indent >= 0 {
			return nil, false
		}
	}
	return documents, true
}

// isPlainText reports whether data is UTF-8 with no tabs or other control
// characters, and no line breaks but LF and CRLF.
func isPlainText(data []byte) bool {
	for i := 0; i < len(data); i++ {
		if c := data[i]; ' ' <= c && c <= '~' || c == '\n' || bytes.HasPrefix(data[i:], []byte("\r\n")) {
			continue
		}
		r, size := utf8.DecodeRune(data[i:])
		if size == 1 || r < 0xa0 || strings.ContainsRune("\u2028\u2029\ufeff\ufffe\uffff", r) {
			return false
		}
		i += size - 1
	}
	return true
}

// rawLine moves to the next line, past its indentation.
func (p *subsetParser) rawLine() bool {
	s := p.source
	if p.nextStart >= len(s) {
		p.at, p.start, p.end, p.indent = len(s), len(s), len(s), -1
		return false
	}
	start, end := p.nextStart, len(s)
	if i := strings.IndexByte(s[start:], '\n'); i >= 0 {
		end = start + i
	}
	p.nextStart = end + 1
	if end > start && s[end-1] == '\r' {
		end--
	}
	p.at, p.start, p.end = start, start, end
	p.line++
	p.skipSpaces()
	p.indent = p.at - start
	return true
}

// nextLine moves to the next line that has content.
func (p *subsetParser) nextLine() {
	for p.rawLine() && (p.at == p.end || p.source[p.at] == '#') {
	}
	p.noteMarker()
}

func (p *subsetParser) noteMarker() {
	if rest := p.source[p.at:p.end]; p.indent == 0 && (strings.HasPrefix(rest, "---") || strings.HasPrefix(rest, "...")) {
		p.indent = -1
	}
}

func (p *subsetParser) skipSpaces() {
	s, at := p.source[:p.end], p.at
	for at < len(s) && s[at] == ' ' {
		at++
	}
	p.at = at
}

// lineDone skips spaces and reports whether at most a comment is left.
func (p *subsetParser) lineDone() bool {
	p.skipSpaces()
	return p.at == p.end || p.source[p.at] == '#' && p.source[p.at-1] == ' '
}

// indicator reports whether the next byte is c, followed by a space or the line's end.
func (p *subsetParser) indicator(c byte) bool {
	return p.at < p.end && p.source[p.at] == c && (p.at+1 == p.end || p.source[p.at+1] == ' ')
}

// simpleKey passes over YAML's limit of 1,024 characters, as Yarn 2 and early 3 did in writing.
func (p *subsetParser) simpleKey(inFlow bool) (string, bool) {
	start := p.at
	key, ok := p.scalar(inFlow)
	if !ok || !p.indicator(':') || p.source[start] == '<' {
		return "", false
	}
	p.at++
	return key, true
}

func (p *subsetParser) startsPair() bool {
	if p.indicator('?') {
		return true
	}
	at := p.at
	_, ok := p.simpleKey(false)
	p.at = at
	return ok
}

// node reads whatever starts at the current position, and the lines it spans.
func (p *subsetParser) node(key string, line, depth int) bool {
	p.indent = p.at - p.start
	if p.indicator('-') {
		return p.sequence(key, line, depth)
	}
	if p.startsPair() {
		return p.mapping(key, line, depth)
	}
	return p.inline(key, line, depth)
}

func (p *subsetParser) inline(key string, line, depth int) bool {
	if !p.value(key, line, depth, false) || !p.lineDone() {
		return false
	}
	p.nextLine()
	return true
}

func (p *subsetParser) mapping(key string, line, depth int) bool {
	if depth >= MaxDepth {
		return false
	}
	index, indent := p.add(Map, key, "", line), p.indent
	for p.indent == indent {
		if !p.pair(indent, depth+1) {
			return false
		}
	}
	p.close(index)
	return p.indent < indent
}

func (p *subsetParser) pair(indent, depth int) bool {
	line, explicit := p.line, p.indicator('?')
	var key string
	var ok bool
	if explicit {
		key, ok = p.explicitKey(indent)
	} else {
		key, ok = p.simpleKey(false)
	}
	switch {
	case !ok || p.isPastLimit():
		return false
	case p.lineDone():
		p.nextLine()
		if p.indent > indent || p.indent == indent && p.indicator('-') {
			return p.node(key, line, depth)
		}
		p.add(Scalar, key, "", line)
		return true
	case explicit:
		return p.node(key, line, depth)
	case p.source[p.at] == '|':
		return p.literal(key, indent)
	}
	return p.inline(key, line, depth)
}

// explicitKey reads "? key" and the ":" that starts the next line.
func (p *subsetParser) explicitKey(indent int) (string, bool) {
	p.at++
	if p.lineDone() || p.source[p.at] == '<' {
		return "", false
	}
	key, ok := p.scalar(false)
	if !ok || !p.lineDone() {
		return "", false
	}
	p.nextLine()
	ok = p.indent == indent && p.indicator(':')
	p.at++
	return key, ok
}

func (p *subsetParser) sequence(key string, line, depth int) bool {
	if depth >= MaxDepth {
		return false
	}
	index, indent := p.add(List, key, "", line), p.indent
	for p.indent == indent && p.indicator('-') {
		p.at++
		if p.lineDone() || !p.node("", p.line, depth+1) {
			return false
		}
	}
	p.close(index)
	return p.indent <= indent
}

// literal reads a "|" or "|-" block, as pnpm writes for long deprecation notices.
func (p *subsetParser) literal(key string, parent int) bool {
	header, line := p.source[p.at:p.end], p.line
	if header != "|" && header != "|-" || !p.rawLine() || p.at == p.end || p.indent <= parent {
		return false
	}
	var text []byte
	for indent, more := p.indent, true; more && (p.indent >= indent || p.at == p.end); more = p.rawLine() {
		if p.nextStart > len(p.source) {
			return false
		}
		text = append(append(text, p.source[min(p.start+indent, p.end):p.end]...), '\n')
	}
	if text = bytes.TrimRight(text, "\n"); header == "|" {
		text = append(text, '\n')
	}
	p.add(Scalar, key, string(text), line)
	if p.at < p.end && p.source[p.at] == '#' {
		p.nextLine()
	}
	p.noteMarker()
	return true
}

// value reads a scalar or a flow collection.
func (p *subsetParser) value(key string, line, depth int, inFlow bool) bool {
	if p.isPastLimit() {
		return false
	}
	switch p.source[p.at] {
	case '{':
		return p.flow(Map, '}', key, line, depth)
	case '[':
		return p.flow(List, ']', key, line, depth)
	}
	isQuoted := p.source[p.at] == '"' || p.source[p.at] == '\''
	text, ok := p.scalar(inFlow)
	index := p.add(Scalar, key, text, line)
	p.records[index].quoted = isQuoted
	return ok
}

func (p *subsetParser) flow(kind Kind, closer byte, key string, line, depth int) bool {
	if depth >= MaxDepth {
		return false
	}
	index := p.add(kind, key, "", line)
	for p.at++; p.nextToken(); {
		if p.source[p.at] == closer {
			p.at++
			p.close(index)
			return true
		}
		itemKey, itemLine, ok := "", p.line, true
		if kind == Map {
			itemKey, ok = p.simpleKey(true)
		}
		if !ok || !p.nextToken() || !p.value(itemKey, itemLine, depth+1, true) || !p.nextToken() {
			return false
		}
		if p.source[p.at] == ',' {
			p.at++
		} else if p.source[p.at] != closer {
			return false
		}
	}
	return false
}

// nextToken skips white space inside a flow collection.
func (p *subsetParser) nextToken() bool {
	if !p.lineDone() {
		return true
	}
	p.nextLine()
	return p.indent > 0
}

// scalar reads a plain or quoted scalar that ends on the current line.
func (p *subsetParser) scalar(inFlow bool) (string, bool) {
	s, start := p.source[:p.end], p.at
	switch s[start] {
	case '"', '\'':
		return p.quoted()
	case '?', ':', ',', '[', ']', '{', '}', '#', '&', '*', '!', '|', '>', '%', '@', '`':
		return "", false
	case '-':
		if p.indicator('-') {
			return "", false
		}
	}
	end := skipPlain(s, start+1)
	for ; end < len(s); end = skipPlain(s, end+1) {
		c := s[end]
		endsKey := c == ':' && (end+1 == len(s) || s[end+1] == ' ')
		startsComment := c == '#' && s[end-1] == ' '
		endsItem := inFlow && c != ':' && c != '#'
		if endsKey || startsComment || endsItem {
			break
		}
	}
	for s[end-1] == ' ' {
		end--
	}
	p.at = end
	return s[start:end], true
}

// mayEndPlain leaves out "?". YAML 1.2 allows it in a flow collection, and pnpm
// writes it there in addresses, though the library refuses it.
var mayEndPlain = [256]bool{':': true, '#': true, ',': true, '[': true, ']': true, '{': true, '}': true}

// skipPlain returns the first place from i on that may end a plain scalar.
func skipPlain(s string, i int) int {
	for i < len(s) && !mayEndPlain[s[i]] {
		i++
	}
	return i
}

func (p *subsetParser) quoted() (string, bool) {
	s, quote, start := p.source[:p.end], p.source[p.at], p.at+1
	for end, doubled := start, false; ; end, doubled = end+2, true {
		i := strings.IndexByte(s[end:], quote)
		if i < 0 {
			return "", false
		}
		end += i
		p.at = end + 1
		switch {
		case quote == '"':
			if strings.IndexByte(s[start:end], '\\') >= 0 {
				return p.escaped(start)
			}
			return s[start:end], true
		case end+1 < len(s) && s[end+1] == quote:
		case doubled:
			return strings.ReplaceAll(s[start:end], "''", "'"), true
		default:
			return s[start:end], true
		}
	}
}

// escaped reads the rest of a double-quoted scalar, with the escapes that YAML
// and Go have in common.
func (p *subsetParser) escaped(start int) (string, bool) {
	var text []byte
	rest := p.source[start:p.end]
	for !strings.HasPrefix(rest, `"`) {
		r, _, tail, err := strconv.UnquoteChar(rest, '"')
		if err != nil || rest[0] == '\\' && rest[1] >= '0' && rest[1] <= '7' {
			return "", false
		}
		text, rest = utf8.AppendRune(text, r), tail
	}
	p.at = p.end - len(rest) + 1
	return string(text), true
}
