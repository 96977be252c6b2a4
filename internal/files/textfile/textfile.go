// Package textfile reads text files as people have them: with a byte order
// mark, in UTF-16, or not regular files at all.
package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"unicode/utf16"
	"unicode/utf8"
)

// MaxSize is the size in bytes of the largest file that Read accepts.
const MaxSize = 256 << 20

// Reasons why Read refuses a file.
var (
	ErrTooLarge   = errors.New("the file is larger than the limit of 256 MB")
	ErrNotRegular = errors.New("not a regular file")
)

// Read returns the file's content as Decode gives it. It never opens a pipe or
// a device, which could block for ever.
func Read(fsys fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(fsys, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, ErrNotRegular
	case info.Size() > MaxSize:
		return nil, ErrTooLarge
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := bytes.NewBuffer(make([]byte, 0, max(info.Size(), 0)+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, MaxSize+1)); err != nil {
		return nil, err
	}
	if content.Len() > MaxSize {
		return nil, ErrTooLarge
	}
	return Decode(content.Bytes())
}

// Decode returns data as UTF-8 without a byte order mark, keeping its lines.
// The result may share memory with data.
func Decode(data []byte) ([]byte, error) {
	var err error
	switch {
	case hasPrefix(data, "\xff\xfe\x00\x00"), hasPrefix(data, "\x00\x00\xfe\xff"):
		return nil, errors.New("the file is in UTF-32; save it as UTF-8")
	case hasPrefix(data, "\xff\xfe"), len(data) >= 4 && data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		data, err = fromUTF16(data, binary.LittleEndian)
	case hasPrefix(data, "\xfe\xff"), len(data) >= 4 && data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		data, err = fromUTF16(data, binary.BigEndian)
	}
	const mark = "\xef\xbb\xbf"
	for hasPrefix(data, mark) {
		data = data[len(mark):]
	}
	if bytes.IndexByte(data, '\n') < 0 && bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(data, []byte{'\r'}, []byte{'\n'})
	}
	return data, err
}

func hasPrefix(data []byte, prefix string) bool {
	return len(data) >= len(prefix) && string(data[:len(prefix)]) == prefix
}

func fromUTF16(data []byte, order binary.ByteOrder) ([]byte, error) {
	if len(data)%2 != 0 {
		return nil, errors.New("the UTF-16 text is truncated in the middle of a character; restore the file and save it as UTF-8")
	}
	out := make([]byte, 0, len(data)/2)
	for i := 0; i < len(data); i += 2 {
		r := rune(order.Uint16(data[i:]))
		if utf16.IsSurrogate(r) && i+4 <= len(data) {
			if r = utf16.DecodeRune(r, rune(order.Uint16(data[i+2:]))); r != utf8.RuneError {
				i += 2
			}
		}
		out = utf8.AppendRune(out, r)
	}
	return out, nil
}

// Cause drops the operation and path from a file system error, for a message that
// names the file itself.
func Cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
