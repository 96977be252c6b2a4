package render

import (
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/fscan-dev/fscan/internal/lists"
	"github.com/fscan-dev/fscan/internal/text/markdown"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Clip shortens s to at most limit bytes, marking the cut.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	end := limit - len("…")
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end] + "…"
}

// PercentEncode encodes every byte of s but ASCII letters, digits and keep.
func PercentEncode(s, keep string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		if IsAlphanumeric(rune(c)) || strings.IndexByte(keep, c) >= 0 {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}

func IsAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// LinkTarget returns address in a form that can stand in a Markdown link, an
// HTML attribute or a URI field, or "" if it is not an http or https address.
func LinkTarget(address string) string {
	const longest = 2000
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || len(address) > longest {
		return ""
	}
	if _, err := url.QueryUnescape(u.RawQuery); err != nil || PercentEncode(u.Host, "-.:_") != u.Host {
		return ""
	}
	return PercentEncode(u.String(), "-._~:/?#@&=+,;%")
}

// MarkdownLink links text to address, if that is a web address.
func MarkdownLink(text, address string) string {
	if target := LinkTarget(address); target != "" {
		return "[" + markdown.Text(text) + "](" + target + ")"
	}
	return markdown.Text(text)
}

// SplitCode cuts one of fscan's messages at the backticks around its commands, so
// that the parts at odd places are code. Only whole words count as code.
func SplitCode(message string) []string {
	var parts []string
	for {
		before, rest, _ := strings.Cut(message, "`")
		code, after, closed := strings.Cut(rest, "`")
		startsWord := before == "" && len(parts) == 0 || strings.HasSuffix(before, " ")
		endsWord := after == "" || strings.IndexAny(after, " .,;:)") == 0
		if !closed || !startsWord || !endsWord {
			return append(parts, message)
		}
		parts, message = append(parts, before, code), after
	}
}

// SomeOf returns "a", "a and b", "a, b and c", or past limit "a, b and 5 more".
func SomeOf(names []string, limit int) string {
	names, more := lists.FirstFew(names, limit)
	switch last := len(names) - 1; {
	case more > 0:
		return strings.Join(names, ", ") + " and " + plaintext.Number(more) + " more"
	case last > 0:
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}
