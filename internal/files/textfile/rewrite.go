package textfile

import (
	"bytes"
	"errors"
	"slices"

	"golang.org/x/text/encoding/unicode"
)

// LineEnding returns the line ending that a text uses.
func LineEnding(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// Rewrite changes the text that Decode finds in data, and encodes the result as data was.
func Rewrite(data []byte, change func(text []byte) ([]byte, error)) ([]byte, error) {
	text, err := Decode(data)
	if err != nil {
		return nil, err
	}
	changed, err := change(text)
	if err != nil {
		return nil, err
	}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		utf16 := unicode.UTF16(order, unicode.UseBOM)
		if same, _ := utf16.NewEncoder().Bytes(text); len(data) > 0 && bytes.Equal(same, data) {
			return utf16.NewEncoder().Bytes(changed)
		}
	}
	if marks, ok := bytes.CutSuffix(data, text); ok && len(bytes.Trim(marks, "\ufeff")) == 0 {
		return slices.Concat(marks, changed), nil
	}
	return nil, errors.New("its encoding or line endings cannot be kept; save it as UTF-8, with LF or CRLF")
}

// LineFeeds ends each line with a line feed alone, which undoes what git may do to a file on checkout.
func LineFeeds(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
