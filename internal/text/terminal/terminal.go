// Package terminal writes wrapped, coloured text for people. All text is made
// inert on the way, so that it cannot move the cursor or forge a CI command.
package terminal

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/fatih/color"
	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/fscan-dev/fscan/internal/text/plaintext"
)

// The range of widths at which text reads well.
const (
	MinWidth = 30
	MaxWidth = 100
)

// Is reports whether w writes to a terminal.
func Is(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Fit returns the width to wrap at in a window of that many columns, 0 if unknown.
func Fit(window int) int {
	return max(min(cmp.Or(window, MaxWidth), MaxWidth), MinWidth)
}

// Span is a run of text in one style.
type Span struct {
	text  string
	style []color.Attribute
	whole bool
}

// Words is text that may wrap at any space.
func Words(text string, style ...color.Attribute) Span { return Span{text, style, false} }

// Unit is text that keeps its spaces and stays on one line, such as a command.
func Unit(text string, style ...color.Attribute) Span { return Span{text, style, true} }

// Writer buffers its output until Flush.
type Writer struct {
	// Width is the column at which lines wrap. At 0 they never do.
	Width int

	out     *bufio.Writer
	color   bool
	started bool
}

// NewWriter returns a Writer that wraps at width, and uses colour if told to.
func NewWriter(w io.Writer, width int, color bool) *Writer {
	return &Writer{Width: width, out: bufio.NewWriter(w), color: color}
}

// Line writes spans, a space apart, from column first, and wraps them to column
// hanging. A word or unit that fits no line runs over, so that it can be copied.
func (w *Writer) Line(first, hanging int, spans ...Span) {
	w.write(strings.Repeat(" ", first))
	column, atStart := first, true
	for _, span := range spans {
		for _, piece := range span.pieces() {
			width := uniseg.StringWidth(piece)
			overflows := w.Width > 0 && column+1+width > w.Width
			switch {
			case atStart:
			case overflows && column > hanging:
				w.write("\n" + strings.Repeat(" ", hanging))
				column = hanging
			default:
				w.write(" ")
				column++
			}
			w.paint(piece, span.style)
			column, atStart = column+width, false
		}
	}
	w.write("\n")
}

// pieces returns the parts of s between which a line may break.
func (s Span) pieces() []string {
	text := plaintext.Line(s.text)
	if s.whole && text != "" {
		return []string{text}
	}
	return strings.Fields(text)
}

// Verbatim writes one line of code or of a diff, unwrapped and with its tabs.
func (w *Writer) Verbatim(line string, style ...color.Attribute) {
	parts := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
	for i, part := range parts {
		parts[i] = plaintext.Line(part)
	}
	w.paint(strings.Join(parts, "\t"), style)
	w.write("\n")
}

// Blank writes an empty line, unless it would be the first.
func (w *Writer) Blank() {
	if w.started {
		w.write("\n")
	}
}

// Flush writes what is buffered, and returns the first error of any write.
func (w *Writer) Flush() error { return w.out.Flush() }

func (w *Writer) paint(text string, style []color.Attribute) {
	if w.color && len(style) > 0 {
		painter := color.New(style...)
		painter.EnableColor()
		text = painter.Sprint(text)
	}
	w.write(text)
}

func (w *Writer) write(text string) {
	_, _ = w.out.WriteString(text) // The buffer keeps its first error for Flush.
	w.started = true
}

// Columns returns how wide a terminal shows text.
func Columns(text string) int { return uniseg.StringWidth(plaintext.Line(text)) }

// Pad adds spaces to text, until it is that many columns wide.
func Pad(text string, columns int) string {
	return text + strings.Repeat(" ", max(columns-Columns(text), 0))
}

// Shorten cuts the middle out of text that is wider than that many columns. The ends
// say the most: a path's are its project and its line.
func Shorten(text string, columns int) string {
	text = plaintext.Line(text)
	width := uniseg.StringWidth(text)
	if width <= columns {
		return text
	}
	var head, tail strings.Builder
	kept, column := (columns-1)/2, 0
	for letters := uniseg.NewGraphemes(text); letters.Next(); column += letters.Width() {
		if column+letters.Width() <= kept {
			head.WriteString(letters.Str())
		} else if column >= width-kept {
			tail.WriteString(letters.Str())
		}
	}
	return head.String() + "…" + tail.String()
}
