package history

import (
	"bytes"
	"hash/maphash"
	"slices"

	"github.com/fscan-dev/fscan/internal/files/doctree"
)

// syntax is the notation of a lockfile.
type syntax uint8

const (
	jsonSyntax syntax = iota
	pnpmSyntax
	berrySyntax
	yarnSyntax
)

// pieceKind is what a run of lines is to a lockfile.
type pieceKind uint8

const (
	// frame is whatever is neither of the others: comments and the brackets around sections.
	frame pieceKind = iota
	// heading is a key of the document, such as "packages": or lockfileVersion: '9.0'.
	heading
	// entry is one key of a section, with all that is under it. Yarn's files have only entries.
	entry
)

// piece is a run of whole lines.
type piece struct {
	kind pieceKind
	// text is valid only while its version is being read; its length stays of use.
	text []byte
	hash uint64
	// known is the entry with this text in that section, where that has been looked up.
	known   *knownEntry
	section uint64
}

// syntaxOf tells the notation of a lockfile that is as its manager writes it.
func syntaxOf(base string, content []byte) (s syntax, ok bool) {
	switch {
	case base == "deno.lock": // its sections lie at varying depths
		return 0, false
	case content[0] == '{':
		return jsonSyntax, true
	case base != "yarn.lock":
		return pnpmSyntax, true
	case bytes.Contains(content[:min(len(content), 1024)], []byte("\n__metadata:")):
		return berrySyntax, true
	}
	return yarnSyntax, true
}

// splitter cuts a lockfile into pieces by its indentation alone. That is a guess, for agrees to confirm.
type splitter struct {
	seed                       maphash.Seed
	headingIndent, entryIndent int
	// ahead is what is left of the pieces of the file's previous version. Most come again, in the same order.
	ahead []piece
}

// split appends the pieces of content to pieces.
func split(pieces, previous []piece, seed maphash.Seed, s syntax, content []byte) []piece {
	c := splitter{seed: seed, headingIndent: none, ahead: previous[min(len(previous), 1):]}
	switch s {
	case jsonSyntax:
		c.headingIndent = indentOf(content[bytes.IndexByte(content, '\n')+1:])
		c.entryIndent = 2 * c.headingIndent
	case pnpmSyntax:
		c.headingIndent, c.entryIndent = 0, 2
	case berrySyntax, yarnSyntax:
	}
	pieces = append(pieces, piece{kind: frame}) // so that every entry has a piece before it
	for len(content) > 0 {
		p, ok := c.expected(content)
		if !ok {
			p = c.scan(content)
		}
		pieces, content = append(pieces, p), content[len(p.text):]
	}
	return pieces
}

// expected returns the previous version's next piece if content starts with it, which spares a look at each line.
func (c *splitter) expected(content []byte) (piece, bool) {
	if len(c.ahead) == 0 || len(c.ahead[0].text) >= len(content) {
		return piece{}, false
	}
	p := c.ahead[0]
	p.text = content[:len(p.text)]
	kind, _ := c.kindAt(content)
	_, endsThere := c.kindAt(content[len(p.text):])
	if kind != p.kind || !endsThere || !bytes.HasSuffix(p.text, []byte{'\n'}) || maphash.Bytes(c.seed, p.text) != p.hash {
		return piece{}, false
	}
	c.ahead = c.ahead[1:]
	return p, true
}

// scan returns the piece that content starts with, and finds its place in the previous version again.
func (c *splitter) scan(content []byte) piece {
	end := 0
	for isNext := false; !isNext && end < len(content); {
		length := bytes.IndexByte(content[end:], '\n') + 1
		if length == 0 {
			length = len(content) - end
		}
		end += length
		_, isNext = c.kindAt(content[end:])
	}
	p := piece{text: content[:end], hash: maphash.Bytes(c.seed, content[:end])}
	p.kind, _ = c.kindAt(content)
	const farthest = 200
	if i := slices.IndexFunc(c.ahead[:min(len(c.ahead), farthest)], func(old piece) bool { return old.hash == p.hash }); i >= 0 {
		c.ahead = c.ahead[i+1:]
	}
	return p
}

// kindAt reports whether the line that text begins with starts a piece, and of what kind.
func (c *splitter) kindAt(text []byte) (kind pieceKind, starts bool) {
	indent := indentOf(text[:min(len(text), c.entryIndent+1)])
	if indent > c.entryIndent || indent == len(text) {
		return frame, false
	}
	first := text[indent]
	closes := first == '}' || first == ']'
	switch {
	case first == '\n', first == '\r', first == '#':
		return frame, false
	// YAML writes a long key as "? key", with its value on a line that starts with a colon.
	case indent == c.entryIndent && (closes || first == ':'):
		return frame, false
	case indent == c.entryIndent:
		return entry, true
	case indent == c.headingIndent && !closes && !bytes.HasPrefix(text, []byte("---")):
		return heading, true
	}
	return frame, true
}

func indentOf(line []byte) int {
	indent := 0
	for indent < len(line) && (line[indent] == ' ' || line[indent] == '\t') {
		indent++
	}
	return indent
}

// agrees parses text that was put together from pieces. It returns the key of each entry,
// provided that the parser finds just those headings and entries, on the lines given.
// Then no entry has a bracket or quote open at its end, and each means the same in any company.
func agrees(s syntax, text []byte, headingLines, entryLines []int) (keys []string, ok bool) {
	documents, err := parse(s, text)
	if err != nil || (s != jsonSyntax && hasAnchor(text)) {
		return nil, false
	}
	var headings, entries []int
	for _, document := range documents {
		for node := range document.All() {
			if s == berrySyntax || s == yarnSyntax {
				entries, keys = append(entries, node.Line()), append(keys, node.Key())
				continue
			}
			headings = append(headings, node.Line())
			for child := range node.All() {
				if child.Line() != node.Line() {
					entries, keys = append(entries, child.Line()), append(keys, child.Key())
				}
			}
		}
	}
	return keys, slices.Equal(headings, headingLines) && slices.Equal(entries, entryLines)
}

func parse(s syntax, text []byte) ([]doctree.Node, error) {
	parseOne := doctree.ParseJSON
	switch s {
	case pnpmSyntax, berrySyntax:
		return doctree.ParseYAML(text)
	case yarnSyntax:
		parseOne = doctree.ParseYarn
	case jsonSyntax:
	}
	document, err := parseOne(text)
	return []doctree.Node{document}, err
}

// hasAnchor reports whether YAML may name a value with "&name", through which one entry can change another.
func hasAnchor(text []byte) bool {
	for i := 1; i+1 < len(text); i++ {
		if text[i] == '&' && bytes.IndexByte([]byte(" \t\n[{,"), text[i-1]) >= 0 && text[i+1] != ' ' && text[i+1] != '&' {
			return true
		}
	}
	return false
}
