package plaintext_test

import (
	"testing"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

func TestWithoutSecrets(t *testing.T) {
	for text, want := range map[string]string{
		"^1.2.0 || 2":   "^1.2.0 || 2",
		"npm:@s/a@1":    "npm:@s/a@1",
		"file:../a//b":  "file:../a//b",
		"owner/repo#v1": "owner/repo#v1",
		"git+https://u:secret@git.example.com/o/a.git#v1":                        "git+https://git.example.com/o/a.git#v1",
		"https://files.example.com/a.tgz?token=secret":                           "https://files.example.com/a.tgz",
		"https://files.example.com/secret/@s/a.tgz":                              "https://files.example.com/…/a.tgz",
		"patch:a@https%3A//secret@example.com/a.tgz#a.patch":                     "patch:a@https%3A//example.com/a.tgz#a.patch",
		"a@npm:1::__archiveUrl=https%3A%2F%2Fsecret%40example.com":               "a@npm:1::__archiveUrl=https%3A…",
		`"a@https://secret@example.com/a#1", "a@https://secret@example.com/b#2"`: `"a@https://example.com/a#1`,
	} {
		if got := plaintext.WithoutSecrets(text); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}
