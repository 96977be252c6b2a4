package terminal

import (
	"strings"
	"testing"

	"github.com/fatih/color"
)

func written(t *testing.T, width int, colored bool, write func(*Writer)) string {
	t.Helper()
	var out strings.Builder
	w := NewWriter(&out, width, colored)
	write(w)
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestLineWrapsByColumns(t *testing.T) {
	for name, c := range map[string]struct {
		width int
		spans []Span
		want  string
	}{
		"words":           {10, []Span{Words("one two three")}, " one two\n   three\n"},
		"wide letters":    {10, []Span{Words("漢字漢 字漢")}, " 漢字漢\n   字漢\n"},
		"combining marks": {8, []Span{Words("e\u0301e\u0301e\u0301 abc")}, " e\u0301e\u0301e\u0301 abc\n"},
		"a unit":          {10, []Span{Words("run"), Unit(""), Unit("npm update  left-pad")}, " run\n   npm update  left-pad\n"},
		"no width":        {0, []Span{Words("one two three")}, " one two three\n"},
		"controls":        {0, []Span{Words("a\x1b[2J\nb")}, " a\\u001b[2J b\n"},
	} {
		if got := written(t, c.width, false, func(w *Writer) { w.Line(1, 3, c.spans...) }); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestColorTakesNoColumns(t *testing.T) {
	got := written(t, 7, true, func(w *Writer) { w.Line(0, 0, Words("one", color.FgRed), Words("two")) })
	if want := "\x1b[31mone\x1b[0m two\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestVerbatimKeepsTabsAndBlankNeverLeads(t *testing.T) {
	got := written(t, 5, false, func(w *Writer) {
		w.Blank()
		w.Verbatim("+\tlong  line\a\r\n")
		w.Blank()
	})
	if want := "+\tlong  line\\u0007\n\n"; got != want {
		t.Errorf("got %q", got)
	}
}
