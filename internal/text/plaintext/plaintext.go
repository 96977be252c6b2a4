// Package plaintext keeps text from lockfiles and advisories inert wherever it
// is printed: in a terminal, a CI log or a shell command.
package plaintext

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Line returns s as one line that neither a terminal nor a CI runner acts on.
// Line breaks and tabs become spaces; other controls are spelled out.
func Line(s string) string {
	if strings.IndexFunc(s, isActive) >= 0 {
		var b strings.Builder
		for _, r := range s {
			switch {
			case r == '\n' || r == '\r' || r == '\t':
				b.WriteByte(' ')
			case r != utf8.RuneError && isActive(r):
				fmt.Fprintf(&b, `\u%04x`, r)
			default:
				b.WriteRune(r)
			}
		}
		s = b.String()
	}
	// GitHub's runner obeys "##[" anywhere, and "::" at the start of a line, which
	// wrapping can make of any word. Azure's obeys "##vso[".
	s = strings.ReplaceAll(s, "##[", "## [")
	s = strings.ReplaceAll(s, "##vso[", "## vso[")
	if !strings.Contains(s, "::") {
		return s
	}
	var b strings.Builder
	wordStart := true
	for i, r := range s {
		b.WriteRune(r)
		if wordStart && strings.HasPrefix(s[i:], "::") {
			b.WriteByte('\\')
		}
		wordStart = unicode.IsSpace(r)
	}
	return b.String()
}

// isActive reports whether r can move the cursor or reorder what is shown.
func isActive(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == utf8.RuneError || r == '\u2028' || r == '\u2029' ||
		unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// ShellWord quotes s, if it needs it, as one word of a POSIX shell command.
func ShellWord(s string) string {
	special := func(r rune) bool {
		return r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("@%+=:,./_-", r)
	}
	if s != "" && strings.IndexFunc(s, special) < 0 {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// Count returns n with its noun, as in "1 finding" or "1,200 advisories".
func Count(n int, singular string) string {
	switch {
	case n == 1:
		return "1 " + singular
	case strings.HasSuffix(singular, "ry") || strings.HasSuffix(singular, "cy"):
		return Number(n) + " " + singular[:len(singular)-1] + "ies"
	}
	return Number(n) + " " + singular + "s"
}

// FirstThree returns "a, b", or past three "a, b, c and 5 more".
func FirstThree(names []string) string {
	const shown = 3
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// Number returns n with a comma between thousands.
func Number(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}

// Duration returns d in whole minutes, in hours from one, or in days from two.
func Duration(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d >= 2*day:
		return Count(int(d/day), "day")
	case d >= time.Hour:
		return Count(int(d/time.Hour), "hour")
	}
	return Count(int(d/time.Minute), "minute")
}
