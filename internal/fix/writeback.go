package fix

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/fscan-dev/fscan/internal/files/atomicfile"
	"github.com/fscan-dev/fscan/internal/fix/manager"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
)

// writeBack writes all of changed or none of it, and none if any file that the
// fix was worked out from no longer reads as it did. A nil text is an absent file.
func writeBack(read, changed map[string][]byte) error {
	for _, file := range slices.Sorted(maps.Keys(read)) {
		if now, err := manager.ReadIfPresent(file); err != nil || !bytes.Equal(now, read[file]) {
			return refusal.New(refusal.Changed, "Run fscan fix again.", "%s changed while fscan was working, so nothing was written.", filepath.Base(file))
		}
	}
	order := slices.Sorted(maps.Keys(changed))
	for i, file := range order {
		err := replaceFile(file, changed[file])
		if err == nil {
			continue
		}
		for _, written := range order[:i] {
			if undo := replaceFile(written, read[written]); undo != nil {
				return fmt.Errorf("%w; and %s, already changed, could not be put back: %w", err, written, undo)
			}
		}
		return refusal.New(refusal.WriteFailed, "Mend that and run fscan fix again.", "Nothing was changed, because a file could not be written: %v.", err)
	}
	return nil
}

func replaceFile(file string, text []byte) error {
	if text == nil {
		if err := os.Remove(file); !errors.Is(err, os.ErrNotExist) {
			return err
		}
		return nil
	}
	return atomicfile.Write(file, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}
