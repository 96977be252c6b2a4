package report

import (
	"io"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

func writeJSON(w io.Writer, r *Report) error {
	return plaintext.WriteJSON(w, r)
}
