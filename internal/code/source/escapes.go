package source

import (
	"bytes"
	"strconv"
)

// spellOut replaces the escapes that stand for a letter of a name, as in t\u0065mplate, so that
// searches find the name. The code means the same, and keeps its lines.
func spellOut(text []byte) []byte {
	// It only shrinks, so it is rewritten in place.
	plain := text[:0]
	for {
		i := bytes.IndexByte(text, '\\')
		if i < 0 || i == len(text)-1 {
			return append(plain, text...)
		}
		if letter, length := escapedLetter(text[i:]); length > 0 {
			plain = append(append(plain, text[:i]...), letter)
			text = text[i+length:]
		} else {
			plain = append(plain, text[:i+2]...)
			text = text[i+2:]
		}
	}
}

// escapedLetter reads the escape that text starts with. Its length is 0 if it is no such letter.
func escapedLetter(text []byte) (letter byte, length int) {
	const longest = 16
	var digits []byte
	switch end := bytes.IndexByte(text[:min(len(text), longest)], '}'); {
	case bytes.HasPrefix(text, []byte(`\u{`)) && end > 0:
		digits, length = text[3:end], end+1
	case text[1] == 'u' && len(text) >= 6:
		digits, length = text[2:6], 6
	case text[1] == 'x' && len(text) >= 4:
		digits, length = text[2:4], 4
	default:
		return 0, 0
	}
	// In a template or a regular expression, a bare $ would mean something else.
	code, err := strconv.ParseUint(string(digits), 16, 7)
	if err != nil || code == '$' || !IsWordByte(byte(code)) {
		return 0, 0
	}
	return byte(code), length
}
