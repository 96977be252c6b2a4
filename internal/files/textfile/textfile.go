// Package textfile reads text files as people have them: with a byte order
// mark, in UTF-16, or not regular files at all.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the size in bytes of the largest file that Read accepts. GitHub takes none larger.
const MaxSize = 100 << 20

// Reasons why Read refuses a file.
var (
	ErrTooLarge   = errors.New("the file is larger than the limit")
	ErrNotRegular = errors.New("not a regular file")
	ErrNotUTF8    = errors.New("the file is in UTF-16 without a byte order mark, in UTF-32, or not text; save it as UTF-8")
)

// Read returns the file's content as Decode gives it. It never opens a pipe or
// a device, which could block for ever.
func Read(fsys fs.FS, name string) ([]byte, error) { return ReadUpTo(fsys, name, MaxSize) }

func errTooLarge(limit int64) error { return fmt.Errorf("%w of %d MB", ErrTooLarge, limit>>20) }

// ReadUpTo is Read with another limit, which is a whole number of megabytes, given in bytes.
func ReadUpTo(fsys fs.FS, name string, limit int64) ([]byte, error) {
	info, err := fs.Stat(fsys, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, ErrNotRegular
	case info.Size() > limit:
		return nil, errTooLarge(limit)
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	limited := &io.LimitedReader{R: bufio.NewReaderSize(file, int(min(info.Size(), 64<<10))), N: limit + 1}
	text, err := decode(limited, info.Size())
	if limited.N == 0 {
		return nil, errTooLarge(limit) // It has grown, or its size was not known.
	}
	return text, err
}

// Decode returns data as UTF-8 without a byte order mark, keeping its lines.
func Decode(data []byte) ([]byte, error) { return decode(bytes.NewReader(data), int64(len(data))) }

func decode(source io.Reader, size int64) ([]byte, error) {
	content := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
	if _, err := content.ReadFrom(transform.NewReader(source, unicode.BOMOverride(transform.Nop))); err != nil {
		return nil, err
	}
	text := content.Bytes()
	// UTF-32, and UTF-16 without a mark, have a zero byte in their first character.
	if bytes.IndexByte(text[:min(len(text), 2)], 0) >= 0 {
		return nil, ErrNotUTF8
	}
	if bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(text, []byte{'\r'}, []byte{'\n'})
	}
	// Some tools add a mark to text that has one already.
	return bytes.TrimPrefix(text, []byte("\ufeff")), nil
}

// Cause drops the operation and path from a file system error, for a message that
// names the file itself.
func Cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// LineAt returns the number of the line that holds an offset, counted from 1.
func LineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}
