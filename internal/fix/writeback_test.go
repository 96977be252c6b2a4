package fix

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/fscan-dev/fscan/internal/dev/testenv"
	"github.com/fscan-dev/fscan/internal/fix/refusal"
)

func TestWriteBack(t *testing.T) {
	var dir string
	in := func(name string) string { return filepath.Join(dir, name) }
	prepare := func() (read, changed map[string][]byte) {
		dir = t.TempDir()
		testenv.Files{"lock": "a", "package.json": "{}", ".npmrc": "a=1"}.Write(t, dir)
		return map[string][]byte{in("lock"): []byte("a"), in("package.json"): []byte("{}"), in(".npmrc"): []byte("a=1"), in("new"): nil},
			map[string][]byte{in("lock"): []byte("b"), in("package.json"): []byte("{ }"), in("new"): []byte("new")}
	}
	contents := func() (all string) {
		for _, name := range []string{"lock", "package.json", "new"} {
			text, _ := os.ReadFile(in(name))
			all += string(text) + "|"
		}
		return all
	}
	const before = "a|{}||"

	if err := writeBack(prepare()); err != nil || contents() != "b|{ }|new|" {
		t.Errorf("got %v, %q", err, contents())
	}

	read, changed := prepare()
	testenv.Files{".npmrc": "a=2"}.Write(t, dir)
	if err := writeBack(read, changed); !refusal.Is(err, refusal.Changed) || contents() != before {
		t.Errorf("after a change meanwhile: got %v, %q", err, contents())
	}

	read, changed = prepare()
	changed[in("zz/package.json")] = []byte("{}")
	if err := writeBack(read, changed); !refusal.Is(err, refusal.WriteFailed) || contents() != before {
		t.Errorf("when the last file fails: got %v, %q", err, contents())
	}
}
