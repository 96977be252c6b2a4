package textfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestDecode(t *testing.T) {
	for input, want := range map[string]string{
		"":                                "",
		"a\r\nb":                          "a\r\nb",
		"a\rb\r":                          "a\nb\n",
		"\xef\xbb\xbfa":                   "a",
		"\xff\xfea\x00\n\x00":             "a\n",
		"\xfe\xff\x00a\xd8\x3d\xde\x00":   "a\U0001F600",
		"\xff\xfe\x3d\xd8a\x00":           "\uFFFDa",
		"\xff\xfe\xff\xfea\x00b\x00c\x00": "abc",
	} {
		if got, err := Decode([]byte(input)); err != nil || string(got) != want {
			t.Errorf("Decode(%q) = %q, %v; want %q", input, got, err, want)
		}
	}
	for _, input := range []string{"{\x00}\x00", "\x00{\x00}", "\x00\x00\xfe\xff", "\xff\xfe\x00\x00a\x00\x00\x00"} {
		if got, err := Decode([]byte(input)); !errors.Is(err, ErrNotUTF8) {
			t.Errorf("Decode(%q) = %q, want an error", input, got)
		}
	}
}

func TestReadRefusesHugeFile(t *testing.T) {
	dir := t.TempDir()
	name := filepath.Join(dir, "huge")
	if err := errors.Join(os.WriteFile(name, nil, 0o600), os.Truncate(name, MaxSize+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(os.DirFS(dir), "huge"); !errors.Is(err, ErrTooLarge) {
		t.Errorf("error %v, want %v", err, ErrTooLarge)
	}
}
