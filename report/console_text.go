package report

import (
	"bufio"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

const (
	maxConsoleWidth = 100
	minConsoleWidth = 30
)

// span is a run of text in one style. Unless it is whole, it may wrap at spaces.
type span struct {
	text  string
	style []color.Attribute
	whole bool
}

func words(text string, style ...color.Attribute) span { return span{text, style, false} }
func unit(text string, style ...color.Attribute) span  { return span{text, style, true} }

// textWriter is the only way to the console, so that all text is made inert.
type textWriter struct {
	out   *bufio.Writer
	width int
	color bool
	// started is set once there is something for a blank line to follow.
	started bool
}

func (t *textWriter) blank() {
	if t.started {
		t.write("\n")
	}
}

// write leaves errors to the buffer, which keeps the first for Flush.
func (t *textWriter) write(text string) {
	_, _ = t.out.WriteString(text)
	t.started = true
}

func (t *textWriter) paint(text string, style []color.Attribute) {
	if t.color && len(style) > 0 {
		painter := color.New(style...)
		painter.EnableColor()
		text = painter.Sprint(text)
	}
	t.write(text)
}

// line writes spans, a space apart, from column first, and wraps them to column
// hanging. A unit that fits no line runs over, so that it can be copied.
func (t *textWriter) line(first, hanging int, spans ...span) {
	t.write(strings.Repeat(" ", first))
	column, fresh := first, true
	for _, s := range spans {
		pieces := []string{plaintext.Line(s.text)}
		if s.text == "" {
			continue
		} else if !s.whole {
			pieces = strings.Fields(pieces[0])
		}
		for _, piece := range pieces {
			length := utf8.RuneCountInString(piece)
			if !fresh && column+1+length > t.width && column > hanging {
				t.write("\n" + strings.Repeat(" ", hanging))
				column = hanging
			} else if !fresh {
				t.write(" ")
				column++
			}
			t.paint(piece, s.style)
			column, fresh = column+length, false
		}
	}
	t.write("\n")
}
