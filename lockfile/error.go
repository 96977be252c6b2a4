package lockfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fscan-dev/fscan/internal/files/doctree"
	"github.com/fscan-dev/fscan/internal/files/textfile"
	"github.com/fscan-dev/fscan/internal/js/project"
	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// Error says why a lockfile could not be read.
type Error struct {
	Path string
	// Line is counted from 1; it is 0 when the fault is not in the file's text.
	Line int
	// Message gives the cause, then the remedy.
	Message string
	// Cause is the file system's error, if there was one.
	Cause error
}

// Error returns "path:line: message", without the line if there is none.
func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Path + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message)
}

// Unwrap returns the file system's error, if that was the cause.
func (e *Error) Unwrap() error { return e.Cause }

func (b *builder) errorAt(line int, format string, args ...any) error {
	return &Error{Path: b.Path, Line: line, Message: fmt.Sprintf(format, args...)}
}

// install names the command that writes the lockfile.
func (b *builder) install() string {
	if b.Rush {
		return "`rush update`"
	}
	if manager := b.manager(); manager.Program != "" {
		return "`" + manager.Program + " install`"
	}
	return "your package manager's install command"
}

func (b *builder) restore() string {
	return "restore it from version control, or write it again with " + b.install()
}

func (b *builder) malformed(node doctree.Node, fault string) error {
	return b.errorAt(node.Line(), "%.200q %s, so the file is truncated or damaged; %s",
		plaintext.WithoutSecrets(node.Key()), fault, b.restore())
}

// requireMaps refuses any of the nodes that is present and not a map.
func (b *builder) requireMaps(nodes ...doctree.Node) error {
	for _, node := range nodes {
		if node.Exists() && node.Kind() != doctree.Map {
			return b.malformed(node, "does not hold a map of entries")
		}
	}
	return nil
}

// setVersion records the format version, and refuses an unknown major one.
func (b *builder) setVersion(node doctree.Node, known ...string) error {
	b.Version = node.Text()
	major, _, _ := strings.Cut(b.Version, ".")
	switch {
	case slices.Contains(known, major):
		return nil
	case major == "":
		return b.errorAt(max(node.Line(), 1), "the lockfile's version is missing, so the file is truncated or damaged; %s", b.restore())
	}
	return b.errorAt(node.Line(), "unsupported %s lockfile version %.40s (known: %s); "+
		"upgrade fscan if the file is newer, or write it again with %s if it is older",
		b.Format, b.Version, strings.Join(known, ", "), b.install())
}

// FileError says what to do about a lockfile that could not be opened.
func FileError(name string, err error) error {
	e := &Error{Path: name, Message: textfile.Cause(err).Error(), Cause: err}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		e.Message += "; check the path, and the target if it is a link"
	case errors.Is(err, fs.ErrPermission):
		e.Message += "; make the file readable"
	case errors.Is(err, textfile.ErrNotRegular):
		e.Message += "; save the lockfile as an ordinary file"
	case errors.Is(err, textfile.ErrTooLarge):
		e.Message += ", far above any real lockfile; " + newBuilder(name).restore()
	}
	return e
}

// refuseNonLockfile recognises what commonly stands in a lockfile's place.
func (b *builder) refuseNonLockfile(data []byte) error {
	switch {
	case bytes.HasPrefix(data, []byte("version https://git-lfs.")), bytes.HasPrefix(data, []byte("version https://hawser.")):
		return b.errorAt(1, "this is a Git LFS pointer, not the lockfile; fetch the content with `git lfs pull`")
	case path.Base(b.Path) == project.BunBinaryLockfile, bytes.HasPrefix(data, []byte("#!/usr/bin/env bun\nbun-lockfile-format")):
		return b.errorAt(1, "Bun's binary lockfile cannot be read; convert it to bun.lock with "+
			"`bun install --save-text-lockfile --frozen-lockfile --lockfile-only`")
	case len(bytes.TrimSpace(data)) == 0:
		return b.errorAt(1, "the file is empty; %s", b.restore())
	}
	if i := bytes.IndexByte(data, 0); i >= 0 {
		return b.errorAt(textfile.LineAt(data, i), "the file holds binary data, so it is damaged or not a lockfile; %s", b.restore())
	}
	return b.findConflict(data, "<<<<<<<")
}

func (b *builder) findConflict(data []byte, markers ...string) error {
	for _, marker := range markers {
		for offset := 0; ; offset += len(marker) {
			i := bytes.Index(data[offset:], []byte(marker))
			if i < 0 {
				break
			}
			if offset += i; offset == 0 || data[offset-1] == '\n' {
				return b.errorAt(textfile.LineAt(data, offset), "unresolved merge conflict; resolve it, then run %s", b.install())
			}
		}
	}
	return nil
}

// explain turns the reason a parse failed into an *Error with a remedy.
func (b *builder) explain(err error, data []byte) error {
	if conflict := b.findConflict(data, "|||||||", "=======", ">>>>>>>"); conflict != nil {
		return conflict
	}
	var syntax *doctree.Error
	switch {
	case errors.As(err, &syntax):
		return b.errorAt(syntax.Line, "%s; %s", syntax.Message, b.restore())
	case !errors.Is(err, errUnrecognised):
		return err
	case b.Format == "":
		return b.errorAt(1, "not a lockfile of npm, pnpm, Yarn, Bun or Deno; "+
			"name one of those, or the project's folder")
	}
	return b.errorAt(1, "the file states no lockfile version, so it is truncated or not a lockfile; %s", b.restore())
}
