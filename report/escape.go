package report

import (
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/fscan-dev/fscan/internal/plaintext"
)

// clip shortens s to at most limit bytes, marking the cut.
func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	end := limit - len("…")
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end] + "…"
}

// percentEncode encodes every byte of s but ASCII letters, digits and keep.
func percentEncode(s, keep string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		if isAlphanumeric(rune(c)) || strings.IndexByte(keep, c) >= 0 {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// linkTarget returns address in a form that can stand in a Markdown link, an
// HTML attribute or a URI field, or "" if it is not an http or https address.
func linkTarget(address string) string {
	const longest = 2000
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || len(address) > longest {
		return ""
	}
	if _, err := url.QueryUnescape(u.RawQuery); err != nil || percentEncode(u.Host, "-.:_") != u.Host {
		return ""
	}
	return percentEncode(u.String(), "-._~:/?#@&=+,;%")
}

// markdownText returns s as Markdown that shows exactly s.
func markdownText(s string) string {
	var b strings.Builder
	for i, word := range strings.Fields(plaintext.Line(s)) {
		if i > 0 {
			b.WriteByte(' ')
		}
		if autolinks(word) {
			core := strings.TrimRight(word, ".,;:")
			b.WriteString(markdownCode(core) + word[len(core):])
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
	if marker, _, _ := strings.Cut(rest, " "); digits != "" && (marker == "." || marker == ")") || strings.IndexAny(text, "-+=") == 0 {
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
		if '0' <= c && c <= '9' && (strings.HasSuffix(lower[:i], "#") || strings.HasSuffix(lower[:i], "!") || strings.HasSuffix(lower[:i], "gh-")) {
			return true
		}
	}
	return false
}

// markdownCode returns s as inline code that is also safe in a table's cell.
func markdownCode(s string) string {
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
		case r >= utf8.RuneSelf || isAlphanumeric(r) || strings.ContainsRune(" -/=,", r):
			b.WriteRune(r)
		default:
			fmt.Fprintf(&b, "&#%d;", r)
		}
	}
	return "<code>" + b.String() + "</code>"
}

// markdownLink links text to address, if that is a web address.
func markdownLink(text, address string) string {
	if target := linkTarget(address); target != "" {
		return "[" + markdownText(text) + "](" + target + ")"
	}
	return markdownText(text)
}
