package plaintext

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"plain ünïcode":       "plain ünïcode",
		"a\n::error::b":       `a :\:error::b`,
		"::stop":              `:\:stop`,
		"Foo::bar":            "Foo::bar",
		"x ##[group]":         "x ## [group]",
		"\x1b[2J\u009b\u202e": `\u001b[2J\u009b\u202e`,
		"bad \xff byte":       "bad \ufffd byte",
	} {
		if got := Line(text); got != want || Line(got) != got {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWriteJSONChangesOnlyTheSpelling(t *testing.T) {
	const text = "###[error] \x1b[2J \u009b \u202e \x7f é"
	var out bytes.Buffer
	if err := WriteJSON(&out, text); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(out.String(), "##[") || strings.ContainsAny(out.String(), "\x1b\u009b\u202e\x7f") {
		t.Errorf("active text in %q", out.String())
	}
	var back string
	if err := json.Unmarshal(out.Bytes(), &back); err != nil || back != text {
		t.Errorf("read back %q, %v", back, err)
	}
}

func TestShellWord(t *testing.T) {
	for text, want := range map[string]string{"@a/b@1.0.0": "@a/b@1.0.0", "": "''", "a b": "'a b'", "$(x)'": `'$(x)'\'''`} {
		if got := ShellWord(text); got != want {
			t.Errorf("ShellWord(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestCount(t *testing.T) {
	got := Count(1, "advisory") + "; " + Count(1_002_003, "advisory") + "; " + Count(0, "day")
	if want := "1 advisory; 1,002,003 advisories; 0 days"; got != want {
		t.Errorf("got %q", got)
	}
}
