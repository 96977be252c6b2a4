package fix

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// files holds the text of the files that a fix may change, by slash-separated
// path from the lockfile's folder. The texts are never modified in place.
type files map[string][]byte

// field is one string in a JSON or YAML file.
type field struct {
	file  string
	path  []string
	value string
}

const byteOrderMark = "\ufeff"

// fields lists the strings at or below a path, in the file's order. A file that
// is absent or malformed has none: the package manager will say what is wrong.
func (f files) fields(file string, path ...string) []field {
	var found []field
	collect := func(path []string, value string) {
		found = append(found, field{file: file, path: slices.Clone(path), value: value})
	}
	text := bytes.TrimPrefix(f[file], []byte(byteOrderMark))
	if strings.HasSuffix(file, ".json") {
		walkJSON(text, path, collect)
	} else {
		walkYAML(text, path, collect)
	}
	return found
}

// get returns the string at exactly this path.
func (f files) get(file string, path ...string) (field, bool) {
	found := f.fields(file, path...)
	if len(found) != 1 || len(found[0].path) != len(path) {
		return field{}, false
	}
	return found[0], true
}

// set writes one string, adding the keys that lead to it. Every other byte of
// the file stays as it is.
func (f files) set(to field) error {
	text, hasMark := bytes.CutPrefix(f[to.file], []byte(byteOrderMark))
	edit := setYAML
	if strings.HasSuffix(to.file, ".json") {
		edit = setJSON
	}
	text, err := edit(text, to.path, to.value)
	if err != nil {
		return fmt.Errorf("%s: cannot set %s: %w", to.file, strings.Join(to.path, "."), err)
	}
	if hasMark {
		text = append([]byte(byteOrderMark), text...)
	}
	if got, _ := (files{to.file: text}).get(to.file, to.path...); got.value != to.value {
		return fmt.Errorf("%s: cannot set %s without rewriting the file", to.file, strings.Join(to.path, "."))
	}
	f[to.file] = text
	return nil
}

func splice(text []byte, start, end int, with string) []byte {
	return slices.Concat(text[:start], []byte(with), text[end:])
}

func lineEnding(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
