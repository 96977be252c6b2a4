// Package markdown keeps text from lockfiles and advisories inert in Markdown.
package markdown

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Text returns s as Markdown that shows exactly s.
func Text(s string) string {
	var b strings.Builder
	for i, word := range strings.Fields(plaintext.Line(s)) {
		if i > 0 {
			b.WriteByte(' ')
		}
		if autolinks(word) {
			core := strings.TrimRight(word, ".,;:")
			b.WriteString(Code(core) + word[len(core):])
			continue
		}
		for _, r := range word {
			switch r {
			case '<':
				b.WriteString("&lt;")
			case '>':
				b.WriteString("&gt;")
			case '&':
				b.WriteString("&amp;")
			case '\\', '`', '*', '_', '[', ']', '|', '~', '$', '#':
				b.WriteByte('\\')
				b.WriteRune(r)
			default:
				b.WriteRune(r)
			}
		}
	}
	// At the start of a line, "-", "+", "=", "1." and "1)" open a block.
	text := b.String()
	rest := strings.TrimLeft(text, "0123456789")
	digits := text[:len(text)-len(rest)]
	marker, _, _ := strings.Cut(rest, " ")
	isNumbered := digits != "" && (marker == "." || marker == ")")
	if isNumbered || strings.IndexAny(text, "-+=") == 0 {
		return digits + `\` + rest
	}
	return text
}

// autolinks reports whether GitHub or GitLab may make a link, a mention or an
// issue reference of word. They do so after escapes are read, but never in code.
func autolinks(word string) bool {
	lower := strings.ToLower(word)
	if strings.Contains(word, "@") || strings.Contains(word, "://") || strings.Contains(lower, "www.") {
		return true
	}
	for i, c := range []byte(lower) {
		isDigit, before := '0' <= c && c <= '9', lower[:i]
		if isDigit && (strings.HasSuffix(before, "#") || strings.HasSuffix(before, "!") || strings.HasSuffix(before, "gh-")) {
			return true
		}
	}
	return false
}

// Code returns s as inline code that is also safe in a table's cell.
func Code(s string) string {
	s = plaintext.Line(s)
	if strings.TrimSpace(s) == "" {
		return ""
	}
	if !strings.ContainsAny(s, "`|<\\[") {
		return "`" + s + "`"
	}
	// Parsers disagree about these characters in a code span, but not about entities.
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '@':
			// Mail addresses are linked even here, unless a word joiner parts them.
			b.WriteString("&#64;&#8288;")
		case r >= utf8.RuneSelf || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" -/=,", r):
			b.WriteRune(r)
		default:
			fmt.Fprintf(&b, "&#%d;", r)
		}
	}
	return "<code>" + b.String() + "</code>"
}
