package history

import (
	"bytes"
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
	text []byte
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

// split cuts a lockfile into pieces by its indentation alone, and appends them to pieces.
// That is a guess, for agrees to confirm.
func split(pieces []piece, s syntax, content []byte) []piece {
	headingIndent, entryIndent := none, 0
	switch s {
	case jsonSyntax:
		headingIndent = indentOf(content[bytes.IndexByte(content, '\n')+1:])
		entryIndent = 2 * headingIndent
	case pnpmSyntax:
		headingIndent, entryIndent = 0, 2
	case berrySyntax, yarnSyntax:
	}
	start, kind := 0, frame
	for offset := 0; offset < len(content); {
		line := content[offset:]
		// Most lines lie inside an entry, and need no look past the entry's own indentation.
		if indent := indentOf(line[:min(len(line), entryIndent+1)]); indent <= entryIndent && indent < len(line) {
			if next, starts := kindOfLine(line[indent:], indent == headingIndent, indent == entryIndent); starts {
				pieces = append(pieces, piece{kind, content[start:offset]})
				start, kind = offset, next
			}
		}
		end := bytes.IndexByte(line, '\n')
		if end < 0 {
			break
		}
		offset += end + 1
	}
	return append(pieces, piece{kind, content[start:]})
}

func indentOf(line []byte) int {
	indent := 0
	for indent < len(line) && (line[indent] == ' ' || line[indent] == '\t') {
		indent++
	}
	return indent
}

// kindOfLine reports whether a line, given without its indentation, starts a piece.
func kindOfLine(text []byte, atHeadings, atEntries bool) (kind pieceKind, starts bool) {
	closes := text[0] == '}' || text[0] == ']'
	switch {
	case text[0] == '\n', text[0] == '\r', text[0] == '#':
		return frame, false
	case atEntries:
		// YAML writes a long key as "? key", with its value on a line that starts with a colon.
		return entry, !closes && text[0] != ':'
	case atHeadings && !closes && !bytes.HasPrefix(text, []byte("---")):
		return heading, true
	}
	return frame, true
}

// agrees parses text that was put together from pieces. It returns the key of each entry,
// provided that the parser finds just those headings and entries, on the lines given.
// Then no entry has a bracket or quote open at its end, and each means the same in any company.
func agrees(s syntax, text []byte, headingLines, entryLines []int) (keys []string, ok bool) {
	documents, err := parse(s, text)
	if err != nil || s != jsonSyntax && hasAnchor(text) {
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
