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
	out := &jsonEscaper{w: w}
	err := json.MarshalWrite(out, v, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err != nil {
		return err
	}
	return WriteEncodedJSON(w, append(out.pending, '\n'))
}

// jsonEscaper works on whole lines, since no JSON string spans two.
type jsonEscaper struct {
	w       io.Writer
	pending []byte
}

func (e *jsonEscaper) Write(p []byte) (int, error) {
	end := bytes.LastIndexByte(p, '\n') + 1
	if end > 0 {
		e.pending = append(e.pending, p[:end]...)
		if err := WriteEncodedJSON(e.w, e.pending); err != nil {
			return 0, err
		}
		e.pending = e.pending[:0]
	}
	e.pending = append(e.pending, p[end:]...)
	return len(p), nil
}

// WriteEncodedJSON is WriteJSON for whole lines that another encoder wrote.
func WriteEncodedJSON(w io.Writer, lines []byte) error {
	written := 0
	for i := 0; i < len(lines); i++ {
		if c := lines[i]; c < 0x7f && c != '#' {
			continue
		}
		r, size := utf8.DecodeRune(lines[i:])
		command := bytes.HasPrefix(lines[i:], []byte("##[")) || bytes.HasPrefix(lines[i:], []byte("##vso["))
		if command || r != utf8.RuneError && isActive(r) {
			if _, err := fmt.Fprintf(w, `%s\u%04x`, lines[written:i], r); err != nil {
				return err
			}
			written = i + size
		}
		i += size - 1
	}
	_, err := w.Write(lines[written:])
	return err
}
