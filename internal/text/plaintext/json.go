package plaintext

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// WriteJSON writes v as indented JSON that is safe to print to a terminal or a
// CI log. Only the spelling of strings changes, never their value.
func WriteJSON[T any](w io.Writer, v T) error {
	err := json.MarshalWrite(escaper{w}, v, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err == nil {
		_, err = io.WriteString(w, "\n")
	}
	return err
}

// escaper lets a large report go out in pieces. The encoder ends each between two
// tokens, so no string is cut.
type escaper struct{ w io.Writer }

func (e escaper) Write(encoded []byte) (int, error) {
	return len(encoded), WriteEncodedJSON(e.w, encoded)
}

// WriteEncodedJSON is WriteJSON for text that another encoder wrote.
func WriteEncodedJSON(w io.Writer, encoded []byte) error {
	written := 0
	for i := 0; i < len(encoded); i++ {
		if c := encoded[i]; c < 0x7f && c != '#' {
			continue
		}
		r, size := utf8.DecodeRune(encoded[i:])
		command := bytes.HasPrefix(encoded[i:], []byte("##[")) || bytes.HasPrefix(encoded[i:], []byte("##vso["))
		if command || r != utf8.RuneError && isActive(r) {
			if _, err := fmt.Fprintf(w, `%s\u%04x`, encoded[written:i], r); err != nil {
				return err
			}
			written = i + size
		}
		i += size - 1
	}
	_, err := w.Write(encoded[written:])
	return err
}
