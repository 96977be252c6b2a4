// Package journal lets a write of several files be undone after the process was killed
// in the middle of it. The journal is a file beside the lockfile, which holds the old
// texts for as long as the write takes.
package journal

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/fscan-dev/fscan/internal/files/atomicfile"
	"github.com/fscan-dev/fscan/internal/lists"
)

// FileName is the journal's name in the lockfile's folder.
const FileName = ".fscan-fix-journal.json"

// Warning is what a scan says of a lockfile that has a journal beside it.
const Warning = "fscan fix was interrupted while it wrote this project, so the lockfile and the manifests may disagree; " +
	"run fscan fix, which first undoes that write"

// Pending reports whether the project in dir has a write that was not finished.
func Pending(fsys fs.FS, dir string) bool {
	_, err := fs.Stat(fsys, path.Join(dir, FileName))
	return err == nil
}

// Change is one file's text before and after a write. A nil text is an absent file.
type Change struct {
	// Path is relative to the journal's folder, with forward slashes.
	Path     string
	Old, New []byte
}

type entry struct {
	Path string `json:"path"`
	Old  []byte `json:"old,omitzero"` // Absent for a file that the write creates.
	// NewSum shows whether the file is still as the write left it.
	NewSum string `json:"newSha256"`
}

func sum(text []byte) string { return fmt.Sprintf("%x", sha256.Sum256(text)) }

// Apply records the changes and makes them. The caller then calls Commit or Undo.
// A new file gets the owner of the file model.
func Apply(dir, model string, changes []Change) error {
	entries := lists.Map(changes, func(c Change) entry { return entry{c.Path, c.Old, sum(c.New)} })
	text, err := json.Marshal(entries)
	if err != nil {
		return err
	}
	if err := replace(filepath.Join(dir, FileName), model, text); err != nil {
		return err
	}
	for _, c := range changes {
		if err := replace(filepath.Join(dir, c.Path), model, c.New); err != nil {
			return err
		}
	}
	return nil
}

// Commit makes the changes final.
func Commit(dir string) error { return replace(filepath.Join(dir, FileName), "", nil) }

// Undo puts back the files that the journal in dir names, if there is one. It
// changes nothing if one of them has been edited since, or is not one that mayTouch allows.
func Undo(dir string, mayTouch func(name string) bool) error {
	text, err := atomicfile.ReadIfPresent(filepath.Join(dir, FileName))
	if err != nil || text == nil {
		return err
	}
	var entries []entry
	if err := json.Unmarshal(text, &entries); err != nil {
		return fmt.Errorf("%s is damaged: %w", FileName, err)
	}
	var written []entry
	for _, e := range entries {
		if !mayTouch(e.Path) {
			return fmt.Errorf("%s names %s, which is not a lockfile or a manifest inside the project", FileName, e.Path)
		}
		now, err := atomicfile.ReadIfPresent(filepath.Join(dir, e.Path))
		switch {
		case err != nil:
			return err
		case bytes.Equal(now, e.Old):
		case sum(now) == e.NewSum && now != nil:
			written = append(written, e)
		default:
			return fmt.Errorf("%s has been edited since", e.Path)
		}
	}
	for _, e := range written {
		if err := replace(filepath.Join(dir, e.Path), "", e.Old); err != nil {
			return err
		}
	}
	return Commit(dir)
}

func replace(file, model string, text []byte) error {
	if text == nil {
		if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	return atomicfile.WriteLike(file, model, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}
